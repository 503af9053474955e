//! Options and their stock.
//!
//! Counters, movements and the published level are written in one transaction, under the option's row lock.

mod changing;
pub(crate) mod closing;
mod edit;
mod http;
mod importing;
mod levels;
pub(crate) mod movements;
pub(crate) mod remembered;
pub mod rules;
mod search;
pub(crate) mod store;
mod view;

use std::time::Duration;

use contracts::{OptionId, Timestamp};
use db::{Error, Writes};
use messaging::{Trace, outbox::Messages};

pub use self::importing::MAX_STEPS as MAX_IMPORT_STEPS;
pub(crate) use self::{http::routes, levels::LevelAnnouncer};
use self::{
    rules::{Shelves, follow_holders},
    view::StockOption,
};
use crate::context::Inventory;

/// Adds what the rules did to `shelves` to `writes`, and their new levels to `messages`.
pub(crate) fn save(
    resend_after: Duration,
    writes: &mut Writes,
    shelves: &mut Shelves,
    messages: &mut Messages,
    trace: Trace,
    now: Timestamp,
) -> Result<(), Error> {
    follow_holders(shelves);
    let changed: Vec<_> = shelves.values().filter(|shelf| !shelf.touched.is_empty()).collect();
    if changed.is_empty() {
        return Ok(());
    }
    for shelf in &changed {
        levels::announce(shelves, &shelf.option_id, shelf.touched.iter().copied(), messages, trace)?;
    }
    store::update_counters(writes, &changed, now + resend_after);
    store::upsert_days(writes, &changed);
    movements::insert(writes, &changed, now);
    Ok(())
}

/// By id, with today's counts.
pub(crate) async fn list(
    inventory: &Inventory,
    after: Option<&OptionId>,
    limit: i64,
) -> Result<Vec<StockOption>, Error> {
    let now = platform::now();
    let mut connection = inventory.database.connection().await?;
    let names = store::names(&mut connection, None, after, limit).await?;
    let listed: Vec<_> = names.into_iter().map(|(id, _)| id).collect();
    let shelves = store::read(&mut connection, &listed, None, now).await?;
    Ok(listed.iter().filter_map(|id| StockOption::of(&shelves, id, None, now)).collect())
}
