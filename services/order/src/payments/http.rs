//! Paying for an order, and `/v1/payments` for the operator.

use std::sync::Arc;

use axum::{
    extract::State,
    http::StatusCode,
    response::{IntoResponse, Response},
};
use contracts::{CouponId, Currency, Money, Order, OrderId, OrderStatus, PaymentId, PaymentStatus};
use messaging::bounded;
use platform::{
    auth::{Admin, Caller},
    http::{Json, Limit, Page, Path, Problem, Query, Traced, checked_text},
    idempotency::{IdempotencyKey, Intent, Replayed},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Payments,
    attempt::{self, Answer, Request},
    recovery,
    store::{self, PaymentRecord},
};
use crate::{coupons, orders};

pub fn routes() -> OpenApiRouter<Arc<Payments>> {
    OpenApiRouter::new()
        .routes(routes!(get_quote))
        .routes(routes!(pay_order))
        .routes(routes!(list_payments))
        .routes(routes!(look_payment_up))
        .routes(routes!(abandon_payment))
        .routes(routes!(get_provider))
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct WithCoupon {
    #[param(inline)]
    coupon_id: Option<CouponId>,
}

#[derive(Serialize, ToSchema)]
struct Quote {
    total: Money,
    discount: Money,
    due: Money,
}

/// See what would be charged
#[utoipa::path(
    get, path = "/v1/orders/{orderId}/quote", tag = "payments", params(("orderId" = OrderId, Path), WithCoupon, Caller),
    responses(
        (status = 200, description = "The amounts", body = Quote),
        (status = 409, description = "`order_not_payable`, `coupon_not_usable`"),
    )
)]
async fn get_quote(
    State(payments): State<Arc<Payments>>,
    caller: Caller,
    Path(id): Path<OrderId>,
    Query(query): Query<WithCoupon>,
) -> Result<Json<Quote>, Problem> {
    bounded(async {
        let mut connection = payments.shop.database.connection().await?;
        let order = orders::find_for(&mut connection, &caller, id).await?;
        let total = order.total.filter(|_| matches!(order.status, OrderStatus::Approved | OrderStatus::Paying));
        let total = total.ok_or_else(|| orders::problem_of(orders::rules::Refused::NotPayable, &order))?;
        let open = order.payment.as_ref().filter(|payment| payment.status.is_open());
        let discount = match query.coupon_id {
            asked
                if let Some(payment) = open
                    && (asked.is_none() || asked == payment.coupon_id) =>
            {
                payment.discount.unwrap_or(Money { amount: 0, ..total })
            }
            Some(id) => coupons::discount(&mut connection, id, &order.customer_id, total, platform::now()).await?,
            None => Money { amount: 0, ..total },
        };
        Ok(Json(Quote { total, discount, due: Money { amount: total.amount - discount.amount, ..total } }))
    })
    .await
}

#[derive(Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Pay {
    /// The id of a card's PaymentMethod. It may be left out if nothing is due.
    #[schema(min_length = 1, max_length = 255)]
    payment_method: Option<String>,
    coupon_id: Option<CouponId>,
    /// The `due` that the buyer was shown. If it has changed, nothing is charged.
    expected_amount: Option<Expected>,
}

#[derive(Clone, Copy, Serialize, Deserialize, ToSchema)]
#[serde(untagged, deny_unknown_fields, expecting = "it must be money, or a whole number of minor units")]
enum Expected {
    Money { amount: i64, currency: Currency },
    MinorUnits(i64),
}

/// Pay for an APPROVED order
#[utoipa::path(
    post, path = "/v1/orders/{orderId}/payments", tag = "payments", request_body = Pay,
    params(("orderId" = OrderId, Path), IdempotencyKey, Caller),
    responses(
        (status = 200, description = "Paid", body = Order),
        (status = 202, description = "PAYING: the result is unknown, or the buyer must authenticate. Poll the order.", body = Order),
        (status = 402, description = "`payment_declined`"),
        (status = 409, description = "`order_not_payable`, `payment_in_progress`, `amount_changed`, `coupon_not_usable`, `amount_not_chargeable`, `request_in_progress`"),
        (status = 422, description = "`idempotency_key_reused`"),
        (status = 501, description = "`payments_not_configured`"),
    )
)]
async fn pay_order(
    State(payments): State<Arc<Payments>>,
    caller: Caller,
    Path(order_id): Path<OrderId>,
    key: IdempotencyKey,
    Traced(trace): Traced,
    Json(body): Json<Pay>,
) -> Result<Response, Problem> {
    let request = Request {
        intent: Intent::new(caller.customer().clone(), key, &("pay", order_id, &body))?,
        method: body.payment_method.map(|method| checked_text("paymentMethod", method, 255)).transpose()?,
        coupon_id: body.coupon_id,
        expected: body.expected_amount.map(|expected| match expected {
            Expected::Money { amount, currency } => (amount, Some(currency)),
            Expected::MinorUnits(amount) => (amount, None),
        }),
        caller,
        order_id,
        trace,
    };
    // In a task of its own, so that a client that hangs up does not leave the payment half done.
    let Answer { repeat, outcome } =
        tokio::spawn(attempt::pay(payments, request)).await.map_err(Problem::internal)??;
    Ok((Replayed(repeat), outcome.map(|(status, order)| (status, Json(order)))).into_response())
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct ListPayments {
    #[param(inline)]
    status: Option<PaymentStatus>,
    #[param(inline)]
    order_id: Option<OrderId>,
    provider_reference: Option<String>,
    #[param(inline)]
    cursor: Option<PaymentId>,
    #[param(inline)]
    limit: Option<Limit>,
}

/// List payment attempts, oldest first
#[utoipa::path(
    get, path = "/v1/payments", tag = "payments", params(ListPayments),
    responses((status = 200, description = "A page", body = Page<PaymentRecord>))
)]
async fn list_payments(
    State(payments): State<Arc<Payments>>,
    _: Admin,
    Query(query): Query<ListPayments>,
) -> Result<Json<Page<PaymentRecord>>, Problem> {
    let ListPayments { status, order_id, provider_reference, cursor, limit } = query;
    let reference = provider_reference.map(|text| checked_text("providerReference", text, 255)).transpose()?;
    let limit = limit.unwrap_or_default();
    bounded(async {
        let mut connection = payments.shop.database.connection().await?;
        let found =
            store::list(&mut connection, order_id, reference.as_deref(), status, cursor, limit.to_fetch()).await?;
        Ok(Json(Page::new(found, limit, |record| record.payment.payment_id.to_string())))
    })
    .await
}

/// Ask the provider about a payment now
///
/// A refund that has failed is tried again.
#[utoipa::path(
    post, path = "/v1/payments/{paymentId}/look-up", tag = "payments", params(("paymentId" = PaymentId, Path)),
    responses((status = 202, description = "The payment, before the look-up", body = PaymentRecord))
)]
async fn look_payment_up(
    State(payments): State<Arc<Payments>>,
    _: Admin,
    Path(id): Path<PaymentId>,
    Traced(trace): Traced,
) -> Result<(StatusCode, Json<PaymentRecord>), Problem> {
    payments.stripe()?;
    bounded(async {
        let (mut tx, now, mut retried) = (payments.shop.database.begin().await?, platform::now(), false);
        let record = store::find(&mut tx, id).await?.ok_or_else(|| Problem::not_found("payment"))?;
        let retry = |saga: &mut orders::rules::Saga, _| {
            let effects = saga.retry_refund(id);
            retried = effects.change.is_some();
            effects
        };
        payments.apply(&mut tx, record.order_id, trace, retry).await?;
        match &record.payment.provider_reference {
            _ if retried => store::next_refund_round(&mut tx, id).await?,
            Some(reference) => store::prompt(&mut tx, reference, now).await?,
            None => store::prompt_unknown(&mut tx, id, now).await?,
        }
        tx.commit().await?;
        Ok((StatusCode::ACCEPTED, Json(record)))
    })
    .await
}

/// Fail an open payment that the provider does not know
///
/// That happens when the API key has been changed for another account's. Make sure there that nothing was charged.
#[utoipa::path(
    post, path = "/v1/payments/{paymentId}/abandon", tag = "payments", params(("paymentId" = PaymentId, Path)),
    responses((status = 200, description = "Its order", body = Order), (status = 409, description = "`payment_not_lost`"))
)]
async fn abandon_payment(
    State(payments): State<Arc<Payments>>,
    _: Admin,
    Path(id): Path<PaymentId>,
    Traced(trace): Traced,
) -> Result<Json<Order>, Problem> {
    recovery::abandon(&payments, id, trace).await.map(Json)
}

#[derive(Serialize, ToSchema)]
struct Provider {
    /// Whether the provider has just said that it is `ordersaga sandbox-payments`.
    sandbox: bool,
}

/// Find out whether payments move real money
#[utoipa::path(
    get, path = "/v1/payment-provider", tag = "payments",
    responses((status = 200, description = "The provider", body = Provider), (status = 501, description = "`payments_not_configured`"))
)]
async fn get_provider(State(payments): State<Arc<Payments>>, _: Admin) -> Result<Json<Provider>, Problem> {
    Ok(Json(Provider { sandbox: payments.stripe()?.is_sandbox().await }))
}
