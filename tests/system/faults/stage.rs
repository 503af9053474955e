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
    sync::RwLock,
    time::{Instant, sleep_until},
};

use super::{catalogue, events::Events, outside::Outside};
use crate::harness::{Endpoint, Provider, Proxy, Replica, World};

pub const SETTINGS: [(&str, &str); 7] = [
    ("WEBHOOK_ALLOW_PRIVATE", "true"),
    ("RESEND_AFTER", "3s"),
    ("HOLD_TIME", "8s"),
    ("PAYMENT_TIMEOUT", "2s"),
    ("PAYMENT_RECOVERY_AFTER", "500ms"),
    ("STRIPE_EVENTS_INTERVAL", "10s"),
    // A regular tries for as long as the provider is away.
    ("MAX_PAYMENT_ATTEMPTS", "100"),
];
/// The clients come in waves, and each fault strikes in one. A steady trickle would make small batches, and take several
/// times the processor time for each order.
const BETWEEN_WAVES: Duration = Duration::from_secs(2);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Order,
    Inventory,
}

pub struct Stage {
    pub world: World,
    pub provider: Provider,
    pub outside: Outside,
    /// It is sent each version of an order that is PAID, and always takes it.
    pub paid_endpoint: Endpoint,
    /// It is sent those that are CANCELED, and sometimes fails.
    pub canceled_endpoint: Endpoint,
    /// These two are by [`Side`].
    twins: [Replica; 2],
    pub networks: [Proxy; 2],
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
    pub is_over: AtomicBool,
    /// As far as the crowd has been told so.
    pub paid_orders: AtomicI64,
    /// Units that have been added since the start, by [`catalogue::RESTOCKED`].
    pub restocked: [AtomicI64; 4],
    pub toss_attempts: Mutex<Vec<Value>>,
    pub events: tokio::sync::Mutex<Events>,
}

impl Stage {
    pub async fn set(mut world: World, brokers: Vec<Kafka>, behind_kafka_networks: Option<Side>) -> Self {
        let provider = Provider::start(&world).await;
        let networks =
            [Proxy::to(&world.database_url("order")).await, Proxy::to(&world.database_url("inventory")).await];
        world.order.set("DATABASE_URL", &networks[0].url);
        world.inventory.set("DATABASE_URL", &networks[1].url);
        // The test's own queries must follow a failover too.
        world.order_db = PgPool::connect_lazy(&networks[0].url).unwrap();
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
            is_over: false.into(),
            paid_orders: 0.into(),
            restocked: Default::default(),
            toss_attempts: Mutex::default(),
            events: Default::default(),
            world,
        };
        if let Some(side) = behind_kafka_networks {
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
        for (status, endpoint) in self.endpoints() {
            self.world.putting_endpoint(status, json!({"url": endpoint.url, "statuses": [status]})).create().await;
        }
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

    /// Each with the status that it is told of.
    pub fn endpoints(&self) -> [(&'static str, &Endpoint); 2] {
        [("PAID", &self.paid_endpoint), ("CANCELED", &self.canceled_endpoint)]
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
