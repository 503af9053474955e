//! `ordersaga orders`: many orders at once, through the API.

mod bulk;
mod export;
mod filters;
mod sheet;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write orders as CSV or a workbook, newest first, with a row for each order line
    Export(export::Args),
    /// Cancel and refund every order of some options, or of one date
    Cancel(bulk::CancelArgs),
    /// Give the unpaid orders of some options, or of one date, longer to be paid
    Extend(bulk::ExtendArgs),
}

pub async fn run(command: Command) -> anyhow::Result<()> {
    match command {
        Command::Export(args) => export::run(args).await,
        Command::Cancel(args) => bulk::cancel(args).await,
        Command::Extend(args) => bulk::extend(args).await,
    }
}
