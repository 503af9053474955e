//! The one way that an order is written: state, history, alarms, payment, claim and messages together.

use std::collections::{BTreeMap, btree_map::Entry};

use contracts::{CustomerId, OrderEvent, OrderId, Timestamp};
use messaging::{
    Error, Trace, Transaction, Writes,
    outbox::{self, Messages},
};
use waiting_room::gate::{self, News};

use super::{
    alarms,
    rules::{Cause, Effects, Saga},
    store::{self, HistoryEntry},
};
use crate::{Shop, payments};

/// Collects what the rules decided during one transaction.
pub struct Journal {
    now: Timestamp,
    sagas: BTreeMap<OrderId, Written>,
    history: Vec<HistoryEntry>,
    messages: Messages,
    news: Vec<News>,
}

struct Written {
    saga: Saga,
    is_new: bool,
    left_pending: bool,
}

impl Journal {
    pub fn new(now: Timestamp) -> Self {
        Self { now, sagas: BTreeMap::new(), history: Vec::new(), messages: Messages::default(), news: Vec::new() }
    }

    /// `saga` is the state after `effects`. Its row must be locked, unless it is new.
    pub fn record(
        &mut self,
        saga: &Saga,
        effects: Effects,
        actor: Option<&CustomerId>,
        trace: Trace,
    ) -> Result<(), Error> {
        let order = &saga.order;
        effects.commands.iter().try_for_each(|command| self.messages.push(command, trace))?;
        if let Some(cause) = effects.change {
            self.messages.push(&OrderEvent::new(order.clone(), self.now), trace)?;
            self.history.push(HistoryEntry {
                trace: Some(trace),
                order_id: order.order_id,
                version: order.version,
                status: order.status,
                reason: order.reason,
                cause,
                actor: actor.cloned(),
                occurred_at: self.now,
            });
        }
        if let Some(admission) = saga.admission.clone().filter(|_| effects.answered || effects.given_up) {
            let Effects { answered, given_up, .. } = effects;
            self.news.push(News { customer: order.customer_id.clone(), admission, answered, given_up });
        }
        let left_pending = effects.change.is_some() && order.version == 2;
        match self.sagas.entry(order.order_id) {
            Entry::Vacant(slot) => {
                slot.insert(Written {
                    saga: saga.clone(),
                    is_new: effects.change == Some(Cause::Placed),
                    left_pending,
                });
            }
            Entry::Occupied(mut slot) => {
                slot.get_mut().saga = saga.clone();
                slot.get_mut().left_pending |= left_pending;
            }
        }
        Ok(())
    }

    pub async fn write(self, shop: &Shop, tx: &mut Transaction) -> Result<(), Error> {
        self.write_with(Writes::default(), shop, tx).await
    }

    /// `writes` go last, in one statement with the orders.
    pub async fn write_with(self, mut writes: Writes, shop: &Shop, tx: &mut Transaction) -> Result<(), Error> {
        let Self { now, sagas, history, messages, news } = self;
        let payments = Vec::from_iter(sagas.values().filter_map(|Written { saga, .. }| {
            Some((saga.order.order_id, saga.order.payment.as_ref()?, saga.payment_due_at(shop.timing, now)))
        }));
        payments::store::save(tx, &payments, now).await?;
        gate::settle(tx, &news, now).await?;

        let those = |is_new| Vec::from_iter(sagas.values().filter(|row| row.is_new == is_new).map(|row| &row.saga));
        store::insert(&mut writes, &those(true));
        store::update(&mut writes, &those(false));
        store::insert_history(&mut writes, &history);
        alarms::set(&mut writes, sagas.values().map(|row| &row.saga));
        outbox::append(&mut writes, messages);
        writes.run(tx).await?;

        let waiters = shop.waiters.clone();
        tx.after_commit(move || {
            waiters.tell(sagas.into_values().filter(|row| row.left_pending).map(|row| row.saga.order));
            history.iter().for_each(log);
            for entries in history.chunk_by(|a, b| a.status == b.status) {
                metrics::counter!("ordersaga_order_changes_total", "status" => entries[0].status.as_str())
                    .increment(entries.len() as u64);
            }
        });
        Ok(())
    }
}

fn log(HistoryEntry { order_id, version, status, cause, trace, .. }: &HistoryEntry) {
    match cause {
        // In a drop these come by the thousand each second.
        Cause::Placed | Cause::StockReserved | Cause::StockRefused => {
            tracing::debug!(%order_id, trace_id = trace.map(Trace::id), version, %status, %cause, "an order changed");
        }
        _ => tracing::info!(%order_id, trace_id = trace.map(Trace::id), version, %status, %cause, "an order changed"),
    }
}
