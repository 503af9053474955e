//! Finishes what a request could not: it learns the result of payments in doubt, and carries out refunds.
//!
//! Taking a payment only postpones its next turn. Every step can be repeated, or run by two replicas at once.

use std::{sync::Arc, time::Duration};

use contracts::{Order, PaymentId, PaymentStatus};
use messaging::{Error, Trace, bounded};
use platform::{Pass, http::Problem};
use tokio::{task::JoinSet, time::sleep};

use super::{
    Payments,
    rules::{Finding, Inquiry, IntentState, inquiry, judge},
    store::{self, Due},
    stripe::{self, CallError, Refund, Stripe},
};
use crate::Shop;

const TICK: Duration = Duration::from_millis(500);
/// Leaves most of Stripe's rate limit to buyers.
const AT_ONCE: usize = 8;

/// How often the provider may refuse to talk about a refund, as while a key is being replaced, before it has failed.
const PATIENCE_WITH_REFUSALS: i32 = 2;

pub async fn run(payments: Arc<Payments>) {
    let mut running = JoinSet::new();
    loop {
        let (shop, room) = (&payments.shop, AT_ONCE - running.len());
        let take = async {
            let mut connection = shop.database.connection().await?;
            store::take_due(&mut connection, platform::now(), shop.timing.recovery_after, room).await
        };
        for due in bounded(take).await.unwrap_or_else(|error| {
            tracing::warn!(%error, "cannot read the payments that are due");
            Vec::new()
        }) {
            running.spawn(recover(payments.clone(), due));
        }
        let first = if running.len() == AT_ONCE {
            running.join_next().await
        } else {
            sleep(TICK).await;
            None
        };
        for ended in first.into_iter().chain(std::iter::from_fn(|| running.try_join_next())) {
            ended.expect("a recovery that panics must take the process down");
        }
    }
}

async fn recover(payments: Arc<Payments>, due: Due) {
    let Due { order_id, payment_id, .. } = due;
    let Some(stripe) = &payments.stripe else { return };
    let work = async {
        let finding = match inquiry(due.status, due.provider_reference.as_deref()) {
            Inquiry::Conclude(finding) => finding,
            Inquiry::LookUp(reference) => look_up(stripe, payment_id, reference, due.hold_is_over, due.tries).await?,
            Inquiry::Refund(reference) => match refund(&payments.shop, stripe, &due, reference).await {
                Err(error)
                    if due.tries > PATIENCE_WITH_REFUSALS
                        && let Some(code) = refusal_of(&error) =>
                {
                    Finding::RefundFailed { code }
                }
                other => other?,
            },
        };
        let (is_refunded, shop) = (finding == Finding::Refunded, &payments.shop);
        payments
            .commit(order_id, Trace::start("recover payment"), |saga, now| {
                saga.learn(payment_id, finding, shop.timing, now)
            })
            .await?;
        if is_refunded && due.status == PaymentStatus::Refunded {
            bounded(async { store::rest_if_refunded(&mut *shop.database.connection().await?, &due).await }).await?;
        }
        anyhow::Ok(())
    };
    if let Err(error) = work.await {
        tracing::warn!(%error, %order_id, %payment_id, "could not finish a payment; it will be tried again");
        metrics::counter!("ordersaga_worker_failures_total", "worker" => "payment recovery").increment(1);
    }
}

pub async fn look_up(
    stripe: &Stripe,
    id: PaymentId,
    reference: &str,
    hold_is_over: bool,
    attempt: i32,
) -> Result<Finding, CallError> {
    let state = stripe.read(reference).await?.state();
    if let Some(finding) = judge(state.clone(), hold_is_over) {
        return Ok(finding);
    }
    let after = match stripe.cancel(id, reference, attempt).await {
        // It has moved on since it was read.
        Err(CallError::Refused(_)) => stripe.read(reference).await?,
        cancelled => cancelled?,
    };
    Ok(match (state, after.state()) {
        // Cancelling clears the reason why the card failed.
        (IntentState::Open { code: Some(code) }, IntentState::Canceled { .. }) => Finding::Failed { code },
        (_, after) => judge(after, hold_is_over).unwrap_or(Finding::InDoubt),
    })
}

/// Reads before it writes, so a refund whose answer was lost, or that someone made by hand, is found and not repeated.
async fn refund(shop: &Shop, stripe: &Stripe, due: &Due, reference: &str) -> anyhow::Result<Finding> {
    let refunds = stripe.refunds(reference).await?;
    let paid_back = refunds.iter().filter(|refund| refund.status == "succeeded").map(|refund| refund.amount).sum();
    if Some(paid_back) >= stripe::units(due.amount()) {
        return Ok(Finding::Refunded);
    }
    if refunds.iter().any(|refund| finding_of(refund) == Finding::InDoubt) {
        return Ok(Finding::InDoubt);
    }
    let was_done = due.status == PaymentStatus::Refunded;
    let ours = |refund: &&Refund| refund.status != "succeeded" && (was_done || refund.is_of_round(due.refund_round));
    if let Some(failed) = refunds.iter().find(ours) {
        return Ok(finding_of(failed));
    }
    match stripe.refund(due.payment_id, reference, due.refund_round).await {
        Ok(refund) => Ok(finding_of(&refund)),
        Err(CallError::Refused(code) | CallError::Declined(code)) if code != "charge_already_refunded" => {
            Ok(Finding::RefundFailed { code })
        }
        // The key would give this answer for a day.
        Err(error @ (CallError::Broken(_) | CallError::Refused(_))) => {
            let next =
                async { store::next_refund_round(&mut *shop.database.connection().await?, due.payment_id).await };
            bounded(next).await?;
            Err(error.into())
        }
        Err(error) => Err(error.into()),
    }
}

fn refusal_of(error: &anyhow::Error) -> Option<String> {
    match error.downcast_ref()? {
        CallError::TurnedAway(status) if status.as_u16() != 429 => Some("api_key_refused".into()),
        CallError::Refused(code) => Some(code.clone()),
        _ => None,
    }
}

/// Recovery never does this by itself: under another API key, a charge that was made would look just the same.
pub async fn abandon(payments: &Payments, id: PaymentId, trace: Trace) -> Result<Order, Problem> {
    let (stripe, shop) = (payments.stripe()?, &payments.shop);
    let found = bounded(async { store::find(&mut *shop.database.connection().await?, id).await }).await?;
    let record = found.ok_or_else(|| Problem::not_found("payment"))?;
    let is_lost = match &record.payment.provider_reference {
        Some(reference) if record.payment.status.is_open() => {
            matches!(stripe.read(reference).await, Err(CallError::Refused(code)) if code == "resource_missing")
        }
        _ => record.payment.failure_code.as_deref() == Some("abandoned"),
    };
    if !is_lost {
        let detail = "Only an open payment can be abandoned, and only if the provider says that it has no such one.";
        return Err(Problem::conflict("payment_not_lost", detail));
    }
    let finding = Finding::Failed { code: "abandoned".into() };
    Ok(payments.commit(record.order_id, trace, |saga, now| saga.learn(id, finding, shop.timing, now)).await?.order)
}

fn finding_of(refund: &Refund) -> Finding {
    match refund.status.as_str() {
        "succeeded" => Finding::Refunded,
        "failed" | "canceled" => {
            Finding::RefundFailed { code: refund.failure_reason.clone().unwrap_or_else(|| refund.status.clone()) }
        }
        _ => Finding::InDoubt,
    }
}

pub async fn publish_gauges(shop: Arc<Shop>) -> Result<Pass, Error> {
    let summary = store::summary(&mut *shop.database.connection().await?).await?;
    metrics::gauge!("ordersaga_payments_unknown").set(summary.unknown as f64);
    metrics::gauge!("ordersaga_payment_unknown_age_seconds").set(summary.oldest_unknown_seconds);
    metrics::gauge!("ordersaga_refunds_open").set(summary.refunding as f64);
    metrics::gauge!("ordersaga_refunds_failed").set(summary.refunds_failed as f64);
    Ok(Pass::Done)
}
