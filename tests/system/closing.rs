//! Presales, closing, and sales with no queue.

use chrono::Days;
use futures::future::join_all;
use serde_json::{Value, json};

use crate::harness::{QUEUE, World, until};

const PAST: &str = "2001-01-01T00:00:00Z";
const FUTURE: &str = "2999-01-01T00:00:00Z";

#[tokio::test]
async fn a_presale_needs_a_code_that_no_buyer_can_read_or_guess_for_long() {
    let world = World::start(&[]).await;
    world.add_option("A", 9).await;
    world.open_sale(json!({"accessCodes": ["FanClub", "Straße"], "codesNeededUntil": FUTURE})).await;
    let twin = world.order.twin();
    twin.start().await;
    let body = |code: &str| json!({"optionId": "A", "accessCode": code});
    let joining = |customer: &str, code: &str| world.order.post(QUEUE).by(customer).json(body(code));

    world.joining("ann", "A", 1).await.problem(403, "access_code_needed");
    assert_eq!(joining("ann", " FANCLUB ").await.expect(200)["state"], "ADMITTED");
    assert_eq!(joining("bob", "STRASSE").await.expect(200)["state"], "ADMITTED");
    for replica in [&world.order, &twin].repeat(5) {
        replica.post(QUEUE).by("eve").json(body("guess")).await.problem(403, "access_code_needed");
    }
    let refused = joining("eve", "fanclub").await;
    assert!(refused.headers.contains_key("retry-after"));
    refused.problem(429, "too_many_guesses");
    sqlx::query("UPDATE wrong_guesses SET expires_at = now()").execute(&world.order_db).await.unwrap();
    joining("eve", "fanclub").await.expect(200);

    // A client that knows nothing of codes pauses the sale, and they stay.
    assert_eq!(world.putting_sale(json!({"paused": true})).await.expect(200)["accessCodes"][0], "FanClub");
    let seen = world.order.get("/v1/sales/S").by("cy").await.expect(200);
    assert_eq!((&seen["maxPerCustomer"], &seen["accessCodeNeeded"]), (&json!(1), &json!(true)));
    for hidden in ["accessCodes", "waiting", "admitted", "lines"] {
        assert_eq!(seen.get(hidden), None);
    }
    let listed =
        async |option: &str| world.order.get(&format!("/v1/sales?optionId={option}")).by("cy").await.expect(200);
    assert_eq!([&listed("A").await["items"], &listed("B").await["items"]], [&json!([seen]), &json!([])]);

    world.putting_sale(json!({"codesNeededUntil": PAST, "paused": false})).await.expect(200);
    assert_eq!(world.join("cy").await["state"], "ADMITTED");
    drop(twin);
    world.finish().await;
}

#[tokio::test]
async fn a_sale_that_refuses_after_closing_honours_its_turns_and_yields_to_the_next_sale() {
    let world = World::start(&[]).await;
    world.add_option("A", 9).await;
    world.open_sale(json!({"afterClose": "refuse", "maxAdmitted": 1})).await;
    world.join("ann").await;
    world.join("bob").await;
    let closed = world.putting_sale(json!({"closesAt": PAST})).await.expect(200);
    assert_eq!(closed["afterClose"], "REFUSE");
    let counts = json!([closed["waiting"], closed["lines"][0]["waiting"], closed["shutOut"], closed["admitted"]]);
    assert_eq!(counts, json!([0, 0, 1, 1]));

    assert_eq!([&world.poll("ann").await["state"], &world.poll("bob").await["state"]], ["ADMITTED", "CLOSED"]);
    let too_soon = world.order.put("/v1/sales/T").by_admin().json(json!({"optionIds": ["A"], "queue": false}));
    too_soon.await.problem(409, "option_in_use");
    assert_eq!(world.place("ann", &[("A", 1)]).await["status"], "APPROVED");
    until("the sale is finished", async || world.count_in_order_db("sales WHERE finished").await == 1).await;
    for customer in ["ann", "bob", "cy"] {
        world.ordering(customer, &[("A", 1)]).await.problem(403, "sale_not_open");
    }

    let next = |closes_at: Value| {
        let terms = json!({"optionIds": ["A"], "queue": false, "closesAt": closes_at, "afterClose": "OPEN"});
        world.order.put("/v1/sales/T").by_admin().json(terms)
    };
    next(Value::Null).await.expect(201);
    world.ordering("cy", &[("A", 1)]).await.expect(201);
    next(json!(PAST)).await.expect(200);
    world.putting_sale(json!({"closesAt": PAST, "message": "Thank you"})).await.expect(200);
    assert_eq!(world.place("cy", &[("A", 5)]).await["status"], "APPROVED");
    world.finish().await;
}

#[tokio::test]
async fn with_no_queue_a_sale_is_a_window_a_code_and_a_limit() {
    let world = World::start(&[]).await;
    for option in ["A", "B"] {
        world.add_option(option, 50).await;
    }
    let terms = json!({"optionIds": ["B"], "queue": false});
    world.order.put("/v1/sales/T").by_admin().json(terms).await.expect(201);
    world.open_sale(json!({"queue": false, "maxAdmitted": null, "opensAt": FUTURE, "accessCodes": ["club"]})).await;
    let ordering = |lines| world.ordering_with("ann", lines, json!({"accessCode": "CLUB"}));
    ordering(&[("A", 1)]).await.problem(403, "sale_not_open");
    world.putting_sale(json!({"paused": true, "opensAt": null})).await.expect(200);
    ordering(&[("A", 1)]).await.problem(403, "sale_not_open");
    world.putting_sale(json!({"maxPerCustomer": 3, "paused": null})).await.expect(200);
    world.joining("ann", "A", 1).await.problem(409, "sale_has_no_queue");
    world.ordering("ann", &[("A", 1)]).await.problem(403, "access_code_needed");

    // One sale's refusal leaves the other's count as it was.
    ordering(&[("A", 3), ("B", 2)]).await.problem(409, "purchase_limit");
    let both = world.settled(&ordering(&[("A", 1), ("B", 1)]).await.expect(201)).await;
    let answers = join_all((0..10).map(|_| ordering(&[("A", 1)]).persist())).await;
    assert_eq!(answers.iter().filter(|answer| answer.status == 201).count(), 2);
    world.act(&both, "cancel").by("ann").await.expect(200);
    ordering(&[("A", 1), ("B", 1)]).await.expect(201);
    world.finish().await;
}

#[tokio::test]
async fn daily_stock_has_a_limit_for_each_date_and_a_queue_sells_one_date() {
    let world = World::start(&[]).await;
    let day = |ahead| platform::now().date_naive() + Days::new(ahead);
    let [friday, saturday] = [day(2), day(3)];
    world.put_option("A", json!({"daily": {"quantity": 3, "timeZone": "UTC", "daysAhead": 7}})).await;
    world.open_sale(json!({"queue": false, "maxPerCustomer": 2})).await;
    let ordering = |customer, units, date| world.ordering_with(customer, &[("A", units)], json!({"date": date}));

    let first = ordering("ann", 2, friday).await.expect(201);
    ordering("ann", 1, friday).await.problem(409, "purchase_limit");
    world.settled(&ordering("ann", 2, saturday).await.expect(201)).await;
    world.act(&first, "cancel").by("ann").await.expect(200);
    ordering("ann", 1, friday).await.expect(201);

    world.putting_sale(json!({"queue": true, "date": saturday, "maxPerCustomer": 2})).await.expect(200);
    assert_eq!(world.joining("bob", "A", 1).await.expect(200)["state"], "ADMITTED");
    assert_eq!(world.joining("cy", "A", 1).await.expect(200)["waitingFor"], "HELD_STOCK");
    ordering("bob", 1, friday).await.problem(409, "date_not_in_sale");
    world.ordering("bob", &[("A", 1)]).await.problem(409, "date_not_in_sale");
    assert_eq!(world.settled(&ordering("bob", 1, saturday).await.expect(201)).await["status"], "APPROVED");
    world.finish().await;
}
