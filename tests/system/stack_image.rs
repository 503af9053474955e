//! The Dockerfile's target `stack`, used as docs/testcontainers.md says. `./dev test --long --containers` builds it.

use serde_json::json;
use testcontainers::{
    GenericImage, ImageExt,
    bollard::query_parameters::InspectImageOptions,
    core::{CmdWaitFor, ExecCommand, WaitFor, client::docker_client_instance},
    runners::AsyncRunner,
};

use crate::harness::{Call, Load, SECRET, TIMEOUT, Topics, client, id, items, until, until_some};

const IMAGE: &str = "ordersaga-stack";

#[tokio::test]
#[ignore = "runs in ./dev test --long --containers"]
async fn a_test_on_the_host_orders_pays_cancels_and_reads_the_events_through_mapped_ports() {
    let _share = Load::Broker.wait_for_share().await;
    let engine = docker_client_instance().await.expect("a Docker engine answers");
    // testcontainers would ask a registry for an image that is missing.
    let image = engine.inspect_image(IMAGE, None::<InspectImageOptions>).await;
    image.expect("`./dev test --long --containers` has built the image");
    let stack = GenericImage::new(IMAGE, "latest")
        .with_wait_for(WaitFor::message_on_stderr("Waiting for Kafka's address"))
        .with_env_var("JWT_SECRET", SECRET)
        .with_env_var("ORDERSAGA_KAFKA_ADDRESS_FILE", "/tmp/kafka-address")
        .with_startup_timeout(TIMEOUT);
    let stack = stack.start().await.unwrap();
    let host = stack.get_host().await.unwrap();
    let address = async |port: u16| format!("{host}:{}", stack.get_host_port_ipv4(port).await.unwrap());
    let shell = async |script: &str| {
        let command = ExecCommand::new(["sh", "-c", script]).with_cmd_ready_condition(CmdWaitFor::exit_code(0));
        String::from_utf8(stack.exec(command).await.unwrap().stdout_to_vec().await.unwrap()).unwrap()
    };

    let brokers = address(9092).await;
    shell(&format!("echo {brokers} > /tmp/kafka-address")).await;
    until("the image's health check passes", async || {
        assert!(
            stack.is_running().await.unwrap(),
            "{}",
            String::from_utf8_lossy(&stack.stderr_to_vec().await.unwrap())
        );
        let state = engine.inspect_container(stack.id(), None).await.unwrap().state;
        json!(state)["Health"]["Status"] == "healthy"
    })
    .await;

    order_pay_cancel_and_read_the_events(&address(8080).await, &brokers).await;
    let token = shell("ordersaga token --customer owner --scope admin").await;
    let option = format!("http://{}/v1/options/SNEAKER-270", address(8081).await);
    Call(client().get(option)).token(token.trim()).await.expect(200);
    Call(client().get(format!("http://{}/readyz", address(8082).await))).await.expect(200);
    assert_eq!(shell("id -u").await, "10001\n");

    stack.stop_with_timeout(Some(60)).await.unwrap();
    assert_eq!(stack.exit_code().await.unwrap(), Some(0));
}

/// On a new stack that signs with the tests' secret. Both addresses are `HOST:PORT`.
pub async fn order_pay_cancel_and_read_the_events(order_service: &str, brokers: &str) {
    let post = |path: &str| Call(client().post(format!("http://{order_service}/v1/orders{path}"))).new_key().wait();
    let order = post("").by("alice").json(items(&[("SNEAKER-270", 1)])).await.body;
    assert_eq!(order["status"], "APPROVED", "{order}");
    let payment = json!({"paymentMethod": "pm_card_visa"});
    post(&format!("/{}/payments", id(&order))).by("alice").json(payment).await.expect(200);
    post(&format!("/{}/cancel", id(&order))).by_backend().await.expect(200);

    let topics = Topics { brokers: brokers.to_owned(), prefix: String::new(), has_sent: Default::default() };
    let events = until_some("the cancel is in the topic", async || {
        let events = topics.read("order.event").await;
        events.iter().any(|event| event.value["status"] == "CANCELED").then_some(events)
    })
    .await;
    assert!(events.iter().all(|event| event.key == id(&order)), "{events:?}");
    let mut statuses: Vec<_> = events.iter().map(|event| event.value["status"].as_str().unwrap()).collect();
    statuses.dedup();
    assert_eq!(statuses, ["PENDING", "APPROVED", "PAYING", "PAID", "CANCELED"]);
}
