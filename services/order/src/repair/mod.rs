//! The order service's part of `ordersaga repair`. The shop must be halted.

pub mod lost_times;

use std::collections::HashSet;

use contracts::{
    CustomerId, OptionId, OrderId, PaymentId, ProviderName, RefundId, Timestamp,
    facts::{LevelCopy, StockFacts},
};
use db::{Database, Error};
use messaging::Trace;
use platform::{
    Clock,
    lost_keys::{self, KeyDigest},
};
use sqlx::PgConnection;
use tokio::sync::OnceCell;

pub use self::lost_times::LostTimes;
use crate::{
    charges::{self, StandingCharge},
    outages,
    purchase::{
        Doubt, Effects, Evidence, FoundCharge, Journal, Origin, Purchase, Purchases,
        store::{self, reconciliations},
    },
    stock_levels,
};

/// The time before which this database cannot have lost anything about money.
///
/// A restored database has an outage that begins with its backup.
pub async fn sound_until(connection: &mut PgConnection) -> Result<Timestamp, Error> {
    let outages = outages::since(connection, Timestamp::UNIX_EPOCH).await?;
    let unrepaired = LostTimes::read(connection).await?.unrepaired();
    let query =
        sqlx::query_scalar("SELECT payment_id FROM payments WHERE due_at IS NOT NULL ORDER BY payment_id LIMIT 1");
    let oldest_open: Option<PaymentId> = query.fetch_optional(connection).await?;
    let times = outages.iter().map(|outage| outage.began_at).chain(oldest_open.and_then(|id| contracts::time_in(id.0)));
    Ok(times.chain(unrepaired.beginnings()).fold(platform::now(), Timestamp::min))
}

/// An order after its repair.
pub struct Mended {
    pub facts: StockFacts,
    pub has_changed: bool,
    pub doubts: Vec<Doubt>,
    /// The charges of the lost time that name it, and that nothing proves to be ours.
    pub unproven: Vec<FoundCharge>,
}

pub struct Repair {
    purchases: Purchases,
    actor: CustomerId,
    standing: OnceCell<Vec<StandingCharge>>,
}

impl Repair {
    pub fn new(database: Database) -> Self {
        let actor = "ordersaga repair".parse().expect("it is a valid id");
        Self { purchases: Purchases::for_repair(database), actor, standing: OnceCell::new() }
    }

    /// By id.
    pub async fn page(&self, after: OrderId, limit: i64) -> Result<Vec<Purchase>, Error> {
        store::page(&mut *self.purchases.database.connection().await?, after, limit).await
    }

    pub async fn read(&self, ids: &[OrderId]) -> Result<Vec<Purchase>, Error> {
        store::read_all(&mut *self.purchases.database.connection().await?, ids).await
    }

    /// Takes the purchase as far forward as the `evidence` proves, in one transaction.
    pub async fn mend(&self, mut purchase: Purchase, evidence: Evidence<'_>) -> Result<Mended, Error> {
        let timing = self.purchases.timing;
        let standing = self
            .standing
            .get_or_try_init(async || charges::store::all(&mut *self.purchases.database.connection().await?).await)
            .await?;
        let next_step = |purchase: &mut Purchase, now| {
            purchase.repair(evidence, standing, RefundId(platform::new_id()), timing, now)
        };
        let facts = purchase.stock_facts();
        if purchase.order().awaiting().is_empty() && next_step(&mut purchase, platform::now()).is_none() {
            let doubts = Vec::from_iter(purchase.lacks_a_refund(evidence).then_some(Doubt::ReasonOfRefund));
            return Ok(Mended { facts, has_changed: false, doubts, unproven: purchase.unproven_charges(evidence) });
        }
        db::retry_contended(|| self.take_steps(facts.clone(), evidence, next_step)).await
    }

    /// `facts` are those of the order before the first step.
    async fn take_steps(
        &self,
        facts: StockFacts,
        evidence: Evidence<'_>,
        next_step: impl Fn(&mut Purchase, Timestamp) -> Option<(Effects, Option<Doubt>)>,
    ) -> Result<Mended, Error> {
        let id = facts.order_id;
        let mut mended = Mended { facts, has_changed: false, doubts: Vec::new(), unproven: Vec::new() };
        let origin = Origin { actor: Some(&self.actor), trace: Trace::unsampled() };
        let mut tx = self.purchases.database.begin().await?;
        loop {
            // Each step is saved by itself, as it first was, since one payment must have failed before the next starts.
            let mut journal = Journal::lock(&self.purchases, &mut tx, &[id], Clock::present()).await?;
            let step = journal.decide(id, origin, |purchase, now| {
                purchase.order_mut().resend_at_once(now);
                let (effects, doubt) = next_step(purchase, now).unzip();
                Ok::<_, Error>((effects.unwrap_or_else(Effects::default), doubt))
            })?;
            mended.facts = journal.existing(id)?.stock_facts();
            mended.unproven = journal.existing(id)?.unproven_charges(evidence);
            let lacks_a_refund = journal.with_relatives(id)?.lacks_a_refund(evidence);
            journal.save(&mut tx).await?;
            let Some(doubt) = step else {
                if lacks_a_refund && !mended.doubts.contains(&Doubt::RefundOfUnits) {
                    mended.doubts.push(Doubt::ReasonOfRefund);
                }
                break;
            };
            mended.has_changed = true;
            mended.doubts.extend(doubt);
        }
        tx.commit().await?;
        Ok(mended)
    }

    /// Has the refunds and disputes of these charges read again, once the shop runs.
    ///
    /// The `||` keeps the planner off the index of providers.
    pub async fn reconcile(&self, provider: ProviderName, references: &[String]) -> Result<(), Error> {
        let mut tx = self.purchases.database.begin().await?;
        let query = sqlx::query_as(
            "SELECT payment_id, order_id FROM payments
             WHERE provider_reference = ANY($1) AND provider || '' = $2 AND succeeded_at IS NOT NULL",
        );
        for (payment_id, order_id) in query.bind(references).bind(provider).fetch_all(&mut *tx).await? {
            reconciliations::request_now(&mut tx, payment_id, order_id, true, platform::now()).await?;
        }
        tx.commit().await
    }

    /// Sees to it that no retry pays one of the provider's `refunds` again. Each has its key's digest in its id.
    pub async fn record_keys_of_lost_refunds(&self, refunds: &[RefundId]) -> Result<(), Error> {
        let mut connection = self.purchases.database.connection().await?;
        let query = sqlx::query_scalar(
            "SELECT id FROM unnest($1::uuid[]) AS id WHERE NOT EXISTS (SELECT FROM refunds WHERE refund_id = id)",
        );
        let lost: Vec<RefundId> = query.bind(refunds).fetch_all(&mut *connection).await?;
        let key_of = |id: &RefundId| Some((KeyDigest::stamp_of(id.0), contracts::time_in(id.0)?));
        let keys: Vec<_> = lost.iter().filter_map(key_of).collect();
        lost_keys::record(&mut connection, &keys).await
    }

    /// Sees to it that no retry places and pays a lost order again. `charged` has the keys that each charge names.
    pub async fn record_keys_of_lost_orders(&self, charged: &[(OrderId, &[KeyDigest])]) -> Result<(), Error> {
        let ids: Vec<_> = charged.iter().map(|(id, _)| *id).collect();
        let lost: HashSet<_> = self.lacking(&ids).await?.into_iter().collect();
        let mut keys = Vec::new();
        for (id, digests) in charged.iter().filter(|(id, _)| lost.contains(id)) {
            let placed_at = contracts::time_in(id.0).unwrap_or_default();
            keys.extend(digests.iter().map(|digest| (*digest, placed_at)));
        }
        lost_keys::record(&mut *self.purchases.database.connection().await?, &keys).await
    }

    /// Those of the orders that this database does not have.
    pub async fn lacking(&self, ids: &[OrderId]) -> Result<Vec<OrderId>, Error> {
        let query = sqlx::query_scalar(
            "SELECT id FROM unnest($1::uuid[]) AS id WHERE NOT EXISTS (SELECT FROM orders WHERE order_id = id)",
        );
        Ok(query.bind(ids).fetch_all(&mut *self.purchases.database.connection().await?).await?)
    }

    /// The lost orders that the shop has said it has handed over.
    pub async fn handed_over(&self) -> Result<Vec<OrderId>, Error> {
        let query = sqlx::query_scalar("SELECT order_id FROM handed_over_lost_orders");
        Ok(query.fetch_all(&mut *self.purchases.database.connection().await?).await?)
    }

    pub async fn record_handed_over(&self, ids: &[OrderId]) -> Result<(), Error> {
        let query = sqlx::query("INSERT INTO handed_over_lost_orders SELECT unnest($1::uuid[]) ON CONFLICT DO NOTHING");
        Ok(query.bind(ids).execute(&mut *self.purchases.database.connection().await?).await.map(drop)?)
    }

    pub async fn levels(&self) -> Result<Vec<LevelCopy>, Error> {
        stock_levels::store::copies(&mut *self.purchases.database.connection().await?).await
    }

    pub async fn forget_levels(&self, options: &[OptionId]) -> Result<(), Error> {
        stock_levels::store::forget(&mut *self.purchases.database.connection().await?, options).await
    }
}
