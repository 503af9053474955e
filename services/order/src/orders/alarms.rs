//! Finds the orders whose deadline has come, without an index on `orders`.
//!
//! Nearly every deadline is met, and an index on it would be written twice for each order. So the orders of a
//! transaction share an alarm, which is never taken back. When it rings, those that are no longer due are passed over.
//! An order with a deadline always has an alarm for it: both commit together, and it is set again if the order is busy.

use std::collections::{BTreeMap, HashMap};

use contracts::{OrderId, OrderStatus, Timestamp};
use messaging::{Database, Error, Transaction, Writes};

use super::{rules::Saga, store};

/// Keeps a row far below the size at which PostgreSQL compresses it.
const ORDERS_TO_AN_ALARM: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    HoldEnds,
    Resend,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::HoldEnds => "HOLD_ENDS",
            Self::Resend => "RESEND",
        }
    }

    fn deadline_of(self, saga: &Saga) -> Option<Timestamp> {
        match self {
            Self::HoldEnds => saga.order.hold_expires_at.filter(|_| saga.order.status == OrderStatus::Approved),
            Self::Resend => saga.resend_at,
        }
    }
}

pub fn set<'a>(writes: &mut Writes, sagas: impl IntoIterator<Item = &'a Saga>) {
    let deadlines = |saga: &'a Saga| {
        let of = move |kind: Kind| Some((kind, kind.deadline_of(saga)?, saga.order.order_id));
        [Kind::HoldEnds, Kind::Resend].into_iter().filter_map(of)
    };
    insert(writes, sagas.into_iter().flat_map(deadlines));
}

fn insert(writes: &mut Writes, deadlines: impl IntoIterator<Item = (Kind, Timestamp, OrderId)>) {
    let mut together: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (kind, due_at, id) in deadlines {
        together.entry((kind, due_at)).or_default().push(id);
    }
    let (mut ids, mut alarms) = (Vec::<OrderId>::new(), Vec::new());
    for ((kind, due_at), orders) in together {
        for chunk in orders.chunks(ORDERS_TO_AN_ALARM) {
            alarms.push((kind.name(), due_at, ids.len() as i32 + 1, (ids.len() + chunk.len()) as i32));
            ids.extend(chunk);
        }
    }
    if !alarms.is_empty() {
        let (kinds, times, firsts, lasts): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = alarms.into_iter().collect();
        writes.add(
            "INSERT INTO order_alarms (kind, due_at, order_ids)
             SELECT unnest($1::text[]), unnest($2::timestamptz[]), ($3::uuid[])[unnest($4::integer[]):unnest($5::integer[])]",
        );
        writes.bind(kinds).bind(times).bind(ids).bind(firsts).bind(lasts);
    }
}

/// Spares an idle service a transaction at every tick.
pub async fn any_due(database: &Database, kind: Kind) -> Result<bool, Error> {
    let query = sqlx::query_scalar("SELECT EXISTS (SELECT FROM order_alarms WHERE kind = $1 AND due_at <= $2)");
    Ok(query.bind(kind.name()).bind(platform::now()).fetch_one(&mut *database.connection().await?).await?)
}

pub struct Rung {
    /// They are locked. Write each of them, which sets its next alarm.
    pub due: Vec<Saga>,
    pub more_waiting: bool,
}

/// Takes the oldest alarms that are due `by` then, for up to about `limit` orders. It waits for no lock.
pub async fn ring(tx: &mut Transaction, kind: Kind, by: Timestamp, limit: usize) -> Result<Rung, Error> {
    let limit = limit.div_ceil(ORDERS_TO_AN_ALARM);
    let query = sqlx::query_scalar(
        "DELETE FROM order_alarms WHERE ctid = ANY(ARRAY(
             SELECT ctid FROM order_alarms WHERE kind = $1 AND due_at <= $2 ORDER BY due_at LIMIT $3 FOR UPDATE SKIP LOCKED))
         RETURNING order_ids",
    );
    let alarms: Vec<Vec<OrderId>> = query.bind(kind.name()).bind(by).bind(limit as i64).fetch_all(&mut **tx).await?;
    let more_waiting = alarms.len() == limit;
    if alarms.is_empty() {
        return Ok(Rung { due: Vec::new(), more_waiting });
    }

    let query = sqlx::query_scalar(match kind {
        Kind::HoldEnds => {
            "SELECT order_id FROM orders WHERE order_id = ANY($1) AND status = 'APPROVED' AND hold_expires_at <= $2"
        }
        Kind::Resend => "SELECT order_id FROM orders WHERE order_id = ANY($1) AND resend_at <= $2",
    });
    let ids: Vec<OrderId> = query.bind(alarms.concat()).bind(by).fetch_all(&mut **tx).await?;
    let locked = store::lock_unless_busy(tx, &ids).await?;
    let mut locked: HashMap<_, _> = locked.into_iter().map(|saga| (saga.order.order_id, saga)).collect();

    let (mut due, mut busy) = (Vec::new(), Vec::new());
    for id in ids {
        match locked.remove(&id) {
            Some(saga) => due.extend(kind.deadline_of(&saga).is_some_and(|deadline| deadline <= by).then_some(saga)),
            // Later than `by`, so that busy orders cannot fill every pass.
            None => busy.push((kind, by + super::TIMER_TICK, id)),
        }
    }
    let mut writes = Writes::default();
    insert(&mut writes, busy);
    writes.run(tx).await?;
    Ok(Rung { due, more_waiting })
}
