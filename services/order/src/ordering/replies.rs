//! Applies `inventory.reply` and `inventory.stock`. An order knows which replies it is waiting for, and a level has a
//! version, so repeats need no table.

use std::sync::{Arc, Mutex, MutexGuard};

use contracts::{
    InvalidMessage, Outcome, Reply, StockChanged, StockLevel, Topic,
    control::{Control, ControlMessage},
};
use db::{Error, Shortcut, Transaction};
use messaging::{Handler, Record, Refusal, Trace};
use platform::Clock;

use super::{pending::PendingOrders, waiters::Waiters};
use crate::{
    charges::{StandingCharge, store::Snapshot},
    purchase::{Journal, Origin, Purchase, Purchases},
    stock_levels,
};

pub struct Replies {
    purchases: Arc<Purchases>,
    waiters: Arc<Waiters>,
    pending: PendingOrders,
    /// As they were last read.
    standing_charges: Mutex<Arc<Snapshot>>,
    shortcut: Shortcut,
}

pub enum InventoryMessage {
    Reply(Reply),
    Level(StockLevel),
    Control(ControlMessage),
}

impl Handler for Replies {
    type Message = InventoryMessage;

    const IS_ORDER_FREE: bool = true;

    /// Replies for the same options share a sale's row, if those are in a sale.
    fn subject_of(&self, message: &InventoryMessage) -> String {
        match message {
            InventoryMessage::Reply(reply) => reply.stock.iter().map(|level| level.option_id.as_str()).collect(),
            InventoryMessage::Level(level) => format!("level of {}", level.option_id),
            InventoryMessage::Control(message) => message.command_id.to_string(),
        }
    }

    fn decode(&self, record: &Record) -> Result<InventoryMessage, InvalidMessage> {
        if let Some(message) = ControlMessage::decode(record.key.as_deref(), &record.value) {
            return Ok(InventoryMessage::Control(message));
        }
        match record.topic {
            Topic::INVENTORY_STOCK => Ok(InventoryMessage::Level(StockChanged::decode(&record.value)?.level)),
            _ => Ok(InventoryMessage::Reply(Reply::decode(&record.value)?)),
        }
    }

    async fn apply(&self, tx: &mut Transaction, messages: &[(InventoryMessage, Trace)]) -> Result<Vec<Refusal>, Error> {
        for (message, _) in messages {
            if let InventoryMessage::Control(ControlMessage {
                control: Control::OptionsClosed { option_ids },
                command_id,
                ..
            }) = message
            {
                stock_levels::closings::note(tx, *command_id, option_ids).await?;
            }
        }
        let ids: Vec<_> = replies_in(messages).filter_map(|reply| reply.order_id).collect();
        let mut journal = Journal::lock(&self.purchases, tx, &ids, Clock::present()).await?;
        let mut standing = Arc::default();
        if replies_in(messages).any(|reply| matches!(reply.outcome, Outcome::OrderApproved { .. })) {
            standing = Arc::new(Snapshot::read(tx).await?);
            *self.standing_charges() = standing.clone();
        }
        self.decide(&mut journal, messages, &standing.charges)?;
        journal.save(tx).await?;
        Ok(Vec::new())
    }

    async fn apply_from_memory(&self, messages: &[(InventoryMessage, Trace)]) -> Result<bool, Error> {
        // All are taken in any case, since no later reply would find its order as it was placed.
        let remembered: Vec<_> = replies_in(messages).map(|reply| self.pending.take(reply.order_id?)).collect();
        let has_control = messages.iter().any(|(message, _)| matches!(message, InventoryMessage::Control(_)));
        let Some(remembered) = remembered.into_iter().collect::<Option<Vec<_>>>() else { return Ok(false) };
        if has_control || !self.shortcut.is_worth_trying() {
            return Ok(false);
        }
        let database = &self.purchases.database;
        let mut connection = database.connection().await?;
        let mut journal = Journal::recall(&self.purchases, &mut connection, remembered).await?;
        let standing = self.standing_charges().clone();
        if replies_in(messages).next().is_some() {
            standing.require_unchanged(&mut journal.writes);
        }
        self.decide(&mut journal, messages, &standing.charges)?;
        let writes = journal.into_writes(&mut connection).await?;
        self.shortcut.commit(database, connection, writes).await
    }
}

impl Replies {
    pub fn new(purchases: Arc<Purchases>, waiters: Arc<Waiters>, pending: PendingOrders) -> Self {
        Self { purchases, waiters, pending, standing_charges: Mutex::default(), shortcut: Shortcut::default() }
    }

    fn decide(
        &self,
        journal: &mut Journal<'_>,
        messages: &[(InventoryMessage, Trace)],
        standing: &[StandingCharge],
    ) -> Result<(), Error> {
        let mut levels = Vec::new();
        let mut settled = Vec::new();
        for (message, trace) in messages {
            let reply = match message {
                InventoryMessage::Reply(reply) => reply,
                InventoryMessage::Level(level) => {
                    levels.push(level);
                    continue;
                }
                InventoryMessage::Control(message) => {
                    if matches!(message.control, Control::OptionsClosed { .. }) {
                        levels.extend(&message.stock);
                    }
                    continue;
                }
            };
            // Other teams send commands too, and the replies to those come this way.
            let Some(order) = reply.order_id.and_then(|id| journal.get(id)).map(Purchase::order) else { continue };
            if order.concerns_a_sale() && order.awaiting().contains(&reply.command_id) {
                // The waiting room stops counting these units with this commit, so their level must not come later.
                levels.extend(&reply.stock);
            }
            let id = order.id();
            let left_pending = journal.decide(id, Origin::nobody(*trace), |purchase, now| {
                let effects = purchase.order_mut().apply_reply(reply, standing, self.purchases.timing, now);
                let left_pending = effects.left_pending;
                Ok::<_, Error>((effects, left_pending))
            })?;
            if left_pending {
                settled.push(journal.existing(id)?.view());
            }
        }
        stock_levels::store::save(&mut journal.writes, levels);
        let waiters = self.waiters.clone();
        journal.writes.after_commit(move |_| waiters.tell(settled));
        Ok(())
    }

    fn standing_charges(&self) -> MutexGuard<'_, Arc<Snapshot>> {
        self.standing_charges.lock().expect("no holder of this lock panics")
    }
}

fn replies_in(messages: &[(InventoryMessage, Trace)]) -> impl Iterator<Item = &Reply> {
    messages.iter().filter_map(|(message, _)| match message {
        InventoryMessage::Reply(reply) => Some(reply),
        _ => None,
    })
}
