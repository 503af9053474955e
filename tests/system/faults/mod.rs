//! Clients shop on two replicas of each service while things break. Then what they were told is held against the
//! final reads, the provider's books, `order.event` and the audit.
//!
//! Four shops do so side by side, each with its own kinds of fault, because most of a fault is the wait for a lease, a
//! session or a timeout. They go on until each has met all its kinds, and they have had `FAULT_ORDERS` orders and `FAULTS`
//! faults between them. `FAULT_SEED` picks the faults and the clients' choices.

mod check;
mod clients;
mod money;
mod nemesis;
mod outside;
mod values;

use std::{
    sync::atomic::{AtomicBool, AtomicI64, AtomicUsize, Ordering::Relaxed},
    time::Duration,
};

use futures::future::join_all;
use local_stack::{Custom, DataFolder, Kafka, Signal, free_port};
use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};
use serde_json::json;
use tokio::time::{Instant, sleep_until};

use self::{
    nemesis::{Fault, Nemesis},
    outside::Outside,
};
use crate::harness::{Endpoint, Load, Provider, Proxy, Replica, World, until};

const CLIENTS: u64 = 48;
/// Further clients, who never pay through us. Their visits cost a fraction of a whole one.
const CROWD: u64 = 8;
/// About 1,000 orders for each fault. More would only slow the faults down.
const CROWD_OF_LONG_RUN: u64 = 150;
/// In a run with `FAULT_ORDERS` the clients come in waves, and each fault strikes in one. A steady trickle would make
/// small batches, and take several times the processor time for each order.
const BETWEEN_WAVES: Duration = Duration::from_secs(3);
/// For each shop.
const LEAST_ORDERS: usize = 500;
/// The last is sold through a queue.
const STOCK: [(&str, i64); 4] = [("PLENTY", 10_000_000), ("SCARCE", 30), ("DAILY", 1_000_000), ("QUEUED", 10)];
/// These get back the units that were sold, so that every fault meets a fight for the last one.
const RESTOCKED: [&str; 2] = ["SCARCE", "QUEUED"];
const SETTINGS: [(&str, &str); 5] = [
    ("WEBHOOK_ALLOW_PRIVATE", "true"),
    ("RESEND_AFTER", "3s"),
    ("HOLD_TIME", "8s"),
    ("PAYMENT_TIMEOUT", "2s"),
    ("PAYMENT_RECOVERY_AFTER", "500ms"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Order,
    Inventory,
}

struct Stage {
    world: World,
    provider: Provider,
    outside: Outside,
    /// It is sent each version of an order that is PAID.
    endpoint: Endpoint,
    /// These two are by [`Side`].
    twins: [Replica; 2],
    networks: [Proxy; 2],
    /// Those besides the world's own.
    brokers: Vec<Kafka>,
    orders: AtomicUsize,
    /// Units that have been added since the start, by [`RESTOCKED`].
    restocked: [AtomicI64; 2],
    is_over: AtomicBool,
    /// Only a long run has waves.
    first_wave: Option<Instant>,
}

impl Stage {
    async fn set(world: World, brokers: Vec<Kafka>) -> Self {
        let provider = Provider::start(&world).await;
        let networks =
            [Proxy::to(&world.database_url("order")).await, Proxy::to(&world.database_url("inventory")).await];
        world.order.set("DATABASE_URL", &networks[0].url);
        world.inventory.set("DATABASE_URL", &networks[1].url);
        let twins = [world.order.twin(), world.inventory.twin()];
        let (world, ..) = tokio::join!(world.started(), twins[0].start(), twins[1].start());
        for (option, stock) in STOCK {
            match option {
                "DAILY" => world.add_daily_option(option, stock).await,
                _ => world.add_option(option, stock).await,
            }
        }
        world.add_option("PROBE", 1_000_000).await;
        world
            .open_sale(json!({"optionIds": ["QUEUED"], "maxAdmitted": 8, "turnSeconds": 5, "absenceSeconds": 3}))
            .await;
        world.putting_policy("TEN", json!({"totalQuantity": coupon_total()})).await.expect(201);
        let endpoint = Endpoint::answering(Some(200)).await;
        world.putting_endpoint("paid", json!({"url": endpoint.url, "statuses": ["PAID"]})).await.expect(201);
        Self {
            world,
            endpoint,
            provider,
            outside: Outside::default(),
            twins,
            networks,
            brokers,
            orders: 0.into(),
            restocked: Default::default(),
            is_over: false.into(),
            first_wave: (setting("FAULT_ORDERS", 0) > 0).then(Instant::now),
        }
    }

    fn replicas(&self, side: Side) -> [&Replica; 2] {
        [[&self.world.order, &self.world.inventory][side as usize], &self.twins[side as usize]]
    }

    async fn next_wave(&self) {
        if let Some(first) = self.first_wave {
            let past = first.elapsed().div_duration_f64(BETWEEN_WAVES) as u32;
            sleep_until(first + BETWEEN_WAVES * (past + 1)).await;
        }
    }

    async fn restock(&self) {
        for (option, restocked) in RESTOCKED.into_iter().zip(&self.restocked) {
            let [_, _, sold] = self.world.stock(option).await;
            let delta = sold - restocked.fetch_max(sold, Relaxed);
            if delta > 0 {
                self.world.adjusting(option, json!({"delta": delta})).persist().await.expect(201);
            }
        }
    }

    async fn play(self, mut kinds: Vec<Fault>, goal: &Goal) {
        let seed = setting("FAULT_SEED", 1) as u64;
        let mut nemesis = Nemesis::new(&self, seed);
        let faults = async {
            let mut random = StdRng::seed_from_u64(seed);
            let mut count = 0;
            let mut orders = 0;
            while count < kinds.len() || orders < LEAST_ORDERS || !goal.is_reached() {
                if count % kinds.len() == 0 {
                    kinds.shuffle(&mut random);
                }
                let fault = kinds[count % kinds.len()];
                println!("{}: fault {count}, after {orders} orders: {fault:?}", self.world.topics.prefix);
                nemesis.strike(fault).await;
                self.outside.sweep(&self.world).await;
                self.restock().await;
                count += 1;
                let earlier = std::mem::replace(&mut orders, self.orders.load(Relaxed));
                goal.count_fault(orders - earlier);
            }
            self.is_over.store(true, Relaxed);
            count
        };
        let crowd = if self.first_wave.is_some() { CROWD_OF_LONG_RUN } else { CROWD };
        let clients = (0..CLIENTS + crowd).map(|number| clients::run(&self, seed, number, number >= CLIENTS));
        let (count, visits) = tokio::join!(faults, join_all(clients));
        let Nemesis { events, slowest_failover, .. } = nemesis;
        check::everything(&self, &Vec::from_iter(visits.into_iter().flatten()), events).await;
        println!("{count} faults with the seed {seed}; after a kill, orders settled within {slowest_failover:.1?}");
        drop(self.twins);
        self.world.finish().await;
    }
}

/// What all shops together have yet to get through.
struct Goal {
    faults: AtomicI64,
    orders: AtomicI64,
}

impl Goal {
    fn new(faults: usize, orders: usize) -> Self {
        Self { faults: AtomicI64::new(faults as i64), orders: AtomicI64::new(orders as i64) }
    }

    fn count_fault(&self, orders_meanwhile: usize) {
        self.faults.fetch_sub(1, Relaxed);
        self.orders.fetch_sub(orders_meanwhile as i64, Relaxed);
    }

    fn is_reached(&self) -> bool {
        self.faults.load(Relaxed) <= 0 && self.orders.load(Relaxed) <= 0
    }
}

/// Few enough to run out.
fn coupon_total() -> i64 {
    (setting("FAULT_ORDERS", 0) as i64 / 400).max(150)
}

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_fault() {
    let _share = Load::Faults.wait_for_share().await;
    let goal = Goal::new(setting("FAULTS", 0), setting("FAULT_ORDERS", 0));
    let on_shared_servers = async |side| {
        let world = World::migrated_for(Load::Counted, &SETTINGS).await;
        Stage::set(world, Vec::new()).await.play(Fault::of_service(side), &goal).await;
    };
    let with_one_broker = async {
        let world = World::on_own_servers(Load::Counted, &SETTINGS).await;
        Stage::set(world, Vec::new()).await.play(Fault::of_kafka_and_provider(), &goal).await;
    };
    let with_two_brokers = async {
        let world = World::on_own_local_servers(Load::Counted, &SETTINGS).await;
        let broker = start_broker_for_events(&world).await;
        Stage::set(world, vec![broker]).await.play(Fault::of_postgres_and_topic(), &goal).await;
    };
    tokio::join!(on_shared_servers(Side::Order), on_shared_servers(Side::Inventory), with_one_broker, with_two_brokers);
}

/// It joins the world's broker, and gets `order.event` alone.
async fn start_broker_for_events(world: &World) -> Kafka {
    // All other topics, and the groups' offsets, are made while there is only one broker to put them on.
    world.inventory.start().await;
    world.inventory.becomes_healthy().await;
    world.inventory.end(Signal::SIGTERM).await;

    let port = free_port().unwrap();
    let voters = world.servers.kafka.voters().expect("Kafka is a local process");
    let properties = &format!(
        "node.id=2\nprocess.roles=broker\ncontroller.quorum.voters={voters}\nlisteners=PLAINTEXT://127.0.0.1:{port}\n"
    );
    let folder = DataFolder::lock(&world.folder.join("broker2")).await.unwrap();
    let broker = Kafka::start_custom(&folder, port, Custom { properties, ..Custom::default() }).await.unwrap();
    until("the second broker has joined", async || world.topics.count_brokers().await == 2).await;
    world.topics.move_to("order.event", 2).await;
    broker
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "runs in ./dev test --long"]
async fn a_cluster_of_three_loses_its_leader() {
    let mut world = World::migrated_for(Load::Faults, &SETTINGS).await;
    let nodes = [1, 2, 3].map(|id| (id, free_port().unwrap(), free_port().unwrap()));
    let voters = nodes.map(|(id, _, controller)| format!("{id}@127.0.0.1:{controller}")).join(",");
    let brokers = join_all(nodes.map(async |(id, port, controller)| {
        let folder = DataFolder::lock(&world.folder.join(format!("broker{id}"))).await.unwrap();
        let properties = &format!(
            "node.id={id}\ncontroller.quorum.voters={voters}\n\
             listeners=PLAINTEXT://127.0.0.1:{port},CONTROLLER://127.0.0.1:{controller}\n\
             default.replication.factor=3\noffsets.topic.replication.factor=3\nmin.insync.replicas=2\n"
        );
        Kafka::start_custom(&folder, port, Custom { properties, ..Custom::default() }).await.unwrap()
    }))
    .await;
    world.topics.brokers = Vec::from_iter(brokers.iter().map(Kafka::brokers)).join(",");
    for replica in [&world.order, &world.inventory] {
        replica.set("KAFKA_BROKERS", &world.topics.brokers);
        replica.set("TOPIC_REPLICAS", "3");
    }
    Stage::set(world, brokers).await.play(vec![Fault::LeaderKilled], &Goal::new(6, 0)).await;
}
