//! What happens in a sale when nobody asks: turns lapse, and returned units go to the line.
//!
//! Every replica ticks. Each tick also refreshes that replica's [`Board`].

use std::{
    collections::HashMap,
    sync::{Arc, RwLock},
    time::{Duration, Instant},
};

use chrono::TimeDelta;
use contracts::{CustomerId, SaleId, Timestamp};
use messaging::Error;

use crate::{
    Room,
    pass::Pass,
    rules::{
        Sale,
        view::{NEAR, View},
    },
    store::{self, Stored},
};

pub const TICK: Duration = Duration::from_millis(250);

/// If no replica has ticked for so long, we were away, and that time is given back to every turn.
const OUTAGE: TimeDelta = TimeDelta::seconds(1);

/// Less than the slack that a turn allows for, so that a stale answer cannot cost one.
const BOARD_LIFETIME: Duration = Duration::from_secs(1);

const LAPSE_BATCH: i64 = 2000;

/// The sales as last read, each with the time of that.
#[derive(Default)]
pub struct Board(RwLock<HashMap<SaleId, (Arc<Stored>, Instant)>>);

impl Board {
    /// The answer to a poll from far back. `None` if only the database can tell.
    pub fn answer(&self, id: &SaleId, customer: &CustomerId, text: &str, now: Timestamp) -> Option<View> {
        let (stored, read_at) = self.0.read().expect("no holder of this lock panics").get(id)?.clone();
        let (sale, ticket) = (&stored.sale, stored.key.read(text, customer)?);
        let position = match ticket.spot {
            Some(spot) => sale.tally.lines.get(&ticket.option_id)?.distance_to(spot),
            // Until it has opened nobody has been let in, so whoever has a ticket is waiting.
            None if sale.terms.is_early(now) && !sale.tally.opened => NEAR + 1,
            None => return None,
        };
        if position <= NEAR || read_at.elapsed() > BOARD_LIFETIME || sale.terms.is_closed(now) {
            return None;
        }
        let view = sale.waiting_view(&ticket.option_id, ticket.quantity, position, now);
        let poll_after_seconds = view.poll_after_seconds.min(ticket.pause_seconds);
        Some(View { poll_after_seconds, ticket: Some(text.to_owned()), ..view })
    }
}

pub async fn tick(room: Arc<Room>) -> Result<platform::Pass, Error> {
    let read_at = Instant::now();
    let sales = store::unfinished(&mut *room.database.connection().await?).await?;
    let waiting =
        sales.iter().flat_map(|stored| stored.sale.tally.lines.values()).map(|line| line.waiting).sum::<i64>();
    metrics::gauge!("ordersaga_queue_waiting").set(waiting as f64);
    metrics::gauge!("ordersaga_queue_admitted")
        .set(sales.iter().map(|stored| stored.sale.tally.admitted).sum::<i64>() as f64);

    let due =
        Vec::from_iter(sales.iter().filter(|stored| is_due(&stored.sale)).map(|stored| stored.sale.sale_id.clone()));
    let board = sales.into_iter().map(|stored| (stored.sale.sale_id.clone(), (Arc::new(stored), read_at))).collect();
    *room.board.0.write().expect("no holder of this lock panics") = board;

    let mut outcome = Ok(platform::Pass::Done);
    for id in due {
        // One sale in trouble does not hold up the others.
        outcome = advance(&room, &id).await.and(outcome);
    }
    outcome
}

fn is_due(sale: &Sale) -> bool {
    let (now, tally) = (platform::now(), &sale.tally);
    let has_buyers = tally.admitted > 0 || tally.lines.values().any(|line| line.waiting > 0);
    let another_replica_has_ticked = now < tally.ticked_at + TICK / 2 && leniency(sale) <= tally.lenient_until;
    sale.terms.is_closed(now) || (has_buyers && !another_replica_has_ticked)
}

/// A poll that we turned away was not an absence.
fn leniency(sale: &Sale) -> Timestamp {
    platform::http::last_turned_away().map_or(Timestamp::UNIX_EPOCH, |time| time + sale.terms.absence())
}

async fn advance(room: &Room, id: &SaleId) -> Result<(), Error> {
    let mut tx = room.database.begin().await?;
    let Some(stored) = store::lock(&mut tx, &[id.as_str()]).await?.pop() else { return Ok(()) };
    let (mut pass, now) = (Pass::new(stored), platform::now());
    let sale = &mut pass.sale;
    sale.tally.lenient_until = sale.tally.lenient_until.max(leniency(sale));
    let unwatched = now - std::mem::replace(&mut sale.tally.ticked_at, now);
    if sale.tally.admitted > 0 {
        if unwatched > OUTAGE {
            store::extend_turns(&mut tx, id, unwatched.as_seconds_f64()).await?;
            sale.tally.lenient_until = now + sale.terms.absence();
        }
        pass.add(store::overdue(&mut tx, id, now, LAPSE_BATCH).await?);
        pass.sale.lapse(now);
    }
    pass.admit(&mut tx, &*room.stock, now).await?;
    pass.find_fronts(&mut tx, 1).await?;
    pass.save(&mut tx, now).await?;
    tx.commit().await
}
