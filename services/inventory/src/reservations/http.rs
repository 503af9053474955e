//! `/v1/reservations`

use std::sync::Arc;

use axum::extract::State;
use chrono::NaiveDate;
use contracts::{Money, OptionId, OrderId, Quantity, Reason, ReservationId};
use messaging::bounded;
use platform::{
    auth::Admin,
    http::{Json, Path, Problem},
};
use serde::Serialize;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{rules, store};
use crate::Inventory;

pub(crate) fn routes() -> OpenApiRouter<Arc<Inventory>> {
    OpenApiRouter::new().routes(routes!(get_reservation))
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum ReservationStatus {
    /// A restore or a commit has come, but no ORDER_CREATED yet.
    AwaitingOrder,
    Rejected,
    Held,
    Sold,
    /// Everything that was taken has been given back.
    Released,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct Reservation {
    reservation_id: ReservationId,
    order_id: Option<OrderId>,
    status: ReservationStatus,
    reason: Option<Reason>,
    items: Vec<ReservationLine>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ReservationLine {
    option_id: OptionId,
    /// For daily stock.
    date: Option<NaiveDate>,
    /// What ORDER_CREATED asked for.
    quantity: Option<Quantity>,
    unit_price: Option<Money>,
    taken: i64,
    asked_back: i64,
    held: i64,
    sold: i64,
}

impl From<rules::Reservation> for Reservation {
    fn from(reservation: rules::Reservation) -> Self {
        let rules::Reservation { reservation_id, order_id, deduct_id, rejected_for, committed, lines } = reservation;
        let status = match (deduct_id, rejected_for) {
            (None, _) => ReservationStatus::AwaitingOrder,
            (_, Some(_)) => ReservationStatus::Rejected,
            _ if lines.iter().all(|line| line.holding() == 0) => ReservationStatus::Released,
            _ if committed => ReservationStatus::Sold,
            _ => ReservationStatus::Held,
        };
        let item = |line: rules::Line| ReservationLine {
            asked_back: line.asked_back(),
            held: if committed { 0 } else { line.holding() },
            sold: if committed { line.holding() } else { 0 },
            option_id: line.option_id,
            date: line.date,
            quantity: line.quantity,
            unit_price: line.unit_price,
            taken: line.taken,
        };
        Self { reservation_id, order_id, status, reason: rejected_for, items: lines.into_iter().map(item).collect() }
    }
}

/// Read what a reservation holds
#[utoipa::path(
    get, path = "/v1/reservations/{reservationId}", tag = "reservations", params(("reservationId" = ReservationId, Path)),
    responses((status = 200, description = "The reservation", body = Reservation))
)]
async fn get_reservation(
    State(inventory): State<Arc<Inventory>>,
    _: Admin,
    Path(id): Path<ReservationId>,
) -> Result<Json<Reservation>, Problem> {
    let found = bounded(async { store::find(&mut *inventory.database.connection().await?, id).await }).await?;
    Ok(Json(found.ok_or_else(|| Problem::not_found("reservation"))?.into()))
}
