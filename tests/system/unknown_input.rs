//! Every route of both OpenAPI documents refuses what it does not know.

use serde_json::{Value, json};

use crate::harness::{Call, Replica, World, id};

/// A provider adds fields to its events as it likes, and posts them to whatever URL it was given.
const TAKE_ANYTHING: [&str; 2] = ["/v1/webhooks/stripe", "/v1/webhooks/toss"];

#[tokio::test]
async fn every_route_refuses_an_unknown_parameter_an_unknown_field_and_an_array_for_an_object() {
    let world = World::shared().await;
    let mut refused_bodies = 0;
    for service in [&world.order, &world.inventory] {
        let document = service.get("/openapi.json").await.expect(200);
        for (path, methods) in document["paths"].as_object().unwrap() {
            for (method, operation) in methods.as_object().unwrap() {
                println!("{method} {path}");
                let call = |query: &str| call(service, method, path, query);
                if TAKE_ANYTHING.contains(&path.as_str()) {
                    call("?shop=1").json(json!({"stray": 1})).await.problem(501, "payments_not_configured");
                    continue;
                }
                let detail = call("?stray=1").json(json!({})).await.problem(400, "invalid_request");
                assert!(detail.contains("unknown parameter `stray`"), "{detail}");
                if operation.pointer("/requestBody/content/application~1octet-stream").is_some() {
                    continue;
                }

                let no_body = json!({"properties": {}});
                let schema = operation.pointer("/requestBody/content/application~1json/schema").unwrap_or(&no_body);
                for (misfit, complaint) in
                    [(json!({"stray": 1}), "unknown field `stray`"), (json!([]), "expected an object")]
                {
                    for body in at_each(|schema| schema["properties"].is_object(), schema, &document, &misfit) {
                        let detail = call("").json(body.clone()).await.problem(400, "invalid_request");
                        assert!(detail.contains(complaint), "{body}: {detail}");
                        refused_bodies += 1;
                    }
                }
            }
        }
    }
    assert!(refused_bodies > 80, "the walk has missed most of the documents: {refused_bodies}");
    world.finish().await;
}

/// A message reads an unknown enum value as `Other`. A request must not.
#[tokio::test]
async fn every_route_refuses_an_unknown_enum_value() {
    let world = World::shared().await;
    let document = world.order.get("/openapi.json").await.expect(200);
    let is_enum = |schema: &Value| schema.get("enum").is_some();
    let mut calls = Vec::new();
    for (path, methods) in document["paths"].as_object().unwrap() {
        for (method, operation) in methods.as_object().unwrap() {
            let call = |query: &str| call(&world.order, method, path, query);
            for parameter in operation["parameters"].as_array().into_iter().flatten() {
                if parameter["in"] == "query" && is_enum(&parameter["schema"]) {
                    calls.push(call(&format!("?{}=OTHER", parameter["name"].as_str().unwrap())));
                }
            }
            if let Some(schema) = operation.pointer("/requestBody/content/application~1json/schema") {
                let bodies = at_each(is_enum, schema, &document, &json!("OTHER"));
                calls.extend(bodies.into_iter().map(|body| call("").json(body)));
            }
        }
    }
    assert!(calls.len() >= 10, "the walk has missed most of the document: {}", calls.len());
    for call in calls {
        let detail = call.await.problem(400, "invalid_request");
        assert!(detail.contains(", and not `OTHER`."), "{detail}");
    }
    world.finish().await;
}

fn call(service: &Replica, method: &str, path: &str, query: &str) -> Call {
    // A UUID is good for every kind of id that is read before a body.
    let id = uuid::Uuid::nil().to_string();
    let parts = Vec::from_iter(path.split('/').map(|part| if part.starts_with('{') { &id } else { part }));
    service.call(method.to_uppercase().parse().unwrap(), &(parts.join("/") + query)).by_admin().new_key()
}

/// One body for each place in `schema` that `is_wanted`, with `misfit` in that place.
fn at_each(is_wanted: fn(&Value) -> bool, schema: &Value, document: &Value, misfit: &Value) -> Vec<Value> {
    let within = |inner: &Value| at_each(is_wanted, inner, document, misfit);
    if let Some(reference) = schema["$ref"].as_str() {
        return within(document.pointer(&reference[1..]).unwrap());
    }
    let mut bodies = Vec::new();
    if is_wanted(schema) {
        bodies.push(misfit.clone());
    }
    if let Some(properties) = schema["properties"].as_object() {
        for (name, field) in properties {
            bodies.extend(within(field).into_iter().map(|body| json!({name: body})));
        }
    }
    if let Some(item) = schema.get("items") {
        bodies.extend(within(item).into_iter().map(|body| json!([body])));
    }
    for word in ["oneOf", "anyOf", "allOf"] {
        bodies.extend(schema[word].as_array().into_iter().flatten().flat_map(within));
    }
    bodies
}

#[tokio::test]
async fn a_cancel_of_one_item_cancels_nothing_and_an_empty_object_is_no_body() {
    let (world, provider) = World::with_payments(&[("PAYMENT_TIMEOUT", "60s")]).await;
    world.add_option("A", 4).await;
    let order = world.paying(&world.place("ann", &[("A", 4)]).await, "pm_card_visa", None).await.expect(200);
    let one_item = json!({"items": [{"optionId": "A", "quantity": 1}]});
    let cancel = || world.act(&order, "cancel");

    cancel().json(one_item.clone()).await.problem(401, "unauthorized");
    assert!(cancel().by_backend().json(one_item).await.problem(400, "invalid_request").contains("`items`"));
    for not_an_object in ["quantity=1".to_owned(), "7".to_owned(), "x".repeat(20_000)] {
        cancel().by_backend().text(not_an_object).await.problem(400, "invalid_request");
    }
    let in_query = format!("/v1/orders/{}/cancel?quantity=1", id(&order));
    world.order.post(&in_query).by_backend().await.problem(400, "invalid_request");
    assert_eq!(world.read(&order).await, order);

    assert_eq!(cancel().by_backend().text(" { } ").await.expect(200)["status"], "CANCELED");
    assert_eq!(cancel().by_backend().text("null").await.expect(200)["status"], "CANCELED");
    world.payment_becomes(&order, "REFUNDED").await;
    assert_eq!(provider.money(&order).await, (vec![4 * 1995], vec![4 * 1995]));
    world.finish().await;
}
