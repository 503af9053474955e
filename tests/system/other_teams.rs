//! What other teams build on: the AsyncAPI document and the example consumers.

use std::{collections::BTreeSet, fs, path::Path, process::Command};

use contracts::Topic;
use local_stack::{Child, Signal};
use serde_json::{Value, json};

use crate::harness::{World, euros, id, items, merged, python, until};

#[tokio::test]
async fn every_record_fits_the_asyncapi_document() {
    let (world, _provider) = World::with_payments(&[]).await;
    world.add_option("A", 2).await;
    world.add_daily_option("D", 2).await;
    let order = world.place("ann", &[("A", 2), ("D", 1)]).await;
    world.place("bob", &[("A", 1)]).await;
    world.paying(&order, "pm_card_visa", Some(&world.coupon_for("ann").await)).await.expect(200);
    world.act(&order, "cancel").by_backend().await.expect(200);
    world.run("orders cancel --option-id A").await.expect(0);
    world.quiet().await;

    let answer = world.order.get("/asyncapi.json").await;
    insta::assert_snapshot!("asyncapi", answer.text.replace(&world.topics.prefix, ""));
    let fits = |schema: &Value, value: &Value| {
        jsonschema::draft7::is_valid(&json!({"allOf": [schema], "components": answer.body["components"]}), value)
    };
    let mut types = BTreeSet::new();
    for topic in Topic::ALL {
        let channel = &answer.body["channels"][topic.name];
        assert_eq!(channel["address"], format!("{}{}", world.topics.prefix, topic.name));
        for record in world.topics.read(topic.name).await {
            let messages = channel["messages"].as_object().unwrap().values();
            let [message] = Vec::from_iter(messages.filter(|message| fits(&message["payload"], &record.value)))[..]
            else {
                panic!("exactly one message must describe {}", record.value)
            };
            assert!(
                record
                    .headers
                    .keys()
                    .eq(BTreeSet::from_iter(message["headers"]["properties"].as_object().unwrap().keys()))
            );
            assert!(fits(&message["headers"], &json!(record.headers)), "{record:?}");
            let mut damaged = record.value.clone();
            damaged["eventId"] = 1.into();
            assert!(!fits(&message["payload"], &damaged));
            types.insert(record.value["type"].to_string());
        }
    }
    assert_eq!(types.len(), 11, "{types:?}");
    world.finish().await;
}

#[tokio::test]
async fn both_example_consumers_follow_orders_and_ignore_a_stale_repeat_and_what_a_later_release_adds() {
    let world = World::start(&[]).await;
    world.add_option("A", 10).await;
    world.put_option("B", json!({"initialStock": 1, "price": euros(2495)})).await;
    let (paid, undone) = (world.place("ann", &[("A", 4)]).await, world.place("bob", &[("A", 1)]).await);
    let tenth_off = json!({"couponId": world.coupon_for("ann").await});
    world.act(&paid, "confirm").by_backend().json(tenth_off).await.expect(200);
    for action in ["confirm", "cancel"] {
        world.act(&undone, action).by_backend().await.expect(200);
    }
    let stale = world.topics.read_key("order.event", &undone["orderId"], 4).await.remove(2).value;
    assert_eq!(stale["status"], "PAID");
    let pay_back = async |order: &Value| {
        for refund in world.refunds_of(order).await {
            world.reporting_refund(&refund, json!({"status": "SUCCEEDED"})).await.expect(200);
        }
    };
    pay_back(&undone).await;
    world.topics.read_key("order.event", &undone["orderId"], 5).await;
    // The marker comes last through the same partition, and so shows that the others have been dealt with.
    let mut marker = stale.clone();
    marker["orderId"] = uuid::Uuid::nil().to_string().into();
    let later_type = json!({"type": "ADDED_LATER", "eventId": stale["eventId"]});
    let mut later_status = stale.clone();
    later_status["orderId"] = uuid::Uuid::max().to_string().into();
    later_status["status"] = "ADDED_LATER".into();
    world.topics.send("order.event", id(&undone), &[&stale, &later_type, &later_status, &marker]).await;

    let url = world.servers.postgres.create_database("takings").await.unwrap();
    // `cargo test` builds the examples, unless it is told which tests to build.
    let rust = Command::new(Path::new(env!("CARGO_BIN_EXE_ordersaga")).with_file_name("examples/takings"));
    let mut script = python::command("python");
    script.arg(format!("{}/examples/packing_list.py", python::ROOT)).arg(world.folder.join("packing.sqlite"));
    let consumers = [("takings", rust), ("packing", script)].map(|(name, mut command)| {
        command.envs([
            ("DATABASE_URL", &url),
            ("KAFKA_BROKERS", &world.topics.brokers),
            ("TOPIC_PREFIX", &world.topics.prefix),
        ]);
        Child::spawn(name, command, &world.folder.join(format!("{name}.log"))).unwrap()
    });

    let (database, printed) =
        (sqlx::PgPool::connect(&url).await.unwrap(), || fs::read_to_string(world.folder.join("packing.log")).unwrap());
    let takings =
        async || sqlx::query_scalar::<_, i64>("SELECT paid FROM takings ORDER BY order_id").fetch_all(&database).await;
    until("both have caught up", async || {
        consumers.iter().for_each(|consumer| consumer.ensure_running().unwrap());
        let has_packed =
            [format!("{} PAID 4 x A", id(&paid)), id(&marker).into()].iter().all(|line| printed().contains(line));
        has_packed && takings().await.is_ok_and(|rows| rows.len() == 4 && rows[1] > 0)
    })
    .await;
    assert_eq!(takings().await.unwrap(), [1995, 7182, 0, 1995]);
    let dead_letters = sqlx::query_scalar::<_, String>("SELECT reason FROM dead_letters");
    assert_eq!(dead_letters.fetch_all(&database).await.unwrap(), [""; 0]);
    assert!(
        printed().lines().rfind(|line| line.starts_with(id(&undone))).unwrap().ends_with("CANCELED nothing to pack")
    );

    let listed_becomes = async |order: &Value, entry: &str| {
        let wanted = format!("{} {entry}", id(order));
        until(&wanted, async || printed().lines().rfind(|line| line.starts_with(id(order))) == Some(&wanted)).await;
    };
    let taken_becomes = async |order: &Value, wanted: i64| {
        let read =
            || sqlx::query_scalar::<_, i64>("SELECT paid FROM takings WHERE order_id::text = $1").bind(id(order));
        let what = format!("the order has brought {wanted}");
        until(&what, async || read().fetch_optional(&database).await.unwrap() == Some(wanted)).await;
    };
    world.act(&paid, "fulfil").by_backend().new_key().json(items(&[("A", 1)])).await.expect(200);
    listed_becomes(&paid, "PAID 3 x A").await;

    // One of the two was handed over, so only the other comes off the list.
    world.refund(&paid, merged(items(&[("A", 1)]), json!({"handedOver": true}))).await;
    world.refund(&paid, items(&[("A", 1)])).await;
    pay_back(&paid).await;
    listed_becomes(&paid, "PAID 2 x A").await;
    taken_becomes(&paid, 3591).await;

    let swapped = world.exchange(&paid, &[("A", 2)], &[("A", 1), ("B", 1)], json!({})).await;
    world.act(&swapped, "confirm").by_backend().await.expect(200);
    listed_becomes(&paid, "PAID nothing to pack").await;
    listed_becomes(&swapped, "PAID 1 x A, 1 x B").await;
    taken_becomes(&swapped, 500).await;

    // The buyer now has all her money back, so the two orders add up to nothing.
    world.act(&swapped, "cancel").by_backend().await.expect(200);
    pay_back(&swapped).await;
    listed_becomes(&swapped, "CANCELED nothing to pack").await;
    taken_becomes(&swapped, -3591).await;
    taken_becomes(&paid, 3591).await;
    for consumer in consumers {
        consumer.signal(Signal::SIGINT);
        assert!(consumer.wait().await.success());
    }
    world.finish().await;
}
