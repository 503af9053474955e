//! Lets buyers in by rank, as far as free units cover them.
//!
//! A buyer who has to wait sets aside, for this round, all that they would get. So nobody behind can starve them, and
//! whatever they do not need is still sold.

use std::collections::{BTreeMap, BTreeSet};

use chrono::TimeDelta;
use contracts::{CustomerId, OptionId, Timestamp, Window};

use super::{Item, Outlook, Place, Sale, Stage};
use crate::{
    offers::Offer,
    stock::{Level, Levels, Supply},
};

/// Bounds the writes of one round.
const MOST_AT_ONCE: i64 = 2000;

/// The units of each option that other sales have claimed.
pub type Claims = BTreeMap<OptionId, i64>;

/// One walk through the queues, from the front.
pub struct Round<'a> {
    levels: &'a Levels,
    elsewhere: &'a Claims,
    /// For each stock, the units that are neither claimed nor set aside.
    free: BTreeMap<&'a OptionId, i64>,
    /// How many more buyers may be let in.
    pub room: i64,
    /// How many more who are away may be passed over, or be made an offer.
    passes_left: i64,
    /// The places up to this rank have been considered.
    pub considered_rank: i64,
    offers: Vec<Offer>,
}

impl Round<'_> {
    pub fn can_go_on(&self) -> bool {
        self.room > 0 && self.passes_left > 0
    }

    pub fn free_units(&self, option: &OptionId) -> i64 {
        let on_sale = self.levels.options.get(option).filter(|supply| supply.window == Window::Open);
        on_sale.and_then(|supply| supply.stocks.iter().map(|stock| self.free[stock]).min()).unwrap_or(0)
    }

    fn is_not_yet_on_sale(&self, item: &Item) -> bool {
        self.levels.options.get(&item.option_id).is_some_and(|supply| supply.window == Window::NotYet)
    }

    /// The part of `items` that is on sale and can ever be had, the first items first. `None` if one is unknown.
    fn attainable(&self, items: &[Item]) -> Option<Vec<Item>> {
        let mut unsold =
            BTreeMap::from_iter(self.levels.stocks.iter().map(|(id, level)| (id, level.available + level.held)));
        let mut attainable = Vec::new();
        for item in items {
            let supply = self.levels.options.get(&item.option_id)?;
            let quantity = match supply.window {
                Window::NotYet | Window::Shut => 0,
                Window::Open => supply.stocks.iter().map(|stock| unsold[stock]).fold(item.quantity, i64::min),
            };
            if quantity > 0 {
                for stock in &supply.stocks {
                    unsold.entry(stock).and_modify(|units| *units -= quantity);
                }
                attainable.push(Item { option_id: item.option_id.clone(), quantity });
            }
        }
        Some(attainable)
    }

    /// Returns whether free units covered all of them.
    fn set_aside(&mut self, items: &[Item]) -> bool {
        let mut is_covered = true;
        for item in items {
            for stock in &self.levels.options[&item.option_id].stocks {
                let free = self.free.entry(stock).or_default();
                *free -= item.quantity;
                is_covered &= *free >= 0;
            }
        }
        is_covered
    }
}

impl Sale {
    pub fn begin_round<'a>(&mut self, levels: &'a Levels, elsewhere: &'a Claims, now: Timestamp) -> Round<'a> {
        self.tally.opened |= !self.terms.is_early(now);
        self.count_checks(levels, elsewhere);

        let free_of = |level: &Level| match level.available + level.held {
            0 => 0,
            _ => level.available - self.claimed_of(level, elsewhere) + self.terms.overbook,
        };
        let is_shut = self.terms.paused || self.terms.is_early(now) || !self.terms.has_live_queue(now);
        let slots_taken = self.tally.admitted - self.tally.idle_offers;
        Round {
            levels,
            elsewhere,
            free: levels.stocks.iter().map(|(id, level)| (id, free_of(level))).collect(),
            room: if is_shut { 0 } else { (self.terms.max_admitted - slots_taken).min(MOST_AT_ONCE) },
            passes_left: MOST_AT_ONCE,
            considered_rank: i64::MIN,
            offers: Vec::new(),
        }
    }

    /// Considers the next places, up to `last_rank`. Of those, each that wants an option with free units must be at hand.
    pub fn admit_up_to(&mut self, round: &mut Round, last_rank: i64, now: Timestamp) {
        let is_next = |place: &&Place| {
            place.stage == Stage::Waiting && round.considered_rank < place.spot.rank && place.spot.rank <= last_rank
        };
        let next = self.places.values().filter(is_next);
        let by_rank = BTreeSet::from_iter(next.map(|place| (place.spot.rank, place.customer_id.clone())));
        for (_, customer) in by_rank {
            if round.can_go_on() {
                self.consider(&customer, round, now);
            }
        }
        round.considered_rank = last_rank;
    }

    /// Returns the offers that the round has made.
    pub fn end_round(&mut self, round: Round) -> Vec<Offer> {
        for option in self.tally.queues.keys().cloned().collect::<Vec<_>>() {
            self.tally.of_option_mut(&option).outlook = match self.outlook_for(&option, round.levels, round.elsewhere) {
                Outlook::Free if round.free_units(&option) <= 0 => Outlook::Held,
                outlook => outlook,
            };
        }
        let in_sale = |level: &Level| level.takers.iter().filter(|id| self.terms.option_ids.contains(id)).count();
        let shares_a_stock = round.levels.stocks.values().any(|level| in_sale(level) > 1);
        self.tally.queues_compete = shares_a_stock || self.tally.baskets.waiting > 0;
        round.offers
    }

    /// What the other `sales` have claimed, for the day that this one sells.
    pub fn claims_of_rivals<'a>(&self, sales: impl Iterator<Item = &'a Sale>, levels: &Levels) -> Claims {
        let mut claims = Claims::new();
        for rival in sales.filter(|sale| sale.sale_id != self.sale_id) {
            for (option, queue) in &rival.tally.queues {
                let today = levels.today_of_taker(option);
                if today.is_none() || rival.terms.date.or(today) == self.terms.date.or(today) {
                    *claims.entry(option.clone()).or_default() += queue.claimed;
                }
            }
        }
        claims
    }

    pub fn outlook_for(&self, option: &OptionId, levels: &Levels, elsewhere: &Claims) -> Outlook {
        let Some(supply) = levels.options.get(option) else { return Outlook::Unknown };
        let stocks = || supply.stocks.iter().map(|stock| &levels.stocks[stock]);
        let is_free = |level: &Level| level.available > self.claimed_of(level, elsewhere);
        match supply.window {
            Window::NotYet => Outlook::NotYetOnSale,
            Window::Open if stocks().all(is_free) => Outlook::Free,
            Window::Open if !self.is_sold_out(supply, levels, elsewhere) => Outlook::Held,
            Window::Open | Window::Shut => Outlook::SoldOut,
        }
    }

    /// Whether no unit is left or can come back, on sale or not.
    pub fn is_sold_out(&self, supply: &Supply, levels: &Levels, elsewhere: &Claims) -> bool {
        let mut stocks = supply.stocks.iter().map(|stock| &levels.stocks[stock]);
        stocks.any(|level| level.available + level.held + self.claimed_of(level, elsewhere) <= 0)
    }

    fn consider(&mut self, customer: &CustomerId, round: &mut Round, now: Timestamp) {
        let needs_code = self.needs_code(now);
        let Some(place) = self.places.get_mut(customer).filter(|place| place.has_code || !needs_code) else { return };
        if !place.items.iter().any(|item| round.free_units(&item.option_id) > 0) {
            return;
        }
        let pause = TimeDelta::seconds(place.pause_seconds);
        let is_excused = now < self.tally.lenient_until + pause;
        let is_away = !is_excused && place.away_at.is_some_and(|away_at| away_at <= now);
        if is_away && !place.notify {
            self.tally.move_place(place, Stage::PassedOver);
            self.tally.passed_over += 1;
            round.passes_left -= 1;
            return;
        }
        let Some(attainable) = round.attainable(&place.items) else { return };
        let is_covered = round.set_aside(&attainable);
        if !is_covered || place.items.iter().any(|item| round.is_not_yet_on_sale(item)) {
            return;
        }

        if is_away {
            round.passes_left -= 1;
        } else {
            round.room -= 1;
        }
        place.granted = attainable;
        self.tally.move_place(place, Stage::Admitted);
        // The buyer learns of the turn only with their next poll.
        place.is_told = false;
        place.absent_at = place.away_at.filter(|away_at| now < *away_at).or(Some(now + pause + self.terms.absence()));
        place.turn_expires_at = Some(now + self.terms.turn());
        if place.notify {
            round.offers.extend(self.offer(customer, is_away, round.levels, now));
        }
    }

    pub(super) fn claimed_of(&self, level: &Level, elsewhere: &Claims) -> i64 {
        let units_in = |claims: &Claims, option| claims.get(option).copied().unwrap_or(0);
        let claimed = |option| {
            self.tally.of_option(option).claimed + units_in(&self.tally.outside, option) + units_in(elsewhere, option)
        };
        level.takers.iter().map(claimed).sum()
    }

    fn count_checks(&mut self, levels: &Levels, elsewhere: &Claims) {
        let mut checks = self.tally.checks;
        for (option, _) in self.tally.queues.iter().filter(|(_, queue)| queue.wanted_by() > 0) {
            checks.total += 1;
            match self.outlook_for(option, levels, elsewhere) {
                Outlook::Free => checks.free += 1,
                Outlook::Held | Outlook::NotYetOnSale => checks.held += 1,
                Outlook::SoldOut => checks.closed += 1,
                Outlook::Unknown => {}
            }
        }
        self.tally.checks = checks;
    }
}
