//! One lane of the outbox.
//!
//! All messages start in the main lane. When Kafka fails to take a topic's, they move to a lane of that topic's own, and
//! so do its later ones until that is empty again. So a topic that is offline holds up no other.

use std::time::Duration;

use db::{Backoff, Database};
use opentelemetry::trace::SpanKind;
use tokio::time::sleep;

use super::{
    publisher::{Publisher, Report},
    store,
};
use crate::{Error, Fault, Trace, bounded, handover::Bundle, leftovers, spans};

const BACKOFF: Backoff = Backoff::new(Duration::from_millis(125), Duration::from_millis(500));
const POLL: Duration = Duration::from_millis(20);

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Database(#[from] Error),
    #[error(transparent)]
    Kafka(#[from] rdkafka::error::KafkaError),
}

pub struct Lane {
    /// `None` for the main lane.
    topic: Option<String>,
    database: Database,
    pub publisher: Publisher,
    max_bundles: usize,
    failures_in_a_row: u32,
    /// What has left from memory since the last pass. The next one deletes it.
    sent: Sent,
    /// The highest id that a pass has read.
    newest_read: i64,
}

/// Bundles that have been given to the producer, and what has come of their messages.
#[derive(Default)]
struct Sent {
    bundles: Vec<i64>,
    messages: Vec<i64>,
    report: Report,
}

impl Sent {
    fn is_complete(&self) -> bool {
        self.report.acknowledged.len() == self.messages.len()
    }
}

/// What one pass has met.
#[derive(Default)]
pub struct Passed {
    pub messages: usize,
    /// More may be waiting.
    pub is_unfinished: bool,
    pub has_set_aside: bool,
}

impl Lane {
    pub fn main(database: Database, publisher: Publisher, max_bundles: usize) -> Self {
        Self {
            topic: None,
            database,
            publisher,
            max_bundles,
            failures_in_a_row: 0,
            sent: Sent::default(),
            newest_read: 0,
        }
    }

    /// Each of its bundles is one message.
    pub fn beside(&self, topic: String, max_messages: usize) -> Self {
        Self { topic: Some(topic), ..Self::main(self.database.clone(), self.publisher.another(), max_messages) }
    }

    /// Runs until dropped.
    pub async fn keep_emptying(mut self) {
        loop {
            match self.pass().await {
                Ok(passed) if passed.messages > 0 => {}
                Ok(_) => sleep(POLL).await,
                Err(failure) => self.back_off(&failure).await,
            }
        }
    }

    pub async fn back_off(&mut self, failure: &Failure) {
        self.report(failure);
        self.forget();
        sleep(BACKOFF.pause(self.failures_in_a_row)).await;
        self.failures_in_a_row += 1;
    }

    /// For when the outbox may change behind its back. A database that is restored gives the same ids to other rows.
    pub fn forget(&mut self) {
        self.sent = Sent::default();
        self.newest_read = 0;
    }

    fn report(&self, error: &Failure) {
        tracing::warn!(%error, topic = self.topic, "cannot relay the outbox; trying again");
        metrics::counter!("ordersaga_relay_failures_total").increment(1);
    }

    /// Deals with the oldest bundles.
    pub async fn pass(&mut self) -> Result<Passed, Failure> {
        self.publisher.connect().await?;
        let reading = store::oldest(&self.database, self.topic.as_deref(), &self.sent.bundles, self.max_bundles);
        let (bundles, rows) = bounded(reading).await?;
        let is_full = bundles.len() >= self.max_bundles;
        self.newest_read = bundles.iter().copied().fold(self.newest_read, i64::max);
        self.send(bundles, rows).await;
        let passed = self.settle().await?;
        Ok(Passed { is_unfinished: passed.is_unfinished || is_full, ..passed })
    }

    /// Sends bundles that have just been committed, and leaves their rows to the next pass. Returns whether Kafka has
    /// taken them all. If not, the rest has been moved to where it can wait.
    pub async fn send_from_memory(&mut self, mut bundles: Vec<Bundle>) -> Result<bool, Failure> {
        // Of the others, a pass has sent most, and the next one finds any that has committed late.
        bundles.retain(|bundle| bundle.id > self.newest_read);
        self.publisher.connect().await?;
        let ids = bundles.iter().map(|bundle| bundle.id).collect();
        self.send(ids, bundles.into_iter().flat_map(store::Row::all_of).collect()).await;
        let is_complete = self.sent.is_complete();
        if !is_complete {
            self.settle().await?;
        }
        Ok(is_complete)
    }

    async fn send(&mut self, bundles: Vec<i64>, mut rows: Vec<store::Row>) {
        if rows.is_empty() {
            return;
        }
        let spans = start_spans(&mut rows);
        let mut report = self.publisher.publish(&rows).await;
        drop(spans);
        metrics::counter!("ordersaga_relay_published_total").increment(report.acknowledged.len() as u64);
        // All that was sent before these has been acknowledged, or it would have been settled.
        report.acknowledged.append(&mut self.sent.report.acknowledged);
        self.sent.report = report;
        self.sent.bundles.extend(bundles);
        self.sent.messages.extend(rows.iter().map(|row| row.id));
    }

    /// Has the outbox say what has come of all that was sent.
    async fn settle(&mut self) -> Result<Passed, Failure> {
        let sent = std::mem::take(&mut self.sent);
        match bounded(self.save(&sent)).await {
            // Finding the row at fault would hold up the lane, so all step aside, and are sorted out elsewhere.
            Err(error) if error.fault() != Fault::Outage => {
                tracing::debug!(%error, "leaving rows of the outbox for later");
                bounded(leftovers::note(&self.database, &sent.messages, &sent.report.acknowledged)).await?;
            }
            other => other?,
        }
        let is_complete = sent.is_complete();
        match sent.report.failure {
            Some(error) if self.topic.is_some() => return Err(error.into()),
            Some(error) => self.report(&error.into()),
            None => {}
        }
        self.failures_in_a_row = 0;
        Ok(Passed { messages: sent.messages.len(), is_unfinished: !is_complete, has_set_aside: !is_complete })
    }

    /// Deletes what Kafka has acknowledged, and moves the rest to where it can wait.
    async fn save(&self, sent: &Sent) -> Result<(), Error> {
        let database = &self.database;
        let Sent { bundles, report, .. } = sent;
        if sent.is_complete() {
            return store::delete(database, bundles).await;
        }
        store::unbundle(database, bundles).await?;
        store::delete(database, &report.acknowledged).await?;
        store::park(database, &report.parked).await?;
        if self.topic.is_none() {
            store::set_aside(database, &report.failed, &report.behind_lane).await?;
        }
        Ok(())
    }
}

/// Each record then names its own span as the parent of whatever consumes it.
fn start_spans(rows: &mut [store::Row]) -> spans::Batch {
    let mut batch = spans::Batch::new("send batch", rows.len());
    if !spans::are_exported() {
        return batch;
    }
    for row in rows {
        if let Some(parent) = Trace::parse(row.traceparent.as_bytes()) {
            let describe = || spans::of_record(SpanKind::Producer, &row.topic, row.key.as_bytes());
            row.traceparent = batch.join(parent, describe).to_string();
        }
    }
    batch
}
