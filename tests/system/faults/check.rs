//! Holds the clients' history against everything that the system says afterwards.

use std::{
    collections::{BTreeMap, HashMap},
    sync::atomic::Ordering::Relaxed,
};

use futures::{StreamExt, stream};
use serde_json::Value;

use super::{
    STOCK, Stage,
    clients::{Outcome, Visit},
    coupon_total,
};
use crate::harness::{World, id, until};

/// The status of each version of each order, as `order.event` first gave it.
#[derive(Default)]
pub struct Events(HashMap<String, Vec<String>>);

impl Events {
    pub async fn read(&mut self, world: &World) {
        for record in world.topics.read("order.event").await {
            let (version, status) = (number(&record.value["version"]) as usize, text(&record.value["status"]));
            let seen = self.0.entry(record.key).or_default();
            assert!(version <= seen.len() + 1, "a version came before the one before it: {}", record.value);
            if version > seen.len() {
                seen.push(status.to_owned());
            }
            assert_eq!(seen[version - 1], status, "a repeat differs: {}", record.value);
        }
    }
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn by<'a>(all: &'a [Value], pointer: &str) -> HashMap<&'a str, Vec<&'a Value>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    all.iter().for_each(|one| groups.entry(text(one.pointer(pointer).unwrap())).or_default().push(one));
    groups
}

pub async fn everything(stage: &Stage, visits: &[Visit], mut events: Events) {
    let world = &stage.world;
    let unfinished = "orders WHERE status IN ('PENDING', 'APPROVED', 'PAYING')";
    until("every order has ended", async || world.count_in_order_db(unfinished).await == 0).await;
    world.quiet().await;
    let orders = all_orders(world).await;

    events.read(world).await;
    assert_eq!(events.0.len(), orders.len());
    for order in &orders {
        let seen = &events.0[id(order)];
        assert_eq!(
            (seen.len() as i64, seen.last().unwrap().as_str()),
            (number(&order["version"]), text(&order["status"]))
        );
    }
    let of_customer = by(&orders, "/customerId");
    for visit in visits {
        what_the_client_was_told(visit, of_customer.get(visit.customer.as_str()).map_or(&[], Vec::as_slice));
    }
    let (charges, refunds) = money(stage, &orders).await;
    stock(stage, &orders).await;
    let coupons = coupons(world, visits).await;
    let audit = world.run("audit --json --sole-sender --stuck-after 1ms").await.expect(0).json();
    assert_eq!([&audit["orders"], &audit["inFlight"], &audit["deadLetters"]].map(number), [orders.len() as i64, 0, 0]);

    let mut operations = [0; 3];
    for visit in visits {
        for outcome in [&visit.order].into_iter().chain(&visit.claim).chain(&visit.payments).chain(&visit.cancel) {
            operations[match outcome {
                Outcome::Ok(_) => 0,
                Outcome::Failed => 1,
                Outcome::Unknown => 2,
            }] += 1;
        }
    }
    let statuses = BTreeMap::from_iter(by(&orders, "/status").into_iter().map(|(status, those)| (status, those.len())));
    println!("{} orders {statuses:?}, {charges} charges, {refunds} refunds, {coupons} coupons", orders.len());
    println!("operations that were ok, failed and unknown: {operations:?}");
    assert!(statuses.len() == 3 && refunds > 0 && coupons > 0, "the clients did too little for this to mean much");
}

async fn all_orders(world: &World) -> Vec<Value> {
    let (mut orders, mut cursor) = (Vec::new(), String::new());
    loop {
        let mut page =
            world.order.get(&format!("/v1/orders?limit=1000{cursor}")).by_admin().persist().await.expect(200);
        orders.append(page["items"].as_array_mut().unwrap());
        let Some(next) = page["nextCursor"].as_str() else { return orders };
        cursor = format!("&cursor={next}");
    }
}

fn what_the_client_was_told(visit: &Visit, orders: &[&Value]) {
    let order = match (&visit.order, orders) {
        (Outcome::Failed | Outcome::Unknown, []) | (Outcome::Unknown, [_]) => return,
        (Outcome::Ok(told), [order]) if id(told) == id(order) => order,
        _ => panic!("an order is lost, doubled or made up: {visit:?} {orders:?}"),
    };
    let (status, payment) = (text(&order["status"]), order["payment"]["status"].as_str());
    let was_charged = matches!(payment, Some("SUCCEEDED" | "REFUNDED"));
    for outcome in [&visit.order].into_iter().chain(&visit.payments).chain(&visit.cancel) {
        let Outcome::Ok(told) = outcome else { continue };
        let stands = match text(&told["status"]) {
            "PAID" => was_charged,
            "REJECTED" | "CANCELED" => told["status"] == status,
            "APPROVED" | "PAYING" => status != "REJECTED",
            _ => true,
        };
        assert!(stands && number(&told["version"]) <= number(&order["version"]), "{told} was undone: {order}");
    }
    let may_have = |outcome: &Outcome| !matches!(outcome, Outcome::Failed);
    assert!(!was_charged || visit.payments.iter().any(may_have), "a refused payment was charged: {visit:?} {order}");
    assert!(order["reason"] != "REQUESTED" || visit.cancel.iter().any(may_have), "nobody cancelled {order}");
}

/// Returns how many charges and refunds there were.
async fn money(stage: &Stage, orders: &[Value]) -> (usize, usize) {
    let (mut intents, refunds) = (stage.provider.list("payment_intents").await, stage.provider.list("refunds").await);
    intents.retain(|intent| intent["status"] == "succeeded");
    let (mut charges_of, refunds_of) = (by(&intents, "/metadata/order_id"), by(&refunds, "/payment_intent"));
    for order in orders {
        let charges = charges_of.remove(id(order)).unwrap_or_default();
        let paid_back = charges.iter().filter_map(|charge| refunds_of.get(text(&charge["id"]))).flatten().copied();
        let [charged, paid_back] =
            [charges.clone(), paid_back.collect()].map(|all| Vec::from_iter(all.iter().map(|one| &one["amount"])));
        let amount = &order["payment"]["amount"]["amount"];
        let expected = match (text(&order["status"]), order["payment"]["status"].as_str()) {
            ("PAID", _) => (vec![amount], vec![]),
            (_, Some("REFUNDED")) => (vec![amount], vec![amount]),
            _ => (vec![], vec![]),
        };
        assert_eq!((charged, paid_back), expected, "{order}");
    }
    assert!(charges_of.is_empty(), "charged for no order: {charges_of:?}");
    (intents.len(), refunds.len())
}

async fn stock(stage: &Stage, orders: &[Value]) {
    let world = &stage.world;
    world.level_is_known("SCARCE").await;
    for (option, at_first) in STOCK {
        let put_in = at_first + if option == "SCARCE" { stage.restocked.load(Relaxed) } else { 0 };
        let mut sold_by_date: BTreeMap<String, i64> = BTreeMap::new();
        for order in orders {
            let placed_at: contracts::Timestamp = text(&order["placedAt"]).parse().unwrap();
            let date = placed_at.with_timezone(&chrono_tz::Europe::Berlin).date_naive();
            let sold = sold_by_date.entry(if option == "DAILY" { format!("?date={date}") } else { String::new() });
            let lines = order["items"].as_array().unwrap().iter().filter(|line| line["optionId"] == option);
            *sold.or_default() +=
                lines.filter(|_| order["status"] == "PAID").map(|line| number(&line["quantity"])).sum::<i64>();
        }
        for (date, sold) in sold_by_date {
            assert!(sold <= put_in, "{option} is oversold");
            assert_eq!(world.stock(&format!("{option}{date}")).await, [put_in - sold, 0, sold], "{option}");
        }
    }
}

/// Returns how many were issued.
async fn coupons(world: &World, visits: &[Visit]) -> i64 {
    let count = async |visit: &Visit| {
        let Some(claim) = &visit.claim else { return 0 };
        let page = world.order.get("/v1/coupons").by(&visit.customer).persist().await.expect(200);
        match (claim, page["items"].as_array().unwrap().as_slice()) {
            (Outcome::Failed | Outcome::Unknown, []) => 0,
            (Outcome::Unknown, [_]) => 1,
            (Outcome::Ok(told), [coupon]) if told["couponId"] == coupon["couponId"] => 1,
            _ => panic!("a coupon is lost, doubled or made up: {visit:?} {page}"),
        }
    };
    let owned = stream::iter(visits).map(count).buffer_unordered(16).fold(0, async |sum, one| sum + one).await;
    assert_eq!(world.order.get("/v1/coupon-policies/TEN").by_admin().persist().await.expect(200)["issued"], owned);
    assert!(owned <= coupon_total());
    owned
}
