//! `/v1/refunds`, and asking for one.

use std::sync::Arc;

use axum::{
    extract::State,
    http::{StatusCode, header::LOCATION},
    response::{IntoResponse, Response},
};
use contracts::{ChargeKind, Method, OrderId, ProviderName, RefundId};
use platform::{
    auth::{Admin, Backend, Caller},
    http::{Amount, Json, Limit, Page, Path, Problem, Query, checked_text},
    idempotency::{IdempotencyKey, KeyedRequest, Replayed},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Refunding,
    records::{self, Filter},
    requests::{self, Requested},
    view::{NewRefundView, RefundView},
};
use crate::{
    ordering::{PlaceLine, checked_lines},
    purchase::{
        Refund, RefundRequest, RefundStatus, Reported, Returning,
        store::{orders, view_for},
    },
};

const MAX_TEXT: usize = 500;

pub(super) fn routes() -> OpenApiRouter<Arc<Refunding>> {
    OpenApiRouter::new()
        .routes(routes!(request_refund))
        .routes(routes!(list_refunds))
        .routes(routes!(get_refund))
        .routes(routes!(report_refund))
        .routes(routes!(retry_refund))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RequestRefund {
    /// The units that come back. Lines of one option are summed.
    #[schema(max_items = 100)]
    items: Option<Vec<PlaceLine>>,
    /// All that is left of the charges of these kinds goes back, such as the shipping.
    #[schema(max_items = 3)]
    charges: Option<Vec<ChargeKind>>,
    /// Without one, it is what was paid for the items and the charges. It may be 0 only with items.
    amount: Option<Amount>,
    /// Whether the items go back on sale. By default those do that have not been handed over.
    restock: Option<bool>,
    /// The items are ones that have been handed over, although the order has others that have not.
    handed_over: Option<bool>,
    /// The buyer can read it. The provider is not told. Only a dry run needs none.
    #[schema(min_length = 1, max_length = 500)]
    reason: Option<String>,
    /// The order's `version` as whoever refunds has seen it. If it has changed since, nothing is done.
    expected_version: Option<i64>,
    /// Only shows the refund that would be made. With neither items nor an amount, it shows what a cancel would pay back.
    dry_run: Option<bool>,
}

impl RequestRefund {
    fn checked(self) -> Result<RefundRequest, Problem> {
        let items = match self.items.filter(|items| !items.is_empty()) {
            Some(items) => checked_lines(items)?.to_vec(),
            None => Vec::new(),
        };
        let amount = self.amount.map(|amount| amount.checked("amount")).transpose()?;
        let is_dry_run = self.dry_run == Some(true);
        let reason = match self.reason {
            Some(reason) => checked_text("reason", reason, MAX_TEXT)?,
            None if is_dry_run => String::new(),
            None => return Err(Problem::invalid("reason is needed.")),
        };
        let charges = self.charges.unwrap_or_default();
        if charges.len() > 3 {
            return Err(Problem::invalid("charges may name each of the three kinds once."));
        }
        let request = RefundRequest {
            refund_id: RefundId(platform::new_id()),
            returning: Returning { items, restock: self.restock, handed_over: self.handed_over == Some(true) },
            charges,
            amount,
            reason,
        };
        if request.is_empty() && !is_dry_run {
            return Err(Problem::invalid("A refund needs items, charges, or an amount above 0."));
        }
        Ok(request)
    }
}

/// Pay back part of a PAID order
///
/// Needs the scope `backend`. The order stays PAID.
#[utoipa::path(
    post, path = "/v1/orders/{orderId}/refunds", tag = "refunds", request_body = RequestRefund,
    params(("orderId" = OrderId, Path), ("Idempotency-Key" = Option<String>, Header, description = "Needed, except for a dry run", min_length = 1, max_length = 255), Caller),
    responses(
        (status = 200, description = "For a dry run: the refund that would be made. It is FAILED if a dispute would stop it.", body = NewRefundView),
        (status = 201, description = "Recorded. While it is PENDING, poll it.", body = NewRefundView, headers(("Location" = String))),
        (status = 409, description = "`order_not_paid`, `order_changed`, `more_than_bought`, `more_than_paid`, `exchange_in_progress`, `too_many_refunds`, `amount_not_chargeable`, `request_in_progress`, `lost_in_restore`, `idempotency_key_erased`; for the dry run of a cancel `payment_in_progress`"),
        (status = 422, description = "`idempotency_key_reused`"),
        (status = 501, description = "`payments_not_configured`"),
    )
)]
async fn request_refund(
    State(refunding): State<Arc<Refunding>>,
    Backend(caller): Backend,
    Path(order_id): Path<OrderId>,
    key: Result<IdempotencyKey, Problem>,
    Json(body): Json<RequestRefund>,
) -> Result<Response, Problem> {
    let expected_version = body.expected_version;
    let is_dry_run = body.dry_run == Some(true);
    let mut request = body.checked()?;
    if is_dry_run {
        let refunds = requests::preview(&refunding, &caller, order_id, expected_version, request).await?;
        return Ok(Json(NewRefundView::new(refunds)?).into_response());
    }
    let Returning { items, restock, handed_over } = &request.returning;
    let content = ("refund", order_id, items, request.amount, restock, &request.reason);
    // Stored keys hold a digest of these forms, so none may change.
    let mut keyed = if *handed_over {
        KeyedRequest::new(caller.customer().clone(), key?, &(content, &request.charges, handed_over))?
    } else if request.charges.is_empty() {
        KeyedRequest::new(caller.customer().clone(), key?, &content)?
    } else {
        KeyedRequest::new(caller.customer().clone(), key?, &(content, &request.charges))?
    };
    // The provider keeps this id, so a repair can tell from it that the key has been used.
    request.refund_id = RefundId(keyed.stamp(request.refund_id.0, order_id.0));
    let Requested { refunds, repeat } =
        requests::request(&refunding, &caller, &keyed, order_id, expected_version, request).await?;
    let made = NewRefundView::new(refunds)?;
    let location = format!("/v1/refunds/{}", made.first.refund_id);
    Ok((StatusCode::CREATED, [(LOCATION, location)], Replayed(repeat), Json(made)).into_response())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListRefunds {
    #[param(inline)]
    order_id: Option<OrderId>,
    /// The provider's id for the refund.
    #[param(min_length = 1, max_length = 255)]
    provider_reference: Option<String>,
    #[param(inline)]
    status: Option<RefundStatus>,
    #[param(inline)]
    provider: Option<ProviderName>,
    #[param(inline)]
    method: Option<Method>,
    #[param(inline)]
    cursor: Option<RefundId>,
    #[param(inline)]
    limit: Option<Limit>,
}

/// List refunds, oldest first
///
/// A buyer must name one of their own orders.
#[utoipa::path(
    get, path = "/v1/refunds", tag = "refunds", params(ListRefunds, Caller),
    responses((status = 200, description = "A page", body = Page<RefundView>))
)]
async fn list_refunds(
    State(refunding): State<Arc<Refunding>>,
    caller: Caller,
    Query(query): Query<ListRefunds>,
) -> Result<Json<Page<RefundView>>, Problem> {
    let limit = query.limit.unwrap_or_default();
    let mut connection = refunding.purchases.database.connection().await?;
    if caller.confined_to().is_some() {
        let needs_order = || Problem::forbidden("A customer's refunds are listed for one order: give its orderId.");
        view_for(&mut connection, &caller, query.order_id.ok_or_else(needs_order)?).await?;
    }
    let ListRefunds { order_id, provider_reference, status, provider, method, cursor, .. } = query;
    let reference = provider_reference.map(|text| checked_text("providerReference", text, 255)).transpose()?;
    let filter = Filter { order_id, reference, status, provider, method };
    let found = records::list(&mut connection, filter, cursor, limit.to_fetch()).await?;
    let views = found.into_iter().map(|refund| shown_to(&caller, refund)).collect();
    Ok(Json(Page::new(views, limit, |refund: &RefundView| refund.refund_id.to_string())))
}

/// Read a refund
#[utoipa::path(
    get, path = "/v1/refunds/{refundId}", tag = "refunds", params(("refundId" = RefundId, Path), Caller),
    responses((status = 200, description = "The refund", body = RefundView))
)]
async fn get_refund(
    State(refunding): State<Arc<Refunding>>,
    caller: Caller,
    Path(id): Path<RefundId>,
) -> Result<Json<RefundView>, Problem> {
    let refund = requests::find(&refunding, id).await?;
    let order = orders::views(&mut *refunding.purchases.database.connection().await?, &[refund.order_id]).await?;
    if !order.iter().any(|order| caller.may_see(&order.customer_id)) {
        return Err(Problem::not_found("refund"));
    }
    Ok(Json(shown_to(&caller, refund)))
}

fn shown_to(caller: &Caller, mut refund: Refund) -> RefundView {
    if !caller.is_shop() {
        refund.note = None;
    }
    refund.into()
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RefundResult {
    #[schema(inline)]
    status: RefundEnd,
    /// With SUCCEEDED: the provider's id for the refund.
    #[schema(min_length = 1, max_length = 255)]
    provider_reference: Option<String>,
    /// Needed with SETTLED_ELSEWHERE: how the buyer has had the money.
    #[schema(min_length = 1, max_length = 500)]
    note: Option<String>,
    /// With SETTLED_ELSEWHERE: the method by which the shop has paid. By default it is `other`.
    method: Option<Method>,
    /// With SETTLED_ELSEWHERE: the shop has paid nothing, so the books get no entry. That is the default, if no method
    /// is given, while the buyer's bank has taken money back. What the bank has not taken then stays owed.
    waived: Option<bool>,
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum RefundEnd {
    Succeeded,
    Failed,
    SentBack,
    SettledElsewhere,
}

impl RefundResult {
    fn checked(self) -> Result<Reported, Problem> {
        let reference = self.provider_reference.map(|text| checked_text("providerReference", text, 255)).transpose()?;
        let note = self.note.map(|text| checked_text("note", text, MAX_TEXT)).transpose()?;
        let Self { status, method, waived, .. } = self;
        if !matches!(status, RefundEnd::SettledElsewhere) && (method.is_some() || waived.is_some()) {
            return Err(Problem::invalid("method and waived go only with SETTLED_ELSEWHERE."));
        }
        if method.is_some() && waived == Some(true) {
            return Err(Problem::invalid("A refund that is waived was paid by no method."));
        }
        match (status, reference, note) {
            (RefundEnd::Succeeded, reference, None) => Ok(Reported::Succeeded { reference }),
            (RefundEnd::Failed, None, None) => Ok(Reported::Failed),
            (RefundEnd::SentBack, None, None) => Ok(Reported::SentBack),
            (RefundEnd::SettledElsewhere, None, Some(note)) => Ok(Reported::SettledElsewhere { note, method, waived }),
            (RefundEnd::SettledElsewhere, _, None) => Err(Problem::invalid("SETTLED_ELSEWHERE needs a note.")),
            _ => Err(Problem::invalid("providerReference goes only with SUCCEEDED, and note with SETTLED_ELSEWHERE.")),
        }
    }
}

/// Say what has become of a refund
///
/// Needs the scope `backend`. SUCCEEDED, FAILED and SENT_BACK are for the refund of an external or a manual payment.
/// SETTLED_ELSEWHERE closes any refund that has failed, and a manual one that is pending. A repeat changes nothing.
#[utoipa::path(
    post, path = "/v1/refunds/{refundId}/result", tag = "refunds", request_body = RefundResult,
    params(("refundId" = RefundId, Path), Caller),
    responses(
        (status = 200, description = "The refund", body = RefundView),
        (status = 409, description = "`result_conflict`, `not_external`, `refund_not_failed`"),
    )
)]
async fn report_refund(
    State(refunding): State<Arc<Refunding>>,
    Backend(caller): Backend,
    Path(id): Path<RefundId>,
    Json(body): Json<RefundResult>,
) -> Result<Json<RefundView>, Problem> {
    let refund = requests::report(&refunding, caller, id, body.checked()?).await?;
    Ok(Json(refund.into()))
}

/// Try a FAILED refund again
///
/// One that is PENDING or has SUCCEEDED is answered as it is.
#[utoipa::path(
    post, path = "/v1/refunds/{refundId}/retry", tag = "refunds", params(("refundId" = RefundId, Path)),
    responses(
        (status = 200, description = "The refund", body = RefundView),
        (status = 409, description = "`refund_not_failed`: it has been settled elsewhere"),
        (status = 501, description = "`payments_not_configured`"),
    )
)]
async fn retry_refund(
    State(refunding): State<Arc<Refunding>>,
    Admin(admin): Admin,
    Path(id): Path<RefundId>,
) -> Result<Json<RefundView>, Problem> {
    Ok(Json(requests::retry(&refunding, admin, id).await?.into()))
}
