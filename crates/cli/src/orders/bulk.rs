//! `ordersaga orders cancel` and `ordersaga orders extend`. The service does the work, so it goes on if these are stopped.

use std::time::Duration;

use anyhow::{Context, ensure};
use chrono::NaiveDate;
use contracts::{Money, ProviderName, Timestamp};
use itertools::Itertools;
use platform::text::{major_units, printable};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    api::{self, Api, Service},
    dates::parse_date,
    display,
};

const POLL: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
struct Selection {
    /// Give it once for each option. A holder stands for all that share its stock
    #[arg(long, alias = "option", value_name = "ID", required_unless_present = "date")]
    option_id: Vec<String>,
    /// Only the orders for this day
    #[arg(long, value_parser = parse_date)]
    date: Option<NaiveDate>,
    /// Only count the orders, and sum what a cancel would refund
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    api: api::Args,
}

#[derive(clap::Args)]
pub struct CancelArgs {
    /// Whether sold units go back on sale [default: yes, unless their order has been fulfilled]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    restock: Option<bool>,
    /// Whether the options are first taken off sale, or with --date closed for that day [default: yes]
    #[arg(long, value_name = "yes|no", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    close: Option<bool>,
    /// Also cancel the orders that have been handed over, and paid ones for a day that is over
    #[arg(long)]
    include_fulfilled: bool,
    #[command(flatten)]
    selection: Selection,
}

#[derive(clap::Args)]
pub struct ExtendArgs {
    /// When the holds are to end: a time from now such as 2h, or an instant such as 2027-03-01T18:00:00+01:00
    #[arg(long, value_parser = parse_end)]
    until: Timestamp,
    #[command(flatten)]
    selection: Selection,
}

fn parse_end(text: &str) -> Result<Timestamp, &'static str> {
    let from_now = || platform::parse_duration(text).ok().map(|time| platform::now() + time);
    text.trim().parse().ok().or_else(from_now).ok_or("write it like 2h, or like 2027-03-01T18:00:00+01:00")
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    bulk_action_id: String,
    status: Status,
    matched: u64,
    spared: u64,
    done: u64,
    failed: u64,
    failures: Vec<Failure>,
    refunds: Vec<Refunds>,
    refund_totals: Vec<Money>,
    disputed_refunds: Vec<Refunds>,
    unknown_option_ids: Vec<String>,
    warnings: Vec<String>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Status {
    Running,
    Done,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Failure {
    order_id: String,
    detail: String,
}

/// Those of one currency and provider.
#[derive(Deserialize)]
struct Refunds {
    provider: ProviderName,
    orders: u64,
    amount: Money,
}

pub async fn cancel(CancelArgs { restock, close, include_fulfilled, selection }: CancelArgs) -> anyhow::Result<()> {
    let request =
        json!({"action": "CANCEL", "restock": restock, "close": close, "includeFulfilled": include_fulfilled});
    carry_out(request, selection, "cancel").await
}

pub async fn extend(ExtendArgs { until, selection }: ExtendArgs) -> anyhow::Result<()> {
    carry_out(json!({"action": "EXTEND_HOLDS", "until": until}), selection, "extend").await
}

async fn carry_out(mut request: Value, selection: Selection, verb: &str) -> anyhow::Result<()> {
    let Selection { option_id, date, dry_run, api } = selection;
    request["optionIds"] = json!(option_id);
    request["date"] = json!(date);
    request["dryRun"] = json!(dry_run);
    let api = Api::connect(api, &[Service::Order]).await?;
    let starting = api.call(Service::Order, Method::POST, &["bulk-actions"]).with_new_key();
    let progress = follow(&api, starting.json(request).ok().await?).await?;
    let Progress { matched, spared, failed, failures, unknown_option_ids, warnings, .. } = progress;

    if dry_run {
        println!("Orders to {verb}: {matched}. Nothing was changed.");
    } else {
        println!("Orders to {verb}: {matched}. Done: {}.", matched - failed);
    }
    print_refunds(&progress.refunds, &progress.refund_totals, dry_run);
    for Refunds { provider, amount, .. } in &progress.disputed_refunds {
        println!("{} of those by {provider} cannot be paid, because their payments are disputed.", written(amount));
    }
    if spared > 0 {
        println!("Orders that are left alone, because they have been handed over or their day is over: {spared}.");
    }
    for warning in warnings {
        println!("{}", printable(&warning));
    }
    for Failure { order_id, detail } in failures {
        println!("order {order_id}: {}", printable(&detail));
    }
    ensure!(failed == 0, "{failed} orders were left as they are");
    ensure!(unknown_option_ids.is_empty(), "check the spelling of --option-id");
    Ok(())
}

fn print_refunds(refunds: &[Refunds], totals: &[Money], dry_run: bool) {
    if refunds.is_empty() {
        return;
    }
    let heading = if dry_run { "To refund" } else { "Refunds" };
    println!("{heading}: {}.", totals.iter().map(written).join(", "));
    for Refunds { provider, orders, amount } in refunds {
        let unit = if *orders == 1 { "order" } else { "orders" };
        println!("  {provider}: {} for {orders} {unit}", written(amount));
    }
    if refunds.iter().any(|refunds| refunds.provider == ProviderName::Manual) {
        println!(
            "You pay the manual ones back by hand. The console lists who is owed under \"Needs you\", and so does \
             GET /v1/attention."
        );
    }
}

fn written(Money { amount, currency }: &Money) -> String {
    match currency.decimals() {
        Some(decimals) => format!("{} {currency}", major_units(i128::from(*amount), decimals)),
        None => format!("{amount} minor units of {currency}"),
    }
}

async fn follow(api: &Api, mut answer: Value) -> anyhow::Result<Progress> {
    let bar = display::progress_bar(0, "orders");
    loop {
        let progress: Progress = serde_json::from_value(answer).context("the answer is not a bulk action")?;
        if progress.status == Status::Done {
            return Ok(progress);
        }
        bar.set_length(progress.matched);
        bar.set_position(progress.done);
        bar.set_message(
            progress
                .warnings
                .first()
                .map_or("(the service goes on if you stop this)".into(), |text| printable(text).to_string()),
        );
        tokio::time::sleep(POLL).await;
        answer = api.call(Service::Order, Method::GET, &["bulk-actions", &progress.bulk_action_id]).ok().await?;
    }
}
