//! `ordersaga orders export`
//!
//! The header needs every order's metadata names. So the orders wait in a temporary file, and not in memory.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Seek, Write},
    path::PathBuf,
};

use anyhow::Context;
use chrono_tz::Tz;
use contracts::Order;
use itertools::Itertools;
use platform::tables::{Cell, Format, Table};
use reqwest::Method;

use super::{
    filters::Filters,
    sheet::{NameCounts, Sheet},
};
use crate::{
    api::{self, Api, Service},
    dates::parse_time_zone,
    display, exporting,
};

#[derive(clap::Args)]
pub struct Args {
    /// A workbook if its name ends in .xlsx, and otherwise CSV [default: standard output]
    file: Option<PathBuf>,
    /// For the times in the file, and the days of --placed-from and --placed-to
    #[arg(long, value_name = "ZONE", default_value = "UTC", value_parser = parse_time_zone)]
    time_zone: Tz,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    api: api::Args,
}

pub async fn run(Args { file, time_zone, filters, api }: Args) -> anyhow::Result<()> {
    let api = Api::connect(api, &[Service::Order]).await?;
    let mut spool = tempfile::tempfile().context("cannot make a temporary file")?;
    let names = download(&api, &filters.into_query(time_zone), &spool).await?;
    spool.rewind()?;

    let sheet = Sheet::new(names, time_zone);
    let rows = BufReader::new(spool).lines().map(|line| rows_of(&sheet, &line?)).flatten_ok();
    exporting::write(Table { name: "Orders", titles: sheet.titles(), rows }, file.as_deref(), Format::Csv)
}

async fn download(api: &Api, query: &[(&'static str, Option<String>)], spool: &File) -> anyhow::Result<NameCounts> {
    let counter = display::counter("orders");
    let mut spool = BufWriter::new(spool);
    let mut names = NameCounts::default();
    let mut call = api.call(Service::Order, Method::GET, &["orders"]).query("limit", Some("500"));
    for (name, value) in query {
        call = call.query(name, value.as_deref());
    }
    let keep = |order: Order| {
        names.add(&order);
        writeln!(spool, "{}", serde_json::to_string(&order)?)?;
        counter.inc(1);
        Ok(())
    };
    call.for_each_item("a list of orders", keep).await?;
    spool.flush()?;
    Ok(names)
}

fn rows_of(sheet: &Sheet, spooled: &str) -> io::Result<Vec<Vec<Cell>>> {
    Ok(sheet.rows_of(&serde_json::from_str(spooled)?))
}
