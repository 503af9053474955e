//! What a replica remembers is only a cache: whoever changes a row behind its back wins.

use local_stack::Signal;
use serde_json::json;

use crate::harness::{Link, Proxy, World, euros, items, until};

#[tokio::test]
async fn an_order_is_decided_by_the_rows_as_they_are_and_not_as_they_were_remembered() {
    let world = World::start(&[]).await;
    world.add_option("A", 100).await;

    settles_from_memory(&world).await;
    world.putting_option("A", json!({"price": euros(700)})).await.expect(200);
    assert_eq!(world.place("ann", &[("A", 1)]).await["total"], euros(700));

    settles_from_memory(&world).await;
    let shipping = json!({"kind": "SHIPPING", "label": "Post", "amount": euros(490)});
    world.order.put("/v1/standing-charges/post").by_admin().json(shipping).await.expect(201);
    assert_eq!(world.place("ann", &[("A", 1)]).await["charges"][0]["amount"], euros(490));

    settles_from_memory(&world).await;
    let placing = || world.order.post("/v1/orders").by("bob").key("once").wait().json(items(&[("A", 1)]));
    assert_eq!(placing().await.expect(201)["orderId"], placing().await.expect(201)["orderId"]);

    settles_from_memory(&world).await;
    let before = world.stock("A").await;
    world.inventory.process().signal(Signal::SIGSTOP);
    let pending = world.order.post("/v1/orders").by("cy").new_key().json(items(&[("A", 1)])).await.expect(201);
    world.act(&pending, "cancel").by("cy").await.expect(200);
    world.inventory.process().signal(Signal::SIGCONT);
    world.quiet().await;
    assert_eq!(world.read(&pending).await["status"], "CANCELED");
    assert_eq!(world.stock("A").await, before);

    settles_from_memory(&world).await;
    world.open_sale(json!({"optionIds": ["A"]})).await;
    world.ordering("dan", &[("A", 1)]).await.problem(403, "not_admitted");
    world.finish().await;
}

#[tokio::test]
async fn a_shortcut_that_is_cut_before_or_after_its_commit_takes_effect_once() {
    let world = World::migrated(&[]).await;
    let mut networks = Vec::new();
    for (service, replica) in [("order", &world.order), ("inventory", &world.inventory)] {
        let network = Proxy::to(&world.database_url(service)).await;
        replica.set("DATABASE_URL", &network.url);
        networks.push(network);
    }
    let world = world.started().await;
    world.add_option("A", 10_000).await;

    for network in &networks {
        for after in [false, true] {
            let earlier = network.failed_shortcuts();
            // A shortcut that is resting leaves the order to a transaction.
            until("a shortcut has been cut", async || {
                settles_from_memory(&world).await;
                let [available, held, sold] = world.stock("A").await;
                network.set(Link::FailsAtCommit { after, silent: false });
                let mending = async {
                    network.fails_a_commit().await;
                    network.set(Link::Up);
                };
                let ((), answer) = tokio::join!(mending, world.ordering("ann", &[("A", 1)]).persist());
                assert_eq!(world.settled(&answer.expect(201)).await["status"], "APPROVED");
                world.quiet().await;
                assert_eq!(world.stock("A").await, [available - 1, held + 1, sold]);
                network.failed_shortcuts() > earlier
            })
            .await;
        }
    }
    world.finish().await;
}

/// Orders until one has been placed, deducted and approved without a lock.
async fn settles_from_memory(world: &World) {
    let counts = async || {
        let metric = "ordersaga_shortcuts_total{outcome=\"committed\"}";
        [world.order.metric(metric).await, world.inventory.metric(metric).await]
    };
    until("an order takes all three shortcuts", async || {
        let [order, inventory] = counts().await;
        assert_eq!(world.place("eve", &[("A", 1)]).await["status"], "APPROVED");
        let later = counts().await;
        later[0] >= order + 2.0 && later[1] > inventory
    })
    .await;
}
