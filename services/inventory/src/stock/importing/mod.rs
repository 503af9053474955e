//! Takes a batch of an import's steps in one transaction, by the rules of a `PUT` and of an adjustment.
//!
//! Each step is taken whole or not at all. Each has an idempotency key of its own, which it keeps only if it is taken.
//! So a batch that is sent again takes no step twice, and names the same ones as refused.

mod step;

use std::collections::HashSet;

use contracts::{OptionId, Timestamp};
use db::{Error, Transaction};
use messaging::Trace;
use platform::{
    http::Problem,
    idempotency::{self, KeyClaim, KeyedRequest},
    lost_keys,
};
use uuid::Uuid;

pub use self::step::{Count, Step, Terms};
use super::{
    changing,
    rules::{Shelf, Shelves, UnitsOut},
    store,
};
use crate::context::Inventory;

/// Their options stay locked until the commit, and an order for one of them waits that long.
pub const MAX_STEPS: usize = 200;

/// No two steps may be of one option. Returns the steps that were not taken, each with the reason.
pub async fn take(
    inventory: &Inventory,
    steps: Vec<(KeyedRequest, Step)>,
    actor: &str,
    trace: Trace,
    now: Timestamp,
) -> Result<Vec<(OptionId, Problem)>, Problem> {
    let mut tx = inventory.database.begin().await?;
    let steps = not_yet_taken(inventory, &mut tx, steps, now).await?;
    let (mut shelves, mut blanks) = lock(inventory, &mut tx, &steps, now).await?;
    let before = shelves.clone();

    let mut edited = HashSet::new();
    let mut refusals = Vec::new();
    let mut unused_keys = Vec::new();
    for (key, step) in steps {
        let id = step.option_id.clone();
        let has_terms = step.terms.is_some();
        let units_out = match shelves.get(&id) {
            Some(shelf) if step.names_holder() => store::units_out(&mut tx, shelf, now).await?,
            _ => UnitsOut::default(),
        };
        match step.take(&mut shelves, blanks.get(&id), units_out, actor, now) {
            Ok(()) if has_terms => {
                edited.insert(id);
            }
            Ok(()) => {}
            Err(problem) => {
                refusals.push((id, problem));
                unused_keys.push(key);
            }
        }
    }

    let unused_keys: Vec<_> = unused_keys.iter().map(|key| (key, Uuid::nil())).collect();
    idempotency::release(&mut tx, &unused_keys).await?;
    blanks.retain(|id, _| !shelves.contains_key(id));
    store::delete_blanks(&mut tx, &blanks).await?;
    changing::save_terms(&mut tx, &shelves, &before, |id| edited.contains(id)).await?;
    changing::commit(inventory, tx, &mut shelves, trace, now).await?;
    Ok(refusals)
}

async fn not_yet_taken(
    inventory: &Inventory,
    tx: &mut Transaction,
    steps: Vec<(KeyedRequest, Step)>,
    now: Timestamp,
) -> Result<Vec<(KeyedRequest, Step)>, Problem> {
    let keys: Vec<_> = steps.iter().map(|(key, _)| (key, Uuid::nil())).collect();
    let claims =
        idempotency::claim_all(tx, &keys, now, inventory.idempotency_ttl).await.map_err(idempotency::problem_of)?;
    let mut open = Vec::new();
    for (step, claim) in steps.into_iter().zip(claims) {
        match claim {
            KeyClaim::New => open.push(step),
            KeyClaim::Repeat(_) => {}
            KeyClaim::Reused => return Err(idempotency::reused()),
            KeyClaim::Lost => return Err(lost_keys::problem()),
        }
    }
    Ok(open)
}

/// Returns the options that the steps touch, and apart from those the blank rows that it has made for new ones.
async fn lock(
    inventory: &Inventory,
    tx: &mut Transaction,
    steps: &[(KeyedRequest, Step)],
    now: Timestamp,
) -> Result<(Shelves, Shelves), Error> {
    let steps: Vec<_> = steps.iter().map(|(_, step)| step).collect();
    if steps.iter().any(|step| step.names_holder()) {
        store::lock_out_other_sharing(tx).await?;
    }
    let new: Vec<Shelf> = steps.iter().filter_map(|step| step.blank()).collect();
    let made = store::insert_unless_present(tx, &new, now + inventory.resend_after).await?;

    let ids: Vec<_> = steps.iter().flat_map(|step| step.option_ids()).collect();
    let mut shelves = store::lock(tx, &ids).await?;
    store::load_open_days(tx, &mut shelves, now).await?;
    let blanks = made.iter().filter_map(|id| shelves.remove_entry(id)).collect();
    Ok((shelves, blanks))
}
