//! What the shop's owner does meanwhile.

use std::sync::atomic::Ordering::Relaxed;

use serde_json::json;

use super::{
    catalogue::{RESTOCKED, SHOW, STOCK},
    stage::Stage,
};
use crate::harness::until;

const WAVES_OF_A_SHOW: usize = 10;

/// Calls the show off again and again, and each time puts it back on sale.
pub async fn run(stage: &Stage) {
    let world = &stage.world;
    while stage.goes_on() {
        for _ in (0..WAVES_OF_A_SHOW).take_while(|_| stage.goes_on()) {
            stage.next_wave().await;
        }
        let _inside = stage.crowd_gate.read().await;
        let action = json!({"action": "CANCEL", "optionIds": [SHOW], "restock": true, "includeFulfilled": true});
        let started =
            world.order.post("/v1/bulk-actions").by_admin().new_key().json(action).persist().await.expect(202);
        until("the bulk cancel is done", async || {
            stage.next_wave().await;
            world.bulk_action(&started).await["status"] == "DONE"
        })
        .await;
        let reopen = world.inventory.put(&format!("/v1/options/{SHOW}")).by_admin().json(json!({"orderable": true}));
        reopen.persist().await.expect(200);
    }
}

pub async fn restock(stage: &Stage) {
    for (option, restocked) in RESTOCKED.into_iter().zip(&stage.restocked) {
        let [_, held, sold] = stage.world.stock(option).await;
        let at_first = STOCK.iter().find(|(name, _)| *name == option).and_then(|(_, units)| *units).unwrap();
        assert!(held + sold <= at_first + restocked.load(Relaxed), "{option} is oversold");
        let delta = sold - restocked.fetch_max(sold, Relaxed);
        if delta > 0 {
            stage.world.adjusting(option, json!({"delta": delta})).persist().await.expect(201);
        }
    }
}
