//! How an option's counters may change. Every change goes through [`Shelf::record`], which makes its movement.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use contracts::{Calendar, Daily, EventId, Money, Offer, OptionId, Percent, ReservationId, Timestamp};

/// The most that one bucket may be given.
pub const MAX_STOCK: i64 = 1_000_000_000_000;

/// Which bucket of an option: a local date for daily stock, `None` for plain stock.
pub type Day = Option<NaiveDate>;

/// Units in each state, or the difference between two such counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, sqlx::FromRow)]
pub struct Counts {
    pub available: i64,
    pub held: i64,
    pub sold: i64,
    /// The part of `sold` that has left the shop.
    pub fulfilled: i64,
}

impl Counts {
    pub fn total(self) -> i64 {
        self.available + self.held + self.sold
    }

    /// What a count of the shelf should find.
    pub fn on_hand(self) -> i64 {
        self.total() - self.fulfilled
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
    /// The option's version at this bucket's last change.
    pub version: i64,
    /// An adjustment has left this date with nothing available, and only another adjustment gives it more.
    pub closed: bool,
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
        Fulfilled = "FULFILLED",
        /// `ordersaga repair` has put back what a restore had lost.
        Repaired = "REPAIRED",
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Calendar,
    Admin {
        actor: String,
        reason: Option<String>,
    },
    Command {
        reservation_id: ReservationId,
        event_id: EventId,
    },
    /// An admin has given back what a reservation held.
    Release {
        reservation_id: ReservationId,
        event_id: EventId,
        actor: String,
    },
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
    /// The same without the units that have left the shop.
    OnHand(i64),
}

impl Adjustment {
    /// How many units it adds to those that are available.
    pub fn change_to(self, counts: Counts) -> i64 {
        match self {
            Self::To { available, .. } => available - counts.available,
            Self::Total(total) => total - counts.total(),
            Self::OnHand(counted) => counted - counts.on_hand(),
            Self::By(delta) => delta,
        }
    }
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
    /// The percentage that the price includes.
    pub tax_rate: Option<Percent>,
    pub offer: Offer,
    /// Without stock of its own, it has its holder's time zone and a quantity of 0.
    pub daily: Option<Daily>,
    /// Without stock of its own, only its closed dates count.
    pub calendar: Calendar,
    /// Its holder: the option whose stock it shares.
    pub stock_of: Option<OptionId>,
    /// The options that share its stock.
    pub sharers: Vec<OptionId>,
    /// If not, its buckets only count what it has held and sold, and their `available` is minus those.
    pub own_stock: bool,
    pub version: i64,
    /// How many of its versions no movement made.
    pub unmoved_versions: i64,
    pub buckets: BTreeMap<Day, Bucket>,
    /// Made since the shelf was loaded.
    pub movements: Vec<Movement>,
    /// The buckets that have got a new version since then.
    pub touched: BTreeSet<Day>,
}

impl Shelf {
    /// With plain stock, of which it has none yet.
    pub fn new(option_id: OptionId, name: String, price: Money) -> Self {
        Self {
            option_id,
            name,
            price,
            tax_rate: None,
            offer: Offer::default(),
            daily: None,
            calendar: Calendar::default(),
            stock_of: None,
            sharers: Vec::new(),
            own_stock: true,
            version: 0,
            unmoved_versions: 0,
            buckets: BTreeMap::new(),
            movements: Vec::new(),
            touched: BTreeSet::new(),
        }
    }

    /// A holder with no price stands for a hall or a batch of dough, and is no thing to buy.
    pub fn offer_in_force(&self) -> Offer {
        let is_only_a_stock = self.price.amount == 0 && !self.sharers.is_empty();
        Offer { orderable: self.offer.orderable && !is_only_a_stock, ..self.offer }
    }

    /// Ends all orders, or those for `date` if its stock is daily. Returns whether its terms have changed.
    pub fn close(&mut self, date: Option<NaiveDate>, now: Timestamp) -> bool {
        match date.zip(self.day_of(now)) {
            None if date.is_none() && self.offer.orderable => self.offer.orderable = false,
            Some((date, today)) if today <= date && !self.calendar.closed_dates.contains(&date) => {
                let closed = &mut self.calendar.closed_dates;
                // Dates that are over would only count against the most that an option may have.
                closed.retain(|closed| *closed >= today);
                closed.push(date);
                closed.sort_unstable();
            }
            _ => return false,
        }
        self.refresh_from(now);
        true
    }

    pub fn has_closed_date(&self, day: Day) -> bool {
        day.is_some_and(|date| self.calendar.closed_dates.contains(&date))
    }

    /// The bucket for `date`, or without one for the local date of `now`.
    pub fn day_for(&self, date: Option<NaiveDate>, now: Timestamp) -> Day {
        self.day_of(now).map(|today| date.unwrap_or(today))
    }

    pub fn day_of(&self, time: Timestamp) -> Day {
        self.daily.map(|daily| daily.date_of(time))
    }

    pub fn counts(&self, day: Day) -> Counts {
        let untouched = || Counts::only_available(self.daily.map_or(0, |daily| daily.quantity));
        self.buckets.get(&day).map_or_else(untouched, |bucket| bucket.counts)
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
        if matches!(adjustment, Adjustment::To { expected, .. } if expected != counts.available) {
            return Err(Refused::Changed(counts.available));
        }
        let delta = adjustment.change_to(counts);
        if counts.available + delta < 0 {
            return Err(Refused::Insufficient(counts.available));
        }
        if counts.total() + delta > MAX_STOCK {
            return Err(Refused::TooMuch(counts.available));
        }
        self.record(day, Counts::only_available(delta), Cause::Adjusted, origin);
        // A count that finds no difference must neither close the day nor open it again.
        if delta == 0 && matches!(adjustment, Adjustment::Total(_) | Adjustment::OnHand(_)) {
            return Ok(());
        }
        if let Some((daily, bucket)) = self.daily.zip(self.buckets.get_mut(&day)) {
            if bucket.closed {
                // A day that opens again is not topped up for changes to the daily quantity while it was closed.
                bucket.allowance = daily.quantity;
            }
            bucket.closed = bucket.counts.available == 0;
        }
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

    /// Takes units that have come back off sale: all on a closed day, and otherwise as far as a lowered daily quantity
    /// could not take them before.
    pub fn trim(&mut self, day: Day) {
        if let Some(closed) = self.buckets.get(&day).filter(|bucket| bucket.closed) {
            self.record(day, Counts::only_available(-closed.counts.available), Cause::Adjusted, Origin::Calendar);
        } else if let owed @ ..0 = self.owed_to(day) {
            self.record(day, Counts::only_available(owed), Cause::DailyChanged, Origin::Calendar);
        }
    }

    /// What would bring a bucket to the daily quantity. Units that are held or sold cannot be taken back.
    fn owed_to(&self, day: Day) -> i64 {
        match self.daily.zip(self.buckets.get(&day)) {
            Some((daily, bucket)) if self.own_stock && !bucket.closed => {
                (daily.quantity - bucket.allowance).max(-bucket.counts.available)
            }
            _ => 0,
        }
    }

    /// Gives a bucket a new version with no movement, because something else that its level tells of has changed.
    pub fn refresh(&mut self, day: Day) {
        self.open_day(day);
        self.version += 1;
        self.unmoved_versions += 1;
        self.buckets.entry(day).or_default().version = self.version;
        self.touched.insert(day);
    }

    /// The same for plain stock, or for today and each later date that is in use.
    pub fn refresh_from(&mut self, now: Timestamp) {
        let today = self.day_of(now);
        let in_use = self.buckets.range(today..).map(|(day, _)| *day);
        let days: BTreeSet<_> = in_use.chain([today]).collect();
        for day in days {
            self.refresh(day);
        }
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
        bucket.counts.fulfilled += change.fulfilled;
        bucket.version = self.version;
        if matches!(cause, Cause::DayOpened | Cause::DailyChanged) {
            bucket.allowance += change.available;
        }
        // Commands only move units between states. If one ever made or lost a unit, the table's constraint refuses it.
        if !matches!(origin, Origin::Command { .. } | Origin::Release { .. }) {
            bucket.put_in += change.available;
        }
        self.touched.insert(day);
        self.movements.push(Movement { version: self.version, day, change, cause, origin });
    }

    fn open_day(&mut self, day: Day) {
        if let Some(daily) = self.daily
            && self.own_stock
            && !self.buckets.contains_key(&day)
        {
            self.record(day, Counts::only_available(daily.quantity), Cause::DayOpened, Origin::Calendar);
        }
    }
}
