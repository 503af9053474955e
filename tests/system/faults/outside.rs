//! An external provider and a till, and the backend that reports for both. It keeps its own count of the money.

use std::{
    collections::{HashMap, HashSet},
    sync::Mutex,
};

use futures::{StreamExt, stream};
use serde_json::{Value, json};

use super::{
    money::Record,
    stage::Stage,
    values::{amount_of, text},
};
use crate::harness::World;

/// The regulars pay by other methods, and report for themselves.
pub const TILL_METHOD: &str = "voucher";
/// Toss would wait 10 minutes for a confirm that has been lost.
const SWEEPS_OF_A_TOSS_WINDOW: u64 = 6;
/// Sent one at a time, a sweep's reports fall behind the clients, and each sweep takes longer than the last.
const REPORTS_AT_ONCE: usize = 32;

#[derive(Default)]
pub struct Outside {
    /// By payment: what was charged, which is 0 if it was declined.
    charges: Mutex<HashMap<String, i64>>,
    /// The payments whose result ordersaga has acknowledged.
    reported: Mutex<HashSet<String>>,
    /// By payment, and then by refund: what was paid back, at the provider or from the till.
    refunds: Mutex<HashMap<String, HashMap<String, i64>>>,
}

/// Runs until dropped.
pub async fn keep_sweeping(stage: &Stage) {
    for sweep in 1.. {
        stage.next_wave().await;
        if sweep % SWEEPS_OF_A_TOSS_WINDOW == 0 {
            stage.provider.let_toss_expire().await;
        }
        stage.outside.report_silent_payments(&stage.world).await;
        stage.outside.pay_refunds(&stage.world).await;
        retry_failed_refunds(&stage.world).await;
    }
}

/// A dispute has failed them, and may have been won since.
async fn retry_failed_refunds(world: &World) {
    for refund in world.all("/v1/refunds?status=FAILED").await {
        let path = format!("/v1/payments/{}/look-up", text(&refund["paymentId"]));
        world.order.post(&path).by_admin().json(json!({"retryRefunds": true})).persist().await.expect(202);
    }
}

impl Outside {
    /// Decides the payment, unless that has been done. Returns the path and the body of the report.
    ///
    /// The answer to a repeated start shows the order's latest payment, which may not be an external one.
    pub fn charge(&self, payment: &Value) -> Option<(String, Value)> {
        if payment["provider"] != "external" {
            return None;
        }
        let id = text(&payment["paymentId"]);
        let is_declined = id.ends_with(['0', '1']);
        self.charges.lock().unwrap().insert(id.to_owned(), if is_declined { 0 } else { amount_of(payment) });
        let result = json!({"status": if is_declined { "FAILED" } else { "SUCCEEDED" }});
        Some((format!("/v1/payments/{id}/result"), result))
    }

    pub fn mark_reported(&self, payment: &Value) {
        self.reported.lock().unwrap().insert(text(&payment["paymentId"]).to_owned());
    }

    async fn report_silent_payments(&self, world: &World) {
        // Taken first, since a client may report while the list is being read.
        let reported = self.reported.lock().unwrap().clone();
        let report = async |order: &Value| {
            assert!(!reported.contains(text(&order["payment"]["paymentId"])), "a payment's result is lost: {order}");
            if let Some((path, result)) = self.charge(&order["payment"]) {
                world.order.post(&path).by_backend().json(result).persist().await.expect(200);
                self.mark_reported(&order["payment"]);
            }
        };
        let paying = world.all("/v1/orders?status=PAYING").await;
        let of_crowd = paying.iter().filter(|order| order["metadata"]["visit"].is_string());
        stream::iter(of_crowd).for_each_concurrent(REPORTS_AT_ONCE, &report).await;
    }

    async fn pay_refunds(&self, world: &World) {
        let pay = async |refund: Value| {
            let [refund_id, payment_id] = ["refundId", "paymentId"].map(|name| text(&refund[name]).to_owned());
            if refund["method"] == TILL_METHOD || self.charges.lock().unwrap().contains_key(&payment_id) {
                let earlier =
                    self.refunds.lock().unwrap().entry(payment_id).or_default().insert(refund_id, amount_of(&refund));
                assert!(earlier.is_none(), "a refund that was reported as paid is asked for again: {refund}");
                world.reporting_refund(&refund, json!({"status": "SUCCEEDED"})).persist().await.expect(200);
            }
        };
        let pending = world.all("/v1/refunds?status=PENDING").await;
        stream::iter(pending).for_each_concurrent(REPORTS_AT_ONCE, &pay).await;
    }

    /// The external provider's, by payment.
    pub fn records(&self) -> HashMap<String, Record> {
        let charges = self.charges.lock().unwrap();
        let charged = charges.iter().filter(|(_, amount)| **amount > 0);
        charged.map(|(id, amount)| (id.clone(), self.record_of(id, *amount))).collect()
    }

    pub fn record_of(&self, payment_id: &str, charged: i64) -> Record {
        let refunds = self.refunds.lock().unwrap().get(payment_id).cloned().unwrap_or_default();
        Record { charged, refunds: refunds.into_iter().collect(), disputed: 0 }
    }
}
