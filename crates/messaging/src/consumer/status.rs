//! What a consumer says about itself, for health checks and metrics.

use std::{
    sync::Arc,
    sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed},
};

use rdkafka::{ClientContext, Statistics, consumer::ConsumerContext};

#[derive(Default)]
pub struct ConsumerStatus {
    in_group: AtomicBool,
    failing: AtomicBool,
    lag: AtomicI64,
}

impl ConsumerStatus {
    /// Whether it is a member of its group and its last batch went through.
    pub fn is_working(&self) -> bool {
        self.is_in_group() && !self.failing.load(Relaxed)
    }

    /// Records waiting in the partitions of this replica.
    pub fn lag(&self) -> i64 {
        self.lag.load(Relaxed)
    }

    pub(super) fn is_in_group(&self) -> bool {
        self.in_group.load(Relaxed)
    }

    pub(super) fn set_in_group(&self, in_group: bool) {
        self.in_group.store(in_group, Relaxed);
    }

    pub(super) fn set_failing(&self, failing: bool) {
        self.failing.store(failing, Relaxed);
    }
}

/// Fills a [`ConsumerStatus`] from librdkafka's periodic statistics.
pub struct Reporter(pub Arc<ConsumerStatus>);

impl ClientContext for Reporter {
    fn stats(&self, statistics: Statistics) {
        let steady = statistics.cgrp.is_some_and(|group| group.state == "up" && group.join_state == "steady");
        self.0.set_in_group(steady);
        let assigned = statistics.topics.values().flat_map(|topic| topic.partitions.values()).filter(|p| p.desired);
        // Before a partition's first offset is stored its lag is unknown, and what has been fetched stands in.
        let lag = assigned
            .map(|p| if p.consumer_lag_stored >= 0 { p.consumer_lag_stored } else { p.consumer_lag.max(p.fetchq_cnt) });
        self.0.lag.store(lag.sum(), Relaxed);
    }
}

impl ConsumerContext for Reporter {}
