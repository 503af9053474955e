//! Takes an import's steps through `POST /v1/import-batches`, one batch after another.

use std::collections::HashMap;

use anyhow::Context;
use contracts::OptionId;
use inventory::{spreadsheets::plan::Step, stock::MAX_IMPORT_STEPS};
use itertools::Itertools;
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    api::{Api, Service},
    display,
};

/// A request may have 256 KiB, and the step that passes this is still added.
const FULL_AT_BYTES: usize = 200 << 10;

/// Why each step that was not taken was refused.
pub type Refusals = HashMap<OptionId, String>;

#[derive(Deserialize)]
struct Answer {
    refused: Vec<Refused>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Refused {
    option_id: OptionId,
    detail: String,
}

pub async fn take(api: &Api, steps: &[Step]) -> anyhow::Result<Refusals> {
    let mut changes: Vec<_> = steps.iter().filter(|step| step.changes_something()).collect();
    changes.sort_by_key(|step| step.needs_holder());
    let bar = display::progress_bar(changes.len() as u64, "options");
    let mut refusals = Refusals::new();
    for batch in changes.into_iter().map(body_of).batching(next_batch) {
        let length = batch.len() as u64;
        let call = api.call(Service::Inventory, Method::POST, &["import-batches"]).with_new_key();
        let answer = call.json(Value::from_iter([("steps", batch)])).ok().await?;
        let Answer { refused } = serde_json::from_value(answer).context("the answer is not that of a batch")?;
        refusals.extend(refused.into_iter().map(|step| (step.option_id, step.detail)));
        bar.inc(length);
    }
    Ok(refusals)
}

fn body_of(step: &Step) -> Value {
    json!({
        "optionId": step.option_id(), "option": step.option_to_put(), "expected": step.expected(),
        "adjustment": step.adjustment(), "expectedStock": step.expected_stock(),
    })
}

fn next_batch(steps: &mut impl Iterator<Item = Value>) -> Option<Vec<Value>> {
    let mut batch = Vec::new();
    let mut bytes = 0;
    for step in steps {
        bytes += step.to_string().len();
        batch.push(step);
        if batch.len() == MAX_IMPORT_STEPS || bytes >= FULL_AT_BYTES {
            break;
        }
    }
    (!batch.is_empty()).then_some(batch)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_batch_ends_at_the_most_steps_or_before_its_body_is_too_large() {
        let lengths = |step: Value| vec![step; 250].into_iter().batching(next_batch).map(|batch| batch.len());
        assert_eq!(lengths(json!(1)).collect::<Vec<_>>(), [200, 50]);
        assert_eq!(lengths("x".repeat(2046).into()).collect::<Vec<_>>(), [100, 100, 50]);
    }
}
