//! One request to pay, from its idempotency key to its answer.

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use contracts::{CouponId, Currency, Money, Order, OrderId, PaymentId, PaymentStatus};
use messaging::{Trace, bounded};
use platform::{
    auth::Caller,
    http::Problem,
    idempotency::{self, Claim, Intent},
};
use tokio::time::{Instant, sleep};
use uuid::Uuid;

use super::{
    Payments, recovery,
    rules::{Finding, judge},
    store,
    stripe::{self, CallError, Stripe},
};
use crate::{
    coupons,
    orders::{self, Journal, rules::Effects},
};

const REPEAT_PATIENCE: Duration = Duration::from_secs(2);
const REPEAT_POLL: Duration = Duration::from_millis(50);
const PROVIDER_UNAVAILABLE: &str = "provider_unavailable";

pub struct Request {
    pub caller: Caller,
    pub intent: Intent,
    pub order_id: OrderId,
    pub method: Option<String>,
    pub coupon_id: Option<CouponId>,
    pub expected: Option<(i64, Option<Currency>)>,
    pub trace: Trace,
}

pub struct Answer {
    pub repeat: bool,
    pub outcome: Result<(StatusCode, Order), Problem>,
}

pub async fn pay(payments: Arc<Payments>, request: Request) -> Result<Answer, Problem> {
    let stripe = payments.stripe()?;
    let (id, to_charge, repeat) = match bounded(begin(&payments, &request)).await? {
        Begun::Repeat(id) => (id, None, true),
        Begun::New(id, due) => (id, request.method.as_deref().filter(|_| due.amount > 0).zip(Some(due)), false),
    };
    if let Some((method, due)) = to_charge {
        charge(&payments, stripe, &request, id, due, method).await?;
    }
    Ok(Answer { repeat, outcome: outcome(&payments, &request, id).await? })
}

enum Begun {
    New(PaymentId, Money),
    Repeat(PaymentId),
}

/// Commits the key, the STARTED payment and the hold on its coupon together.
async fn begin(payments: &Payments, request: &Request) -> Result<Begun, Problem> {
    let (shop, id, now) = (&payments.shop, PaymentId(Uuid::now_v7()), platform::now());
    let mut tx = shop.database.begin().await?;
    let claim = idempotency::claim(&mut tx, &request.intent, id.0, now, now + shop.idempotency_ttl).await;
    match claim.map_err(idempotency::problem_of)? {
        Claim::New => {}
        Claim::Repeat(first) => return Ok(Begun::Repeat(PaymentId(first))),
        Claim::Reused => return Err(idempotency::reused()),
    }
    let mut saga = orders::lock_for(&mut tx, &request.caller, request.order_id).await?;
    let now = platform::now();
    let total = saga.payable(now).map_err(|refused| orders::problem_of(refused, &saga.order))?;
    let mut coupon = None;
    if let Some(coupon_id) = request.coupon_id {
        coupons::store::lock(&mut tx, coupon_id, &saga.order.customer_id).await?;
        coupon = Some((coupon_id, coupons::discount(&mut tx, coupon_id, &saga.order.customer_id, total, now).await?));
    }
    let started = saga.start_payment(id, coupon, shop.timing, now);
    let effects = started.map_err(|refused| orders::problem_of(refused, &saga.order))?;
    let due = saga.order.payment.as_ref().map_or(total, |payment| payment.amount);
    check(request, due)?;

    let mut journal = Journal::new(now);
    journal.record(&saga, effects, Some(&request.caller.subject), request.trace)?;
    journal.write(shop, &mut tx).await?;
    tx.commit().await?;
    Ok(Begun::New(id, due))
}

fn check(request: &Request, due: Money) -> Result<(), Problem> {
    let differs = |(amount, currency): (i64, Option<Currency>)| {
        amount != due.amount || currency.is_some_and(|code| code != due.currency)
    };
    if request.expected.is_some_and(differs) {
        let problem = Problem::conflict("amount_changed", "What is due is not expectedAmount.");
        Err(problem.with("due", serde_json::json!(due)))
    } else if due.amount > 0 && request.method.is_none() {
        Err(Problem::invalid("paymentMethod is needed, because something is due."))
    } else if due.amount > 0 && stripe::units(due).is_none() {
        Err(not_chargeable())
    } else {
        Ok(())
    }
}

/// Calls the provider, and commits what came of it.
async fn charge(
    payments: &Payments,
    stripe: &Stripe,
    request: &Request,
    id: PaymentId,
    due: Money,
    method: &str,
) -> Result<(), Problem> {
    let Request { order_id, trace, .. } = *request;
    let result = match stripe.create(id, order_id, due, method).await {
        Ok(intent) => {
            let mut may_confirm = false;
            let save = |saga: &mut orders::rules::Saga, _| {
                may_confirm = saga.save_reference(id, &intent.id);
                Effects::default()
            };
            payments.commit(order_id, trace, save).await?;
            if !may_confirm {
                return Ok(());
            }
            confirm(stripe, id, &intent.id).await
        }
        Err(error) => Err(error),
    };
    let finding = result.unwrap_or_else(|error| {
        if !matches!(error, CallError::Declined(_)) {
            tracing::warn!(%error, %order_id, payment_id = %id, "a call to the payment provider failed");
        }
        match error {
            CallError::Silence(_) | CallError::Broken(_) => Finding::InDoubt,
            CallError::TurnedAway(_) => Finding::Failed { code: PROVIDER_UNAVAILABLE.into() },
            CallError::Declined(code) | CallError::Refused(code) => Finding::Failed { code },
        }
    });

    let turned_away = matches!(&finding, Finding::Failed { code } if code == PROVIDER_UNAVAILABLE);
    let shop = &payments.shop;
    bounded(async {
        let mut tx = shop.database.begin().await?;
        if turned_away {
            // The card was never tried, so the same request may be sent again.
            idempotency::release(&mut tx, &[(&request.intent, id.0)]).await?;
        }
        payments.apply(&mut tx, order_id, trace, |saga, now| saga.learn(id, finding, shop.timing, now)).await?;
        Ok(tx.commit().await?)
    })
    .await
}

async fn confirm(stripe: &Stripe, id: PaymentId, reference: &str) -> Result<Finding, CallError> {
    match stripe.confirm(id, reference).await.map(|intent| judge(intent.state(), false)) {
        Ok(Some(finding)) => Ok(finding),
        // Neither says that nothing was charged. The PaymentIntent does.
        Ok(None) | Err(CallError::Refused(_)) => {
            Ok(recovery::look_up(stripe, id, reference, false, 0).await.unwrap_or(Finding::InDoubt))
        }
        Err(error) => Err(error),
    }
}

/// The answer for the first request and for each repeat. A repeat may have to wait for the first.
async fn outcome(
    payments: &Payments,
    request: &Request,
    id: PaymentId,
) -> Result<Result<(StatusCode, Order), Problem>, Problem> {
    let deadline = Instant::now() + REPEAT_PATIENCE;
    loop {
        let read = async {
            let mut connection = payments.shop.database.connection().await?;
            let first = store::first_outcome(&mut connection, id).await?;
            Ok::<_, Problem>((first, orders::find_for(&mut connection, &request.caller, request.order_id).await?))
        };
        return Ok(match bounded(read).await? {
            ((None, _), _) if Instant::now() < deadline => {
                sleep(REPEAT_POLL).await;
                continue;
            }
            ((None, _), _) => return Err(idempotency::in_progress()),
            ((Some(PaymentStatus::Succeeded), _), order) => Ok((StatusCode::OK, order)),
            ((Some(PaymentStatus::Failed), code), _) => Err(failure(code.unwrap_or_default())),
            (_, order) => Ok((StatusCode::ACCEPTED, order)),
        });
    }
}

fn failure(code: String) -> Problem {
    if code == PROVIDER_UNAVAILABLE {
        let detail = "The payment provider did not take the request, and nothing was charged. Try again shortly.";
        return Problem::new(StatusCode::SERVICE_UNAVAILABLE, PROVIDER_UNAVAILABLE, detail).retry_after(2);
    }
    if matches!(code.as_str(), "amount_too_small" | "amount_too_large") {
        return not_chargeable().with("failureCode", code);
    }
    let detail = format!("The payment failed ({code}), and nothing was charged. Use a new key to try again.");
    Problem::new(StatusCode::PAYMENT_REQUIRED, "payment_declined", detail).with("failureCode", code)
}

fn not_chargeable() -> Problem {
    Problem::conflict("amount_not_chargeable", "The provider cannot charge this amount in this currency.")
}
