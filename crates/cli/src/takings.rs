//! `ordersaga takings`: the sums of `GET /v1/takings`, as a table.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use chrono::NaiveDate;
use chrono_tz::Tz;
use contracts::{Currency, Percent};
use platform::{
    tables::{Cell, Format, Table},
    text::major_units,
};
use reqwest::Method;
use serde::Deserialize;

use crate::{
    api::{self, Api, Service},
    dates::{parse_date, parse_time_zone},
    exporting,
};

/// The key of the row for the transactions that have no parts.
const UNSPLIT: &str = "unsplit";
const OF_EVERY_ROW: [&str; 6] = ["currency", "charged", "refunded", "disputed", "net", "tax"];

#[derive(clap::Args)]
pub struct Args {
    /// A workbook if its name ends in .xlsx, and otherwise CSV [default: standard output]
    file: Option<PathBuf>,
    /// The first day
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    from: NaiveDate,
    /// The last day, which counts too
    #[arg(long, value_name = "DATE", value_parser = parse_date)]
    to: NaiveDate,
    /// Where the shop's days begin and end, such as Europe/Berlin
    #[arg(long, value_name = "ZONE", value_parser = parse_time_zone)]
    time_zone: Tz,
    /// What each row is for, besides a currency
    #[arg(long, default_value = "day", ignore_case = true)]
    by: Grouping,
    #[command(flatten)]
    api: api::Args,
}

#[derive(Clone, Copy, clap::ValueEnum, strum::IntoStaticStr)]
#[strum(serialize_all = "camelCase")]
enum Grouping {
    Day,
    Method,
    #[value(alias = "taxRate", alias = "tax_rate")]
    TaxRate,
    Option,
}

#[derive(Deserialize)]
struct Takings {
    rows: Vec<Row>,
}

/// The sums are in minor units.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Row {
    date: Option<String>,
    provider: Option<String>,
    method: Option<String>,
    tax_rate: Option<Percent>,
    option_id: Option<String>,
    charge: Option<String>,
    #[serde(default)]
    unsplit: bool,
    currency: Currency,
    charged: i128,
    refunded: i128,
    disputed: i128,
    net: i128,
    tax: i128,
}

pub async fn run(Args { file, from, to, time_zone, by, api }: Args) -> anyhow::Result<()> {
    ensure!(from <= to, "--to is {to}, which is before --from");
    let api = Api::connect(api, &[Service::Order]).await?;
    let call = api
        .call(Service::Order, Method::GET, &["takings"])
        .query("from", Some(&from.to_string()))
        .query("to", Some(&to.to_string()))
        .query("timeZone", Some(time_zone.name()))
        .query("by", Some(by.into()));
    let takings: Takings = serde_json::from_value(call.ok().await?).context("the answer is not takings")?;
    let rows: anyhow::Result<Vec<_>> = takings.rows.into_iter().map(|row| cells_of(row, by)).collect();
    let titles = by.titles().iter().chain(&OF_EVERY_ROW).map(ToString::to_string).collect();
    let table = Table { name: "Takings", titles, rows: rows?.into_iter().map(Ok) };
    exporting::write(table, file.as_deref(), Format::CsvWithoutMark)
}

impl Grouping {
    fn titles(self) -> &'static [&'static str] {
        match self {
            Self::Day => &["date"],
            Self::Method => &["provider", "method"],
            Self::TaxRate => &["tax_rate"],
            Self::Option => &["option_id", "charge"],
        }
    }

    /// One for each of its titles.
    fn keys(self, row: Row) -> Vec<Cell> {
        match self {
            Self::Day => vec![Cell::text_if_any(row.date)],
            Self::Method => vec![Cell::text_if_any(row.provider), Cell::text_if_any(row.method)],
            Self::TaxRate if row.unsplit => vec![Cell::text(UNSPLIT)],
            Self::TaxRate => vec![Cell::number_if_any(row.tax_rate)],
            Self::Option if row.unsplit => vec![Cell::Empty, Cell::text(UNSPLIT)],
            Self::Option => vec![Cell::text_if_any(row.option_id), Cell::text_if_any(row.charge)],
        }
    }
}

fn cells_of(row: Row, by: Grouping) -> anyhow::Result<Vec<Cell>> {
    let currency = row.currency;
    let decimals = currency.decimals().with_context(|| format!("ISO 4217 gives no minor unit for {currency}"))?;
    let sums = [row.charged, row.refunded, row.disputed, row.net, row.tax];
    let mut cells = by.keys(row);
    cells.push(Cell::text(currency));
    cells.extend(sums.map(|sum| Cell::Number(major_units(sum, decimals))));
    Ok(cells)
}
