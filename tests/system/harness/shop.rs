//! What buyers and the shop's owner do, in one call each.

use serde_json::{Value, json};

use super::{Call, World, until, until_some};

pub fn items(lines: &[(&str, i64)]) -> Value {
    json!({"items": Vec::from_iter(lines.iter().map(|(id, units)| json!({"optionId": id, "quantity": units})))})
}

pub fn id(order: &Value) -> &str {
    order["orderId"].as_str().unwrap_or_else(|| panic!("not an order: {order}"))
}

impl World {
    /// Plain stock at 19.95 EUR.
    pub async fn add_option(&self, id: &str, stock: i64) {
        self.put_option(id, json!({"initialStock": stock})).await;
    }

    pub async fn add_daily_option(&self, id: &str, quantity: i64) {
        self.put_option(id, json!({"daily": {"quantity": quantity, "timeZone": "Europe/Berlin"}})).await;
    }

    pub async fn put_option(&self, id: &str, fields: Value) {
        let mut option = json!({"name": id, "price": {"amount": 1995, "currency": "EUR"}});
        option.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.inventory.put(&format!("/v1/options/{id}")).by_admin().json(option).await.expect(201);
    }

    /// Available, held and sold. `option` may end in `?date=…`.
    pub async fn stock(&self, option: &str) -> [i64; 3] {
        let option = self.inventory.get(&format!("/v1/options/{option}")).by_admin().persist().await.expect(200);
        ["available", "held", "sold"].map(|count| option[count].as_i64().unwrap())
    }

    pub async fn stock_becomes(&self, option: &str, wanted: [i64; 3]) {
        until(&format!("{option} has {wanted:?}"), async || self.stock(option).await == wanted).await;
    }

    pub fn ordering(&self, customer: &str, lines: &[(&str, i64)]) -> Call {
        self.order.post("/v1/orders").by(customer).new_key().json(items(lines))
    }

    /// The order once inventory has answered.
    pub async fn place(&self, customer: &str, lines: &[(&str, i64)]) -> Value {
        self.settled(&self.ordering(customer, lines).wait().persist().await.expect(201)).await
    }

    pub async fn settled(&self, order: &Value) -> Value {
        until_some("the order is settled", async || {
            Some(self.read(order).await).filter(|now| now["status"] != "PENDING")
        })
        .await
    }

    pub async fn read(&self, order: &Value) -> Value {
        self.order.get(&format!("/v1/orders/{}", id(order))).by_backend().persist().await.expect(200)
    }

    pub async fn order_becomes(&self, order: &Value, status: &str) -> Value {
        let look = async || Some(self.read(order).await).filter(|now| now["status"] == status);
        until_some(&format!("the order is {status}"), look).await
    }

    /// `action` is the last part of the path, such as `cancel`.
    pub fn act(&self, order: &Value, action: &str) -> Call {
        self.order.post(&format!("/v1/orders/{}/{action}", id(order)))
    }

    /// The status of each version of the order.
    pub async fn history(&self, order: &Value) -> Vec<String> {
        let page = self.order.get(&format!("/v1/orders/{}/history", id(order))).by_backend().await.expect(200);
        page["items"].as_array().unwrap().iter().map(|entry| entry["status"].as_str().unwrap().to_owned()).collect()
    }

    /// The cause of each of the option's movements.
    pub async fn movements(&self, option: &str) -> Vec<String> {
        let page =
            self.inventory.get(&format!("/v1/options/{option}/movements?limit=1000")).by_admin().await.expect(200);
        page["items"].as_array().unwrap().iter().map(|entry| entry["cause"].as_str().unwrap().to_owned()).collect()
    }
}
