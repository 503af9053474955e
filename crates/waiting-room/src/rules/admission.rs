//! Lets in the front of each line, as far as free units cover it.

use std::collections::BTreeSet;

use chrono::TimeDelta;
use contracts::{OptionId, Timestamp};

use super::{Line, Outlook, Sale, Stage};
use crate::{Level, Levels};

/// Bounds the work of one pass.
const MOST_IN_A_PASS: i64 = 2000;

impl Line {
    pub fn outlook_on(&self, level: Option<&Level>) -> Outlook {
        match level {
            None => Outlook::Unknown,
            Some(level) if level.available > self.claimed => Outlook::Free,
            Some(level) if level.available + level.held + self.claimed > 0 => Outlook::Held,
            Some(_) => Outlook::SoldOut,
        }
    }
}

impl Sale {
    /// The most buyers that [`Sale::admit`] could take from the option's line.
    pub fn room_in(&self, option: &OptionId, levels: &Levels, now: Timestamp) -> i64 {
        self.room(now).min(self.free_units(option, levels)).max(0)
    }

    /// The places at hand must include the first [`Sale::room_in`] waiting ones of each line.
    pub fn admit(&mut self, levels: &Levels, now: Timestamp) {
        self.tally.opened |= !self.terms.is_early(now);
        self.count_checks(levels);
        let waiting = self.places.values().filter(|place| place.stage == Stage::Waiting);
        let queue = BTreeSet::from_iter(waiting.map(|place| (place.spot.rank, place.customer_id.clone())));
        let (mut room, mut blocked) = (self.room(now), BTreeSet::new());
        for (_, customer) in queue {
            let (option, quantity) = (self.places[&customer].option_id.clone(), self.places[&customer].quantity);
            let Some(level) = levels.get(&option).filter(|_| room > 0 && !blocked.contains(&option)) else { continue };
            let granted = quantity.min(level.available + level.held);
            // Nobody passes a buyer who wants more than is free, or that one could wait for ever.
            if self.free_units(&option, levels) < granted.max(1) {
                blocked.insert(option);
                continue;
            }
            if self.tally.admitted == 0 {
                self.tally.ticked_at = now;
            }
            room -= 1;
            self.tally.admitted += 1;
            let line = self.line(&option);
            line.waiting -= 1;
            line.claimed += granted;
            self.places.entry(customer).and_modify(|place| {
                (place.stage, place.granted) = (Stage::Admitted, granted);
                // The buyer learns of the turn only with their next poll.
                place.absent_at = Some(now + TimeDelta::seconds(place.pause_seconds) + self.terms.absence());
                place.turn_expires_at = Some(now + TimeDelta::seconds(self.terms.turn_seconds));
            });
        }
        for (option, line) in &mut self.tally.lines {
            line.outlook = match line.outlook_on(levels.get(option)) {
                Outlook::Free if blocked.contains(option) => Outlook::Held,
                outlook => outlook,
            };
        }
    }

    fn room(&self, now: Timestamp) -> i64 {
        let shut = self.terms.paused || self.terms.is_early(now) || self.terms.is_closed(now);
        if shut { 0 } else { (self.terms.max_admitted - self.tally.admitted).min(MOST_IN_A_PASS) }
    }

    fn free_units(&self, option: &OptionId, levels: &Levels) -> i64 {
        match self.tally.lines.get(option).zip(levels.get(option)) {
            Some((line, level)) if level.available + level.held > 0 => {
                level.available - line.claimed + self.terms.overbook
            }
            _ => 0,
        }
    }

    fn count_checks(&mut self, levels: &Levels) {
        let checks = &mut self.tally.checks;
        for (option, line) in self.tally.lines.iter().filter(|(_, line)| line.waiting > 0) {
            checks.total += 1;
            match line.outlook_on(levels.get(option)) {
                Outlook::Free => checks.free += 1,
                Outlook::Held => checks.held += 1,
                Outlook::SoldOut => checks.closed += 1,
                Outlook::Unknown => {}
            }
        }
    }
}
