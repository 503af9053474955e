//! The steps of a repair, while the shop is halted.
//!
//! Services that are running still lock rows for a moment, so a step that meets a lock is tried again.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
};

use anyhow::bail;
use contracts::{Money, OrderId, facts::StockFacts};
use db::{Database, retry_contended};
use inventory::repair::Rebuilt;
use order::{
    purchase::{Evidence, FoundCharge, FoundRefund, Purchase},
    repair::{LostTimes, Repair},
};
use uuid::Uuid;

use super::{
    PAGE,
    lost_orders::{self, Decisions},
    report::Report,
};
use crate::provider_lists::{Activity, Charge, OwnRefund};

type Charges = HashMap<OrderId, Vec<FoundCharge>>;
type Refunds = HashMap<String, Vec<FoundRefund>>;

pub async fn mend(
    orders: &Database,
    inventory: &Database,
    activities: Vec<Activity>,
    decisions: &Decisions,
) -> anyhow::Result<Report> {
    let repair = Repair::new(orders.clone());
    let mut report = Report::default();
    for activity in &activities {
        record_lost_keys(&repair, activity).await?;
    }
    let lost_times = LostTimes::read(&mut *orders.connection().await?).await?;
    let mut charges = charges_by_order(&activities, &lost_times.unrepaired());
    let maybe_lost = orders_that_may_be_lost(&activities, &lost_times);
    let refunds = refunds_by_charge(&activities);
    let mut wanted = mend_orders(&repair, inventory, &mut charges, &refunds, &mut report).await?;
    report.reservations_mended = wanted.len();
    for activity in activities {
        let reversed: Vec<_> = activity.reversed.into_iter().collect();
        retry_contended(|| repair.reconcile(activity.provider, &reversed)).await?;
    }
    wanted.extend(lost_orders::settle(&repair, inventory, charges, &maybe_lost, decisions, &mut report).await?);

    let levels = repair.levels().await?;
    match retry_contended(|| inventory::repair::rebuild(inventory, &wanted, &levels)).await? {
        Rebuilt::Done(findings) => report.stock = findings,
        Rebuilt::LacksOptions(options) => {
            let options: Vec<_> = options.iter().map(ToString::to_string).collect();
            bail!(
                "orders or sharers need these options, which inventory has lost: {}. Make each again with its PUT or your import, \
                 and run this again. It will put their counts right",
                options.join(", ")
            );
        }
    }
    let lost_options: Vec<_> = report.stock.lost.iter().cloned().collect();
    repair.forget_levels(&lost_options).await?;
    Ok(report)
}

async fn record_lost_keys(repair: &Repair, activity: &Activity) -> Result<(), db::Error> {
    let refund_ids: Vec<_> = activity.refunds.iter().map(|refund| refund.refund_id).collect();
    repair.record_keys_of_lost_refunds(&refund_ids).await?;
    let keys: Vec<_> =
        activity.charges.values().filter_map(|charge| Some((charge.order_id?, &charge.keys[..]))).collect();
    repair.record_keys_of_lost_orders(&keys).await
}

/// Any other that a charge names, and that neither database has, is another system's.
fn orders_that_may_be_lost(activities: &[Activity], lost_times: &LostTimes) -> HashSet<OrderId> {
    let charges = activities.iter().flat_map(|activity| activity.charges.values());
    let may_be_ours = |charge: &&Charge| charge.has_our_mark || lost_times.contain(charge.made_at);
    charges.filter(may_be_ours).filter_map(|charge| charge.order_id).collect()
}

fn charges_by_order(activities: &[Activity], unrepaired: &LostTimes) -> Charges {
    let mut found = Charges::new();
    for activity in activities {
        let listed = activity.charges.iter();
        for (order_id, charge) in
            listed.filter_map(|(reference, charge)| with_order(activity, reference, charge, unrepaired))
        {
            found.entry(order_id).or_default().push(charge);
        }
    }
    for of_order in found.values_mut() {
        of_order.sort_by_key(|charge| Reverse((charge.held, charge.payment_id)));
    }
    found
}

fn refunds_by_charge(activities: &[Activity]) -> Refunds {
    let mut found = Refunds::new();
    for OwnRefund { refund_id, reference, charge_reference } in activities.iter().flat_map(|activity| &activity.refunds)
    {
        let refund = FoundRefund { refund_id: *refund_id, reference: reference.clone() };
        found.entry(charge_reference.clone()).or_default().push(refund);
    }
    found
}

/// `None` for a charge that names no order.
fn with_order(
    activity: &Activity,
    reference: &str,
    charge: &Charge,
    unrepaired: &LostTimes,
) -> Option<(OrderId, FoundCharge)> {
    let currency = charge.currency.parse().ok()?;
    let held = activity.in_minor_units(charge.amount - charge.refunded, currency);
    let found = FoundCharge {
        payment_id: charge.payment_id,
        provider: activity.provider,
        reference: reference.to_owned(),
        provider_order_id: charge.provider_order_id.clone(),
        method: charge.method.clone(),
        amount: Money { amount: activity.in_minor_units(charge.amount, currency)?, currency },
        held: if charge.has_succeeded { held } else { None },
        has_our_mark: charge.has_our_mark,
        is_from_lost_time: unrepaired.contain(charge.made_at),
    };
    Some((charge.order_id?, found))
}

/// Takes each order's `charges` out. Returns what the orders say whose reservation says something else.
async fn mend_orders(
    repair: &Repair,
    inventory: &Database,
    charges: &mut Charges,
    refunds: &Refunds,
    report: &mut Report,
) -> anyhow::Result<Vec<StockFacts>> {
    let mut wanted = Vec::new();
    // What has become of such an order depends on the new one, which comes later by id.
    let mut with_open_exchange = Vec::new();
    let mut after = OrderId(Uuid::nil());
    loop {
        let page = repair.page(after, PAGE).await?;
        let Some(last) = page.last() else { break };
        after = last.order().id();
        let (waiting, ready): (Vec<_>, _) =
            page.into_iter().partition(|purchase| purchase.order().open_exchange().is_some());
        with_open_exchange.extend(waiting.iter().map(|purchase| purchase.order().id()));
        wanted.extend(mend_each(repair, inventory, ready, charges, refunds, report).await?);
    }
    for ids in with_open_exchange.chunks(PAGE as usize) {
        wanted.extend(mend_each(repair, inventory, repair.read(ids).await?, charges, refunds, report).await?);
    }
    Ok(wanted)
}

async fn mend_each(
    repair: &Repair,
    inventory: &Database,
    purchases: Vec<Purchase>,
    charges: &mut Charges,
    refunds: &Refunds,
    report: &mut Report,
) -> anyhow::Result<Vec<StockFacts>> {
    let ids: Vec<_> = purchases.iter().map(|purchase| purchase.stock_facts().reservation_id).collect();
    let reservations = inventory::repair::facts_of(inventory, &ids).await?;
    let reservations: HashMap<_, _> = reservations.iter().map(|facts| (facts.order_id, facts)).collect();

    let mut wanted = Vec::new();
    for purchase in purchases {
        let id = purchase.order().id();
        let reserved = reservations.get(&id).copied();
        let charges = charges.remove(&id).unwrap_or_default();
        let evidence = Evidence { reserved, charges: &charges, refunds };
        let mended = repair.mend(purchase, evidence).await?;
        report.orders_mended += usize::from(mended.has_changed);
        report.doubts.extend(mended.doubts.iter().map(|doubt| (id, *doubt)));
        report.unproven.extend(mended.unproven.into_iter().map(|charge| (id, charge)));
        let facts = mended.facts;
        let says_nothing = facts.verdict.is_none() && facts.restores.is_empty();
        if !reserved.map_or(says_nothing, |reserved| facts.agrees_with(reserved)) {
            wanted.push(facts);
        }
    }
    Ok(wanted)
}
