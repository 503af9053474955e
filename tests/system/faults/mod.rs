//! Clients shop on two replicas of each service while things break, two at a time. Beside each fault, the work that does
//! not need the broken part must go on. Afterwards, what the clients were told is held against the final reads, the
//! reference shop, the providers' books, `order.event`, the webhooks, the feed and the audit.
//!
//! Four shops do so side by side, each with its own kinds of fault, because most of a fault is the wait for a lease, a
//! session or a timeout. They go on until each has met all its kinds, and they have had `FAULTS` faults and
//! `FAULT_PAID_ORDERS` paid orders between them. `FAULT_SEED` picks the faults and the clients' choices.

mod catalogue;
mod check;
mod crowd;
mod events;
mod feed;
mod lasting;
mod liveness;
mod money;
mod nemesis;
mod outside;
mod owner;
mod regulars;
mod restoring;
mod schedule;
mod sending;
mod stage;
mod stock;
mod values;

use std::sync::atomic::{AtomicI64, Ordering::Relaxed};

use futures::future::{join_all, join4};
use local_stack::{Custom, DataFolder, Kafka, Signal, free_port};

use self::{
    lasting::Lasting,
    nemesis::{Nemesis, Strike},
    schedule::Schedule,
    stage::{SETTINGS, Side, Stage, Wiring},
};
use crate::harness::{Load, Proxy, World, patiently, setting, until};

/// For each shop.
const LEAST_PAID_ORDERS: i64 = 100;

/// What all shops together have yet to get through.
struct Goal {
    faults: AtomicI64,
    paid_orders: AtomicI64,
}

impl Goal {
    fn new(faults: usize, paid_orders: usize) -> Self {
        Self { faults: AtomicI64::new(faults as i64), paid_orders: AtomicI64::new(paid_orders as i64) }
    }

    fn is_reached(&self) -> bool {
        self.faults.load(Relaxed) <= 0 && self.paid_orders.load(Relaxed) <= 0
    }
}

fn seed() -> u64 {
    setting("FAULT_SEED", 1) as u64
}

/// It has time for more pairs of faults, and for the clients' rarest choices.
fn is_long_run() -> bool {
    setting("FAULTS", 0) >= 200
}

async fn play(stage: Stage, mut schedule: Schedule, goal: &Goal) {
    let mut nemesis = Nemesis::new(&stage, schedule.seed);
    let seed = schedule.seed;
    let faults = async {
        let mut paid = 0;
        while !schedule.has_had_every_kind() || paid < LEAST_PAID_ORDERS || !goal.is_reached() {
            let (strike, lasting) = schedule.next_round();
            stage.say(format!("after {paid} paid orders: {strike:?} with {lasting:?}"));
            nemesis.play_round(strike, lasting).await;
            let earlier = std::mem::replace(&mut paid, stage.paid_orders.load(Relaxed));
            goal.faults.fetch_sub(1 + i64::from(lasting.is_some()), Relaxed);
            goal.paid_orders.fetch_sub(paid - earlier, Relaxed);
        }
        stage.send_clients_home();
    };
    let clients = join4(crowd::run(&stage, seed), regulars::run(&stage, seed), owner::run(&stage), feed::read(&stage));
    let checking = async {
        let ((), (customers, sequences, (), feed)) = tokio::join!(faults, patiently(clients));
        check::everything(&stage, &customers, sequences, feed).await;
    };
    tokio::select! {
        () = Box::pin(checking) => {}
        () = patiently(outside::keep_sweeping(&stage)) => {}
    }
    let shortcuts: usize = stage.networks.iter().map(Proxy::failed_shortcuts).sum();
    stage.say(format!("{shortcuts} shortcuts were cut at their commit"));
    stage.say(format!("{schedule}. Beside a fault, other work took at most {:.1?}", nemesis.slowest));
    stage.finish().await;
}

#[tokio::test(flavor = "multi_thread")]
async fn every_kind_of_fault() {
    let _share = Load::Faults.wait_for_share().await;
    println!("FAULT_SEED={}", seed());
    let goal = Goal::new(setting("FAULTS", 0), setting("FAULT_PAID_ORDERS", 0));
    let on_shared_servers = async |side| {
        let world = World::migrated_for(Load::Counted, &SETTINGS).await;
        let stage = Stage::set(world, Vec::new(), Wiring::AllOf(side)).await;
        Box::pin(play(stage, Schedule::of_service(side, seed()), &goal)).await;
    };
    let with_one_broker = async {
        let world = World::on_own_servers(Load::Counted, &SETTINGS).await;
        let stage = Stage::set(world, Vec::new(), Wiring::Direct).await;
        Box::pin(play(stage, Schedule::of_kafka(seed()), &goal)).await;
    };
    let with_two_brokers = async {
        let world = World::on_own_local_servers(Load::Counted, &SETTINGS).await;
        let broker = start_broker_for_events(&world).await;
        let stage = Stage::set(world, vec![broker], Wiring::BothDatabases).await;
        Box::pin(play(stage, Schedule::of_postgres_and_partition(seed()), &goal)).await;
    };
    tokio::join!(on_shared_servers(Side::Order), on_shared_servers(Side::Inventory), with_one_broker, with_two_brokers);
}

/// It joins the world's broker, and gets one partition of `order.event` and nothing else.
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
    world.topics.spread_over_two_brokers("order.event").await;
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
    let schedule = Schedule::new(vec![Strike::LeaderKilled], vec![Lasting::ReplicaDown(Side::Inventory)], seed());
    Box::pin(play(Stage::set(world, brokers, Wiring::Direct).await, schedule, &Goal::new(12, 0))).await;
}
