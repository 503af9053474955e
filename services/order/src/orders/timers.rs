//! What happens to an order when nothing else does: its hold expires, and its unanswered commands are sent again.
//!
//! Rows that are locked are skipped, so any number of replicas can run these passes.

use std::{sync::Arc, time::Instant};

use contracts::Message;
use messaging::{Error, Trace, outbox};
use platform::Pass;

use super::{
    TIMER_TICK,
    alarms::{self, Kind, Rung},
    journal::Journal,
};
use crate::Shop;

const RESENDS_IN_A_TICK: usize = 1000;

pub async fn expire_holds(shop: Arc<Shop>) -> Result<Pass, Error> {
    if !alarms::any_due(&shop.database, Kind::HoldEnds).await? {
        return Ok(Pass::Done);
    }
    let (mut tx, now) = (shop.database.begin().await?, platform::now());
    let Rung { due, more_waiting } = alarms::ring(&mut tx, Kind::HoldEnds, now, shop.max_batch).await?;
    let mut journal = Journal::new(now);
    for mut saga in due {
        let effects = saga.expire(shop.timing, now);
        journal.record(&saga, effects, None, Trace::start("expire hold"))?;
    }
    journal.write(&shop, &mut tx).await?;
    tx.commit().await?;
    Ok(if more_waiting { Pass::MoreWaiting } else { Pass::Done })
}

pub async fn resend_unanswered(shop: Arc<Shop>) -> Result<Pass, Error> {
    if !alarms::any_due(&shop.database, Kind::Resend).await? {
        return Ok(Pass::Done);
    }
    let (mut tx, now, started) = (shop.database.begin().await?, platform::now(), Instant::now());
    // A command has had its time to be answered only once the relay has got that far past it.
    let relayed_until = outbox::head_queued_at(&mut tx).await?.map_or(now, |head| head.min(now));
    let Rung { due, more_waiting } = alarms::ring(&mut tx, Kind::Resend, relayed_until, RESENDS_IN_A_TICK).await?;
    let share_of_tick = due.len() as f64 / RESENDS_IN_A_TICK as f64;
    if !due.is_empty() {
        let awaited = Vec::from_iter(due.iter().flat_map(|saga| saga.awaiting.iter().copied()));
        let queued = outbox::still_queued(&mut tx, &awaited).await?;
        let mut journal = Journal::new(now);
        for mut saga in due {
            let mut effects = saga.resend(shop.timing, now);
            effects.commands.retain(|command| !queued.contains(&command.event_id()));
            metrics::counter!("ordersaga_commands_resent_total").increment(effects.commands.len() as u64);
            journal.record(&saga, effects, None, Trace::start("resend commands"))?;
        }
        journal.write(&shop, &mut tx).await?;
    }
    tx.commit().await?;
    if !more_waiting {
        return Ok(Pass::Done);
    }
    // So that resending cannot swamp an inventory service that is merely behind, nor keep PostgreSQL reading a long outbox.
    tokio::time::sleep(TIMER_TICK.mul_f64(share_of_tick).max(started.elapsed().min(TIMER_TICK))).await;
    Ok(Pass::MoreWaiting)
}
