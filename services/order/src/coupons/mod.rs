//! Coupon policies, and the coupons issued under them.
//!
//! Whether a customer already has a coupon is decided by the constraint `one_coupon_per_scope`, never by looking
//! first. Only the coupons that were really inserted are then taken from the policy's total.

mod http;
pub mod rules;
pub(crate) mod store;

use std::{collections::BTreeMap, sync::Arc};

use contracts::{CouponId, CustomerId, Money, PolicyId, Timestamp};
use messaging::Error;
use platform::{BatchWork, Batcher, Workers, http::Problem};
use sqlx::PgConnection;
use utoipa_axum::router::OpenApiRouter;
use uuid::Uuid;

use self::{
    rules::{Policy, Terms, Unusable},
    store::NewCoupon,
};
use crate::Shop;

pub(crate) fn start(shop: &Arc<Shop>, workers: &mut Workers) -> OpenApiRouter {
    http::routes(shop.clone(), Batcher::start(workers, "coupon issuer", Issuer(shop.clone()), shop.max_batch))
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub policy_id: PolicyId,
    pub customer_id: CustomerId,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Issue {
    Issued(CouponId, Terms),
    AlreadyIssued(CouponId),
    Exhausted,
    NotActive,
    NoSuchPolicy,
}

/// Answers each claim, first come first served. `tx` must be in a transaction.
pub async fn issue(tx: &mut PgConnection, claims: &[Claim], now: Timestamp) -> Result<Vec<Issue>, Error> {
    let policies =
        store::pin_policies(tx, &Vec::from_iter(claims.iter().map(|claim| claim.policy_id.as_str()))).await?;
    let scopes: BTreeMap<_, _> = policies.iter().filter_map(|(id, policy)| Some((id, policy.scope(now)?))).collect();
    // Sorted, because two transactions that insert the same keys in different orders deadlock.
    let mut wanted = BTreeMap::new();
    for (index, Claim { policy_id, customer_id }) in claims.iter().enumerate() {
        if let Some(scope) = scopes.get(policy_id) {
            let (coupon_id, policy) = (CouponId(Uuid::now_v7()), &policies[policy_id]);
            let coupon = NewCoupon { coupon_id, customer_id, policy_id, scope, policy };
            wanted.entry((customer_id, policy_id)).or_insert((index, coupon));
        }
    }
    let coupons = Vec::from_iter(wanted.values().map(|(_, coupon)| coupon));
    let inserted = store::insert_unless_issued(tx, &coupons, now).await?;
    let (mut new, repeats): (Vec<_>, Vec<_>) =
        wanted.values().partition(|(_, coupon)| inserted.contains(&coupon.coupon_id));
    let repeats = Vec::from_iter(repeats.into_iter().map(|(_, coupon)| coupon));
    let mut owned = store::find_issued(tx, &repeats).await?;

    new.sort_by_key(|(index, coupon)| (coupon.policy_id, *index));
    let mut surplus = Vec::new();
    for of_policy in new.chunk_by(|(_, a), (_, b)| a.policy_id == b.policy_id) {
        let granted = store::take_up_to(tx, of_policy[0].1.policy_id, of_policy.len()).await?;
        surplus.extend(of_policy[granted..].iter().map(|(_, coupon)| coupon.coupon_id));
        for (_, coupon) in &of_policy[..granted] {
            owned.insert((coupon.customer_id.clone(), coupon.policy_id.clone()), coupon.coupon_id);
        }
    }
    store::delete(tx, &surplus).await?;

    let answer = |(index, Claim { policy_id, customer_id }): (usize, &Claim)| {
        let Some((first, coupon)) = wanted.get(&(customer_id, policy_id)) else {
            return if policies.contains_key(policy_id) { Issue::NotActive } else { Issue::NoSuchPolicy };
        };
        match owned.get(&(customer_id.clone(), policy_id.clone())) {
            Some(&id) if id == coupon.coupon_id && index == *first => Issue::Issued(id, coupon.policy.terms),
            Some(&id) => Issue::AlreadyIssued(id),
            None => Issue::Exhausted,
        }
    };
    Ok(claims.iter().enumerate().map(answer).collect())
}

struct Issuer(Arc<Shop>);

impl BatchWork for Issuer {
    type Job = Claim;
    type Answer = Issue;

    async fn run(&self, claims: &[Claim]) -> Result<Vec<Result<Issue, Problem>>, Error> {
        let mut tx = self.0.database.begin().await?;
        let issues = issue(&mut tx, claims, platform::now()).await?;
        tx.commit().await?;
        Ok(issues.into_iter().map(Ok).collect())
    }
}

/// Creates or replaces a policy. Returns it with its count of coupons, and whether it is new.
async fn put_policy(shop: &Shop, id: &PolicyId, wanted: Policy) -> Result<(Policy, bool), Problem> {
    let mut tx = shop.database.begin().await?;
    let existing = store::lock_policy(&mut tx, id).await?;
    let issued = existing.as_ref().map_or(0, |old| old.issued);
    if issued > 0 && existing.as_ref().is_some_and(|old| old.once_per.strategy() != wanted.once_per.strategy()) {
        return Err(Problem::conflict("strategy_fixed", "Coupons have been issued, so the strategy cannot change."));
    }
    if wanted.total_quantity.is_some_and(|total| total < issued) {
        let problem = Problem::conflict("total_below_issued", "More coupons than totalQuantity have been issued.");
        return Err(problem.with("issued", issued));
    }
    store::save_policy(&mut tx, id, &wanted).await?;
    tx.commit().await?;
    Ok((Policy { issued, ..wanted }, existing.is_none()))
}

/// What the customer's coupon takes off `total`, if it can be used now.
pub(crate) async fn discount(
    connection: &mut PgConnection,
    id: CouponId,
    customer: &CustomerId,
    total: Money,
    now: Timestamp,
) -> Result<Money, Problem> {
    let off = match store::find(connection, id, customer).await? {
        None => Err(Unusable::Unknown),
        Some(coupon) if coupon.payment_status.is_some() => Err(Unusable::Taken),
        Some(coupon) => coupon.terms.discount_on(total, now),
    };
    off.map_err(|why| Problem::conflict("coupon_not_usable", why.to_string()))
}
