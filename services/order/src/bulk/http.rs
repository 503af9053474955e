//! `/v1/bulk-actions`

use std::sync::Arc;

use axum::{
    extract::State,
    http::{StatusCode, header::LOCATION},
    response::IntoResponse,
};
use chrono::{DateTime, NaiveDate, Utc};
use contracts::{BulkActionId, OptionId};
use platform::{
    auth::Admin,
    http::{Json, Limit, Page, Path, Problem, Query, checked_date},
    idempotency::{IdempotencyKey, KeyedRequest, Replayed},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    finding::{self, MAX_OPTIONS},
    rules::{BulkKind, BulkRequest},
    store,
    view::{BulkActionView, view_of},
};
use crate::{ordering::checked_hold_end, purchase::Purchases};

pub fn routes() -> OpenApiRouter<Arc<Purchases>> {
    OpenApiRouter::new().routes(routes!(start_bulk_action, list_bulk_actions)).routes(routes!(get_bulk_action))
}

/// It needs `optionIds`, a `date`, or both.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct StartBulkAction {
    action: BulkKind,
    /// A holder stands for all the options that share its stock.
    #[schema(max_items = 100)]
    option_ids: Option<Vec<OptionId>>,
    /// Only the orders for this day.
    date: Option<NaiveDate>,
    /// For EXTEND_HOLDS.
    until: Option<DateTime<Utc>>,
    /// For CANCEL: whether sold units go back on sale. By default they do, unless their order has been fulfilled.
    restock: Option<bool>,
    /// For CANCEL: whether the options are first taken off sale, or with a `date` closed for that day. True by default.
    close: Option<bool>,
    /// For CANCEL: also the orders that have been handed over, and paid ones for a day that is over.
    include_fulfilled: Option<bool>,
    /// Only counts the orders, and for CANCEL sums their refunds.
    dry_run: Option<bool>,
}

impl StartBulkAction {
    fn checked(self) -> Result<BulkRequest, Problem> {
        let option_ids = self.option_ids.unwrap_or_default();
        if option_ids.len() > MAX_OPTIONS || (option_ids.is_empty() && self.date.is_none()) {
            return Err(Problem::invalid(format!("Give 1 to {MAX_OPTIONS} optionIds, a date, or both.")));
        }
        let until = match (self.action, self.until, self.restock.or(self.close).or(self.include_fulfilled)) {
            (BulkKind::Cancel, None, _) => None,
            (BulkKind::ExtendHolds, Some(until), None) => Some(checked_hold_end(until)?),
            _ => {
                let detail =
                    "EXTEND_HOLDS needs until, and takes no restock, close or includeFulfilled. CANCEL takes no until.";
                return Err(Problem::invalid(detail));
            }
        };
        let date = checked_date("date", self.date)?;
        let dry_run = self.dry_run.unwrap_or(false);
        let Self { action, restock, close, include_fulfilled, .. } = self;
        Ok(BulkRequest { action, option_ids, date, until, restock, dry_run, close, include_fulfilled })
    }
}

/// Cancel many orders, or extend their holds
#[utoipa::path(
    post, path = "/v1/bulk-actions", tag = "bulk actions", request_body = StartBulkAction, params(IdempotencyKey),
    responses(
        (status = 202, description = "It will be carried out. Poll it.", body = BulkActionView, headers(("Location" = String))),
        (status = 409, description = "`too_many_bulk_actions`, `request_in_progress`"),
        (status = 422, description = "`idempotency_key_reused`"),
    )
)]
async fn start_bulk_action(
    State(purchases): State<Arc<Purchases>>,
    Admin(admin): Admin,
    key: IdempotencyKey,
    Json(body): Json<StartBulkAction>,
) -> Result<impl IntoResponse, Problem> {
    let request = body.checked()?;
    let keyed = KeyedRequest::new(admin.customer().clone(), key, &("bulk", &request))?;
    let (action, repeat) = finding::start(&purchases, &keyed, request, &admin.subject).await?;
    let location = format!("/v1/bulk-actions/{}", action.bulk_action_id);
    let view = async { view_of(&mut *purchases.database.connection().await?, action).await }.await;
    let view = view.map_err(|error| Problem::from(error).after_effect())?;
    Ok((StatusCode::ACCEPTED, [(LOCATION, location)], Replayed(repeat), Json(view)))
}

/// Read a bulk action's progress
#[utoipa::path(
    get, path = "/v1/bulk-actions/{bulkActionId}", tag = "bulk actions", params(("bulkActionId" = BulkActionId, Path)),
    responses((status = 200, description = "The action", body = BulkActionView))
)]
async fn get_bulk_action(
    State(purchases): State<Arc<Purchases>>,
    _: Admin,
    Path(id): Path<BulkActionId>,
) -> Result<Json<BulkActionView>, Problem> {
    let mut connection = purchases.database.connection().await?;
    let action = store::find(&mut connection, id).await?.ok_or_else(|| Problem::not_found("bulk action"))?;
    Ok(Json(view_of(&mut connection, action).await?))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListBulkActions {
    #[param(inline)]
    cursor: Option<BulkActionId>,
    #[serde(default)]
    #[param(inline)]
    limit: Limit,
    /// Only the dry runs, or only the others.
    dry_run: Option<bool>,
}

/// List bulk actions, newest first
#[utoipa::path(
    get, path = "/v1/bulk-actions", tag = "bulk actions", params(ListBulkActions),
    responses((status = 200, description = "A page", body = Page<BulkActionView>))
)]
async fn list_bulk_actions(
    State(purchases): State<Arc<Purchases>>,
    _: Admin,
    Query(ListBulkActions { cursor, limit, dry_run }): Query<ListBulkActions>,
) -> Result<Json<Page<BulkActionView>>, Problem> {
    let mut connection = purchases.database.connection().await?;
    let mut views = Vec::new();
    for action in store::list(&mut connection, dry_run, cursor, limit.to_fetch()).await? {
        views.push(view_of(&mut connection, action).await?);
    }
    Ok(Json(Page::new(views, limit, |view| view.bulk_action_id.to_string())))
}
