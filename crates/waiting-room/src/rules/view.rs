//! What a buyer is told. SOLD_OUT and CLOSED are derived here, so they reverse by themselves.

use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use contracts::{OptionId, Timestamp};
use serde::Serialize;
use utoipa::ToSchema;

use super::{DRAW, Item, OptionQueue, Outlook, Place, QueueId, Sale, Spot, Stage, Tally, Terms};

const LONGEST_PAUSE_SECONDS: i64 = 30;
const OPENING_POLLS_PER_SECOND: i64 = 2000;

/// Within this many places of the front a position is counted, and each poll reaches the database.
pub const NEAR: i64 = 200;

/// The first [`NEAR`] spots of some queues.
pub type Fronts = BTreeMap<QueueId, Vec<Spot>>;

contracts::names! {
    pub enum PlaceState {
        Waiting = "WAITING",
        Admitted = "ADMITTED",
        Ordered = "ORDERED",
        Lapsed = "LAPSED",
        SoldOut = "SOLD_OUT",
        Closed = "CLOSED",
    }
}

contracts::names! {
    pub enum WaitingFor {
        Opening = "OPENING",
        Turn = "TURN",
        HeldStock = "HELD_STOCK",
        Resume = "RESUME",
        AccessCode = "ACCESS_CODE",
    }
}

#[derive(Debug, Clone, Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = Place)]
pub struct View {
    pub state: PlaceState,
    pub waiting_for: Option<WaitingFor>,
    /// 1 is next. Exact up to 200, and an estimate beyond. Null before the opening, and while an access code is lacking.
    pub position: Option<i64>,
    /// What was asked for. Once ADMITTED, what may be ordered, which can be a part of that.
    pub items: Vec<Item>,
    /// What the buyer joined for, also if the turn is for less.
    pub asked_for: Vec<Item>,
    /// Of the first item.
    pub option_id: OptionId,
    /// Of the first item.
    pub quantity: i64,
    /// Whether the buyer is on the waiting list, or has had their turn from it. Such a buyer need not poll.
    pub notify: bool,
    /// Send it with the next poll.
    pub ticket: Option<String>,
    pub poll_after_seconds: i64,
    pub turn_expires_at: Option<DateTime<Utc>>,
    /// From the shop.
    pub message: Option<String>,
}

impl OptionQueue {
    /// An estimate: those who left from between are still counted, and early ranks are taken to be evenly spread.
    pub fn distance_to(&self, spot: Spot) -> i64 {
        let number = |spot: Spot| match spot.rank {
            ..0 => (i128::from(spot.rank + DRAW) * i128::from(self.early) / i128::from(DRAW)) as i64,
            _ => spot.number,
        };
        (number(spot) - self.front.map_or(0, number) + 1).min(self.waiting).max(1)
    }
}

impl Tally {
    /// An estimate of the position of a place that is not near the front.
    pub fn far_position(&self, queue: &QueueId, spot: Spot) -> i64 {
        if !self.queues_compete {
            return self.queue(queue).distance_to(spot).max(NEAR + 1);
        }
        // Ranks count those who have joined any of the queues, as numbers count those of one.
        let by_rank = |spot: Spot| Spot { number: spot.rank, ..spot };
        let first = self.all_queues().filter_map(|(_, queue)| queue.front).min_by_key(|spot| spot.rank);
        let early = self.all_queues().map(|(_, queue)| queue.early).sum();
        let all = OptionQueue { waiting: self.waiting(), early, front: first.map(by_rank), ..OptionQueue::default() };
        all.distance_to(by_rank(spot)).max(NEAR + 1)
    }

    fn position_of(&self, place: &Place, fronts: &Fronts) -> i64 {
        let own = place.queue_id();
        let rivals = fronts.iter().filter(|(queue, _)| self.queues_compete || **queue == own);
        let ahead: usize = rivals.map(|(_, spots)| spots.partition_point(|spot| spot.rank < place.spot.rank)).sum();
        if (ahead as i64) < NEAR { ahead as i64 + 1 } else { self.far_position(&own, place.spot) }
    }

    /// A basket is sold out only when all of it is, and otherwise waits for whichever option is slowest.
    fn outlook_of(&self, items: &[Item]) -> Outlook {
        let outlooks: Vec<_> = items.iter().map(|item| self.of_option(&item.option_id).outlook).collect();
        let slowest_first = [Outlook::Unknown, Outlook::NotYetOnSale, Outlook::Held, Outlook::Free];
        slowest_first.into_iter().find(|outlook| outlooks.contains(outlook)).unwrap_or(Outlook::SoldOut)
    }
}

impl Terms {
    /// A second more for every four rounds of admissions ahead, and short enough to leave half of the turn.
    fn pause_at(&self, position: i64) -> i64 {
        let step = (4 * self.max_admitted).clamp(20, 2 * NEAR);
        (1 + (position - 1) / step).min(self.longest_pause())
    }

    fn longest_pause(&self) -> i64 {
        (self.turn_seconds / 2).clamp(1, LONGEST_PAUSE_SECONDS)
    }
}

impl Sale {
    pub fn closed_view(&self, items: &[Item]) -> View {
        View {
            state: PlaceState::Closed,
            waiting_for: None,
            position: None,
            items: items.to_vec(),
            asked_for: items.to_vec(),
            option_id: items[0].option_id.clone(),
            quantity: items[0].quantity,
            notify: false,
            ticket: None,
            poll_after_seconds: LONGEST_PAUSE_SECONDS,
            turn_expires_at: None,
            message: self.terms.message.clone(),
        }
    }

    /// `position` is not looked at before the opening.
    pub fn waiting_view(&self, items: &[Item], position: i64, now: Timestamp) -> View {
        let terms = &self.terms;
        let view = self.closed_view(items);
        if !terms.has_live_queue(now) {
            return view;
        }
        if let Some(opening) = terms.opens_at.filter(|_| terms.is_early(now)) {
            let poll_after_seconds = self.pause_before((opening - now).num_seconds());
            return View {
                state: PlaceState::Waiting,
                waiting_for: Some(WaitingFor::Opening),
                poll_after_seconds,
                ..view
            };
        }
        let (state, waiting_for) = match self.tally.outlook_of(items) {
            Outlook::SoldOut => (PlaceState::SoldOut, None),
            _ if terms.paused => (PlaceState::Waiting, Some(WaitingFor::Resume)),
            Outlook::NotYetOnSale => (PlaceState::Waiting, Some(WaitingFor::Opening)),
            Outlook::Held => (PlaceState::Waiting, Some(WaitingFor::HeldStock)),
            Outlook::Unknown | Outlook::Free => (PlaceState::Waiting, Some(WaitingFor::Turn)),
        };
        View { state, waiting_for, position: Some(position), poll_after_seconds: terms.pause_at(position), ..view }
    }

    fn codeless_view(&self, items: &[Item], now: Timestamp) -> View {
        let seconds_left = self.terms.codes_needed_until.map_or(i64::MAX, |end| (end - now).num_seconds());
        View {
            state: PlaceState::Waiting,
            waiting_for: Some(WaitingFor::AccessCode),
            poll_after_seconds: self.pause_before(seconds_left),
            ..self.closed_view(items)
        }
    }

    /// For those who can only wait for a time. Their first poll after it reaches the database, so a crowd's are spread out.
    fn pause_before(&self, seconds_left: i64) -> i64 {
        let spread = self.tally.waiting() / OPENING_POLLS_PER_SECOND;
        seconds_left.max(spread).saturating_add(1).min(self.terms.longest_pause())
    }

    /// `fronts` must have the place's queue, and all that compete with it. `None` for a buyer who has left.
    pub fn view(&self, place: &Place, fronts: &Fronts, now: Timestamp) -> Option<View> {
        let of_turn = || self.closed_view(&place.granted);
        let view = match place.stage {
            Stage::Left => return None,
            Stage::Ordered => View { state: PlaceState::Ordered, ..of_turn() },
            Stage::Lapsed => View { state: PlaceState::Lapsed, ..of_turn() },
            Stage::Admitted if !self.terms.honours_turns(now) => of_turn(),
            Stage::Admitted => View {
                state: PlaceState::Admitted,
                poll_after_seconds: self.terms.admitted_pause_seconds(),
                turn_expires_at: place.turn_expires_at,
                ..of_turn()
            },
            Stage::Waiting | Stage::PassedOver if self.lacks_code(place, now) && self.terms.has_live_queue(now) => {
                self.codeless_view(&place.items, now)
            }
            Stage::Waiting | Stage::PassedOver => {
                self.waiting_view(&place.items, self.tally.position_of(place, fronts), now)
            }
        };
        Some(View { notify: place.notify, asked_for: place.items.clone(), ..view })
    }
}
