//! `/v1/orders`

use std::sync::Arc;

use axum::{
    extract::State,
    http::{StatusCode, header::LOCATION},
    response::IntoResponse,
};
use contracts::{Line, Lines, OptionId, Order, OrderId, OrderStatus, Quantity};
use messaging::bounded;
use platform::{
    Batcher,
    auth::{Caller, Role},
    http::{Json, Limit, Page, Paging, Path, PreferWait, Problem, Query, Traced},
    idempotency::{IdempotencyKey, Intent, Replayed},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    change, find_for,
    intake::{Intake, Placed, Request},
    store::{self, HistoryEntry},
};
use crate::Shop;

pub fn routes(shop: Arc<Shop>, intake: Batcher<Intake>) -> OpenApiRouter {
    let placing = OpenApiRouter::new().routes(routes!(place_order)).with_state(Arc::new((shop.clone(), intake)));
    OpenApiRouter::new()
        .routes(routes!(list_orders))
        .routes(routes!(get_order))
        .routes(routes!(get_history))
        .routes(routes!(cancel_order))
        .routes(routes!(confirm_order))
        .with_state(shop)
        .merge(placing)
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct PlaceOrder {
    /// Lines of one option are summed.
    #[schema(min_items = 1, max_items = 100)]
    items: Vec<PlaceLine>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct PlaceLine {
    option_id: OptionId,
    quantity: Quantity,
}

/// Place an order
///
/// The order starts as PENDING, and inventory then approves or rejects it as a whole.
#[utoipa::path(
    post, path = "/v1/orders", tag = "orders", params(IdempotencyKey, PreferWait, Caller), request_body = PlaceOrder,
    responses(
        (status = 201, description = "Accepted; it will not be lost", body = Order, headers(("Location" = String))),
        (status = 403, description = "`not_admitted`: the option is in a sale"),
        (status = 409, description = "`purchase_limit`, `request_in_progress`"),
        (status = 422, description = "`idempotency_key_reused`"),
    )
)]
async fn place_order(
    State(state): State<Arc<(Arc<Shop>, Batcher<Intake>)>>,
    caller: Caller,
    key: IdempotencyKey,
    PreferWait(wait): PreferWait,
    Traced(trace): Traced,
    Json(body): Json<PlaceOrder>,
) -> Result<impl IntoResponse, Problem> {
    let (shop, intake) = &*state;
    let lines =
        Vec::from_iter(body.items.into_iter().map(|PlaceLine { option_id, quantity }| Line { option_id, quantity }));
    let lines = Lines::try_from(lines).map_err(|error| Problem::invalid(format!("items: {error}.")))?;
    let intent = Intent::new(caller.customer().clone(), key, &("place", &lines))?;
    let Placed { order, repeat } = intake.submit(Request { intent, lines, trace }).await?;
    let order = shop.waiters.settled(order, wait).await;
    Ok((StatusCode::CREATED, [(LOCATION, format!("/v1/orders/{}", order.order_id))], Replayed(repeat), Json(order)))
}

/// Read an order
#[utoipa::path(
    get, path = "/v1/orders/{orderId}", tag = "orders", params(("orderId" = OrderId, Path), PreferWait, Caller),
    responses((status = 200, description = "The order", body = Order))
)]
async fn get_order(
    State(shop): State<Arc<Shop>>,
    caller: Caller,
    Path(id): Path<OrderId>,
    PreferWait(wait): PreferWait,
) -> Result<Json<Order>, Problem> {
    let order = bounded(async { find_for(&mut *shop.database.connection().await?, &caller, id).await }).await?;
    Ok(Json(shop.waiters.settled(order, wait).await))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListOrders {
    #[param(inline)]
    status: Option<OrderStatus>,
    #[param(inline)]
    cursor: Option<OrderId>,
    #[param(inline)]
    limit: Option<Limit>,
}

/// List orders, newest first
///
/// A buyer sees their own. `backend` and `admin` see everyone's, or with `On-Behalf-Of` one customer's.
#[utoipa::path(
    get, path = "/v1/orders", tag = "orders", params(ListOrders, Caller),
    responses((status = 200, description = "A page", body = Page<Order>))
)]
async fn list_orders(
    State(shop): State<Arc<Shop>>,
    caller: Caller,
    Query(query): Query<ListOrders>,
) -> Result<Json<Page<Order>>, Problem> {
    let limit = query.limit.unwrap_or_default();
    bounded(async {
        let mut connection = shop.database.connection().await?;
        let orders =
            store::list(&mut connection, caller.confined_to(), query.status, query.cursor, limit.to_fetch()).await?;
        Ok(Json(Page::new(orders, limit, |order| order.order_id.to_string())))
    })
    .await
}

/// List each change to an order, oldest first
#[utoipa::path(
    get, path = "/v1/orders/{orderId}/history", tag = "orders", params(("orderId" = OrderId, Path), Paging<i32>, Caller),
    responses((status = 200, description = "A page", body = Page<HistoryEntry>))
)]
async fn get_history(
    State(shop): State<Arc<Shop>>,
    caller: Caller,
    Path(id): Path<OrderId>,
    Query(Paging { cursor, limit }): Query<Paging<i32>>,
) -> Result<Json<Page<HistoryEntry>>, Problem> {
    bounded(async {
        let mut connection = shop.database.connection().await?;
        find_for(&mut connection, &caller, id).await?;
        let mut entries = store::list_history(&mut connection, id, cursor.unwrap_or(0), limit.to_fetch()).await?;
        if caller.role == Role::Buyer {
            // Who works at the shop is not the buyer's business.
            entries
                .iter_mut()
                .for_each(|entry| entry.actor = entry.actor.take().filter(|actor| *actor == caller.subject));
        }
        Ok(Json(Page::new(entries, limit, |entry| entry.version.to_string())))
    })
    .await
}

/// Cancel an order and release its stock
///
/// What was charged for it is refunded. An order that is already CANCELED or REJECTED is answered as it is.
#[utoipa::path(
    post, path = "/v1/orders/{orderId}/cancel", tag = "orders", params(("orderId" = OrderId, Path), Caller),
    responses(
        (status = 200, description = "The order", body = Order),
        (status = 403, description = "`forbidden`: a PAID order needs the scope `backend`"),
        (status = 409, description = "`payment_in_progress`"),
    )
)]
async fn cancel_order(
    State(shop): State<Arc<Shop>>,
    caller: Caller,
    Path(id): Path<OrderId>,
    Traced(trace): Traced,
) -> Result<Json<Order>, Problem> {
    let by_shop = caller.role >= Role::Backend;
    bounded(change(&shop, &caller, id, trace, |saga, now| saga.cancel(by_shop, shop.timing, now))).await.map(Json)
}

/// Mark an order as paid elsewhere
///
/// Needs the scope `backend`. An order that is already PAID is answered as it is.
#[utoipa::path(
    post, path = "/v1/orders/{orderId}/confirm", tag = "orders", params(("orderId" = OrderId, Path), Caller),
    responses(
        (status = 200, description = "The PAID order", body = Order),
        (status = 409, description = "`order_not_payable`"),
    )
)]
async fn confirm_order(
    State(shop): State<Arc<Shop>>,
    caller: Caller,
    Path(id): Path<OrderId>,
    Traced(trace): Traced,
) -> Result<Json<Order>, Problem> {
    caller.require(Role::Backend)?;
    bounded(change(&shop, &caller, id, trace, |saga, now| saga.confirm(shop.timing, now))).await.map(Json)
}
