//! Applies `inventory.reply`. An order knows which replies it is waiting for, so repeats need no table.

use std::{collections::HashMap, sync::Arc};

use contracts::{InvalidMessage, Reply};
use messaging::{Error, Handler, Record, Refusal, Trace, Transaction};

use super::{journal::Journal, store};
use crate::Shop;

pub(crate) struct Replies(pub Arc<Shop>);

impl Handler for Replies {
    type Message = Reply;

    fn decode(&self, record: &Record) -> Result<Reply, InvalidMessage> {
        Reply::decode(&record.value)
    }

    async fn apply(&self, tx: &mut Transaction, replies: &[(Reply, Trace)]) -> Result<Vec<Refusal>, Error> {
        let locked = store::lock(tx, &Vec::from_iter(replies.iter().filter_map(|(reply, _)| reply.order_id))).await?;
        let mut sagas: HashMap<_, _> = locked.into_iter().map(|saga| (saga.order.order_id, saga)).collect();
        let (shop, now) = (&self.0, platform::now());
        let mut journal = Journal::new(now);
        for (reply, trace) in replies {
            // Other teams send commands too, and the replies to those come this way.
            let ours = reply.order_id.and_then(|id| sagas.get_mut(&id));
            if let Some(saga) = ours.filter(|saga| saga.order.reservation_id == reply.reservation_id)
                && let Some(effects) = saga.hear(reply, shop.timing, now)
            {
                journal.record(saga, effects, None, *trace)?;
            }
        }
        journal.write(shop, tx).await?;
        Ok(Vec::new())
    }
}
