//! What is true of every route.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::{Value, json};

use crate::harness::{World, items, python::ROOT, unique};

/// A difference here is a change to what clients rely on. `INSTA_UPDATE=always` accepts it.
#[tokio::test]
async fn the_openapi_documents_are_as_released() {
    let world = World::shared().await;
    insta::assert_snapshot!("order", world.order.get("/openapi.json").await.text);
    insta::assert_snapshot!("inventory", world.inventory.get("/openapi.json").await.text);
    world.finish().await;
}

#[tokio::test]
async fn each_code_in_the_source_is_listed_by_a_route_and_each_listed_one_is_in_the_source() {
    let world = World::shared().await;
    let mut listed = BTreeSet::new();
    for service in [&world.order, &world.inventory] {
        let document = service.get("/openapi.json").await.expect(200);
        let operations = values(&document["paths"]).flat_map(values);
        let responses = operations.flat_map(|operation| values(&operation["responses"]));
        let schemas = responses.map(|response| &response["content"]["application/problem+json"]["schema"]);
        for schema in schemas.chain([&document["components"]["schemas"]["CommonProblem"]]) {
            let codes = schema["allOf"][1]["properties"]["code"]["enum"].as_array().into_iter().flatten();
            listed.extend(codes.map(|code| code.as_str().unwrap().to_owned()));
        }
    }
    let folders = ["services", "crates/platform", "crates/waiting-room"];
    let source = folders.map(|folder| source_in(&Path::new(ROOT).join(folder))).concat();
    for code in &listed {
        assert!(source.contains(&format!("\"{code}\"")), "nothing answers {code}");
    }
    for call in ["Problem::conflict(", "Problem::new("].iter().flat_map(|start| source.split(start).skip(1)) {
        let mut arguments = call.split(',').map(str::trim);
        let code = arguments.find(|argument| !argument.starts_with("StatusCode::")).unwrap();
        if code.starts_with('"') {
            assert!(listed.contains(code.trim_matches('"')), "no route's responses name {code}");
        }
    }
    world.finish().await;
}

fn values(object: &Value) -> impl Iterator<Item = &Value> {
    object.as_object().unwrap().values()
}

fn source_in(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| source_in(&entry.unwrap().path())).collect();
    }
    if path.extension().is_some_and(|it| it == "rs") { fs::read_to_string(path).unwrap() } else { String::new() }
}

#[tokio::test]
async fn bad_requests_are_problems_that_name_the_cause() {
    let world = World::shared().await;
    let [buyer, option] = ["ann", "A"].map(unique);
    let place = || world.order.post("/v1/orders").by(&buyer).new_key();
    let put = |body| world.inventory.put(&format!("/v1/options/{option}")).by_admin().json(body);
    let price = json!({"amount": 1, "currency": "EUR"});
    for (call, cause) in [
        (place().json(json!({"items": [{"optionId": "A", "quantity": 1, "price": 0}]})), "price"),
        (place().json(items(&[])), "1 to 100 lines"),
        (place().json(items(&[("A", 1); 101])), "1 to 100 lines"),
        (place().json(items(&[("A", 1_000_001)])), "items[0].quantity"),
        (place().json(items(&[("A\0", 1)])), "items[0].optionId"),
        (place().json(items(&[(&"x".repeat(65), 1)])), "64 characters"),
        (place().text("{\"items\": ["), "EOF"),
        (world.order.get("/v1/orders/7").by("ann"), "orderId must be a UUID."),
        (place().json(json!({"items": null})), "items must be given, as a list."),
        (world.order.get("/v1/orders?status=LOST").by("ann"), "LOST"),
        (world.order.get("/v1/orders?limit=0").by("ann"), "limit"),
        (world.inventory.get("/v1/options/A?date=28.03.2027").by("ann"), "date"),
        (world.inventory.get(&format!("/v1/options?ids={}", "A,".repeat(101))).by("ann"), "100 entries"),
        (world.inventory.get("/v1/options?ids=A%00").by("ann"), "ids"),
        (world.inventory.get(&format!("/v1/options?q={}", "a".repeat(201))).by("ann"), "200 characters"),
        (world.inventory.get(&format!("/v1/options?q={}", "a+".repeat(21))).by("ann"), "20 words"),
        (world.inventory.get("/v1/options?date=%2B99999-01-01").by("ann"), "date"),
        (put(json!({"name": "n", "price": price})), "initialStock, daily or stockOf"),
        (put(json!({"name": "n\0", "price": price, "initialStock": 1})), "name"),
        (put(json!({"name": "n", "price": {"amount": 19.95, "currency": "EUR"}, "initialStock": 1})), "price.amount"),
        (put(json!({"name": "n", "price": price, "daily": {"quantity": 1, "timeZone": "Berlin"}})), "timeZone"),
    ] {
        let detail = call.await.problem(400, "invalid_request");
        assert!(detail.contains(cause), "{cause}: {detail}");
        assert!(cause == "EOF" || !detail.contains(" at line "), "{detail}");
    }
    place().text(" ".repeat((256 << 10) + 1)).await.problem(413, "body_too_large");
    place().await.problem(415, "unsupported_media_type");
    world.order.get("/v1/nothing").await.problem(404, "not_found");
    world.order.delete("/v1/orders").await.problem(405, "method_not_allowed");
    assert_eq!(world.count_in_order_db(&format!("orders WHERE customer_id = '{buyer}'")).await, 0);
    assert_eq!(world.count_in_inventory_db(&format!("options WHERE option_id = '{option}'")).await, 0);
    world.finish().await;
}
