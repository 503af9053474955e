//! `ordersaga options import`
//!
//! The whole file is checked before the first change. Each step states an end result, so an import that was cut short
//! is finished by running it again.

use std::{
    fs::File,
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use contracts::Currency;
use inventory::spreadsheets::{
    self, Encoding, Renaming,
    plan::{self, Choices, Plan, Step},
    sheet::{self, Format},
};
use platform::text::printable;

use super::{
    batches::{self, Refusals},
    existing_options,
};
use crate::{
    api::{self, Api, Service},
    display,
};

#[derive(clap::Args)]
pub struct Args {
    /// CSV or .xlsx, with the columns id, name, price, currency and stock, or as Shopify, WooCommerce, Magento or
    /// Vendure write it. With -, standard input is read
    file: PathBuf,
    /// Show the changes without making them
    #[arg(long)]
    dry_run: bool,
    /// Also give existing options the file's stock. A column such as "On hand" is a count of the shelf, and our own
    /// "stock" the total of available, held and sold
    #[arg(long)]
    set_stock: bool,
    /// Import the good rows and list the others. It exits with 0 unless no row is good
    #[arg(long)]
    skip_bad_rows: bool,
    /// The currency of prices in rows that name none
    #[arg(long, value_name = "CODE", value_parser = spreadsheets::currency)]
    currency: Option<Currency>,
    /// Read one of our columns from the file's column of another title, as in price="Net price". May be repeated
    #[arg(long = "column", value_name = "OURS=THEIRS", value_parser = Renaming::parse)]
    renamings: Vec<Renaming>,
    /// Which sheet of a workbook to read
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// Of a CSV file that is not UTF-8, such as windows-1252, euc-kr or shift_jis
    #[arg(long, value_name = "NAME", value_parser = spreadsheets::encoding)]
    encoding: Option<&'static Encoding>,
    #[command(flatten)]
    api: api::Args,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    let Args { file, dry_run, set_stock, skip_bad_rows, currency, renamings, sheet, encoding, api } = args;
    let bytes = read_past_limit(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let sheet = spreadsheets::read(&bytes, &Format { renamings, encoding, sheet })?;
    drop(bytes);
    if !sheet.ignored.is_empty() {
        eprintln!("These columns are not read: {}", sheet.ignored.join(", "));
    }

    let api = Api::connect(api, &[Service::Inventory]).await?;
    let plan = plan::make(&sheet, &existing_options(&api).await?, Choices { set_stock, currency });
    list_faults(&plan, skip_bad_rows)?;
    let mut refusals = Refusals::new();
    if !dry_run {
        let taken = batches::take(&api, &plan.steps).await;
        refusals = taken.context("the import stopped part way, and can safely be run again")?;
    }
    display::print(report(&plan, &refusals, dry_run).as_bytes())?;
    list_refusals(&plan.steps, &refusals)
}

/// One byte too many is enough for the file to be refused.
fn read_past_limit(file: &Path) -> io::Result<Vec<u8>> {
    let source: Box<dyn Read> =
        if file == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(file)?) };
    let mut bytes = Vec::new();
    source.take(sheet::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails if they stop the import.
fn list_faults(plan: &Plan, skip_bad_rows: bool) -> anyhow::Result<()> {
    let listed = if skip_bad_rows { usize::MAX } else { plan::LISTED_FAULTS };
    let lines: String = plan.faults.iter().take(listed).map(|fault| format!("{fault}\n")).collect();
    eprint!("{lines}");
    match plan.bad_rows() {
        0 => Ok(()),
        count if plan.steps.is_empty() => bail!("nothing was changed. Bad rows: {count}"),
        _ if skip_bad_rows => Ok(()),
        count => bail!("nothing was changed. Bad rows: {count}. To import the others, add --skip-bad-rows"),
    }
}

fn report(plan: &Plan, refusals: &Refusals, dry_run: bool) -> String {
    let steps: Vec<_> = plan.steps.iter().filter(|step| !refusals.contains_key(step.option_id())).collect();
    let new = steps.iter().filter(|step| step.is_new).count();
    let same = steps.iter().filter(|step| !step.changes_something()).count();
    let changed = steps.len() - new - same;
    let skipped = match plan.bad_rows() {
        0 => String::new(),
        1 => ", 1 bad row skipped".to_owned(),
        count => format!(", {count} bad rows skipped"),
    };
    let lines = steps.iter().filter(|step| step.is_worth_showing());
    let mut report: String = lines.map(|step| format!("{step}\n")).collect();
    report.extend(plan.remarks.iter().map(|remark| format!("{remark}\n")));
    report += &match dry_run {
        true => format!("Dry run: {new} to create, {changed} to change, {same} unchanged{skipped}.\n"),
        false => format!("{new} created, {changed} changed, {same} unchanged{skipped}.\n"),
    };
    report
}

/// Fails if there are any.
fn list_refusals(steps: &[Step], refusals: &Refusals) -> anyhow::Result<()> {
    for step in steps {
        if let Some(why) = refusals.get(step.option_id()) {
            eprintln!("row {}, {}: {}", step.row, step.option_id(), printable(why));
        }
    }
    ensure!(refusals.is_empty(), "rows that were not imported: {}. --dry-run shows what is left", refusals.len());
    Ok(())
}
