//! Holds the clients' history against everything that the system says afterwards.

use std::{
    collections::{BTreeMap, HashMap},
    time::Instant,
};

use futures::{StreamExt, stream};
use itertools::Itertools;
use serde_json::Value;

use super::{
    catalogue::{COUPON_POLICY, SHOW, coupon_total},
    crowd::{Customer, EXCHANGE, Visit},
    events::webhooks_are_delivered,
    feed::Feed,
    is_long_run,
    liveness::PROBER,
    money,
    regulars::{self, Sequence},
    sending::Outcome,
    stage::Stage,
    stock,
    values::{number, text, was_paid},
};
use crate::harness::{World, id, list, until};

/// Of the work that the clients have left behind. What has been given an hour, or is a regular's to report, stays open.
pub async fn work_has_ended(stage: &Stage) {
    let world = &stage.world;
    let disputes = stage.provider.list("disputes").await.len();
    let unfinished = [
        "orders WHERE status IN ('PENDING', 'APPROVED', 'PAYING')
                  AND (hold_expires_at IS NULL OR hold_expires_at < now() + interval '10 minutes')",
        "payments WHERE due_at IS NOT NULL AND provider <> 'external'",
        "refunds WHERE status IN ('PENDING', 'FAILED') AND coalesce(method, '') NOT IN ('cash', 'wallet')",
        "reconciliations",
        "orders WHERE resend_at IS NOT NULL",
    ];
    let decided = "payments WHERE disputes <> '[]' AND disputes -> 0 ->> 'status' IN ('WON', 'LOST')";
    until("every dispute is known", async || world.count_in_order_db(decided).await == disputes as i64).await;
    for rows in unfinished {
        until(&format!("there are no {rows}"), async || {
            stage.provider.let_toss_expire().await;
            world.count_in_order_db(rows).await == 0
        })
        .await;
    }
    webhooks_are_delivered(world).await;
}

pub async fn everything(stage: &Stage, customers: &[Customer], sequences: Vec<Sequence<'_>>, feed: Feed) {
    let world = &stage.world;
    stage.say("the clients have gone home");
    let sequences = regulars::did_as_the_naive_shop(stage, sequences).await;
    work_has_ended(stage).await;
    world.quiet().await;
    let quiet_since = Instant::now();
    stage.say("no work is left");
    let orders = world.all("/v1/orders?").await;
    let refunds = world.all("/v1/refunds?").await;
    let has_ended = |order: &&Value| ["PAID", "REJECTED", "CANCELED"].contains(&text(&order["status"]));
    assert_eq!(orders.iter().find(|order| !has_ended(order)), None);
    assert_eq!(refunds.iter().find(|refund| refund["status"] != "SUCCEEDED"), None);

    feed.has_missed_nothing(stage, &orders).await;
    let mut events = stage.events.lock().await;
    events.read(world).await;
    events.end_with(&orders);
    let webhooks = events.were_posted(stage, &orders);

    let visits = Vec::from_iter(customers.iter().flat_map(|customer| &customer.visits));
    let of_visit = by_visit(&orders, &visits);
    for customer in customers {
        for visit in &customer.visits {
            what_the_client_was_told(customer, visit, of_visit.get(&visit.name).map_or(&[], Vec::as_slice));
        }
    }
    money::refunds_are_as_told(&visits, &refunds);
    let charges = money::is_conserved(stage, &orders, &refunds).await;
    stock::is_conserved(stage, &orders, &refunds).await;
    let admitted = stock::sales_have_kept_their_word(&orders);
    let coupons = coupons(world, customers).await;
    // Whatever is left from the run is stuck. A later message is not: even an idle inventory repeats its levels.
    let flags = format!("--json --sole-sender --stuck-after {}ms", quiet_since.elapsed().as_millis());
    let audit = world.run(&format!("{} {flags}", stage.provider.audit())).await.expect(0).json();
    assert_eq!([&audit["orders"], &audit["inFlight"], &audit["deadLetters"]].map(number), [orders.len() as i64, 0, 0]);

    let of_clients = Vec::from_iter(orders.iter().filter(|order| !text(&order["customerId"]).starts_with(PROBER)));
    let count = |holds: fn(&Value) -> bool| of_clients.iter().filter(|order| holds(order)).count();
    let paid = count(was_paid);
    let others = BTreeMap::from([
        ("through a queue", admitted),
        ("coupons", coupons),
        ("exchanges", count(|order| order["exchangeOf"].is_string())),
        ("handed over", count(is_handed_over)),
        ("erased", count(|order| order["erasedAt"].is_string())),
        ("disputes", stage.provider.list("disputes").await.len()),
        ("bulk cancels", world.all("/v1/bulk-actions?").await.len()),
        ("refunds", refunds.len()),
        ("webhooks", webhooks),
        ("sequences", sequences),
    ]);
    stage.say(format!("{} orders, of which {paid} were paid. Charges {charges:?}. Also {others:?}", of_clients.len()));
    assert!(3 * paid >= of_clients.len() && charges.len() == 4, "the clients did too little for this to mean much");
    if is_long_run() {
        assert!(others.values().all(|count| *count > 0), "the clients have left something out: {others:?}");
    }
}

/// An erased order has lost its metadata, and is known only by the id that its client was told.
fn by_visit<'a>(orders: &'a [Value], visits: &[&Visit]) -> HashMap<String, Vec<&'a Value>> {
    let told: HashMap<_, _> = visits.iter().filter_map(|visit| Some((id(visit.order.told()?), &visit.name))).collect();
    let name_of = |order: &Value| match order["metadata"]["visit"].as_str() {
        Some(name) if order["exchangeOf"].is_string() => Some(format!("{name}{EXCHANGE}")),
        Some(name) => Some(name.to_owned()),
        None => told.get(id(order)).map(ToString::to_string),
    };
    orders.iter().filter_map(|order| Some((name_of(order)?, order))).into_group_map()
}

fn what_the_client_was_told(customer: &Customer, visit: &Visit, orders: &[&Value]) {
    let order = match (&visit.order, orders) {
        (Outcome::Failed | Outcome::Unknown, []) => return,
        (Outcome::Unknown, [order]) => order,
        (Outcome::Ok(told), [order]) if id(told) == id(order) => order,
        _ => panic!("an order is lost, doubled or made up: {visit:?} {orders:?}"),
    };
    let status = text(&order["status"]);
    for told in visit.orders_told() {
        let stands = match text(&told["status"]) {
            "PAID" => was_paid(order),
            // An order whose cancel was lost would still expire. Only its reason tells the two apart.
            "REJECTED" | "CANCELED" => told["status"] == status && told["reason"] == order["reason"],
            "APPROVED" | "PAYING" => status != "REJECTED",
            _ => true,
        };
        assert!(stands && number(&told["version"]) <= number(&order["version"]), "{told} was undone: {order}");
    }

    let any_may_have_happened = |outcomes: &[Outcome]| outcomes.iter().any(Outcome::may_have_happened);
    let was_asked = match order["payment"]["provider"].as_str() {
        _ if order["payment"]["method"] == "exchange" => true,
        Some("manual") => any_may_have_happened(&visit.confirms),
        _ => any_may_have_happened(&visit.payments),
    };
    assert!(!was_paid(order) || was_asked, "a refused payment was charged: {visit:?} {order}");
    assert!(status != "PAID" || was_paid(order), "nobody paid for {order}");

    // A bulk cancel ends the first kind, and a cancel of the first order the second.
    let has_other_enders =
        list(&order["items"]).any(|line| line["optionId"] == SHOW) || order["exchangeOf"].is_string();
    let may_be_cancelled = has_other_enders || any_may_have_happened(&visit.cancels);
    assert!(order["reason"] != "REQUESTED" || may_be_cancelled, "nobody cancelled {order}");

    let is_handover_right = agrees(visit.hand_over.as_ref(), is_handed_over(order));
    assert!(is_handover_right, "a handover is lost or made up: {visit:?} {order}");
    let is_erased = order["erasedAt"].is_string() && order["customerId"] != customer.id;
    assert!(agrees(customer.erasure.as_ref(), is_erased), "an erasure is lost or made up: {customer:?} {order}");
}

fn is_handed_over(order: &Value) -> bool {
    list(&order["items"]).any(|line| line["fulfilled"] != 0)
}

fn agrees(asked: Option<&Outcome>, has_happened: bool) -> bool {
    match asked {
        Some(Outcome::Ok(_)) => has_happened,
        Some(Outcome::Unknown) => true,
        Some(Outcome::Failed) | None => !has_happened,
    }
}

/// Returns how many were issued.
async fn coupons(world: &World, customers: &[Customer]) -> usize {
    let count = async |customer: &Customer| {
        let Some(claim) = &customer.claim else { return 0 };
        if customer.erasure.is_some() {
            return usize::from(claim.told().is_some());
        }
        let page = world.order.get("/v1/coupons").by(&customer.id).persist().await.expect(200);
        match (claim, page["items"].as_array().unwrap().as_slice()) {
            (Outcome::Failed | Outcome::Unknown, []) => 0,
            (Outcome::Unknown, [_]) => 1,
            (Outcome::Ok(told), [coupon]) if told["couponId"] == coupon["couponId"] => 1,
            _ => panic!("a coupon is lost, doubled or made up: {customer:?} {page}"),
        }
    };
    let owned = stream::iter(customers).map(count).buffer_unordered(16).fold(0, async |sum, one| sum + one).await;
    let policy =
        world.order.get(&format!("/v1/coupon-policies/{COUPON_POLICY}")).by_admin().persist().await.expect(200);
    assert_eq!(policy["issued"], owned);
    assert!(owned as i64 <= coupon_total());
    owned
}
