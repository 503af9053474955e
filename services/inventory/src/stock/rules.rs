//! How an option's counters may change. Every change goes through [`Shelf::record`], which makes its movement.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use contracts::{Daily, EventId, Money, OptionId, ReservationId, StockLevel, Timestamp};

/// The most that one bucket may be given.
pub const MAX_STOCK: i64 = 1_000_000_000_000;
pub const MAX_NAME_CHARACTERS: usize = 200;

/// Which bucket of an option: a local date for daily stock, `None` for plain stock.
pub type Day = Option<NaiveDate>;

/// Units in each state, or the difference between two such counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Counts {
    pub available: i64,
    pub held: i64,
    pub sold: i64,
}

impl Counts {
    pub fn total(self) -> i64 {
        self.available + self.held + self.sold
    }

    fn only_available(available: i64) -> Self {
        Self { available, ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bucket {
    pub counts: Counts,
    pub put_in: i64,
    /// The part of `put_in` that came from the daily quantity.
    pub allowance: i64,
    /// The option's version at this bucket's last movement.
    pub version: i64,
}

contracts::names! {
    pub enum Cause {
        /// The option's initial stock.
        Created = "CREATED",
        /// A date's quantity, put in on first use.
        DayOpened = "DAY_OPENED",
        /// The daily quantity or time zone was changed.
        DailyChanged = "DAILY_CHANGED",
        Adjusted = "ADJUSTED",
        Reserved = "RESERVED",
        Restored = "RESTORED",
        Committed = "COMMITTED",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Calendar,
    Admin { actor: String, reason: Option<String> },
    Command { reservation_id: ReservationId, event_id: EventId },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Movement {
    pub version: i64,
    pub day: Day,
    pub change: Counts,
    pub cause: Cause,
    pub origin: Origin,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Adjustment {
    By(i64),
    To {
        available: i64,
        expected: i64,
    },
    /// Of available, held and sold together, which no sale changes.
    Total(i64),
}

/// Why an adjustment was not made. Each holds what is available now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Refused {
    Insufficient(i64),
    Changed(i64),
    TooMuch(i64),
}

/// An option with the buckets that the work at hand needs. A bucket of those that is absent has never been used.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Shelf {
    pub option_id: OptionId,
    pub name: String,
    pub price: Money,
    pub daily: Option<Daily>,
    pub version: i64,
    pub buckets: BTreeMap<Day, Bucket>,
    /// Made since the shelf was loaded.
    pub movements: Vec<Movement>,
}

pub type Shelves = BTreeMap<OptionId, Shelf>;

impl Shelf {
    pub fn day_of(&self, time: Timestamp) -> Day {
        self.daily.map(|daily| daily.date_of(time))
    }

    pub fn counts(&self, day: Day) -> Counts {
        let untouched = || Counts::only_available(self.daily.map_or(0, |daily| daily.quantity));
        self.buckets.get(&day).map_or_else(untouched, |bucket| bucket.counts)
    }

    /// `None` for a date that has never been used: it has no version to order it by.
    pub fn level(&self, day: Day) -> Option<StockLevel> {
        let Bucket { counts: Counts { available, held, sold }, version, .. } = *self.buckets.get(&day)?;
        Some(StockLevel {
            option_id: self.option_id.clone(),
            date: day,
            daily: self.daily,
            available,
            held,
            sold,
            version,
        })
    }

    /// Gives a new option its first stock.
    pub fn open(&mut self, initial_stock: i64, now: Timestamp, origin: Origin) {
        match self.day_of(now) {
            None => self.record(None, Counts::only_available(initial_stock), Cause::Created, origin),
            today => self.open_day(today),
        }
    }

    pub fn adjust(&mut self, day: Day, adjustment: Adjustment, origin: Origin) -> Result<(), Refused> {
        let counts = self.counts(day);
        let delta = match adjustment {
            Adjustment::To { expected, .. } if expected != counts.available => {
                return Err(Refused::Changed(counts.available));
            }
            Adjustment::To { available, .. } => available - counts.available,
            Adjustment::Total(total) => total - counts.total(),
            Adjustment::By(delta) => delta,
        };
        if counts.available + delta < 0 {
            return Err(Refused::Insufficient(counts.available));
        }
        if counts.total() + delta > MAX_STOCK {
            return Err(Refused::TooMuch(counts.available));
        }
        self.record(day, Counts::only_available(delta), Cause::Adjusted, origin);
        Ok(())
    }

    /// Applies a new daily quantity to today and later dates.
    pub fn change_daily(&mut self, daily: Daily, now: Timestamp, origin: Origin) {
        self.daily = Some(daily);
        let today = self.day_of(now);
        let open: Vec<_> = self.buckets.range(today..).map(|(day, _)| *day).collect();
        for day in open {
            self.record(day, Counts::only_available(self.owed_to(day)), Cause::DailyChanged, origin.clone());
        }
        self.open_day(today);
    }

    /// Takes units that have come back off sale, as far as a lowered daily quantity could not take them before.
    pub fn trim(&mut self, day: Day) {
        if let owed @ ..0 = self.owed_to(day) {
            self.record(day, Counts::only_available(owed), Cause::DailyChanged, Origin::Calendar);
        }
    }

    /// What would bring a bucket to the daily quantity. Units that are held or sold cannot be taken back.
    fn owed_to(&self, day: Day) -> i64 {
        let owed =
            |(daily, bucket): (Daily, &Bucket)| (daily.quantity - bucket.allowance).max(-bucket.counts.available);
        self.daily.zip(self.buckets.get(&day)).map_or(0, owed)
    }

    pub fn record(&mut self, day: Day, change: Counts, cause: Cause, origin: Origin) {
        if cause != Cause::DayOpened {
            self.open_day(day);
        }
        self.version += 1;
        let bucket = self.buckets.entry(day).or_default();
        bucket.counts.available += change.available;
        bucket.counts.held += change.held;
        bucket.counts.sold += change.sold;
        bucket.version = self.version;
        if matches!(cause, Cause::DayOpened | Cause::DailyChanged) {
            bucket.allowance += change.available;
        }
        // Commands only move units between states. If one ever made or lost a unit, the table's constraint refuses it.
        if !matches!(origin, Origin::Command { .. }) {
            bucket.put_in += change.available;
        }
        self.movements.push(Movement { version: self.version, day, change, cause, origin });
    }

    fn open_day(&mut self, day: Day) {
        if let Some(daily) = self.daily.filter(|_| !self.buckets.contains_key(&day)) {
            self.record(day, Counts::only_available(daily.quantity), Cause::DayOpened, Origin::Calendar);
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub fn noon() -> Timestamp {
        "2027-03-28T12:00:00Z".parse().unwrap()
    }

    pub fn berlin(quantity: i64) -> Daily {
        Daily { quantity, time_zone: "Europe/Berlin".parse().unwrap() }
    }

    pub fn shelf(id: &str, stock: i64, daily: bool) -> Shelf {
        let mut shelf = Shelf {
            option_id: id.parse().unwrap(),
            name: id.into(),
            price: Money { amount: 250, currency: "EUR".parse().unwrap() },
            daily: daily.then(|| berlin(stock)),
            version: 0,
            buckets: BTreeMap::new(),
            movements: Vec::new(),
        };
        shelf.open(stock, noon(), Origin::Calendar);
        shelf
    }

    #[test]
    fn an_adjustment_cannot_take_more_than_is_available_or_overwrite_a_sale() {
        let mut shelf = shelf("A", 5, false);
        let mut adjust = |adjustment| shelf.adjust(None, adjustment, Origin::Calendar);
        assert_eq!(adjust(Adjustment::By(-6)), Err(Refused::Insufficient(5)));
        assert_eq!(adjust(Adjustment::To { available: 9, expected: 6 }), Err(Refused::Changed(5)));
        assert_eq!(adjust(Adjustment::By(MAX_STOCK)), Err(Refused::TooMuch(5)));
        assert_eq!(adjust(Adjustment::To { available: 9, expected: 5 }), Ok(()));
        assert_eq!((shelf.counts(None).available, shelf.buckets[&None].put_in, shelf.version), (9, 9, 2));
    }

    #[test]
    fn lowering_and_raising_the_daily_quantity_never_makes_more_than_it() {
        let mut shelf = shelf("A", 10, true);
        let today = shelf.day_of(noon());
        let origin =
            Origin::Command { reservation_id: ReservationId(uuid::Uuid::nil()), event_id: EventId::from_name("") };
        shelf.record(today, Counts { available: -8, held: 8, sold: 0 }, Cause::Reserved, origin);
        shelf.change_daily(berlin(5), noon(), Origin::Calendar);
        assert_eq!(shelf.counts(today), Counts { available: 0, held: 8, sold: 0 });
        shelf.change_daily(berlin(10), noon(), Origin::Calendar);
        assert_eq!(shelf.counts(today), Counts { available: 2, held: 8, sold: 0 });
    }
}
