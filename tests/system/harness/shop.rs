//! What buyers and the shop's owner do, in one call each.

use serde_json::{Value, json};

use super::{Call, World, until, until_some};

pub fn items(lines: &[(&str, i64)]) -> Value {
    let items: Vec<_> = lines.iter().map(|(id, units)| json!({"optionId": id, "quantity": units})).collect();
    json!({"items": items})
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

/// Nothing, unless `value` is an array.
pub fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

pub fn id(order: &Value) -> &str {
    order["orderId"].as_str().unwrap_or_else(|| panic!("not an order: {order}"))
}

/// The order's status, its reason, and the options that it could not have.
pub fn verdict(order: &Value) -> Value {
    json!([order["status"], order["reason"], order["unavailable"]])
}

pub fn merged(mut object: Value, fields: Value) -> Value {
    object.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    object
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
        self.putting_option(id, fields).create().await;
    }

    pub fn putting_option(&self, id: &str, fields: Value) -> Call {
        let option = merged(json!({"name": id, "price": {"amount": 1995, "currency": "EUR"}}), fields);
        self.inventory.put(&format!("/v1/options/{id}")).by_admin().json(option)
    }

    pub fn adjusting(&self, id: &str, fields: Value) -> Call {
        let call = self.inventory.post(&format!("/v1/options/{id}/adjustments")).by_admin().new_key();
        call.json(merged(json!({"reason": "A count"}), fields))
    }

    /// HALL is sold as ADULT, as STUDENT, and as so many EARLY tickets.
    pub async fn add_hall(&self, seats: i64, early: i64) {
        self.put_option("HALL", json!({"initialStock": seats, "orderable": false})).await;
        self.put_option("ADULT", json!({"stockOf": "HALL"})).await;
        self.put_option("STUDENT", json!({"stockOf": "HALL"})).await;
        self.put_option("EARLY", json!({"stockOf": "HALL", "initialStock": early})).await;
    }

    /// Available, held and sold. `option` may end in `?date=…`.
    pub async fn stock(&self, option: &str) -> [i64; 3] {
        let option = self.inventory.get(&format!("/v1/options/{option}")).by_admin().persist().await.expect(200);
        ["available", "held", "sold"].map(|count| option[count].as_i64().unwrap())
    }

    /// The ids on the first page of `GET /v1/options` with this query.
    pub async fn options_found(&self, query: &str) -> Vec<String> {
        let page = self.inventory.get(&format!("/v1/options?{query}")).by("ann").await.expect(200);
        page["items"].as_array().unwrap().iter().map(|option| option["optionId"].as_str().unwrap().to_owned()).collect()
    }

    pub async fn stock_becomes(&self, option: &str, wanted: [i64; 3]) {
        until(&format!("{option} has {wanted:?}"), async || self.stock(option).await == wanted).await;
    }

    pub fn ordering(&self, customer: &str, lines: &[(&str, i64)]) -> Call {
        self.order.post("/v1/orders").by(customer).new_key().json(items(lines))
    }

    /// With further `fields` beside the items.
    pub fn ordering_with(&self, customer: &str, lines: &[(&str, i64)], fields: Value) -> Call {
        self.order.post("/v1/orders").by(customer).new_key().wait().json(merged(items(lines), fields))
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

    /// A request to pay under a key that follows from `method`, so that making it again is a retry.
    pub fn paying(&self, order: &Value, method: &str, coupon: Option<&Value>) -> Call {
        let call = self.act(order, "payments").by(order["customerId"].as_str().unwrap());
        call.key(&format!("{}-{method}", id(order))).json(json!({"paymentMethod": method, "couponId": coupon}))
    }

    pub async fn payment_becomes(&self, order: &Value, status: &str) -> Value {
        let look = async || Some(self.read(order).await).filter(|now| now["payment"]["status"] == status);
        until_some(&format!("the payment is {status}"), look).await
    }

    /// Ten percent off, once for each customer, unless `fields` say otherwise.
    pub fn putting_policy(&self, id: &str, fields: Value) -> Call {
        let policy =
            json!({"strategy": "ONCE_PER_USER", "staffOnly": false, "discount": {"type": "PERCENT", "percent": 10}});
        self.order.put(&format!("/v1/coupon-policies/{id}")).by_admin().json(merged(policy, fields))
    }

    pub fn claiming(&self, customer: &str, policy: &str) -> Call {
        self.order.post(&format!("/v1/coupon-policies/{policy}/coupons")).by(customer)
    }

    /// The id of a new coupon for ten percent off.
    pub async fn coupon_for(&self, customer: &str) -> Value {
        self.putting_policy("TEN", json!({})).await;
        self.claiming(customer, "TEN").await.expect(201)["couponId"].take()
    }

    /// Of the customer's newest coupon.
    pub async fn coupon_status(&self, customer: &str) -> Value {
        self.order.get("/v1/coupons").by(customer).await.expect(200)["items"][0]["status"].take()
    }

    /// Every item of one of the order service's lists. `path` must have a query.
    pub async fn all(&self, path: &str) -> Vec<Value> {
        let mut items = Vec::new();
        let mut cursor = String::new();
        loop {
            let mut page = self.order.get(&format!("{path}&limit=1000{cursor}")).by_admin().persist().await.expect(200);
            items.append(page["items"].as_array_mut().unwrap());
            let Some(next) = page["nextCursor"].as_str() else { return items };
            cursor = format!("&cursor={next}");
        }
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
