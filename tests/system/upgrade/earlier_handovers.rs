//! What the migrations make of orders that were handed over as a whole, and of units that were written off.

use serde_json::json;

use super::{
    formats::lines,
    migrating::{execute, migrate},
    release::restore,
    shop::UpgradedShop,
};
use crate::harness::{Answer, World, text, until};

/// States that release 2 could reach, and that its fixture lacks. Each is an order of two vases.
const FURTHER_SCENES: &str = r#"
    CREATE TABLE scenes (name, status, returned, return_version, restock) AS VALUES
        ('scene-all-returned-first', 'PAID', 2, 4, true),
        ('scene-cancelled-for-the-bin', 'CANCELED', 1, 4, false),
        ('scene-returned-first', 'PAID', 1, 4, false),
        ('scene-returned-later', 'PAID', 1, 7, true);
    INSERT INTO orders
    SELECT (jsonb_populate_record(orders, jsonb_build_object(
        'order_id', gen_random_uuid(), 'reservation_id', gen_random_uuid(), 'customer_id', name, 'status', scenes.status,
        'reason', CASE scenes.status WHEN 'CANCELED' THEN 'REQUESTED' END, 'version', 7,
        'extras', jsonb_build_object('fulfilledAt', placed_at),
        'returns', jsonb_build_array(returns -> 0 || jsonb_build_object('version', return_version, 'restock', restock, 'lines',
            jsonb_build_array(jsonb_build_object('optionId', 'VASE', 'quantity', returned))))))).*
    FROM orders, scenes WHERE customer_id = 'confirmed-and-refunded';
    INSERT INTO order_history (order_id, occurred_at, version, status, cause, actor)
    SELECT order_id, placed_at, 6, status, 'FULFILLED', 'packer' FROM orders WHERE customer_id LIKE 'scene-%';
    DROP TABLE scenes"#;

#[tokio::test]
async fn a_handover_had_what_had_not_come_back_by_then() {
    let world = World::stopped(&[]).await;
    restore("2/order.sql", &world.order_db).await;
    execute(&world.order_db, FURTHER_SCENES).await;
    migrate(&world, "order").await.expect(0);

    let counts = "
        SELECT concat_ws(' ', customer_id, jsonb_path_query_array(orders.items, '$[*].fulfilled'),
                         jsonb_path_query_array(returns, '$[*].handedOver[*].quantity'), extras -> 'fulfilmentVersions',
                         jsonb_path_query_array(fulfilments.items, '$[*].quantity'), actor)
        FROM orders LEFT JOIN fulfilments USING (order_id)
        WHERE extras ? 'fulfilmentVersions' AND customer_id NOT LIKE 'erased%' ORDER BY customer_id";
    let expected = [
        "confirmed-and-refunded [] [] [4]",
        "scene-all-returned-first [] [] [0]",
        "scene-cancelled-for-the-bin [] [] [0]",
        "scene-returned-first [1] [] [0] [1] packer",
        "scene-returned-later [2] [1] [0] [2] packer",
        "with-charges [3, 1] [1, 1] [0] [3, 1] owner",
    ];
    assert_eq!(lines(&world.order_db, counts).await, expected);
    world.discard().await;
}

/// The order `with-charges` has had three vases and a card, of which a vase and the card have come back.
pub async fn the_counts_go_on(shop: &UpgradedShop) {
    let world = &shop.world;
    let on_hand = async || {
        let unanswered = "orders WHERE awaiting <> '{}'";
        until("inventory has answered", async || world.count_in_order_db(unanswered).await == 0).await;
        world.inventory.get("/v1/options/VASE").by_admin().await.expect(200)["onHand"].as_i64().unwrap()
    };
    let before = on_hand().await;
    let written_off = shop.order("confirmed-and-refunded").await;
    let movements =
        format!("movements WHERE reservation_id = '{}' AND fulfilled = 1", text(&written_off["reservationId"]));
    assert_eq!(world.count_in_inventory_db(&movements).await, 1);

    let order = shop.order("with-charges").await;
    assert_eq!(["fulfilled", "returned", "unfulfilled"].map(|count| &order["items"][0][count]), [3, 1, 0]);
    let path = format!("/v1/orders/{}/fulfilments", shop.order_id("with-charges"));
    let record = world.order.get(&path).by_admin().await.expect(200)["items"][0].take();
    assert_eq!([&record["actor"], &record["fulfilledAt"]], [&json!("owner"), &order["fulfilledAt"]]);
    let repeat = shop.act("with-charges", "fulfil").by_backend().await;
    assert!(repeat.is_replay() && repeat.headers["location"] == format!("{path}/{}", text(&record["fulfilmentId"])));

    let undoing = |answer: &Answer| world.order.delete(answer.headers["location"].to_str().unwrap()).by_backend();
    undoing(&repeat).await.problem(409, "fulfilment_returned");

    // This one has had a single vase.
    undoing(&shop.act("erased", "fulfil").by_backend().await).await.expect(200);
    assert_eq!(on_hand().await, before + 1);
    shop.act("erased", "fulfil").by_backend().await.expect(200);
    assert_eq!(on_hand().await, before);
}
