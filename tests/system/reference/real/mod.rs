//! One sequence's part of the running services: its own options, sales and customers, reached by REST.

mod acting;
mod looking;

use std::collections::BTreeMap;

use chrono::{DateTime, Days, NaiveDate, Utc};
use serde_json::{Value, json};

pub use self::looking::{books, money_at_sandboxes};
use super::{
    actions::Number,
    catalogue::{Basket, Buyer, COIN, Day, Good, POSTAGE, TICKET_LIMIT},
};
use crate::harness::{Call, Provider, World, unique, won};

pub struct RealShop<'a> {
    world: &'a World,
    sandbox: &'a Provider,
    prefix: String,
    opened_at: DateTime<Utc>,
    /// As each was last read.
    pub orders: BTreeMap<Number, Value>,
    /// The path of each.
    handovers: BTreeMap<Number, String>,
    /// The refunds that staff have yet to pay, as last read.
    owed: Vec<Value>,
    pub toss_attempts: Vec<Value>,
}

impl<'a> RealShop<'a> {
    pub async fn open(world: &'a World, sandbox: &'a Provider) -> Self {
        let shop = Self {
            world,
            sandbox,
            prefix: unique("shop"),
            opened_at: Utc::now(),
            orders: BTreeMap::new(),
            handovers: BTreeMap::new(),
            owed: Vec::new(),
            toss_attempts: Vec::new(),
        };
        for good in Good::ALL {
            let mut terms = json!({"price": won(good.first_price()), "taxRate": good.tax_rate()});
            match good.first_stock() {
                Some(quantity) if good == Good::Rye => {
                    terms["daily"] = json!({"quantity": quantity, "timeZone": "UTC", "daysAhead": 7});
                }
                Some(stock) => terms["initialStock"] = json!(stock),
                None => {}
            }
            if good.is_ticket() {
                terms["stockOf"] = json!(shop.id(Good::Hall));
            }
            world.put_option(&shop.id(good), terms).await;
        }
        let tickets = [Good::Adult, Good::Early].map(|good| shop.id(good));
        let limited = json!({"optionIds": tickets, "queue": false, "maxPerCustomer": TICKET_LIMIT});
        let queued = json!({"optionIds": [shop.id(Good::Poster)], "maxAdmitted": 10, "maxPerCustomer": 100,
                            "turnSeconds": 900, "absenceSeconds": 900});
        let parcel =
            json!({"kind": "SHIPPING", "label": "Parcel", "amount": won(POSTAGE), "optionIds": [shop.id(Good::Book)]});
        for (path, terms) in
            [(shop.sale(Good::Hall), limited), (shop.sale(Good::Poster), queued), (shop.parcel(), parcel)]
        {
            world.order.put(&path).by_admin().json(terms).create().await;
        }
        let discounts = [json!({"type": "PERCENT", "percent": 25}), json!({"type": "AMOUNT", "off": won(COIN / 2)})];
        for (buyer, discount) in Buyer::ALL.into_iter().zip(discounts) {
            world.putting_policy(&shop.id(buyer), json!({"discount": discount})).create().await;
        }
        shop
    }

    /// For a world in which holds are brief and messages late. No hold or turn then ends within an hour.
    pub async fn allow_for_delays(&self) {
        let others = [Good::Mug, Good::Book, Good::Rye].map(|good| self.id(good));
        for (good, terms) in [
            (Good::Mug, json!({"optionIds": others, "queue": false, "maxPerCustomer": 1000, "holdSeconds": 3600})),
            (Good::Hall, json!({"holdSeconds": 3600})),
            (Good::Poster, json!({"holdSeconds": 3600, "turnSeconds": 3600, "absenceSeconds": 3600})),
        ] {
            let answer = self.world.order.put(&self.sale(good)).by_admin().json(terms).persist().await;
            assert!(answer.status < 300, "{}", answer.text);
        }
        for good in [Good::Hall, Good::Adult, Good::Early, Good::Poster] {
            self.world.level_is_known(&self.id(good)).await;
        }
    }

    /// A world has room for only a few standing charges.
    pub async fn close(&self) {
        let answer = self.world.order.delete(&self.parcel()).by_admin().persist().await;
        assert!([204, 404].contains(&answer.status), "{}", answer.text);
    }

    /// Of a good or a buyer.
    fn id(&self, name: impl std::fmt::Debug) -> String {
        format!("{}-{name:?}", self.prefix)
    }

    fn sale(&self, good: Good) -> String {
        format!("/v1/sales/{}", self.id(good))
    }

    fn parcel(&self) -> String {
        format!("/v1/standing-charges/{}", self.prefix)
    }

    /// Far enough ahead for midnight to change nothing.
    fn date(&self, day: Day) -> NaiveDate {
        self.opened_at.date_naive() + Days::new(2 + day)
    }

    fn items(&self, basket: &Basket) -> Value {
        basket.iter().map(|(good, units)| json!({"optionId": self.id(good), "quantity": units})).collect()
    }

    /// A request of the backend's about an order.
    fn staff(&self, order: Number, action: &str, fields: Value) -> Call {
        self.world.act(&self.orders[&order], action).by_backend().json(given(fields))
    }
}

/// Leaves out the fields that are null or would be the default anyway.
fn given(mut fields: Value) -> Value {
    let is_default = |name: &str, value: &Value| ["override", "handedOver"].contains(&name) && *value == false;
    fields.as_object_mut().unwrap().retain(|name, value| !value.is_null() && !is_default(name, value));
    fields
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Of a count, or of money. What is absent is 0.
fn number(value: &Value) -> i64 {
    value.as_i64().or(value["amount"].as_i64()).unwrap_or(0)
}
