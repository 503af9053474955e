//! The relay's SQL. Each statement commits by itself, so nothing is locked while Kafka is being waited for.

use std::time::Duration;

use sqlx::Executor;
use uuid::Uuid;

use crate::{Database, Error};

#[derive(sqlx::FromRow)]
pub struct Row {
    pub id: i64,
    pub topic: String,
    pub key: String,
    pub event_id: Uuid,
    pub event_type: String,
    pub payload: Vec<u8>,
    pub traceparent: String,
    pub behind_parked: bool,
}

/// Always reads from the head. A cursor would skip a row that commits after one with a higher id.
pub async fn oldest(database: &Database, limit: usize) -> Result<Vec<Row>, Error> {
    let query = sqlx::query_as(
        "SELECT id, topic, key, event_id, event_type, payload, traceparent,
                (SELECT true FROM outbox_parked LIMIT 1) IS NOT NULL AND EXISTS (
                    SELECT FROM outbox_parked AS parked
                    WHERE (parked.topic, parked.key) = (outbox.topic, outbox.key) AND parked.id < outbox.id
                ) AS behind_parked
         FROM outbox ORDER BY id LIMIT $1",
    );
    Ok(query.bind(limit as i64).fetch_all(&mut *database.connection().await?).await?)
}

pub async fn delete(database: &Database, ids: &[i64]) -> Result<(), Error> {
    if !ids.is_empty() {
        let query = sqlx::query("DELETE FROM outbox WHERE id = ANY($1)").bind(ids);
        query.execute(&mut *database.connection().await?).await?;
    }
    Ok(())
}

pub async fn park(database: &Database, rows: &[(i64, String)]) -> Result<(), Error> {
    if rows.is_empty() {
        return Ok(());
    }
    let (ids, reasons): (Vec<i64>, Vec<&str>) = rows.iter().map(|(id, reason)| (*id, reason.as_str())).unzip();
    let query = sqlx::query(
        "WITH moved AS (
             DELETE FROM outbox USING unnest($1::bigint[], $2::text[]) AS refused (id, reason)
             WHERE outbox.id = refused.id RETURNING outbox.*, refused.reason)
         INSERT INTO outbox_parked SELECT * FROM moved",
    );
    query.bind(ids).bind(reasons).execute(&mut *database.connection().await?).await?;
    Ok(())
}

/// Gives the keys that were parked longest another try, and returns how many rows that was.
pub async fn unpark_oldest_keys(database: &Database, limit: usize) -> Result<usize, Error> {
    let query = sqlx::query(
        "WITH moved AS (
             DELETE FROM outbox_parked WHERE (topic, key) IN (
                 SELECT topic, key FROM outbox_parked WHERE parked_at < now() - interval '20 seconds'
                 ORDER BY parked_at LIMIT $1)
             RETURNING id, topic, key, event_id, event_type, payload, traceparent, created_at)
         INSERT INTO outbox SELECT * FROM moved",
    );
    Ok(query.bind(limit as i64).execute(&mut *database.connection().await?).await?.rows_affected() as usize)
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
