//! `ordersaga options`: the shop's spreadsheet, in and out through the API.

mod batches;
mod export;
mod import;

use inventory::spreadsheets::Existing;
use reqwest::Method;

use crate::api::{Api, Service};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Create and change options from CSV or a workbook. If any row is bad, nothing is changed, unless you add --skip-bad-rows
    Import(import::Args),
    /// Write all options as CSV or a workbook, which can be edited and imported again
    Export(export::Args),
}

pub async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Import(args) => import::run(args).await,
        Command::Export(args) => export::run(args).await,
    }
}

async fn existing_options(api: &Api) -> anyhow::Result<Vec<Existing>> {
    let mut options = Vec::new();
    let call = api.call(Service::Inventory, Method::GET, &["options"]).query("limit", Some("1000"));
    let keep = |option| {
        options.push(option);
        Ok(())
    };
    call.for_each_item("a list of options", keep).await?;
    Ok(options)
}
