//! One order, with the provider's side of its payments.

use std::time::Duration;

use contracts::{Command, Line, OrderId, PaymentId, PaymentStatus, Quantity, Reply, ReservationId, Timestamp};
use order::{
    orders::rules::{Effects, Saga, Timing},
    payments::rules::{Finding, Inquiry, IntentState, inquiry, judge},
};
use uuid::Uuid;

const SECOND: Duration = Duration::from_secs(1);
const TIMING: Timing = Timing { hold: SECOND, resend_after: SECOND, payment_timeout: SECOND, recovery_after: SECOND };

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    Cancel,
    Confirm,
    HoldEnds,
    Expire,
    Resend,
    Pay,
    Recover,
    /// These name an attempt, which need not be the latest: its process may have been paused.
    SaveReference(usize),
    ReachProvider(usize, Card),
    /// With the client secret, a buyer can confirm until the PaymentIntent is cancelled.
    Authenticate(usize),
    RecordAnswer(usize),
    RecordLookUp(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Card {
    Good,
    Declined,
    NeedsAuthentication,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Attempt {
    request: Request,
    intent: IntentState,
    has_secret: bool,
    refunded: bool,
    /// What the request, and what recovery, has found out and not yet recorded.
    answer: Option<Finding>,
    looked_up: Option<Finding>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Request {
    Creating,
    Confirming,
    Over,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Buyer {
    pub saga: Saga,
    pub attempts: Vec<Attempt>,
    now: Timestamp,
}

fn payment_id(attempt: usize) -> PaymentId {
    PaymentId(Uuid::from_u128(attempt as u128))
}

impl Buyer {
    pub fn place(number: usize) -> (Self, Vec<Command>) {
        let (id, now) = (Uuid::from_u128(number as u128), Timestamp::UNIX_EPOCH);
        let lines = vec![Line { option_id: crate::warehouse::option(), quantity: Quantity::ONE }].try_into().unwrap();
        let (saga, effects) = Saga::place(OrderId(id), ReservationId(id), "ann".parse().unwrap(), &lines, TIMING, now);
        let mut buyer = Self { saga, attempts: Vec::new(), now };
        let commands = buyer.settle(Some(effects));
        (buyer, commands)
    }

    pub fn steps(&self, most_attempts: usize) -> Vec<Step> {
        let mut steps = vec![Step::Cancel, Step::HoldEnds, Step::Expire, Step::Resend, Step::Recover];
        steps.extend((self.attempts.len() < most_attempts).then_some(Step::Pay));
        steps.extend((most_attempts > 0).then_some(Step::Confirm));
        for (n, attempt) in self.attempts.iter().enumerate() {
            match attempt.request {
                Request::Creating => steps.push(Step::SaveReference(n)),
                Request::Confirming => steps.extend(
                    [Card::Good, Card::Declined, Card::NeedsAuthentication].map(|card| Step::ReachProvider(n, card)),
                ),
                Request::Over => {}
            }
            steps.extend((attempt.has_secret && attempt.is_open()).then_some(Step::Authenticate(n)));
            steps.extend(attempt.answer.is_some().then_some(Step::RecordAnswer(n)));
            steps.extend(attempt.looked_up.is_some().then_some(Step::RecordLookUp(n)));
        }
        steps
    }

    /// Returns the commands that it sends.
    pub fn take(&mut self, step: Step) -> Vec<Command> {
        let (saga, now) = (&mut self.saga, self.now);
        let mut learn = |n, finding: Option<Finding>| Some(saga.learn(payment_id(n), finding?, TIMING, now));
        let effects = match step {
            Step::RecordAnswer(n) => learn(n, self.attempts[n].answer.take()),
            Step::RecordLookUp(n) => learn(n, self.attempts[n].looked_up.take()),
            Step::Cancel => saga.cancel(true, TIMING, now).ok(),
            Step::Confirm => saga.confirm(TIMING, now).ok(),
            Step::Expire => Some(saga.expire(TIMING, now)),
            Step::Resend => Some(saga.resend(TIMING, now)),
            Step::Pay => saga.start_payment(payment_id(self.attempts.len()), None, TIMING, now).ok().inspect(|_| {
                self.attempts.push(Attempt::new());
            }),
            other => {
                self.outside_the_order(other);
                None
            }
        };
        self.settle(effects)
    }

    pub fn hear(&mut self, reply: &Reply) -> Vec<Command> {
        let effects = self.saga.hear(reply, TIMING, self.now);
        self.settle(effects)
    }

    /// Charges that have not been paid back.
    pub fn charges(&self) -> usize {
        self.attempts.iter().filter(|attempt| attempt.intent == IntentState::Succeeded && !attempt.refunded).count()
    }

    pub fn payment(&self) -> Option<PaymentStatus> {
        self.saga.order.payment.as_ref().map(|payment| payment.status)
    }

    fn outside_the_order(&mut self, step: Step) {
        match step {
            Step::HoldEnds => self.now = self.saga.order.hold_expires_at.unwrap_or(self.now),
            Step::Recover if self.saga.payment_due_at(TIMING, self.now).is_some() => self.recover(),
            Step::SaveReference(n) => {
                let may_confirm = self.saga.save_reference(payment_id(n), "pi");
                self.attempts[n].request = if may_confirm { Request::Confirming } else { Request::Over };
            }
            Step::ReachProvider(n, card) => self.attempts[n].confirm(card),
            Step::Authenticate(n) => self.attempts[n].intent = IntentState::Succeeded,
            _ => {}
        }
    }

    fn recover(&mut self) {
        let (order, attempt) = (&self.saga.order, self.attempts.last_mut().unwrap());
        let (payment, hold_is_over) = (order.payment.as_ref().unwrap(), order.hold_expires_at <= Some(self.now));
        attempt.looked_up = match inquiry(payment.status, payment.provider_reference.as_deref()) {
            Inquiry::Conclude(finding) => Some(finding),
            Inquiry::LookUp(_) => judge(attempt.intent.clone(), hold_is_over).or_else(|| {
                attempt.intent = IntentState::Canceled { code: None };
                judge(attempt.intent.clone(), hold_is_over)
            }),
            Inquiry::Refund(_) => {
                attempt.refunded = true;
                Some(Finding::Refunded)
            }
        };
    }

    /// Resets the counters and times that only pace the work, which would make the states endless.
    fn settle(&mut self, effects: Option<Effects>) -> Vec<Command> {
        let saga = &mut self.saga;
        (saga.order.version, saga.resends, saga.resend_at) = (0, 0, None);
        saga.awaiting.sort_unstable();
        if saga.order.hold_expires_at.is_none() {
            self.now = Timestamp::UNIX_EPOCH;
        }
        // So would findings that come too late. One is forgotten only once the rules have been seen to ignore it.
        for (n, attempt) in self.attempts.iter_mut().enumerate() {
            let is_open = saga
                .order
                .payment
                .as_ref()
                .is_some_and(|last| last.payment_id == payment_id(n) && last.status.is_open());
            for finding in [&mut attempt.answer, &mut attempt.looked_up].into_iter().filter(|_| !is_open) {
                finding
                    .take_if(|late| saga.clone().learn(payment_id(n), late.clone(), TIMING, self.now).change.is_none());
            }
        }
        effects.map_or(Vec::new(), |effects| effects.commands)
    }
}

impl Attempt {
    fn new() -> Self {
        let intent = IntentState::Open { code: None };
        Self { request: Request::Creating, intent, has_secret: false, refunded: false, answer: None, looked_up: None }
    }

    fn is_open(&self) -> bool {
        matches!(self.intent, IntentState::Open { .. } | IntentState::AwaitsCustomer { .. })
    }

    fn confirm(&mut self, card: Card) {
        self.request = Request::Over;
        match card {
            _ if !self.is_open() => {}
            Card::Good => self.intent = IntentState::Succeeded,
            Card::Declined => {}
            Card::NeedsAuthentication => {
                (self.intent, self.has_secret) = (IntentState::AwaitsCustomer { client_secret: String::new() }, true);
            }
        }
        // The adapter takes a decline as final.
        self.answer = judge(self.intent.clone(), false).or(Some(Finding::Failed { code: "not_completed".into() }));
    }
}
