//! What a person knows an order by, for the lists that tell staff whom to deal with.

use std::collections::HashMap;

use contracts::{CustomerId, OrderId};
use db::Error;
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;

use crate::order_code::OrderCode;

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct NamedOrder {
    order_id: OrderId,
    code: String,
    customer_id: CustomerId,
}

/// Those of `ids` that exist. No list keeps the names, so an erased customer is named nowhere.
pub async fn find(connection: &mut PgConnection, ids: &[OrderId]) -> Result<HashMap<OrderId, NamedOrder>, Error> {
    if ids.is_empty() {
        return Ok(HashMap::new());
    }
    let query = sqlx::query_as("SELECT order_id, customer_id FROM orders WHERE order_id = ANY($1)");
    let rows: Vec<(OrderId, CustomerId)> = query.bind(ids).fetch_all(connection).await?;
    let named = |(order_id, customer_id)| {
        (order_id, NamedOrder { order_id, code: OrderCode::of(order_id).to_string(), customer_id })
    };
    Ok(rows.into_iter().map(named).collect())
}
