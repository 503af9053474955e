//! A bulk action as clients see it.

use chrono::{DateTime, TimeDelta, Utc};
use contracts::{BulkActionId, Money, OptionId, Window};
use db::Error;
use serde::Serialize;
use sqlx::PgConnection;
use utoipa::ToSchema;
use waiting_room::{Stock, gate};

use super::{
    named::{self, AwaitedOrder, OwedRefund},
    refunds::{self, BulkRefunds},
    rules::{Awaited, BulkAction, BulkFailure, BulkKind, BulkRequest, Stage},
    steps,
};
use crate::stock_levels::KnownLevels;

/// Inventory answers well within this, if it runs.
const PATIENCE: TimeDelta = TimeDelta::seconds(3);

contracts::names! {
    enum BulkStatus {
        Running = "RUNNING",
        Done = "DONE",
    }
}

#[derive(Serialize, ToSchema)]
#[serde(rename_all = "camelCase")]
#[schema(as = BulkAction)]
pub struct BulkActionView {
    pub bulk_action_id: BulkActionId,
    status: BulkStatus,
    #[serde(flatten)]
    request: BulkRequest,
    /// The orders that it is for. It rises while they are being found, and falls for each that has ended by itself.
    matched: i64,
    /// Further orders that it leaves alone, because they have been handed over or their day is over.
    spared: i64,
    /// How many of them it has dealt with, failures included.
    done: i64,
    failed: i64,
    /// The first 100 of those.
    failures: Vec<BulkFailure>,
    /// For CANCEL: the refunds that it has made, or as a dry run would make, for each currency and provider.
    refunds: Vec<BulkRefunds>,
    /// The same for each currency.
    refund_totals: Vec<Money>,
    /// Those of `refunds` that fail, because their payments are disputed.
    disputed_refunds: Vec<BulkRefunds>,
    /// Of its first 100 refunds that are manual or disputed, those that staff have yet to pay or settle.
    owed: Vec<OwedRefund>,
    /// Up to 100 orders that it cannot deal with yet.
    waiting_for: Vec<AwaitedOrder>,
    /// For CANCEL: the options that can be ordered as of now.
    still_orderable: Vec<OptionId>,
    /// Those of `optionIds` that inventory has never reported.
    unknown_option_ids: Vec<OptionId>,
    /// For people.
    warnings: Vec<String>,
    created_at: DateTime<Utc>,
}

pub async fn view_of(connection: &mut PgConnection, action: BulkAction) -> Result<BulkActionView, Error> {
    let BulkAction { bulk_action_id, request, progress, created_at, .. } = action;
    let now = platform::now();
    let options = [&progress.option_ids[..], &progress.seen_option_ids].concat();
    let levels = KnownLevels.levels(connection, &options, request.date, now).await?;
    let refused = gate::refused_among(connection, &options, now).await?;

    let mut still_orderable = Vec::new();
    for (option, supply) in &levels.options {
        // An order for a date may also have options whose stock knows no dates.
        let is_meant = supply.today.is_some() || progress.option_ids.contains(option);
        if request.action == BulkKind::Cancel && is_meant && supply.window != Window::Shut && !refused.contains(option)
        {
            still_orderable.push(option.clone());
        }
    }
    let unknown: Vec<_> = request.option_ids.iter().filter(|id| !levels.options.contains_key(*id)).cloned().collect();
    let listed = |ids: &[OptionId]| ids.iter().map(OptionId::as_str).collect::<Vec<_>>().join(", ");
    let mut warnings: Vec<_> = steps::warnings_about(bulk_action_id).collect();
    let is_closing = matches!(progress.stage, Stage::Closing { .. });
    if is_closing && now - created_at > PATIENCE {
        warnings.push("It waits for inventory, which has yet to take the options off sale.".to_owned());
    }
    if request.dry_run && progress.waiting.iter().any(|(_, awaited)| *awaited == Awaited::Payment) {
        warnings
            .push("Payments that are under way are not in the sums. Each that succeeds is refunded too.".to_owned());
    }
    let will_close = is_closing || (request.dry_run && request.closes());
    if !still_orderable.is_empty() && !will_close {
        let ids = listed(&still_orderable);
        warnings.push(format!("These can still be ordered, and new orders are not cancelled: {ids}."));
    }
    if !unknown.is_empty() {
        warnings.push(format!("Inventory has reported no such option: {}.", listed(&unknown)));
    }
    Ok(BulkActionView {
        owed: named::owed(connection, &progress).await?,
        waiting_for: named::awaited(connection, &progress).await?,
        bulk_action_id,
        status: if progress.stage == Stage::Done { BulkStatus::Done } else { BulkStatus::Running },
        request,
        matched: progress.matched,
        spared: progress.spared,
        done: progress.done,
        failed: progress.failed,
        failures: progress.failures,
        refund_totals: refunds::totals(&progress.refunds),
        refunds: progress.refunds,
        disputed_refunds: progress.disputed_refunds,
        still_orderable,
        unknown_option_ids: unknown,
        warnings,
        created_at,
    })
}
