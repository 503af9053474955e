//! Each action as requests.

use serde_json::{Value, json};

use super::{RealShop, given, number, text};
use crate::{
    harness::{Answer, Call, id, merged, won},
    reference::{
        actions::{Action, Number, Return, Step},
        catalogue::{Buyer, Charge, Good, POSTAGE, Provider},
    },
};

impl RealShop<'_> {
    /// The error is the answer that refused it.
    pub async fn play(&mut self, (step, action): &Step) -> Result<(), Answer> {
        if let Action::PayBack = action {
            for refund in &self.owed {
                send(self.world.reporting_refund(refund, json!({"status": "SUCCEEDED"}))).await?;
            }
            return Ok(());
        }
        let answer = send(self.request(action).await).await?;
        match action {
            Action::Order { .. } | Action::Exchange { .. } => drop(self.orders.insert(*step, answer.body)),
            Action::HandOver { .. } => {
                let location = answer.headers.get("location");
                self.handovers.extend(location.map(|path| (*step, path.to_str().unwrap().to_owned())));
            }
            Action::BulkCancel { .. } => {
                self.world.ended_bulk_action(&answer.body).await;
            }
            _ => {}
        }
        Ok(())
    }

    async fn request(&mut self, action: &Action) -> Call {
        let world = self.world;
        let queue = format!("{}/queue", self.sale(Good::Poster));
        match *action {
            Action::Order { buyer, ref items, day, ref charges, overrides } => {
                let mut body = json!({"items": self.items(items), "date": self.date(day), "override": overrides});
                let call = world.order.post("/v1/orders").new_key().wait();
                if charges.is_empty() && !overrides {
                    return call.by(&self.id(buyer)).json(given(body));
                }
                body["charges"] = charges.iter().copied().map(terms_of).collect();
                call.by_backend().header("On-Behalf-Of", &self.id(buyer)).json(given(body))
            }
            Action::JoinWaitingList { buyer } => {
                let wish = json!({"optionId": self.id(Good::Poster), "notify": true});
                world.order.post(&queue).by(&self.id(buyer)).json(wish)
            }
            Action::LeaveWaitingList { buyer } => world.order.delete(&queue).by(&self.id(buyer)),
            Action::Pay { order, provider, with_coupon } => {
                let coupon = self.coupon(order, with_coupon).await;
                match provider {
                    Provider::Stripe => self.paying(order, json!({"paymentMethod": "pm_card_visa"}), coupon),
                    Provider::Toss => {
                        let attempt = self.agree_at_toss(order, &coupon).await;
                        self.paying(order, attempt, coupon)
                    }
                    Provider::External => {
                        let body = json!({"provider": "external", "method": "wallet", "couponId": coupon});
                        self.staff(order, "payments", body).new_key()
                    }
                    Provider::Manual => self.staff(order, "confirm", json!({"method": "cash", "couponId": coupon})),
                }
            }
            Action::PayWithBadCard { order, with_coupon } => {
                let coupon = self.coupon(order, with_coupon).await;
                self.paying(order, json!({"paymentMethod": "pm_card_chargeDeclined"}), coupon)
            }
            Action::ReportPayment { order, has_succeeded } => {
                let result = json!({"status": if has_succeeded { "SUCCEEDED" } else { "FAILED" }});
                world.act_on_payment(&self.orders[&order], "result").by_backend().json(result)
            }
            Action::CancelAsBuyer { order } => world.act(&self.orders[&order], "cancel").by(self.customer(order)),
            Action::CancelAsShop { order, restock } => self.staff(order, "cancel", json!({"restock": restock})),
            Action::RefundItems { order, ref back, amount } => {
                self.refunding(order, merged(self.returning("items", back), json!({"amount": amount.map(won)})))
            }
            Action::RefundAmount { order, amount } => self.refunding(order, json!({"amount": won(amount)})),
            Action::RefundCharges { order, kind } => self.refunding(order, json!({"charges": [kind]})),
            Action::PayBack => unreachable!("it is one request for each refund"),
            Action::HandOver { order, ref items } => {
                self.staff(order, "fulfil", json!({"items": items.as_ref().map(|items| self.items(items))})).new_key()
            }
            Action::Undo { handover } => world.order.delete(&self.handovers[&handover]).by_backend(),
            Action::Exchange { order, ref back, ref wish } => {
                let wish = json!({"items": self.items(&wish.items), "date": wish.day.map(|day| self.date(day)),
                                  "difference": wish.difference.map(won), "override": wish.overrides});
                self.staff(order, "exchanges", merged(self.returning("return", back), wish)).new_key().wait()
            }
            Action::SetPrice { good, price } => self.changing(good, json!({"price": won(price)})),
            Action::SetOrderable { good, is_orderable } => self.changing(good, json!({"orderable": is_orderable})),
            Action::PauseTickets { is_paused } => {
                world.order.put(&self.sale(Good::Hall)).by_admin().json(json!({"paused": is_paused}))
            }
            Action::Count { good, day, on_hand } => {
                let date = (good == Good::Rye).then(|| self.date(day));
                world.adjusting(&self.id(good), given(json!({"onHand": on_hand, "date": date})))
            }
            Action::BulkCancel { good, day, restock, includes_fulfilled } => {
                let body = json!({"action": "CANCEL", "optionIds": [self.id(good)], "close": false, "restock": restock,
                                  "date": day.map(|day| self.date(day)), "includeFulfilled": includes_fulfilled});
                world.order.post("/v1/bulk-actions").by_admin().new_key().json(given(body))
            }
            Action::Erase { buyer, is_forced } => {
                let call = world.order.post(&format!("/v1/customers/{}/erase", self.id(buyer))).by_admin();
                call.json(json!({"force": is_forced, "resetLimits": true}))
            }
        }
    }

    fn customer(&self, order: Number) -> &str {
        text(&self.orders[&order]["customerId"])
    }

    /// A second claim is refused, and names the coupon too.
    async fn coupon(&self, order: Number, is_wanted: bool) -> Value {
        let buyer = Buyer::ALL.map(|buyer| self.id(buyer)).into_iter().find(|buyer| buyer == self.customer(order));
        match buyer {
            Some(buyer) if is_wanted => self.world.claiming(&buyer, &buyer).persist().await.body["couponId"].take(),
            _ => Value::Null,
        }
    }

    async fn agree_at_toss(&mut self, order: Number, coupon: &Value) -> Value {
        let order = &self.orders[&order];
        let query = coupon.as_str().map_or(String::new(), |coupon| format!("?couponId={coupon}"));
        let quote = self.world.order.get(&format!("/v1/orders/{}/quote{query}", id(order))).by_backend();
        // An order that has no quote is tried all the same, with the least that Toss takes.
        let due = number(&quote.persist().await.body["due"]).max(100);
        let attempt = self.sandbox.toss_window(order, due, "works").await;
        self.toss_attempts.push(attempt.clone());
        attempt
    }

    fn paying(&self, order: Number, means: Value, coupon: Value) -> Call {
        let call = self.world.act(&self.orders[&order], "payments").by(self.customer(order)).new_key();
        call.json(given(merged(means, json!({"couponId": coupon}))))
    }

    fn refunding(&self, order: Number, fields: Value) -> Call {
        self.world.refunding(&self.orders[&order], given(fields)).new_key()
    }

    fn returning(&self, field: &str, back: &Return) -> Value {
        json!({field: self.items(&back.items), "restock": back.restock, "handedOver": back.handed_over})
    }

    fn changing(&self, good: Good, terms: Value) -> Call {
        self.world.inventory.put(&format!("/v1/options/{}", self.id(good))).by_admin().json(terms)
    }
}

async fn send(call: Call) -> Result<Answer, Answer> {
    let answer = call.persist().await;
    if answer.status < 300 { Ok(answer) } else { Err(answer) }
}

fn terms_of(charge: Charge) -> Value {
    let price = match charge.percent() {
        Some(percent) => json!({"percent": percent}),
        None => json!({"amount": won(POSTAGE), "taxRate": charge.tax_rate()}),
    };
    merged(json!({"kind": charge.kind(), "label": format!("{charge:?}")}), price)
}
