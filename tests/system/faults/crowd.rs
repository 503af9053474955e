//! Buyers, and the staff who serve them. They do not wait for each other, and they write down what they were told.

use std::sync::atomic::Ordering::Relaxed;

use futures::{StreamExt, stream::FuturesUnordered};
use rand::{RngExt, seq::IndexedRandom};
use serde_json::{Value, json};

use super::{
    catalogue::{COUPON_POLICY, FOR_ANYONE, NEVER_SOLD_OUT, QUEUED, SHOW, coming_days},
    outside::TILL_METHOD,
    sending::{Client, Outcome, RETRY_PAUSE},
    stage::Stage,
    values::{number, text},
};
use crate::harness::{Call, Replica, id, items, merged, setting, won};

/// They come in every wave, and do all that there is to do.
const CLIENTS: u64 = 6;
/// Further ones, who come all at once as each fault strikes. They only buy, so their requests share batches.
const LEAST_RUSH: usize = 24;
/// The share of payments that are made at the till.
const TILL: f64 = 0.2;
const TILL_IN_A_RUSH: f64 = 0.75;
const CARDS: [(&str, u32); 5] = [
    ("pm_card_visa", 88),
    ("pm_card_chargeDeclined", 6),
    ("pm_card_authenticationRequired", 2),
    ("pm_sandbox_lost_success", 2),
    ("pm_sandbox_lost_failure", 2),
];
const TOSS_BEHAVIOURS: [(&str, u32); 6] = [
    ("works", 86),
    ("declined", 6),
    ("lost_success", 2),
    ("error_after_charge", 2),
    ("cancel_refused_once", 2),
    ("error_after_cancel", 2),
];

/// One buyer's few visits.
#[derive(Debug, Default)]
pub struct Customer {
    pub id: String,
    pub claim: Option<Outcome>,
    pub visits: Vec<Visit>,
    pub erasure: Option<Outcome>,
}

/// One order, and all that was asked about it.
#[derive(Debug)]
pub struct Visit {
    /// It is in the order's metadata, so that the order can be found without an id. An exchange adds [`EXCHANGE`].
    pub name: String,
    pub order: Outcome,
    pub payments: Vec<Outcome>,
    /// Of the results of external payments.
    pub reports: Vec<Outcome>,
    pub confirms: Vec<Outcome>,
    pub refunds: Vec<Outcome>,
    pub cancels: Vec<Outcome>,
    pub hand_over: Option<Outcome>,
}

pub const EXCHANGE: &str = "-exchange";

impl Visit {
    fn new(name: String, order: Outcome) -> Self {
        Self {
            name,
            order,
            payments: Vec::new(),
            reports: Vec::new(),
            confirms: Vec::new(),
            refunds: Vec::new(),
            cancels: Vec::new(),
            hand_over: None,
        }
    }

    /// The answers that show its order.
    pub fn orders_told(&self) -> impl Iterator<Item = &Value> {
        let changes = self.payments.iter().chain(&self.reports).chain(&self.confirms).chain(&self.cancels);
        [&self.order].into_iter().chain(changes).filter_map(Outcome::told)
    }
}

pub async fn run(stage: &Stage, seed: u64) -> Vec<Customer> {
    let shop = async |number| {
        let mut client = Client::new(stage, seed << 16 | number);
        let mut rushes = stage.rushes.subscribe();
        let mut customers = Vec::new();
        while stage.goes_on() {
            let id = format!("{number}-{}", customers.len());
            if number < CLIENTS {
                customers.push(client.be_customer(id).await);
            } else if rushes.changed().await.is_ok() && stage.goes_on() {
                customers.push(client.be_in_a_rush(id).await);
            }
        }
        customers
    };
    // Each round, of two faults, then brings its share of the paid orders.
    let rush = 2 * setting("FAULT_PAID_ORDERS", 0) / setting("FAULTS", 0).max(100);
    FuturesUnordered::from_iter((0..CLIENTS + rush.max(LEAST_RUSH) as u64).map(shop)).concat().await
}

fn path(order: &Value, action: &str) -> String {
    format!("/v1/orders/{}/{action}", id(order))
}

impl Client<'_> {
    async fn be_customer(&mut self, id: String) -> Customer {
        let stage = self.stage;
        let mut customer = Customer { id: id.clone(), ..Customer::default() };
        self.has_doubts = false;
        for number in 0..self.random.random_range(1..=4) {
            stage.next_wave().await;
            let _inside = stage.crowd_gate.read().await;
            if customer.claim.is_none() && self.happens(0.1) {
                let claims = format!("/v1/coupon-policies/{COUPON_POLICY}/coupons");
                customer.claim = Some(self.send(|to| to.post(&claims).by(&id)).await);
            }
            let claimed = customer.claim.as_ref().and_then(Outcome::told);
            let coupon = claimed.map_or(Value::Null, |coupon| coupon["couponId"].clone());
            customer.visits.extend(self.visit(&id, format!("{id}-{number}"), &coupon).await);
        }
        // A request that arrived after the erasure would be a new customer's.
        if !self.has_doubts && self.happens(0.05) {
            let _inside = stage.crowd_gate.read().await;
            let erase = |to: &Replica| to.post(&format!("/v1/customers/{id}/erase")).by_admin();
            customer.erasure = Some(self.send(|to| erase(to).json(json!({"force": true}))).await);
        }
        customer
    }

    async fn be_in_a_rush(&mut self, id: String) -> Customer {
        let _inside = self.stage.crowd_gate.read().await;
        let option = *NEVER_SOLD_OUT.choose(&mut self.random).unwrap();
        let mut visit = self.place(&id, id.clone(), &[(option, 1)], false).await;
        if let Some(order) = visit.order.told().cloned() {
            self.check_out(&mut visit, &order, &Value::Null, TILL_IN_A_RUSH).await;
        }
        Customer { id, visits: vec![visit], ..Customer::default() }
    }

    async fn place(&mut self, who: &str, name: String, lines: &[(&str, i64)], walks_away: bool) -> Visit {
        let metadata = json!({"visit": name, "walksAway": walks_away.to_string()});
        let date = *coming_days().choose(&mut self.random).unwrap();
        let body = merged(items(lines), json!({"date": date, "metadata": metadata}));
        let wait = if self.happens(0.9) { "wait=3" } else { "wait=0" };
        let place = |to: &Replica| to.post("/v1/orders").by(who).key(&name).header("Prefer", wait).json(body.clone());
        let placed = self.send(place).await;
        Visit::new(name, placed)
    }

    /// A second visit in the result is that of an exchange.
    async fn visit(&mut self, who: &str, name: String, coupon: &Value) -> Vec<Visit> {
        let lines = self.choose(who).await;
        let walks_away = self.happens(0.06);
        let mut visit = self.place(who, name, &lines, walks_away).await;
        let Some(order) = visit.order.told().filter(|_| !walks_away).cloned() else { return vec![visit] };

        let Some(paid) = self.check_out(&mut visit, &order, coupon, TILL).await else {
            if self.happens(0.5) {
                visit.cancels.push(self.cancel(&order).await);
            }
            return vec![visit];
        };
        let exchange = self.after_the_sale(&mut visit, &paid, &lines).await;
        [visit].into_iter().chain(exchange).collect()
    }

    async fn choose(&mut self, who: &str) -> Vec<(&'static str, i64)> {
        let queued = *QUEUED.choose(&mut self.random).unwrap();
        if self.happens(0.12) && self.queue(who, queued).await {
            return vec![(queued, 1)];
        }
        let count = self.random.random_range(1..=2);
        let wanted = FOR_ANYONE.sample_weighted(&mut self.random, count, |option| option.1).unwrap();
        wanted.map(|(option, _)| (*option, count as i64)).collect()
    }

    /// Returns whether the buyer is let in and means to order. Others leave the queue, or just go away.
    async fn queue(&mut self, who: &str, option: &str) -> bool {
        let queue = format!("/v1/sales/{option}/queue");
        let mut place = self.send(|to| to.post(&queue).by(who).json(items(&[(option, 1)]))).await;
        for _ in 0..3 {
            match place.told().map(|told| text(&told["state"])) {
                Some("ADMITTED") => return self.happens(0.95),
                Some("WAITING") => tokio::time::sleep(RETRY_PAUSE).await,
                _ => break,
            }
            place = self.send(|to| to.get(&queue).by(who)).await;
        }
        if place.told().is_some() && self.happens(0.9) {
            self.send(|to| to.delete(&queue).by(who)).await;
        }
        false
    }

    /// Returns the order once the buyer has been told that it is PAID.
    async fn check_out(&mut self, visit: &mut Visit, order: &Value, coupon: &Value, till: f64) -> Option<Value> {
        let order = self.await_inventory(order).await;
        if ["REJECTED", "CANCELED"].contains(&text(&order["status"])) {
            return None;
        }
        // The next way to pay is tried whatever has come of the last, as by an impatient buyer.
        for attempt in 0..3 {
            let key = format!("{}-pay{attempt}", visit.name);
            let coupon = if attempt == 0 { coupon } else { &Value::Null };
            match self.random.random_range(0..4) {
                _ if self.happens(till) => self.pay_at_the_till(visit, &order, coupon).await,
                0 => self.pay_at_toss(visit, &order, &key, coupon).await,
                1 => self.pay_externally(visit, &order, &key, coupon).await,
                _ => self.pay_at_stripe(visit, &order, &key, coupon).await,
            }
            let paid = visit.orders_told().find(|told| told["status"] == "PAID").cloned();
            if paid.is_some() && self.happens(0.97) {
                self.stage.paid_orders.fetch_add(1, Relaxed);
                return paid;
            }
        }
        None
    }

    /// The order as last seen. A few buyers try to pay while it is still PENDING.
    async fn await_inventory(&mut self, order: &Value) -> Value {
        let mut order = order.clone();
        let read = format!("/v1/orders/{}", id(&order));
        while order["status"] == "PENDING" && self.happens(0.97) {
            if let Outcome::Ok(now) = self.send(|to| to.get(&read).by_backend().header("Prefer", "wait=3")).await {
                order = now;
            }
        }
        order
    }

    async fn pay_as_buyer(&mut self, visit: &mut Visit, order: &Value, key: &str, body: Value) {
        let buyer = text(&order["customerId"]);
        let pay = |to: &Replica| to.post(&path(order, "payments")).by(buyer).key(key).json(body.clone());
        let paid = self.send_against_cancel(pay, order, &mut visit.cancels).await;
        visit.payments.push(paid);
    }

    async fn pay_at_stripe(&mut self, visit: &mut Visit, order: &Value, key: &str, coupon: &Value) {
        let card = CARDS.choose_weighted(&mut self.random, |card| card.1).unwrap().0;
        self.pay_as_buyer(visit, order, key, json!({"paymentMethod": card, "couponId": coupon})).await;
    }

    async fn pay_at_toss(&mut self, visit: &mut Visit, order: &Value, key: &str, coupon: &Value) {
        let query = coupon.as_str().map_or(String::new(), |coupon| format!("?couponId={coupon}"));
        let quote = path(order, &format!("quote{query}"));
        let Outcome::Ok(quote) = self.send(|to| to.get(&quote).by_backend()).await else { return };
        let behaviour = TOSS_BEHAVIOURS.choose_weighted(&mut self.random, |behaviour| behaviour.1).unwrap().0;
        let due = number(&quote["due"]["amount"]).max(100);
        let attempt = self.stage.provider.toss_window(order, due, behaviour).await;
        self.stage.toss_attempts.lock().unwrap().push(attempt.clone());
        self.pay_as_buyer(visit, order, key, merged(attempt, json!({"couponId": coupon}))).await;
    }

    async fn pay_externally(&mut self, visit: &mut Visit, order: &Value, key: &str, coupon: &Value) {
        let body = json!({"provider": "external", "couponId": coupon});
        let started = self.send(|to| to.post(&path(order, "payments")).by_backend().key(key).json(body.clone())).await;
        // Otherwise the backend falls silent, and leaves the payment to its sweep.
        if let (Some(paying), true) = (started.told(), self.happens(0.9))
            && let Some((result_path, result)) = self.stage.outside.charge(&paying["payment"])
        {
            let report = |to: &Replica| to.post(&result_path).by_backend().json(result.clone());
            let reported = self.send_against_cancel(report, order, &mut visit.cancels).await;
            if reported.told().is_some() {
                self.stage.outside.mark_reported(&paying["payment"]);
            }
            visit.reports.push(reported);
        }
        visit.payments.push(started);
    }

    async fn pay_at_the_till(&mut self, visit: &mut Visit, order: &Value, coupon: &Value) {
        let body = json!({"method": TILL_METHOD, "couponId": coupon});
        let confirm = |to: &Replica| to.post(&path(order, "confirm")).by_backend().json(body.clone());
        let confirmed = self.send_against_cancel(confirm, order, &mut visit.cancels).await;
        visit.confirms.push(confirmed);
    }

    /// Returns the visit of an exchange, if there is one.
    async fn after_the_sale(&mut self, visit: &mut Visit, order: &Value, lines: &[(&str, i64)]) -> Option<Visit> {
        let name = visit.name.clone();
        if self.happens(0.2) {
            let key = format!("{name}-fulfil");
            visit.hand_over = Some(self.send(|to| to.post(&path(order, "fulfil")).by_backend().key(&key)).await);
        }
        match self.random.random_range(0..100) {
            0..6 => return Some(self.exchange(visit, order, lines[0].0).await),
            6..18 => {
                for _ in 0..self.random.random_range(1..=2) {
                    self.refund(visit, order, lines).await;
                }
            }
            18..26 => visit.cancels.push(self.cancel(order).await),
            26..32 if order["payment"]["provider"] == "stripe" => self.dispute(visit, order, lines).await,
            _ => {}
        }
        None
    }

    async fn refund(&mut self, visit: &mut Visit, order: &Value, lines: &[(&str, i64)]) {
        let mut body = match self.happens(0.7) {
            true => items(&[(lines.choose(&mut self.random).unwrap().0, 1)]),
            false => json!({"amount": won(self.random.random_range(1..6000))}),
        };
        let key = format!("{}-refund{}", visit.name, visit.refunds.len());
        body["reason"] = key.as_str().into();
        body["restock"] = self.happens(0.9).into();
        let refund = |to: &Replica| to.post(&path(order, "refunds")).by_backend().key(&key).json(body.clone());
        let refunded = self.send_against_cancel(refund, order, &mut visit.cancels).await;
        visit.refunds.push(refunded);
    }

    async fn exchange(&mut self, first: &mut Visit, order: &Value, old: &str) -> Visit {
        let new = FOR_ANYONE.choose(&mut self.random).unwrap().0;
        let body = merged(items(&[(new, 1)]), json!({"return": items(&[(old, 1)])["items"], "restock": true}));
        let name = format!("{}{EXCHANGE}", first.name);
        let exchange = |to: &Replica| {
            to.post(&path(order, "exchanges")).by_backend().key(&name).header("Prefer", "wait=2").json(body.clone())
        };
        let placed = self.send_against_cancel(exchange, order, &mut first.cancels).await;
        let mut visit = Visit::new(name, placed);
        if let Some(new) = visit.order.told().cloned() {
            if new["status"] != "PAID" {
                self.check_out(&mut visit, &new, &Value::Null, TILL).await;
            }
            if self.happens(0.3) {
                visit.cancels.push(self.cancel(&new).await);
            }
        }
        visit
    }

    /// The shop loses only a dispute after which it will owe no refund.
    async fn dispute(&mut self, visit: &mut Visit, order: &Value, lines: &[(&str, i64)]) {
        let provider = &self.stage.provider;
        let dispute = provider.dispute(order, "").await;
        let may_be_refunded = !visit.cancels.is_empty() || lines.iter().any(|line| line.0 == SHOW);
        if !may_be_refunded && self.happens(0.5) {
            provider.decide(&dispute, "losing_evidence").await;
            return;
        }
        visit.cancels.push(self.cancel(order).await);
        self.stage.next_wave().await;
        provider.decide(&dispute, "winning_evidence").await;
    }

    async fn cancel(&mut self, order: &Value) -> Outcome {
        self.send(|to| to.post(&path(order, "cancel")).by_backend().json(json!({"restock": true}))).await
    }

    /// Sometimes a colleague cancels the order at the same moment.
    async fn send_against_cancel(
        &mut self,
        call: impl Fn(&Replica) -> Call,
        order: &Value,
        cancels: &mut Vec<Outcome>,
    ) -> Outcome {
        if self.happens(0.95) {
            return self.send(call).await;
        }
        let mut colleague = Client::new(self.stage, self.random.random());
        let (outcome, cancel) = tokio::join!(self.send(call), colleague.cancel(order));
        cancels.push(cancel);
        outcome
    }
}
