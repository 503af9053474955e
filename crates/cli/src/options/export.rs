//! `ordersaga options export`

use std::path::PathBuf;

use inventory::spreadsheets::to_table;
use platform::tables::Format;

use super::existing_options;
use crate::{
    api::{self, Api, Service},
    exporting,
};

#[derive(clap::Args)]
pub struct Args {
    /// A workbook if its name ends in .xlsx, and otherwise CSV [default: standard output]
    file: Option<PathBuf>,
    #[command(flatten)]
    api: api::Args,
}

pub async fn run(Args { file, api }: Args) -> anyhow::Result<()> {
    let api = Api::connect(api, &[Service::Inventory]).await?;
    let options = existing_options(&api).await?;
    exporting::write(to_table(&options), file.as_deref(), Format::Csv)
}
