//! Applies `inventory.reply` and `inventory.stock`. An order knows which replies it is waiting for, and a level has a
//! version, so repeats need no table.

use std::{collections::HashMap, sync::Arc};

use contracts::{InvalidMessage, Reply, StockChanged, StockLevel, Topic};
use messaging::{Error, Handler, Record, Refusal, Trace, Transaction, Writes};

use super::{journal::Journal, store};
use crate::{Shop, sales};

pub(crate) struct Replies(pub Arc<Shop>);

pub(crate) enum Word {
    Reply(Reply),
    Level(StockLevel),
}

impl Handler for Replies {
    type Message = Word;

    fn decode(&self, record: &Record) -> Result<Word, InvalidMessage> {
        match record.topic {
            Topic::INVENTORY_STOCK => StockChanged::decode(&record.value).map(|changed| Word::Level(changed.level)),
            _ => Reply::decode(&record.value).map(Word::Reply),
        }
    }

    async fn apply(&self, tx: &mut Transaction, words: &[(Word, Trace)]) -> Result<Vec<Refusal>, Error> {
        let (mut replies, mut levels) = (Vec::new(), Vec::new());
        for (word, trace) in words {
            match word {
                Word::Reply(reply) => replies.push((reply, *trace)),
                Word::Level(level) => levels.push(level),
            }
        }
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
                // The claim ends with this commit, so the level that accounts for it must not come later.
                levels.extend(reply.stock.iter().filter(|_| saga.admission.is_some()));
                journal.record(saga, effects, None, trace)?;
            }
        }
        let mut writes = Writes::default();
        sales::store::save(&mut writes, levels);
        journal.write_with(writes, shop, tx).await?;
        Ok(Vec::new())
    }
}
