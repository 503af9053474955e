//! Calling off many orders, and extending their holds.

use chrono::{Days, TimeDelta};
use futures::{StreamExt, stream};
use serde_json::{Value, json};

use crate::harness::{Call, Gate, World, euros, id, items, time_of, until};

fn starting(world: &World, request: Value) -> Call {
    world.order.post("/v1/bulk-actions").by_admin().json(request)
}

#[tokio::test]
async fn a_show_is_called_off_whatever_state_its_orders_are_in_and_across_a_kill() {
    let (world, provider) = World::with_payments(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_hall(20, 5).await;
    world.add_option("SHIRT", 10).await;
    let paid = world.buy("paid", &[("ADULT", 2), ("STUDENT", 1)], "pm_card_visa").await;
    let mixed = world.buy("mixed", &[("ADULT", 1), ("SHIRT", 1)], "pm_card_visa").await;
    let unpaid = world.place("unpaid", &[("EARLY", 1), ("SHIRT", 2)]).await;
    world.paying(&unpaid, "pm_card_chargeDeclined", Some(&world.coupon_for("unpaid").await)).await.expect(402);
    let other = world.buy("other", &[("SHIRT", 1)], "pm_card_visa").await;
    let paying = world.place("paying", &[("STUDENT", 1)]).await;
    let prompt = world.paying(&paying, "pm_card_authenticationRequired", None).await.expect(202);
    world.stock_becomes("HALL", [14, 2, 4]).await;
    world.level_is_known("HALL").await;
    world.inventory.kill().await;
    let pending = world.ordering("pending", &[("ADULT", 1)]).await.expect(201);

    let printed = world.run("orders cancel --option-id HALL --close no --dry-run").await.expect(0).out;
    assert!(printed.starts_with("Orders to cancel: 5. Nothing was changed."), "{printed}");
    assert!(
        printed.contains("can still be ordered, and new orders are not cancelled: ADULT, EARLY, STUDENT"),
        "{printed}"
    );
    assert!(printed.contains("To refund: 79.80 EUR.\n  stripe: 79.80 EUR for 2 orders\n"), "{printed}");
    assert!(printed.contains("Payments that are under way are not in the sums"), "{printed}");
    assert_eq!(world.read(&paid).await["status"], "PAID");

    let gate = Gate::close(&world.order_db, "orders", "NEW.customer_id = 'mixed' AND NEW.returns IS NOT NULL").await;
    let request = json!({"action": "CANCEL", "optionIds": ["HALL"], "close": false});
    let action = starting(&world, request.clone()).key("k").await.expect(202);
    gate.reached().await;
    world.order.kill().await;
    gate.abort().await;
    tokio::join!(world.order.start(), world.inventory.start());
    assert_eq!(starting(&world, request).key("k").await.expect(202)["bulkActionId"], action["bulkActionId"]);
    until("only the payment is awaited", async || world.bulk_action(&action).await["done"] == 4).await;
    let named = json!({"orderId": id(&paying), "code": paying["code"], "customerId": "paying"});
    let awaited = json!([{"order": named, "awaits": "PAYMENT"}]);
    until("it names that", async || world.bulk_action(&action).await["waitingFor"] == awaited).await;
    assert_eq!(world.bulk_action(&action).await["status"], "RUNNING");
    provider.authenticate(&prompt["payment"], true).await;
    let ended = world.ended_bulk_action(&action).await;
    assert_eq!([&ended["done"], &ended["waitingFor"], &ended["owed"]], [&json!(5), &json!([]), &json!([])]);
    assert_eq!(ended["refunds"], json!([{"provider": "stripe", "orders": 3, "amount": euros(9975)}]));

    world.quiet().await;
    for (order, status, refunded) in [
        (&paid, "CANCELED", vec![5985]),
        (&paying, "CANCELED", vec![1995]),
        (&pending, "CANCELED", vec![]),
        (&mixed, "PAID", vec![1995]),
        (&unpaid, "APPROVED", vec![]),
        (&other, "PAID", vec![]),
    ] {
        assert_eq!(
            (&world.read(order).await["status"], provider.money(order).await.1),
            (&json!(status), refunded),
            "{order}"
        );
    }
    let cut_down = world.paying(&unpaid, "pm_card_visa", None).await.expect(200);
    assert_eq!(cut_down["payment"]["amount"], euros(3990));
    assert_eq!(cut_down["removedItems"], json!([{"optionId": "EARLY", "quantity": 1}]));
    world.stock_becomes("HALL", [20, 0, 0]).await;
    world.stock_becomes("SHIRT", [6, 0, 4]).await;
    world.finish().await;
}

#[tokio::test]
async fn a_dry_run_says_what_the_cancel_then_refunds_and_those_who_are_owed_by_hand_are_named() {
    let world = World::start(&[]).await;
    let dollars = |cents: i64| json!({"amount": cents, "currency": "USD"});
    world.put_option("SHOW", json!({"initialStock": 10, "price": dollars(12_900)})).await;
    world.put_option("SHIRT", json!({"initialStock": 1, "price": dollars(2000)})).await;
    world.add_option("STREAM", 600).await;
    let transfer = world.buy_at_the_till("ann", &[("SHOW", 1)], "bank_transfer").await;
    let mixed = world.buy_at_the_till("bob", &[("SHOW", 1), ("SHIRT", 1)], "cash").await;
    let card = world.buy_externally("cy", &[("SHOW", 2)]).await;
    world.refund(&card, items(&[("SHOW", 1)])).await;
    let handed_over = world.buy_at_the_till("dee", &[("SHOW", 1)], "cash").await;
    world.act(&handed_over, "fulfil").by_backend().await.expect(200);
    world.place("eve", &[("SHOW", 1)]).await;

    let sums = "387.00 USD.\n  external: 129.00 USD for 1 order\n  manual: 258.00 USD for 2 orders\nYou pay the manual";
    let printed = world.run("orders cancel --option-id SHOW --dry-run").await.expect(0).out;
    assert!(printed.starts_with(&format!("Orders to cancel: 4. Nothing was changed.\nTo refund: {sums}")), "{printed}");
    assert_eq!(world.read(&transfer).await["version"], transfer["version"]);
    assert_eq!(world.needs_a_person().await, [json!(null); 0]);
    let printed = world.run("orders cancel --option-id SHOW").await.expect(0).out;
    assert!(printed.starts_with(&format!("Orders to cancel: 4. Done: 4.\nRefunds: {sums}")), "{printed}");
    let owed: Vec<_> = world
        .needs_a_person()
        .await
        .iter()
        .map(|item| json!([item["kind"], item["orderId"], item["amount"]]))
        .collect();
    assert_eq!(owed, [&transfer, &mixed].map(|order| json!(["MANUAL_REFUND", id(order), dollars(12_900)])));
    let listed = async |is_dry: bool| world.all(&format!("/v1/bulk-actions?dryRun={is_dry}")).await;
    let ([preview], [action]) = (&listed(true).await[..], &listed(false).await[..]) else { panic!("one of each") };
    assert_eq!(preview["owed"], json!([]));
    let [ann, bob] = &action["owed"].as_array().unwrap()[..] else { panic!("{action}") };
    assert_eq!(
        json!([ann["order"]["customerId"], ann["order"]["code"], ann["amount"], ann["byHand"]]),
        json!(["ann", transfer["code"], dollars(12_900), true])
    );
    world.reporting_refund(ann, json!({"status": "SUCCEEDED"})).await.expect(200);
    assert_eq!(world.bulk_action(action).await["owed"], json!([bob]));

    // More orders than one step reads lie between the two that are paid.
    world.buy_at_the_till("first", &[("STREAM", 1)], "cash").await;
    let place =
        async |number: u32| world.ordering(&format!("fan-{number}"), &[("STREAM", 1)]).persist().await.expect(201);
    stream::iter(0..500).map(place).buffer_unordered(50).count().await;
    world.buy_at_the_till("last", &[("STREAM", 2)], "cash").await;
    let request = json!({"action": "CANCEL", "optionIds": ["STREAM", "SHIRT"], "dryRun": true});
    let preview = starting(&world, request).new_key().await.expect(202);
    assert_eq!(preview["status"], "RUNNING");
    let preview = world.ended_bulk_action(&preview).await;
    assert_eq!([&preview["matched"], &preview["refundTotals"]], [&json!(503), &json!([euros(5985), dollars(2000)])]);
    world.finish().await;
}

#[tokio::test]
async fn one_dates_holds_are_extended_and_its_orders_cancelled() {
    let world = World::start(&[]).await;
    let daily = json!({"quantity": 5, "timeZone": "UTC", "daysAhead": 5});
    world.put_option("RYE", json!({"daily": daily})).await;
    let [closed, open] = [2, 3].map(|days| platform::now().date_naive() + Days::new(days));
    let mut orders = Vec::new();
    for date in [closed, closed, open] {
        orders.push(world.ordering_with("ann", &[("RYE", 1)], json!({"date": date})).await.expect(201));
    }

    let printed = world.run(&format!("orders extend --date {closed} --until 2h")).await.expect(0).out;
    assert_eq!(printed, "Orders to extend: 2. Done: 2.\n");
    let gained =
        async |order: &Value| time_of(&world.read(order).await["holdExpiresAt"]) - time_of(&order["holdExpiresAt"]);
    assert!(gained(&orders[0]).await > TimeDelta::hours(1) && gained(&orders[2]).await.is_zero());

    let action =
        starting(&world, json!({"action": "CANCEL", "date": closed, "close": false})).new_key().await.expect(202);
    assert_eq!(world.ended_bulk_action(&action).await["stillOrderable"], json!(["RYE"]));
    let mut shut = daily;
    shut["closedDates"] = json!([closed]);
    world.putting_option("RYE", json!({"daily": shut})).await.expect(200);
    until("it is known to be closed", async || world.bulk_action(&action).await["warnings"] == json!([])).await;
    assert_eq!(
        [&world.read(&orders[1]).await["status"], &world.read(&orders[2]).await["status"]],
        ["CANCELED", "APPROVED"]
    );

    for bad in [
        json!({"action": "CANCEL"}),
        json!({"action": "CANCEL", "optionIds": vec!["A"; 101]}),
        json!({"action": "EXTEND_HOLDS", "optionIds": ["RYE"]}),
        json!({"action": "EXTEND_HOLDS", "optionIds": ["RYE"], "until": "2020-01-01T00:00:00Z"}),
    ] {
        starting(&world, bad).new_key().await.problem(400, "invalid_request");
    }
    assert!(world.run("orders cancel --option-id RIE").await.expect(1).out.contains("no such option: RIE"));
    world.finish().await;
}

#[tokio::test]
async fn a_cancel_by_date_catches_a_pending_order_that_has_named_none() {
    let world = World::start(&[]).await;
    world.put_option("RYE", json!({"daily": {"quantity": 5, "timeZone": "UTC"}})).await;
    world.add_option("MUG", 5).await;
    world.inventory.kill().await;
    let bread = world.ordering("ann", &[("RYE", 1)]).await.expect(201);
    let mug = world.ordering("bob", &[("MUG", 1)]).await.expect(201);
    let request = json!({"action": "CANCEL", "date": time_of(&bread["placedAt"]).date_naive(), "close": false});
    let action = starting(&world, request).new_key().await.expect(202);
    world.inventory.start().await;
    assert_eq!(world.ended_bulk_action(&action).await["matched"], 1);
    assert_eq!([&world.read(&bread).await["status"], &world.settled(&mug).await["status"]], ["CANCELED", "APPROVED"]);
    world.finish().await;
}

#[tokio::test]
async fn a_cancel_says_that_it_waits_for_inventory_and_asks_again_if_kafka_has_lost_that() {
    let world = World::start(&[("RESEND_AFTER", "1s")]).await;
    world.add_option("A", 1).await;
    let order = world.place("ann", &[("A", 1)]).await;
    world.inventory.kill().await;
    let action = starting(&world, json!({"action": "CANCEL", "optionIds": ["A"]})).new_key().await.expect(202);
    until("it says why it waits", async || {
        world.bulk_action(&action).await["warnings"].to_string().contains("waits for inventory")
    })
    .await;
    assert_eq!(world.read(&order).await["status"], "APPROVED");
    world.topics.delete_one("inventory.command").await;
    world.inventory.start().await;
    assert_eq!(world.ended_bulk_action(&action).await["done"], 1);
    world.finish().await;
}

#[tokio::test]
async fn a_lock_timeout_after_the_start_does_not_say_that_nothing_was_done() {
    let world = World::start(&[]).await;
    world.add_option("A", 1).await;
    let order = world.place("ann", &[("A", 1)]).await;
    let request = json!({"action": "CANCEL", "optionIds": ["A"]});

    // Only the answer reads the sales, to warn of what can still be ordered.
    let mut lock = world.order_db.begin().await.unwrap();
    sqlx::raw_sql("LOCK TABLE sales").execute(&mut *lock).await.unwrap();
    starting(&world, request.clone()).key("k").await.problem(503, "unavailable");
    lock.rollback().await.unwrap();

    until("it was started after all", async || world.read(&order).await["status"] == "CANCELED").await;
    let action = starting(&world, request).key("k").await.expect(202);
    assert_eq!(world.ended_bulk_action(&action).await["done"], 1);
    world.finish().await;
}
