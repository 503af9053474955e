//! `/v1/import-batches`

use std::{collections::HashSet, sync::Arc};

use axum::extract::State;
use contracts::OptionId;
use platform::{
    auth::Admin,
    http::{Json, Patch, Problem, checked_text, reworded},
    idempotency::{IdempotencyKey, KeyedRequest},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;
use utoipa_axum::{router::OpenApiRouter, routes};

use super::terms::{PutOption, checked_stock};
use crate::{
    context::Inventory,
    stock::{
        edit::Edit,
        importing::{self, Count, MAX_STEPS, Step, Terms},
    },
};

pub fn routes() -> OpenApiRouter<Arc<Inventory>> {
    OpenApiRouter::new().routes(routes!(take_import_batch))
}

#[derive(Deserialize, ToSchema)]
struct ImportBatch {
    /// In the order of their plan, and at most one for an option.
    // Each is kept as it came, to tell a repeat from another use of its key.
    #[schema(value_type = Vec<ImportBatchStep>, min_items = 1, max_items = 200)]
    steps: Vec<Value>,
}

/// These fields of a plan's step, as the plan gives them.
#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ImportBatchStep {
    option_id: OptionId,
    option: Option<PutOption>,
    /// The fields of `option` as the plan saw them. Without it, `option` is a new one.
    expected: Option<PutOption>,
    adjustment: Option<ImportAdjustment>,
    /// The total that the plan saw.
    expected_stock: Option<i64>,
}

/// Of an existing option's plain stock.
#[derive(Deserialize, ToSchema)]
struct ImportAdjustment {
    /// What available, held and sold are to add up to.
    total: i64,
    #[schema(min_length = 1, max_length = 500)]
    reason: String,
}

#[derive(Serialize, ToSchema)]
struct ImportedBatch {
    /// The steps that have changed nothing. All others have been taken.
    refused: Vec<RefusedStep>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct RefusedStep {
    option_id: OptionId,
    /// `precondition_failed` if the option is no longer as expected. Otherwise as from a `PUT` or an adjustment.
    code: &'static str,
    /// For people.
    detail: String,
}

/// Take up to 200 steps of an import's plan
///
/// A step whose option somebody has changed since the plan is refused, and the others are taken. A repeat takes no
/// step twice.
#[utoipa::path(
    post, path = "/v1/import-batches", tag = "options", request_body = ImportBatch, params(IdempotencyKey),
    responses(
        (status = 200, description = "Which steps were not taken", body = ImportedBatch),
        (status = 409, description = "`request_in_progress`"),
        (status = 422, description = "`idempotency_key_reused`"),
    )
)]
async fn take_import_batch(
    State(inventory): State<Arc<Inventory>>,
    Admin(admin): Admin,
    key: IdempotencyKey,
    Json(body): Json<ImportBatch>,
) -> Result<Json<ImportedBatch>, Problem> {
    if !(1..=MAX_STEPS).contains(&body.steps.len()) {
        return Err(Problem::invalid(format!("steps must have 1 to {MAX_STEPS} entries.")));
    }
    let mut steps = Vec::new();
    let mut ids = HashSet::new();
    for (index, given) in body.steps.iter().enumerate() {
        let step = checked(given).map_err(|why| Problem::invalid(format!("steps[{index}]: {}", why.detail)))?;
        if !ids.insert(step.option_id.clone()) {
            return Err(Problem::invalid(format!("steps has {} twice.", step.option_id)));
        }
        let keyed = KeyedRequest::new(admin.customer().clone(), key.for_part(index), &("import", given))?;
        steps.push((keyed, step));
    }
    let refusals = importing::take(&inventory, steps, admin.subject.as_str(), admin.trace, platform::now()).await?;
    let refused = refusals.into_iter().map(|(option_id, problem)| RefusedStep {
        option_id,
        code: problem.code,
        detail: problem.detail.into_owned(),
    });
    Ok(Json(ImportedBatch { refused: refused.collect() }))
}

fn checked(given: &Value) -> Result<Step, Problem> {
    let step = ImportBatchStep::deserialize(given).map_err(|error| Problem::invalid(reworded(&error.to_string())))?;
    let wanted = step.option.map(checked_terms).transpose()?;
    let expected = step.expected.map(checked_terms).transpose()?;
    let count = step.adjustment.map(|adjustment| adjustment.checked(step.expected_stock)).transpose()?;
    if let Some(new) = wanted.as_ref().filter(|_| expected.is_none())
        && (new.blank(&step.option_id).is_none() || count.is_some())
    {
        return Err(Problem::invalid("A new option needs a name and a price, and takes no adjustment."));
    }
    let terms = wanted.map(|wanted| Terms { wanted, expected });
    Ok(Step { option_id: step.option_id, terms, count })
}

/// A `PUT` refuses these nulls once it has found its option. Here they are a fault of the whole request.
fn checked_terms(terms: PutOption) -> Result<Edit, Problem> {
    let edit = terms.checked()?;
    let clears_daily_term =
        edit.daily.given().is_some_and(|daily| daily.quantity == Patch::Clear || daily.time_zone == Patch::Clear);
    if edit.name == Patch::Clear || edit.price == Patch::Clear || clears_daily_term {
        return Err(Problem::invalid("name, price, daily.quantity and daily.timeZone cannot be null."));
    }
    Ok(edit)
}

impl ImportAdjustment {
    fn checked(self, expected: Option<i64>) -> Result<Count, Problem> {
        let total = checked_stock("total", self.total)?;
        Ok(Count { total, expected, reason: checked_text("reason", self.reason, 500)? })
    }
}
