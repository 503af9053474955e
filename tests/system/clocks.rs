//! The time is the database's, whatever a replica's own clock says, and a hold gains only the time that it has lost.

use chrono::{DateTime, TimeDelta, Utc};
use local_stack::Signal;
use serde_json::json;
use uuid::Uuid;

use crate::harness::{Replica, World, id, items, time_of, until, until_some};

/// Whether the time is the database's of about now, and not one that is ten minutes ahead.
async fn is_present(world: &World, time: DateTime<Utc>) -> bool {
    let now: DateTime<Utc> = sqlx::query_scalar("SELECT now()").fetch_one(&world.order_db).await.unwrap();
    (time - now).abs() < TimeDelta::minutes(4)
}

/// A further replica of the order service.
async fn start_ten_minutes_ahead(world: &World) -> Replica {
    let replica = world.order.twin_ten_minutes_ahead();
    replica.start().await;
    let answer = replica.get("/readyz").await;
    let own_time = DateTime::parse_from_rfc2822(answer.headers["date"].to_str().unwrap()).unwrap().to_utc();
    assert!(is_present(world, own_time - TimeDelta::minutes(10)).await, "its clock is not ahead: {own_time}");
    replica
}

#[tokio::test]
async fn a_replica_that_is_ahead_expires_no_hold_early_and_dates_orders_rightly() {
    let world = World::start(&[("HOLD_TIME", "5m")]).await;
    world.add_option("A", 2).await;
    world.add_sale("BRIEF", json!({"queue": false, "holdSeconds": 3})).await;
    let earlier = world.place("ann", &[("A", 1)]).await;
    let brief = world.place("bob", &[("BRIEF", 1)]).await;
    world.order.end(Signal::SIGTERM).await;
    let ahead = start_ten_minutes_ahead(&world).await;

    // It is the only replica, so this shows that it has looked for holds to expire.
    let expired = format!("orders WHERE order_id = '{}' AND status = 'CANCELED'", id(&brief));
    until("the brief hold has expired", async || world.count_in_order_db(&expired).await == 1).await;
    let order = ahead.post("/v1/orders").by("bob").new_key().json(items(&[("A", 1)])).persist().await.expect(201);
    ahead.kill().await;
    world.order.start().await;

    assert_eq!(world.read(&earlier).await["status"], "APPROVED");
    let (seconds, _) = Uuid::parse_str(id(&order)).unwrap().get_timestamp().unwrap().to_unix();
    for (what, time) in [
        ("placedAt", time_of(&order["placedAt"])),
        ("the time in its id", DateTime::from_timestamp_secs(seconds as i64).unwrap()),
    ] {
        assert!(is_present(&world, time).await, "{what} is {time}");
    }
    world.finish().await;
}

#[tokio::test]
async fn turns_lapse_beside_a_replica_that_is_ahead_and_after_it_has_gone() {
    let world = World::start(&[]).await;
    let during = world.add_sale("DURING", json!({})).await;
    let after = world.add_sale("AFTER", json!({})).await;
    let long = world.add_sale("LONG", json!({"turnSeconds": 300, "absenceSeconds": 300})).await;
    long.admit("ann").await;
    let ahead = start_ten_minutes_ahead(&world).await;

    during.start_short_turn(2).await;
    during.turn_passes_on().await;

    // This turn begins on the replica that is ahead.
    let terms = json!({"optionIds": [after.id], "maxAdmitted": 1, "turnSeconds": 3, "absenceSeconds": 900});
    ahead.put("/v1/sales/AFTER").by_admin().json(terms).await.expect(200);
    let place = ahead.post("/v1/sales/AFTER/queue").by("ann").json(json!({"optionId": after.id})).await.expect(200);
    assert_eq!(place["state"], "ADMITTED");
    ahead.kill().await;
    until("the turn has lapsed", async || after.read().await["lapsed"] == 1).await;

    assert_eq!(long.read().await["admitted"], 1);
    world.finish().await;
}

#[tokio::test]
async fn an_outage_before_its_approval_adds_nothing_to_a_hold() {
    let world = World::start(&[("HOLD_TIME", "2s")]).await;
    world.add_option("A", 1).await;
    world.inventory.end(Signal::SIGTERM).await;
    let order = world.ordering("ann", &[("A", 1)]).await.expect(201);
    world.order.end(Signal::SIGTERM).await;
    let recent_pulses = "pulses WHERE alive_at > now() - interval '4 seconds'";
    until("the service has been away", async || world.count_in_order_db(recent_pulses).await == 0).await;
    world.order.start().await;
    let outage = format!("outages WHERE ended_at > '{}'", time_of(&order["placedAt"]));
    until("the outage is noted", async || world.count_in_order_db(&outage).await > 0).await;
    world.inventory.start().await;

    world.order_becomes(&order, "CANCELED").await;
    assert_eq!(world.history(&order).await, ["PENDING", "APPROVED", "CANCELED"]);
    let history = world.all(&format!("/v1/orders/{}/history?", id(&order))).await;
    let approved = until_some("the approval is published", async || {
        let events = world.topics.read_key("order.event", &order["orderId"], 2).await;
        events.into_iter().map(|record| record.value).find(|event| event["status"] == "APPROVED")
    })
    .await;
    assert_eq!(time_of(&approved["holdExpiresAt"]) - time_of(&history[1]["occurredAt"]), TimeDelta::seconds(2));
    world.finish().await;
}

#[tokio::test]
async fn a_buyer_at_the_banks_prompt_gets_back_the_time_of_an_outage() {
    let (world, provider) = World::with_payments(&[("PAYMENT_TIMEOUT", "60s"), ("HOLD_TIME", "15m")]).await;
    world.add_option("A", 1).await;
    let order = world.place("ann", &[("A", 1)]).await;
    let paying = world.paying(&order, "pm_card_authenticationRequired", None).await.expect(202);
    let outage_past_the_holds_end = "
        INSERT INTO outages (began_at, ended_at) VALUES (now() - interval '20 minutes', now() - interval '1 minute');
        UPDATE orders SET hold_credited_until = now() - interval '21 minutes', hold_expires_at = now() - interval '6 minutes'";
    sqlx::raw_sql(outage_past_the_holds_end).execute(&world.order_db).await.unwrap();

    let check_now =
        || sqlx::raw_sql("UPDATE payments SET due_at = now() WHERE due_at IS NOT NULL").execute(&world.order_db);
    // The second check begins only once the first has ended.
    for _twice in 0..2 {
        check_now().await.unwrap();
        until("the payment is checked", async || world.count_in_order_db("payments WHERE due_at <= now()").await == 0)
            .await;
    }
    assert_eq!(world.read(&order).await["payment"]["status"], "ACTION_REQUIRED");
    provider.authenticate(&paying["payment"], true).await;
    check_now().await.unwrap();
    world.order_becomes(&order, "PAID").await;
    world.finish().await;
}
