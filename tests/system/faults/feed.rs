//! A consumer that keeps a copy of all orders from the feed of changes.

use std::collections::HashMap;

use serde_json::Value;

use super::{
    stage::Stage,
    values::{number, text},
};
use crate::harness::{id, until};

#[derive(Default)]
pub struct Feed {
    cursor: String,
    versions: HashMap<String, i64>,
}

pub async fn read(stage: &Stage) -> Feed {
    let mut feed = Feed::default();
    while stage.goes_on() {
        stage.next_wave().await;
        feed.catch_up(stage).await;
    }
    feed
}

impl Feed {
    async fn catch_up(&mut self, stage: &Stage) {
        loop {
            let path = format!("/v1/order-changes?limit=1000&cursor={}", self.cursor);
            let answer = stage.world.order.get(&path).by_backend().persist().await;
            if answer.body["code"] == "cursor_unknown" && stage.events.lock().await.has_lost_orders() {
                *self = Self::default();
                continue;
            }
            let page = answer.expect(200);
            let orders = page["items"].as_array().unwrap();
            for order in orders {
                let earlier = self.versions.insert(id(order).to_owned(), number(&order["version"]));
                assert!(earlier <= order["version"].as_i64(), "the feed has gone back from {earlier:?}: {order}");
            }
            self.cursor = text(&page["nextCursor"]).to_owned();
            if orders.len() < 500 {
                return;
            }
        }
    }

    /// A long transaction of another test may hold the feed back for a while.
    pub async fn has_missed_nothing(mut self, stage: &Stage, orders: &[Value]) {
        until("the feed has given the last version of every order", async || {
            self.catch_up(stage).await;
            orders.iter().all(|order| self.versions.get(id(order)).copied() == order["version"].as_i64())
        })
        .await;
        assert_eq!(self.versions.len(), orders.len(), "the feed has made up an order");
    }
}
