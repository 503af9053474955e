//! A plan as clients see it.

use contracts::OptionId;
use serde::{Serialize, Serializer};
use serde_json::Value;
use utoipa::ToSchema;

use super::plan::{self, Plan, Step};

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct ImportPlan {
    /// How many rows have faults.
    bad_rows: usize,
    /// The first 100, and with any there are no steps. With `skipBadRows` all are given, and the steps too.
    faults: Vec<String>,
    /// In the order in which to take them, by `POST /v1/import-batches`. Rows that agree with their options are left out.
    #[serde(serialize_with = "one_at_a_time")]
    #[schema(value_type = Vec<ImportStep>)]
    steps: Vec<Step>,
    /// About the file as a whole.
    remarks: Vec<String>,
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct ImportStep {
    option_id: OptionId,
    /// What it does, for people.
    text: String,
    /// What to `PUT` as the option, if anything. For an existing one it has only what changes.
    #[schema(value_type = Option<Object>)]
    option: Option<Value>,
    /// Those fields as they are now. Null for a new option.
    #[schema(value_type = Option<Object>)]
    expected: Option<Value>,
    /// What then to `POST` to its adjustments, if anything.
    #[schema(value_type = Option<Object>)]
    adjustment: Option<Value>,
    /// With an adjustment, the present total of available, held and sold.
    expected_stock: Option<i64>,
}

impl ImportPlan {
    pub fn of(plan: Plan, skips_bad_rows: bool) -> Self {
        let bad_rows = plan.bad_rows();
        let Plan { mut steps, mut faults, remarks } = plan;
        if bad_rows > 0 && !skips_bad_rows {
            steps.clear();
            faults.truncate(plan::LISTED_FAULTS);
        }
        steps.retain(Step::is_worth_showing);
        steps.sort_by_key(Step::needs_holder);
        Self { bad_rows, faults: faults.iter().map(ToString::to_string).collect(), steps, remarks }
    }
}

/// As JSON values, 100,000 steps would take several times the memory of the whole answer.
fn one_at_a_time<S: Serializer>(steps: &[Step], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(steps.iter().map(|step| ImportStep {
        option_id: step.option_id().clone(),
        text: step.to_string(),
        option: step.option_to_put(),
        expected: step.expected(),
        adjustment: step.adjustment(),
        expected_stock: step.expected_stock(),
    }))
}
