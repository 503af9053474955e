//! `/v1/options`

mod import_batches;
mod listing;
mod terms;

use std::sync::Arc;

use axum::{extract::State, http::StatusCode};
use chrono::NaiveDate;
use contracts::{OptionId, Timestamp};
use platform::{
    auth::{Admin, StockKeeper, Visitor},
    http::{ETag, Json, Page, Paging, Path, Preconditions, Problem, Query, checked_date, checked_text},
    idempotency::{IdempotencyKey, KeyedRequest, Replayed},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use self::{
    listing::ListOptions,
    terms::{PutOption, checked_stock},
};
use super::{
    changing::{self, Adjust},
    movements::{self, StoredMovement},
    rules::{Adjustment, MAX_STOCK, Origin, Shelves},
    search, store,
    view::{StockOption, etag_of},
};
use crate::context::Inventory;

pub(crate) fn routes() -> OpenApiRouter<Arc<Inventory>> {
    OpenApiRouter::new()
        .routes(routes!(list_options))
        .routes(routes!(put_option, get_option))
        .routes(routes!(adjust_stock))
        .routes(routes!(list_movements))
        .merge(import_batches::routes())
}

fn shown(
    shelves: &Shelves,
    id: &OptionId,
    date: Option<NaiveDate>,
    now: Timestamp,
) -> Result<Json<StockOption>, Problem> {
    StockOption::of(shelves, id, date, now).map(Json).ok_or_else(|| Problem::not_found("option"))
}

/// Create an option, or change its terms
#[utoipa::path(
    put, path = "/v1/options/{optionId}", tag = "options", params(("optionId" = OptionId, Path), Preconditions),
    request_body = PutOption,
    responses(
        (status = 201, description = "Created", body = StockOption, headers(("ETag" = String))),
        (status = 200, description = "It existed", body = StockOption, headers(("ETag" = String))),
        (status = 409, description = "`stock_kind_changed`, `holder_not_usable`, `units_in_orders`, `no_own_stock`"),
        (status = 412, description = "`precondition_failed`"),
    )
)]
async fn put_option(
    State(inventory): State<Arc<Inventory>>,
    Admin(admin): Admin,
    Path(option_id): Path<OptionId>,
    preconditions: Preconditions,
    Json(body): Json<PutOption>,
) -> Result<(StatusCode, ETag, Json<StockOption>), Problem> {
    let edit = body.checked()?;
    let origin = Origin::Admin { actor: admin.subject.to_string(), reason: None };
    let now = platform::now();
    let (shelves, created) =
        changing::put(&inventory, &option_id, edit, &preconditions, origin, admin.trace, now).await?;
    let option = shown(&shelves, &option_id, None, now)?;
    Ok((if created { StatusCode::CREATED } else { StatusCode::OK }, etag_of(&shelves[&option_id]), option))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct OnDate {
    /// For daily stock. The default is today, in the option's time zone.
    date: Option<NaiveDate>,
}

/// Read an option and its stock
#[utoipa::path(
    get, path = "/v1/options/{optionId}", tag = "options", params(("optionId" = OptionId, Path), OnDate),
    responses((status = 200, description = "The option", body = StockOption, headers(("ETag" = String))))
)]
async fn get_option(
    State(inventory): State<Arc<Inventory>>,
    _: Visitor,
    Path(option_id): Path<OptionId>,
    Query(query): Query<OnDate>,
) -> Result<(ETag, Json<StockOption>), Problem> {
    let date = checked_date("date", query.date)?;
    let now = platform::now();
    let mut connection = inventory.database.connection().await?;
    let shelves = store::read(&mut connection, std::slice::from_ref(&option_id), date, now).await?;
    let option = shown(&shelves, &option_id, date, now)?;
    Ok((etag_of(&shelves[&option_id]), option))
}

/// List options, by id
///
/// With `q` or `orderable` a page can be short, or empty, and still have a `nextCursor`.
#[utoipa::path(
    get, path = "/v1/options", tag = "options", params(ListOptions),
    responses((status = 200, description = "A page", body = Page<StockOption>))
)]
async fn list_options(
    State(inventory): State<Arc<Inventory>>,
    _: Visitor,
    Query(query): Query<ListOptions>,
) -> Result<Json<Page<StockOption>>, Problem> {
    let filter = query.checked()?;
    Ok(Json(search::find(&inventory, &filter, query.cursor, query.limit).await?))
}

/// One of `delta`, `total`, `onHand`, or `available` with `expectedAvailable`.
#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct AdjustStock {
    delta: Option<i64>,
    /// What available, held and sold are to add up to.
    total: Option<i64>,
    /// A count of the shelf: available, held, and sold but not yet fulfilled.
    // It is left out when absent, so that the fingerprints of stored idempotency keys still match.
    #[serde(skip_serializing_if = "Option::is_none")]
    on_hand: Option<i64>,
    available: Option<i64>,
    /// What you saw. If a sale has changed it since, nothing is done.
    expected_available: Option<i64>,
    #[schema(min_length = 1, max_length = 500)]
    reason: String,
    /// For daily stock. The default is today.
    date: Option<NaiveDate>,
}

impl AdjustStock {
    fn checked(&self) -> Result<Adjustment, Problem> {
        match (self.delta, self.total, self.on_hand, self.available, self.expected_available) {
            (Some(delta), None, None, None, None) if delta != 0 && (-MAX_STOCK..=MAX_STOCK).contains(&delta) => {
                Ok(Adjustment::By(delta))
            }
            (Some(_), None, None, None, None) => {
                Err(Problem::invalid(format!("delta must be within ±{MAX_STOCK}, and not 0.")))
            }
            (None, Some(total), None, None, None) => Ok(Adjustment::Total(checked_stock("total", total)?)),
            (None, None, Some(counted), None, None) => Ok(Adjustment::OnHand(checked_stock("onHand", counted)?)),
            (None, None, None, Some(available), Some(expected)) => Ok(Adjustment::To {
                available: checked_stock("available", available)?,
                expected: checked_stock("expectedAvailable", expected)?,
            }),
            _ => Err(Problem::invalid("Give one of delta, total, onHand, or available with expectedAvailable.")),
        }
    }
}

/// Add or remove available stock
#[utoipa::path(
    post, path = "/v1/options/{optionId}/adjustments", tag = "options", request_body = AdjustStock,
    params(("optionId" = OptionId, Path), IdempotencyKey),
    responses(
        (status = 201, description = "The option after the adjustment", body = StockOption),
        (status = 409, description = "`insufficient_stock`, `stock_changed`, `stock_too_large`, `no_own_stock`, `date_closed`, `request_in_progress`"),
        (status = 422, description = "`idempotency_key_reused`"),
    )
)]
async fn adjust_stock(
    State(inventory): State<Arc<Inventory>>,
    StockKeeper(admin): StockKeeper,
    Path(option_id): Path<OptionId>,
    key: IdempotencyKey,
    Json(body): Json<AdjustStock>,
) -> Result<(StatusCode, Replayed, Json<StockOption>), Problem> {
    let keyed = KeyedRequest::new(admin.customer().clone(), key, &("adjust", &option_id, &body))?;
    let adjustment = body.checked()?;
    let origin =
        Origin::Admin { actor: admin.subject.to_string(), reason: Some(checked_text("reason", body.reason, 500)?) };
    let date = checked_date("date", body.date)?;
    let now = platform::now();
    let request = Adjust { keyed, option_id: option_id.clone(), date, adjustment, origin };
    let (shelves, repeat) = changing::adjust(&inventory, request, admin.trace, now).await?;
    Ok((StatusCode::CREATED, Replayed(repeat), shown(&shelves, &option_id, date, now)?))
}

/// List every change to an option's stock, oldest first
#[utoipa::path(
    get, path = "/v1/options/{optionId}/movements", tag = "options", params(("optionId" = OptionId, Path), Paging<i64>),
    responses((status = 200, description = "A page", body = Page<StoredMovement>))
)]
async fn list_movements(
    State(inventory): State<Arc<Inventory>>,
    _: StockKeeper,
    Path(option_id): Path<OptionId>,
    Query(Paging { cursor, limit }): Query<Paging<i64>>,
) -> Result<Json<Page<StoredMovement>>, Problem> {
    let mut connection = inventory.database.connection().await?;
    if store::find(&mut connection, &option_id).await?.is_empty() {
        return Err(Problem::not_found("option"));
    }
    let movements = movements::list(&mut connection, &option_id, cursor.unwrap_or(0), limit.to_fetch()).await?;
    Ok(Json(Page::new(movements, limit, |movement| movement.version.to_string())))
}
