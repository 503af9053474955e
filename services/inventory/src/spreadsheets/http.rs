//! `/v1/import-plans`

use std::sync::Arc;

use axum::{
    body::Bytes,
    extract::State,
    response::{IntoResponse, Response},
};
use contracts::Currency;
use platform::{
    auth::Admin,
    http::{Json, Problem, Query, RawBody},
};
use serde::Deserialize;
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    Existing, Renaming, encoding, file,
    plan::{self, Choices},
    sheet::Format,
    view::ImportPlan,
};
use crate::{context::Inventory, stock};

const READ_AT_ONCE: i64 = 1000;

pub(crate) fn routes() -> OpenApiRouter<Arc<Inventory>> {
    OpenApiRouter::new().routes(routes!(plan_import)).routes(routes!(plan_import_of_file))
}

#[derive(Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
struct PlanImport {
    /// The file's text.
    #[schema(example = "id,name,price,currency,stock\nMUG,Mug,15.00,USD,10")]
    csv: String,
    /// Also give existing options the file's stock.
    set_stock: Option<bool>,
    /// For prices in rows that name none.
    currency: Option<Currency>,
    /// Each reads one of our columns from the file's column of another title, as in `price=Net price`.
    columns: Option<Vec<String>>,
}

#[derive(Deserialize, IntoParams)]
#[serde(rename_all = "camelCase")]
#[into_params(parameter_in = Query)]
struct PlanImportOfFile {
    /// Also give existing options the file's stock.
    set_stock: Option<bool>,
    /// Give the steps of the good rows, even if others are bad.
    skip_bad_rows: Option<bool>,
    /// For prices in rows that name none.
    #[param(inline)]
    currency: Option<Currency>,
    /// Each line reads one of our columns from the file's column of another title, as in `price=Net price`.
    columns: Option<String>,
    /// The name of a workbook's sheet.
    sheet: Option<String>,
    /// Of a CSV file that is not UTF-8, such as `windows-1252`.
    encoding: Option<String>,
}

/// CSV or an `.xlsx` workbook, of up to 32 MiB.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
struct File(Bytes);

struct Request {
    file: File,
    /// What a refusal calls the file.
    field: &'static str,
    format: Format,
    choices: Choices,
    skips_bad_rows: bool,
}

/// Work out what importing a CSV text of options would change
///
/// It changes nothing.
#[utoipa::path(
    post, path = "/v1/import-plans", tag = "options", request_body = PlanImport,
    responses((status = 200, description = "The steps to take, or the file's faults", body = ImportPlan))
)]
async fn plan_import(
    State(inventory): State<Arc<Inventory>>,
    _: Admin,
    Json(body): Json<PlanImport>,
) -> Result<Response, Problem> {
    let renamings = checked_renamings(body.columns.iter().flatten().map(String::as_str))?;
    let format = Format { renamings, ..Format::default() };
    let choices = Choices { set_stock: body.set_stock.unwrap_or(false), currency: body.currency };
    let file = File(body.csv.into());
    answer(&inventory, Request { file, field: "csv", format, choices, skips_bad_rows: false }).await
}

/// Work out what importing a file of options would change
///
/// It changes nothing. A replica takes two files at once, and answers 429 to a third.
#[utoipa::path(
    post, path = "/v1/import-plans/from-file", tag = "options", params(PlanImportOfFile),
    request_body(content = inline(File), content_type = "application/octet-stream"),
    responses((status = 200, description = "The steps to take, and the file's faults", body = ImportPlan))
)]
async fn plan_import_of_file(
    State(inventory): State<Arc<Inventory>>,
    _: Admin,
    Query(query): Query<PlanImportOfFile>,
    RawBody(bytes): RawBody,
) -> Result<Response, Problem> {
    let columns = query.columns.unwrap_or_default();
    let renamings = checked_renamings(columns.lines().filter(|line| !line.trim().is_empty()))?;
    let encoding = query.encoding.as_deref().map(encoding).transpose();
    let encoding = encoding.map_err(|why| Problem::invalid(format!("encoding: {why}")))?;
    let format = Format { renamings, encoding, sheet: query.sheet };
    let choices = Choices { set_stock: query.set_stock.unwrap_or(false), currency: query.currency };
    let skips_bad_rows = query.skip_bad_rows.unwrap_or(false);
    answer(&inventory, Request { file: File(bytes), field: "file", format, choices, skips_bad_rows }).await
}

fn checked_renamings<'a>(texts: impl Iterator<Item = &'a str>) -> Result<Vec<Renaming>, Problem> {
    let renamings: Result<_, _> = texts.map(Renaming::parse).collect();
    renamings.map_err(|why| Problem::invalid(format!("columns: {why}")))
}

/// A large file takes seconds to read, and its plan to write out. So neither is done on a thread that serves requests.
async fn answer(inventory: &Inventory, request: Request) -> Result<Response, Problem> {
    let existing = existing_options(inventory).await?;
    tokio::task::spawn_blocking(move || request.plan(existing)).await.map_err(Problem::internal)?
}

impl Request {
    fn plan(&self, existing: Vec<Existing>) -> Result<Response, Problem> {
        let sheet = file::read(&self.file.0, &self.format);
        let sheet = sheet.map_err(|why| Problem::invalid(format!("{}: {why}", self.field)))?;
        let mut plan = plan::make(&sheet, &existing, self.choices);
        if !sheet.ignored.is_empty() {
            plan.remarks.insert(0, format!("These columns are not read: {}", sheet.ignored.join(", ")));
        }
        drop((sheet, existing));
        Ok(Json(ImportPlan::of(plan, self.skips_bad_rows)).into_response())
    }
}

async fn existing_options(inventory: &Inventory) -> Result<Vec<Existing>, Problem> {
    let mut existing: Vec<Existing> = Vec::new();
    loop {
        let after = existing.last().map(|last| &last.option_id);
        let page = stock::list(inventory, after, READ_AT_ONCE).await?;
        if page.is_empty() {
            return Ok(existing);
        }
        // By way of JSON, so that a plan sees just what `ordersaga options import` sees.
        let read = serde_json::to_vec(&page).and_then(|json| serde_json::from_slice::<Vec<Existing>>(&json));
        existing.extend(read.map_err(Problem::internal)?);
    }
}
