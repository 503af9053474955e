//! Applies `inventory.command`.
//!
//! A batch is one transaction: processed events, reservations, stock, movements and replies. Locks are taken in that
//! order, and sorted within each table. Every command gets a reply, and a repeat gets it again.

mod exchanging;
pub(crate) mod facts;
mod foreign;
mod http;
mod moves;
mod objection;
mod record;
pub mod rules;
pub(crate) mod store;
#[cfg(test)]
mod tests;

use std::{
    collections::{BTreeSet, HashSet},
    sync::Arc,
};

use contracts::{
    Command, EventId, InvalidMessage, Message, OptionId,
    control::{Control, ControlMessage},
};
use db::{Error, Shortcut, Transaction, Writes};
pub(crate) use http::routes;
use itertools::Itertools;
use messaging::{
    Handler, Record, Refusal, Trace,
    outbox::{self, Messages},
    processed,
};

use self::rules::{Reservation, Reservations};
use crate::{
    context::Inventory,
    stock::{
        self,
        closing::{self, Closing},
        remembered::RememberedShelves,
        rules::Shelves,
    },
};

pub(crate) struct Commands {
    inventory: Arc<Inventory>,
    remembered: RememberedShelves,
    shortcut: Shortcut,
}

pub(crate) enum Incoming {
    /// With whether our own order service has sent it.
    Command(Command, bool),
    Closing(Closing),
}

/// A command, and its place in its batch.
struct Received<'a> {
    index: usize,
    command: &'a Command,
    is_own: bool,
    trace: Trace,
}

impl Handler for Commands {
    type Message = Incoming;

    /// A reservation records facts, and holds the same whichever of them comes first.
    const IS_ORDER_FREE: bool = true;

    fn subject_of(&self, message: &Incoming) -> String {
        match message {
            Incoming::Command(Command::OrderCreated(deduct), _) => {
                deduct.items.iter().map(|item| &item.option_id).join(" ")
            }
            Incoming::Command(Command::StockRestore(restore), _) => restore.option_id.to_string(),
            // These name no option. Sharing one subject keeps them apart from the deducts, which buyers wait for.
            Incoming::Command(..) => String::new(),
            Incoming::Closing(closing) => closing.command_id.to_string(),
        }
    }

    fn decode(&self, record: &Record) -> Result<Incoming, InvalidMessage> {
        let key = record.key.as_deref();
        match ControlMessage::decode(key, &record.value) {
            Some(ControlMessage { control: Control::OptionsClose { option_ids, date }, event_id, .. }) => {
                Ok(Incoming::Closing(Closing { command_id: event_id, option_ids, date }))
            }
            _ => Ok(Incoming::Command(Command::decode(key, &record.value)?, record.mark.is_some())),
        }
    }

    async fn apply(&self, tx: &mut Transaction, messages: &[(Incoming, Trace)]) -> Result<Vec<Refusal>, Error> {
        let mut commands = Vec::with_capacity(messages.len());
        for (index, (message, trace)) in messages.iter().enumerate() {
            match message {
                Incoming::Command(command, is_own) => {
                    commands.push(Received { index, command, is_own: *is_own, trace: *trace })
                }
                Incoming::Closing(closing) => closing::close(&self.inventory, tx, closing, *trace).await?,
            }
        }
        if commands.is_empty() {
            return Ok(Vec::new());
        }
        let mut unseen = processed::mark_new(tx, commands.iter().map(|received| received.command.event_id())).await?;
        let stored = lock_reservations(tx, &commands).await?;
        let shelves = lock_shelves(tx, &commands, &stored).await?;
        let mut writes = Writes::default();
        let refusals = self.decide(&mut writes, &commands, &mut unseen, &stored, shelves)?;
        let refused: Vec<_> = unseen.into_iter().collect();
        processed::unmark(tx, &refused).await?;
        writes.run(tx).await.map_err(store::or_raced)?;
        Ok(refusals)
    }

    /// Only deducts that replace nothing. It takes each for new, and the key of `reservations` says if one is not.
    async fn apply_from_memory(&self, messages: &[(Incoming, Trace)]) -> Result<bool, Error> {
        let mut commands = Vec::with_capacity(messages.len());
        let mut deducts = Vec::with_capacity(messages.len());
        for (index, (message, trace)) in messages.iter().enumerate() {
            match message {
                Incoming::Command(command @ Command::OrderCreated(deduct), is_own) if deduct.replaces.is_none() => {
                    commands.push(Received { index, command, is_own: *is_own, trace: *trace });
                    deducts.push(deduct);
                }
                _ => return Ok(false),
            }
        }
        if deducts.is_empty() || !self.shortcut.is_worth_trying() {
            return Ok(false);
        }
        let mut unseen: HashSet<_> = deducts.iter().map(|deduct| deduct.event_id).collect();
        let mut writes = Writes::default();
        processed::require_new(&mut writes, unseen.iter().copied());
        let Some(shelves) = self.remembered.recall(&mut writes, &deducts) else { return Ok(false) };
        let refusals = self.decide(&mut writes, &commands, &mut unseen, &Reservations::new(), shelves)?;
        if !refusals.is_empty() {
            return Ok(false);
        }
        let database = &self.inventory.database;
        self.shortcut.commit(database, database.connection().await?, writes).await
    }
}

impl Commands {
    pub fn new(inventory: Arc<Inventory>) -> Self {
        Self { inventory, remembered: RememberedShelves::default(), shortcut: Shortcut::default() }
    }

    /// Adds all that follows from `commands` to `writes`. Of the `unseen` events it leaves those that were refused.
    fn decide(
        &self,
        writes: &mut Writes,
        commands: &[Received<'_>],
        unseen: &mut HashSet<EventId>,
        stored: &Reservations,
        mut shelves: Shelves,
    ) -> Result<Vec<Refusal>, Error> {
        let mut reservations = stored.clone();
        let mut messages = Messages::default();
        let mut refusals = Vec::new();
        for &Received { index, command, is_own, trace } in commands {
            let event_id = command.event_id();
            let is_first_fact = !reservations.contains_key(&command.reservation_id());
            match rules::apply(&mut reservations, command, !unseen.contains(&event_id), &mut shelves) {
                Ok(reply) => {
                    reservations.entry(reply.reservation_id).and_modify(|reservation| reservation.is_own |= is_own);
                    unseen.remove(&event_id);
                    if is_first_fact {
                        messages.push_opener(&reply, trace)?;
                    } else {
                        messages.push(&reply, trace)?;
                    }
                }
                Err(conflict) => refusals.push(Refusal { index, reason: conflict.to_string() }),
            }
        }

        let now = platform::now();
        let (known, new): (Vec<_>, Vec<_>) = reservations
            .values()
            .filter(|after| {
                **after != Reservation::new(after.reservation_id) && stored.get(&after.reservation_id) != Some(after)
            })
            .partition(|after| stored.contains_key(&after.reservation_id));
        let trace = commands.last().map_or_else(Trace::unsampled, |last| last.trace);
        store::save(writes, &new, &known, now);
        stock::save(self.inventory.resend_after, writes, &mut shelves, &mut messages, trace, now)?;
        outbox::append(writes, messages);
        self.remembered.remember(writes, shelves);
        Ok(refusals)
    }
}

/// Locks the commands' reservations, and those that they replace.
async fn lock_reservations(tx: &mut Transaction, commands: &[Received<'_>]) -> Result<Reservations, Error> {
    let mut ids = Vec::with_capacity(commands.len());
    for Received { command, .. } in commands {
        ids.push(command.reservation_id());
        if let Command::OrderCreated(deduct) = command {
            ids.extend(deduct.replaces.as_ref().map(|replaced| replaced.reservation_id));
        }
    }
    let mut stored = store::lock(tx, &ids).await?;

    // A commit does not say what it replaces, so these are locked out of order. If that makes a deadlock, PostgreSQL ends
    // one of the batches, and it is applied again.
    let replaced_in = |Received { command, .. }: &Received| stored.get(&command.reservation_id())?.replaced_in(command);
    let replaced: Vec<_> = commands.iter().filter_map(replaced_in).filter(|id| !ids.contains(id)).collect();
    if !replaced.is_empty() {
        stored.extend(store::lock(tx, &replaced).await?);
    }
    Ok(stored)
}

/// Locks every option that the batch can touch, and loads the daily buckets that it can touch.
async fn lock_shelves(
    tx: &mut Transaction,
    commands: &[Received<'_>],
    stored: &Reservations,
) -> Result<Shelves, Error> {
    let mut asked = Vec::new();
    for Received { command, .. } in commands {
        if let Command::OrderCreated(deduct) = command {
            asked.extend(deduct.items.iter().map(|item| (&item.option_id, deduct)));
        }
    }
    let mut taken = Vec::new();
    for line in stored.values().flat_map(|reservation| &reservation.lines) {
        taken.extend(line.shelves().map(|id| (id, line.date)));
    }
    let ids: Vec<_> = asked.iter().map(|(id, _)| *id).chain(taken.iter().map(|(id, _)| *id)).unique().collect();
    let mut shelves = stock::store::lock(tx, &ids).await?;

    let asked = asked
        .into_iter()
        .map(|(id, deduct)| (id, shelves.get(id).and_then(|shelf| shelf.day_for(deduct.date, deduct.placed_at))));
    let days: BTreeSet<_> = asked.chain(taken).filter_map(|(id, day)| Some((id, day?))).collect();
    let mut ranges = BTreeSet::new();
    for (id, day) in days {
        ranges.extend(sharing_with(id, &shelves).map(|id| (id.clone(), day, Some(day))));
    }
    stock::store::load_days(tx, &mut shelves, ranges).await?;
    Ok(shelves)
}

/// The option's holder, or the option itself if it has none, and all who share that stock.
pub(crate) fn sharing_with<'a>(id: &OptionId, shelves: &'a Shelves) -> impl Iterator<Item = &'a OptionId> + use<'a> {
    let holder = shelves.get(id).map(|shelf| shelf.stock_of.as_ref().map_or(shelf, |holder| &shelves[holder]));
    holder.into_iter().flat_map(|holder| holder.sharers.iter().chain([&holder.option_id]))
}
