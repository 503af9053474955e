//! A round: one fault begins, another strikes and is undone, and the first ends. The shop must then be whole again.

use std::{
    collections::HashSet,
    mem::{Discriminant, discriminant},
    time::{Duration, Instant},
};

use futures::future::join_all;
use local_stack::{Postgres, Signal};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tokio::time::sleep;

use super::{
    catalogue::PROBE,
    lasting::Lasting,
    liveness::{self, Part, Probes, orders_settle_on},
    owner, restoring,
    stage::{Side, Stage},
};
use crate::harness::{Link, Replica, standby, until};

/// What health says of orders that do not settle.
const STALLED: [&str; 2] = ["has not reached Kafka", "has not answered"];

#[derive(Debug, Clone, Copy)]
pub enum Strike {
    Killed(Side),
    RolledOver(Side),
    /// The replica with the relay's lease is stopped until the other has taken over.
    RelayPaused(Side),
    OffsetsReset(Side),
    /// Between the service and its database.
    Network(Side, Link),
    /// One replica of the service that has networks to Kafka, or both.
    OneCutFromKafka,
    AllCutFromKafka,
    Restored(Side),
    PostgresKilled,
    /// To a synchronous standby, and then back in the same way.
    Failover,
    /// The broker that has one partition of `order.event`, and nothing else, is killed.
    PartitionOffline,
    KafkaKilled,
    KafkaFrozen,
    KafkaWiped,
    LeaderKilled,
}

pub struct Nemesis<'a> {
    stage: &'a Stage,
    random: StdRng,
    /// The first strike of each kind is a long one.
    struck: HashSet<Discriminant<Strike>>,
    /// The longest time that the probes have taken beside a fault.
    pub slowest: Duration,
}

struct Round<'a> {
    stage: &'a Stage,
    probes: Probes,
    lasting: Option<Lasting>,
    /// A strike lasts at least about so long.
    lasts: Duration,
    /// Whether it goes on until health names it, or until a frozen replica has lost its partitions.
    is_long: bool,
    /// Which of two replicas it hits, and whether a cut is silent.
    victim: usize,
    is_silent: bool,
    slowest: Duration,
}

impl<'a> Nemesis<'a> {
    pub fn new(stage: &'a Stage, seed: u64) -> Self {
        Self { stage, random: StdRng::seed_from_u64(seed), struck: HashSet::new(), slowest: Duration::ZERO }
    }

    pub async fn play_round(&mut self, strike: Strike, lasting: Option<Lasting>) {
        let (stage, world) = (self.stage, &self.stage.world);
        let is_first = self.struck.insert(discriminant(&strike));
        let mut round = Round {
            stage,
            probes: Probes::prepare(world).await,
            lasting,
            lasts: Duration::from_millis(self.random.random_range(500..2500)),
            is_long: self.random.random_bool(0.2) || is_first,
            victim: self.random.random_range(0..2),
            is_silent: self.random.random(),
            slowest: self.slowest,
        };
        let begun = match lasting {
            Some(lasting) => Some(lasting.begin(stage).await),
            None => None,
        };
        // It should meet the clients at full speed.
        stage.rushes.send_replace(());
        sleep(round.lasts / 4).await;
        Box::pin(round.strike(strike)).await;
        self.slowest = round.slowest;
        if let Some(begun) = begun {
            begun.end(stage).await;
        }

        round.probes.run(world, [&world.order, &world.inventory], &[]).await;
        for replica in stage.all_replicas() {
            replica.process().ensure_running().unwrap_or_else(|error| panic!("{error}"));
            replica.becomes_healthy().await;
        }
        owner::restock(stage).await;
    }
}

impl Round<'_> {
    async fn strike(&mut self, strike: Strike) {
        let (stage, world) = (self.stage, &self.stage.world);
        let kafka = &world.servers.kafka;
        match strike {
            Strike::Killed(side) => {
                stage.replicas(side)[self.victim].kill().await;
                self.work_goes_on(1 - self.victim, &[]).await;
                stage.replicas(side)[self.victim].start().await;
            }
            Strike::RolledOver(side) => {
                for (number, replica) in stage.replicas(side).into_iter().enumerate() {
                    assert!(replica.end(Signal::SIGTERM).await.success());
                    self.work_goes_on(1 - number, &[]).await;
                    replica.start().await;
                }
            }
            Strike::RelayPaused(side) => self.pause_the_relay(side).await,
            Strike::OffsetsReset(side) => self.reset_offsets(side).await,
            Strike::Network(side, link) => {
                stage.networks[0].set(link);
                stage.networks[0].fails_a_commit().await;
                let broken = [side.into()];
                tokio::join!(sleep(self.lasts / 3), self.work_goes_on(0, &broken));
                stage.networks[0].set(Link::Up);
            }
            Strike::OneCutFromKafka => {
                stage.kafka_networks[self.victim].set(self.cut());
                self.work_goes_on(0, &[]).await;
                stage.kafka_networks[self.victim].set(Link::Up);
            }
            Strike::AllCutFromKafka => {
                stage.kafka_networks.iter().for_each(|network| network.set(self.cut()));
                self.do_without_kafka().await;
                stage.kafka_networks.iter().for_each(|network| network.set(Link::Up));
            }
            Strike::Restored(Side::Inventory) => restoring::inventory(stage).await,
            Strike::Restored(Side::Order) => {
                // The probes' own payments must not fall into the lost time.
                self.work_goes_on(0, &[]).await;
                restoring::orders(stage).await;
            }
            Strike::PostgresKilled => {
                world.servers.postgres.kill().await.unwrap();
                for replica in [&world.order, &world.inventory] {
                    liveness::health_says(&[replica], &["The database does not answer"]).await;
                }
                world.servers.postgres.restart().await.unwrap();
            }
            Strike::Failover => {
                let primary = &world.servers.postgres;
                let standby = world.start_standby().await;
                self.fail_over(primary, &standby).await;
                primary.follow(&standby).await.unwrap();
                self.fail_over(&standby, primary).await;
            }
            Strike::PartitionOffline => {
                stage.brokers[0].kill().await.unwrap();
                self.work_goes_on(0, &[]).await;
                if self.is_long {
                    liveness::health_says(&[&world.order], &["order.event"]).await;
                    self.work_goes_on(0, &[]).await;
                }
                stage.brokers[0].restart().await.unwrap();
            }
            Strike::KafkaKilled => {
                kafka.kill().await.unwrap();
                self.do_without_kafka().await;
                kafka.restart().await.unwrap();
            }
            Strike::KafkaFrozen => {
                kafka.freeze().await.unwrap();
                // Sometimes longer than a record may wait for its acknowledgement.
                tokio::join!(sleep(self.lasts * 4), self.do_without_kafka());
                kafka.thaw().await.unwrap();
            }
            Strike::KafkaWiped => {
                // What was published is gone for good, so it is read first, at a moment when nothing more can come.
                let signal = |signal| stage.replicas(Side::Order).map(|replica| replica.process().signal(signal));
                signal(Signal::SIGSTOP);
                stage.events.lock().await.read(world).await;
                kafka.kill().await.unwrap();
                signal(Signal::SIGCONT);
                self.do_without_kafka().await;
                kafka.wipe().await.unwrap();
            }
            Strike::LeaderKilled => {
                let leader = &stage.brokers[world.topics.leader("inventory.command").await as usize - 1];
                leader.kill().await.unwrap();
                self.work_goes_on(0, &[]).await;
                leader.restart().await.unwrap();
            }
        }
    }

    /// On the `replica` of each service that has this number.
    async fn work_goes_on(&mut self, replica: usize, broken: &[Part]) {
        let broken = Vec::from_iter(broken.iter().copied().chain(self.lasting.and_then(Lasting::breaks)));
        let replicas = [Side::Order, Side::Inventory].map(|side| self.stage.replicas(side)[replica]);
        let started = Instant::now();
        self.probes.run(&self.stage.world, replicas, &broken).await;
        self.slowest = self.slowest.max(started.elapsed());
    }

    async fn do_without_kafka(&mut self) {
        let world = &self.stage.world;
        let order = liveness::place(&world.order, PROBE).await;
        tokio::join!(sleep(self.lasts), self.work_goes_on(0, &[Part::Kafka]));
        let read = world.read(&order).await;
        assert_eq!(read["status"], "PENDING", "Kafka is not away");
        if self.is_long {
            liveness::health_says(&[&world.order], &STALLED).await;
        }
    }

    fn cut(&self) -> Link {
        if self.is_silent { Link::Silent } else { Link::Down }
    }

    async fn reset_offsets(&mut self, side: Side) {
        let topics = &self.stage.world.topics;
        join_all(self.stage.replicas(side).map(|replica| replica.end(Signal::SIGTERM))).await;
        self.work_goes_on(0, &[side.into()]).await;
        match side {
            Side::Order => {
                topics.rewind("order", "inventory.reply").await;
                topics.rewind("order", "inventory.stock").await;
            }
            Side::Inventory => topics.rewind("inventory", "inventory.command").await,
        }
        join_all(self.stage.replicas(side).map(Replica::start)).await;
    }

    async fn fail_over(&self, primary: &Postgres, standby: &Postgres) {
        standby::make_synchronous(primary).await;
        orders_settle_on(&self.stage.world.order).await;
        standby::fail_over(primary, standby).await;
        for network in &self.stage.networks {
            network.point_to(standby.port());
        }
        orders_settle_on(&self.stage.world.order).await;
    }

    async fn pause_the_relay(&mut self, side: Side) {
        let database = self.stage.database(side);
        let lease = async || -> (Option<String>, String) {
            sqlx::query_as("SELECT holder::text, expires_at::text FROM relay_lease").fetch_one(database).await.unwrap()
        };
        // Which replica has the lease shows only by stopping it.
        for (number, replica) in self.stage.replicas(side).into_iter().enumerate().cycle() {
            let (holder, _) = lease().await;
            replica.process().signal(Signal::SIGSTOP);
            // One renewal may already have been on its way.
            for _ in 0..2 {
                let before = lease().await;
                until("the other replica has the lease", async || lease().await != before).await;
            }
            let has_moved = lease().await.0 != holder;
            if has_moved {
                self.work_goes_on(1 - number, &[]).await;
            }
            replica.process().signal(Signal::SIGCONT);
            if has_moved {
                return;
            }
        }
    }
}

impl From<Side> for Part {
    fn from(side: Side) -> Self {
        match side {
            Side::Order => Self::Order,
            Side::Inventory => Self::Inventory,
        }
    }
}
