//! Moves messages from the outbox to Kafka.
//!
//! Every message is published at least once, and those of one topic and key first appear in commit order. A row is
//! deleted only after Kafka has acknowledged it, so a crash at any point repeats messages and loses none. The lease
//! only saves work: all of this also holds while two relays run at once. So a relay goes on without the lease while
//! its row is locked or unwritable.
//!
//! While it is not behind, a message that is the first of its key leaves from memory, ahead of the reading of its row.

mod lane;
mod publisher;
mod store;

use std::{collections::HashMap, sync::Arc, time::Duration};

use db::{Backoff, Database};
use tokio::time::{Instant, sleep_until};
use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};
use uuid::Uuid;

use self::{
    lane::{Failure, Lane, Passed},
    publisher::Publisher,
};
use crate::{
    Error, Fault, Kafka, Wakeup, Wakeups, bounded,
    handover::Handover,
    outbox::{self, BUNDLE_MESSAGES},
};

/// A killed replica's messages wait this long.
const LEASE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(500);
/// The least time between two passes, unless someone waits for a message.
const BETWEEN_PASSES: Duration = Duration::from_millis(25);
/// Each try at a lease whose row is locked holds up the messages for as long as it waits.
const LEASE_BACKOFF: Backoff = Backoff::new(POLL, Duration::from_secs(4));
const LANE_CHECK: Duration = Duration::from_secs(2);
/// Each pass steps over the rows deleted since the last vacuum, and autovacuum comes only once a minute.
const VACUUM_AFTER_MESSAGES: usize = 50_000;

pub struct Relay {
    database: Database,
    main_lane: Lane,
    handover: Arc<Handover>,
    /// By topic.
    other_lanes: HashMap<String, AbortOnDropHandle<()>>,
    wakeup: Wakeup,
    max_batch: usize,
    holder: Uuid,
    leading: bool,
    next_lease_check: Instant,
    lease_failures: u32,
    report_lease: fn(Option<String>),
    next_lane_check: Instant,
    sent_since_vacuum: usize,
    vacuum: Option<AbortOnDropHandle<()>>,
}

impl Relay {
    /// `source` becomes the `ce_source` header.
    pub fn new(
        database: impl Into<Database>,
        kafka: Kafka,
        wakeups: &mut Wakeups,
        source: &str,
        max_batch: usize,
    ) -> Self {
        let database = database.into();
        Self {
            main_lane: Lane::main(database.clone(), Publisher::new(kafka, source), max_batch.div_ceil(BUNDLE_MESSAGES)),
            handover: database.signals().shared(),
            other_lanes: HashMap::new(),
            database,
            wakeup: wakeups.add("outbox"),
            max_batch,
            holder: Uuid::new_v4(),
            leading: false,
            next_lease_check: Instant::now(),
            lease_failures: 0,
            report_lease: drop,
            next_lane_check: Instant::now(),
            sent_since_vacuum: 0,
            vacuum: None,
        }
    }

    /// `report` is told why the lease keeps failing, and `None` while it does not.
    pub fn reporting_lease_to(self, report: fn(Option<String>)) -> Self {
        Self { report_lease: report, ..self }
    }

    /// Each record then carries its [`contracts::control::Mark`]. It is only for ordersaga's own two services.
    pub fn sending_marks(mut self) -> Self {
        self.main_lane.publisher.sends_marks = true;
        self
    }

    /// Relays until `stop`, then sends what is waiting and hands the lease on.
    pub async fn run(mut self, stop: CancellationToken) {
        stop.run_until_cancelled(self.relay()).await;
        if self.leading {
            let last_passes = async { while self.main_lane.pass().await.is_ok_and(|passed| passed.messages > 0) {} };
            let _left_to_the_next_relay = tokio::time::timeout(Duration::from_secs(1), last_passes).await;
            let _expires_anyway = store::release_lease(&self.database, self.holder).await;
        }
    }

    async fn relay(&mut self) {
        loop {
            let outcome = match self.step().await {
                Ok(passed) if passed.is_unfinished => Ok(()),
                Ok(_) => self.until_next_pass().await,
                Err(failure) => Err(failure),
            };
            if let Err(failure) = outcome {
                self.main_lane.back_off(&failure).await;
            }
        }
    }

    async fn step(&mut self) -> Result<Passed, Failure> {
        let now = Instant::now();
        if now >= self.next_lease_check {
            self.check_lease().await?;
            self.next_lease_check = now + LEASE_BACKOFF.pause(self.lease_failures);
        }
        if !self.leading {
            self.other_lanes.clear();
            self.main_lane.forget();
            return Ok(Passed::default());
        }
        // The pass reads these too. Kept, they could outlast a restore, after which their ids name other rows.
        self.handover.discard();
        let passed = self.main_lane.pass().await?;
        if now >= self.next_lane_check || passed.has_set_aside {
            self.next_lane_check = now + LANE_CHECK;
            self.run_other_lanes().await?;
        }
        self.vacuum_when_due(passed.messages);
        Ok(passed)
    }

    async fn check_lease(&mut self) -> Result<(), Error> {
        match bounded(store::take_or_renew_lease(&self.database, self.holder, LEASE)).await {
            Ok(is_ours) => {
                self.leading = is_ours;
                self.lease_failures = 0;
                (self.report_lease)(None);
            }
            Err(error) if error.fault() == Fault::Outage => return Err(error),
            Err(error) => {
                self.leading = true;
                self.lease_failures += 1;
                // One failure may only be a collision with another replica.
                if self.lease_failures > 1 {
                    let cause = error.cause();
                    (self.report_lease)(Some(format!("The relay goes on without its row of relay_lease: {cause}.")));
                }
            }
        }
        Ok(())
    }

    /// Leaves a task for each topic whose lane has messages, and for no other.
    async fn run_other_lanes(&mut self) -> Result<(), Error> {
        let mut running = std::mem::take(&mut self.other_lanes);
        for topic in bounded(store::topics_with_lanes(&self.database)).await? {
            let start = || tokio::spawn(self.main_lane.beside(topic.clone(), self.max_batch).keep_emptying());
            let task = running.remove(&topic).filter(|task| !task.is_finished());
            let task = task.unwrap_or_else(|| AbortOnDropHandle::new(start()));
            self.other_lanes.insert(topic, task);
        }
        Ok(())
    }

    /// Meanwhile it sends what is handed over.
    async fn until_next_pass(&mut self) -> Result<(), Failure> {
        let last_pass = Instant::now();
        let mut next_pass = last_pass + POLL;
        loop {
            // The signal comes first, so that an order does not overtake the restore of the unit that it wants.
            let handed = tokio::select! {
                biased;
                () = self.database.signalled(outbox::WRITTEN) => None,
                () = self.wakeup.received() => return Ok(()),
                () = sleep_until(next_pass) => return Ok(()),
                bundles = self.handover.take() => Some(bundles),
            };
            if !self.leading {
                self.wakeup.send();
                return Ok(());
            }
            // A topic with a lane may be offline, and a send to it would hold up all the others.
            let Some(bundles) = handed.filter(|_| self.other_lanes.is_empty()) else { return Ok(()) };
            if !self.main_lane.send_from_memory(bundles).await? {
                self.next_lane_check = Instant::now();
                return Ok(());
            }
            next_pass = last_pass + BETWEEN_PASSES;
        }
    }

    fn vacuum_when_due(&mut self, messages: usize) {
        self.sent_since_vacuum += messages;
        if self.sent_since_vacuum >= VACUUM_AFTER_MESSAGES && self.vacuum.as_ref().is_none_or(|last| last.is_finished())
        {
            self.sent_since_vacuum = 0;
            let database = self.database.clone();
            self.vacuum = Some(AbortOnDropHandle::new(tokio::spawn(async move {
                if let Err(error) = bounded(store::vacuum(&database)).await {
                    tracing::warn!(%error, "could not vacuum the outbox");
                }
            })));
        }
    }
}
