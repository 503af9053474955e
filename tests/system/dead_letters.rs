//! Listing, replaying and discarding, by REST and from the command line.

use serde_json::Value;

use crate::harness::{Foreign, World, text, until};

#[tokio::test]
async fn a_dead_letter_is_applied_once_when_its_cause_is_gone() {
    let world = World::start(&[]).await;
    world.add_option("A", 10).await;
    let alter = async |sql: &'static str| sqlx::query(sql).execute(&world.inventory_db).await.unwrap();
    // A command that only broke this constraint would be deferred. The cast makes its values ones that cannot be stored.
    alter("ALTER TABLE options ADD CONSTRAINT in_the_way CHECK (held = 0 OR ('in_the_way' || held)::integer > 0)")
        .await;
    for (record, count) in [(Foreign::new().deduct("A", 2).to_string(), 1), ("\u{1b}[2J{".into(), 2)] {
        world.topics.send_commands("k", &[record]).await;
        until("it is dead", async || world.count_in_inventory_db("dead_letters").await == count).await;
    }

    let first = world.inventory.get("/v1/dead-letters?limit=1").by_admin().await.expect(200);
    let (deduct, rest) = (&first["items"][0], format!("/v1/dead-letters?cursor={}", text(&first["nextCursor"])));
    let junk = world.inventory.get(&rest).by_admin().await.expect(200)["items"][0].take();
    assert!(text(&deduct["reason"]).contains("in_the_way") && deduct["topic"] == "inventory.command", "{deduct}");
    assert_eq!((text(&junk["key"]), text(&junk["value"])), ("k", "\u{1b}[2J{"));
    let listed = world.run("dead-letters list").await.expect(0).out;
    assert!(listed.contains(&format!("inventory {}", text(&junk["id"]))) && !listed.contains('\u{1b}'), "{listed}");

    let path = |letter: &Value| format!("/v1/dead-letters/{}", text(&letter["id"]));
    let replay = |letter| world.inventory.post(&format!("{}/replay", path(letter)));
    for call in [world.order.get("/v1/dead-letters"), replay(deduct), world.inventory.delete(&path(deduct))] {
        call.by_backend().await.problem(403, "forbidden");
    }
    for letter in [deduct, &junk] {
        replay(letter).by_admin().await.problem(409, "still_refused");
    }
    alter("ALTER TABLE options DROP CONSTRAINT in_the_way").await;
    let (a, b) = tokio::join!(replay(deduct).by_admin(), replay(deduct).by_admin());
    assert_eq!([a.status.min(b.status), a.status.max(b.status)], [204, 404]);
    assert_eq!(world.stock("A").await, [8, 2, 0]);

    let command = async |verb| world.run(&format!("dead-letters {verb} inventory {}", text(&junk["id"]))).await;
    assert!(command("replay").await.expect(1).err.contains("still cannot be applied"));
    command("discard").await.expect(0);
    assert!(command("discard").await.expect(1).err.contains("no such dead letter"));
    assert_eq!(world.count_in_inventory_db("dead_letters").await, 0);
    world.finish().await;
}

#[tokio::test]
async fn parked_records_go_out_in_order_after_a_replay_or_a_discard() {
    let world = World::start(&[]).await;
    let big = "1".repeat(2_000_000);
    world.queue_bundles(&[("a", &big), ("a", "2"), ("b", &big), ("b", "2")]).await;
    until("all are parked", async || world.count_in_order_db("outbox_parked").await == 4).await;
    let parked = world.run("dead-letters list order --json").await.expect(0).json();
    assert_eq!((&parked[0]["valueBytes"], text(&parked[0]["value"]).len()), (&2_000_000.into(), 16 << 10));
    let values = async |key: &str, count| {
        Vec::from_iter(
            world.topics.read_key("order.event", &key.into(), count).await.into_iter().map(|record| record.value),
        )
    };

    world.order.delete(&format!("/v1/dead-letters/{}", text(&parked[0]["id"]))).by_admin().await.expect(204);
    assert_eq!(values("a", 1).await, [2]);
    sqlx::query("UPDATE outbox_parked SET payload = substring(payload FOR 1)").execute(&world.order_db).await.unwrap();
    world.order.post(&format!("/v1/dead-letters/{}/replay", text(&parked[3]["id"]))).by_admin().await.expect(202);
    assert_eq!(values("b", 2).await, [1, 2]);
    world.finish().await;
}
