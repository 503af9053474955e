//! A bulk action finds its orders, and then deals with them one by one. A cancel first has its options closed, so that no
//! order can be approved behind its back.

use chrono::{DateTime, NaiveDate, Utc};
use contracts::{BulkActionId, CustomerId, EventId, OptionId, OrderId, OrderStatus, ProviderName, RefundId, Timestamp};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::refunds::{self, BulkRefunds};
use crate::purchase::{BulkCancel, CalledOff, Effects, OrderTiming, Purchase, Refund};

/// How many failures, refunds for staff, and orders that it waits for are named. All failures are counted.
const MOST_NAMED: usize = 100;

contracts::names! {
    pub enum BulkKind {
        Cancel = "CANCEL",
        ExtendHolds = "EXTEND_HOLDS",
    }
}

contracts::names! {
    /// What must answer before an order can be dealt with. The payment may be that of the order's open exchange.
    pub enum Awaited {
        Inventory = "INVENTORY",
        Payment = "PAYMENT",
    }
}

/// This is also the stored form, in `bulk_actions.request`.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkRequest {
    pub action: BulkKind,
    pub option_ids: Vec<OptionId>,
    pub date: Option<NaiveDate>,
    pub until: Option<DateTime<Utc>>,
    pub restock: Option<bool>,
    pub dry_run: bool,
    // These two are left out when absent, so that the fingerprints of stored idempotency keys still match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub close: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub include_fulfilled: Option<bool>,
}

impl BulkRequest {
    pub fn closes(&self) -> bool {
        self.action == BulkKind::Cancel && self.close != Some(false)
    }

    /// Whether it works out what a cancel would pay back.
    pub fn previews_refunds(&self) -> bool {
        self.action == BulkKind::Cancel && self.dry_run
    }

    pub fn spares_the_past(&self) -> bool {
        self.action == BulkKind::Cancel && self.include_fulfilled != Some(true)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// It waits for inventory to take its options off sale, and asks again then.
    Closing {
        ask_at: Timestamp,
    },
    /// It has come this far down the orders of this one of its options.
    Finding {
        option: usize,
        before: Option<OrderId>,
    },
    Working,
    Done,
}

/// This is also the stored form, in `bulk_actions.progress`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Progress {
    pub stage: Stage,
    /// Those that were named, and those that share the stock of one.
    pub option_ids: Vec<OptionId>,
    /// Where none was named, some of those that its orders have.
    pub seen_option_ids: Vec<OptionId>,
    /// Paid orders for a day before this one are over, and are spared like those that were handed over.
    #[serde(default)]
    pub today: Option<NaiveDate>,
    pub matched: i64,
    #[serde(default)]
    pub spared: i64,
    pub done: i64,
    pub failed: i64,
    pub failures: Vec<BulkFailure>,
    #[serde(default)]
    pub refunds: Vec<BulkRefunds>,
    #[serde(default)]
    pub disputed_refunds: Vec<BulkRefunds>,
    /// The first of its refunds that no provider pays: the manual and the disputed ones.
    #[serde(default)]
    pub left_to_staff: Vec<RefundId>,
    #[serde(default)]
    pub waiting: Vec<(OrderId, Awaited)>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct BulkFailure {
    pub order_id: OrderId,
    pub detail: String,
}

#[derive(Debug, Clone, sqlx::FromRow)]
pub struct BulkAction {
    pub bulk_action_id: BulkActionId,
    #[sqlx(json)]
    pub request: BulkRequest,
    #[sqlx(json)]
    pub progress: Progress,
    pub actor: CustomerId,
    pub created_at: Timestamp,
}

impl BulkAction {
    pub fn new(
        bulk_action_id: BulkActionId,
        request: BulkRequest,
        option_ids: Vec<OptionId>,
        today: Option<NaiveDate>,
        actor: CustomerId,
        now: Timestamp,
    ) -> Self {
        let must_close = request.closes() && !request.dry_run;
        let progress = Progress {
            stage: if must_close { Stage::Closing { ask_at: now } } else { Stage::Finding { option: 0, before: None } },
            // Whoever names a day means it, also if it is over.
            today: today.filter(|_| request.date.is_none()),
            spared: 0,
            option_ids,
            seen_option_ids: Vec::new(),
            matched: 0,
            done: 0,
            failed: 0,
            failures: Vec::new(),
            refunds: Vec::new(),
            disputed_refunds: Vec::new(),
            left_to_staff: Vec::new(),
            waiting: Vec::new(),
        };
        Self { bulk_action_id, request, progress, actor, created_at: now }
    }

    pub fn closing_id(&self) -> EventId {
        EventId::from_name(&format!("CLOSE_{}", self.bulk_action_id))
    }

    /// Inventory has closed these options. It knows best which share the stock of one that was named.
    pub fn closed(&mut self, option_ids: Vec<OptionId>) {
        let all = &mut self.progress.option_ids;
        all.extend(option_ids);
        all.sort();
        all.dedup();
        self.progress.stage = Stage::Finding { option: 0, before: None };
    }

    /// The statuses of the orders that it is for.
    pub fn statuses(&self) -> Vec<OrderStatus> {
        use OrderStatus::*;
        match self.request.action {
            BulkKind::Cancel => vec![Pending, Approved, Paying, Paid],
            BulkKind::ExtendHolds => vec![Approved, Paying],
        }
    }

    /// The search of one option has found `count` more orders, and is to go on from `next` if that is given.
    pub fn found(&mut self, option: usize, count: usize, next: Option<OrderId>) {
        let progress = &mut self.progress;
        progress.matched += count as i64;
        progress.stage = match next {
            Some(_) => Stage::Finding { option, before: next },
            None if option + 1 < progress.option_ids.len() => Stage::Finding { option: option + 1, before: None },
            None if self.request.dry_run || progress.matched == 0 => Stage::Done,
            None => Stage::Working,
        };
    }

    /// Changes one purchase. If that makes a refund, its id comes from `refund_id`.
    pub fn apply_to(
        &self,
        purchase: &mut Purchase,
        refund_id: RefundId,
        timing: OrderTiming,
        now: Timestamp,
    ) -> BulkCancel {
        let has_other_date = self.request.date.is_some_and(|date| purchase.order().date() != Some(date));
        match self.request.until {
            // It has named no date, so it is inventory's answer that gives it one.
            _ if has_other_date && purchase.order().status() == OrderStatus::Pending => BulkCancel::NotYet,
            _ if has_other_date => BulkCancel::Done(Effects::default()),
            // An order that has been paid or has ended meanwhile needs no hold.
            Some(until) => BulkCancel::Done(purchase.order_mut().extend_hold(until, now).unwrap_or_default()),
            None => {
                let options = &self.progress.option_ids;
                let with_fulfilled = !self.request.spares_the_past();
                let called_off = CalledOff { options, restock: self.request.restock, with_fulfilled };
                purchase.bulk_cancel(called_off, refund_id, timing, now)
            }
        }
    }

    /// Counts what [`Self::apply_to`] has made from `refund_id`.
    pub fn count_refunds(&mut self, purchase: &Purchase, refund_id: RefundId) {
        let progress = &mut self.progress;
        let made = || purchase.refunds_of_bulk_cancel(refund_id);
        let is_disputed = |refund: &&Refund| purchase.is_stopped_by_dispute(refund);
        refunds::add_order(&mut progress.refunds, made().collect());
        refunds::add_order(&mut progress.disputed_refunds, made().filter(is_disputed).collect());
        if !self.request.dry_run {
            let for_staff = made().filter(|refund| refund.provider == ProviderName::Manual || is_disputed(refund));
            progress.left_to_staff.extend(for_staff.map(|refund| refund.refund_id));
            progress.left_to_staff.truncate(MOST_NAMED);
        }
    }

    /// [`Self::apply_to`] has had to put this purchase off.
    pub fn wait_for(&mut self, purchase: &Purchase) {
        let order = purchase.order();
        let awaited = if order.status() == OrderStatus::Pending { Awaited::Inventory } else { Awaited::Payment };
        let waiting = &mut self.progress.waiting;
        let is_full = waiting.len() >= MOST_NAMED;
        match waiting.iter_mut().find(|(id, _)| *id == order.id()) {
            Some(known) => known.1 = awaited,
            None if is_full => {}
            None => waiting.push((order.id(), awaited)),
        }
    }

    pub fn stop_waiting_for(&mut self, order_id: OrderId) {
        self.progress.waiting.retain(|(id, _)| *id != order_id);
    }

    pub fn dealt_with(&mut self, order_id: OrderId, failure: Option<String>) {
        let progress = &mut self.progress;
        progress.done += 1;
        if let Some(detail) = failure {
            progress.failed += 1;
            if progress.failures.len() < MOST_NAMED {
                progress.failures.push(BulkFailure { order_id, detail });
            }
        }
        self.end_if_done();
    }

    /// The order has turned out to be none of those that it is for.
    pub fn left_out(&mut self, is_spared: bool) {
        self.progress.matched -= 1;
        self.progress.spared += i64::from(is_spared);
        self.end_if_done();
    }

    fn end_if_done(&mut self) {
        if self.progress.done >= self.progress.matched {
            self.progress.stage = Stage::Done;
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_stage_is_read_as_releases_have_stored_it() {
        let stored = json!([{"Finding": {"option": 1, "before": null}}, "Working", "Done"]);
        let stages: Vec<Stage> = serde_json::from_value(stored).unwrap();
        assert_eq!(stages, [Stage::Finding { option: 1, before: None }, Stage::Working, Stage::Done]);
    }
}
