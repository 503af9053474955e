//! `/v1/attention`: each kind is listed while its cause lasts, and no longer.

use serde_json::{Value, json};
use sqlx::AssertSqlSafe;

use crate::harness::{Endpoint, Obstacle, World, euros, id, items, time_of, until, until_some};

async fn of_kind(world: &World, kind: &str) -> Vec<Value> {
    world.needs_a_person().await.into_iter().filter(|item| item["kind"] == kind).collect()
}

async fn first_of_kind(world: &World, kind: &str) -> Value {
    until_some(&format!("{kind} is listed"), async || of_kind(world, kind).await.into_iter().next()).await
}

async fn kinds(world: &World) -> Value {
    world.needs_a_person().await.iter().map(|item| item["kind"].clone()).collect()
}

async fn execute(world: &World, sql: &str) {
    sqlx::raw_sql(AssertSqlSafe(sql)).execute(&world.order_db).await.unwrap();
}

#[tokio::test]
async fn refunds_disputes_and_doubts_are_listed_until_they_end_and_no_kind_hides_another() {
    let world = World::start(&[]).await;
    world.add_option("A", 10).await;
    let cash = world.buy_at_the_till("ann", &[("A", 3)], "cash").await;
    let card = world.buy_externally("bob", &[("A", 2)]).await;
    let disputed = world.buy_externally("cy", &[("A", 1)]).await;
    let silent = world.place("dee", &[("A", 1)]).await;
    let start = world.act(&silent, "payments").by_backend().new_key().json(json!({"provider": "external"}));
    let silent = start.await.expect(202);
    world.passes().recover_every_payment().await;
    world.payment_becomes(&silent, "UNKNOWN").await;
    let slow = world.refund(&card, items(&[("A", 1)])).await;
    let failed = world.refund(&card, json!({"amount": euros(500)})).await;
    // All of this may still end by itself.
    assert_eq!(kinds(&world).await, json!([]));

    let mut by_hand = Vec::new();
    for _ in 0..3 {
        by_hand.push(world.refund(&cash, items(&[("A", 1)])).await);
    }
    world.reporting_refund(&failed, json!({"status": "FAILED"})).await.expect(200);
    let report_dispute = async |reference: &str, status: &str| {
        let dispute = json!({"reference": reference, "status": status, "amount": euros(700)});
        world.act_on_payment(&disputed, "disputes").by_backend().new_key().json(dispute).await.expect(200)
    };
    report_dispute("case-1", "OPEN").await;
    report_dispute("case-2", "INQUIRY").await;
    execute(&world, "UPDATE refunds SET changed_at = changed_at - interval '61 minutes'").await;
    execute(&world, "UPDATE payments SET changed_at = changed_at - interval '6 minutes'").await;

    let attention = world.order.get("/v1/attention?limit=2").by_admin().await.expect(200);
    let listed = attention["items"].as_array().unwrap();
    let facts: Vec<_> =
        listed.iter().map(|item| json!([item["kind"], item["id"], item["orderId"], item["amount"]])).collect();
    let expected = [
        json!(["REFUND_FAILED", failed["refundId"], id(&card), euros(500)]),
        json!(["MANUAL_REFUND", by_hand[0]["refundId"], id(&cash), euros(1995)]),
        json!(["MANUAL_REFUND", by_hand[1]["refundId"], id(&cash), euros(1995)]),
        json!(["REFUND_OVERDUE", slow["refundId"], id(&card), euros(1995)]),
        json!(["DISPUTE", disputed["payment"]["paymentId"], id(&disputed), euros(700)]),
        json!(["INQUIRY", disputed["payment"]["paymentId"], id(&disputed), null]),
        json!(["PAYMENT_IN_DOUBT", silent["payment"]["paymentId"], id(&silent), euros(1995)]),
    ];
    assert_eq!(facts, expected);
    assert_eq!(listed[0]["order"], json!({"orderId": id(&card), "code": card["code"], "customerId": "bob"}));
    assert_eq!(attention["truncated"], json!(["MANUAL_REFUND"]));
    assert_eq!((time_of(&slow["createdAt"]) - time_of(&listed[3]["since"])).num_minutes(), 61);
    for (index, words) in [(1, "cash"), (4, "case-1"), (5, "case-2")] {
        assert!(listed[index]["detail"].as_str().unwrap().contains(words), "{}", listed[index]);
    }
    for query in ["limit=0", "limit=1001", "kind=DISPUTE"] {
        world.order.get(&format!("/v1/attention?{query}")).by_admin().await.problem(400, "invalid_request");
    }

    let disputed_payments = world.all("/v1/payments?disputed=true").await;
    assert_eq!(disputed_payments.iter().map(id).collect::<Vec<_>>(), [id(&disputed)]);

    // No preview promises what the dispute would stop.
    let cancel = world.act(&disputed, "refunds").by_backend().json(json!({"dryRun": true})).await.expect(200);
    assert_eq!([&cancel["source"], &cancel["status"], &cancel["failureCode"]], ["CANCEL", "FAILED", "charge_disputed"]);
    let printed = world.run("orders cancel --option-id A --dry-run").await.expect(0).out;
    assert!(printed.contains("19.95 EUR of those by external cannot be paid"), "{printed}");

    for refund in by_hand.iter().chain([&slow]) {
        world.reporting_refund(refund, json!({"status": "SUCCEEDED"})).await.expect(200);
    }
    world.reporting_refund(&failed, json!({"status": "SETTLED_ELSEWHERE", "note": "In cash"})).await.expect(200);
    report_dispute("case-1", "LOST").await;
    report_dispute("case-2", "CLOSED").await;
    world.act_on_payment(&silent, "result").by_backend().json(json!({"status": "FAILED"})).await.expect(200);
    assert_eq!(kinds(&world).await, json!([]));
    assert_eq!(world.takings_columns("day", &["disputed"]).await, json!([[700]]));
    world.finish().await;
}

#[tokio::test]
async fn endpoints_messages_polls_and_stuck_orders_are_listed_until_they_are_mended() {
    let world = World::start(&[("WEBHOOK_ALLOW_PRIVATE", "true")]).await;
    world.add_option("A", 2).await;
    let gone = Endpoint::answering(Some(410)).await;
    let broken = Endpoint::answering(Some(500)).await;
    world.add_endpoint("gone", &gone).await;
    world.add_endpoint("broken", &broken).await;
    let unwritable = world.place("ann", &[("A", 1)]).await;
    let locked = world.place("bob", &[("A", 1)]).await;

    assert_eq!(first_of_kind(&world, "ENDPOINT_DISABLED").await["id"], "gone");
    until("each delivery has been tried", async || {
        let untried = "webhook_deliveries JOIN webhook_endpoints AS own ON endpoint = own.number
                       WHERE attempts = 0 AND NOT disabled";
        world.count_in_order_db(untried).await == 0
    })
    .await;
    assert_eq!(kinds(&world).await, json!(["ENDPOINT_DISABLED"]));
    execute(&world, "UPDATE webhook_deliveries SET created_at = created_at - interval '6 minutes'").await;
    let failing = first_of_kind(&world, "ENDPOINT_FAILING").await;
    assert!(failing["id"] == "broken" && failing["detail"].as_str().unwrap().contains("500"), "{failing}");

    world.queue_bundles(&[("big", &"1".repeat(2_000_000))]).await;
    let parked = first_of_kind(&world, "PARKED_MESSAGE").await;
    let letter = r#"INSERT INTO dead_letters (topic, partition, "offset", value, reason)
                    VALUES ('inventory.reply', 0, 0, '{', 'it is not JSON')"#;
    execute(&world, letter).await;
    let dead = first_of_kind(&world, "DEAD_LETTER").await;
    execute(&world, "UPDATE provider_news SET failing_since = now() - interval '6 minutes' WHERE provider = 'stripe'")
        .await;
    assert_eq!(first_of_kind(&world, "PROVIDER_POLL_FAILING").await["id"], "stripe");

    let row_of = |order: &Value| format!("order_id = '{}'", id(order));
    let trigger = Obstacle::Trigger.put_on(&world.order_db, "orders", &row_of(&unwritable)).await;
    let lock = Obstacle::Lock.put_on(&world.order_db, "orders", &row_of(&locked)).await;
    let cancel = json!({"action": "CANCEL", "optionIds": ["A"], "close": false});
    let action = world.order.post("/v1/bulk-actions").by_admin().new_key().json(cancel).await.expect(202);
    let left_out = first_of_kind(&world, "BULK_ACTION_FAILED").await;
    assert_eq!([&left_out["id"], &left_out["orderId"]], [&action["bulkActionId"], &unwritable["orderId"]]);
    let set_aside = first_of_kind(&world, "SET_ASIDE").await;
    assert_eq!(set_aside["orderId"], locked["orderId"]);
    assert!(set_aside["detail"].as_str().unwrap().contains("locked"), "{set_aside}");
    assert!((time_of(&action["createdAt"])..platform::now()).contains(&time_of(&set_aside["since"])), "{set_aside}");

    lock.free().await;
    trigger.free().await;
    assert_eq!(of_kind(&world, "BULK_ACTION_FAILED").await, [left_out]);
    world.act(&unwritable, "cancel").by_backend().persist().await.expect(200);
    for letter in [parked, dead] {
        world
            .order
            .delete(&format!("/v1/dead-letters/{}", letter["id"].as_str().unwrap()))
            .by_admin()
            .await
            .expect(204);
    }
    for endpoint in ["gone", "broken"] {
        world.order.delete(&format!("/v1/webhook-endpoints/{endpoint}")).by_admin().await.expect(204);
    }
    execute(&world, "UPDATE provider_news SET failing_since = NULL").await;
    until("nothing needs a person", async || kinds(&world).await == json!([])).await;
    world.finish().await;
}
