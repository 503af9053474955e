//! What a `PUT` says about an option. Whatever it leaves out stays as it is stored.

use chrono_tz::Tz;
use contracts::{Calendar, Daily, Money, OptionId, Percent};
use platform::http::{Patch, Problem};

use super::rules::{CalendarPatch, OfferPatch, Shelf, Wanted};

pub struct Edit {
    pub name: Patch<String>,
    pub price: Patch<Money>,
    pub tax_rate: Patch<Percent>,
    pub initial_stock: Option<i64>,
    pub daily: Patch<DailyEdit>,
    pub offer: OfferPatch,
    pub stock_of: Patch<OptionId>,
}

pub struct DailyEdit {
    pub quantity: Patch<i64>,
    pub time_zone: Patch<Tz>,
    pub calendar: CalendarPatch,
}

impl DailyEdit {
    fn is_only_of_closed_dates(&self) -> bool {
        let rest = CalendarPatch { closed_dates: Patch::Keep, ..self.calendar.clone() };
        self.quantity == Patch::Keep && self.time_zone == Patch::Keep && rest == CalendarPatch::default()
    }

    fn differs_from(&self, daily: Option<Daily>, calendar: &Calendar) -> bool {
        differs(&self.quantity, daily.map(|daily| daily.quantity).as_ref())
            || differs(&self.time_zone, daily.map(|daily| daily.time_zone).as_ref())
            || self.calendar.clone().applied_to(calendar.clone()).as_ref() != Ok(calendar)
    }
}

fn differs<T: PartialEq>(patch: &Patch<T>, stored: Option<&T>) -> bool {
    *patch != Patch::Keep && patch.given() != stored
}

impl Edit {
    /// What a new option starts from, if this has enough to make one.
    pub fn blank(&self, id: &OptionId) -> Option<Shelf> {
        Some(Shelf::new(id.clone(), self.name.given()?.clone(), *self.price.given()?))
    }

    /// The terms of which it says something else than `shelf` has, in words. An initial stock stands for the total.
    pub fn differences_from(&self, shelf: &Shelf) -> Vec<&'static str> {
        let own_daily = shelf.daily.filter(|_| shelf.own_stock);
        let total = (shelf.own_stock && shelf.daily.is_none()).then(|| shelf.counts(None).total());
        let has_other_daily = match &self.daily {
            Patch::Keep => false,
            Patch::Clear => own_daily.is_some(),
            Patch::Set(daily) => daily.differs_from(own_daily, &shelf.calendar),
        };
        let terms = [
            ("name", differs(&self.name, Some(&shelf.name))),
            ("price", differs(&self.price, Some(&shelf.price))),
            ("tax rate", differs(&self.tax_rate, shelf.tax_rate.as_ref())),
            ("stock", self.initial_stock.is_some() && self.initial_stock != total),
            ("daily quantity", has_other_daily),
            ("shared stock", differs(&self.stock_of, shelf.stock_of.as_ref())),
            ("orderable setting", self.offer.clone().applied_to(shelf.offer) != Ok(shelf.offer)),
        ];
        terms.into_iter().filter(|(_, differs)| *differs).map(|(term, _)| term).collect()
    }

    /// `old` is `None` for a new option.
    pub fn applied_to(self, old: Option<&Shelf>) -> Result<Wanted, Problem> {
        let name = self.name.required("name", old.map(|old| old.name.clone()))?;
        let price = self.price.required("price", old.map(|old| old.price))?;
        let own_daily = old.filter(|old| old.own_stock).and_then(|old| old.daily);
        let only_shares_days = old.is_some_and(|old| old.daily.is_some() && !old.own_stock);
        let (daily, calendar) = match self.daily {
            Patch::Set(edit) if only_shares_days && edit.is_only_of_closed_dates() => (None, edit.calendar),
            Patch::Set(DailyEdit { quantity, time_zone, calendar }) => {
                let quantity = quantity.required("daily.quantity", own_daily.map(|daily| daily.quantity))?;
                let old_zone = old.and_then(|old| old.daily).map(|daily| daily.time_zone);
                let time_zone = time_zone.required("daily.timeZone", old_zone)?;
                (Some(Daily { quantity, time_zone }), calendar)
            }
            // Whoever gives an initial stock means plain stock.
            Patch::Keep if self.initial_stock.is_none() => (own_daily, CalendarPatch::default()),
            Patch::Keep | Patch::Clear => (None, CalendarPatch::default()),
        };
        let Self { tax_rate, initial_stock, offer, stock_of, .. } = self;
        Ok(Wanted { name, price, tax_rate, initial_stock, daily, calendar, offer, stock_of })
    }
}
