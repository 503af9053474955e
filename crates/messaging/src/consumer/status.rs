//! What a consumer says about itself, for health checks and metrics.

use std::{
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, AtomicI64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use rdkafka::{ClientContext, Statistics, consumer::ConsumerContext, error::RDKafkaErrorCode};

/// A member that was denied access joins afresh after this, and is denied again unless that has been put right.
pub(super) const RECHECK_DENIAL_AFTER: Duration = Duration::from_secs(30);
const DENIAL_COUNTS_FOR: Duration = Duration::from_secs(45);

#[derive(Default)]
pub struct ConsumerStatus {
    in_group: AtomicBool,
    has_no_partition: AtomicBool,
    failing: AtomicBool,
    lag: AtomicI64,
    denial: Mutex<Option<(RDKafkaErrorCode, Instant)>>,
}

impl ConsumerStatus {
    /// Why it is not working, for people. `None` if it is in its group, may read, and its last batch went through.
    pub fn obstacle(&self) -> Option<String> {
        let denial = *self.denial.lock().expect("no holder of this lock panics");
        if let Some((code, _)) = denial.filter(|(_, time)| time.elapsed() < DENIAL_COUNTS_FOR) {
            Some(format!("Kafka denies the consumer access ({code:?}). Check its ACLs."))
        } else if !self.is_in_group() {
            Some("The consumer is out of its group. Kafka is away, or the group is rebalancing.".to_owned())
        } else {
            self.failing.load(Relaxed).then(|| "The consumer cannot apply a batch of records.".to_owned())
        }
    }

    /// Whether its group has given it nothing to read.
    pub fn has_no_partition(&self) -> bool {
        self.is_in_group() && self.has_no_partition.load(Relaxed)
    }

    pub(super) fn note_denial(&self, code: RDKafkaErrorCode) {
        *self.denial.lock().expect("no holder of this lock panics") = Some((code, Instant::now()));
    }

    /// Records waiting in the partitions of this replica.
    pub fn lag(&self) -> i64 {
        self.lag.load(Relaxed)
    }

    pub(super) fn is_in_group(&self) -> bool {
        self.in_group.load(Relaxed)
    }

    fn set_in_group(&self, in_group: bool) {
        self.in_group.store(in_group, Relaxed);
    }

    pub(super) fn set_failing(&self, failing: bool) {
        self.failing.store(failing, Relaxed);
    }
}

/// Fills a [`ConsumerStatus`] from librdkafka's periodic statistics.
pub struct Reporter {
    status: Arc<ConsumerStatus>,
    has_left: AtomicBool,
}

impl Reporter {
    pub fn new(status: Arc<ConsumerStatus>) -> Self {
        Self { status, has_left: AtomicBool::new(false) }
    }

    /// A client can take minutes to close, and has statistics all that time. The status is then the next member's.
    pub fn note_leaving(&self) {
        self.has_left.store(true, Relaxed);
        self.status.set_in_group(false);
    }
}

impl ClientContext for Reporter {
    fn stats(&self, statistics: Statistics) {
        if self.has_left.load(Relaxed) {
            return;
        }
        let steady = statistics.cgrp.filter(|group| group.state == "up" && group.join_state == "steady");
        self.status.has_no_partition.store(steady.as_ref().is_some_and(|group| group.assignment_size == 0), Relaxed);
        self.status.set_in_group(steady.is_some());
        let assigned = statistics.topics.values().flat_map(|topic| topic.partitions.values()).filter(|p| p.desired);
        // Before a partition's first offset is stored its lag is unknown, and what has been fetched stands in.
        let lag = assigned
            .map(|p| if p.consumer_lag_stored >= 0 { p.consumer_lag_stored } else { p.consumer_lag.max(p.fetchq_cnt) });
        self.status.lag.store(lag.sum(), Relaxed);
    }
}

impl ConsumerContext for Reporter {}

#[cfg(test)]
mod tests {
    use rdkafka::statistics::ConsumerGroup;

    use super::*;

    fn statistics(join_state: &str) -> Statistics {
        let group = ConsumerGroup { state: "up".into(), join_state: join_state.into(), ..ConsumerGroup::default() };
        Statistics { cgrp: Some(group), ..Statistics::default() }
    }

    #[test]
    fn a_member_that_has_left_no_longer_speaks_for_the_consumer() {
        let status = Arc::<ConsumerStatus>::default();
        let [old, new] = [(); 2].map(|()| Reporter::new(status.clone()));
        old.stats(statistics("steady"));
        old.note_leaving();
        old.stats(statistics("steady"));
        assert!(!status.is_in_group());

        new.stats(statistics("steady"));
        old.stats(statistics("wait-join"));
        assert_eq!(status.obstacle(), None);
    }
}
