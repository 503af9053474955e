//! Inventory with one unit: by the service's rules, or by the usual `stock += quantity`.

use std::collections::BTreeMap;

use contracts::{Command, EventId, Message, Money, OptionId, Outcome, Reason, Reply, ReservationId, Timestamp};
use inventory::{
    reservations::rules::Reservation,
    stock::rules::{Counts, Origin, Shelf, Shelves},
};

/// An event id, and which sending of it this is. That is always 0, unless ids are random.
pub type Envelope = (EventId, u8);

#[derive(Debug, Clone, Copy)]
pub struct Naive {
    /// Each restore that is sent has an id of its own.
    pub random_ids: bool,
    /// A restore never overtakes its deduct.
    pub in_order: bool,
    /// Stock never rises above the daily maximum.
    pub clips: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Warehouse {
    shelves: Shelves,
    reservations: BTreeMap<ReservationId, Reservation>,
    /// For the naive rules. The real ones run without it, as after the processed events have been pruned.
    pub processed: BTreeMap<Envelope, Outcome>,
}

pub fn option() -> OptionId {
    "A".parse().unwrap()
}

impl Warehouse {
    pub fn new() -> Self {
        let mut shelf = Shelf {
            option_id: option(),
            name: String::new(),
            price: Money { amount: 100, currency: "EUR".parse().unwrap() },
            daily: None,
            version: 0,
            buckets: BTreeMap::new(),
            movements: Vec::new(),
        };
        shelf.open(1, Timestamp::UNIX_EPOCH, Origin::Calendar);
        Self { shelves: [(option(), shelf)].into(), reservations: BTreeMap::new(), processed: BTreeMap::new() }
    }

    pub fn counts(&self) -> Counts {
        self.shelves.values().next().unwrap().counts(None)
    }

    pub fn apply(&mut self, command: &Command) -> Reply {
        let id = command.reservation_id();
        let reservation = self.reservations.entry(id).or_insert_with(|| Reservation::new(id));
        let reply = reservation.apply(command, false, &mut self.shelves).expect("our own commands never conflict");
        // No rule reads these, and they would tell states apart by their past.
        for shelf in self.shelves.values_mut() {
            (shelf.version, shelf.movements) = (0, Vec::new());
            shelf.buckets.values_mut().for_each(|bucket| bucket.version = 0);
        }
        Reply { stock: Vec::new(), ..reply }
    }

    pub fn apply_naively(&mut self, rules: Naive, envelope: Envelope, command: &Command) -> Reply {
        let shelf = self.shelves.values_mut().next().unwrap();
        let (total, stock) = (shelf.price, &mut shelf.buckets.get_mut(&None).unwrap().counts.available);
        let outcome = self.processed.entry(envelope).or_insert_with(|| match command {
            Command::OrderCreated(_) if *stock < 1 => Outcome::OrderRejected { reason: Reason::OutOfStock },
            Command::OrderCreated(_) => {
                *stock -= 1;
                Outcome::OrderApproved { items: Vec::new(), total }
            }
            Command::StockRestore(_) => {
                *stock = if rules.clips { 1 } else { *stock + 1 };
                Outcome::StockRestored
            }
            Command::StockCommit(_) => Outcome::StockCommitted,
        });
        Reply {
            outcome: outcome.clone(),
            event_id: EventId::reply(command.event_id()),
            command_id: command.event_id(),
            reservation_id: command.reservation_id(),
            order_id: command.order_id(),
            stock: Vec::new(),
        }
    }
}
