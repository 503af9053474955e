//! New refunds, and what each pays back of an order's bill.

use contracts::{
    ChargeKind, Currency, Money, OptionId, OrderId, OrderLine, OrderStatus, PaymentId, ProviderName, RefundId,
    Timestamp,
};

use super::{
    Cause, Charged, Effects, OrderTiming, Payment, Purchase, Refund, Returning, Source,
    order::{Charge, Return, TooFew, lines_of},
};
use crate::{
    books::parts::{self, Part, sum_of},
    exchange_terms::{Fund, draw},
    providers::Failure,
    refund_ids,
};

/// For one chain of orders. Every reconciliation of a payment reads them all.
pub const MAX_REFUNDS: usize = 100;
/// For one order. Inventory takes 1,000 restores for a reservation, and a cancel may need 100 of them.
pub const MAX_RETURNED_LINES: usize = 900;

#[derive(Debug, Clone)]
pub struct RefundRequest {
    pub refund_id: RefundId,
    pub returning: Returning,
    /// All that is left of the charges of these kinds goes back too.
    pub charges: Vec<ChargeKind>,
    /// Without one, it is what was paid for the items and the charges.
    pub amount: Option<Money>,

    pub reason: String,
}

impl RefundRequest {
    pub fn is_empty(&self) -> bool {
        self.returning.items.is_empty()
            && self.charges.is_empty()
            && self.amount.is_none_or(|amount| amount.amount == 0)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RefundRefused {
    NotPaid,
    /// With the order's currency.
    OtherCurrency(Currency),
    /// With the units of the option that can still be returned.
    MoreThanBought(OptionId, i64),
    /// With what can still be refunded.
    MoreThanPaid(Money),
    TooMany,
    ExchangeInProgress(OrderId),
}

/// What is to be paid back, before it is known from which payments.
pub(super) struct NewRefund {
    pub refund_id: RefundId,
    pub source: Source,
    pub amount: i64,
    pub items: Vec<OrderLine>,
    pub restock: bool,
    pub reason: String,
}

impl Purchase {
    pub fn refunds(&self) -> impl Iterator<Item = &Refund> {
        self.refunds.iter().chain(self.refunds_of_late_charges.values().flatten())
    }

    pub fn refund(&self, id: RefundId) -> Option<&Refund> {
        self.refunds().find(|refund| refund.refund_id == id)
    }

    /// That refund, and those that were split from it.
    pub fn refund_and_its_splits(&self, id: RefundId) -> impl Iterator<Item = &Refund> {
        let splits = self.refunds.iter().filter(move |refund| refund.split_from == Some(id));
        self.refund(id).into_iter().chain(splits)
    }

    pub fn request_refund(
        &mut self,
        request: RefundRequest,
        timing: OrderTiming,
        now: Timestamp,
    ) -> Result<Effects, RefundRefused> {
        self.refund_with_charges(request.clone(), |charge| request.charges.contains(&charge.kind), timing, now)
    }

    /// All that is left of each charge that `goes_whole` is part of what the request names.
    pub(super) fn refund_with_charges(
        &mut self,
        request: RefundRequest,
        goes_whole: impl Fn(&Charge) -> bool,
        timing: OrderTiming,
        now: Timestamp,
    ) -> Result<Effects, RefundRefused> {
        let RefundRequest { refund_id, returning, charges, amount, reason } = request;
        let left = self.refundable()?;
        let planned = self.plan_returns(&returning)?;
        let share = self.paid_for(&returning.items, goes_whole);
        let amount = amount.unwrap_or(Money { amount: sum_of(&share), ..left });
        if !charges.is_empty() && planned.is_empty() && sum_of(&share) == 0 {
            return Err(RefundRefused::MoreThanPaid(Money { amount: 0, ..left }));
        }
        if amount.currency != left.currency {
            return Err(RefundRefused::OtherCurrency(left.currency));
        }
        if amount.amount > left.amount {
            return Err(RefundRefused::MoreThanPaid(left));
        }
        if self.chain().map(|purchase| purchase.refunds.len()).sum::<usize>() >= MAX_REFUNDS {
            return Err(RefundRefused::TooMany);
        }

        let restock = planned.iter().any(|planned| planned.restock);
        let (source, items) = (Source::Request, returning.items);
        self.add_refund(NewRefund { refund_id, source, amount: amount.amount, items, restock, reason }, &share, now);
        let returns = planned.into_iter().map(|planned| Return { refund_id: Some(refund_id), ..planned });
        Ok(self.order.record_returns(returns.collect(), Cause::RefundRequested, timing, now))
    }

    /// What is left to pay back, if some may be paid back now.
    pub(super) fn refundable(&self) -> Result<Money, RefundRefused> {
        let (OrderStatus::Paid, Some(left)) = (self.order.status, self.left_to_refund()) else {
            return Err(RefundRefused::NotPaid);
        };
        match self.order.open_exchange() {
            Some(open) => Err(RefundRefused::ExchangeInProgress(open.order_id)),
            None => Ok(left),
        }
    }

    pub(super) fn plan_returns(&self, returning: &Returning) -> Result<Vec<Return>, RefundRefused> {
        let planned = self.order.plan_returns(returning);
        let planned = planned.map_err(|TooFew(option, left)| RefundRefused::MoreThanBought(option, left))?;
        if lines_of(&self.order.returns).count() + returning.items.len() > MAX_RETURNED_LINES {
            return Err(RefundRefused::TooMany);
        }
        Ok(planned)
    }

    /// Whether it is still to be paid, and a dispute of its payment will keep it from that.
    pub fn is_stopped_by_dispute(&self, refund: &Refund) -> bool {
        refund.is_open() && self.payment_in_chain(refund.payment_id).is_some_and(Payment::is_disputed)
    }

    /// The buyer has been told that it failed, and may have paid again. The refund has the id of its payment.
    pub(super) fn refund_late_charge(&mut self, id: PaymentId, now: Timestamp) {
        let Some(payment) = self.payment(id) else { return };
        let new = Refund::new(RefundId(id.0), &payment.charged(), Source::LateCharge, payment.amount.amount, now);
        let reason = "The card was charged although the payment had failed".to_owned();
        let mut refund = Refund { reason, ..new };
        let was_confirmed =
            self.order.status == OrderStatus::Paid && self.paying_payment().is_some_and(Payment::is_manual);
        if was_confirmed {
            // This may be all the money that the shop has had, so a person decides.
            refund.fail(Failure::OrderConfirmed, now);
        }
        self.refunds_of_late_charges.insert(id, vec![refund]);
    }

    /// The refund of a cancel.
    pub(super) fn refund_the_rest(&mut self, refund_id: RefundId, restock: bool, now: Timestamp) {
        let Some(Money { amount: amount @ 1.., .. }) = self.left_to_refund() else { return };
        let reason = "The order was cancelled".to_owned();
        let refund = NewRefund { refund_id, source: Source::Cancel, amount, items: Vec::new(), restock, reason };
        self.add_refund(refund, &[], now);
    }

    /// Makes one refund for each payment that has to pay some of it. Their parts are first those that are `wanted`.
    pub(super) fn add_refund(&mut self, new: NewRefund, wanted: &[Part], now: Timestamp) {
        let NewRefund { refund_id: first_id, source, amount, mut items, restock, reason } = new;
        let funds = self.funds_left();
        let mut drawn = draw(funds.iter().copied(), amount);
        if drawn.is_empty() {
            drawn.extend(funds.first().map(|own| Fund { amount: 0, ..*own }));
        }
        let mut left = self.split_refunds();
        let mut parts = parts::take(&mut left, amount, wanted);
        for (nth, fund) in drawn.into_iter().enumerate() {
            let Some(payment) = self.payment_in_chain(fund.payment_id) else { continue };
            let charged = Charged { order_id: self.order.order_id, ..payment.charged() };
            let mut refund = Refund {
                split_from: (nth > 0).then_some(first_id),
                parts: parts::split_off(&mut parts, fund.amount),
                items: std::mem::take(&mut items),
                restock: restock && nth == 0,
                reason: reason.clone(),
                ..Refund::new(refund_ids::split_from(first_id, nth), &charged, source, fund.amount, now)
            };
            // Stripe would refuse it. A backend might send it, and its buyer would have the money twice.
            if payment.is_disputed() && refund.provider == ProviderName::External && refund.is_open() {
                refund.fail(Failure::Provider("charge_disputed".to_owned()), now);
            }
            self.refunds.push(refund);
        }
    }

    /// Gives new parts to each refund whose parts do not add up, because it was made at the provider or has shrunk.
    /// Returns what is then left of the bill.
    pub(super) fn split_refunds(&mut self) -> Vec<Part> {
        let mut left = self.left_of_bill();
        for refund in self.refunds.iter_mut().filter(|refund| !adds_up(refund)) {
            refund.parts = parts::take(&mut left, refund.amount.amount, &refund.parts);
        }
        left
    }

    /// What exchanges, and the refunds that have their parts, leave of the bill.
    pub(super) fn left_of_bill(&self) -> Vec<Part> {
        let mut left = self.bill();
        for credit in self.order.credits_given() {
            parts::deduct(&mut left, &credit.parts);
        }
        for refund in self.refunds.iter().filter(|refund| adds_up(refund)) {
            parts::deduct(&mut left, &refund.parts);
        }
        left
    }

    /// What has been paid for.
    pub fn bill(&self) -> Vec<Part> {
        self.paying_payment().map_or_else(Vec::new, |payment| self.order.bill(payment.coupon.as_ref()))
    }

    /// What was paid for the units that are `returning`, and all that is left of each charge that `goes_whole`.
    pub(super) fn paid_for(&self, returning: &[OrderLine], goes_whole: impl Fn(&Charge) -> bool) -> Vec<Part> {
        let mut share = self.order.share_of(&self.bill(), returning);
        let left = self.left_of_bill().into_iter().skip(self.order.items.len());
        for (charge, rest) in self.order.charges.iter().flatten().zip(left) {
            // A refund of the charge itself has taken the units' share too. Goodwill takes only a part, and lowers no share.
            let is_paid_back = rest.amount == 0 && share.iter().any(|part| part.place == rest.place);
            if !goes_whole(charge) && !is_paid_back {
                continue;
            }
            match share.iter_mut().find(|part| part.place == rest.place) {
                Some(part) => *part = rest,
                None => share.push(rest),
            }
        }
        share
    }
}

fn adds_up(refund: &Refund) -> bool {
    sum_of(&refund.parts) == refund.amount.amount
}
