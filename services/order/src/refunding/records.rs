//! SQL that lists and counts refunds.

use contracts::{Method, OrderId, ProviderName, RefundId};
use db::{Database, Error};
use sqlx::PgConnection;
use uuid::Uuid;

use crate::purchase::{Refund, RefundStatus};

pub struct Filter {
    pub order_id: Option<OrderId>,
    pub reference: Option<String>,
    pub status: Option<RefundStatus>,
    pub provider: Option<ProviderName>,
    pub method: Option<Method>,
}

/// Oldest first. The narrowest filter that is given picks the index.
pub async fn list(
    connection: &mut PgConnection,
    filter: Filter,
    after: Option<RefundId>,
    limit: i64,
) -> Result<Vec<Refund>, Error> {
    macro_rules! led_by {
        ($filter:literal) => {
            concat!(
                "SELECT * FROM refunds WHERE ",
                $filter,
                " AND ($1::uuid IS NULL OR order_id = $1) AND ($2::text IS NULL OR status = $2)
                  AND ($3::text IS NULL OR provider = $3) AND ($4::text IS NULL OR method = $4)
                  AND ($7::text IS NULL OR provider_reference = $7) AND refund_id > $5 ORDER BY refund_id LIMIT $6"
            )
        };
    }
    let query = sqlx::query_as(match filter {
        Filter { order_id: Some(_), .. } => led_by!("order_id = $1"),
        Filter { reference: Some(_), .. } => led_by!("provider_reference = $7"),
        Filter { status: Some(status), .. } if status != RefundStatus::Succeeded => led_by!("status = $2"),
        Filter { method: Some(_), .. } => led_by!("method = $4"),
        Filter { provider: Some(_), .. } => led_by!("provider = $3"),
        Filter { status: Some(_), .. } => led_by!("status = $2"),
        _ => led_by!("true"),
    });
    let query = query.bind(filter.order_id).bind(filter.status).bind(filter.provider).bind(filter.method);
    let query = query.bind(after.unwrap_or(RefundId(Uuid::nil()))).bind(limit).bind(filter.reference);
    Ok(query.fetch_all(connection).await?)
}

/// A manual refund waits for staff and not for a system, so it has a gauge of its own, on which no alert stands.
pub async fn publish_gauges(database: Database) -> Result<(), Error> {
    let query = sqlx::query_as(
        "SELECT count(*) FILTER (WHERE NOT is_manual), count(*) FILTER (WHERE NOT is_manual AND status = 'FAILED'),
                count(*) FILTER (WHERE is_manual),
                greatest(extract(epoch FROM now() - min(changed_at) FILTER (WHERE NOT is_manual AND status = 'PENDING')), 0)::float8
         FROM (SELECT *, provider = 'manual' AS is_manual FROM refunds WHERE status IN ('PENDING', 'FAILED')) AS owed",
    );
    let (open, failed, manual, pending_age): (i64, i64, i64, f64) =
        query.fetch_one(&mut *database.connection().await?).await?;
    metrics::gauge!("ordersaga_refunds_manual").set(manual as f64);
    metrics::gauge!("ordersaga_refunds_open").set(open as f64);
    metrics::gauge!("ordersaga_refunds_failed").set(failed as f64);
    metrics::gauge!("ordersaga_refund_pending_age_seconds").set(pending_age);
    Ok(())
}
