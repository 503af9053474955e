//! Probes, which show that a fault stays in its part. A fault is not undone until they have ended.

use std::time::{Duration, Instant};

use futures::future::join_all;
use serde_json::{Value, json};

use super::catalogue::{KEPT, PROBE};
use crate::harness::{Replica, World, euros, id, items, merged, unique, until};

pub const PROBER: &str = "probe";
/// Enough to pass through every partition, nearly always.
const ORDERS: usize = 6;
/// Three times what health allows an order to wait.
const HEALTH_KNOWS_AFTER: Duration = Duration::from_secs(45);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    /// The service, or its database.
    Order,
    Inventory,
    Kafka,
    Provider,
}

/// Orders that were approved before the faults began. Each is paid in the first run that can do so.
pub struct Probes {
    for_the_till: Value,
    for_a_card: Value,
}

impl Probes {
    pub async fn prepare(world: &World) -> Self {
        let (for_the_till, for_a_card) = tokio::join!(kept_order(world), kept_order(world));
        Self { for_the_till, for_a_card }
    }

    /// Does each kind of work that needs none of the `broken` parts, on these replicas.
    pub async fn run(&self, world: &World, [order, inventory]: [&Replica; 2], broken: &[Part]) {
        let works = |needed: &[Part]| !needed.iter().any(|part| broken.contains(part));
        let ordering = async {
            if works(&[Part::Order, Part::Inventory, Part::Kafka]) {
                orders_settle_on(order).await;
            } else if works(&[Part::Order]) {
                place(order, PROBE).await;
            }
        };
        let selling = async {
            if works(&[Part::Order]) {
                self.sell_at_the_till(world, order).await;
            }
            if works(&[Part::Order, Part::Provider]) {
                pay_by_card(order, &self.for_a_card).await;
                self.refund_a_little(world, order).await;
            }
        };
        let counting = async {
            if works(&[Part::Inventory]) {
                let adjust = inventory.post(&format!("/v1/options/{PROBE}/adjustments")).by_admin().new_key();
                adjust.json(json!({"delta": 1, "reason": "A probe"})).persist().await.expect(201);
            }
        };
        tokio::join!(ordering, selling, counting);
    }

    async fn refund_a_little(&self, world: &World, replica: &Replica) {
        let order_id = id(&self.for_a_card);
        let refund = replica.post(&format!("/v1/orders/{order_id}/refunds")).by_backend().new_key();
        refund.json(json!({"amount": euros(1), "reason": "A probe"})).persist().await.expect(201);
        let unpaid = format!("refunds WHERE order_id = '{order_id}' AND status <> 'SUCCEEDED'");
        until("a probe's refund is paid", async || world.count_in_order_db(&unpaid).await == 0).await;
    }

    async fn sell_at_the_till(&self, world: &World, replica: &Replica) {
        let order_id = id(&self.for_the_till);
        for action in ["confirm", "fulfil"] {
            replica.post(&format!("/v1/orders/{order_id}/{action}")).by_backend().persist().await.expect(200);
        }
        let unsent = format!("webhook_deliveries WHERE order_id = '{order_id}' AND status <> 'DELIVERED'");
        until("a probe's webhooks are delivered", async || world.count_in_order_db(&unsent).await == 0).await;
    }
}

/// It is held for an hour.
pub async fn kept_order(world: &World) -> Value {
    let customer = unique(PROBER);
    let order = world.place(&customer, &[(KEPT, 1)]).await;
    assert_eq!(order["status"], "APPROVED", "{order}");
    order
}

pub async fn place(replica: &Replica, option: &str) -> Value {
    let call = replica.post("/v1/orders").by_backend().header("On-Behalf-Of", PROBER).new_key();
    call.json(merged(items(&[(option, 1)]), json!({"metadata": {"walksAway": "true"}}))).persist().await.expect(201)
}

/// A payment that a fault has failed is followed by another.
pub async fn pay_by_card(replica: &Replica, order: &Value) {
    let path = format!("/v1/orders/{}", id(order));
    until("a probe is paid by card", async || {
        let status = replica.get(&path).by_backend().persist().await.expect(200)["status"].take();
        if status == "APPROVED" {
            let pay = replica.post(&format!("{path}/payments")).by_backend().new_key();
            return pay.json(json!({"paymentMethod": "pm_card_visa"})).persist().await.status == 200;
        }
        status == "PAID"
    })
    .await;
}

pub async fn orders_settle_on(replica: &Replica) {
    let probe = async |_| {
        let path = format!("/v1/orders/{}", id(&place(replica, PROBE).await));
        let (placed, mut has_warned) = (Instant::now(), false);
        until("orders settle", async || {
            let waited = placed.elapsed();
            let read = replica.get(&path).by(PROBER).header("Prefer", "wait=2").persist().await.expect(200);
            if read["status"] != "PENDING" {
                return true;
            }
            has_warned |= replica.health().await["status"] != "ok";
            assert!(has_warned || waited < HEALTH_KNOWS_AFTER, "health is ok, and has left this waiting: {read}");
            false
        })
        .await;
    };
    join_all((0..ORDERS).map(probe)).await;
}

/// Waits until one of the replicas gives a cause that has one of these `words`.
pub async fn health_says(replicas: &[&Replica], words: &[&str]) {
    until(&format!("health says one of {words:?}"), async || {
        let healths = join_all(replicas.iter().map(|replica| replica.health())).await;
        let says_it = |health: &Value| words.iter().any(|words| health["problems"].to_string().contains(words));
        healths.iter().any(|health| health["status"] != "ok" && says_it(health))
    })
    .await;
}
