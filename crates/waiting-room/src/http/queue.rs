//! The buyer's routes.

use std::sync::Arc;

use axum::{extract::State, http::StatusCode};
use contracts::{OptionId, Quantity, SaleId};
use platform::{
    Batcher,
    auth::Caller,
    http::{Json, Path, Problem, Query},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use crate::{
    Room,
    desk::{Desk, Errand, Visit},
    rules::view::View,
};

struct Queue {
    room: Arc<Room>,
    desk: Batcher<Desk>,
}

pub fn routes(room: Arc<Room>, desk: Batcher<Desk>) -> OpenApiRouter {
    OpenApiRouter::new().routes(routes!(join_queue, get_place, leave_queue)).with_state(Arc::new(Queue { room, desk }))
}

impl Queue {
    async fn visit(&self, sale_id: SaleId, caller: &Caller, errand: Errand) -> Result<Option<View>, Problem> {
        let answer = self.desk.submit(Visit { sale_id, customer: caller.customer().clone(), errand }).await;
        // The lock that was not given up in time is the sale's, not that of an earlier request.
        answer.map_err(|problem| if problem.code == "request_in_progress" { Problem::overloaded() } else { problem })
    }
}

fn placed(view: Option<View>) -> Result<Json<View>, Problem> {
    view.map(Json).ok_or_else(|| Problem::not_found("place in this sale's queue"))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct JoinQueue {
    option_id: OptionId,
    /// 1 if it is left out.
    quantity: Option<Quantity>,
}

/// Join a sale's queue
///
/// Joining again keeps the place as it is. To change the option or the quantity, leave first.
#[utoipa::path(
    post, path = "/v1/sales/{saleId}/queue", tag = "sales", params(("saleId" = SaleId, Path), Caller), request_body = JoinQueue,
    responses((status = 200, description = "The place", body = View), (status = 409, description = "`purchase_limit`"))
)]
async fn join_queue(
    State(queue): State<Arc<Queue>>,
    caller: Caller,
    Path(id): Path<SaleId>,
    Json(body): Json<JoinQueue>,
) -> Result<Json<View>, Problem> {
    placed(queue.visit(id, &caller, Errand::Join(body.option_id, body.quantity.map_or(1, Quantity::get))).await?)
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct WithTicket {
    /// From the last answer. One that is not valid is ignored.
    ticket: Option<String>,
}

/// Read your place
///
/// This also shows that you are still there.
#[utoipa::path(
    get, path = "/v1/sales/{saleId}/queue", tag = "sales", params(("saleId" = SaleId, Path), WithTicket, Caller),
    responses((status = 200, description = "The place", body = View))
)]
async fn get_place(
    State(queue): State<Arc<Queue>>,
    caller: Caller,
    Path(id): Path<SaleId>,
    Query(WithTicket { ticket }): Query<WithTicket>,
) -> Result<Json<View>, Problem> {
    match ticket.and_then(|ticket| queue.room.board.answer(&id, caller.customer(), &ticket, platform::now())) {
        Some(view) => Ok(Json(view)),
        None => placed(queue.visit(id, &caller, Errand::Poll).await?),
    }
}

/// Leave a sale's queue
#[utoipa::path(
    delete, path = "/v1/sales/{saleId}/queue", tag = "sales", params(("saleId" = SaleId, Path), Caller),
    responses((status = 204, description = "You have no place now"))
)]
async fn leave_queue(
    State(queue): State<Arc<Queue>>,
    caller: Caller,
    Path(id): Path<SaleId>,
) -> Result<StatusCode, Problem> {
    queue.visit(id, &caller, Errand::Leave).await.map(|_| StatusCode::NO_CONTENT)
}
