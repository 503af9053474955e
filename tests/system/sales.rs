//! The waiting room.

use std::time::Duration;

use chrono::TimeDelta;
use futures::{StreamExt, future::join_all, stream};
use serde_json::{Value, json};

use crate::harness::{Load, QUEUE, World, time_of, until, until_some};

fn standing(place: &Value) -> Value {
    json!([place["state"], place["waitingFor"], place["position"]])
}

async fn restock(world: &World, delta: i64) {
    let call = world.inventory.post("/v1/options/A/adjustments").by_admin().new_key();
    call.json(json!({"delta": delta, "reason": "delivery"})).await.expect(201);
}

#[tokio::test]
async fn units_that_return_go_to_the_queue_in_its_old_order() {
    let (world, _provider) = World::with_payments(&[]).await;
    world.add_option("A", 1).await;
    world.open_sale(json!({"message": "<b>Good luck</b>"})).await;
    world.ordering("ann", &[("A", 1)]).await.problem(403, "not_admitted");
    assert_eq!(world.count_in_order_db("idempotency_keys").await, 0);
    assert_eq!(world.join("ann").await["state"], "ADMITTED");
    for (position, name) in (1..).zip(["bob", "cy", "di", "ed"]) {
        assert_eq!(standing(&world.join(name).await), json!(["WAITING", "HELD_STOCK", position]));
    }
    assert_eq!(world.join("bob").await["position"], 1);
    world.order.kill().await;
    world.order.start().await;

    let order = world.place("ann", &[("A", 1)]).await;
    assert_eq!(world.poll("ann").await["state"], "ORDERED");
    assert_eq!(standing(&world.poll("bob").await), json!(["WAITING", "HELD_STOCK", 1]));
    world.act(&order, "cancel").by("ann").await.expect(200);
    world.place_becomes("bob", "ADMITTED").await;
    assert_eq!(world.join("ann").await["position"], 4);

    world.putting_sale(json!({"holdSeconds": 60})).await.expect(200);
    world.place("bob", &[("A", 1)]).await;
    world.passes().expire_holds(platform::now() + TimeDelta::seconds(60)).await;
    world.place_becomes("cy", "ADMITTED").await;

    world.putting_sale(json!({})).await.expect(200);
    let order = world.place("cy", &[("A", 1)]).await;
    world.paying(&order, "pm_card_visa", None).await.expect(200);
    world.place_becomes("ed", "SOLD_OUT").await;
    assert_eq!(world.sale().await["lines"][0]["soldOut"], true);
    restock(&world, 1).await;
    world.place_becomes("di", "ADMITTED").await;
    assert_eq!(standing(&world.poll("ed").await), json!(["WAITING", "HELD_STOCK", 1]));
    world.order.delete(QUEUE).by("di").await.expect(204);
    world.order.get(QUEUE).by("di").await.problem(404, "not_found");
    assert_eq!(world.poll("ed").await["state"], "ADMITTED");

    let checks = world.sale().await["soldOutChecks"].take();
    for found in ["free", "held", "closed"] {
        assert!(checks[found].as_i64() > Some(0), "{checks}");
        assert!(world.order.metric(&format!("ordersaga_sold_out_checks_total{{found=\"{found}\"}}")).await > 0.0);
    }
    world.finish().await;
}

#[tokio::test]
async fn an_admission_is_used_once_and_the_limit_counts_unpaid_holds() {
    let world = World::start(&[]).await;
    world.add_option("A", 4).await;
    world.add_daily_option("B", 1).await;
    world.open_sale(json!({"optionIds": ["A", "B"], "maxPerCustomer": 3})).await;
    let twin = world.order.twin();
    twin.start().await;

    world.joining("ann", "A", 4).await.problem(409, "purchase_limit");
    world.joining("ann", "A", 2).await.expect(200);
    world.ordering("ann", &[("A", 3)]).await.problem(409, "purchase_limit");
    world.ordering("ann", &[("B", 1)]).await.problem(403, "not_admitted");
    world.ordering("ann", &[("A", 1), ("B", 1)]).await.problem(403, "not_admitted");
    let at_once = [&world.order, &twin].repeat(5).into_iter().map(|replica| {
        replica.post("/v1/orders").by("ann").new_key().json(crate::harness::items(&[("A", 2)])).persist()
    });
    let (mut placed, refused): (Vec<_>, Vec<_>) =
        join_all(at_once).await.into_iter().partition(|answer| answer.status == 201);
    assert_eq!((placed.len(), refused.iter().filter(|answer| answer.status == 403).count()), (1, 9));
    let order = world.settled(&placed.remove(0).body).await;
    world.joining("ann", "A", 2).await.problem(409, "purchase_limit");

    // Each option has its own queue, and two units are all that can ever be had of A.
    assert_eq!(world.joining("bob", "A", 3).await.expect(200)["waitingFor"], "HELD_STOCK");
    assert_eq!(world.joining("cy", "B", 1).await.expect(200)["state"], "ADMITTED");
    assert_eq!(world.joining("di", "B", 1).await.expect(200)["waitingFor"], "HELD_STOCK");
    world.act(&order, "confirm").by_backend().await.expect(200);
    assert_eq!(world.place_becomes("bob", "ADMITTED").await["quantity"], 2);
    world.act(&order, "cancel").by_backend().await.expect(200);
    world.joining("ann", "A", 3).await.expect(200);
    drop(twin);
    world.finish().await;
}

#[tokio::test]
async fn early_arrivals_are_shuffled_once_and_later_ones_go_behind() {
    let world = World::start(&[]).await;
    world.add_option("A", 100).await;
    world.open_sale(json!({"opensAt": "2999-01-01T00:00:00Z"})).await;
    let names = Vec::from_iter((0..30).map(|number| format!("buyer{number}")));
    for name in &names {
        assert_eq!(standing(&world.join(name).await), json!(["WAITING", "OPENING", null]));
    }
    let positions =
        async || join_all(names.iter().map(async |name| world.poll(name).await["position"].as_i64().unwrap())).await;

    world.putting_sale(json!({"paused": true, "opensAt": null})).await.expect(200);
    assert_eq!(standing(&world.join("late").await), json!(["WAITING", "RESUME", 31]));
    let (drawn, in_arrival_order) = (positions().await, Vec::from_iter(1..=30));
    assert_ne!(drawn, in_arrival_order);
    assert!(in_arrival_order.iter().all(|position| drawn.contains(position)));
    assert_eq!(positions().await, drawn);

    world.putting_sale(json!({"paused": false})).await.expect(200);
    for (name, position) in names.iter().zip(drawn) {
        let expected =
            if position <= 10 { json!(["ADMITTED", null, null]) } else { json!(["WAITING", "TURN", position - 10]) };
        assert_eq!(standing(&world.poll(name).await), expected);
    }

    world
        .putting_sale(json!({"maxAdmitted": 99, "closesAt": "2001-01-01T00:00:00Z", "afterClose": "OPEN"}))
        .await
        .expect(200);
    assert_eq!(
        (&world.poll("late").await["state"], &world.join("later").await["state"]),
        (&json!("CLOSED"), &json!("CLOSED"))
    );
    let closed = world.sale().await;
    assert_eq!(json!([closed["admitted"], closed["waiting"], closed["shutOut"]]), json!([0, 0, 21]));
    assert_eq!(world.place("anyone", &[("A", 1)]).await["status"], "APPROVED");
    world.finish().await;
}

#[tokio::test]
async fn a_turn_lapses_by_absence_but_not_through_our_outage() {
    let world = World::start(&[]).await;
    let passes = world.passes();
    world.add_option("A", 1).await;
    world.open_sale(json!({"absenceSeconds": 30})).await;
    let turn = world.join("ann").await;
    world.join("bob").await;

    // The first pass after an outage of two minutes, in which ann has been silent for too long.
    let began_at = platform::now();
    let mut now = began_at + TimeDelta::minutes(2);
    let outage = sqlx::query("INSERT INTO outages (began_at, ended_at) VALUES ($1, $2)").bind(began_at).bind(now);
    let overdue = format!("places WHERE absent_at < '{now}'");
    assert_eq!(world.count_in_order_db(&overdue).await, 1);
    outage.execute(&world.order_db).await.unwrap();
    passes.tick_room(now).await;
    assert_eq!(world.count_in_order_db(&overdue).await, 0);
    let place = world.poll("ann").await;
    assert_eq!(place["state"], "ADMITTED");
    assert!(place["turnExpiresAt"].as_str() > turn["turnExpiresAt"].as_str());

    // From here on there is no outage, so her silence counts.
    while world.count_in_order_db("places WHERE customer_id = 'ann' AND stage = 'ADMITTED'").await == 1 {
        now += TimeDelta::milliseconds(500);
        assert!(now < time_of(&place["turnExpiresAt"]), "her absence has not ended her turn");
        passes.tick_room(now).await;
    }
    assert_eq!(world.poll("bob").await["state"], "ADMITTED");
    assert_eq!(world.poll("ann").await["state"], "LAPSED");
    assert_eq!(world.join("ann").await["position"], 1);
    world.finish().await;
}

/// A poll is stamped with the present time, so this takes real time, and the service's own passes.
#[tokio::test]
async fn a_buyer_who_keeps_polling_has_the_whole_turn_and_no_more() {
    let world = World::migrated_for(Load::Punctual, &[]).await.started().await;
    world.add_option("A", 1).await;
    world.open_sale(json!({"absenceSeconds": 3, "turnSeconds": 6})).await;
    world.join("bob").await;

    // Bob obeys the pauses that he is told, for longer than an absence.
    let mut place = world.place_becomes("bob", "ADMITTED").await;
    let ends_at = time_of(&place["turnExpiresAt"]);
    while place["state"] == "ADMITTED" {
        tokio::time::sleep(Duration::from_secs(place["pollAfterSeconds"].as_u64().unwrap())).await;
        place = world.poll("bob").await;
    }
    assert!(place["state"] == "LAPSED" && chrono::Utc::now() >= ends_at, "{place}");
    world.ordering("bob", &[("A", 1)]).await.problem(403, "not_admitted");
    world.finish().await;
}

#[tokio::test]
async fn a_far_poll_needs_no_place_and_a_wrong_ticket_gains_nothing() {
    let world = World::start(&[]).await;
    world.add_option("A", 1).await;
    world.open_sale(json!({})).await;
    world.join("first").await;
    let near = world.join("second").await;
    stream::iter(0..249)
        .for_each_concurrent(50, async |number| drop(world.join(&format!("buyer{number}")).await))
        .await;
    let far = world.join("far").await;
    assert_eq!((&far["position"], &far["pollAfterSeconds"]), (&json!(251), &json!(7)));
    let polling = |customer: &str, ticket: &str| world.order.get(&format!("{QUEUE}?ticket={ticket}")).by(customer);
    let (ticket, near_ticket) = (far["ticket"].as_str().unwrap(), near["ticket"].as_str().unwrap());

    for wrong in [near_ticket, &ticket[1..], &ticket.to_lowercase(), "%00"] {
        assert_eq!(polling("far", wrong).await.expect(200)["position"], 251);
        polling("stranger", wrong).await.problem(404, "not_found");
    }
    polling("stranger", ticket).await.problem(404, "not_found");
    world.ordering("far", &[("A", 1)]).await.problem(403, "not_admitted");

    // With the row hidden, only an answer that never looked for it can be a 200.
    let rename = "UPDATE places SET customer_id = reverse(customer_id) WHERE customer_id IN ('far', 'raf')";
    sqlx::query(rename).execute(&world.order_db).await.unwrap();
    world.order.get(QUEUE).by("far").await.problem(404, "not_found");
    let look = async || Some(polling("far", ticket).await).filter(|answer| answer.body == far);
    until_some("the cache has caught up, and answers", look).await;
    sqlx::query(rename).execute(&world.order_db).await.unwrap();
    world.finish().await;
}

#[tokio::test]
async fn no_ticket_hides_an_admission_after_the_terms_change() {
    let world = World::start(&[]).await;
    world.add_option("A", 1).await;
    world.open_sale(json!({"opensAt": "2999-01-01T00:00:00Z"})).await;
    let crowd = || stream::iter(0..220).map(|number| format!("buyer{number}"));
    let mut tickets = vec![world.join("ann").await["ticket"].take()];
    world.order.delete(QUEUE).by("ann").await.expect(204);
    world.putting_sale(json!({"paused": true, "opensAt": null})).await.expect(200);
    crowd().for_each_concurrent(50, async |name| drop(world.join(&name).await)).await;
    tickets.push(world.join("ann").await["ticket"].take());
    crowd().for_each_concurrent(50, async |name| drop(world.order.delete(QUEUE).by(&name).await.expect(204))).await;
    world.putting_sale(json!({"paused": false})).await.expect(200);
    tickets.push(world.place_becomes("ann", "ADMITTED").await["ticket"].take());

    for terms in [json!({"message": "Hello"}), json!({"opensAt": "2999-01-01T00:00:00Z"})] {
        world.putting_sale(terms).await.expect(200);
        crowd().for_each_concurrent(50, async |name| drop(world.join(&name).await)).await;
        until("the cache has caught up", async || world.order.metric("ordersaga_queue_waiting").await == 220.0).await;
        for ticket in &tickets {
            let poll = world.order.get(&format!("{QUEUE}?ticket={}", ticket.as_str().unwrap())).by("ann");
            assert_eq!(poll.await.expect(200)["state"], "ADMITTED");
        }
    }
    world.finish().await;
}

#[tokio::test]
async fn a_sale_must_make_sense() {
    let world = World::start(&[]).await;
    for (fields, cause) in [
        (json!({"maxAdmitted": 0}), "maxAdmitted"),
        (json!({"maxAdmitted": null}), "maxAdmitted"),
        (json!({"accessCodes": [" "]}), "accessCodes"),
        (json!({"afterClose": "SHUT"}), "afterClose"),
        (json!({"optionIds": []}), "optionIds"),
        (json!({"turnSeconds": i64::MAX}), "turnSeconds"),
        (json!({"opensAt": "2030-01-01T00:00:00Z", "closesAt": "2029-01-01T00:00:00Z"}), "closesAt"),
        (json!({"message": "\0"}), "message"),
    ] {
        assert!(world.putting_sale(fields).await.problem(400, "invalid_request").contains(cause), "{cause}");
    }
    world.joining("ann", "A", 1).await.problem(404, "not_found");
    world.putting_sale(json!({})).await.expect(201);
    world.order.put("/v1/sales/S").by("ann").json(json!({"optionIds": ["A"]})).await.problem(403, "forbidden");
    world.joining("ann", "B", 1).await.problem(400, "invalid_request");
    assert_eq!(world.join("ann").await["state"], "WAITING");
    // Inventory knows no A, so it can be taken for a mistake, and its queue ends with it.
    assert_eq!(world.putting_sale(json!({"optionIds": ["B"]})).await.expect(200)["waiting"], 0);
    world.order.get(QUEUE).by("ann").await.problem(404, "not_found");
    world.putting_sale(json!({})).await.expect(200);
    world.join("ann").await;
    assert!(world.order.metric("ordersaga_sold_out_checks_total{found=\"unknown\"}").await > 0.0);
    let other = world.order.put("/v1/sales/T").by_admin().json(json!({"optionIds": ["A"], "maxAdmitted": 1}));
    other.await.problem(409, "option_in_another_sale");
    world.add_option("A", 1).await;
    world.place_becomes("ann", "ADMITTED").await;
    world.putting_sale(json!({"optionIds": ["B"]})).await.problem(409, "option_in_use");
    world.finish().await;
}
