//! An order's states, and the commands that each change sends to inventory.
//!
//! ```text
//! PENDING ─▶ APPROVED ─▶ PAID        PENDING ─▶ REJECTED        PENDING, APPROVED, PAID ─▶ CANCELED
//! ```
//!
//! The ways into and out of PAYING are in [`crate::payments::rules`].

use std::time::Duration;

use contracts::{
    Command, CustomerId, EventId, Item, Line, Lines, Message, Order, OrderCreated, OrderId, OrderStatus, Outcome,
    PaymentStatus, Reason, Reply, ReservationId, StockCommit, StockRestore, Timestamp,
};
use waiting_room::gate::Admission;

/// The pause between resends doubles this many times.
const BACKOFF_STEPS: i32 = 3;

#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub hold: Duration,
    pub resend_after: Duration,
    pub payment_timeout: Duration,
    pub recovery_after: Duration,
}

impl Timing {
    /// When a payment that is still STARTED is taken to have lost its process. Being wrong about that is safe.
    pub fn payment_overdue(self) -> Duration {
        self.payment_timeout + Duration::from_secs(2)
    }
}

/// An order, and what it is waiting to hear from inventory.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Saga {
    pub order: Order,
    /// The commands that have had no reply. A reply to any other is a repeat.
    pub awaiting: Vec<EventId>,
    pub resend_at: Option<Timestamp>,
    pub resends: i32,
    pub admission: Option<Admission>,
}

contracts::names! {
    /// What made a version of an order.
    pub enum Cause {
        Placed = "PLACED",
        StockReserved = "STOCK_RESERVED",
        StockRefused = "STOCK_REFUSED",
        CancelRequested = "CANCEL_REQUESTED",
        HoldExpired = "HOLD_EXPIRED",
        Confirmed = "CONFIRMED",
        PaymentStarted = "PAYMENT_STARTED",
        PaymentActionRequired = "PAYMENT_ACTION_REQUIRED",
        PaymentUnknown = "PAYMENT_UNKNOWN",
        PaymentSucceeded = "PAYMENT_SUCCEEDED",
        PaymentFailed = "PAYMENT_FAILED",
        Refunded = "REFUNDED",
        RefundFailed = "REFUND_FAILED",
        RefundRetried = "REFUND_RETRIED",
    }
}

/// What must be written together with the saga.
#[derive(Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Effects {
    /// Set if the order has a new version.
    pub change: Option<Cause>,
    pub commands: Vec<Command>,
    /// Inventory's verdict has just come.
    pub answered: bool,
    /// The order has just been rejected or cancelled.
    pub given_up: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refused {
    NotPayable,
    PaymentInProgress,
    /// Only the shop may cancel an order that is paid.
    Paid,
}

impl Saga {
    pub fn place(
        order_id: OrderId,
        reservation_id: ReservationId,
        customer_id: CustomerId,
        lines: &Lines,
        timing: Timing,
        now: Timestamp,
    ) -> (Self, Effects) {
        let item = |line: &Line| Item { option_id: line.option_id.clone(), quantity: line.quantity, unit_price: None };
        let order = Order {
            order_id,
            reservation_id,
            customer_id,
            status: OrderStatus::Pending,
            reason: None,
            version: 1,
            items: lines.iter().map(item).collect(),
            total: None,
            payment: None,
            placed_at: now,
            hold_expires_at: None,
        };
        let mut saga = Self { order, awaiting: Vec::new(), resend_at: None, resends: 0, admission: None };
        let commands = saga.send(saga.sent_on_becoming(OrderStatus::Pending), timing, now);
        (saga, Effects { change: Some(Cause::Placed), commands, ..Effects::default() })
    }

    /// Returns `None` for a reply that this order is not waiting for.
    pub fn hear(&mut self, reply: &Reply, timing: Timing, now: Timestamp) -> Option<Effects> {
        let index = self.awaiting.iter().position(|id| *id == reply.command_id)?;
        let is_verdict = matches!(reply.outcome, Outcome::OrderApproved { .. } | Outcome::OrderRejected { .. });
        if is_verdict != (reply.command_id == EventId::deduct(self.order.order_id)) {
            return None;
        }
        self.awaiting.remove(index);
        if self.awaiting.is_empty() {
            (self.resend_at, self.resends) = (None, 0);
        }
        let effects = match (&reply.outcome, self.order.status) {
            (Outcome::OrderApproved { items, total }, OrderStatus::Pending) => {
                for item in &mut self.order.items {
                    item.unit_price =
                        items.iter().find(|line| line.option_id == item.option_id).map(|line| line.unit_price);
                }
                self.order.total = Some(*total);
                let of_sale = self.admission.as_ref().and_then(|admission| admission.hold_seconds);
                self.order.hold_expires_at =
                    Some(now + of_sale.map_or(timing.hold, |seconds| Duration::from_secs(seconds as u64)));
                self.change(OrderStatus::Approved, None, Cause::StockReserved, Vec::new())
            }
            (Outcome::OrderRejected { reason }, OrderStatus::Pending) => {
                self.change(OrderStatus::Rejected, Some(*reason), Cause::StockRefused, Vec::new())
            }
            // The stock was taken for an order that is gone. These restores have the ids of those that the cancel
            // sent, so the stock comes back once.
            (Outcome::OrderApproved { .. }, OrderStatus::Canceled) => {
                Effects { commands: self.send(self.restores(), timing, now), ..Effects::default() }
            }
            _ => Effects::default(),
        };
        Some(Effects { answered: is_verdict, ..effects })
    }

    pub fn cancel(&mut self, by_shop: bool, timing: Timing, now: Timestamp) -> Result<Effects, Refused> {
        match self.order.status {
            OrderStatus::Canceled | OrderStatus::Rejected => Ok(Effects::default()),
            OrderStatus::Paying => Err(Refused::PaymentInProgress),
            OrderStatus::Paid if !by_shop => Err(Refused::Paid),
            OrderStatus::Pending | OrderStatus::Approved | OrderStatus::Paid => {
                if let Some(payment) =
                    self.order.payment.as_mut().filter(|paid| paid.status == PaymentStatus::Succeeded)
                {
                    let was_charged = payment.amount.amount > 0;
                    payment.status = if was_charged { PaymentStatus::Refunding } else { PaymentStatus::Refunded };
                }
                Ok(self.release(Reason::Requested, Cause::CancelRequested, timing, now))
            }
        }
    }

    pub fn confirm(&mut self, timing: Timing, now: Timestamp) -> Result<Effects, Refused> {
        match self.order.status {
            OrderStatus::Paid => Ok(Effects::default()),
            OrderStatus::Approved if !self.hold_is_over(now) => Ok(self.sell(Cause::Confirmed, timing, now)),
            _ => Err(Refused::NotPayable),
        }
    }

    pub fn expire(&mut self, timing: Timing, now: Timestamp) -> Effects {
        if self.order.status == OrderStatus::Approved && self.hold_is_over(now) {
            self.release(Reason::Expired, Cause::HoldExpired, timing, now)
        } else {
            Effects::default()
        }
    }

    /// The unanswered commands once more, under the same ids.
    pub fn resend(&mut self, timing: Timing, now: Timestamp) -> Effects {
        let all = [self.deduct(), self.commit()].into_iter().chain(self.restores());
        let commands = Vec::from_iter(all.filter(|command| self.awaiting.contains(&command.event_id())));
        if !commands.is_empty() {
            self.resends = (self.resends + 1).min(BACKOFF_STEPS);
            self.resend_at = Some(now + timing.resend_after * (1 << self.resends));
        }
        Effects { commands, ..Effects::default() }
    }

    /// The commands that go to inventory when the order takes on `status`.
    pub fn sent_on_becoming(&self, status: OrderStatus) -> Vec<Command> {
        match status {
            OrderStatus::Pending => vec![self.deduct()],
            OrderStatus::Paid => vec![self.commit()],
            OrderStatus::Canceled => self.restores(),
            OrderStatus::Approved | OrderStatus::Paying | OrderStatus::Rejected => Vec::new(),
        }
    }

    pub(crate) fn hold_is_over(&self, now: Timestamp) -> bool {
        self.order.hold_expires_at.is_some_and(|end| end <= now)
    }

    pub(crate) fn release(&mut self, reason: Reason, cause: Cause, timing: Timing, now: Timestamp) -> Effects {
        self.order.hold_expires_at = None;
        let commands = self.send(self.sent_on_becoming(OrderStatus::Canceled), timing, now);
        self.change(OrderStatus::Canceled, Some(reason), cause, commands)
    }

    pub(crate) fn sell(&mut self, cause: Cause, timing: Timing, now: Timestamp) -> Effects {
        self.order.hold_expires_at = None;
        let commands = self.send(self.sent_on_becoming(OrderStatus::Paid), timing, now);
        self.change(OrderStatus::Paid, None, cause, commands)
    }

    pub(crate) fn change(
        &mut self,
        status: OrderStatus,
        reason: Option<Reason>,
        cause: Cause,
        commands: Vec<Command>,
    ) -> Effects {
        let given_up = status != self.order.status && matches!(status, OrderStatus::Rejected | OrderStatus::Canceled);
        (self.order.status, self.order.reason) = (status, reason);
        self.order.version += 1;
        Effects { change: Some(cause), commands, answered: false, given_up }
    }

    fn send(&mut self, commands: Vec<Command>, timing: Timing, now: Timestamp) -> Vec<Command> {
        for command in &commands {
            if !self.awaiting.contains(&command.event_id()) {
                self.awaiting.push(command.event_id());
            }
        }
        (self.resend_at, self.resends) = (Some(now + timing.resend_after), 0);
        commands
    }

    fn deduct(&self) -> Command {
        let Order { order_id, reservation_id, placed_at, .. } = self.order;
        let line = |item: &Item| Line { option_id: item.option_id.clone(), quantity: item.quantity };
        let items =
            Vec::from_iter(self.order.items.iter().map(line)).try_into().expect("the items were made from Lines");
        Command::OrderCreated(OrderCreated {
            event_id: EventId::deduct(order_id),
            order_id,
            reservation_id,
            placed_at,
            items,
        })
    }

    fn commit(&self) -> Command {
        let Order { order_id, reservation_id, .. } = self.order;
        Command::StockCommit(StockCommit { event_id: EventId::commit(order_id), order_id, reservation_id })
    }

    fn restores(&self) -> Vec<Command> {
        let Order { order_id, reservation_id, .. } = self.order;
        let restore = |item: &Item| StockRestore {
            event_id: EventId::restore(order_id, &item.option_id),
            option_id: item.option_id.clone(),
            quantity: item.quantity,
            order_id: Some(order_id),
            reservation_id,
        };
        self.order.items.iter().map(restore).map(Command::StockRestore).collect()
    }
}
