//! What happens to an order when nothing else does: its hold expires, and its unanswered commands are sent again.
//!
//! Rows that are locked are skipped, so any number of replicas can run these passes.

use std::sync::Arc;

use contracts::Message;
use messaging::{Error, Trace, outbox};
use platform::Pass;

use super::{journal::Journal, store};
use crate::Shop;

pub async fn expire_holds(shop: Arc<Shop>) -> Result<Pass, Error> {
    let (mut tx, now) = (shop.database.begin().await?, platform::now());
    let mut sagas = store::lock_expired_holds(&mut tx, now, shop.max_batch).await?;
    let mut journal = Journal::new(now);
    for saga in &mut sagas {
        let effects = saga.expire(shop.timing, now);
        journal.record(saga, effects, None, Trace::start("expire hold"))?;
    }
    journal.write(&shop, &mut tx).await?;
    tx.commit().await?;
    Ok(Pass::after(sagas.len(), shop.max_batch))
}

/// One batch and then a pause, so that resending cannot swamp an inventory service that is merely behind.
pub async fn resend_unanswered(shop: Arc<Shop>) -> Result<Pass, Error> {
    const BATCH: usize = 1000;
    let (mut tx, now) = (shop.database.begin().await?, platform::now());
    // A command has had its time to be answered only once the relay has got that far past it.
    let relayed_until = outbox::head_queued_at(&mut tx).await?.map_or(now, |head| head.min(now));
    let sagas = store::lock_due_for_resend(&mut tx, relayed_until, BATCH).await?;
    if !sagas.is_empty() {
        let awaited = Vec::from_iter(sagas.iter().flat_map(|saga| saga.awaiting.iter().copied()));
        let queued = outbox::still_queued(&mut tx, &awaited).await?;
        let mut journal = Journal::new(now);
        for mut saga in sagas {
            let mut effects = saga.resend(shop.timing, now);
            effects.commands.retain(|command| !queued.contains(&command.event_id()));
            metrics::counter!("ordersaga_commands_resent_total").increment(effects.commands.len() as u64);
            journal.record(&saga, effects, None, Trace::start("resend commands"))?;
        }
        journal.write(&shop, &mut tx).await?;
    }
    tx.commit().await?;
    Ok(Pass::Done)
}
