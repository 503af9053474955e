//! Bulk cancels.

use serde_json::{Value, json};

use super::{finish_healthy, of_order};
use crate::harness::{Obstacle, World, bulk_action_id, id};

/// A new option, and orders that hold all its units.
async fn sell_out(world: &World, option: &str, units: i64) -> Vec<Value> {
    world.add_option(option, units).await;
    let mut orders = Vec::new();
    for _ in 0..units {
        orders.push(world.place("ann", &[(option, 1)]).await);
    }
    orders
}

async fn cancel_all(world: &World, option: &str) -> Value {
    let call = world.order.post("/v1/bulk-actions").by_admin().new_key();
    call.json(json!({"action": "CANCEL", "optionIds": [option]})).persist().await.expect(202)
}

#[tokio::test]
async fn an_unwritable_order_is_the_only_failure() {
    let world = World::start(&[]).await;
    let order = sell_out(&world, "A", 10).await.remove(2);
    let row = Obstacle::Trigger.put_on(&world.order_db, "orders", &of_order(&order)).await;

    let action = world.ended_bulk_action(&cancel_all(&world, "A").await).await;
    assert_eq!([&action["matched"], &action["done"], &action["failed"]], [10, 10, 1]);
    assert_eq!(action["failures"][0]["orderId"], order["orderId"]);
    world.stock_becomes("A", [9, 1, 0]).await;

    row.free().await;
    assert_eq!(world.read(&order).await["status"], "APPROVED");
    finish_healthy(world).await;
}

#[tokio::test]
async fn a_locked_order_is_waited_for_and_a_stuck_action_holds_up_no_other() {
    let world = World::start(&[]).await;
    let mut stuck = Vec::new();
    for obstacle in Obstacle::BOTH {
        let option = format!("{obstacle:?}");
        let order = sell_out(&world, &option, 10).await.remove(2);
        let locked_order = Obstacle::Lock.put_on(&world.order_db, "orders", &of_order(&order)).await;
        let action = cancel_all(&world, &option).await;
        let waits = |now: &Value| now["done"] == 9 && now["warnings"].to_string().contains(id(&order));
        let waiting = world.bulk_action_once(&action, "has done nine and names the tenth", waits).await;
        assert_eq!((&waiting["status"], &waiting["failed"]), (&json!("RUNNING"), &json!(0)));
        world.stock_becomes(&option, [9, 1, 0]).await;

        let row = obstacle
            .put_on(&world.order_db, "bulk_actions", &format!("bulk_action_id = '{}'", bulk_action_id(&action)))
            .await;
        locked_order.free().await;
        stuck.push((row, action, option));
    }

    sell_out(&world, "OTHER", 2).await;
    assert_eq!(world.ended_bulk_action(&cancel_all(&world, "OTHER").await).await["done"], 2);

    for (row, action, option) in stuck {
        row.is_named_by(&world.order, bulk_action_id(&action)).await;
        row.free().await;
        let action = world.ended_bulk_action(&action).await;
        assert_eq!([&action["done"], &action["failed"]], [10, 0]);
        world.stock_becomes(&option, [10, 0, 0]).await;
    }
    finish_healthy(world).await;
}
