//! What an owner gets who has set nothing optional, and has read no warning.

use chrono::{Days, Utc};
use serde_json::{Value, json};

use crate::harness::{Call, Trap, World, euros, id, time_of, token, until, verdict};

const VISA: &str = "pm_card_visa";

fn putting(world: &World, path: &str, body: Value) -> Call {
    world.order.put(path).by_admin().json(body)
}

#[tokio::test]
async fn a_sale_that_has_closed_sells_nothing() {
    let world = World::start(&[]).await;
    world.add_option("A", 50).await;
    putting(&world, "/v1/sales/S", json!({"optionIds": ["A"], "maxAdmitted": 5})).await.expect(201);
    putting(&world, "/v1/sales/S", json!({"closesAt": Utc::now()})).await.expect(200);
    world.ordering("ann", &[("A", 50)]).await.problem(403, "sale_not_open");
    world.finish().await;
}

#[tokio::test]
async fn a_hall_without_a_price_is_no_thing_to_buy() {
    let world = World::start(&[]).await;
    world.put_option("HALL", json!({"initialStock": 450, "price": euros(0)})).await;
    world.put_option("FLYER", json!({"initialStock": 450, "price": euros(0)})).await;
    world.put_option("ADULT", json!({"stockOf": "HALL"})).await;
    assert_eq!(verdict(&world.place("ann", &[("HALL", 450)]).await), json!(["REJECTED", "NOT_ON_SALE", ["HALL"]]));
    assert_eq!(world.inventory.get("/v1/options/HALL").by_admin().await.expect(200)["onSale"], false);
    assert_eq!(world.place("ann", &[("ADULT", 1), ("FLYER", 1)]).await["status"], "APPROVED");

    world.inventory.put("/v1/options/HALL").by_admin().json(json!({"price": euros(100)})).await.expect(200);
    assert_eq!(world.place("ann", &[("HALL", 1)]).await["status"], "APPROVED");
    world.inventory.put("/v1/options/HALL").by_admin().json(json!({"orderable": false})).await.expect(200);
    assert_eq!(world.place("ann", &[("HALL", 1)]).await["reason"], "NOT_ON_SALE");
    world.finish().await;
}

#[tokio::test]
async fn who_joined_before_a_code_was_set_waits_until_they_give_it_or_none_is_needed() {
    let world = World::start(&[]).await;
    world.add_option("A", 5).await;
    world.open_sale(json!({"paused": true})).await;
    world.join("ann").await;
    world.join("bob").await;
    putting(&world, "/v1/sales/S", json!({"accessCodes": ["İNDİRİM10"], "paused": false})).await.expect(200);
    let joining = |customer, code| {
        world.order.post("/v1/sales/S/queue").by(customer).json(json!({"optionId": "A", "accessCode": code}))
    };
    assert_eq!(joining("cy", "indirim１０").await.expect(200)["state"], "ADMITTED");
    for customer in ["ann", "bob"] {
        assert_eq!(world.poll(customer).await["waitingFor"], "ACCESS_CODE");
        world.ordering(customer, &[("A", 1)]).await.problem(403, "not_admitted");
    }
    joining("ann", "guess").await.problem(403, "access_code_needed");
    assert_eq!(joining("ann", "indirim10").await.expect(200)["state"], "ADMITTED");
    putting(&world, "/v1/sales/S", json!({"codesNeededUntil": Utc::now()})).await.expect(200);
    world.place_becomes("bob", "ADMITTED").await;
    world.finish().await;
}

#[tokio::test]
async fn a_limit_outlasts_switching_the_queue_on_or_off() {
    let world = World::start(&[]).await;
    world.add_daily_option("A", 50).await;
    world.open_sale(json!({"maxPerCustomer": 2})).await;
    world.joining("ann", "A", 2).await.expect(200);
    let order = world.place("ann", &[("A", 2)]).await;
    putting(&world, "/v1/sales/S", json!({"queue": false})).await.expect(200);
    world.ordering("ann", &[("A", 1)]).await.problem(409, "purchase_limit");
    world.place("bob", &[("A", 2)]).await;
    putting(&world, "/v1/sales/S", json!({"queue": true})).await.expect(200);
    world.joining("bob", "A", 1).await.problem(409, "purchase_limit");
    world.act(&order, "cancel").by("ann").await.expect(200);
    world.joining("ann", "A", 2).await.expect(200);
    world.finish().await;
}

#[tokio::test]
async fn a_request_on_a_buyers_behalf_has_only_the_buyers_rights() {
    let (world, provider) = World::with_payments(&[]).await;
    world.add_option("A", 5).await;
    let order = world.buy("ann", &[("A", 1)], VISA).await;
    world.act(&order, "fulfil").by_backend().await.expect(200);
    let for_ann = |call: Call| call.by_backend().header("On-Behalf-Of", "ann");
    for_ann(world.act(&order, "cancel")).await.problem(403, "forbidden");
    let history = for_ann(world.order.get(&format!("/v1/orders/{}/history", id(&order)))).await;
    assert!(!history.text.contains("checkout"), "{}", history.text);
    world.putting_policy("STAFF", json!({"code": "STAFF", "staffOnly": true})).await.expect(201);
    for_ann(world.order.post("/v1/coupons")).json(json!({"code": "staff"})).await.problem(403, "forbidden");

    let unpaid = world.place("ann", &[("A", 1)]).await;
    assert_eq!(for_ann(world.act(&unpaid, "cancel")).await.expect(200)["status"], "CANCELED");
    assert_eq!(provider.money(&order).await, (vec![1995], vec![]));
    world.finish().await;
}

#[tokio::test]
async fn a_policy_without_a_code_is_for_staff_to_give_out() {
    let world = World::start(&[]).await;
    let path = "/v1/coupon-policies/birthday";
    let policy = json!({"strategy": "ONCE_PER_USER", "discount": {"type": "PERCENT", "percent": 50}});
    putting(&world, path, policy).await.expect(201);
    world.claiming("ann", "birthday").await.problem(403, "forbidden");
    world.order.post(&format!("{path}/coupons")).by_backend().header("On-Behalf-Of", "ann").await.expect(201);

    putting(&world, path, json!({"code": "CAFÉ"})).await.expect(200);
    world.order.post("/v1/coupons").by("bob").json(json!({"code": "ｃａｆｅ\u{301}"})).await.expect(201);
    world.putting_policy("other", json!({"code": "cafe\u{301}"})).await.problem(409, "code_in_use");
    putting(&world, path, json!({"code": null})).await.expect(200);
    world.claiming("cy", "birthday").await.problem(403, "forbidden");
    putting(&world, path, json!({"staffOnly": false})).await.expect(200);
    world.claiming("cy", "birthday").await.expect(201);
    world.finish().await;
}

#[tokio::test]
async fn a_look_up_only_looks_and_a_retry_pays_one_refund() {
    let (world, provider) = World::with_payments(&[]).await;
    world.add_option("A", 5).await;
    let order = world.buy("ann", &[("A", 1)], VISA).await;
    provider.trap("POST refunds", Trap::Invalid("amount"), usize::MAX);
    let mut failed = Vec::new();
    for cents in [100, 200] {
        failed.push(world.refund_becomes(&world.refund(&order, json!({"amount": euros(cents)})).await, "FAILED").await);
    }
    world.quiet().await;
    provider.clear();
    world.act_on_payment(&order, "look-up").by_admin().await.expect(202);
    world.quiet().await;
    assert_eq!(provider.money(&order).await, (vec![1995], vec![]));

    let retrying = |refund: &Value| {
        world.order.post(&format!("/v1/refunds/{}/retry", refund["refundId"].as_str().unwrap())).by_admin()
    };
    retrying(&failed[1]).await.expect(200);
    world.refund_becomes(&failed[1], "SUCCEEDED").await;
    assert_eq!(retrying(&failed[1]).await.expect(200)["status"], "SUCCEEDED");
    world.reporting_refund(&failed[0], json!({"status": "SETTLED_ELSEWHERE", "note": "Cash"})).await.expect(200);
    retrying(&failed[0]).await.problem(409, "refund_not_failed");
    assert_eq!(provider.money(&order).await, (vec![1995], vec![200]));
    world.finish().await;
}

async fn call_off(world: &World, mut request: Value) -> Value {
    request["action"] = json!("CANCEL");
    let started = world.order.post("/v1/bulk-actions").by_admin().new_key().json(request).persist().await.expect(202);
    world.ended_bulk_action(&started).await
}

fn counts(action: &Value) -> Value {
    json!([action["matched"], action["done"], action["spared"], action["stillOrderable"]])
}

#[tokio::test]
async fn calling_a_show_off_closes_it_first_spares_the_past_and_counts_truly() {
    let (world, provider) = World::with_payments(&[]).await;
    world.add_hall(1000, 1).await;
    world.add_option("MUG", 5).await;
    let handed_over = world.buy("ann", &[("ADULT", 1)], VISA).await;
    world.act(&handed_over, "fulfil").by_backend().await.expect(200);
    let with_mug = world.buy("bob", &[("STUDENT", 1), ("MUG", 1)], VISA).await;
    world.level_is_known("HALL").await;
    let preview = call_off(&world, json!({"optionIds": ["HALL"], "dryRun": true})).await;
    assert_eq!(counts(&preview), json!([1, 0, 1, ["ADULT", "EARLY", "STUDENT"]]));

    let racing = (0..4)
        .map(async |n| while world.place(&format!("fan{n}"), &[("ADULT", 1)]).await["reason"] != "NOT_ON_SALE" {});
    let calling_off = async {
        until("orders are coming", async || world.count_in_order_db("orders").await > 8).await;
        call_off(&world, json!({"optionIds": ["HALL"]})).await
    };
    let (_, first) = tokio::join!(futures::future::join_all(racing), calling_off);
    let cancelled = world.count_in_order_db("orders WHERE status = 'CANCELED'").await;
    assert_eq!(counts(&first), json!([cancelled + 1, cancelled + 1, 1, []]));
    assert_eq!(world.count_in_order_db("orders WHERE status IN ('PENDING', 'APPROVED')").await, 0);
    assert_eq!(counts(&call_off(&world, json!({"optionIds": ["HALL"]})).await), json!([0, 0, 1, []]));
    world.quiet().await;
    assert_eq!(provider.money(&handed_over).await, (vec![1995], vec![]));
    assert_eq!(provider.money(&with_mug).await, (vec![3990], vec![1995]));

    // A replay of the topic does not close what has been opened again.
    world.inventory.put("/v1/options/ADULT").by_admin().json(json!({"orderable": true})).await.expect(200);
    world.inventory.end(local_stack::Signal::SIGTERM).await;
    world.topics.rewind("inventory", "inventory.command").await;
    world.inventory.start().await;
    let total = world.topics.read("inventory.command").await.len() as i64;
    until("all is replayed", async || world.topics.committed_commands().await >= total).await;
    let all = call_off(&world, json!({"optionIds": ["ADULT"], "includeFulfilled": true, "close": false})).await;
    assert_eq!(counts(&all), json!([1, 1, 0, ["ADULT"]]));
    world.finish().await;
}

#[tokio::test]
async fn calling_a_day_off_closes_that_day_and_calling_a_loaf_off_spares_the_days_that_are_over() {
    let world = World::start(&[]).await;
    world.put_option("LOAF", json!({"daily": {"quantity": 9, "timeZone": "UTC", "daysAhead": 9}})).await;
    let [off, open] = [3, 4].map(|days| Utc::now().date_naive() + Days::new(days));
    let place = async |date| {
        world.settled(&world.ordering_with("ann", &[("LOAF", 1)], json!({"date": date})).await.expect(201)).await
    };
    place(off).await;
    assert_eq!(counts(&call_off(&world, json!({"date": off})).await), json!([1, 1, 0, []]));
    assert_eq!(place(off).await["reason"], "NOT_ON_SALE");

    let past = place(open).await;
    world.act(&past, "confirm").by_backend().await.expect(200);
    let backdate = sqlx::query("UPDATE orders SET date = current_date - 3 WHERE status = 'PAID'");
    backdate.execute(&world.order_db).await.unwrap();
    place(open).await;
    assert_eq!(counts(&call_off(&world, json!({"optionIds": ["LOAF"]})).await), json!([1, 1, 1, []]));
    assert_eq!(world.read(&past).await["status"], "PAID");
    world.finish().await;
}

#[tokio::test]
async fn calling_a_day_off_for_one_sharer_closes_it_for_that_one() {
    let world = World::start(&[]).await;
    world.put_option("OVEN", json!({"daily": {"quantity": 9, "timeZone": "UTC", "daysAhead": 9}})).await;
    for sharer in ["RYE", "SPELT"] {
        world.put_option(sharer, json!({"stockOf": "OVEN"})).await;
    }
    let [off, open] = [3, 4].map(|days| Utc::now().date_naive() + Days::new(days));
    let place = async |option, date| {
        world.settled(&world.ordering_with("ann", &[(option, 1)], json!({"date": date})).await.expect(201)).await
    };
    place("RYE", off).await;
    assert_eq!(counts(&call_off(&world, json!({"optionIds": ["RYE"], "date": off})).await), json!([1, 1, 0, []]));
    assert_eq!(place("RYE", off).await["reason"], "NOT_ON_SALE");
    assert_eq!(place("RYE", open).await["status"], "APPROVED");
    assert_eq!(place("SPELT", off).await["status"], "APPROVED");
    let rye = world.inventory.get(&format!("/v1/options/RYE?date={off}")).by_admin().await.expect(200);
    assert_eq!(json!([rye["closedDates"], rye["available"], rye["onSale"]]), json!([[off], 0, false]));

    world.putting_option("RYE", json!({"daily": {"closedDates": []}})).await.expect(200);
    assert_eq!(place("RYE", off).await["status"], "APPROVED");
    world.finish().await;
}

#[tokio::test]
async fn a_customer_who_waits_for_a_parcel_is_not_erased() {
    let world = World::start(&[]).await;
    world.add_option("A", 5).await;
    let erasing = |customer: &str| world.order.post(&format!("/v1/customers/{customer}/erase")).by_admin();
    let mut orders = Vec::new();
    for customer in ["ann", "bob"] {
        let order = world.ordering_with(customer, &[("A", 1)], json!({"metadata": {"address": "1 Elm St"}})).await;
        let order = world.settled(&order.expect(201)).await;
        world.act(&order, "confirm").by_backend().await.expect(200);
        erasing(customer).await.problem(409, "customer_has_open_orders");
        assert_eq!(world.read(&order).await["metadata"]["address"], "1 Elm St");
        orders.push(order);
    }
    world.act(&orders[0], "fulfil").by_backend().await.expect(200);
    erasing("ann").await.expect(200);
    erasing("bob").json(json!({"force": true})).await.expect(200);
    world.finish().await;
}

#[tokio::test]
async fn being_erased_gives_nobody_a_second_limit() {
    let world = World::start(&[]).await;
    world.add_option("A", 5).await;
    world.open_sale(json!({"queue": false})).await;
    let order = world.place("ann", &[("A", 1)]).await;
    for action in ["confirm", "fulfil"] {
        world.act(&order, action).by_backend().await.expect(200);
    }
    let erasing = || world.order.post("/v1/customers/ann/erase").by_admin();
    erasing().await.problem(409, "customer_in_open_sale");
    putting(&world, "/v1/sales/S", json!({"closesAt": Utc::now()})).await.expect(200);
    erasing().await.expect(200);
    world.finish().await;
}

#[tokio::test]
async fn erasing_a_buyer_of_a_sale_needs_no_force() {
    let world = World::start(&[]).await;
    world.add_option("A", 3).await;
    world.open_sale(json!({"queue": false})).await;
    let erasing = |customer: &str| world.order.post(&format!("/v1/customers/{customer}/erase")).by_admin();
    let reset_limits = json!({"resetLimits": true});
    let first = world.place("ann", &[("A", 1)]).await;
    world.act(&first, "confirm").by_backend().await.expect(200);
    erasing("ann").json(reset_limits.clone()).await.problem(409, "customer_has_open_orders");
    world.act(&first, "fulfil").by_backend().await.expect(200);
    erasing("ann").json(reset_limits).await.expect(200);

    let second = world.place("bob", &[("A", 1)]).await;
    let last = world.place("cy", &[("A", 1)]).await;
    for action in ["confirm", "fulfil"] {
        world.act(&second, action).by_backend().await.expect(200);
    }
    erasing("bob").await.problem(409, "customer_in_open_sale");
    world.act(&last, "confirm").by_backend().await.expect(200);
    world.quiet().await;
    world.level_is_known("A").await;
    erasing("bob").await.expect(200);
    world.finish().await;
}

#[tokio::test]
async fn an_order_whose_code_is_taken_gets_another() {
    let world = World::start(&[]).await;
    world.add_option("A", 5).await;
    // A sequence outlasts the rollback, so only the first order finds its code taken.
    let script = "
        CREATE SEQUENCE tries;
        CREATE FUNCTION take_code() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            IF nextval('tries') = 1 THEN INSERT INTO order_codes VALUES (code_of_order(NEW.order_id), gen_random_uuid()); END IF;
            RETURN NEW;
        END $$;
        CREATE TRIGGER take_code BEFORE INSERT ON orders FOR EACH ROW EXECUTE FUNCTION take_code()";
    sqlx::raw_sql(script).execute(&world.order_db).await.unwrap();
    let order = world.ordering("ann", &[("A", 1)]).await.expect(201);
    assert_eq!(world.count_in_order_db("tries WHERE last_value = 2").await, 1);
    let found = world.all(&format!("/v1/orders?code={}", order["code"].as_str().unwrap())).await;
    assert_eq!(found.iter().map(id).collect::<Vec<_>>(), [id(&order)]);
    world.finish().await;
}

#[tokio::test]
async fn a_hold_gets_back_the_time_that_the_provider_has_cost() {
    let (world, provider) = World::with_payments(&[("PAYMENT_RECOVERY_AFTER", "1h")]).await;
    world.add_option("A", 5).await;
    let refused = world.place("ann", &[("A", 1)]).await;
    provider.trap("POST payment_intents", Trap::Answer(401), usize::MAX);
    world.paying(&refused, VISA, None).await.problem(503, "provider_unavailable");
    assert!(time_of(&world.read(&refused).await["holdExpiresAt"]) > time_of(&refused["holdExpiresAt"]));

    // The provider is silent until long after the hold would have ended.
    let unanswered = world.place("bob", &[("A", 1)]).await;
    provider.trap("POST confirm", Trap::Before, 1);
    world.paying(&unanswered, VISA, None).await.expect(202);
    world.passes().recover_every_payment().await;
    let order = world.read(&unanswered).await;
    assert_eq!(json!([order["status"], order["payment"]["status"]]), json!(["APPROVED", "FAILED"]));
    let gained = time_of(&order["holdExpiresAt"]) - time_of(&unanswered["holdExpiresAt"]);
    assert_eq!(gained.num_hours(), 1);
    world.finish().await;
}

#[tokio::test]
async fn health_names_a_full_disk_for_as_long_as_writes_fail() {
    let world = World::start(&[]).await;
    world.add_option("A", 5).await;
    // As on a full disk, small rows still find room in their pages.
    let script = "
        CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
        CREATE FUNCTION no_file() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
        CREATE TRIGGER no_room BEFORE INSERT ON orders EXECUTE FUNCTION no_room();
        CREATE EVENT TRIGGER no_file ON ddl_command_start WHEN TAG IN ('CREATE TABLE AS') EXECUTE FUNCTION no_file()";
    sqlx::raw_sql(script).execute(&world.order_db).await.unwrap();
    assert_eq!(world.ordering("ann", &[("A", 1)]).await.status, 503);
    world.order.reports_trouble("database", "disk is full").await;
    assert_ne!(world.order.health().await["database"], "ok");
    world.order.get("/readyz").await.problem(503, "not_ready");
    let proxied = || world.order.get("/healthz").header("X-Forwarded-For", "192.0.2.1");
    assert_eq!([proxied().await, proxied().by_admin().await].map(|answer| answer.text.contains("disk")), [false, true]);

    sqlx::raw_sql("DROP FUNCTION no_room, no_file CASCADE").execute(&world.order_db).await.unwrap();
    world.order.becomes_healthy().await;
    assert_eq!(world.place("ann", &[("A", 1)]).await["status"], "APPROVED");
    world.finish().await;
}

#[tokio::test]
async fn metrics_that_come_through_a_proxy_need_the_role_support() {
    let world = World::shared().await;
    for service in [&world.order, &world.inventory] {
        service.get("/metrics").await.expect(200);
        for (name, value) in [("Forwarded", "for=192.0.2.1"), ("X-Forwarded-For", "192.0.2.1")] {
            let proxied = || service.get("/metrics").header(name, value);
            proxied().await.problem(401, "unauthorized");
            proxied().by("ann").await.problem(403, "forbidden");
            proxied().token(&token("prometheus", &["support"])).await.expect(200);
        }
    }
    world.finish().await;
}
