//! The one executable: both services, the local stack and the operator's tools.

mod api;
mod audit;
mod bench;
mod data_folder;
mod dates;
mod dead_letters;
mod display;
mod exporting;
mod migrate;
mod options;
mod orders;
mod provider_lists;
mod rehearse;
mod repair;
mod samples;
mod sandbox_payments;
mod takings;
mod token;
mod up;

use std::{process::ExitCode, time::Duration};

use clap::Parser;

/// Order and inventory backend for shops that sell limited stock
#[derive(Parser)]
#[command(name = "ordersaga", version, max_term_width = 120)]
enum Command {
    /// Run everything on this machine: PostgreSQL, Kafka, the payment sandbox and both services
    Up(up::Args),
    /// Run the order service
    Order(Box<order::Settings>),
    /// Run the inventory service
    Inventory(inventory::Settings),
    /// Bring a service's database to this release's format, and exit. Stop the older replicas first
    Migrate(migrate::Args),
    /// Run a stand-in for Stripe that moves no money
    SandboxPayments(sandbox::Settings),
    /// Add sample options to a running stack, and print links to try them. `up` does this by itself
    Samples(samples::Args),
    /// Print a token for a customer
    Token(token::Args),
    /// Check that the books agree. Exits with 0 if they do, 1 if not, and 2 if it could not tell
    Audit(audit::Args),
    /// After a restore: show how the databases and the providers differ, and with --apply mend them
    Repair(repair::Args),
    /// Print what was charged, refunded and disputed, and its tax, by day, method, tax rate or option, as CSV or a workbook
    Takings(takings::Args),
    /// Import or export options, as CSV or a workbook
    #[command(subcommand)]
    Options(options::Command),
    /// Export orders, cancel many, or extend their holds
    #[command(subcommand)]
    Orders(orders::Command),
    /// List, replay or discard records that could not be handled
    #[command(subcommand)]
    DeadLetters(dead_letters::Command),
    /// Play a crowd of buyers against a running stack, with and without the waiting room
    Rehearse(rehearse::Args),
    /// Measure a running stack. It leaves its orders and options behind, so use one that is not for real
    Bench(bench::Args),
}

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(code) => code,
        Err(error) => {
            eprintln!("ordersaga: {}", describe(&error));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(async {
        match command {
            Command::Up(args) => up::run(args).await?,
            Command::Order(settings) => order::run(*settings).await?,
            Command::Inventory(settings) => inventory::run(settings).await?,
            Command::Migrate(args) => migrate::run(args).await?,
            Command::SandboxPayments(settings) => sandbox_payments::run(settings).await?,
            Command::Samples(args) => samples::run(args).await?,
            Command::Token(args) => token::run(args)?,
            Command::Audit(args) => return Ok(audit::run(args).await),
            Command::Repair(args) => return Ok(repair::run(args).await),
            Command::Takings(args) => takings::run(args).await?,
            Command::Options(command) => options::run(command).await?,
            Command::Orders(command) => orders::run(command).await?,
            Command::DeadLetters(command) => dead_letters::run(command).await?,
            Command::Bench(args) => bench::run(args).await?,
            Command::Rehearse(args) => return rehearse::run(args).await,
        }
        Ok(ExitCode::SUCCESS)
    });
    // A call to a Kafka that is away may still be blocking a thread.
    runtime.shutdown_timeout(Duration::from_millis(200));
    outcome
}

/// The chain of causes, without those that the error before them has already quoted.
fn describe(error: &anyhow::Error) -> String {
    error
        .chain()
        .skip(1)
        .map(ToString::to_string)
        .fold(error.to_string(), |text, cause| if text.contains(&cause) { text } else { format!("{text}: {cause}") })
}
