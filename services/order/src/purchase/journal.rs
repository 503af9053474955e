//! The one way that purchases change: lock them, let the rules decide, and save all that follows in one statement.

use std::collections::HashMap;

use contracts::{OrderId, Timestamp};
use db::{Error, Stamp, Transaction, Writes};
use messaging::outbox;
use platform::{Clock, auth::Caller, http::Problem};
use sqlx::PgConnection;
use waiting_room::gate;

use super::{
    Cause, Effects, NewOrder, Purchase, Purchases,
    chain::{self, Chains},
    store::{
        self, Access, deadlines,
        orders::{self, OrderRow, Version},
        payments, reconciliations, refunds,
    },
    unsaved::{Origin, Unsaved},
};
use crate::{books, outages, webhooks};

/// The purchases that one transaction has locked, and what the rules have decided about them.
pub struct Journal<'p> {
    shop: &'p Purchases,
    /// Read after the locks were taken, so that an order's versions are in the order of their times.
    pub now: Timestamp,
    /// Further writes for the same statement.
    pub writes: Writes,
    purchases: HashMap<OrderId, Purchase>,
    unsaved: Unsaved,
}

impl<'p> Journal<'p> {
    /// For placing orders, whose rows nobody else can know yet.
    pub fn new(shop: &'p Purchases, now: Timestamp) -> Self {
        Self { shop, now, writes: Writes::default(), purchases: HashMap::new(), unsaved: Unsaved::default() }
    }

    /// Leaves out the orders that do not exist, and adds those that exchanges link to the others. A hold that is over is first given back the time of any outage, which is
    /// written only together with a change that the rules make.
    pub async fn lock(shop: &'p Purchases, tx: &mut Transaction, ids: &[OrderId], clock: Clock) -> Result<Self, Error> {
        let rows = orders::lock(tx, ids).await?;
        let standing = shop.continuity.standing(tx).await?;
        standing.require_sound()?;
        let mut purchases = store::complete_chains(tx, rows, Access::Lock).await?;
        if let Some(repaired_at) = standing.repaired_at {
            purchases.values_mut().for_each(|purchase| purchase.order.skip_lost_versions(repaired_at));
        }
        let now = clock.now();

        let overdue: Vec<_> = purchases.values_mut().filter(|purchase| purchase.order.hold_is_over(now)).collect();
        if let Some(earliest) = overdue.iter().filter_map(|purchase| purchase.order.hold_credited_until).min() {
            let outages = outages::since(tx, earliest).await?;
            for purchase in overdue {
                purchase.has_untold_credit = purchase.order.credit_outages(&outages);
            }
        }
        Ok(Self { purchases, ..Self::new(shop, now) })
    }

    /// For a [`db::Shortcut`], with pending orders that have no relatives and concern no sale. A guard stands for the lock.
    pub async fn recall(
        shop: &'p Purchases,
        connection: &mut PgConnection,
        remembered: Vec<(Purchase, Stamp)>,
    ) -> Result<Self, Error> {
        let standing = shop.continuity.standing(connection).await?;
        standing.require_sound()?;
        let mut journal = Self::new(shop, platform::now());
        let mut stamps = Vec::with_capacity(remembered.len());
        for (mut purchase, stamp) in remembered {
            if let Some(repaired_at) = standing.repaired_at {
                purchase.order.skip_lost_versions(repaired_at);
            }
            stamps.push((purchase.order.order_id, stamp));
            journal.purchases.insert(purchase.order.order_id, purchase);
        }
        journal.writes.require_unchanged("orders", "order_id", stamps);
        Ok(journal)
    }

    /// Those that were found, in order.
    pub fn ids(&self) -> Vec<OrderId> {
        let mut ids: Vec<_> = self.purchases.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    pub fn get(&self, id: OrderId) -> Option<&Purchase> {
        self.purchases.get(&id)
    }

    pub fn existing(&self, id: OrderId) -> Result<&Purchase, Error> {
        Ok(self.get(id).ok_or(sqlx::Error::RowNotFound)?)
    }

    /// A copy that rules can be tried on.
    pub fn with_relatives(&self, id: OrderId) -> Result<Purchase, Error> {
        self.existing(id)?;
        Ok(chain::with_relatives(&self.purchases, id))
    }

    /// Another customer's order is answered like one that does not exist.
    pub fn visible_to(&self, caller: &Caller, id: OrderId) -> Result<&Purchase, Problem> {
        let found = self.get(id).filter(|purchase| caller.may_see(&purchase.order.customer_id));
        found.ok_or_else(|| Problem::not_found("order"))
    }

    pub fn place(&mut self, new: NewOrder, origin: Origin<'_>) -> Result<&Purchase, Error> {
        let id = new.order_id;
        let (purchase, effects) = Purchase::place(new, self.shop.timing, self.now);
        self.unsaved.placed.insert(id);
        self.unsaved.record_effects(&purchase, effects, origin, self.now)?;
        Ok(self.purchases.entry(id).or_insert(purchase))
    }

    /// Lets `rule` change a locked purchase, and its relatives follow. If it refuses, the purchase stays as it was. If this fails for another
    /// reason, the journal must not be saved.
    pub fn decide<T, E: From<Error>>(
        &mut self,
        id: OrderId,
        origin: Origin<'_>,
        rule: impl FnOnce(&mut Purchase, Timestamp) -> Result<(Effects, T), E>,
    ) -> Result<T, E> {
        self.existing(id)?;
        let Self { shop, now, unsaved, purchases, .. } = self;
        let now = *now;
        let record = |before: &Purchase, after: &mut Purchase, effects| {
            unsaved.changed.insert(after.order.order_id);
            unsaved.record_money(before, after, shop.payment_timing, now);
            Ok(unsaved.record_effects(after, effects, origin, now)?)
        };
        let mut chains = Chains { purchases, timing: shop.timing, now, new_id: &mut platform::new_id, record };
        chains.decide(id, |purchase| rule(purchase, now))
    }

    /// The same for a rule that cannot refuse.
    pub fn apply(
        &mut self,
        id: OrderId,
        origin: Origin<'_>,
        rule: impl FnOnce(&mut Purchase, Timestamp) -> Effects,
    ) -> Result<(), Error> {
        self.decide(id, origin, |purchase, now| Ok((rule(purchase, now), ())))
    }

    pub async fn commit(self, mut tx: Transaction) -> Result<(), Error> {
        self.save(&mut tx).await?;
        tx.commit().await
    }

    pub async fn save(self, tx: &mut Transaction) -> Result<(), Error> {
        gate::settle(tx, &self.unsaved.sale_updates, &self.unsaved.answered_claims, self.now).await?;
        self.into_writes(tx).await?.run(tx).await.map_err(orders::or_raced)
    }

    /// All that is to be saved, but for what the sales must be told.
    pub async fn into_writes(mut self, connection: &mut PgConnection) -> Result<Writes, Error> {
        let Self { now, unsaved, mut writes, .. } = self;

        let mut row_of = |id| {
            let purchase = self.purchases.remove(&id)?;
            Some(OrderRow { money: purchase.money_view(), order: purchase.order })
        };
        let placed: Vec<_> = unsaved.placed.into_iter().filter_map(&mut row_of).collect();
        let changed: Vec<_> = unsaved.changed.into_iter().filter_map(&mut row_of).collect();
        orders::insert(&mut writes, &placed);
        orders::update(&mut writes, &changed);
        orders::add_to_history(&mut writes, &unsaved.versions, now);
        deadlines::note(&mut writes, placed.iter().chain(&changed).map(|row| &row.order));
        payments::save(&mut writes, &unsaved.payments.into_values().collect::<Vec<_>>());
        refunds::save(&mut writes, &unsaved.refunds.into_values().collect::<Vec<_>>());
        reconciliations::request(&mut writes, unsaved.to_reconcile.into_iter().collect(), false, now);
        books::store::append(&mut writes, unsaved.entries);
        outbox::append(&mut writes, unsaved.messages);
        if !unsaved.events.is_empty() && self.shop.has_endpoints.get(connection).await? {
            webhooks::enqueue(&mut writes, &unsaved.events, now)?;
        }
        writes.after_commit(move |_| report(&unsaved.versions));
        Ok(writes)
    }
}

fn report(versions: &[Version]) {
    for Version { order_id, version, status, cause, trace, .. } in versions {
        // In a drop these come by the thousand each second.
        if matches!(cause, Cause::Placed | Cause::StockReserved | Cause::StockRefused) {
            tracing::debug!(%order_id, trace_id = trace.id(), version, %status, %cause, "an order changed");
        } else {
            tracing::info!(%order_id, trace_id = trace.id(), version, %status, %cause, "an order changed");
        }
    }
    for alike in versions.chunk_by(|one, other| one.status == other.status) {
        metrics::counter!("ordersaga_order_changes_total", "status" => alike[0].status.as_str())
            .increment(alike.len() as u64);
    }
}
