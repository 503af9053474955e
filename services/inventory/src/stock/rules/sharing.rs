//! What can really be had of an option that may share another's stock.
//!
//! A holder and its sharers have the same kind of stock and the same time zone, so one [`Day`] names a bucket of each.

use std::{borrow::Cow, collections::BTreeMap};

use contracts::{Calendar, Daily, Offer, OptionId, StockLevel, Timestamp, Window};

use super::shelf::{Adjustment, Day, Shelf};

/// Whoever changes a shelf has its holder and its sharers at hand too.
pub type Shelves = BTreeMap<OptionId, Shelf>;

/// An option together with its holder.
#[derive(Clone, Copy)]
pub struct Supply<'a> {
    pub shelf: &'a Shelf,
    holder: Option<&'a Shelf>,
}

impl<'a> Supply<'a> {
    pub fn of(shelves: &'a Shelves, id: &OptionId) -> Option<Self> {
        let shelf = shelves.get(id)?;
        Some(Self { shelf, holder: shelf.stock_of.as_ref().map(|holder| &shelves[holder]) })
    }

    /// The stocks that each unit is taken from: one or two.
    pub fn stocks(self) -> impl Iterator<Item = &'a Shelf> {
        self.shelf.own_stock.then_some(self.shelf).into_iter().chain(self.holder)
    }

    /// Whether its calendar or its holder's has no stock on that date.
    pub fn is_closed_on(self, day: Day) -> bool {
        let Some(date) = day else { return false };
        self.shelf.has_closed_date(day) || self.stocks().any(|stock| !stock.calendar.is_open_on(date))
    }

    /// Whether the adjustment adds units that nobody could see or order.
    pub fn would_hide(self, day: Day, adjustment: Adjustment) -> bool {
        self.is_closed_on(day) && adjustment.change_to(self.shelf.counts(day)) > 0
    }

    pub fn available(self, day: Day) -> i64 {
        if self.is_closed_on(day) {
            return 0;
        }
        self.stocks().map(|stock| stock.counts(day).available).min().unwrap_or(0)
    }

    pub fn holder_available(self, day: Day) -> Option<i64> {
        self.holder.map(|holder| Self { shelf: holder, holder: None }.available(day))
    }

    pub fn own_available(self, day: Day) -> Option<i64> {
        self.shelf.own_stock.then(|| self.shelf.counts(day).available)
    }

    /// A holder's calendar binds its sharers. Whether the holder itself can be ordered does not.
    pub fn window(self, day: Day, now: Timestamp) -> Window {
        self.window_by(self.shelf.offer_in_force(), Cow::Borrowed, day, now)
    }

    /// The same for staff, whom no cutoff and no `orderableUntil` stops. A date that is over stays shut.
    pub fn window_with_override(self, day: Day, now: Timestamp) -> Window {
        let offer = Offer { orderable_until: None, ..self.shelf.offer_in_force() };
        let without_cutoff =
            |calendar: &Calendar| Cow::Owned(Calendar { cutoff: None, cutoff_days_before: 0, ..calendar.clone() });
        self.window_by(offer, without_cutoff, day, now)
    }

    fn window_by(
        self,
        offer: Offer,
        in_force: impl Fn(&'a Calendar) -> Cow<'a, Calendar>,
        day: Day,
        now: Timestamp,
    ) -> Window {
        if self.shelf.has_closed_date(day) {
            return Window::Shut;
        }
        let mut window = offer.window_at(now);
        for stock in self.stocks() {
            if let Some((daily, date)) = stock.daily.zip(day) {
                window = window.max(in_force(&stock.calendar).window_for(date, daily.time_zone, now));
            }
        }
        window
    }

    /// `None` for a date that has never been used: it has no version to order it by.
    pub fn level(self, day: Day) -> Option<StockLevel> {
        let shelf = self.shelf;
        let bucket = shelf.buckets.get(&day)?;
        let available = self.available(day);
        let daily: Option<Daily> = self.stocks().filter_map(|stock| stock.daily).min_by_key(|daily| daily.quantity);
        Some(StockLevel {
            option_id: shelf.option_id.clone(),
            date: day,
            daily,
            available,
            held: bucket.counts.held,
            sold: bucket.counts.sold,
            version: bucket.version,
            price: Some(shelf.price),
            tax_rate: shelf.tax_rate,
            own_available: self.own_available(day).filter(|own| self.holder.is_some() || *own != available),
            closed: bucket.closed,
            stock_of: shelf.stock_of.clone(),
            shared_with: shelf.sharers.clone(),
            offer: Some(shelf.offer_in_force()).filter(|offer| *offer != Offer::default()),
            calendar: (shelf.calendar != Calendar::default()).then(|| shelf.calendar.clone()),
        })
    }
}

/// What a sharer has available follows its holder. So wherever a holder has changed, its sharers get new versions.
pub fn follow_holders(shelves: &mut Shelves) {
    let mut followers = Vec::new();
    for holder in shelves.values() {
        for sharer in &holder.sharers {
            followers.extend(holder.touched.iter().map(|day| (sharer.clone(), *day)));
        }
    }
    for (sharer, day) in followers {
        shelves.get_mut(&sharer).expect("a holder's sharers are at hand").refresh(day);
    }
}
