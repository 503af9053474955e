//! What a `PUT` does to an option, and to the holders that it joins or leaves.

use chrono::NaiveDate;
use contracts::{Calendar, Daily, Money, Offer, OptionId, Percent, TimeOfDay, Timestamp, Weekday};
use platform::http::Patch;

use super::{
    sharing::Shelves,
    shelf::{Origin, Shelf},
};

pub const MAX_NAME_CHARACTERS: usize = 200;
/// For one holder. Each change to its stock locks them all, and publishes a level for each.
pub const MAX_SHARERS: usize = 100;

#[derive(Debug, Clone)]
pub struct Wanted {
    pub name: String,
    pub price: Money,
    pub tax_rate: Patch<Percent>,
    pub initial_stock: Option<i64>,
    pub daily: Option<Daily>,
    pub calendar: CalendarPatch,
    pub offer: OfferPatch,
    pub stock_of: Patch<OptionId>,
}

#[derive(Debug, Clone, Default)]
pub struct OfferPatch {
    pub orderable: Patch<bool>,
    pub orderable_from: Patch<Timestamp>,
    pub orderable_until: Patch<Timestamp>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CalendarPatch {
    pub weekdays: Patch<Vec<Weekday>>,
    pub closed_dates: Patch<Vec<NaiveDate>>,
    pub days_ahead: Patch<u16>,
    pub cutoff: Patch<TimeOfDay>,
    pub cutoff_days_before: Patch<u16>,
}

/// What the option was before this `PUT`.
#[derive(Debug, Clone, Copy)]
pub enum Past {
    Nothing,
    Stocked(UnitsOut),
}

/// The units that orders have of an option.
#[derive(Debug, Clone, Copy, Default)]
pub struct UnitsOut {
    /// Those that are held, or sold for a day that is not yet over.
    pub current: i64,
    pub of_past_days: i64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TermsRefused {
    NoStock,
    KindChanged,
    /// It has no stock of its own, and was given a daily quantity.
    NoOwnStock,
    UnknownHolder(OptionId),
    Cycle,
    /// With the option that would both share a stock and hold one.
    SecondLevel(OptionId),
    TooManySharers,
    /// With the holder's daily quantity and time zone, if it has daily stock.
    UnlikeHolder(Option<Daily>),
    /// With the units that orders have.
    Stranded(i64),
    EmptyOffer,
    CutoffBeforeOpening,
}

/// `shelves` must hold the option, its holder, the one that is wanted, and their sharers, with the buckets from today
/// on. If the terms are refused, nothing has changed.
pub fn put(
    shelves: &mut Shelves,
    id: &OptionId,
    wanted: Wanted,
    past: Past,
    origin: Origin,
    now: Timestamp,
) -> Result<(), TermsRefused> {
    let old = shelves[id].clone();
    let initial_stock = wanted.initial_stock.unwrap_or(0);
    let mut new = with_terms(&old, wanted, past, shelves)?;

    let is_new = matches!(past, Past::Nothing);
    let gains_own_stock = new.own_stock && (is_new || !old.own_stock);
    match new.daily {
        None if gains_own_stock => new.open(initial_stock, now, origin),
        Some(daily) if gains_own_stock || (new.own_stock && new.daily != old.daily) => {
            new.change_daily(daily, now, origin);
        }
        _ => {}
    }
    let has_new_price = !is_new && (new.price, new.tax_rate) != (old.price, old.tax_rate);
    if has_new_price
        || (new.offer_in_force(), &new.calendar, &new.stock_of) != (old.offer_in_force(), &old.calendar, &old.stock_of)
    {
        new.refresh_from(now);
    }

    if new.stock_of != old.stock_of {
        if let Some(left) = old.stock_of.as_ref().and_then(|holder| shelves.get_mut(holder)) {
            left.sharers.retain(|sharer| sharer != id);
            left.refresh_from(now);
        }
        if let Some(joined) = new.stock_of.as_ref().and_then(|holder| shelves.get_mut(holder)) {
            joined.sharers.push(id.clone());
            joined.sharers.sort();
            joined.refresh_from(now);
        }
    }
    for sharer in &new.sharers {
        let theirs = shelves.get_mut(sharer).and_then(|sharer| sharer.daily.as_mut());
        if let Some((theirs, ours)) = theirs.zip(new.daily) {
            theirs.time_zone = ours.time_zone;
        }
    }
    shelves.insert(id.clone(), new);
    Ok(())
}

/// The shelf with its new terms, and its stock as it was.
fn with_terms(old: &Shelf, wanted: Wanted, past: Past, shelves: &Shelves) -> Result<Shelf, TermsRefused> {
    let stock_of = wanted.stock_of.applied_to(old.stock_of.clone());
    let holder = stock_of.as_ref().map(|holder| checked_holder(old, holder, shelves)).transpose()?;
    let own_stock = match past {
        Past::Nothing => wanted.initial_stock.is_some() || wanted.daily.is_some(),
        Past::Stocked(_) => old.own_stock || holder.is_none(),
    };
    let daily = match holder {
        None if !own_stock => return Err(TermsRefused::NoStock),
        None if !old.own_stock => wanted.daily.or(old.daily),
        Some(_) if !own_stock && wanted.daily.is_some() => return Err(TermsRefused::NoOwnStock),
        Some(holder) if !own_stock => holder.daily.map(|daily| Daily { quantity: 0, ..daily }),
        _ => wanted.daily,
    };

    if let Past::Stocked(out) = past {
        // A past day's counts could not become those of a stock that had nothing put in.
        let in_the_way = out.current + if own_stock == old.own_stock { 0 } else { out.of_past_days };
        if stock_of != old.stock_of && in_the_way > 0 {
            return Err(TermsRefused::Stranded(in_the_way));
        }
        if daily.is_some() != old.daily.is_some() {
            return Err(TermsRefused::KindChanged);
        }
    }
    let zone_of = |daily: Option<Daily>| daily.map(|daily| daily.time_zone);
    if let Some(unlike) = holder.filter(|holder| zone_of(holder.daily) != zone_of(daily)) {
        return Err(TermsRefused::UnlikeHolder(unlike.daily));
    }

    let mut new = Shelf {
        name: wanted.name,
        price: wanted.price,
        tax_rate: wanted.tax_rate.applied_to(old.tax_rate),
        offer: wanted.offer.applied_to(old.offer)?,
        calendar: wanted.calendar.applied_to(old.calendar.clone())?,
        daily,
        stock_of,
        own_stock,
        ..old.clone()
    };
    if daily.is_some() {
        // A new option's row starts as one of plain stock.
        new.buckets.remove(&None);
    }
    Ok(new)
}

pub(super) fn checked_holder<'a>(
    sharer: &Shelf,
    id: &OptionId,
    shelves: &'a Shelves,
) -> Result<&'a Shelf, TermsRefused> {
    let holder = shelves.get(id).ok_or_else(|| TermsRefused::UnknownHolder(id.clone()))?;
    if *id == sharer.option_id || sharer.sharers.contains(id) {
        Err(TermsRefused::Cycle)
    } else if holder.stock_of.is_some() {
        Err(TermsRefused::SecondLevel(id.clone()))
    } else if !sharer.sharers.is_empty() {
        Err(TermsRefused::SecondLevel(sharer.option_id.clone()))
    } else if holder.sharers.len() >= MAX_SHARERS && !holder.sharers.contains(&sharer.option_id) {
        Err(TermsRefused::TooManySharers)
    } else {
        Ok(holder)
    }
}

impl OfferPatch {
    pub fn applied_to(self, old: Offer) -> Result<Offer, TermsRefused> {
        let offer = Offer {
            orderable: self.orderable.or_default(Some(old.orderable), true),
            orderable_from: self.orderable_from.applied_to(old.orderable_from),
            orderable_until: self.orderable_until.applied_to(old.orderable_until),
        };
        match offer.orderable_from.zip(offer.orderable_until) {
            Some((start, end)) if end <= start => Err(TermsRefused::EmptyOffer),
            _ => Ok(offer),
        }
    }
}

impl CalendarPatch {
    pub fn applied_to(self, old: Calendar) -> Result<Calendar, TermsRefused> {
        let calendar = Calendar {
            weekdays: self.weekdays.applied_to(old.weekdays).filter(|days| *days != Weekday::ALL),
            closed_dates: self.closed_dates.or_default(Some(old.closed_dates), Vec::new()),
            days_ahead: self.days_ahead.or_default(Some(old.days_ahead), 0),
            cutoff: self.cutoff.applied_to(old.cutoff),
            cutoff_days_before: self.cutoff_days_before.or_default(Some(old.cutoff_days_before), 0),
        };
        if calendar.cutoff_days_before > calendar.days_ahead {
            return Err(TermsRefused::CutoffBeforeOpening);
        }
        Ok(calendar)
    }
}
