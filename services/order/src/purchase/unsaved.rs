//! All that follows from the rules' decisions, gathered until a journal saves it.

use std::collections::{BTreeMap, BTreeSet};

use contracts::{Command, CustomerId, OrderEvent, OrderId, PaymentId, Reason, RefundId, Timestamp};
use db::Error;
use messaging::{Trace, outbox::Messages};
use platform::auth::Caller;
use waiting_room::{
    OutsideClaim,
    gate::{OrderUpdate, Verdict},
};

use super::{
    Effects, Order, Payment, PaymentTiming, Purchase, Refund, RefundStatus, rules::entries_between,
    store::orders::Version,
};
use crate::books::Entry;

/// Who asked for a change, and in which trace.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub actor: Option<&'a CustomerId>,
    pub trace: Trace,
}

impl<'a> Origin<'a> {
    pub fn of(caller: &'a Caller) -> Self {
        Self { actor: Some(&caller.subject), trace: caller.trace }
    }

    pub fn nobody(trace: Trace) -> Self {
        Self { actor: None, trace }
    }
}

#[derive(Default)]
pub(super) struct Unsaved {
    pub placed: BTreeSet<OrderId>,
    pub changed: BTreeSet<OrderId>,
    /// Each with the time of its first status check.
    pub payments: BTreeMap<PaymentId, (Payment, Option<Timestamp>)>,
    pub refunds: BTreeMap<RefundId, Refund>,
    pub to_reconcile: BTreeMap<PaymentId, OrderId>,
    pub entries: Vec<Entry>,
    pub versions: Vec<Version>,
    pub events: Vec<OrderEvent>,
    pub messages: Messages,
    pub sale_updates: Vec<OrderUpdate>,
    pub answered_claims: Vec<OutsideClaim>,
}

impl Unsaved {
    pub fn record_money(&mut self, before: &Purchase, after: &mut Purchase, timing: PaymentTiming, now: Timestamp) {
        self.entries.extend(entries_between(before, after, now));

        for payment in after.payments.iter_mut().filter(|payment| !before.payments.contains(payment)) {
            let shown =
                |payment: &Payment| (payment.status, payment.provider_reference.clone(), payment.failure.clone());
            if before.payment(payment.payment_id).map(shown) != Some(shown(payment)) {
                payment.changed_at = now;
            }
            let first_check = payment.first_check(after.order.hold_expires_at, timing, now);
            self.payments.insert(payment.payment_id, (payment.clone(), first_check));
        }

        for refund in after.refunds().filter(|refund| before.refund(refund.refund_id) != Some(refund)) {
            self.refunds.insert(refund.refund_id, refund.clone());
            let old_status = before.refund(refund.refund_id).map(|old| old.status);
            let is_newly_pending = refund.status == RefundStatus::Pending && old_status != Some(RefundStatus::Pending);
            // One that begins as FAILED may already have been paid in the provider's dashboard.
            let begins_as_failed = refund.status == RefundStatus::Failed && old_status.is_none();
            if (is_newly_pending || begins_as_failed)
                && let Some(payment) = after.payment_in_chain(refund.payment_id)
                && payment.adapter_reference().is_some()
            {
                self.to_reconcile.insert(payment.payment_id, payment.order_id);
            }
        }
    }

    pub fn record_effects(
        &mut self,
        purchase: &Purchase,
        effects: Effects,
        origin: Origin<'_>,
        now: Timestamp,
    ) -> Result<(), Error> {
        let Origin { actor, trace } = origin;
        let order = &purchase.order;
        for command in &effects.commands {
            match command {
                Command::OrderCreated(_) if self.placed.contains(&order.order_id) => {
                    self.messages.push_opener(command, trace)?
                }
                _ => self.messages.push(command, trace)?,
            }
        }
        if let Some(cause) = effects.change {
            let event = OrderEvent::new(purchase.view(), cause, now);
            self.messages.push(&event, trace)?;
            self.events.push(event);
            let Order { order_id, version, status, reason, .. } = *order;
            self.versions.push(Version { order_id, version, status, reason, cause, actor: actor.cloned(), trace });
        }
        self.answered_claims.extend(effects.ended_claims);
        if effects.answered || effects.ends_exchange || !effects.given_up.is_empty() {
            for admission in &order.admissions {
                self.sale_updates.push(OrderUpdate {
                    customer: order.customer_id.clone(),
                    admission: admission.clone(),
                    verdict: effects.answered.then(|| verdict_on(order)),
                    given_up: effects.given_up.clone(),
                    ends_exchange: effects.ends_exchange,
                });
            }
        }
        Ok(())
    }
}

fn verdict_on(order: &Order) -> Verdict {
    match order.reason {
        None | Some(Reason::Requested | Reason::Expired) => Verdict::Approved,
        // Each of those options could have been had, only not with the others.
        Some(Reason::MixedCurrency) => Verdict::Rejected(Vec::new()),
        Some(_) => Verdict::Rejected(order.unavailable.clone()),
    }
}
