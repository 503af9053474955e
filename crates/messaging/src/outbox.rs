//! Messages that commit together with the change that they report.

use std::collections::HashSet;

use contracts::{EventId, Message, Timestamp, Topic, control::Mark};
use sqlx::PgConnection;

pub use crate::outgoing::MAX_MESSAGE_BYTES;
use crate::{
    Error, Trace, Writes,
    handover::{Bundle, Handover},
    outgoing::Outgoing,
};

/// The signal that has the relay read the outbox at once.
pub(crate) const WRITTEN: &str = "outbox";

/// The step of the outbox's ids.
pub(crate) const BUNDLE_MESSAGES: usize = 16;
/// What is left of a page after the row's and the arrays' headers.
const BUNDLE_BYTES: usize = 7900;
/// No request waits for these, so under load their messages gather for a moment.
const UNHURRIED: [Topic; 2] = [Topic::ORDER_EVENT, Topic::INVENTORY_STOCK];

/// Messages on their way into the outbox.
#[derive(Default)]
pub struct Messages {
    openers: Vec<Outgoing>,
    others: Vec<Outgoing>,
}

impl Messages {
    pub fn push<M: Message>(&mut self, message: &M, trace: Trace) -> Result<(), Error> {
        self.others.push(Outgoing::of(message, trace)?);
        Ok(())
    }

    /// For the first message that its key has ever had. Nothing has to leave before it, so the relay can send it from
    /// memory.
    pub fn push_opener<M: Message>(&mut self, message: &M, trace: Trace) -> Result<(), Error> {
        self.openers.push(Outgoing::of(message, trace)?);
        Ok(())
    }
}

/// How many of the messages, which have these sizes, go into each bundle.
fn bundle_lengths(sizes: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut lengths: Vec<usize> = Vec::new();
    let mut bytes = 0;
    for size in sizes {
        match lengths.last_mut() {
            Some(length) if *length < BUNDLE_MESSAGES && bytes + size <= BUNDLE_BYTES => {
                *length += 1;
                bytes += size;
            }
            _ => {
                lengths.push(1);
                bytes = size;
            }
        }
    }
    lengths
}

#[derive(serde::Deserialize)]
struct Inserted {
    id: i64,
    life: i64,
    created_at: Timestamp,
}

/// Queues `messages` with `writes`. The relay is told once they have committed.
///
/// Hold the lock on the row that a message speaks of. Ids are not given out in commit order, and only that lock
/// makes the two agree within a key.
pub fn append(writes: &mut Writes, Messages { openers, others }: Messages) {
    if openers.is_empty() && others.is_empty() {
        return;
    }
    let opener_lengths = bundle_lengths(openers.iter().map(Outgoing::bytes));
    let lengths = [&*opener_lengths, &bundle_lengths(others.iter().map(Outgoing::bytes))].concat();
    insert(writes, &openers.iter().chain(&others).collect::<Vec<_>>(), &lengths);

    if others.iter().any(|message| UNHURRIED.iter().all(|topic| topic.name != message.topic)) {
        return writes.signal_after_commit(WRITTEN);
    }
    writes.read_back(move |mut rows: Vec<Inserted>, signals| {
        rows.sort_unstable_by_key(|row| row.id);
        let mut openers = openers.into_iter();
        let bundles = rows.into_iter().zip(opener_lengths).map(|(Inserted { id, life, created_at }, length)| Bundle {
            id,
            mark: Mark { life, at: created_at },
            messages: openers.by_ref().take(length).collect(),
        });
        if !signals.shared::<Handover>().give(bundles.collect()) {
            signals.give(WRITTEN);
        }
    });
}

fn insert(writes: &mut Writes, messages: &[&Outgoing], lengths: &[usize]) {
    // The places of each bundle's first and last message, counted from 1 as in SQL.
    let (mut firsts, mut lasts) = (Vec::new(), Vec::new());
    let mut last = 0;
    for length in lengths {
        firsts.push(last + 1);
        last += *length as i32;
        lasts.push(last);
    }
    writes
        .add(
            "INSERT INTO outbox (topics, keys, event_ids, event_types, payloads, traceparents)
             SELECT ($1::text[])[first:last], ($2::text[])[first:last], ($3::uuid[])[first:last],
                    ($4::text[])[first:last], ($5::bytea[])[first:last], ($6::text[])[first:last]
             FROM (SELECT unnest($7::integer[]), unnest($8::integer[])) AS bundles (first, last)
             RETURNING id, life, created_at",
        )
        .bind(messages.iter().map(|message| message.topic).collect::<Vec<_>>())
        .bind(messages.iter().map(|message| message.key.as_str()).collect::<Vec<_>>())
        .bind(messages.iter().map(|message| message.event_id).collect::<Vec<_>>())
        .bind(messages.iter().map(|message| message.event_type).collect::<Vec<_>>())
        .bind(messages.iter().map(|message| message.payload.as_slice()).collect::<Vec<_>>())
        .bind(messages.iter().map(|message| message.traceparent.as_str()).collect::<Vec<_>>())
        .bind(firsts)
        .bind(lasts);
}

/// Completes a statement whose `moved` has the columns of `outbox_messages`. Each message becomes a bundle of its own.
macro_rules! queue_singly {
    () => {
        "INSERT INTO outbox (id, topics, keys, event_ids, event_types, payloads, traceparents, created_at)
         SELECT id, ARRAY[topic], ARRAY[key], ARRAY[event_id], ARRAY[event_type], ARRAY[payload], ARRAY[traceparent],
                created_at
         FROM moved"
    };
}
pub(crate) use queue_singly;

/// When the message at the head of the outbox was queued. Everything queued earlier has left.
pub async fn head_queued_at(connection: &mut PgConnection) -> Result<Option<Timestamp>, Error> {
    Ok(sqlx::query_scalar("SELECT created_at FROM outbox_unsent ORDER BY id LIMIT 1")
        .fetch_optional(connection)
        .await?)
}

/// The same for one topic, which no other topic's outage holds up.
pub async fn topic_head_queued_at(connection: &mut PgConnection, topic: Topic) -> Result<Option<Timestamp>, Error> {
    // With `=` in place of the range, the planner could also walk the whole outbox by id.
    let query = sqlx::query_scalar(
        "SELECT min(created_at) FROM unnest(ARRAY['', $1]) AS wanted, LATERAL (
             SELECT created_at FROM outbox_unsent WHERE lane >= wanted AND lane <= wanted ORDER BY lane, id LIMIT 1) AS head",
    );
    Ok(query.bind(topic.name).fetch_one(connection).await?)
}

/// The topic of the oldest message in the outbox.
pub async fn head_topic(connection: &mut PgConnection) -> Result<Option<String>, Error> {
    Ok(sqlx::query_scalar("SELECT topics[1] FROM outbox_unsent ORDER BY id LIMIT 1").fetch_optional(connection).await?)
}

/// The topic of the oldest message that is parked, and why Kafka has refused it.
pub async fn first_refusal(connection: &mut PgConnection) -> Result<Option<(String, String)>, Error> {
    Ok(sqlx::query_as("SELECT topic, reason FROM outbox_parked ORDER BY id LIMIT 1").fetch_optional(connection).await?)
}

/// Which of these events have yet to reach Kafka. It reads the whole outbox, so ask [`head_queued_at`] first.
pub async fn still_queued(connection: &mut PgConnection, events: &[EventId]) -> Result<HashSet<EventId>, Error> {
    // `IS TRUE` makes this a look-up in a hash table. A plain `IN` is a join, and sessions allow only nested loops.
    let query = sqlx::query_scalar(
        "SELECT event_id
         FROM (SELECT unnest(event_ids) AS event_id FROM outbox_unsent
               UNION ALL SELECT event_id FROM outbox_parked) AS queued
         WHERE (event_id IN (SELECT unnest($1::uuid[]))) IS TRUE",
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
        "SELECT coalesce((SELECT extract(epoch FROM now() - created_at)::float8 FROM outbox_unsent ORDER BY id LIMIT 1), 0)
                    AS oldest_age_seconds,
                (SELECT count(*) FROM outbox_parked) AS parked,
                (SELECT count(*) FROM dead_letters) AS dead_letters",
    );
    Ok(query.fetch_one(connection).await?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bundle_ends_at_its_count_or_its_page() {
        assert_eq!(bundle_lengths([100; 33]), [16, 16, 1]);
        assert_eq!(bundle_lengths([BUNDLE_BYTES - 100, 100, 1]), [2, 1]);
        assert_eq!(bundle_lengths([MAX_MESSAGE_BYTES, 100, MAX_MESSAGE_BYTES]), [1, 1, 1]);
    }
}
