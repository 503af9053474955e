//! The faults that last for a whole round, and so are there when the other one strikes.

use std::sync::atomic::Ordering::Relaxed;

use super::{
    catalogue::PROBE,
    events::hurry_webhooks,
    liveness::{self, Part},
    stage::{Side, Stage},
};
use crate::harness::{Obstacle, StuckRow, Trap, until};

#[derive(Debug, Clone, Copy)]
pub enum Lasting {
    Provider(Trap),
    ProviderKilled,
    EndpointFailing,
    /// The orders that have to expire, or the option that buyers fight over.
    StuckRows(Side, Obstacle),
    /// A third replica, ten minutes ahead, takes requests and runs jobs.
    SkewedClock,
    /// The second replica is killed.
    ReplicaDown(Side),
}

/// A fault that has begun.
pub struct Begun {
    fault: Lasting,
    stuck: Option<StuckRow>,
    earlier_webhooks: usize,
}

impl Lasting {
    pub fn breaks(self) -> Option<Part> {
        matches!(self, Self::Provider(_) | Self::ProviderKilled).then_some(Part::Provider)
    }

    pub async fn begin(self, stage: &Stage) -> Begun {
        let mut stuck = None;
        match self {
            Self::Provider(trap) => stage.provider.trap("", trap, usize::MAX),
            Self::ProviderKilled => stage.provider.sandbox.kill().await,
            Self::EndpointFailing => stage.canceled_endpoint.answer(500),
            Self::StuckRows(side @ Side::Order, obstacle) => {
                liveness::place(&stage.world.order, PROBE).await;
                let abandoned = "status = 'APPROVED' AND metadata ->> 'walksAway' = 'true'";
                stuck = Some(obstacle.put_on(stage.database(side), "orders", abandoned).await);
            }
            Self::StuckRows(side @ Side::Inventory, obstacle) => {
                stuck = Some(obstacle.put_on(stage.database(side), "options", "option_id = 'SCARCE'").await);
                liveness::place(&stage.world.order, "SCARCE").await;
            }
            Self::SkewedClock => {
                stage.skewed.start().await;
                stage.is_skewed_running.store(true, Relaxed);
            }
            Self::ReplicaDown(side) => stage.replicas(side)[1].kill().await,
        }
        Begun { fault: self, stuck, earlier_webhooks: stage.canceled_endpoint.count_requests() }
    }
}

impl Begun {
    /// First waits until the fault has been felt.
    pub async fn end(self, stage: &Stage) {
        match self.fault {
            Lasting::Provider(_) => {
                stage.provider.sprung(3).await;
                stage.provider.clear();
            }
            Lasting::ProviderKilled => stage.provider.sandbox.start().await,
            Lasting::EndpointFailing => {
                let endpoint = &stage.canceled_endpoint;
                until("a webhook has failed", async || endpoint.count_requests() > self.earlier_webhooks).await;
                endpoint.answer(200);
                hurry_webhooks(&stage.world).await;
            }
            Lasting::StuckRows(side, obstacle) => {
                liveness::health_says(&stage.replicas(side), &[obstacle.cause()]).await;
                self.stuck.expect("it has begun").free().await;
            }
            Lasting::SkewedClock => {
                stage.is_skewed_running.store(false, Relaxed);
                stage.skewed.process().ensure_running().unwrap_or_else(|error| panic!("{error}"));
                stage.skewed.kill().await;
            }
            Lasting::ReplicaDown(side) => stage.replicas(side)[1].start().await,
        }
    }
}
