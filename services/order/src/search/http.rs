//! Searching orders, and following their changes.

use std::collections::HashMap;

use axum::extract::State;
use chrono::{DateTime, NaiveDate, Utc};
use contracts::{CustomerId, OptionId, Order, OrderId, OrderStatus, SaleId};
use db::{Database, Error};
use platform::{
    auth::{Backend, Caller, OrderReader},
    http::{Json, Limit, Page, Problem, Query, checked_date, checked_time},
};
use serde::Deserialize;
use sqlx::PgConnection;
use utoipa::IntoParams;
use utoipa_axum::{router::OpenApiRouter, routes};
use waiting_room::Stock;

use super::{
    feed::{self, FeedCursor},
    query::{self as search, Filter},
    spellings,
};
use crate::{
    order_code::OrderCode,
    ordering::{ShownOrder, checked_reference, shown_to},
    purchase::store::orders,
    stock_levels::KnownLevels,
};

pub fn routes(database: Database) -> OpenApiRouter {
    OpenApiRouter::new().routes(routes!(list_orders)).routes(routes!(list_changes)).with_state(database)
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListOrders {
    #[param(inline)]
    status: Option<OrderStatus>,
    #[param(inline)]
    option_id: Option<OptionId>,
    /// This option, or any that shares its stock: a hall finds the orders of its tickets.
    #[param(value_type = Option<String>, min_length = 1, max_length = 64)]
    stock_of: Option<OptionId>,
    #[param(inline)]
    sale_id: Option<SaleId>,
    #[param(inline)]
    customer_id: Option<CustomerId>,
    /// A customer's id in any letter case, so it may find the orders of several customers.
    #[param(value_type = Option<String>, min_length = 1, max_length = 255)]
    customer: Option<CustomerId>,
    #[param(inline)]
    code: Option<OrderCode>,
    /// Your own id for the order, in any letter case.
    #[param(min_length = 1, max_length = 100)]
    reference: Option<String>,
    /// `false` finds the PAID orders that have units left to hand over, and `true` those that have a `fulfilledAt`.
    fulfilled: Option<bool>,
    /// Whether a bank has taken back money that paid for this order, in a dispute that the shop has not won.
    disputed: Option<bool>,
    /// The day that the order is for.
    date: Option<NaiveDate>,
    placed_from: Option<DateTime<Utc>>,
    /// Orders of this instant are left out.
    placed_to: Option<DateTime<Utc>>,
    #[param(inline)]
    cursor: Option<OrderId>,
    #[param(inline)]
    limit: Option<Limit>,
}

/// List orders, newest first
///
/// A buyer sees their own. `counter`, `backend` and `admin` see everyone's, or with `On-Behalf-Of` one customer's. With
/// several filters a page can be short, or empty, and still have a `nextCursor`.
#[utoipa::path(
    get, path = "/v1/orders", tag = "orders", params(ListOrders, Caller),
    responses((status = 200, description = "A page", body = Page<Order>))
)]
async fn list_orders(
    State(database): State<Database>,
    OrderReader(caller): OrderReader,
    Query(query): Query<ListOrders>,
) -> Result<Json<Page<ShownOrder>>, Problem> {
    if query.customer_id.as_ref().is_some_and(|customer| !caller.may_see(customer)) {
        return Ok(Json(Page { items: Vec::new(), next_cursor: None }));
    }
    let mut filter = Filter {
        statuses: query.status.into_iter().collect(),
        customer: query.customer_id.or(caller.confined_to().cloned()),
        option: query.option_id,
        sale: query.sale_id,
        code: query.code,
        reference: checked_reference(query.reference)?,
        fulfilled: query.fulfilled,
        disputed: query.disputed,
        date: checked_date("date", query.date)?,
        placed_from: checked_time("placedFrom", query.placed_from)?,
        placed_to: checked_time("placedTo", query.placed_to)?,
        ..Filter::default()
    };
    let limit = query.limit.unwrap_or_default().get() as usize;
    let mut connection = database.connection().await?;
    if let Some(typed) = &query.customer {
        filter.any_customer = spellings::of_customer(&mut connection, typed).await?;
    }
    if let Some(holder) = query.stock_of {
        filter.any_option = takers_of(&mut connection, holder).await?;
    }
    let found = search::find(&mut connection, &filter, query.cursor, limit).await?;
    let mut orders = read_in_order(&mut connection, &found.ids).await?;
    // An order may have moved on since it was found.
    orders.retain(|order| query.status.is_none_or(|status| order.status == status));
    orders.retain(|order| match query.fulfilled {
        Some(true) => order.fulfilled_at.is_some(),
        Some(false) => order.items.iter().any(|item| item.unfulfilled > 0),
        None => true,
    });
    let items = orders.into_iter().map(|order| shown_to(&caller, order)).collect();
    Ok(Json(Page { items, next_cursor: found.next.map(|id| id.to_string()) }))
}

/// The option itself, and those that share its stock now.
async fn takers_of(connection: &mut PgConnection, holder: OptionId) -> Result<Vec<OptionId>, Error> {
    let mut levels = KnownLevels.levels(connection, std::slice::from_ref(&holder), None, platform::now()).await?;
    Ok(levels.stocks.remove(&holder).map_or(vec![holder], |level| level.takers))
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
struct FollowChanges {
    /// The last `nextCursor`. Without one, the feed starts at its beginning.
    #[param(value_type = Option<String>)]
    cursor: Option<FeedCursor>,
    #[param(inline)]
    limit: Option<Limit>,
}

/// Follow all orders as they change
///
/// Needs the scope `backend`. After each change an order comes again, as it then is. No change is skipped, and
/// `nextCursor` is never null: keep it, and ask again later.
#[utoipa::path(
    get, path = "/v1/order-changes", tag = "orders", params(FollowChanges),
    responses(
        (status = 200, description = "A page, which is empty if nothing has changed", body = Page<Order>),
        (status = 409, description = "`cursor_unknown`: start again with none"),
    )
)]
async fn list_changes(
    State(database): State<Database>,
    Backend(caller): Backend,
    Query(FollowChanges { cursor, limit }): Query<FollowChanges>,
) -> Result<Json<Page<ShownOrder>>, Problem> {
    if caller.confined_to().is_some() {
        return Err(Problem::invalid("The feed has every customer's orders, so it takes no On-Behalf-Of."));
    }
    let unknown = || {
        let detail = "This database has never given that cursor. Was it restored from a backup? Start again with none.";
        Problem::conflict("cursor_unknown", detail)
    };
    let mut connection = database.connection().await?;
    let changed = feed::after(&mut connection, cursor.unwrap_or_default(), limit.unwrap_or_default().get()).await?;
    let (ids, next) = changed.ok_or_else(unknown)?;
    let orders = read_in_order(&mut connection, &ids).await?;
    let items = orders.into_iter().map(|order| shown_to(&caller, order)).collect();
    Ok(Json(Page { items, next_cursor: Some(next.to_string()) }))
}

/// An id that is there twice gives its order twice.
async fn read_in_order(connection: &mut PgConnection, ids: &[OrderId]) -> Result<Vec<Order>, Error> {
    let found = orders::views(connection, ids).await?;
    let by_id: HashMap<_, _> = found.into_iter().map(|order| (order.order_id, order)).collect();
    Ok(ids.iter().filter_map(|id| by_id.get(id)).cloned().collect())
}
