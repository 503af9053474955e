//! Orders, from placing to their end.
//!
//! Every change locks the order's row, asks the rules, and writes through a [`Journal`]. So two changes that race
//! are decided one after the other, and a version of an order never exists without its history and its messages.

mod alarms;
mod http;
mod insight;
mod intake;
mod journal;
mod replies;
pub mod rules;
pub(crate) mod store;
#[cfg(test)]
pub(crate) mod tests;
mod timers;
mod waiters;

use std::{sync::Arc, time::Duration};

use contracts::{Order, OrderId, Timestamp};
use messaging::{Trace, Transaction};
use platform::{Batcher, Workers, auth::Caller, http::Problem};
use sqlx::PgConnection;
use utoipa_axum::router::OpenApiRouter;

use self::rules::{Effects, Refused, Saga};
pub(crate) use self::{journal::Journal, replies::Replies, waiters::Waiters};
use crate::Shop;

const TIMER_TICK: Duration = Duration::from_millis(500);

pub(crate) fn start(shop: &Arc<Shop>, workers: &mut Workers) -> OpenApiRouter {
    workers.every("hold expiry", TIMER_TICK, shop.clone(), timers::expire_holds);
    workers.every("resender", TIMER_TICK, shop.clone(), timers::resend_unanswered);
    workers.spawn("waiters", shop.waiters.clone().watch(shop.database.clone()));
    let intake = Batcher::start(workers, "intake", intake::Intake(shop.clone()), shop.max_batch);
    http::routes(shop.clone(), intake).merge(insight::routes(shop.clone()))
}

/// Another customer's order is answered like one that does not exist.
pub(crate) async fn find_for(connection: &mut PgConnection, caller: &Caller, id: OrderId) -> Result<Order, Problem> {
    let found = store::find(connection, &[id]).await?.pop();
    found.filter(|order| caller.may_see(&order.customer_id)).ok_or_else(|| Problem::not_found("order"))
}

pub(crate) async fn lock_for(tx: &mut Transaction, caller: &Caller, id: OrderId) -> Result<Saga, Problem> {
    let found = store::lock(tx, &[id]).await?.pop();
    found.filter(|saga| caller.may_see(&saga.order.customer_id)).ok_or_else(|| Problem::not_found("order"))
}

/// Makes the change that a caller asked for.
async fn change(
    shop: &Shop,
    caller: &Caller,
    id: OrderId,
    trace: Trace,
    rule: impl FnOnce(&mut Saga, Timestamp) -> Result<Effects, Refused>,
) -> Result<Order, Problem> {
    let mut tx = shop.database.begin().await?;
    let mut saga = lock_for(&mut tx, caller, id).await?;
    let now = platform::now();
    let effects = rule(&mut saga, now).map_err(|refused| problem_of(refused, &saga.order))?;
    if effects != Effects::default() {
        let mut journal = Journal::new(now);
        journal.record(&saga, effects, Some(&caller.subject), trace)?;
        journal.write(shop, &mut tx).await?;
        tx.commit().await?;
    }
    Ok(saga.order)
}

pub(crate) fn problem_of(refused: Refused, order: &Order) -> Problem {
    match refused {
        Refused::NotPayable => {
            let detail = format!(
                "Only an APPROVED order can be paid, and only until its hold ends. This one is {}.",
                order.status
            );
            Problem::conflict("order_not_payable", detail)
        }
        Refused::PaymentInProgress => {
            Problem::conflict("payment_in_progress", "A payment for this order is in progress. Wait for its result.")
        }
        Refused::Paid => Problem::forbidden("A PAID order can be cancelled only with the scope backend or admin."),
    }
}
