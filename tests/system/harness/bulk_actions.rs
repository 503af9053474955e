//! Following a bulk action, which is named by the answer that has started it.

use serde_json::Value;

use super::{World, until_some};

pub fn bulk_action_id(action: &Value) -> &str {
    action["bulkActionId"].as_str().unwrap()
}

impl World {
    pub async fn bulk_action(&self, started: &Value) -> Value {
        let path = format!("/v1/bulk-actions/{}", bulk_action_id(started));
        self.order.get(&path).by_admin().persist().await.expect(200)
    }

    pub async fn bulk_action_once(&self, started: &Value, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        until_some(&format!("the action {what}"), async || Some(self.bulk_action(started).await).filter(&holds)).await
    }

    pub async fn ended_bulk_action(&self, started: &Value) -> Value {
        self.bulk_action_once(started, "is DONE", |now| now["status"] == "DONE").await
    }
}
