//! Remembers which events a consumer has applied, in the transaction that applied them.

use std::collections::{HashMap, HashSet};

use contracts::{EventId, Timestamp};
use sqlx::PgConnection;

use crate::{Error, Writes};

const MARK: &str =
    "INSERT INTO processed_events (event_id) SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING RETURNING event_id";

/// Marks `events` as processed and returns those that were not already.
///
/// If another transaction is applying one of them, this waits for its outcome.
pub async fn mark_new(
    connection: &mut PgConnection,
    events: impl IntoIterator<Item = EventId>,
) -> Result<HashSet<EventId>, Error> {
    Ok(sqlx::query_scalar(MARK).bind(sorted(events)).fetch_all(connection).await?.into_iter().collect())
}

/// The same as a guard: unless all of them are new, nothing is written.
pub fn require_new(writes: &mut Writes, events: impl IntoIterator<Item = EventId>) {
    let events = sorted(events);
    let count = events.len();
    writes.add(MARK).bind(events).require_rows(count);
}

/// Two transactions that insert the same keys in different orders deadlock.
fn sorted(events: impl IntoIterator<Item = EventId>) -> Vec<EventId> {
    let mut events: Vec<_> = events.into_iter().collect();
    events.sort_unstable();
    events
}

/// When each of `events` was processed, as far as that is still remembered.
pub async fn times_of(connection: &mut PgConnection, events: &[EventId]) -> Result<HashMap<EventId, Timestamp>, Error> {
    let query = sqlx::query_as("SELECT event_id, processed_at FROM processed_events WHERE event_id = ANY($1)");
    Ok(query.bind(events).fetch_all(connection).await?.into_iter().collect())
}

/// Takes back marks of this transaction, for events that turned out to be refused.
pub async fn unmark(connection: &mut PgConnection, events: &[EventId]) -> Result<(), Error> {
    if !events.is_empty() {
        sqlx::query("DELETE FROM processed_events WHERE event_id = ANY($1)").bind(events).execute(connection).await?;
    }
    Ok(())
}
