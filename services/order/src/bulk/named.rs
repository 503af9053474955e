//! The orders that a bulk action names for staff: those whose buyers they must pay, and those that it waits for.

use contracts::{Money, OrderId, RefundId};
use db::Error;
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;

use super::rules::{Awaited, Progress};
use crate::{
    named_orders::{self, NamedOrder},
    purchase::RefundStatus,
};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OwedRefund {
    refund_id: RefundId,
    order: NamedOrder,
    amount: Money,
    /// Whether staff pay it by hand. If not, a dispute has stopped it.
    by_hand: bool,
}

#[derive(Serialize, ToSchema)]
pub struct AwaitedOrder {
    order: NamedOrder,
    awaits: Awaited,
}

#[derive(sqlx::FromRow)]
struct OpenRefund {
    refund_id: RefundId,
    order_id: OrderId,
    #[sqlx(json)]
    amount: Money,
    by_hand: bool,
}

/// Those of the refunds that were left to staff which are still open.
pub async fn owed(connection: &mut PgConnection, progress: &Progress) -> Result<Vec<OwedRefund>, Error> {
    if progress.left_to_staff.is_empty() {
        return Ok(Vec::new());
    }
    // The `||` keeps the planner to the primary key.
    let query = sqlx::query_as(
        "SELECT refund_id, order_id, jsonb_build_object('amount', amount, 'currency', currency) AS amount,
                provider = 'manual' AS by_hand
         FROM refunds WHERE refund_id = ANY($1) AND status || '' = ANY($2) ORDER BY order_id",
    );
    let query = query.bind(&progress.left_to_staff).bind([RefundStatus::Pending, RefundStatus::Failed]);
    let open: Vec<OpenRefund> = query.fetch_all(&mut *connection).await?;
    let order_ids: Vec<_> = open.iter().map(|refund| refund.order_id).collect();
    let names = named_orders::find(connection, &order_ids).await?;
    let named = |OpenRefund { refund_id, order_id, amount, by_hand }| {
        Some(OwedRefund { refund_id, order: names.get(&order_id)?.clone(), amount, by_hand })
    };
    Ok(open.into_iter().filter_map(named).collect())
}

pub async fn awaited(connection: &mut PgConnection, progress: &Progress) -> Result<Vec<AwaitedOrder>, Error> {
    let order_ids: Vec<_> = progress.waiting.iter().map(|(order_id, _)| *order_id).collect();
    let names = named_orders::find(connection, &order_ids).await?;
    let named =
        |&(order_id, awaits): &(OrderId, Awaited)| Some(AwaitedOrder { order: names.get(&order_id)?.clone(), awaits });
    Ok(progress.waiting.iter().filter_map(named).collect())
}
