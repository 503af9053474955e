//! The relay's SQL. Each statement commits by itself, so nothing is locked while Kafka is being waited for.

use std::time::Duration;

use contracts::{Timestamp, control::Mark};
use db::Database;
use itertools::izip;
use sqlx::Executor;
use uuid::Uuid;

use crate::{Error, handover, outbox::queue_singly};

/// One message.
pub struct Row {
    pub id: i64,
    pub topic: String,
    pub key: String,
    pub event_id: Uuid,
    pub event_type: String,
    pub payload: Vec<u8>,
    pub traceparent: String,
    pub mark: Mark,
    pub behind_parked: bool,
    /// Its topic's own lane has messages, which must leave first.
    pub behind_lane: bool,
}

impl Row {
    /// Such a message has no earlier one of its key to stay behind.
    pub fn all_of(handover::Bundle { id, mark, messages }: handover::Bundle) -> impl Iterator<Item = Self> {
        messages.into_iter().zip(id..).map(move |(message, id)| Self {
            id,
            topic: message.topic.to_owned(),
            key: message.key,
            event_id: message.event_id.0,
            event_type: message.event_type.to_owned(),
            payload: message.payload,
            traceparent: message.traceparent,
            mark,
            behind_parked: false,
            behind_lane: false,
        })
    }
}

#[derive(sqlx::FromRow)]
struct Bundle {
    id: i64,
    topics: Vec<String>,
    keys: Vec<String>,
    event_ids: Vec<Uuid>,
    event_types: Vec<String>,
    payloads: Vec<Vec<u8>>,
    traceparents: Vec<String>,
    life: i64,
    created_at: Timestamp,
    behind_parked: Vec<i64>,
    topics_with_lanes: Vec<String>,
}

impl Bundle {
    fn into_rows(self) -> impl Iterator<Item = Row> {
        let mark = Mark { life: self.life, at: self.created_at };
        let Self {
            id,
            topics,
            keys,
            event_ids,
            event_types,
            payloads,
            traceparents,
            behind_parked,
            topics_with_lanes,
            ..
        } = self;
        izip!(id.., topics, keys, event_ids, event_types, payloads, traceparents).map(
            move |(id, topic, key, event_id, event_type, payload, traceparent)| {
                let behind_parked = behind_parked.contains(&id);
                let behind_lane = topics_with_lanes.contains(&topic);
                Row { id, topic, key, event_id, event_type, payload, traceparent, mark, behind_parked, behind_lane }
            },
        )
    }
}

macro_rules! select_bundles {
    ($rest:expr) => {
        concat!(
            "SELECT id, topics, keys, event_ids, event_types, payloads, traceparents, life, created_at,
                    CASE WHEN (SELECT true FROM outbox_parked LIMIT 1) THEN ARRAY(
                        SELECT outbox.id + place - 1 FROM generate_subscripts(keys, 1) AS place
                        WHERE EXISTS (SELECT FROM outbox_parked AS parked
                                      WHERE (topic, key) = (topics[place], keys[place]) AND parked.id < outbox.id + place - 1)
                    ) ELSE '{}' END AS behind_parked, ",
            $rest
        )
    };
}

/// An array of the topics whose lanes have messages. It steps through the index from each name to the next.
macro_rules! topics_with_lanes {
    () => {
        "ARRAY(WITH RECURSIVE found (lane) AS (
                   (SELECT lane FROM outbox_unsent WHERE lane > '' ORDER BY lane LIMIT 1)
                   UNION ALL SELECT (SELECT lane FROM outbox_unsent WHERE lane > found.lane ORDER BY lane LIMIT 1)
                             FROM found WHERE lane IS NOT NULL)
               SELECT lane FROM found WHERE lane IS NOT NULL)"
    };
}

/// The ids of up to `limit` bundles of the main lane, or of a `topic`'s own, and their messages. Those of the main
/// lane that have been `sent` are left out.
///
/// Always reads from the head. A cursor would skip a row that commits after one with a higher id. A topic's lane stops
/// short of the main lane's head, which may be an earlier message of the same key.
pub async fn oldest(
    database: &Database,
    topic: Option<&str>,
    sent: &[i64],
    limit: usize,
) -> Result<(Vec<i64>, Vec<Row>), Error> {
    // With `=` in place of a range, the planner could also walk the whole outbox by id.
    let query = match topic {
        None => sqlx::query_as(select_bundles!(concat!(
            topics_with_lanes!(),
            " AS topics_with_lanes FROM outbox_unsent AS outbox
             WHERE lane <= '' AND id <> ALL($2) ORDER BY lane, id LIMIT $1"
        )))
        .bind(limit as i64)
        .bind(sent),
        Some(topic) => sqlx::query_as(select_bundles!(
            "'{}'::text[] AS topics_with_lanes FROM outbox_unsent AS outbox
             WHERE lane >= $2 AND (lane, id) < ($2, coalesce(
                 (SELECT id FROM outbox_unsent WHERE lane <= '' ORDER BY lane, id LIMIT 1), 9223372036854775807))
             ORDER BY lane, id LIMIT $1"
        ))
        .bind(limit as i64)
        .bind(topic),
    };
    let mut connection = database.connection().await?;
    let bundles: Vec<Bundle> = query.fetch_all(&mut *connection).await?;
    database.hand_back(connection);
    Ok((bundles.iter().map(|bundle| bundle.id).collect(), bundles.into_iter().flat_map(Bundle::into_rows).collect()))
}

pub async fn topics_with_lanes(database: &Database) -> Result<Vec<String>, Error> {
    let query = sqlx::query_scalar(concat!("SELECT ", topics_with_lanes!()));
    Ok(query.fetch_one(&mut *database.connection().await?).await?)
}

/// Moves unbundled messages to their topics' lanes. Those that only came `behind` a lane stay if it has emptied since,
/// or it would never end under load.
pub async fn set_aside(database: &Database, failed: &[i64], behind: &[i64]) -> Result<(), Error> {
    let query = sqlx::query(concat!(
        "UPDATE outbox SET lane = topics[1]
         WHERE id = ANY($1::bigint[] || $2::bigint[]) AND (id = ANY($1) OR topics[1] = ANY(",
        topics_with_lanes!(),
        "))"
    ));
    query.bind(failed).bind(behind).execute(&mut *database.connection().await?).await?;
    Ok(())
}

pub async fn delete(database: &Database, bundles: &[i64]) -> Result<(), Error> {
    if !bundles.is_empty() {
        let query = sqlx::query("DELETE FROM outbox WHERE id = ANY($1)");
        let mut connection = database.connection().await?;
        query.bind(bundles).execute(&mut *connection).await?;
        database.hand_back(connection);
    }
    Ok(())
}

/// Makes each message of `bundles` a bundle of its own, whose id is the message's number.
///
/// Bundles never grow, so an id that another relay read earlier still names no message that it has not seen.
pub async fn unbundle(database: &Database, bundles: &[i64]) -> Result<(), Error> {
    let query = sqlx::query(concat!(
        "WITH taken AS (DELETE FROM outbox WHERE id = ANY($1) AND cardinality(keys) > 1 RETURNING *), moved AS (
             SELECT id + place - 1 AS id, topic, key, event_id, event_type, payload, traceparent, created_at
             FROM taken, unnest(topics, keys, event_ids, event_types, payloads, traceparents)
                 WITH ORDINALITY AS message (topic, key, event_id, event_type, payload, traceparent, place)) ",
        queue_singly!()
    ));
    query.bind(bundles).execute(&mut *database.connection().await?).await?;
    Ok(())
}

/// The messages must have been unbundled.
pub async fn park(database: &Database, rows: &[(i64, String)]) -> Result<(), Error> {
    if rows.is_empty() {
        return Ok(());
    }
    let (ids, reasons): (Vec<i64>, Vec<&str>) = rows.iter().map(|(id, reason)| (*id, reason.as_str())).unzip();
    let query = sqlx::query(
        "WITH moved AS (
             DELETE FROM outbox USING unnest($1::bigint[], $2::text[]) AS refused (id, reason)
             WHERE outbox.id = refused.id
             RETURNING outbox.id, topics[1], keys[1], event_ids[1], event_types[1], payloads[1], traceparents[1],
                       created_at, reason)
         INSERT INTO outbox_parked SELECT * FROM moved",
    );
    query.bind(ids).bind(reasons).execute(&mut *database.connection().await?).await?;
    Ok(())
}

pub async fn take_or_renew_lease(database: &Database, holder: Uuid, lease: Duration) -> Result<bool, Error> {
    let query = sqlx::query(
        "UPDATE relay_lease SET holder = $1, expires_at = now() + make_interval(secs => $2)
         WHERE only_row AND (holder = $1 OR expires_at < now())",
    );
    let done = query.bind(holder).bind(lease.as_secs_f64()).execute(&mut *database.connection().await?).await?;
    Ok(done.rows_affected() == 1)
}

pub async fn release_lease(database: &Database, holder: Uuid) -> Result<(), Error> {
    let query = sqlx::query("UPDATE relay_lease SET expires_at = '-infinity' WHERE only_row AND holder = $1");
    query.bind(holder).execute(&mut *database.connection().await?).await?;
    Ok(())
}

pub async fn vacuum(database: &Database) -> Result<(), Error> {
    database.connection().await?.execute("VACUUM (SKIP_LOCKED, INDEX_CLEANUP ON) outbox").await?;
    Ok(())
}
