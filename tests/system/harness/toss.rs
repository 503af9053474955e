//! What a buyer does in Toss's window, and the shop's owner in its dashboard.

use serde_json::{Value, json};

use super::{Call, Provider, World, id, until, until_some};

pub const TOSS_KEY: &str = "test_sk_of_the_tests";

impl Call {
    pub fn toss_key(self, key: &str) -> Self {
        Self(self.0.basic_auth(key, None::<&str>))
    }
}

impl Provider {
    /// The buyer authenticates a payment. Returns the body with which their page then asks us to take it.
    pub async fn toss_window(&self, order: &Value, amount: i64, behaviour: &str) -> Value {
        let suffix = &uuid::Uuid::new_v4().simple().to_string()[..8];
        let window = json!({"orderId": format!("{}-{suffix}", id(order)), "amount": amount, "behaviour": behaviour});
        let success = self.sandbox.post("/ordersaga-sandbox/toss/window").json(window).persist().await.expect(200);
        json!({"provider": "toss", "paymentKey": success["paymentKey"], "tossOrderId": success["orderId"]})
    }

    /// Toss's Payment for what [`Provider::toss_window`] returned.
    pub async fn toss_payment(&self, attempt: &Value) -> Value {
        self.sandbox.get(&path_of(attempt)).toss_key(TOSS_KEY).await.expect(200)
    }

    /// The same for a payment that the first look-ups do not show.
    pub async fn toss_payment_once_shown(&self, attempt: &Value) -> Value {
        until_some("Toss shows the payment", async || {
            let answer = self.sandbox.get(&path_of(attempt)).toss_key(TOSS_KEY).await;
            (answer.status == 200).then_some(answer.body)
        })
        .await
    }

    /// The amount charged, and those paid back, oldest first.
    pub async fn toss_money(&self, attempt: &Value) -> (i64, Vec<i64>) {
        let payment = self.toss_payment(attempt).await;
        let charged = if payment["approvedAt"].is_null() { 0 } else { payment["totalAmount"].as_i64().unwrap() };
        let cancels = payment["cancels"].as_array().into_iter().flatten();
        (charged, cancels.map(|cancel| cancel["cancelAmount"].as_i64().unwrap()).collect())
    }

    /// Another program on the shop's account confirms the attempt.
    pub async fn toss_confirm_by_hand(&self, attempt: &Value, amount: i64) {
        let confirm = json!({"paymentKey": attempt["paymentKey"], "orderId": attempt["tossOrderId"], "amount": amount});
        self.sandbox.post("/v1/payments/confirm").toss_key(TOSS_KEY).json(confirm).await.expect(200);
    }

    /// Another program on the shop's account takes a charge that names the order. Returns the attempt.
    pub async fn toss_charge_by_hand(&self, order: &Value, amount: i64) -> Value {
        let attempt = self.toss_window(order, amount, "works").await;
        self.toss_confirm_by_hand(&attempt, amount).await;
        attempt
    }

    pub async fn toss_cancel_by_hand(&self, attempt: &Value, amount: i64) {
        let path = format!("{}/cancel", path_of(attempt));
        let cancel = json!({"cancelReason": "In the dashboard", "cancelAmount": amount});
        until("a second has passed since the last cancel", async || {
            let answer = self.sandbox.post(&path).toss_key(TOSS_KEY).json(cancel.clone()).await;
            assert!(answer.status == 200 || answer.body["code"] == "FORBIDDEN_CONSECUTIVE_REQUEST", "{answer:?}");
            answer.status == 200
        })
        .await;
    }

    /// The time is over for every payment that has not been confirmed.
    pub async fn let_toss_expire(&self) {
        self.sandbox.post("/ordersaga-sandbox/toss/expire").toss_key(TOSS_KEY).persist().await.expect(200);
    }
}

impl World {
    /// Pays the order's total by Toss, and returns the attempt.
    pub async fn pay_by_toss(&self, provider: &Provider, order: &Value) -> Value {
        let attempt = provider.toss_window(order, order["total"]["amount"].as_i64().unwrap(), "works").await;
        self.paying_by_toss(order, &attempt).persist().await.expect(200);
        attempt
    }

    /// A request to pay under a key that follows from the `paymentKey`, so that making it again is a retry.
    pub fn paying_by_toss(&self, order: &Value, attempt: &Value) -> Call {
        let call = self.act(order, "payments").by(order["customerId"].as_str().unwrap());
        call.key(attempt["paymentKey"].as_str().unwrap()).json(attempt.clone())
    }
}

fn path_of(attempt: &Value) -> String {
    format!("/v1/payments/{}", attempt["paymentKey"].as_str().unwrap())
}
