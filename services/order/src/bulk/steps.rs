//! Carries out a bulk action, one order at a time.

use std::{fmt, sync::Arc, time::Duration};

use contracts::{BulkActionId, OrderId, RefundId, Timestamp};
use db::{Error, Fault, Transaction};
use messaging::Trace;
use platform::{
    Clock,
    jobs::{self, Due, Job, Pace},
};

use super::{
    rules::{BulkAction, BulkKind},
    store::{self, Step},
};
use crate::purchase::{BulkCancel, Effects, Journal, Origin, Purchases, problems::Refusal};

pub const JOB: &str = "bulk actions";
/// For an order that is PENDING or PAYING.
const TRY_AGAIN_AFTER: Duration = Duration::from_secs(1);

pub struct Steps(pub Arc<Purchases>);

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.bulk_action_id, self.order_id)
    }
}

/// What has become of one order.
enum Outcome {
    Done,
    /// It has been handed over since it was found.
    Spared,
    /// It has ended by itself, or has turned out to be for another day.
    NotMeant,
    NotYet,
    Failed(String),
}

impl Job for Steps {
    type Id = Step;

    /// Each action is a lane, so that a long one holds up no other.
    const PACE: Pace = Pace { at_once: 2, ..Pace::batches_of(1) };

    async fn due(&self, now: Timestamp, limit: i64) -> Result<Vec<Due<Step>>, Error> {
        let steps = store::due_steps(&mut *self.0.database.connection().await?, now, limit).await?;
        Ok(steps.into_iter().map(|step| Due { lane: step.bulk_action_id.to_string(), ..Due::from(step) }).collect())
    }

    async fn run(&self, steps: &[Step], clock: Clock) -> Result<(), Error> {
        for step in steps {
            match self.take(step, None, clock).await {
                // A lock is given up some day. An order that cannot be written is left to the owner, by name.
                Err(error) if matches!(error.fault(), Fault::Data | Fault::Internal) => {
                    tracing::warn!(%error, order_id = %step.order_id, "a bulk action could not change an order");
                    let detail = format!("The order could not be changed: {}.", error.cause());
                    self.take(step, Some(detail), clock).await?;
                }
                other => other?,
            }
        }
        Ok(())
    }
}

impl Steps {
    /// With a `failure`, the order is not touched, and only that is recorded.
    async fn take(&self, step: &Step, failure: Option<String>, clock: Clock) -> Result<(), Error> {
        let mut tx = self.0.database.begin().await?;
        let mut action = store::lock(&mut tx, step.bulk_action_id).await?;
        if !store::remove_step(&mut tx, step).await? {
            return Ok(());
        }
        let outcome = match failure {
            Some(detail) => Outcome::Failed(detail),
            None => self.change_order(&mut tx, &mut action, step.order_id, clock).await?,
        };
        if !matches!(outcome, Outcome::NotYet) {
            action.stop_waiting_for(step.order_id);
        }
        match outcome {
            Outcome::Done => action.dealt_with(step.order_id, None),
            Outcome::Spared => action.left_out(true),
            Outcome::NotMeant => action.left_out(false),
            Outcome::Failed(detail) => action.dealt_with(step.order_id, Some(detail)),
            Outcome::NotYet => {
                store::add_orders(&mut tx, step.bulk_action_id, &[step.order_id], clock.now() + TRY_AGAIN_AFTER).await?
            }
        }
        store::save(&mut tx, &action).await?;
        tx.commit().await
    }

    async fn change_order(
        &self,
        tx: &mut Transaction,
        action: &mut BulkAction,
        id: OrderId,
        clock: Clock,
    ) -> Result<Outcome, Error> {
        let mut journal = Journal::lock(&self.0, tx, &[id], clock).await?;
        // One that is gone has ended, and has been pruned since it was found.
        if journal.get(id).is_none() {
            return Ok(Outcome::NotMeant);
        }
        let origin = Origin { actor: Some(&action.actor), trace: Trace::start("bulk action") };
        let refund_id = RefundId(platform::new_id());
        let outcome = journal.decide(id, origin, |purchase, now| {
            Ok::<_, Error>(match action.apply_to(purchase, refund_id, self.0.timing, now) {
                BulkCancel::Done(effects) if effects.change.is_none() && action.request.action == BulkKind::Cancel => {
                    (effects, Outcome::NotMeant)
                }
                BulkCancel::Done(effects) => (effects, Outcome::Done),
                BulkCancel::Spared => (Effects::default(), Outcome::Spared),
                BulkCancel::NotYet => (Effects::default(), Outcome::NotYet),
                BulkCancel::Refused(refused) => {
                    let problem = refused.explained(purchase.order().status());
                    (Effects::default(), Outcome::Failed(problem.detail.into()))
                }
            })
        })?;
        match outcome {
            Outcome::NotYet => action.wait_for(journal.existing(id)?),
            _ => action.count_refunds(&journal.with_relatives(id)?, refund_id),
        }
        journal.save(tx).await?;
        Ok(outcome)
    }
}

/// A warning for each of the action's orders that keeps failing on this replica.
pub fn warnings_about(id: BulkActionId) -> impl Iterator<Item = String> {
    jobs::stuck_in(JOB).into_iter().filter_map(move |stuck| {
        let order_id = stuck.id.strip_prefix(&format!("{id}/"))?;
        Some(format!("The order {order_id} is held up, and is tried again: {}.", stuck.cause))
    })
}
