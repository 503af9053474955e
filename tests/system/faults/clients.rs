//! Buyers who queue, order, pay, return units, cancel and claim coupons, and write down what they were told.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};

use super::{RESTOCKED, STOCK, Side, Stage};
use crate::harness::{Answer, Call, QUEUE, Replica, euros, id, items};

const GIVE_UP_AFTER: Duration = Duration::from_secs(4);
const RETRY_PAUSE: Duration = Duration::from_millis(250);
const CARDS: [(&str, u32); 5] = [
    ("pm_card_visa", 85),
    ("pm_card_chargeDeclined", 8),
    ("pm_card_authenticationRequired", 3),
    ("pm_sandbox_lost_success", 2),
    ("pm_sandbox_lost_failure", 2),
];

#[derive(Debug)]
pub enum Outcome {
    Ok(Value),
    Failed,
    /// The client gave up without learning whether it took effect.
    Unknown,
}

/// Each visit is by a customer of its own, so that whatever it made can be found without an id.
#[derive(Debug)]
pub struct Visit {
    pub customer: String,
    pub claim: Option<Outcome>,
    pub order: Outcome,
    pub payments: Vec<Outcome>,
    /// Of the results of external payments.
    pub reports: Vec<Outcome>,
    pub refunds: Vec<Outcome>,
    pub cancels: Vec<Outcome>,
    pub confirm: Option<Outcome>,
    pub hand_over: Option<Outcome>,
}

pub async fn run(stage: &Stage, seed: u64, number: u64, only_orders: bool) -> Vec<Visit> {
    let mut client = Client { stage, random: StdRng::seed_from_u64(seed << 16 | number) };
    let mut visits = Vec::new();
    while !stage.is_over.load(Relaxed) {
        stage.next_wave().await;
        let customer = format!("{number}-{}", visits.len());
        visits.push(if only_orders { client.short_visit(customer).await } else { client.visit(customer).await });
    }
    visits
}

impl Visit {
    fn with(customer: String, claim: Option<Outcome>, order: Outcome) -> Self {
        Self {
            customer,
            claim,
            order,
            payments: Vec::new(),
            reports: Vec::new(),
            refunds: Vec::new(),
            cancels: Vec::new(),
            confirm: None,
            hand_over: None,
        }
    }
}

struct Client<'a> {
    stage: &'a Stage,
    random: StdRng,
}

impl Client<'_> {
    async fn visit(&mut self, customer: String) -> Visit {
        let (who, mut claim) = (customer.clone(), None);
        if self.random.random_bool(0.15) {
            claim = Some(self.send(|to| to.post("/v1/coupon-policies/TEN/coupons").by(&who)).await);
        }
        let coupon = if let Some(Outcome::Ok(coupon)) = &claim { coupon["couponId"].clone() } else { Value::Null };
        let count = self.random.random_range(1..=2);
        let mut lines =
            Vec::from_iter(STOCK[..3].sample(&mut self.random, count).map(|(option, _)| (*option, count as i64)));
        if self.random.random_bool(0.1) && self.queue(&who).await {
            lines = vec![("QUEUED", 1)];
        }
        let wait = if self.random.random_bool(0.8) { "wait=2" } else { "wait=0" };
        let place =
            |to: &Replica| to.post("/v1/orders").by(&who).key("order").header("Prefer", wait).json(items(&lines));
        let mut visit = Visit::with(customer, claim, self.send(place).await);
        let Outcome::Ok(order) = &visit.order else { return visit };
        self.stage.orders.fetch_add(1, Relaxed);

        let path = |action| format!("/v1/orders/{}/{action}", id(order));
        // A second card is tried whatever came of the first, as an impatient buyer would.
        for attempt in 0..*[0, 0, 1, 1, 2].choose(&mut self.random).unwrap() {
            if self.random.random_bool(0.25) {
                let body = json!({"provider": "external", "couponId": coupon});
                let key = format!("{who}-external{attempt}");
                let started =
                    self.send(|to| to.post(&path("payments")).by_backend().key(&key).json(body.clone())).await;
                // Otherwise the backend falls silent, and leaves the payment to its sweep.
                if let (Outcome::Ok(paying), true) = (&started, self.random.random_bool(0.9)) {
                    let (result_path, result) = self.stage.outside.charge(&paying["payment"]);
                    let report = |to: &Replica| to.post(&result_path).by_backend().json(result.clone());
                    let (reported, cancel) = self.send_against_cancel(report, order).await;
                    if matches!(reported, Outcome::Ok(_)) {
                        self.stage.outside.mark_reported(&paying["payment"]);
                    }
                    visit.reports.push(reported);
                    visit.cancels.extend(cancel);
                }
                visit.payments.push(started);
                continue;
            }
            let card = CARDS.choose_weighted(&mut self.random, |card| card.1).unwrap().0;
            let body = json!({"paymentMethod": card, "couponId": coupon});
            let pay =
                |to: &Replica| to.post(&path("payments")).by(&who).key(&format!("pay{attempt}")).json(body.clone());
            visit.payments.push(self.send(pay).await);
        }
        let most_refunds = if visit.payments.is_empty() { 0 } else { 2 };
        for number in 0..self.random.random_range(0..=most_refunds) {
            let mut body = match self.random.random_bool(0.7) {
                true => items(&[(lines.choose(&mut self.random).unwrap().0, 1)]),
                false => json!({"amount": euros(self.random.random_range(1..1500))}),
            };
            let key = format!("{who}-refund{number}");
            body["reason"] = key.as_str().into();
            body["restock"] = self.random.random_bool(0.9).into();
            visit
                .refunds
                .push(self.send(|to| to.post(&path("refunds")).by_backend().key(&key).json(body.clone())).await);
        }
        // The scarce units must come back, or the fight for them would end early.
        if self.random.random_bool(if lines.iter().any(|line| RESTOCKED.contains(&line.0)) { 0.97 } else { 0.3 }) {
            visit.cancels.push(self.cancel(order).await);
        }
        visit
    }

    /// Most of these orders are left to expire.
    async fn short_visit(&mut self, customer: String) -> Visit {
        let lines = [(STOCK[..3].choose(&mut self.random).unwrap().0, 1)];
        let place = |to: &Replica| {
            to.post("/v1/orders").by(&customer).key("order").header("Prefer", "wait=2").json(items(&lines))
        };
        let mut visit = Visit::with(customer.clone(), None, self.send(place).await);
        let Outcome::Ok(order) = &visit.order else { return visit };
        self.stage.orders.fetch_add(1, Relaxed);
        if order["status"] != "APPROVED" {
            return visit;
        }

        let path = |action| format!("/v1/orders/{}/{action}", id(order));
        // The scarce units must come back, or the fight for them would end early.
        if self.random.random_bool(if lines[0].0 == "SCARCE" { 0.97 } else { 0.1 }) {
            visit.cancels.push(self.cancel(order).await);
        } else if self.random.random_bool(0.1) {
            let (confirm, cancel) = self.send_against_cancel(|to| to.post(&path("confirm")).by_backend(), order).await;
            if cancel.is_none() {
                visit.hand_over = Some(self.send(|to| to.post(&path("fulfil")).by_backend()).await);
            }
            visit.confirm = Some(confirm);
            visit.cancels.extend(cancel);
        }
        visit
    }

    async fn cancel(&mut self, order: &Value) -> Outcome {
        self.send(|to| to.post(&format!("/v1/orders/{}/cancel", id(order))).by_backend()).await
    }

    /// Sometimes the order is cancelled at the same moment. The second outcome is that cancel's.
    async fn send_against_cancel(
        &mut self,
        call: impl Fn(&Replica) -> Call,
        order: &Value,
    ) -> (Outcome, Option<Outcome>) {
        if self.random.random_bool(0.7) {
            return (self.send(call).await, None);
        }
        let mut colleague = Client { stage: self.stage, random: StdRng::seed_from_u64(self.random.random()) };
        let (outcome, cancel) = tokio::join!(self.send(call), colleague.cancel(order));
        (outcome, Some(cancel))
    }

    /// Returns whether the buyer is let in and means to order. Others leave the queue, or just go away.
    async fn queue(&mut self, who: &str) -> bool {
        let mut place = self.send(|to| to.post(QUEUE).by(who).json(items(&[("QUEUED", 1)]))).await;
        for _ in 0..3 {
            match &place {
                Outcome::Ok(told) if told["state"] == "ADMITTED" => return self.random.random_bool(0.95),
                Outcome::Ok(told) if told["state"] == "WAITING" => tokio::time::sleep(RETRY_PAUSE).await,
                _ => break,
            }
            place = self.send(|to| to.get(QUEUE).by(who)).await;
        }
        if matches!(place, Outcome::Ok(_)) && self.random.random_bool(0.9) {
            self.send(|to| to.delete(QUEUE).by(who)).await;
        }
        false
    }

    /// Retries under the same key on either replica, for a while. Some requests go to both replicas at once.
    async fn send(&mut self, call: impl Fn(&Replica) -> Call) -> Outcome {
        let replicas = self.stage.replicas(Side::Order);
        let ask =
            async |to: usize| tokio::time::timeout(GIVE_UP_AFTER, call(replicas[to]).attempt()).await.ok().flatten();
        let mut in_doubt = false;
        for _ in 0..self.random.random_range(1..=12) {
            let to = self.random.random_range(0..2);
            let answers = match self.random.random_bool(0.1) {
                true => Vec::from(<[_; 2]>::from(tokio::join!(ask(0), ask(1)))),
                false => vec![ask(to).await],
            };
            let outcomes = Vec::from_iter(answers.into_iter().map(outcome_of));
            in_doubt |= outcomes.iter().any(|outcome| matches!(outcome, Outcome::Unknown));
            let is_refused = outcomes.iter().any(|outcome| matches!(outcome, Outcome::Failed));
            if let Some(ok) = outcomes.into_iter().find(|outcome| matches!(outcome, Outcome::Ok(_))) {
                return ok;
            } else if is_refused {
                // An earlier copy that is stuck on its way may yet take effect.
                return if in_doubt { Outcome::Unknown } else { Outcome::Failed };
            }
            tokio::time::sleep(RETRY_PAUSE).await;
        }
        Outcome::Unknown
    }
}

fn outcome_of(answer: Option<Answer>) -> Outcome {
    let Some(Answer { status, body, text, .. }) = answer else { return Outcome::Unknown };
    match (status, body["code"].as_str().unwrap_or_default()) {
        (200..300, _) | (409, "already_issued") => Outcome::Ok(body),
        (503, "unavailable") | (409, "request_in_progress") => Outcome::Unknown,
        (402 | 409 | 503, _) | (403, "not_admitted") => Outcome::Failed,
        _ => panic!("no fault excuses this answer: {text}"),
    }
}
