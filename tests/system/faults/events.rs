//! What `order.event` and the webhooks have told.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::{
    stage::{POSTED_CAUSES, Stage},
    values::{number, text},
};
use crate::harness::{World, id, until};

/// After a repair, an order's next version is at least this.
const LEAST_JUMP: i64 = 1_000_000;

#[derive(Debug, Clone, PartialEq, Eq)]
struct Version {
    status: String,
    cause: String,
}

#[derive(Default)]
pub struct Events {
    /// Each version of each order, as the topic first gave it.
    versions: HashMap<String, BTreeMap<i64, Version>>,
    pub has_been_repaired: bool,
    /// The orders that a restore has taken for good.
    pub lost: HashSet<String>,
}

impl Events {
    pub async fn read(&mut self, world: &World) {
        for record in world.topics.read("order.event").await {
            let version = number(&record.value["version"]);
            let [status, cause] = ["status", "cause"].map(|field| text(&record.value[field]).to_owned());
            let told = Version { status, cause };
            let seen = self.versions.entry(record.key).or_default();
            let last = seen.last_key_value().map_or(0, |(last, _)| *last);
            let has_jumped = self.has_been_repaired && version > last.max(LEAST_JUMP);
            if version == last + 1 || has_jumped {
                seen.insert(version, told.clone());
            }
            let first = seen.get(&version).unwrap_or_else(|| panic!("a version came out of turn: {}", record.value));
            assert_eq!(*first, told, "a repeat differs: {}", record.value);
        }
    }

    pub fn has_lost_orders(&self) -> bool {
        !self.lost.is_empty()
    }

    pub fn end_with(&self, orders: &[Value]) {
        assert_eq!(self.versions.len(), orders.len() + self.lost.len());
        for order in orders {
            let (version, Version { status, .. }) = self.versions[id(order)].last_key_value().unwrap();
            assert_eq!((*version, status.as_str()), (number(&order["version"]), text(&order["status"])), "{order}");
        }
    }

    /// An erasure deletes the webhooks that have not been sent yet. Returns how many others there were.
    pub fn were_posted(&self, stage: &Stage, orders: &[Value]) -> usize {
        let kept: HashSet<_> = orders.iter().filter(|order| order["erasedAt"].is_null()).map(id).collect();
        let mut count = 0;
        for (wanted, endpoint) in [("PAID", &stage.paid_endpoint), ("CANCELED", &stage.canceled_endpoint)] {
            let is_posted = |Version { status, cause }: &Version| {
                status == wanted && (wanted == "CANCELED" || POSTED_CAUSES.contains(&cause.as_str()))
            };
            let accepted = endpoint.accepted_orders();
            let of_kept = accepted.iter().filter(|order| kept.contains(id(order)));
            let posted: HashSet<_> = of_kept.map(|order| (id(order), number(&order["version"]))).collect();
            let mut due = HashSet::new();
            for order_id in &kept {
                let versions = self.versions[*order_id].iter().filter(|(_, told)| is_posted(told));
                due.extend(versions.map(|(version, _)| (*order_id, *version)));
            }
            let astray = Vec::from_iter(due.symmetric_difference(&posted));
            assert!(astray.is_empty(), "a webhook for {wanted} is lost or made up: {astray:?}");
            count += due.len();
        }
        count
    }
}

/// Brings forward the next attempt of each that has failed, which may be an hour away.
pub async fn hurry_webhooks(world: &World) {
    let hurry = "UPDATE webhook_deliveries SET due_at = now() WHERE due_at > now() + interval '5 minutes'";
    sqlx::raw_sql(hurry).execute(&world.order_db).await.unwrap();
}

pub async fn webhooks_are_delivered(world: &World) {
    until("every webhook is delivered", async || {
        hurry_webhooks(world).await;
        world.count_in_order_db("webhook_deliveries WHERE due_at IS NOT NULL").await == 0
    })
    .await;
}
