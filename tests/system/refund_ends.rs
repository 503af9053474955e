//! Every refund can end, whatever the bank, the provider or someone in its dashboard does.

use serde_json::{Value, json};

use crate::harness::{Trap, World, euros, items, until, until_some};

pub async fn order_where(world: &World, order: &Value, pointer: &str, wanted: Value) -> Value {
    let look = async || Some(world.read(order).await).filter(|now| now.pointer(pointer) == Some(&wanted));
    until_some(&format!("{pointer} is {wanted}"), look).await
}

#[tokio::test]
async fn after_a_chargeback_an_admin_closes_the_refund_as_settled_elsewhere() {
    // The last audit allows nothing in flight, so inventory must not repeat a level meanwhile.
    let (world, provider) = World::with_webhooks(&[("PAYMENT_TIMEOUT", "60s"), ("RESEND_AFTER", "1h")]).await;
    world.add_option("A", 2).await;
    let order = world.buy("ann", &[("A", 1)], "pm_card_createDispute").await;
    provider.let_bank_act().await;
    assert_eq!(order_where(&world, &order, "/payment/disputed", json!(true)).await["status"], "PAID");
    assert_eq!(world.order.metric("ordersaga_transactions_total{type=\"DISPUTE\"}").await, 1.0);

    let foreseen = world.refunding(&order, json!({"dryRun": true})).await.expect(200);
    assert_eq!([&foreseen["status"], &foreseen["failureCode"]], ["FAILED", "charge_disputed"]);
    world.act(&order, "cancel").by_backend().await.expect(200);
    let refund = world.refund_becomes(&world.refunds_of(&order).await[0], "FAILED").await;
    assert_eq!(refund["failureCode"], "charge_disputed");
    let failed_refunds = async || world.order.metric("ordersaga_refunds_failed").await;
    until("the failure is counted", async || failed_refunds().await == 1.0).await;
    assert!(world.run("audit --stuck-after 1ms").await.expect(1).out.contains("FAILED (charge_disputed)"));

    world.reporting_refund(&refund, json!({"status": "SUCCEEDED"})).await.problem(409, "not_external");
    world.reporting_refund(&refund, json!({"status": "SETTLED_ELSEWHERE"})).await.problem(400, "invalid_request");
    for _twice in 0..2 {
        let settled = json!({"status": "SETTLED_ELSEWHERE", "note": "The bank has paid her"});
        assert_eq!(world.reporting_refund(&refund, settled).await.expect(200)["status"], "SETTLED_ELSEWHERE");
    }
    let ended = world.read(&order).await;
    assert_eq!((&ended["payment"]["status"], &ended["refunded"]), (&json!("REFUNDED"), &json!(null)));
    until("the alert ends", async || failed_refunds().await == 0.0).await;
    assert_eq!(world.books_of(&order).await, ["CHARGE 1995", "DISPUTE 1995"]);

    let won = world.buy("bob", &[("A", 1)], "pm_card_createDispute").await;
    provider.let_bank_act().await;
    order_where(&world, &won, "/payment/disputed", json!(true)).await;
    world.act(&won, "cancel").by_backend().await.expect(200);
    let refund = world.refund_becomes(&world.refunds_of(&won).await[0], "FAILED").await;
    world.reporting_refund(&refund, json!({"status": "SETTLED_ELSEWHERE", "note": "The bank"})).await.expect(200);
    let dispute = format!("/v1/disputes/{}", provider.list("disputes").await[0]["id"].as_str().unwrap());
    provider.by_hand(&dispute, "evidence[uncategorized_text]=winning_evidence").await;
    order_where(&world, &won, "/payment/disputed", json!(false)).await;
    // The buyer now has neither the goods nor the money.
    assert_eq!(world.refund_becomes(&refund, "FAILED").await["failureCode"], "dispute_won");
    world.act_on_payment(&won, "look-up").by_admin().await.expect(202);
    assert_eq!(world.refunds_of(&won).await[0]["status"], "FAILED");
    world.act_on_payment(&won, "look-up").by_admin().json(json!({"retryRefunds": true})).await.expect(202);
    world.payment_becomes(&won, "REFUNDED").await;
    assert_eq!(world.books_of(&won).await, ["CHARGE 1995", "DISPUTE 1995", "DISPUTE_WON 1995", "REFUND 1995"]);
    world.quiet().await;
    world.run(&format!("{} --stuck-after 1ms", provider.audit())).await.expect(0);
    world.finish().await;
}

#[tokio::test]
async fn a_pending_refund_is_waited_for_and_one_that_bounces_is_reversed_and_can_be_tried_again() {
    let (world, provider) = World::with_webhooks(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 4).await;
    let slow = world.buy("ann", &[("A", 2)], "pm_card_pendingRefund").await;
    let pending = world.refund(&slow, items(&[("A", 1)])).await;
    until("Stripe has the refund", async || world.refunds_of(&slow).await[0]["providerReference"].is_string()).await;
    until("its age is shown", async || world.order.metric("ordersaga_refund_pending_age_seconds").await > 0.0).await;
    assert_eq!(world.read(&slow).await["refunded"], Value::Null);
    let settled = json!({"status": "SETTLED_ELSEWHERE", "note": "Cash"});
    world.reporting_refund(&pending, settled).await.problem(409, "refund_not_failed");

    let order = world.buy("bob", &[("A", 2)], "pm_sandbox_refund_fails_later").await;
    let refund = world.refund(&order, items(&[("A", 1)])).await;
    world.refund_becomes(&refund, "SUCCEEDED").await;
    provider.let_bank_act().await;
    world.refund_becomes(&pending, "SUCCEEDED").await;
    assert_eq!(world.refund_becomes(&refund, "FAILED").await["failureCode"], "expired_or_canceled_card");
    assert_eq!(world.read(&order).await["refunded"], Value::Null);

    world.act_on_payment(&order, "look-up").by_admin().json(json!({"retryRefunds": true})).await.expect(202);
    world.refund_becomes(&refund, "SUCCEEDED").await;
    assert_eq!(world.books_of(&order).await, ["CHARGE 3990", "REFUND 1995", "REFUND_REVERSED 1995", "REFUND 1995"]);
    assert_eq!(provider.money(&order).await, (vec![3990], vec![1995]));
    world.stock_becomes("A", [2, 0, 2]).await;
    world.finish().await;
}

#[tokio::test]
async fn a_refund_in_the_dashboard_is_recorded_and_a_cancel_pays_only_the_rest() {
    let (world, provider) = World::with_webhooks(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 1).await;
    let order = world.buy("ann", &[("A", 1)], "pm_card_visa").await;
    provider.refund_by_hand(&order, 500).await;
    order_where(&world, &order, "/refunded", euros(500)).await;
    assert_eq!(world.refunds_of(&order).await[0]["source"], "PROVIDER");
    world.refunding(&order, json!({"amount": euros(1496)})).new_key().await.problem(409, "more_than_paid");

    world.act(&order, "cancel").by_backend().await.expect(200);
    world.payment_becomes(&order, "REFUNDED").await;
    assert_eq!(provider.money(&order).await, (vec![1995], vec![1495, 500]));
    assert_eq!(world.books_of(&order).await, ["CHARGE 1995", "REFUND 500", "REFUND 1495"]);
    world.finish().await;
}

#[tokio::test]
async fn a_refused_api_key_neither_fails_a_refund_that_stripe_has_nor_loses_a_dispute() {
    let (world, provider) = World::with_webhooks(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 3).await;
    let [paid_back, waiting] =
        [("ann", "pm_card_visa"), ("bob", "pm_card_pendingRefund")].map(async |(buyer, card)| {
            let order = world.buy(buyer, &[("A", 1)], card).await;
            world.act(&order, "cancel").by_backend().await.expect(200);
            until("Stripe has the refund", async || world.refunds_of(&order).await[0]["providerReference"].is_string())
                .await;
            order
        });
    let (paid_back, waiting) = tokio::join!(paid_back, waiting);
    let refunded = world.payment_becomes(&paid_back, "REFUNDED").await;
    let disputed = world.buy("cy", &[("A", 1)], "pm_card_createDispute").await;

    provider.trap("", Trap::Answer(401), usize::MAX);
    provider.let_bank_act().await;
    world.act_on_payment(&paid_back, "look-up").by_admin().await.expect(202);
    until("each has been refused often", async || {
        world.count_in_order_db("reconciliations WHERE attempts > 4").await == 3
    })
    .await;
    assert_eq!(world.read(&paid_back).await, refunded);
    assert_eq!(world.refunds_of(&waiting).await[0]["status"], "PENDING");

    provider.clear();
    world.payment_becomes(&waiting, "REFUNDED").await;
    order_where(&world, &disputed, "/payment/disputed", json!(true)).await;
    world.finish().await;
}

#[tokio::test]
async fn a_refund_in_the_dashboard_after_all_was_settled_elsewhere_is_recorded_and_the_audit_passes() {
    let (world, provider) = World::with_webhooks(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 1).await;
    let order = world.buy("ann", &[("A", 1)], "pm_card_refundFail").await;
    world.act(&order, "cancel").by_backend().await.expect(200);
    let refund = world.refund_becomes(&world.refunds_of(&order).await[0], "FAILED").await;
    world.reporting_refund(&refund, json!({"status": "SETTLED_ELSEWHERE", "note": "Cash"})).await.expect(200);
    provider.refund_by_hand(&order, 300).await;
    order_where(&world, &order, "/refunded", euros(300)).await;
    world.finish().await;
}

#[tokio::test]
async fn a_dispute_stands_in_for_as_much_of_a_refund_as_it_has_taken_until_it_is_won() {
    let world = World::start(&[]).await;
    world.add_option("A", 2).await;
    let dispute = async |order: &Value, status: &str| {
        let body = json!({"reference": "d", "status": status, "amount": euros(500)});
        world.act_on_payment(order, "disputes").by_backend().new_key().json(body).await.expect(200);
    };
    let owed = async |order: &Value| -> Vec<_> {
        let refunds = world.refunds_of(order).await;
        refunds
            .iter()
            .map(|refund| format!("{} {}", refund["status"], refund["amount"]["amount"]).replace('"', ""))
            .collect()
    };
    let failed_before = world.buy_externally("ann", &[("A", 1)]).await;
    world.act(&failed_before, "cancel").by_backend().await.expect(200);
    world.reporting_refund(&world.refunds_of(&failed_before).await[0], json!({"status": "FAILED"})).await.expect(200);
    dispute(&failed_before, "OPEN").await;
    let cancelled_after = world.buy_externally("bob", &[("A", 1)]).await;
    dispute(&cancelled_after, "LOST").await;
    world.act(&cancelled_after, "cancel").by_backend().await.expect(200);

    for order in [&failed_before, &cancelled_after] {
        assert_eq!(owed(order).await, ["FAILED 1995"]);
        let refund = world.refunds_of(order).await.remove(0);
        for _twice in 0..2 {
            let settled = json!({"status": "SETTLED_ELSEWHERE", "note": "The bank has paid"});
            assert_eq!(world.reporting_refund(&refund, settled).await.expect(200)["waived"], true);
        }
        assert_eq!(owed(order).await, ["SETTLED_ELSEWHERE 500", "FAILED 1495"]);
        assert_eq!(world.books_of(order).await, ["CHARGE 1995", "DISPUTE 500"]);
    }
    world.order.post("/v1/customers/bob/erase").by_admin().await.problem(409, "customer_has_open_orders");
    dispute(&failed_before, "WON").await;
    assert_eq!(owed(&failed_before).await, ["FAILED 500", "FAILED 1495"]);

    for order in [&failed_before, &cancelled_after] {
        for refund in world.refunds_of(order).await.iter().filter(|refund| refund["status"] == "FAILED") {
            world.reporting_refund(refund, json!({"status": "SETTLED_ELSEWHERE", "note": "Cash"})).await.expect(200);
        }
    }
    assert_eq!(world.books_of(&cancelled_after).await, ["CHARGE 1995", "DISPUTE 500", "REFUND 1495"]);
    world.finish().await;
}
