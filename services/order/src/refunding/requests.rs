//! What the shop's backend does about refunds: ask for one, try one again, and say what has become of one.

use contracts::{OrderId, OrderStatus, RefundId, Timestamp};
use platform::{
    Clock,
    auth::Caller,
    http::Problem,
    idempotency::{self, KeyedRequest},
};

use super::Refunding;
use crate::{
    providers::{self, Failure},
    purchase::{
        Cancel, Effects, Journal, Origin, Purchase, Refund, RefundRefused, RefundRequest, RefundStatus, Reported,
        Source,
        problems::Refusal,
        store::{self, refunds},
    },
};

pub struct Requested {
    /// The one that was asked for, and then those that were split from it.
    pub refunds: Vec<Refund>,
    pub repeat: bool,
}

/// Commits the key, the refund and the return of its units together. The provider hears of it afterwards.
pub(super) async fn request(
    refunding: &Refunding,
    caller: &Caller,
    keyed: &KeyedRequest,
    order_id: OrderId,
    expected_version: Option<i64>,
    request: RefundRequest,
) -> Result<Requested, Problem> {
    let mut tx = refunding.purchases.database.begin().await?;
    let ttl = refunding.purchases.idempotency_ttl;
    if let Some(first) = idempotency::claim(&mut tx, keyed, request.refund_id.0, ttl).await? {
        return Ok(Requested { refunds: refunds::find_with_splits(&mut tx, RefundId(first)).await?, repeat: true });
    }

    let mut journal = Journal::lock(&refunding.purchases, &mut tx, &[order_id], Clock::present()).await?;
    journal.visible_to(caller, order_id)?;
    let refunds = journal.decide(order_id, Origin::of(caller), |purchase, now| {
        add(refunding, purchase, expected_version, request, now)
    })?;
    journal.commit(tx).await?;
    Ok(Requested { refunds, repeat: false })
}

/// The refunds that `request` would make. With neither items nor an amount, they are those of a cancel.
pub(super) async fn preview(
    refunding: &Refunding,
    caller: &Caller,
    order_id: OrderId,
    expected_version: Option<i64>,
    request: RefundRequest,
) -> Result<Vec<Refund>, Problem> {
    let mut purchase =
        store::read_for(&mut *refunding.purchases.database.connection().await?, caller, order_id).await?;
    let now = platform::now();
    let mut refunds = if request.is_empty() {
        add_by_cancel(refunding, &mut purchase, expected_version, &request, now)?
    } else {
        add(refunding, &mut purchase, expected_version, request, now)?.1
    };
    for refund in refunds.iter_mut().filter(|refund| purchase.is_stopped_by_dispute(refund)) {
        refund.fail(Failure::Provider("charge_disputed".to_owned()), now);
    }
    Ok(refunds)
}

/// Where nothing is left to pay back, a cancel makes no refund. One of 0 then stands for that.
fn add_by_cancel(
    refunding: &Refunding,
    purchase: &mut Purchase,
    expected_version: Option<i64>,
    request: &RefundRequest,
    now: Timestamp,
) -> Result<Vec<Refund>, Problem> {
    let status = purchase.order().status();
    purchase.order().require_version(expected_version).map_err(|refused| refused.explained(status))?;
    let (OrderStatus::Paid, Some(payment)) = (status, purchase.paying_payment()) else {
        return Err(RefundRefused::NotPaid.explained(status));
    };
    let nothing = Refund::new(request.refund_id, &payment.charged(), Source::Cancel, 0, now);
    let cancel = Cancel::by_shop(request.returning.restock, request.refund_id);
    let cancelled = purchase.cancel(cancel, refunding.purchases.timing, now);
    let _effects = cancelled.map_err(|refused| refused.explained(status))?;
    let refunds: Vec<_> = purchase.refund_and_its_splits(request.refund_id).cloned().collect();
    Ok(if refunds.is_empty() { vec![nothing] } else { refunds })
}

fn add(
    refunding: &Refunding,
    purchase: &mut Purchase,
    expected_version: Option<i64>,
    request: RefundRequest,
    now: Timestamp,
) -> Result<(Effects, Vec<Refund>), Problem> {
    let status = purchase.order().status();
    purchase.order().require_version(expected_version).map_err(|refused| refused.explained(status))?;
    let id = request.refund_id;
    let requested = purchase.request_refund(request, refunding.purchases.timing, now);
    let effects = requested.map_err(|refused| refused.explained(status))?;
    let refunds: Vec<_> = purchase.refund_and_its_splits(id).cloned().collect();
    for refund in &refunds {
        check_with_provider(refunding, refund)?;
    }
    Ok((effects, refunds))
}

/// Refuses a refund that could never be sent.
fn check_with_provider(refunding: &Refunding, refund: &Refund) -> Result<(), Problem> {
    let is_ours_to_send = refund.status == RefundStatus::Pending && providers::has_adapter(refund.provider);
    if is_ours_to_send && !refunding.providers.get(refund.provider)?.can_express(refund.amount) {
        let detail = "The provider has no unit this small in this currency. Give an amount in whole units.";
        return Err(Problem::conflict("amount_not_chargeable", detail).with("amount", serde_json::json!(refund.amount)));
    }
    Ok(())
}

pub(super) async fn report(
    refunding: &Refunding,
    caller: Caller,
    id: RefundId,
    reported: Reported,
) -> Result<Refund, Problem> {
    let order_id = find(refunding, id).await?.order_id;
    let rest_id = RefundId(platform::new_id());
    let rule = move |purchase: &mut Purchase, now| purchase.report_refund(id, reported.clone(), rest_id, now);
    refunding.requests.submit(caller, order_id, rule).await?;
    find(refunding, id).await.map_err(Problem::after_effect)
}

pub(super) async fn retry(refunding: &Refunding, caller: Caller, id: RefundId) -> Result<Refund, Problem> {
    let Refund { order_id, payment_id, provider, .. } = find(refunding, id).await?;
    if providers::has_adapter(provider) {
        refunding.providers.get(provider)?;
    }
    let rule = move |purchase: &mut Purchase, now| {
        if purchase.refund(id).is_some_and(|refund| refund.status == RefundStatus::SettledElsewhere) {
            return Err(Problem::conflict("refund_not_failed", "This refund has been settled elsewhere."));
        }
        let retry = |refunds: &mut Vec<Refund>| {
            refunds.iter_mut().filter(|refund| refund.refund_id == id).for_each(|refund| refund.retry(now));
        };
        Ok(purchase.change_refunds(payment_id, retry).0)
    };
    refunding.requests.submit(caller, order_id, rule).await?;
    find(refunding, id).await.map_err(Problem::after_effect)
}

pub(super) async fn find(refunding: &Refunding, id: RefundId) -> Result<Refund, Problem> {
    let found = refunds::find(&mut *refunding.purchases.database.connection().await?, id).await?;
    found.ok_or_else(|| Problem::not_found("refund"))
}
