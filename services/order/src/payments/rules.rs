//! How a payment moves, and its order with it.
//!
//! ```text
//! STARTED ─▶ UNKNOWN ─▶ ACTION_REQUIRED ─▶ SUCCEEDED ─▶ REFUNDING ─▶ REFUNDED
//!    each of these three may also skip ahead, or end as FAILED
//! ```
//!
//! While a payment is open its order is PAYING, which neither expires nor can be cancelled.

use contracts::{CouponId, Money, OrderStatus, Payment, PaymentId, PaymentStatus, Reason, Timestamp};

use crate::orders::rules::{Cause, Effects, Refused, Saga, Timing};

/// What has been found out about a payment. It may be stale by the time that it is applied.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Finding {
    /// No answer, or one that is not final.
    InDoubt,
    ActionRequired {
        client_secret: String,
    },
    Charged,
    /// The provider has not charged, and now never will.
    Failed {
        code: String,
    },
    /// No PaymentIntent had been saved, and one that is not saved is never confirmed.
    NeverConfirmed,
    Refunded,
    RefundFailed {
        code: String,
    },
}

impl Saga {
    /// The total, if the order can be paid now.
    pub fn payable(&self, now: Timestamp) -> Result<Money, Refused> {
        match (self.order.status, self.order.total) {
            (OrderStatus::Paying, _) => Err(Refused::PaymentInProgress),
            (OrderStatus::Approved, Some(total)) if !self.hold_is_over(now) => Ok(total),
            _ => Err(Refused::NotPayable),
        }
    }

    /// `coupon` comes with its discount, which is at most the total.
    pub fn start_payment(
        &mut self,
        payment_id: PaymentId,
        coupon: Option<(CouponId, Money)>,
        timing: Timing,
        now: Timestamp,
    ) -> Result<Effects, Refused> {
        let total = self.payable(now)?;
        let (coupon_id, discount) = coupon.unzip();
        let amount = Money { amount: total.amount - discount.map_or(0, |off| off.amount), ..total };
        let status = if amount.amount == 0 { PaymentStatus::Succeeded } else { PaymentStatus::Started };
        self.order.payment = Some(Payment {
            payment_id,
            status,
            amount,
            coupon_id,
            discount,
            provider_reference: None,
            client_secret: None,
            failure_code: None,
        });
        Ok(match status {
            PaymentStatus::Succeeded => self.sell(Cause::PaymentSucceeded, timing, now),
            _ => self.change(OrderStatus::Paying, None, Cause::PaymentStarted, Vec::new()),
        })
    }

    /// Returns whether the PaymentIntent may be confirmed, once this is committed.
    pub fn save_reference(&mut self, id: PaymentId, reference: &str) -> bool {
        let open = self.latest(id).filter(|payment| payment.status.is_open());
        open.map(|payment| payment.provider_reference = Some(reference.to_owned())).is_some()
    }

    /// A finding that is a repeat, or that a later one has overtaken, changes nothing.
    pub fn learn(&mut self, id: PaymentId, finding: Finding, timing: Timing, now: Timestamp) -> Effects {
        use PaymentStatus::*;
        let Some(payment) = self.latest(id) else { return Effects::default() };
        let (status, client_secret, failure_code, cause) = match (payment.status, finding) {
            (Started, Finding::InDoubt) => (Unknown, None, None, Cause::PaymentUnknown),
            (Started | Unknown, Finding::ActionRequired { client_secret }) => {
                (ActionRequired, Some(client_secret), None, Cause::PaymentActionRequired)
            }
            (Started | Unknown | ActionRequired, Finding::Charged) => (Succeeded, None, None, Cause::PaymentSucceeded),
            (Started | Unknown | ActionRequired, Finding::Failed { code }) => {
                (Failed, None, Some(code), Cause::PaymentFailed)
            }
            (Unknown, Finding::NeverConfirmed) if payment.provider_reference.is_none() => {
                (Failed, None, Some("not_completed".into()), Cause::PaymentFailed)
            }
            (Refunding, Finding::Refunded) => (Refunded, None, None, Cause::Refunded),
            // A bank can send back a refund that the provider had reported as done.
            (Refunding | Refunded, Finding::RefundFailed { code }) if payment.failure_code.is_none() => {
                (Refunding, None, Some(code), Cause::RefundFailed)
            }
            _ => return Effects::default(),
        };
        (payment.status, payment.client_secret, payment.failure_code) = (status, client_secret, failure_code);
        match status {
            Succeeded => self.sell(cause, timing, now),
            Failed if self.hold_is_over(now) => self.release(Reason::Expired, cause, timing, now),
            Failed => self.change(OrderStatus::Approved, None, cause, Vec::new()),
            _ => self.change(self.order.status, self.order.reason, cause, Vec::new()),
        }
    }

    /// Gives a refund that has failed another try.
    pub fn retry_refund(&mut self, id: PaymentId) -> Effects {
        let refunding = self.latest(id).filter(|payment| payment.status == PaymentStatus::Refunding);
        match refunding.and_then(|payment| payment.failure_code.take()) {
            Some(_) => self.change(self.order.status, self.order.reason, Cause::RefundRetried, Vec::new()),
            None => Effects::default(),
        }
    }

    /// When recovery should first look at the payment, if it has just changed.
    pub fn payment_due_at(&self, timing: Timing, now: Timestamp) -> Option<Timestamp> {
        let payment = self.order.payment.as_ref()?;
        match payment.status {
            PaymentStatus::Started => Some(now + timing.payment_overdue()),
            PaymentStatus::Unknown => Some(now + timing.recovery_after),
            PaymentStatus::ActionRequired => self.order.hold_expires_at.min(Some(now + timing.recovery_after)),
            PaymentStatus::Refunding if payment.failure_code.is_none() => Some(now),
            _ => None,
        }
    }

    fn latest(&mut self, id: PaymentId) -> Option<&mut Payment> {
        self.order.payment.as_mut().filter(|payment| payment.payment_id == id)
    }
}

/// What recovery does about a payment that is due.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Inquiry<'a> {
    /// The provider need not be asked.
    Conclude(Finding),
    /// Read this PaymentIntent, and [`judge`] it.
    LookUp(&'a str),
    Refund(&'a str),
}

pub fn inquiry(status: PaymentStatus, reference: Option<&str>) -> Inquiry<'_> {
    match (status, reference) {
        (PaymentStatus::Started, _) => Inquiry::Conclude(Finding::InDoubt),
        (_, None) => Inquiry::Conclude(Finding::NeverConfirmed),
        (status, Some(reference)) if status.is_open() => Inquiry::LookUp(reference),
        (_, Some(reference)) => Inquiry::Refund(reference),
    }
}

/// A PaymentIntent's state, as far as it matters here.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum IntentState {
    /// It could still be confirmed. `code` says why an attempt failed, if there was one.
    Open {
        code: Option<String>,
    },
    AwaitsCustomer {
        client_secret: String,
    },
    Processing,
    Succeeded,
    Canceled {
        code: Option<String>,
    },
}

/// What `state` proves. `None` means that the PaymentIntent must be cancelled first: while it can be confirmed, by a
/// request that is stuck on its way or by a buyer who has the client secret, giving up on it could lose a charge.
pub fn judge(state: IntentState, hold_is_over: bool) -> Option<Finding> {
    match state {
        IntentState::Open { .. } => None,
        IntentState::AwaitsCustomer { .. } if hold_is_over => None,
        IntentState::AwaitsCustomer { client_secret } => Some(Finding::ActionRequired { client_secret }),
        IntentState::Processing => Some(Finding::InDoubt),
        IntentState::Succeeded => Some(Finding::Charged),
        IntentState::Canceled { code } => {
            Some(Finding::Failed { code: code.unwrap_or_else(|| "not_completed".into()) })
        }
    }
}

#[cfg(test)]
mod tests {
    use uuid::Uuid;

    use super::*;
    use crate::orders::tests::{TIMING, approved, at};

    const ID: PaymentId = PaymentId(Uuid::from_u128(7));

    fn unknown() -> Saga {
        let mut saga = approved();
        let _ = saga.start_payment(ID, None, TIMING, at(1)).unwrap();
        let _ = saga.learn(ID, Finding::InDoubt, TIMING, at(2));
        saga
    }

    #[test]
    fn an_open_payment_keeps_its_order_past_the_hold() {
        let mut saga = unknown();
        assert_eq!(saga.expire(TIMING, at(9999)), Effects::default());
        assert_eq!(saga.cancel(true, TIMING, at(9999)), Err(Refused::PaymentInProgress));
        assert_eq!(saga, unknown());
    }

    #[test]
    fn a_failure_reopens_the_order_only_while_its_hold_lasts() {
        for (second, status) in [(899, OrderStatus::Approved), (900, OrderStatus::Canceled)] {
            let mut saga = unknown();
            let _ = saga.learn(ID, Finding::NeverConfirmed, TIMING, at(second));
            assert_eq!(saga.order.status, status);
        }
    }

    #[test]
    fn saving_the_reference_and_giving_up_for_lack_of_one_exclude_each_other() {
        let mut saved_first = unknown();
        assert!(saved_first.save_reference(ID, "pi_1"));
        assert_eq!(saved_first.learn(ID, Finding::NeverConfirmed, TIMING, at(3)), Effects::default());

        let mut given_up = unknown();
        let _ = given_up.learn(ID, Finding::NeverConfirmed, TIMING, at(3));
        assert!(!given_up.save_reference(ID, "pi_1"));
    }

    #[test]
    fn a_finding_about_an_earlier_attempt_leaves_the_next_one_alone() {
        let mut saga = unknown();
        let _ = saga.learn(ID, Finding::NeverConfirmed, TIMING, at(3));
        let _ = saga.start_payment(PaymentId(Uuid::from_u128(8)), None, TIMING, at(4)).unwrap();
        assert_eq!(saga.learn(ID, Finding::Failed { code: "late".into() }, TIMING, at(5)), Effects::default());
    }
}
