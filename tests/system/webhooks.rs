//! Webhooks to a shop's own endpoints. Every address here is a server of the test's own, on loopback.

use serde_json::{Value, json};

use crate::harness::{Endpoint, World, id, python, time_of, until, until_some};

const ALLOW_PRIVATE: (&str, &str) = ("WEBHOOK_ALLOW_PRIVATE", "true");

/// How many of `requests` the makers' verifier accepts.
async fn verified(secret: &Value, requests: &[Value]) -> usize {
    let mut command = tokio::process::Command::from(python::command("python"));
    command.arg(format!("{}/tests/verify_webhooks.py", python::ROOT)).arg(secret.as_str().unwrap());
    let output = command.arg(json!(requests).to_string()).output().await.unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}

/// The endpoint's deliveries, once there are `count` and each has had an attempt.
async fn attempted(world: &World, endpoint: &str, count: usize) -> Vec<Value> {
    until_some(&format!("{endpoint} has {count} deliveries that were attempted"), async || {
        let all = world.all(&format!("/v1/webhook-endpoints/{endpoint}/deliveries?")).await;
        (all.len() == count && all.iter().all(|delivery| delivery["attempts"] != 0)).then_some(all)
    })
    .await
}

#[tokio::test]
async fn the_makers_verifier_accepts_each_version_also_under_both_secrets_of_a_rotation() {
    let world = World::start(&[ALLOW_PRIVATE]).await;
    let [all, packer] = [Endpoint::answering(Some(204)).await, Endpoint::answering(Some(200)).await];
    let secret = world.add_endpoint("erp", &all).await;
    let only_paid = json!({"url": packer.url, "statuses": ["PAID"]});
    let other_secret = world.putting_endpoint("packer", only_paid.clone()).await.expect(201)["secret"].take();
    assert_eq!(world.putting_endpoint("packer", only_paid).await.expect(200).get("secret"), None);
    world.add_option("A", 1).await;
    let order = world.ordering_with("ann", &[("A", 1)], json!({"metadata": {"name": "Änn \"A\""}})).await.expect(201);

    let first = all.has_had(2).await;
    assert_eq!([verified(&secret, &first).await, verified(&other_secret, &first).await], [2, 0]);
    let rotating = world.order.post("/v1/webhook-endpoints/erp/rotate-secret").by_admin();
    let new_secret = rotating.await.expect(200)["secret"].take();
    world.act(&order, "confirm").by_backend().await.expect(200);
    let requests = all.has_had(3).await;
    assert_eq!([verified(&secret, &requests).await, verified(&new_secret, &requests).await], [3, 1]);

    let body: Value = serde_json::from_str(requests[2]["body"].as_str().unwrap()).unwrap();
    let event = &world.topics.read_key("order.event", &order["orderId"], 3).await[2].value;
    assert_eq!((&body["type"], &body["data"]), (&json!("order.changed"), event));
    assert_eq!(requests[2]["headers"]["webhook-id"], event["eventId"]);
    attempted(&world, "packer", 1).await;
    assert_eq!(packer.orders(), std::slice::from_ref(event));
    world.finish().await;
}

#[tokio::test]
async fn a_hung_endpoint_holds_up_no_other_and_what_it_missed_survives_a_kill_with_no_kafka() {
    let world = World::migrated(&[ALLOW_PRIVATE]).await;
    world.order.set("KAFKA_BROKERS", &format!("127.0.0.1:{}", local_stack::free_port().unwrap()));
    let world = world.started().await;
    let [hung, quick] = [Endpoint::answering(None).await, Endpoint::answering(Some(200)).await];
    world.add_endpoint("hung", &hung).await;
    world.add_endpoint("quick", &quick).await;
    for _more_than_its_slots in 0..20 {
        world.ordering("ann", &[("A", 1)]).await.expect(201);
    }
    quick.has_had(20).await;
    assert!(hung.has_had(8).await.len() < 20, "the quick one had to wait for the hung one");

    world.order.kill().await;
    hung.answer(200);
    // The attempts that were under way would be left alone for a while.
    sqlx::query("UPDATE webhook_deliveries SET due_at = now() WHERE due_at > now()")
        .execute(&world.order_db)
        .await
        .unwrap();
    world.order.start().await;
    let delivered = async || world.all("/v1/webhook-endpoints/hung/deliveries?status=DELIVERED").await.len();
    until("all are delivered", async || delivered().await == 20).await;

    world.order.kill().await;
    world.order.set("KAFKA_BROKERS", &world.topics.brokers);
    world.order.start().await;
    world.finish().await;
}

#[tokio::test]
async fn a_failure_is_listed_tried_again_and_replayed_and_410_switches_the_endpoint_off() {
    let world = World::start(&[ALLOW_PRIVATE]).await;
    let endpoint = Endpoint::answering(Some(307)).await;
    let terms = json!({"url": endpoint.url, "statuses": ["PENDING"]});
    world.putting_endpoint("erp", terms.clone()).await.expect(201);
    let order = world.place("ann", &[("A", 1)]).await;
    let delivery = attempted(&world, "erp", 1).await.remove(0);
    assert_eq!([&delivery["status"], &delivery["orderId"]], ["PENDING", id(&order)]);
    assert!(delivery["lastError"].as_str().unwrap().contains("307"), "{delivery}");
    assert_eq!(endpoint.requests().len(), 1, "the redirect was followed");
    assert!((time_of(&delivery["nextAttemptAt"]) - time_of(&delivery["createdAt"])).num_seconds() >= 3600);
    let failure = async || world.order.get("/v1/webhook-endpoints/erp").by_admin().await.expect(200)["failure"].take();
    assert_eq!(failure().await["lastError"], delivery["lastError"]);

    let last_attempt_is_due = "UPDATE webhook_deliveries SET attempts = 9, due_at = now()";
    sqlx::query(last_attempt_is_due).execute(&world.order_db).await.unwrap();
    let status = async || attempted(&world, "erp", 1).await[0]["status"].clone();
    until("it has failed", async || status().await == "FAILED").await;
    endpoint.answer(200);
    assert_eq!(world.order.post("/v1/webhook-endpoints/erp/replay").by_admin().await.expect(202)["replayed"], 1);
    until("it is delivered", async || status().await == "DELIVERED").await;
    assert_eq!(failure().await, Value::Null);

    endpoint.answer(410);
    let replay = format!("/v1/webhook-endpoints/erp/deliveries/{}/replay", delivery["deliveryId"]);
    world.order.post(&replay).by_admin().await.expect(202);
    until("it has failed", async || status().await == "FAILED").await;
    assert_eq!(world.order.get("/v1/webhook-endpoints/erp").by_admin().await.expect(200)["disabled"], true);
    let ids =
        Vec::from_iter(endpoint.requests().into_iter().map(|mut request| request["headers"]["webhook-id"].take()));
    assert_eq!(ids, vec![delivery["eventId"].clone(); 4]);
    assert_eq!(world.putting_endpoint("erp", terms).await.expect(200)["disabled"], false);
    world.order.delete("/v1/webhook-endpoints/erp").by_admin().await.expect(204);
    world.order.post(&replay).by_admin().await.problem(404, "not_found");
    world.finish().await;
}

#[tokio::test]
async fn a_private_address_is_refused_also_behind_a_name_and_endpoints_are_limited() {
    let world = World::start(&[]).await;
    let endpoint = Endpoint::answering(Some(200)).await;
    let put = |id: &str, url: &str| world.putting_endpoint(id, json!({"url": url, "statuses": ["PENDING"]}));
    assert!(put("erp", &endpoint.url).await.problem(400, "invalid_request").contains("WEBHOOK_ALLOW_PRIVATE"));
    put("erp", "orders.txt").await.problem(400, "invalid_request");

    let by_name = endpoint.url.replace("127.0.0.1", "localhost");
    put("erp", &by_name).await.expect(201);
    world.place("ann", &[("A", 1)]).await;
    assert!(attempted(&world, "erp", 1).await[0]["lastError"].as_str().unwrap().contains("not public"));
    assert_eq!(endpoint.requests().len(), 0);

    let more = futures::future::join_all((0..20).map(|number| put(&format!("e{number}"), &by_name).persist())).await;
    assert_eq!(more.iter().filter(|answer| answer.status == 201).count(), 15);
    put("one-more", &by_name).await.problem(409, "too_many_endpoints");
    world.finish().await;
}

#[tokio::test]
async fn an_endpoint_chooses_causes_and_a_catch_up_sends_the_present_version_whatever_its_cause() {
    let world = World::start(&[ALLOW_PRIVATE]).await;
    let endpoint = Endpoint::answering(Some(410)).await;
    let put = |fields: Value| world.putting_endpoint("erp", fields);
    let plain = put(json!({"url": endpoint.url})).await;
    assert_eq!(json!([plain.body["causes"], plain.body["types"]]), json!([null, ["order.changed"]]));
    for field in ["causes", "types"] {
        for wrong in [json!([]), json!(["OTHER"]), json!(["order.paid"]), json!("CONFIRMED")] {
            assert!(put(json!({field: wrong})).await.problem(400, "invalid_request").contains(field));
        }
    }
    let mut etag = plain.headers["etag"].to_str().unwrap().to_owned();
    for change in [json!({"causes": ["CONFIRMED"]}), json!({"types": ["place.admitted", "order.changed"]})] {
        let changed = put(change).header("If-Match", &etag).await;
        put(json!({})).header("If-Match", &etag).await.problem(412, "precondition_failed");
        etag = changed.headers["etag"].to_str().unwrap().to_owned();
    }

    world.add_option("A", 2).await;
    let first = world.place("ann", &[("A", 1)]).await;
    world.act(&first, "confirm").by_backend().await.expect(200);
    attempted(&world, "erp", 1).await;
    assert_eq!(endpoint.orders()[0]["cause"], "CONFIRMED");
    let missed = world.place("bob", &[("A", 1)]).await;
    for action in ["confirm", "fulfil"] {
        world.act(&missed, action).by_backend().await.expect(200);
    }
    endpoint.answer(200);
    let kept = put(json!({})).await.expect(200);
    assert_eq!(json!([kept["causes"], kept["types"]]), json!([["CONFIRMED"], ["order.changed", "place.admitted"]]));
    let is_missed = |data: &Value| data["orderId"] == missed["orderId"] && data["cause"] == "FULFILLED";
    until("it has caught up", async || endpoint.orders().iter().any(is_missed)).await;
    let reset = put(json!({"causes": null, "types": null})).await.expect(200);
    assert_eq!(json!([reset["causes"], reset["types"]]), json!([null, ["order.changed"]]));
    world.finish().await;
}
