//! What people can see, under the names that the naive shop gives it.

use std::collections::{BTreeMap, HashMap};

use chrono::SecondsFormat;
use futures::future::join_all;
use itertools::Itertools;
use serde_json::{Value, json};

use super::{RealShop, number, text};
use crate::{
    harness::{Provider, World, id, list, until},
    reference::{
        actions::Number,
        catalogue::{Buyer, Good},
        naive::{Facts, Shop},
    },
};

const ALL_TIME: &str = "/v1/takings?from=1970-01-01&to=9998-12-31&timeZone=UTC";

/// The books of the whole world, which many shops can be held against.
pub struct Ledger {
    /// By order.
    entries: HashMap<String, Vec<Value>>,
    takings_by_option: Vec<Value>,
}

impl RealShop<'_> {
    /// Waits until this shop's commands are answered, its payments decided, and the providers' refunds paid.
    pub async fn settle(&self) {
        let ids: Vec<_> = self.orders.values().map(id).collect();
        let own = format!("order_id = ANY ('{{{}}}')", ids.join(","));
        let work = format!(
            "(SELECT FROM orders WHERE {own} AND resend_at IS NOT NULL
              UNION ALL SELECT FROM payments WHERE {own} AND due_at IS NOT NULL AND provider IN ('stripe', 'toss')
              UNION ALL SELECT FROM refunds JOIN payments USING (payment_id)
                        WHERE refunds.{own} AND refunds.status = 'PENDING' AND payments.provider IN ('stripe', 'toss')
             ) AS work"
        );
        until("the shop has no work left", async || self.world.count_in_order_db(&work).await == 0).await;
        self.world.level_is_known(&self.id(Good::Poster)).await;
        until("the waiting room has promised what it can", async || {
            let sale = self.get(&self.sale(Good::Poster)).await;
            let line = &sale["lines"][0];
            number(&line["claimed"]) == number(&sale["admitted"])
                && (number(&line["waiting"]) == 0 || number(&line["claimed"]) >= number(&line["available"]))
        })
        .await;
    }

    /// It has the transactions since this shop was opened.
    pub async fn ledger(&self) -> Ledger {
        let since = self.opened_at.to_rfc3339_opts(SecondsFormat::Secs, true);
        let entries = self.world.all(&format!("/v1/transactions?from={since}")).await;
        let takings = self.get(&format!("{ALL_TIME}&by=option")).await;
        Ledger {
            entries: entries.into_iter().into_group_map_by(|entry| text(&entry["orderId"]).to_owned()),
            takings_by_option: list(&takings["rows"]).cloned().collect(),
        }
    }

    pub async fn differences_from(&mut self, naive: &Shop, ledger: &Ledger) -> Vec<String> {
        let (mut facts, refunds) = (self.stock().await, self.look_again().await);
        facts.add_all(refunds);
        facts.add_all(self.takings(ledger, naive.knows_its_takings()));
        for (step, order) in &self.orders {
            self.describe(&format!("order {step}"), order, &mut facts).await;
        }
        naive.facts().differences(&facts)
    }

    /// Reads its orders, and what staff owe. Returns the facts about its refunds.
    pub async fn look_again(&mut self) -> Facts {
        let orders = join_all(self.orders.values().map(|order| self.world.read(order))).await;
        self.orders.values_mut().zip(orders).for_each(|(known, now)| *known = now);
        let (facts, owed) = self.refunds().await;
        self.owed = owed;
        facts
    }

    async fn get(&self, path: &str) -> Value {
        self.world.order.get(path).by_admin().persist().await.expect(200)
    }

    fn step_of(&self, pointer: &str, id: &Value) -> Option<Number> {
        self.orders.iter().find(|(_, order)| order.pointer(pointer) == Some(id)).map(|(step, _)| *step)
    }

    fn good(&self, id: &Value) -> Option<Good> {
        let name = text(id).strip_prefix(&self.prefix)?.strip_prefix('-')?;
        Good::ALL.into_iter().find(|good| name == format!("{good:?}"))
    }

    fn buyer(&self, id: &Value) -> Option<Buyer> {
        Buyer::ALL.into_iter().find(|buyer| *id == self.id(buyer))
    }

    async fn stock(&self) -> Facts {
        let mut facts = Facts::default();
        for good in Good::ALL {
            for day in good.days() {
                let path = format!("/v1/options/{}?date={}", self.id(good), self.date(day));
                let option = self.world.inventory.get(&path).by_admin().persist().await.expect(200);
                facts.add(format!("{good:?} on day {day}: available"), number(&option["available"]));
                if good.first_stock().is_some() {
                    facts.add(format!("{good:?} on day {day}: on hand"), number(&option["onHand"]));
                }
            }
        }
        for place in self.world.all(&format!("{}/places?state=ADMITTED", self.sale(Good::Poster))).await {
            facts.add(format!("{:?} is admitted", self.buyer(&place["customerId"]).unwrap()), 1);
        }
        facts
    }

    async fn describe(&self, name: &str, order: &Value, facts: &mut Facts) {
        let status = match text(&order["status"]) {
            "REJECTED" => format!("REJECTED for {}", text(&order["reason"])),
            other => other.to_owned(),
        };
        let day = (0..2).find(|day| order["date"] == json!(self.date(*day))).unwrap();
        facts
            .add(format!("{name} is {status} for day {day}, and belongs to {:?}", self.buyer(&order["customerId"])), 1);
        facts.add(format!("{name} has paid"), paid(order));
        facts.add(format!("{name}: refunded"), number(&order["refunded"]));
        if status == "APPROVED" {
            let quote = self.get(&format!("/v1/orders/{}/quote", id(order))).await;
            facts.add(format!("{name} has to pay"), number(&quote["due"]));
        }
        let counts = ["quantity", "fulfilled", "unfulfilled", "returned"];
        for line in list(&order["items"]) {
            for count in &counts[..if status == "PAID" { 4 } else { 2 }] {
                facts
                    .add(format!("{name}, {:?}: {count}", self.good(&line["optionId"]).unwrap()), number(&line[count]));
            }
        }
        if status == "PAID" && !order["fulfilledAt"].is_null() {
            facts.add(format!("{name} has a fulfilledAt"), 1);
        }
        for exchange in list(&order["exchanges"]) {
            facts.add(format!("{name} lists the exchange {}", self.step_of("/orderId", exchange).unwrap()), 1);
        }
    }

    /// Also gives the refunds that are still owed.
    async fn refunds(&self) -> (Facts, Vec<Value>) {
        let mut facts = Facts::default();
        let mut owed = Vec::new();
        let mut by_payment: BTreeMap<Number, i64> = BTreeMap::new();
        for (step, order) in self.orders.iter().filter(|(_, order)| !order["payment"].is_null()) {
            for refund in self.world.refunds_of(order).await {
                let payment = self.step_of("/payment/paymentId", &refund["paymentId"]).unwrap();
                let state = match text(&refund["status"]) {
                    "PENDING" => "is owed",
                    "SUCCEEDED" => "has had back",
                    other => other,
                };
                facts.add(format!("order {step} {state}, of the payment of {payment}"), number(&refund["amount"]));
                *by_payment.entry(payment).or_default() += number(&refund["amount"]);
                if refund["status"] == "PENDING" {
                    owed.push(refund);
                }
            }
        }
        for (step, refunded) in by_payment {
            facts.add(format!("refunded beyond the payment of {step}"), (refunded - paid(&self.orders[&step])).max(0));
        }
        (facts, owed)
    }

    /// The takings by method and tax rate are those of the whole world, so this sums the shop's own transactions.
    fn takings(&self, ledger: &Ledger, with_accounts: bool) -> Facts {
        let mut facts = Facts::default();
        for entry in self.orders.values().filter_map(|order| ledger.entries.get(id(order))).flatten() {
            let sign = if entry["type"] == "CHARGE" { 1 } else { -1 };
            facts.add(by_method(entry), sign * number(&entry["amount"]));
            for tax in list(&entry["taxes"]).filter(|_| with_accounts) {
                facts.add(format!("tax at {:?}", rate(&tax["rate"])), sign * number(&tax["amount"]));
            }
        }
        if with_accounts {
            for row in &ledger.takings_by_option {
                if let Some(good) = self.good(&row["optionId"]) {
                    facts.add(format!("takings of {good:?}"), number(&row["net"]));
                    facts.add(format!("tax in the takings of {good:?}"), number(&row["tax"]));
                }
            }
        }
        facts
    }
}

/// The takings of the whole world, by method, by tax rate and by kind of charge.
pub async fn books(world: &World) -> Facts {
    let mut facts = Facts::default();
    for row in world.takings_by("method").await {
        facts.add(by_method(&row), number(&row["net"]));
    }
    for row in world.takings_by("taxRate").await {
        facts.add(format!("takings at {:?}", rate(&row["taxRate"])), number(&row["net"]));
        facts.add(format!("tax at {:?}", rate(&row["taxRate"])), number(&row["tax"]));
    }
    for row in world.takings_by("option").await.iter().filter(|row| row["optionId"].is_null()) {
        facts.add(format!("takings of {}", text(&row["charge"])), number(&row["net"]));
    }
    facts
}

/// What Stripe and Toss have kept, by their own records.
pub async fn money_at_sandboxes(sandbox: &Provider, toss_attempts: &[Value]) -> [i64; 2] {
    let sum = async |kind| -> i64 {
        let all = sandbox.list(kind).await;
        all.iter().filter(|one| one["status"] == "succeeded").map(|one| number(&one["amount"])).sum()
    };
    let mut at_toss = 0;
    for attempt in toss_attempts {
        let (charged, cancels) = sandbox.toss_money(attempt).await;
        at_toss += charged - cancels.iter().sum::<i64>();
    }
    [sum("payment_intents").await - sum("refunds").await, at_toss]
}

fn paid(order: &Value) -> i64 {
    let payment = &order["payment"];
    if payment["succeededAt"].is_null() { 0 } else { number(&payment["amount"]) }
}

fn by_method(entry: &Value) -> String {
    format!("takings by {} {}", text(&entry["provider"]), text(&entry["method"]))
}

fn rate(value: &Value) -> Option<i64> {
    value.as_f64().map(|rate| rate as i64)
}
