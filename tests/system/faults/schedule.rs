//! Which faults a shop meets, and which two come together.

use std::{collections::BTreeMap, fmt, time::Duration};

use rand::{SeedableRng, rngs::StdRng, seq::SliceRandom};

use super::{is_long_run, lasting::Lasting, nemesis::Strike, stage::Side};
use crate::harness::{Link, Obstacle, Trap};

const PROXY_PAGE: &str = "<html><body>This is the company's proxy.</body></html>";
const FORWARDING_PROXY: Trap = Trap::Proxy { forwards: true, status: 403, body: PROXY_PAGE };

pub struct Schedule {
    pub seed: u64,
    random: StdRng,
    strikes: Deck<Strike>,
    lasting: Deck<Lasting>,
    /// How often each kind has come.
    counts: BTreeMap<String, usize>,
}

impl Schedule {
    pub fn new(strikes: Vec<Strike>, lasting: Vec<Lasting>, seed: u64) -> Self {
        let random = StdRng::seed_from_u64(seed);
        Self { seed, random, strikes: Deck::of(strikes), lasting: Deck::of(lasting), counts: BTreeMap::new() }
    }

    /// These break no server.
    pub fn of_service(side: Side, seed: u64) -> Self {
        use Strike::*;
        let mut strikes = vec![Killed(side), RolledOver(side), RelayPaused(side), OffsetsReset(side), Restored(side)];
        strikes.extend([OneCutFromKafka, AllCutFromKafka]);
        for (after, silent) in [(false, false), (false, true), (true, false), (true, true)] {
            strikes.push(Network(side, Link::FailsAtCommit { after, silent }));
        }
        let proxy = match side {
            Side::Order => FORWARDING_PROXY,
            Side::Inventory => Trap::Proxy { forwards: false, status: 200, body: PROXY_PAGE },
        };
        let mut lasting = vec![Lasting::SkewedClock, Lasting::EndpointFailing, Lasting::Provider(proxy)];
        lasting.extend(Obstacle::BOTH.map(|obstacle| Lasting::StuckRows(side, obstacle)));
        Self::new(strikes, lasting, seed * 4 + side as u64)
    }

    /// For a shop on servers of its own.
    pub fn of_kafka(seed: u64) -> Self {
        use Lasting::*;
        let strikes = vec![Strike::KafkaKilled, Strike::KafkaFrozen, Strike::KafkaWiped];
        let mut lasting =
            vec![ProviderKilled, Provider(Trap::After), ReplicaDown(Side::Order), ReplicaDown(Side::Inventory)];
        if is_long_run() {
            lasting.extend([SkewedClock, EndpointFailing]);
            lasting.extend([StuckRows(Side::Order, Obstacle::Lock), StuckRows(Side::Inventory, Obstacle::Trigger)]);
        }
        Self::new(strikes, lasting, seed * 4 + 2)
    }

    /// For one that also has a second broker.
    pub fn of_postgres_and_partition(seed: u64) -> Self {
        use Lasting::*;
        let strikes = vec![Strike::PostgresKilled, Strike::Failover, Strike::PartitionOffline];
        let slow = Trap::Slow(Duration::from_secs(3));
        let mut lasting = vec![Provider(slow), Provider(Trap::AnswerAfter(500)), ReplicaDown(Side::Order)];
        if is_long_run() {
            lasting.extend([EndpointFailing, Provider(FORWARDING_PROXY)]);
        }
        Self::new(strikes, lasting, seed * 4 + 3)
    }

    pub fn next_round(&mut self) -> (Strike, Option<Lasting>) {
        let strike = self.strikes.draw(&mut self.random, |_| true).expect("a shop has some strike");
        let lasting = self.lasting.draw(&mut self.random, |lasting| go_together(strike, lasting));
        for kind in [format!("{strike:?}")].into_iter().chain(lasting.map(|lasting| format!("{lasting:?}"))) {
            *self.counts.entry(kind).or_default() += 1;
        }
        (strike, lasting)
    }

    pub fn has_had_every_kind(&self) -> bool {
        self.counts.len() == self.strikes.all.len() + self.lasting.all.len()
    }
}

impl fmt::Display for Schedule {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} faults {:?}", self.counts.values().sum::<usize>(), self.counts)
    }
}

/// A backup waits until the regulars have finished their steps, and a repair must be able to write every row.
fn go_together(strike: Strike, lasting: Lasting) -> bool {
    match strike {
        Strike::Restored(Side::Order) => false,
        Strike::Restored(Side::Inventory) => matches!(lasting, Lasting::SkewedClock | Lasting::EndpointFailing),
        _ => true,
    }
}

/// It is shuffled again once no card that is left will do.
struct Deck<T> {
    all: Vec<T>,
    left: Vec<T>,
}

impl<T: Copy> Deck<T> {
    fn of(all: Vec<T>) -> Self {
        Self { all, left: Vec::new() }
    }

    fn draw(&mut self, random: &mut StdRng, will_do: impl Fn(T) -> bool) -> Option<T> {
        self.all.iter().find(|card| will_do(**card))?;
        if !self.left.iter().any(|card| will_do(*card)) {
            self.all.shuffle(random);
            self.left.extend(&self.all);
        }
        let place = self.left.iter().position(|card| will_do(*card))?;
        Some(self.left.remove(place))
    }
}
