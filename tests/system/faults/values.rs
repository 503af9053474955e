//! Reading the JSON of answers.

use std::collections::HashMap;

use serde_json::Value;

pub use crate::harness::text;

pub fn number(value: &Value) -> i64 {
    value.as_i64().unwrap()
}

pub fn by<'a>(all: &'a [Value], pointer: &str) -> HashMap<&'a str, Vec<&'a Value>> {
    let mut groups: HashMap<_, Vec<_>> = HashMap::new();
    all.iter().for_each(|one| groups.entry(text(one.pointer(pointer).unwrap())).or_default().push(one));
    groups
}

pub fn amount_of(holder: &Value) -> i64 {
    number(&holder["amount"]["amount"])
}

/// Whether the order has ever been PAID.
pub fn was_paid(order: &Value) -> bool {
    matches!(order["payment"]["status"].as_str(), Some("SUCCEEDED" | "REFUNDING" | "REFUNDED"))
}
