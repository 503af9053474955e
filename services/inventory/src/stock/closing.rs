//! Takes options off sale for a bulk cancel, which looks for its orders only once it has the reply.

use chrono::NaiveDate;
use contracts::{
    EventId, OptionId,
    control::{Control, ControlMessage, ToOrders},
};
use db::{Error, Transaction, Writes};
use messaging::{
    Trace,
    outbox::{self, Messages},
};

use super::{
    rules::{Shelves, Supply},
    store,
};
use crate::context::Inventory;

/// Keeps the reply small. Every level goes to `inventory.stock` as well.
const MOST_LEVELS_IN_REPLY: usize = 200;

pub struct Closing {
    pub command_id: EventId,
    pub option_ids: Vec<OptionId>,
    pub date: Option<NaiveDate>,
}

/// A repeat closes nothing, and gets its reply again.
pub async fn close(inventory: &Inventory, tx: &mut Transaction, closing: &Closing, trace: Trace) -> Result<(), Error> {
    let Closing { command_id, option_ids: named, date } = closing;
    let now = platform::now();
    let is_new = store::note_closing(tx, *command_id).await?;
    let wanted = if named.is_empty() { store::with_daily_stock(tx).await? } else { named.clone() };
    let mut shelves = store::lock(tx, &wanted.iter().collect::<Vec<_>>()).await?;
    store::load_open_days(tx, &mut shelves, now).await?;

    let meant = with_sharers(&wanted, &shelves);
    let is_meant = |id: &OptionId| meant.binary_search(id).is_ok();
    for shelf in shelves.values_mut().filter(|shelf| is_new && is_meant(&shelf.option_id)) {
        // A date that is closed only at the holder can be opened again there alone.
        let follows_holder = date.is_some() && !shelf.own_stock && shelf.stock_of.as_ref().is_some_and(is_meant);
        if !follows_holder && shelf.close(*date, now) {
            store::update_terms(tx, &[shelf]).await?;
        }
    }

    let mut writes = Writes::default();
    let mut messages = Messages::default();
    super::save(inventory.resend_after, &mut writes, &mut shelves, &mut messages, trace, now)?;
    let supplies = meant.iter().filter_map(|id| Supply::of(&shelves, id));
    let levels = supplies.filter_map(|supply| supply.level(supply.shelf.day_of(now)));
    let levels = levels.take(MOST_LEVELS_IN_REPLY).collect();
    let closed = Control::OptionsClosed { option_ids: if named.is_empty() { Vec::new() } else { meant } };
    messages.push(&ToOrders(ControlMessage::reply(closed, *command_id, levels)), trace)?;
    outbox::append(&mut writes, messages);
    writes.run(tx).await
}

/// Those of the options that exist, and all that share their stock. They are sorted.
fn with_sharers(ids: &[OptionId], shelves: &Shelves) -> Vec<OptionId> {
    let found = ids.iter().filter_map(|id| shelves.get(id));
    let mut all: Vec<_> = found.flat_map(|shelf| shelf.sharers.iter().chain([&shelf.option_id])).cloned().collect();
    all.sort();
    all.dedup();
    all
}
