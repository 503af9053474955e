//! What the host service calls, in the transactions that place and change its orders.
//!
//! Those that take a transaction lock sales. Lock orders before calling them, and stock levels after.

use std::collections::BTreeSet;

use contracts::{CustomerId, OptionId, OrderLine, SaleId, Timestamp};
use db::{Error, Transaction, Writes};
use platform::http::Problem;
use sqlx::PgConnection;

pub use crate::rules::{Entry, Exchanged, Verdict};
use crate::{
    admission::{Admission, OutsideClaim},
    locked_sale::LockedSale,
    problems::problem_of,
    stock::{Levels, Stock},
    store,
};

/// A sale that some of the orders need, and what it knows of their options.
struct Gate {
    locked: LockedSale,
    /// For the sale's date.
    levels: Levels,
}

/// What the sales say to an order that they do not refuse outright.
#[derive(Debug, Default)]
pub struct Passage {
    pub admissions: Vec<Admission>,
    pub claims: Vec<OutsideClaim>,
    /// The options whose last units are promised to other buyers. If there is one, the order must be rejected as out of
    /// stock, and it has neither admissions nor claims.
    pub promised_away: Vec<OptionId>,
}

pub struct Entered {
    /// For each order.
    pub passages: Vec<Result<Passage, Problem>>,
    /// No sale and no shared stock concerns any of them.
    pub is_plain: bool,
}

/// A guard that stands for [`enter`], for `options` that share no stock. Each order then has the default passage.
pub fn require_no_sale(writes: &mut Writes, options: &[&str]) {
    store::sales::require_none_governing(writes, options);
}

/// Gives each order an admission from every sale that governs one of its options, or refuses it whole.
pub async fn enter(
    tx: &mut Transaction,
    stock: &dyn Stock,
    orders: &[Entry<'_>],
    now: Timestamp,
) -> Result<Entered, Error> {
    let ordered = BTreeSet::from_iter(orders.iter().flat_map(|order| order.lines).map(|line| &line.option_id));
    let mut options: Vec<_> = ordered.iter().map(|option| option.as_str()).collect();
    let sharing = stock.sharing_with(tx, &options).await?;
    options.extend(sharing.iter().map(OptionId::as_str));
    let restocked = orders.iter().filter_map(|order| order.exchanged).flat_map(|old| old.restocked);
    let restocked: BTreeSet<_> = restocked.map(|line| &line.option_id).collect();
    let is_named = |option: &&OptionId| ordered.contains(option) || restocked.contains(option);
    let named_sharers: Vec<_> = sharing.iter().filter(is_named).cloned().collect();

    let mut gates = Vec::new();
    for stored in store::sales::lock_governing(tx, &options, None).await? {
        gates.push(Gate::open(tx, LockedSale::new(stored), stock, orders, &named_sharers, now).await?);
    }
    let is_plain = gates.is_empty() && sharing.is_empty();
    let passages = orders.iter().map(|order| enter_one(&mut gates, *order, now)).collect();
    for gate in gates {
        gate.locked.save(tx, now).await?;
    }
    Ok(Entered { passages, is_plain })
}

impl Gate {
    async fn open(
        tx: &mut Transaction,
        mut locked: LockedSale,
        stock: &dyn Stock,
        orders: &[Entry<'_>],
        named_sharers: &[OptionId],
        now: Timestamp,
    ) -> Result<Self, Error> {
        let sale = &locked.sale;
        let is_here = |order: &&Entry| order.lines.iter().any(|line| sale.governs(&line.option_id, now));
        let here: Vec<_> = orders.iter().filter(is_here).copied().collect();
        let options = [&sale.terms.option_ids, named_sharers].concat();
        let levels = stock.levels(tx, &options, sale.terms.date, now).await?;

        let mut dates = Vec::new();
        for order in &here {
            let lines = sale.lines_of(*order, &levels, now).unwrap_or_default();
            dates.extend(lines.iter().filter_map(|line| Some((order.customer, line.counted_on?))));
        }
        let guessing = here.iter().filter(|order| order.access_code.is_some()).map(|order| order.customer);
        locked.load_places(tx, &here.iter().map(|order| order.customer).collect::<Vec<_>>()).await?;
        locked.load_daily_purchases(tx, &dates).await?;
        locked.load_guesses(tx, &guessing.collect::<Vec<_>>(), now).await?;
        Ok(Self { locked, levels })
    }
}

fn enter_one(gates: &mut [Gate], order: Entry, now: Timestamp) -> Result<Passage, Problem> {
    let mut admissions = Vec::new();
    for Gate { locked: LockedSale { sale, .. }, levels } in gates.iter_mut() {
        let lines = sale.lines_of(order, levels, now).map_err(|refused| problem_of(refused, &sale.sale_id))?;
        if !lines.is_empty() {
            admissions
                .push(sale.permit(order, lines, levels, now).map_err(|refused| problem_of(refused, &sale.sale_id))?);
        }
    }
    let (claims, promised_away) = claims_from_outside(gates, order, &admissions, now);
    if !promised_away.is_empty() {
        return Ok(Passage { promised_away, ..Passage::default() });
    }

    for Gate { locked: LockedSale { sale, .. }, .. } in gates {
        if let Some(admission) = admissions.iter().find(|admission| admission.sale_id == sale.sale_id) {
            sale.order(order.customer, admission);
        }
        if let Some(claim) = claims.iter().find(|claim| claim.sale_id == sale.sale_id) {
            sale.begin_claim(claim);
        }
    }
    Ok(Passage { admissions, claims, promised_away })
}

/// What the lines that have come through no queue take from the queues' stocks, and which of them may not.
fn claims_from_outside(
    gates: &[Gate],
    order: Entry,
    admissions: &[Admission],
    now: Timestamp,
) -> (Vec<OutsideClaim>, Vec<OptionId>) {
    let queued = || admissions.iter().filter(|admission| admission.is_claimed).flat_map(|admission| &admission.lines);
    let outside: Vec<_> =
        order.lines.iter().filter(|line| queued().all(|other| other.option_id != line.option_id)).collect();
    let with_turns = || gates.iter().filter(|gate| gate.locked.sale.terms.honours_turns(now));

    let mut claims = Vec::new();
    let mut promised_away = BTreeSet::new();
    for Gate { locked: LockedSale { sale, .. }, levels } in with_turns() {
        let Some(demand) = sale.demand_of(order, &outside, levels) else { continue };
        let elsewhere = sale.claims_of_rivals(with_turns().map(|gate| &gate.locked.sale), levels);
        promised_away.extend(sale.promised_among(&demand, levels, &elsewhere));
        claims.push(demand.claim);
    }
    (claims, promised_away.into_iter().collect())
}

/// What has just become of an order that was placed on an admission. Each thing is told once.
#[derive(Debug)]
pub struct OrderUpdate {
    pub customer: CustomerId,
    pub admission: Admission,
    /// If it has just come. Store the levels that came with it in the same transaction.
    pub verdict: Option<Verdict>,
    /// Units that no longer count against the customer's limit: they were returned, rejected or cancelled.
    pub given_up: Vec<OrderLine>,
    /// The order is an exchange, and has just been paid or has ended unpaid.
    pub ends_exchange: bool,
}

/// `answered` are the claims of the orders whose verdict has just come.
pub async fn settle(
    tx: &mut Transaction,
    updates: &[OrderUpdate],
    answered: &[OutsideClaim],
    now: Timestamp,
) -> Result<(), Error> {
    if updates.is_empty() && answered.is_empty() {
        return Ok(());
    }
    let mut ids = BTreeSet::from_iter(updates.iter().map(|update| update.admission.sale_id.as_str()));
    ids.extend(answered.iter().map(|claim| claim.sale_id.as_str()));
    for stored in store::sales::lock(tx, &ids.into_iter().collect::<Vec<_>>()).await? {
        let mut locked = LockedSale::new(stored);
        let here: Vec<_> = updates.iter().filter(|update| update.admission.sale_id == locked.sale.sale_id).collect();
        let mut customers = Vec::new();
        let mut dates = Vec::new();
        let recounted = here.iter().filter(|update| update.ends_exchange || !update.given_up.is_empty());
        for OrderUpdate { customer, admission, .. } in recounted {
            customers.push(customer);
            dates.extend(admission.lines.iter().filter_map(|line| Some((customer, line.counted_on?))));
        }
        locked.load_places(tx, &customers).await?;
        locked.load_daily_purchases(tx, &dates).await?;

        for OrderUpdate { customer, admission, verdict, given_up, ends_exchange } in here {
            if *ends_exchange {
                locked.sale.end_exchange(customer, admission);
            }
            locked.sale.given_up(customer, admission, given_up);
            if let Some(verdict) = verdict {
                locked.sale.answered(customer, admission, verdict, now);
            }
        }
        for claim in answered {
            if claim.sale_id == locked.sale.sale_id {
                locked.sale.end_claim(claim);
            }
        }
        locked.save(tx, now).await?;
    }
    Ok(())
}

/// Takes the customer out of every queue, and files what they have bought under `pseudonym`.
pub async fn forget(
    tx: &mut Transaction,
    customer: &CustomerId,
    pseudonym: &CustomerId,
    now: Timestamp,
) -> Result<(), Error> {
    for stored in store::sales::lock_with_customer(tx, customer).await? {
        let mut locked = LockedSale::new(stored);
        let sale_id = locked.sale.sale_id.clone();
        locked.load_places(tx, &[customer]).await?;
        locked.sale.leave(customer);
        locked.save(tx, now).await?;
        store::places::rename(tx, &sale_id, customer, pseudonym).await?;
    }
    Ok(())
}

/// A sale that can still sell, and whose limit counts something that the customer has bought.
pub async fn limiting(
    connection: &mut PgConnection,
    stock: &dyn Stock,
    customer: &CustomerId,
    now: Timestamp,
) -> Result<Option<SaleId>, Error> {
    let sales = store::sales::with_purchases_of(connection, customer, now.date_naive()).await?;
    for sale in sales.into_iter().map(|stored| stored.sale).filter(|sale| !sale.terms.is_closed(now)) {
        let terms = &sale.terms;
        let levels = stock.levels(connection, &terms.option_ids, terms.date, now).await?;
        if !terms.option_ids.iter().all(|option| levels.has_ended(option, terms.date)) {
            return Ok(Some(sale.sale_id));
        }
    }
    Ok(None)
}

/// The options that nobody can order, because their sale has closed.
pub async fn refused_among(
    connection: &mut PgConnection,
    options: &[OptionId],
    now: Timestamp,
) -> Result<Vec<OptionId>, Error> {
    let sales = store::sales::refusing(connection, options).await?;
    let closed = sales.into_iter().map(|stored| stored.sale).filter(|sale| sale.terms.is_closed(now));
    Ok(closed.flat_map(|sale| sale.refused_options).collect())
}
