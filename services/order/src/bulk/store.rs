//! SQL for bulk actions. An action's row guards the rows of its orders.

use chrono::NaiveDate;
use contracts::{BulkActionId, OptionId, OrderId, OrderStatus, Timestamp};
use db::Error;

use sqlx::{PgConnection, types::Json};
use uuid::Uuid;

use super::rules::{BulkAction, Stage};

pub async fn find(connection: &mut PgConnection, id: BulkActionId) -> Result<Option<BulkAction>, Error> {
    Ok(sqlx::query_as("SELECT * FROM bulk_actions WHERE bulk_action_id = $1")
        .bind(id)
        .fetch_optional(connection)
        .await?)
}

/// Newest first.
pub async fn list(
    connection: &mut PgConnection,
    dry_run: Option<bool>,
    before: Option<BulkActionId>,
    limit: i64,
) -> Result<Vec<BulkAction>, Error> {
    let query = sqlx::query_as(
        "SELECT * FROM bulk_actions
         WHERE bulk_action_id < $1 AND ($3::boolean IS NULL OR (request ->> 'dryRun')::boolean = $3)
         ORDER BY bulk_action_id DESC LIMIT $2",
    );
    Ok(query.bind(before.unwrap_or(BulkActionId(Uuid::max()))).bind(limit).bind(dry_run).fetch_all(connection).await?)
}

/// Oldest first.
pub async fn running(connection: &mut PgConnection) -> Result<Vec<BulkAction>, Error> {
    Ok(sqlx::query_as("SELECT * FROM bulk_actions WHERE is_running ORDER BY bulk_action_id")
        .fetch_all(connection)
        .await?)
}

/// Those from `earliest` on that have failed on an order, newest first.
pub async fn with_failures(
    connection: &mut PgConnection,
    earliest: BulkActionId,
    limit: i64,
) -> Result<Vec<BulkAction>, Error> {
    // An index on `progress` would get a new entry at each step, so this walks the primary key.
    let query = sqlx::query_as(
        "SELECT * FROM bulk_actions WHERE bulk_action_id >= $1 AND progress -> 'failed' <> '0'
         ORDER BY bulk_action_id DESC LIMIT $2",
    );
    Ok(query.bind(earliest).bind(limit).fetch_all(connection).await?)
}

/// Those of the orders that have one of `statuses`, and a hold that ends before `held_until` if that is given.
pub async fn in_statuses(
    connection: &mut PgConnection,
    ids: &[OrderId],
    statuses: &[OrderStatus],
    held_until: Option<Timestamp>,
) -> Result<Vec<OrderId>, Error> {
    let query = sqlx::query_scalar(
        "SELECT order_id
         FROM unnest($1::uuid[]) AS candidate, LATERAL (SELECT * FROM orders WHERE order_id = candidate LIMIT 1) AS found
         WHERE status = ANY($2) AND ($3::timestamptz IS NULL OR hold_expires_at < $3)",
    );
    Ok(query.bind(ids).bind(statuses).bind(held_until).fetch_all(connection).await?)
}

/// Those of the orders that still have units of `options`, or with no options any units. Each comes with whether it is
/// past: handed over, or paid and for a day before `today`.
pub async fn with_units_left(
    connection: &mut PgConnection,
    ids: &[OrderId],
    options: &[OptionId],
    today: Option<NaiveDate>,
) -> Result<Vec<(OrderId, bool)>, Error> {
    let query = sqlx::query_as(
        "SELECT order_id, (extras ->> 'fulfilledAt' IS NOT NULL OR status = 'PAID' AND date < $3) IS TRUE
         FROM unnest($1::uuid[]) AS candidate, LATERAL (SELECT * FROM orders WHERE order_id = candidate LIMIT 1) AS found
         WHERE returns IS NULL OR EXISTS (
             SELECT FROM jsonb_array_elements(items) AS item
             WHERE (cardinality($2::text[]) = 0 OR item ->> 'optionId' = ANY($2)) AND (item ->> 'quantity')::bigint > (
                 SELECT coalesce(sum((line ->> 'quantity')::bigint), 0)
                 FROM jsonb_array_elements(returns) AS returned, jsonb_array_elements(returned -> 'lines') AS line
                 WHERE line -> 'optionId' = item -> 'optionId'))",
    );
    Ok(query.bind(ids).bind(options).bind(today).fetch_all(connection).await?)
}

pub async fn lock(connection: &mut PgConnection, id: BulkActionId) -> Result<BulkAction, Error> {
    let query = sqlx::query_as("SELECT * FROM bulk_actions WHERE bulk_action_id = $1 FOR NO KEY UPDATE");
    Ok(query.bind(id).fetch_one(connection).await?)
}

pub async fn save(connection: &mut PgConnection, action: &BulkAction) -> Result<(), Error> {
    sqlx::query(
        "INSERT INTO bulk_actions (bulk_action_id, request, progress, is_running, actor, created_at)
         VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (bulk_action_id) DO UPDATE SET progress = $3, is_running = $4",
    )
    .bind(action.bulk_action_id)
    .bind(Json(&action.request))
    .bind(Json(&action.progress))
    .bind(action.progress.stage != Stage::Done)
    .bind(&action.actor)
    .bind(action.created_at)
    .execute(connection)
    .await?;
    Ok(())
}

pub async fn add_orders(
    connection: &mut PgConnection,
    id: BulkActionId,
    orders: &[OrderId],
    due_at: Timestamp,
) -> Result<(), Error> {
    let query = sqlx::query(
        "INSERT INTO bulk_action_orders (bulk_action_id, due_at, order_id) SELECT $1, $2, unnest($3::uuid[])",
    );
    Ok(query.bind(id).bind(due_at).bind(orders).execute(connection).await.map(drop)?)
}

/// An order that a bulk action has yet to deal with.
#[derive(Debug, Clone, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct Step {
    pub bulk_action_id: BulkActionId,
    pub order_id: OrderId,
    due_at: Timestamp,
}

/// Up to `limit` of each action that has found all its orders.
pub async fn due_steps(connection: &mut PgConnection, now: Timestamp, limit: i64) -> Result<Vec<Step>, Error> {
    let query = sqlx::query_as(
        "SELECT step.* FROM bulk_actions AS action, LATERAL (
             SELECT * FROM bulk_action_orders WHERE bulk_action_id = action.bulk_action_id AND due_at <= $1
             ORDER BY due_at, order_id LIMIT $2) AS step
         WHERE is_running AND progress ->> 'stage' = 'Working'",
    );
    Ok(query.bind(now).bind(limit).fetch_all(connection).await?)
}

/// Returns whether it was still there.
pub async fn remove_step(connection: &mut PgConnection, step: &Step) -> Result<bool, Error> {
    let query = sqlx::query("DELETE FROM bulk_action_orders WHERE (bulk_action_id, due_at, order_id) = ($1, $2, $3)");
    let done = query.bind(step.bulk_action_id).bind(step.due_at).bind(step.order_id).execute(connection).await?;
    Ok(done.rows_affected() > 0)
}
