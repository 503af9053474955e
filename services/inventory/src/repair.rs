//! Inventory's part of `ordersaga repair`. The service must be halted.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use contracts::{
    OptionId, Outcome, ReservationId, Timestamp,
    facts::{LevelCopy, StockFacts, since_versions_began},
};
use db::{Database, Error, Writes};
use messaging::{
    Trace,
    outbox::{self, Messages},
};
use sqlx::Executor;

use crate::{
    reservations::{self, facts::agree, rules::Reservation, sharing_with},
    stock::{
        self,
        rules::{Day, Shelves, take_on_holder},
    },
};

/// The levels that a repair publishes are published again this soon, in case Kafka is still away.
const ANNOUNCE_AGAIN_AFTER: Duration = Duration::from_secs(5);

/// What the reservations with these ids know, as far as they exist.
pub async fn facts_of(database: &Database, ids: &[ReservationId]) -> Result<Vec<StockFacts>, Error> {
    let found = reservations::store::find_all(&mut *database.connection().await?, ids).await?;
    Ok(found.iter().filter_map(Reservation::facts).collect())
}

/// A page of the reservations that our own order service has made, by id.
pub async fn own_facts(database: &Database, after: ReservationId, limit: i64) -> Result<Vec<StockFacts>, Error> {
    let found = reservations::store::list_own(&mut *database.connection().await?, after, limit).await?;
    Ok(found.iter().filter_map(Reservation::facts).collect())
}

pub enum Rebuilt {
    Done(Findings),
    /// Inventory lacks these options, and orders were approved for them, or other options share them. Nothing has been changed.
    LacksOptions(BTreeSet<OptionId>),
}

#[derive(Default)]
pub struct Findings {
    /// The stocks whose total or terms were taken from a later level.
    pub caught_up: Vec<(OptionId, Day)>,
    /// Those of which orders have more than there was, with the units that were put in for that.
    pub short: Vec<(OptionId, Day, i64)>,
    /// Options that could not be made to share as they last did, each with the holder that it had then.
    pub sharing_lost: Vec<(OptionId, Option<OptionId>)>,
    /// Options that inventory has once reported, and lacks.
    pub lost: BTreeSet<OptionId>,
}

/// Makes the reservations agree with `wanted`, catches up with the `copies` that are ahead, and publishes every level.
///
/// It is one transaction, because the counters need add up only once all that was given back is back.
pub async fn rebuild(database: &Database, wanted: &[StockFacts], copies: &[LevelCopy]) -> Result<Rebuilt, Error> {
    let now = platform::now();
    let mut tx = database.begin().await?;
    tx.execute("SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0").await?;
    let replaced = wanted.iter().filter_map(|facts| Some(facts.replaces.as_ref()?.reservation_id));
    let ids: Vec<_> = wanted.iter().map(|facts| facts.reservation_id).chain(replaced).collect();
    let mut reservations = reservations::store::lock(&mut tx, &ids).await?;
    let stored: BTreeSet<_> = reservations.keys().copied().collect();
    let mut shelves = stock::store::lock_all(&mut tx).await?;
    let ahead = copies_ahead(copies, &shelves);
    let lacking = lacking_options(wanted, &ahead, &shelves);
    if !lacking.is_empty() {
        return Ok(Rebuilt::LacksOptions(lacking));
    }
    stock::store::load_open_days(&mut tx, &mut shelves, now).await?;
    let before = shelves.clone();
    let sharing_lost = take_on_holders(&mut shelves, &ahead);
    let days = days_in(wanted, reservations.values(), copies, &shelves);
    stock::store::load_days(&mut tx, &mut shelves, days).await?;

    let mut findings = catch_up(&mut shelves, &ahead, now);
    findings.sharing_lost = sharing_lost;
    findings.lost =
        copies.iter().map(|copy| &copy.option_id).filter(|id| !shelves.contains_key(*id)).cloned().collect();
    agree(&mut reservations, wanted, &mut shelves);
    for shelf in shelves.values_mut() {
        let short = shelf.cover_shortfalls();
        findings.short.extend(short.into_iter().map(|(day, units)| (shelf.option_id.clone(), day, units)));
        for copy in ahead.get(&shelf.option_id).into_iter().flatten() {
            shelf.take_on_closing(copy);
        }
        shelf.refresh_from(now);
        let old = &before[&shelf.option_id];
        let shares_otherwise = (&shelf.stock_of, &shelf.sharers) != (&old.stock_of, &old.sharers);
        if shares_otherwise || (shelf.offer, shelf.daily, &shelf.calendar) != (old.offer, old.daily, &old.calendar) {
            stock::store::update_terms(&mut tx, &[shelf]).await?;
        }
    }

    let mut writes = Writes::default();
    let mut messages = Messages::default();
    let (known, new): (Vec<_>, Vec<_>) = reservations.values().partition(|one| stored.contains(&one.reservation_id));
    reservations::store::save(&mut writes, &new, &known, now);
    stock::save(ANNOUNCE_AGAIN_AFTER, &mut writes, &mut shelves, &mut messages, Trace::unsampled(), now)?;
    outbox::append(&mut writes, messages);
    writes.run(&mut tx).await?;
    tx.commit().await?;
    Ok(Rebuilt::Done(findings))
}

fn lacking_options(wanted: &[StockFacts], ahead: &Ahead, shelves: &Shelves) -> BTreeSet<OptionId> {
    let approved = wanted.iter().filter(|facts| matches!(facts.verdict, Some(Outcome::OrderApproved { .. })));
    let options = approved.flat_map(|facts| &facts.lines).map(|line| &line.option_id);
    let holders = ahead.values().filter_map(|of_option| of_option[0].stock_of.as_ref());
    options.chain(holders).filter(|id| !shelves.contains_key(*id)).cloned().collect()
}

/// The daily buckets that the repair can touch, as ranges of one day.
fn days_in<'a>(
    wanted: &[StockFacts],
    stored: impl Iterator<Item = &'a Reservation>,
    copies: &[LevelCopy],
    shelves: &Shelves,
) -> BTreeSet<(OptionId, chrono::NaiveDate, Day)> {
    let mut ranges = BTreeSet::new();
    let mut add = |id: &OptionId, day: Day| {
        if let Some(date) = day {
            ranges.extend(sharing_with(id, shelves).map(|id| (id.clone(), date, day)));
        }
    };
    for facts in wanted {
        for shelf in facts.lines.iter().filter_map(|line| shelves.get(&line.option_id)) {
            add(&shelf.option_id, shelf.day_for(facts.date, facts.placed_at()));
        }
    }
    for line in stored.flat_map(|reservation| &reservation.lines) {
        line.shelves().for_each(|id| add(id, line.date));
    }
    copies.iter().for_each(|copy| add(&copy.option_id, copy.date));
    ranges
}

/// For each option, the copies of levels that inventory has lost. The latest comes first.
type Ahead<'a> = BTreeMap<&'a OptionId, Vec<&'a LevelCopy>>;

fn copies_ahead<'a>(copies: &'a [LevelCopy], shelves: &Shelves) -> Ahead<'a> {
    let mut ahead = Ahead::new();
    for copy in copies {
        let Some(shelf) = shelves.get(&copy.option_id) else { continue };
        if shelf.daily.is_some() == copy.date.is_some() && copy.version > shelf.version {
            ahead.entry(&copy.option_id).or_default().push(copy);
        }
    }
    for of_option in ahead.values_mut() {
        of_option.sort_by_key(|copy| Reverse(copy.version));
    }
    ahead
}

/// Returns the options that still share otherwise than in their latest copy, each with its holder there.
fn take_on_holders(shelves: &mut Shelves, ahead: &Ahead) -> Vec<(OptionId, Option<OptionId>)> {
    let latest = || ahead.values().map(|of_option| of_option[0]);
    // One change can make way for another, as when a holder has lost its sharers and become one.
    while latest().any(|copy| take_on_holder(shelves, copy)) {}
    let differs = |copy: &&LevelCopy| {
        let shelf = &shelves[&copy.option_id];
        (&shelf.stock_of, shelf.own_stock) != (&copy.stock_of, copy.has_own_stock)
    };
    latest().filter(differs).map(|copy| (copy.option_id.clone(), copy.stock_of.clone())).collect()
}

fn catch_up(shelves: &mut Shelves, ahead: &Ahead, now: Timestamp) -> Findings {
    let mut findings = Findings::default();
    for shelf in shelves.values_mut() {
        shelf.skip_versions_to(since_versions_began(now).num_milliseconds());
        let Some(of_option) = ahead.get(&shelf.option_id) else { continue };
        // The terms of its latest level come first, since a new daily quantity changes totals.
        let has_new_terms = shelf.take_on_terms(of_option[0], now);
        for (index, copy) in of_option.iter().enumerate() {
            shelf.reopen(copy);
            if shelf.take_on_total(copy) || (has_new_terms && index == 0) {
                findings.caught_up.push((copy.option_id.clone(), copy.date));
            }
        }
    }
    findings
}
