//! Messages that commit together with the change that they report.

use std::collections::HashSet;

use contracts::{EventId, Message, Timestamp};
use sqlx::PgConnection;

use crate::{Error, Trace, Transaction};

/// Leaves room for key and headers under librdkafka's limit of 1,000,000 bytes.
pub const MAX_MESSAGE_BYTES: usize = 900_000;

/// Messages on their way into the outbox, held as the columns of one INSERT.
#[derive(Default)]
pub struct Messages {
    topics: Vec<&'static str>,
    keys: Vec<String>,
    event_ids: Vec<EventId>,
    event_types: Vec<&'static str>,
    payloads: Vec<Vec<u8>>,
    traceparents: Vec<String>,
}

impl Messages {
    pub fn push<M: Message>(&mut self, message: &M, trace: Trace) -> Result<(), Error> {
        let (key, payload) = (message.key(), serde_json::to_vec(message)?);
        let bytes = key.len() + payload.len();
        if bytes > MAX_MESSAGE_BYTES {
            return Err(Error::Oversize { bytes });
        }
        self.topics.push(M::TOPIC.name);
        self.keys.push(key);
        self.event_ids.push(message.event_id());
        self.event_types.push(message.event_type());
        self.payloads.push(payload);
        self.traceparents.push(trace.to_string());
        Ok(())
    }
}

/// Queues `messages`, and wakes the relay once `tx` has committed.
///
/// Hold the lock on the row that a message speaks of. Ids are not given out in commit order, and only that lock
/// makes the two agree within a key.
pub async fn append(tx: &mut Transaction, messages: Messages) -> Result<(), Error> {
    if messages.keys.is_empty() {
        return Ok(());
    }
    sqlx::query(
        "INSERT INTO outbox (topic, key, event_id, event_type, payload, traceparent)
         SELECT * FROM unnest($1::text[], $2::text[], $3::uuid[], $4::text[], $5::bytea[], $6::text[])",
    )
    .bind(messages.topics)
    .bind(messages.keys)
    .bind(messages.event_ids)
    .bind(messages.event_types)
    .bind(messages.payloads)
    .bind(messages.traceparents)
    .execute(&mut **tx)
    .await?;
    let written = tx.outbox_written.clone();
    tx.after_commit(move || written.notify_one());
    Ok(())
}

/// When the message at the head of the outbox was queued. Everything queued earlier has left.
pub async fn head_queued_at(connection: &mut PgConnection) -> Result<Option<Timestamp>, Error> {
    Ok(sqlx::query_scalar("SELECT created_at FROM outbox ORDER BY id LIMIT 1").fetch_optional(connection).await?)
}

/// Which of these events have yet to reach Kafka. It reads the whole outbox, so ask [`head_queued_at`] first.
pub async fn still_queued(connection: &mut PgConnection, events: &[EventId]) -> Result<HashSet<EventId>, Error> {
    let query = sqlx::query_scalar(
        "SELECT event_id FROM (SELECT event_id FROM outbox UNION ALL SELECT event_id FROM outbox_parked) AS queued
         WHERE event_id IN (SELECT unnest($1::uuid[]))",
    );
    Ok(query.bind(events).fetch_all(connection).await?.into_iter().collect())
}

#[derive(Debug, Clone, Copy, Default, sqlx::FromRow)]
pub struct Backlog {
    pub oldest_age_seconds: f64,
    pub parked: i64,
    pub dead_letters: i64,
}

pub async fn backlog(connection: &mut PgConnection) -> Result<Backlog, Error> {
    let query = sqlx::query_as(
        "SELECT coalesce((SELECT extract(epoch FROM now() - created_at)::float8 FROM outbox ORDER BY id LIMIT 1), 0)
                    AS oldest_age_seconds,
                (SELECT count(*) FROM outbox_parked) AS parked,
                (SELECT count(*) FROM dead_letters) AS dead_letters",
    );
    Ok(query.fetch_one(connection).await?)
}
