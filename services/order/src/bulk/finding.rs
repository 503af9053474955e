//! Starts a bulk action, and finds its orders.

use std::sync::Arc;

use chrono::NaiveDate;
use contracts::{BulkActionId, CustomerId, OptionId, OrderId, RefundId, Timestamp};
use db::{Error, Transaction};
use platform::{
    Clock,
    http::Problem,
    idempotency::{self, KeyedRequest},
    jobs::{Due, Job, Pace},
};
use waiting_room::Stock;

use super::{
    rules::{BulkAction, BulkKind, BulkRequest, Stage},
    steps, store,
};
use crate::{
    purchase::{self, BulkCancel, Purchases},
    search::query::{self as search, Filter, MOST_CANDIDATES},
    stock_levels::{KnownLevels, closings},
};

pub const MAX_OPTIONS: usize = 100;
const MAX_RUNNING: usize = 20;
/// How many orders one search of a dry run finds, each of which it then reads whole.
const PREVIEWED_AT_ONCE: usize = 500;

/// Takes its first step at once. Returns the action, and whether this was a repeat.
pub async fn start(
    purchases: &Purchases,
    keyed: &KeyedRequest,
    request: BulkRequest,
    actor: &CustomerId,
) -> Result<(BulkAction, bool), Problem> {
    let id = BulkActionId(platform::new_id());
    let now = platform::now();
    let mut tx = purchases.database.begin().await?;
    if let Some(first) = idempotency::claim(&mut tx, keyed, id.0, purchases.idempotency_ttl).await? {
        let action = store::find(&mut tx, BulkActionId(first)).await?;
        return Ok((action.ok_or_else(|| Problem::internal("a key names no bulk action"))?, true));
    }
    if store::running(&mut tx).await?.len() >= MAX_RUNNING {
        let detail = format!("{MAX_RUNNING} bulk actions are running. Wait for one to end.");
        return Err(Problem::conflict("too_many_bulk_actions", detail));
    }

    let (option_ids, today) = with_sharers(&mut tx, &request.option_ids, now).await?;
    let mut action = BulkAction::new(id, request, option_ids, today, actor.clone(), now);
    advance(purchases, &mut tx, &mut action, now).await?;
    store::save(&mut tx, &action).await?;
    tx.commit().await?;
    Ok((action, false))
}

/// Whoever calls off a hall means its tickets. With daily stock among them, it also returns the earliest local date.
async fn with_sharers(
    tx: &mut Transaction,
    named: &[OptionId],
    now: Timestamp,
) -> Result<(Vec<OptionId>, Option<NaiveDate>), Error> {
    let levels = KnownLevels.levels(tx, named, None, now).await?;
    let sharers = named.iter().filter_map(|option| levels.stocks.get(option)).flat_map(|level| &level.takers);
    let mut options: Vec<_> = named.iter().chain(sharers).cloned().collect();
    options.sort();
    options.dedup();
    Ok((options, levels.options.values().filter_map(|supply| supply.today).min()))
}

/// Goes on with the closings and searches that their request has not finished.
pub struct Finder(pub Arc<Purchases>);

impl Job for Finder {
    type Id = BulkActionId;

    const PACE: Pace = Pace::batches_of(1);

    async fn due(&self, now: Timestamp, _: i64) -> Result<Vec<Due<BulkActionId>>, Error> {
        let mut connection = self.0.database.connection().await?;
        let mut due = Vec::new();
        for action in store::running(&mut connection).await? {
            let is_due = match action.progress.stage {
                Stage::Closing { ask_at } => {
                    ask_at <= now || closings::reply_to(&mut connection, action.closing_id()).await?.is_some()
                }
                Stage::Finding { .. } => true,
                Stage::Working | Stage::Done => false,
            };
            due.extend(is_due.then_some(Due::from(action.bulk_action_id)));
        }
        Ok(due)
    }

    async fn run(&self, ids: &[BulkActionId], clock: Clock) -> Result<(), Error> {
        let mut tx = self.0.database.begin().await?;
        for &id in ids {
            let mut action = store::lock(&mut tx, id).await?;
            advance(&self.0, &mut tx, &mut action, clock.now()).await?;
            store::save(&mut tx, &action).await?;
        }
        tx.commit().await
    }
}

async fn advance(
    purchases: &Purchases,
    tx: &mut Transaction,
    action: &mut BulkAction,
    now: Timestamp,
) -> Result<(), Error> {
    if let Stage::Closing { ask_at } = action.progress.stage {
        let id = action.closing_id();
        if let Some(closed) = closings::reply_to(tx, id).await? {
            action.closed(closed);
        } else if ask_at <= now {
            closings::ask(tx, id, action.request.option_ids.clone(), action.request.date).await?;
            action.progress.stage = Stage::Closing { ask_at: now + purchases.timing.resend_after };
        }
    }
    find_orders(purchases, tx, action, now).await
}

/// Looks at a bounded number of orders. One that has several of the options is found under the first of them.
async fn find_orders(
    purchases: &Purchases,
    tx: &mut Transaction,
    action: &mut BulkAction,
    now: Timestamp,
) -> Result<(), Error> {
    let limit = if action.request.previews_refunds() { PREVIEWED_AT_ONCE } else { MOST_CANDIDATES };
    let mut looked_at = 0;
    let mut previewed = 0;
    while let Stage::Finding { option, before } = action.progress.stage
        && looked_at < MOST_CANDIDATES
        && previewed < PREVIEWED_AT_ONCE
    {
        let options = &action.progress.option_ids;
        let filter = Filter {
            statuses: action.statuses(),
            option: options.get(option).cloned(),
            without_options: options[..option].to_vec(),
            date: action.request.date,
            or_undated: action.request.action == BulkKind::Cancel,
            ..Filter::default()
        };
        let mut found = search::find(tx, &filter, before, limit).await?;
        // A search that finds nothing takes time too.
        looked_at += found.candidates.max(MOST_CANDIDATES / MAX_OPTIONS / 2);
        if action.request.action == BulkKind::Cancel {
            let with_units = store::with_units_left(tx, &found.ids, options, action.progress.today).await?;
            let is_spared = |is_past: bool| is_past && action.request.spares_the_past();
            found.ids = with_units.iter().filter(|(_, is_past)| !is_spared(*is_past)).map(|(id, _)| *id).collect();
            action.progress.spared += (with_units.len() - found.ids.len()) as i64;
        }
        if action.progress.option_ids.is_empty() {
            let seen = &mut action.progress.seen_option_ids;
            seen.extend(search::options_in(tx, &found.ids, MAX_OPTIONS).await?);
            seen.sort();
            seen.dedup();
            seen.truncate(MAX_OPTIONS);
        }
        if action.request.previews_refunds() {
            preview_refunds(purchases, tx, action, &found.ids, now).await?;
            previewed += found.ids.len();
        }
        if !action.request.dry_run {
            store::add_orders(tx, action.bulk_action_id, &found.ids, now).await?;
        }
        action.found(option, found.ids.len(), found.next);
    }
    tx.signal_after_commit(steps::JOB);
    Ok(())
}

/// Cancels a copy of each purchase, which is neither locked nor saved.
async fn preview_refunds(
    purchases: &Purchases,
    tx: &mut Transaction,
    action: &mut BulkAction,
    ids: &[OrderId],
    now: Timestamp,
) -> Result<(), Error> {
    let refund_id = RefundId(platform::new_id());
    for mut copy in purchase::store::read_all(tx, ids).await? {
        match action.apply_to(&mut copy, refund_id, purchases.timing, now) {
            BulkCancel::NotYet => action.wait_for(&copy),
            _ => action.count_refunds(&copy, refund_id),
        }
    }
    Ok(())
}
