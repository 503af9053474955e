//! Clients that openapi-generator makes from the served documents, and the Spring Boot example.

use std::{fs, path::Path, process::Command};

use local_stack::{Child, free_port};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::harness::{Call, World, client, euros, id, items, python::ROOT, token, until};

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn generated_clients_order_and_read_refusals_and_the_answers_of_a_later_release() {
    let (world, _provider) = World::with_payments(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 20).await;
    world.add_sale("LIMITED", json!({"queue": false, "maxPerCustomer": 2})).await;
    let answers = answers_of(&world).await;
    for library in ["okhttp-gson", "native"] {
        let folder = copy_of("tests/java");
        fs::write(folder.path().join("answers.txt"), &answers).unwrap();
        let urls = [format!("-Dorder.url={}", world.order.url), format!("-Dinventory.url={}", world.inventory.url)];
        maven(folder.path(), &[&format!("-Dlibrary={library}"), &urls[0], &urls[1], "compile", "exec:java"]).await;
    }
    world.finish().await;
}

/// What each `GET` answers an admin and a buyer, as it is and as a later release might give it. `Check.java` reads them.
async fn answers_of(world: &World) -> String {
    world.add_daily_option("DAILY", 1).await;
    world.putting_policy("FIVE", json!({"discount": {"type": "AMOUNT", "off": euros(500)}})).await.expect(201);
    let order = world.place("ann", &[("A", 3)]).await;
    world.paying(&order, "pm_card_visa", Some(&world.coupon_for("ann").await)).await.expect(200);
    world.act(&order, "fulfil").by_backend().new_key().json(items(&[("A", 1)])).await.expect(200);
    let refund = world.refund(&order, items(&[("A", 1)])).await;
    let refusal = world.refunding(&order, items(&[("A", 9)])).new_key().await.expect(409);
    let ids = [
        ("{orderId}", id(&order)),
        ("{reservationId}", order["reservationId"].as_str().unwrap()),
        ("{refundId}", refund["refundId"].as_str().unwrap()),
        ("{optionId}", "A"),
        ("{policyId}", "TEN"),
        ("{saleId}", "LIMITED"),
    ];

    let mut lines = Vec::new();
    for (package, service) in [("order", &world.order), ("inventory", &world.inventory)] {
        let document = service.get("/openapi.json").await.expect(200);
        let mut enum_values = Vec::new();
        collect_enum_values(&document, &mut enum_values);
        let mut add = |class: &str, mut answer: Value| {
            lines.push(format!("{package}.model.{class} {answer}"));
            add_what_is_unknown(&mut answer, &enum_values);
            lines.push(format!("{package}.model.{class} {answer}"));
        };
        add("Problem", refusal.clone());
        for (path, route) in document["paths"].as_object().unwrap() {
            let schema = &route["get"]["responses"]["200"]["content"]["application/json"]["schema"];
            let Some(reference) = schema["$ref"].as_str() else { continue };
            let class = reference.rsplit('/').next().unwrap().replace('_', "");
            let path = ids.iter().fold(path.clone(), |path, (name, id)| path.replace(name, id));
            for answer in [service.get(&path).by_admin().await, service.get(&path).by("ann").await] {
                if answer.status == 200 {
                    add(&class, answer.body);
                }
            }
        }
    }
    assert!(lines.len() > 80, "the walk has missed most of the documents: {}", lines.len());
    lines.join("\n")
}

fn collect_enum_values(part: &Value, found: &mut Vec<Value>) {
    found.extend(part["enum"].as_array().into_iter().flatten().cloned());
    match part {
        Value::Object(fields) => fields.values().for_each(|field| collect_enum_values(field, found)),
        Value::Array(items) => items.iter().for_each(|item| collect_enum_values(item, found)),
        _ => {}
    }
}

/// Gives each object another field, and each enum another value.
fn add_what_is_unknown(answer: &mut Value, enum_values: &[Value]) {
    match answer {
        Value::Object(fields) => {
            fields.values_mut().for_each(|field| add_what_is_unknown(field, enum_values));
            fields.insert("addedLater".into(), "text".into());
        }
        Value::Array(items) => items.iter_mut().for_each(|item| add_what_is_unknown(item, enum_values)),
        _ if enum_values.contains(answer) => *answer = "ADDED_LATER".into(),
        _ => {}
    }
}

#[tokio::test]
#[ignore = "runs in ./dev test --long"]
async fn the_jvm_example_orders_pays_cancels_and_drops_repeated_events() {
    let (world, provider) = World::with_payments(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 2).await;
    world.add_sale("LIMITED", json!({"queue": false, "maxPerCustomer": 2})).await;
    let folder = copy_of("examples/jvm");
    maven(folder.path(), &[&format!("-Dordersaga.document={}/openapi.json", world.order.url), "package"]).await;

    let port = free_port().unwrap().to_string();
    let mut command = Command::new("java");
    command.args(["-jar", "target/checkout.jar"]).current_dir(folder.path()).envs([
        ("SERVER_PORT", &port),
        ("ORDERSAGA_URL", &world.order.url),
        ("ORDERSAGA_TOKEN", &token("shop", &["backend"])),
        ("KAFKA_BROKERS", &world.topics.brokers),
        ("TOPIC_PREFIX", &world.topics.prefix),
    ]);
    let log = world.folder.join("jvm.log");
    let example = Child::spawn("the example", command, &log).unwrap();
    let (client, url) = (client(), format!("http://127.0.0.1:{port}/purchases"));
    let buying = |checkout: u128, option: &str, quantity: i64| {
        Call(client.post(&url)).json(json!({
            "checkoutId": uuid::Uuid::from_u128(checkout), "customerId": "zoë 김", "optionId": option, "quantity": quantity,
            "paymentMethod": "pm_card_visa",
        }))
    };
    let reading = |order: &Value| Call(client.get(format!("{url}/{}", id(order))));
    let marker = json!({"orderId": uuid::Uuid::nil()});
    until("the example listens", async || {
        example.ensure_running().unwrap_or_else(|error| panic!("{error}"));
        reading(&marker).attempt().await.is_some()
    })
    .await;

    let order = buying(1, "A", 2).await.expect(200);
    assert_eq!(order["status"], "PAID");
    world.order.get(&format!("/v1/orders/{}", id(&order))).by("zoë 김").await.expect(200);
    assert_eq!(buying(1, "A", 2).await.expect(200), order);
    assert_eq!(buying(2, "A", 1).await.expect(200)["status"], "REJECTED");
    buying(3, "LIMITED", 3).await.problem(409, "purchase_limit");
    assert_eq!(Call(client.post(format!("{url}/{}/cancel", id(&order)))).await.expect(200)["status"], "CANCELED");
    let last = world.payment_becomes(&order, "REFUNDED").await;
    assert_eq!(provider.money(&order).await, (vec![3990], vec![3990]));
    let wanted = json!({"version": last["version"], "status": "CANCELED"});
    until("the example has the last version", async || reading(&order).await.body == wanted).await;

    // The marker comes last through the same partition, and so shows that the others have been dealt with.
    let mut records = world.topics.read_key("order.event", &order["orderId"], 5).await;
    let (repeat, stale) = (records.pop().unwrap().value, records.remove(1).value);
    let mut later = stale.clone();
    (later["orderId"], later["status"], later["addedLater"]) = (marker["orderId"].clone(), "LATER".into(), 1.into());
    world.topics.send("order.event", id(&order), &[&repeat, &stale, &json!({"type": "LATER"}), &later]).await;
    until("the example has the marker", async || reading(&marker).await.status == 200).await;
    assert_eq!(reading(&order).await.expect(200), wanted);
    let told = fs::read_to_string(&log).unwrap().matches(&format!("Order {} is", id(&order))).count();
    assert_eq!(last["version"], told);
    example.stop().await;
    world.finish().await;
}

/// Outside the checkout, as a user would have it.
fn copy_of(project: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let parts = ["pom.xml", "src"].map(|part| format!("{ROOT}/{project}/{part}"));
    assert!(Command::new("cp").arg("-R").args(parts).arg(folder.path()).status().unwrap().success());
    folder
}

async fn maven(folder: &Path, arguments: &[&str]) {
    let mut command = tokio::process::Command::new("mvn");
    command.args(["--batch-mode", "--quiet"]).args(arguments).env("TOKEN", token("shop", &["backend"]));
    let output = command.current_dir(folder).kill_on_drop(true).output().await.expect("Maven is installed");
    let printed = [output.stdout, output.stderr].concat();
    assert!(output.status.success(), "mvn {arguments:?}: {}", String::from_utf8_lossy(&printed));
}
