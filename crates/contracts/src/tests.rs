//! Decoding, against whatever a producer may send.

use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};
use serde_json::{Value, json};

use crate::{Command, OrderEvent, Reply, StockChanged};

const ID: &str = "68578038-0000-4000-8000-000000000001";
const TIME: &str = "2027-03-28T01:00:00Z";

fn samples() -> Vec<Value> {
    let money = json!({"amount": 5, "currency": "EUR"});
    let items = json!([{"optionId": "A", "quantity": 2, "unitPrice": money}]);
    let level = json!({"optionId": "A", "date": "2027-03-28", "available": 1, "held": 2, "sold": 3, "version": 4});
    let mut all = vec![
        json!({"type": "ORDER_CREATED", "placedAt": TIME, "items": items}),
        json!({"type": "STOCK_RESTORE", "optionId": "A", "quantity": 1}),
        json!({"type": "STOCK_COMMIT"}),
        json!({"type": "ORDER_APPROVED", "commandId": ID, "items": items, "total": money, "stock": [level]}),
        json!({"type": "ORDER_REJECTED", "commandId": ID, "reason": "OUT_OF_STOCK"}),
        json!({"type": "STOCK_CHANGED", "optionId": "A", "available": 1, "held": 2, "sold": 3, "version": 4}),
        json!({"type": "ORDER_STATUS_CHANGED", "occurredAt": TIME, "placedAt": TIME, "customerId": "ann",
               "status": "PAID", "version": 3, "items": items, "total": money}),
    ];
    for sample in &mut all {
        ["eventId", "orderId", "reservationId"].into_iter().for_each(|name| sample[name] = ID.into());
    }
    all
}

/// What each decoder that accepts `bytes` would publish.
fn decoded(bytes: &[u8]) -> Vec<Value> {
    let all = [
        Command::decode(None, bytes).map(|message| json!(message)),
        Reply::decode(bytes).map(|message| json!(message)),
        StockChanged::decode(bytes).map(|message| json!(message)),
        OrderEvent::decode(bytes).map(|message| json!(message)),
    ];
    all.into_iter().flatten().collect()
}

fn reread(message: &Value) -> Vec<Value> {
    decoded(message.to_string().as_bytes())
}

fn pointers(value: &Value, here: String) -> Vec<String> {
    let inner: Vec<_> = match value {
        Value::Object(fields) => {
            fields.iter().flat_map(|(name, field)| pointers(field, format!("{here}/{name}"))).collect()
        }
        Value::Array(items) => items.iter().flat_map(|item| pointers(item, format!("{here}/0"))).collect(),
        _ => Vec::new(),
    };
    [vec![here], inner].concat()
}

fn any_json() -> impl Strategy<Value = Value> {
    let edges =
        json!([null, true, 0, -1, 1.5, 1_000_001, u64::MAX, "", "\0", [], {}, "+262142-01-01T00:00:00Z", ID, TIME]);
    prop_oneof![
        select(edges.as_array().unwrap().clone()),
        any::<i64>().prop_map_into(),
        any::<String>().prop_map_into()
    ]
}

#[test]
fn each_message_is_accepted_by_its_own_decoder_only() {
    for mut sample in samples() {
        assert_eq!(reread(&sample).len(), 1, "{sample}");
        sample["type"] = "SOMETHING_ELSE".into();
        assert_eq!(reread(&sample), [Value::Null; 0]);
    }
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_message_with_any_field_changed_is_refused_or_survives_a_round_trip(
        mut message in select(samples()), field: Index, value in any_json(),
    ) {
        let pointer = field.get(&pointers(&message, String::new())).clone();
        *message.pointer_mut(&pointer).unwrap() = value;
        for accepted in reread(&message) {
            prop_assert_eq!(reread(&accepted), [accepted]);
        }
    }

    #[test]
    fn damaged_bytes_are_refused_or_survive_a_round_trip(message in select(samples()), at: Index, byte: u8) {
        let mut bytes = message.to_string().into_bytes();
        let at = at.index(bytes.len());
        prop_assert!(decoded(&bytes[..at]).is_empty());
        bytes[at] = byte;
        for accepted in decoded(&bytes) {
            prop_assert_eq!(reread(&accepted), [accepted]);
        }
    }

    #[test]
    fn an_unknown_field_is_ignored(message in select(samples()), value in any_json()) {
        let mut extended = message.clone();
        extended["addedLater"] = value;
        prop_assert_eq!(reread(&extended), reread(&message));
    }
}
