//! One shop under faults: its processes, the networks between them, and what its clients have in common.

use std::{
    fmt::Display,
    sync::{
        Mutex,
        atomic::{AtomicBool, AtomicI64, Ordering::Relaxed},
    },
    time::Duration,
};

use local_stack::Kafka;
use serde_json::{Value, json};
use sqlx::PgPool;
use tokio::{
    sync::{RwLock, watch},
    time::{Instant, sleep_until},
};

use super::{catalogue, events::Events, outside::Outside};
use crate::harness::{Endpoint, Provider, Proxy, Replica, World};

pub const SETTINGS: [(&str, &str); 9] = [
    // A refund that Toss has put off may have to wait this long.
    ("REFUND_DOUBT_TIME", "20s"),
    // Each restart of a replica opens them all again.
    ("DATABASE_CONNECTIONS", "10"),
    ("WEBHOOK_ALLOW_PRIVATE", "true"),
    ("RESEND_AFTER", "3s"),
    ("HOLD_TIME", "8s"),
    ("PAYMENT_TIMEOUT", "2s"),
    ("PAYMENT_RECOVERY_AFTER", "500ms"),
    ("STRIPE_EVENTS_INTERVAL", "10s"),
    // A regular tries for as long as the provider is away.
    ("MAX_PAYMENT_ATTEMPTS", "100"),
];
/// A steady trickle of clients would make small batches, and take several times the processor time for each order.
const BETWEEN_WAVES: Duration = Duration::from_secs(3);
/// The versions of a PAID order that its endpoint is told of.
pub const POSTED_CAUSES: [&str; 2] = ["PAYMENT_SUCCEEDED", "FULFILLED"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Order,
    Inventory,
}

impl Side {
    pub fn name(self) -> &'static str {
        ["order", "inventory"][self as usize]
    }
}

/// Which connections go through networks of the test's own. Each costs processor time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wiring {
    Direct,
    /// Those of one service, to its database and to Kafka.
    AllOf(Side),
    BothDatabases,
}

pub struct Stage {
    pub world: World,
    pub provider: Provider,
    pub outside: Outside,
    /// It always takes what it is sent.
    pub paid_endpoint: Endpoint,
    /// It is sent every version that is CANCELED, and sometimes fails.
    pub canceled_endpoint: Endpoint,
    /// By [`Side`].
    twins: [Replica; 2],
    /// Between the databases and the services that have one.
    pub networks: Vec<Proxy>,
    /// For each replica of the service that can be cut off from Kafka.
    pub kafka_networks: Vec<Proxy>,
    /// Those besides the world's own.
    pub brokers: Vec<Kafka>,
    /// A third replica of the order service, which runs only as a fault.
    pub skewed: Replica,
    pub is_skewed_running: AtomicBool,

    /// Each client holds its gate open during a visit or a step, so a fault can wait until none is inside.
    pub crowd_gate: RwLock<()>,
    pub regulars_gate: RwLock<()>,
    first_wave: Instant,
    pub rushes: watch::Sender<()>,
    is_over: AtomicBool,
    /// As far as the crowd has been told so.
    pub paid_orders: AtomicI64,
    /// Units that have been added since the start, by [`catalogue::RESTOCKED`].
    pub restocked: [AtomicI64; 4],
    pub toss_attempts: Mutex<Vec<Value>>,
    pub events: tokio::sync::Mutex<Events>,
}

impl Stage {
    pub async fn set(mut world: World, brokers: Vec<Kafka>, wiring: Wiring) -> Self {
        let provider = Provider::start(&world).await;
        let mut networks = Vec::new();
        for (side, replica) in [(Side::Order, &world.order), (Side::Inventory, &world.inventory)] {
            if wiring == Wiring::AllOf(side) || wiring == Wiring::BothDatabases {
                let network = Proxy::to(&world.database_url(side.name())).await;
                replica.set("DATABASE_URL", &network.url);
                networks.push(network);
            }
        }
        if wiring == Wiring::BothDatabases {
            // The test's own queries must follow a failover too.
            world.order_db = PgPool::connect_lazy(&networks[0].url).unwrap();
        }
        let mut stage = Self {
            provider,
            outside: Outside::default(),
            paid_endpoint: Endpoint::answering(Some(200)).await,
            canceled_endpoint: Endpoint::answering(Some(200)).await,
            twins: [world.order.twin(), world.inventory.twin()],
            networks,
            kafka_networks: Vec::new(),
            brokers,
            skewed: world.order.twin_ten_minutes_ahead(),
            is_skewed_running: false.into(),
            crowd_gate: RwLock::default(),
            regulars_gate: RwLock::default(),
            first_wave: Instant::now(),
            rushes: watch::Sender::new(()),
            is_over: false.into(),
            paid_orders: 0.into(),
            restocked: Default::default(),
            toss_attempts: Mutex::default(),
            events: Default::default(),
            world,
        };
        if let Wiring::AllOf(side) = wiring {
            for number in 0..2 {
                let network = Proxy::to_kafka(&stage.world.topics.brokers).await;
                stage.replicas(side)[number].set("KAFKA_BROKERS", &network.url);
                stage.kafka_networks.push(network);
            }
        }
        stage.open().await;
        stage
    }

    async fn open(&self) {
        futures::future::join_all(self.all_replicas().map(Replica::start)).await;
        catalogue::open(&self.world).await;
        let paid = json!({"url": self.paid_endpoint.url, "statuses": ["PAID"], "causes": POSTED_CAUSES});
        let canceled = json!({"url": self.canceled_endpoint.url, "statuses": ["CANCELED"]});
        self.world.putting_endpoint("paid", paid).create().await;
        self.world.putting_endpoint("canceled", canceled).create().await;
    }

    pub async fn finish(self) {
        drop(self.twins);
        self.world.finish().await;
    }

    pub fn replicas(&self, side: Side) -> [&Replica; 2] {
        [[&self.world.order, &self.world.inventory][side as usize], &self.twins[side as usize]]
    }

    pub fn all_replicas(&self) -> [&Replica; 4] {
        [&self.world.order, &self.twins[0], &self.world.inventory, &self.twins[1]]
    }

    /// Those among which a load balancer would choose.
    pub fn order_replicas(&self) -> Vec<&Replica> {
        let skewed = self.is_skewed_running.load(Relaxed).then_some(&self.skewed);
        self.replicas(Side::Order).into_iter().chain(skewed).collect()
    }

    pub fn database(&self, side: Side) -> &PgPool {
        [&self.world.order_db, &self.world.inventory_db][side as usize]
    }

    pub fn send_clients_home(&self) {
        self.is_over.store(true, Relaxed);
        self.rushes.send_replace(());
    }

    pub fn goes_on(&self) -> bool {
        !self.is_over.load(Relaxed)
    }

    pub async fn next_wave(&self) {
        let past = self.first_wave.elapsed().div_duration_f64(BETWEEN_WAVES) as u32;
        sleep_until(self.first_wave + BETWEEN_WAVES * (past + 1)).await;
    }

    pub fn say(&self, text: impl Display) {
        println!("{} {:.0?}: {text}", self.world.topics.prefix, self.first_wave.elapsed());
    }
}
