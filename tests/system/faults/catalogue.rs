//! What the crowd can buy. Prices are in won, which every provider takes.

use chrono::{Days, NaiveDate, Utc};
use serde_json::{Value, json};

use crate::harness::{World, merged, setting, won};

/// Each option with the stock of its own that it starts with, if it has any. A holder comes before its sharers.
pub const STOCK: [(&str, Option<i64>); 12] = [
    ("PLENTY", Some(10_000_000)),
    ("SCARCE", Some(12)),
    ("ROLL", Some(1_000_000)),
    ("LOAF", Some(15)),
    (SHOW, Some(1_000_000)),
    ("QUEUED", Some(4)),
    ("HALL", Some(10_000_000)),
    ("ADULT", None),
    ("EARLY", Some(12)),
    ("GALLERY", Some(6)),
    ("SEATED", None),
    ("STANDING", None),
];
pub const DAILY: [&str; 2] = ["ROLL", "LOAF"];
/// The owner keeps calling it off.
pub const SHOW: &str = "SHOW";
pub const SHARED: [(&str, [&str; 2]); 2] = [("HALL", ["ADULT", "EARLY"]), ("GALLERY", ["SEATED", "STANDING"])];
/// Each is sold through the queue of a sale that has its id.
pub const QUEUED: [&str; 2] = ["QUEUED", "SEATED"];
/// What needs no turn, and how often it is wanted.
pub const FOR_ANYONE: [(&str, u32); 8] = [
    ("PLENTY", 25),
    ("ROLL", 15),
    ("ADULT", 15),
    ("SCARCE", 15),
    ("EARLY", 8),
    ("STANDING", 8),
    (SHOW, 8),
    ("LOAF", 6),
];
pub const NEVER_SOLD_OUT: [&str; 3] = ["PLENTY", "ROLL", "ADULT"];
/// These get back the units that were sold, so that every fault meets a fight for the last one.
pub const RESTOCKED: [&str; 4] = ["SCARCE", "QUEUED", "EARLY", "GALLERY"];
/// One customer may have [`LIMIT`] units of each.
pub const LIMITED: [&str; 3] = ["EARLY", "QUEUED", "SEATED"];
pub const LIMIT: i64 = 2;
pub const COUPON_POLICY: &str = "TEN";

/// Only for probes. An order for the second is held for an hour.
pub const PROBE: &str = "PROBE";
pub const KEPT: &str = "KEPT";

pub async fn open(world: &World) {
    for (price, (option, stock)) in (5..).zip(STOCK) {
        let mut terms = json!({"price": won(price * 1100 + 7), "taxRate": 10});
        match stock {
            Some(quantity) if DAILY.contains(&option) => {
                terms["daily"] = json!({"quantity": quantity, "timeZone": "UTC", "daysAhead": 7});
            }
            Some(stock) => terms["initialStock"] = stock.into(),
            None => {}
        }
        if let Some((holder, _)) = SHARED.iter().find(|(_, sharers)| sharers.contains(&option)) {
            terms["stockOf"] = json!(holder);
        }
        world.put_option(option, terms).await;
    }
    for option in [PROBE, KEPT] {
        world.add_option(option, 1_000_000).await;
    }
    for option in QUEUED {
        put_sale(
            world,
            option,
            json!({"maxAdmitted": 8, "turnSeconds": 5, "absenceSeconds": 3, "maxPerCustomer": LIMIT}),
        )
        .await;
    }
    put_sale(world, "EARLY", json!({"queue": false, "maxPerCustomer": LIMIT})).await;
    put_sale(world, KEPT, json!({"queue": false, "maxPerCustomer": 1000, "holdSeconds": 3600})).await;
    let fee = json!({"kind": "FEE", "label": "Booking", "percent": 5, "taxRate": 20, "optionIds": ["ADULT"]});
    world.order.put("/v1/standing-charges/booking").by_admin().json(fee).create().await;
    world.putting_policy(COUPON_POLICY, json!({"totalQuantity": coupon_total()})).create().await;
    for option in ["QUEUED", "HALL", "ADULT", "EARLY", "GALLERY", "SEATED", "STANDING"] {
        world.level_is_known(option).await;
    }
}

async fn put_sale(world: &World, option: &str, terms: Value) {
    let terms = merged(json!({"optionIds": [option]}), terms);
    world.order.put(&format!("/v1/sales/{option}")).by_admin().json(terms).create().await;
}

/// Far enough ahead for midnight to change nothing.
pub fn coming_days() -> [NaiveDate; 2] {
    [2, 3].map(|days| Utc::now().date_naive() + Days::new(days))
}

/// Few enough to run out.
pub fn coupon_total() -> i64 {
    (setting("FAULT_PAID_ORDERS", 0) as i64 / 100).max(20)
}
