//! An admin's changes to an option: its terms, and adjustments of its stock.

use chrono::NaiveDate;
use contracts::{OptionId, Timestamp};
use db::{Error, Transaction, Writes};
use messaging::{
    Trace,
    outbox::{self, Messages},
};
use platform::{
    http::{Patch, Preconditions, Problem},
    idempotency::{self, KeyedRequest},
};
use uuid::Uuid;

use super::{
    edit::Edit,
    rules::{self, Adjustment, MAX_SHARERS, Origin, Past, Refused, Shelf, Shelves, Supply, TermsRefused},
    store,
    view::etag_of,
};
use crate::context::Inventory;

/// Creates the option, or changes its terms. Returns it with its holder, and whether it is new.
pub async fn put(
    inventory: &Inventory,
    id: &OptionId,
    edit: Edit,
    preconditions: &Preconditions,
    origin: Origin,
    trace: Trace,
    now: Timestamp,
) -> Result<(Shelves, bool), Problem> {
    let mut tx = inventory.database.begin().await?;
    let mut ids = vec![id];
    if edit.stock_of != Patch::Keep {
        store::lock_out_other_sharing(&mut tx).await?;
    }
    ids.extend(edit.stock_of.given());
    let made = store::insert_unless_present(&mut tx, edit.blank(id).as_slice(), now + inventory.resend_after).await?;
    let is_new = !made.is_empty();
    let mut shelves = store::lock(&mut tx, &ids).await?;
    let before = shelves.clone();
    let stored = before.get(id).filter(|_| !is_new);
    preconditions.check(stored.map(etag_of))?;
    let wanted = edit.applied_to(stored)?;

    store::load_open_days(&mut tx, &mut shelves, now).await?;
    let past = if is_new { Past::Nothing } else { Past::Stocked(store::units_out(&mut tx, &shelves[id], now).await?) };

    rules::put(&mut shelves, id, wanted, past, origin, now).map_err(terms_problem)?;
    save_terms(&mut tx, &shelves, &before, |edited| edited == id).await?;
    commit(inventory, tx, &mut shelves, trace, now).await?;
    Ok((shelves, is_new))
}

pub struct Adjust {
    pub keyed: KeyedRequest,
    pub option_id: OptionId,
    pub date: Option<NaiveDate>,
    pub adjustment: Adjustment,
    pub origin: Origin,
}

/// Returns the option as it now stands, with its holder, and whether this was a repeat.
pub async fn adjust(
    inventory: &Inventory,
    request: Adjust,
    trace: Trace,
    now: Timestamp,
) -> Result<(Shelves, bool), Problem> {
    let mut tx = inventory.database.begin().await?;
    let repeat = idempotency::claim(&mut tx, &request.keyed, Uuid::nil(), inventory.idempotency_ttl).await?.is_some();
    let mut shelves = store::lock(&mut tx, &[&request.option_id]).await?;
    store::load_day(&mut tx, &mut shelves, request.date, now).await?;
    let supply = Supply::of(&shelves, &request.option_id).ok_or_else(|| Problem::not_found("option"))?;
    let shelf = supply.shelf;
    if request.date.is_some() && shelf.daily.is_none() {
        return Err(Problem::invalid("date is for daily stock, and this option has plain stock."));
    }
    if let Some(holder) = &shelf.stock_of
        && !shelf.own_stock
    {
        let detail = format!("This option has no stock of its own. Adjust {holder}, whose stock it shares.");
        return Err(Problem::conflict("no_own_stock", detail).with("stockOf", holder.as_str()));
    }
    if !repeat {
        let day = shelf.day_for(request.date, now);
        if supply.would_hide(day, request.adjustment) {
            let detail = "That date is closed, so nobody could order these units. Open it in the calendar first.";
            return Err(Problem::conflict("date_closed", detail));
        }
        let shelf = shelves.get_mut(&request.option_id).expect("it was found above");
        shelf.adjust(day, request.adjustment, request.origin).map_err(adjustment_problem)?;
        commit(inventory, tx, &mut shelves, trace, now).await?;
    }
    Ok((shelves, repeat))
}

/// Of the options that were edited, and of those that have gained or lost a sharer, or followed their holder.
pub async fn save_terms(
    tx: &mut Transaction,
    shelves: &Shelves,
    before: &Shelves,
    is_edited: impl Fn(&OptionId) -> bool,
) -> Result<(), Error> {
    let has_changed = |shelf: &&Shelf| {
        let old = before.get(&shelf.option_id);
        is_edited(&shelf.option_id) || old.is_none_or(|old| shelf.sharers != old.sharers || shelf.daily != old.daily)
    };
    let changed: Vec<_> = shelves.values().filter(has_changed).collect();
    store::update_terms(tx, &changed).await
}

pub async fn commit(
    inventory: &Inventory,
    mut tx: Transaction,
    shelves: &mut Shelves,
    trace: Trace,
    now: Timestamp,
) -> Result<(), Error> {
    let mut writes = Writes::default();
    let mut messages = Messages::default();
    super::save(inventory.resend_after, &mut writes, shelves, &mut messages, trace, now)?;
    outbox::append(&mut writes, messages);
    writes.run(&mut tx).await?;
    tx.commit().await
}

pub fn terms_problem(refused: TermsRefused) -> Problem {
    let unfit = |detail: String| Problem::conflict("holder_not_usable", detail);
    match refused {
        TermsRefused::NoStock => Problem::invalid("A new option needs initialStock, daily or stockOf."),
        TermsRefused::KindChanged => {
            let detail = "An option cannot change between plain and daily stock. Make one with a new id.";
            Problem::conflict("stock_kind_changed", detail)
        }
        TermsRefused::NoOwnStock => {
            let detail = "This option has no stock of its own, so its daily takes only closedDates. Change its holder's instead.";
            Problem::conflict("no_own_stock", detail)
        }
        TermsRefused::UnknownHolder(id) => unfit(format!("stockOf names {id}, and there is no such option.")),
        TermsRefused::Cycle => unfit("stockOf would make a cycle: the option would take from itself.".into()),
        TermsRefused::SecondLevel(id) => {
            unfit(format!("stockOf would make a second level: {id} cannot both share a stock and hold one."))
        }
        TermsRefused::TooManySharers => unfit(format!("At most {MAX_SHARERS} options can share one stock.")),
        TermsRefused::UnlikeHolder(None) => unfit("The holder has plain stock, so this option takes no daily.".into()),
        TermsRefused::UnlikeHolder(Some(daily)) => unfit(format!(
            "The holder has daily stock in {}. Any stock of this option's own must be daily, in that time zone.",
            daily.time_zone
        )),
        TermsRefused::Stranded(units) => {
            let detail = format!(
                "Orders have {units} units of this option, which count against its present stock and would be \
                 stranded there. So stockOf cannot change. Make an option with a new id."
            );
            Problem::conflict("units_in_orders", detail).with("units", units)
        }
        TermsRefused::EmptyOffer => Problem::invalid("orderableUntil must be after orderableFrom."),
        TermsRefused::CutoffBeforeOpening => {
            Problem::invalid("daily.daysAhead must be at least daily.cutoffDaysBefore, or no date could be ordered.")
        }
    }
}

pub fn adjustment_problem(refused: Refused) -> Problem {
    let (code, detail, available) = match refused {
        Refused::Insufficient(available) => ("insufficient_stock", "Fewer units than that are available.", available),
        Refused::Changed(available) => ("stock_changed", "What is available is not expectedAvailable.", available),
        Refused::TooMuch(available) => ("stock_too_large", "An option may have up to 10^12 units.", available),
    };
    Problem::conflict(code, detail).with("available", available)
}
