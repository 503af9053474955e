//! Places orders, as many to a transaction as are waiting.

use std::{collections::HashMap, sync::Arc};

use chrono::NaiveDate;
use contracts::{CustomerId, OptionId, Order, OrderId, OrderLines, ReservationId, Timestamp};
use db::{Error, Remembered, Shortcut};
use itertools::Itertools;
use messaging::{Trace, spans};
use opentelemetry::trace::SpanBuilder;
use platform::{
    BatchWork,
    codes::Code,
    http::Problem,
    idempotency::{self, KeyClaim, KeyedRequest},
    lost_keys,
};
use uuid::Uuid;
use waiting_room::gate::{self, Entry, Passage};

use super::{metadata, pending::PendingOrders, waiters::Waiters};
use crate::{
    charges::ChargeTerms,
    purchase::{Journal, Metadata, NewOrder, Origin, Purchases, store::orders},
    stock_levels::{self, KnownLevels},
};

const MOST_GATED_OPTIONS: usize = 4096;
/// So many orders that wait for inventory keep the later stages busy while the next batch gathers.
const CROWD: usize = 200;

pub struct Intake {
    purchases: Arc<Purchases>,
    waiters: Arc<Waiters>,
    pending: PendingOrders,
    shortcut: Shortcut,
    /// The options whose last batch has met a sale or a shared stock. The shortcut would only fail for them.
    gated: Remembered<OptionId, ()>,
}

pub struct OrderRequest {
    pub keyed: KeyedRequest,
    pub lines: OrderLines,
    pub date: Option<NaiveDate>,
    pub access_code: Option<Code>,
    pub metadata: Metadata,
    pub charges: Option<Vec<ChargeTerms>>,
    pub reference: Option<String>,
    /// The member of staff who places it with `override`.
    pub overridden_by: Option<CustomerId>,
    pub trace: Trace,
}

impl OrderRequest {
    pub fn weight(&self) -> usize {
        metadata::weight(self.lines.len() + self.charges.as_ref().map_or(0, Vec::len), &self.metadata)
    }

    fn entry(&self) -> Entry<'_> {
        let access_code = self.access_code.as_ref();
        Entry {
            customer: &self.keyed.customer,
            lines: &self.lines,
            date: self.date,
            access_code,
            is_override: self.overridden_by.is_some(),
            exchanged: None,
        }
    }

    fn new_order(&self, id: Uuid, passage: Passage) -> NewOrder<'_> {
        let customer = self.keyed.customer.clone();
        NewOrder {
            date: self.date,
            passage,
            metadata: self.metadata.clone(),
            charges: self.charges.clone(),
            reference: self.reference.clone(),
            is_override: self.overridden_by.is_some(),
            ..NewOrder::of(OrderId(id), ReservationId(platform::new_id()), customer, &self.lines)
        }
    }
}

pub struct Placed {
    pub order: Order,
    pub repeat: bool,
}

/// By the id that a request's key was claimed for.
type Outcomes = HashMap<Uuid, Result<Order, Problem>>;

impl BatchWork for Intake {
    type Request = Arc<OrderRequest>;
    type Answer = Placed;

    fn weight_of(request: &Self::Request) -> usize {
        request.weight()
    }

    fn may_gather(&self) -> bool {
        self.waiters.count() >= CROWD
    }

    /// It stands for the option's sale.
    fn subject_of(request: &Self::Request) -> &str {
        request.lines[0].option_id.as_str()
    }

    /// Only the claim of an idempotency key can lose a race here, and very seldom an order's code.
    fn problem_of(error: Error) -> Problem {
        if matches!(error, Error::Raced) { idempotency::problem_of(error) } else { error.into() }
    }

    async fn run(&self, requests: &[&Self::Request]) -> Result<Vec<Result<Placed, Problem>>, Error> {
        let now = platform::now();
        let mut spans = spans::Batch::new("intake batch", requests.len());
        let mut members = Vec::with_capacity(requests.len());
        for request in requests {
            let trace = spans.join(request.trace, || SpanBuilder::from_name("place order"));
            members.push(Member { request, id: platform::new_id(), trace });
        }
        match self.place_unchecked(&members, now).await? {
            Some(orders) => Ok(orders.into_iter().map(|order| Ok(Placed { order, repeat: false })).collect()),
            None => self.place_under_locks(&members, now).await,
        }
    }
}

/// A request in its batch.
struct Member<'a> {
    request: &'a OrderRequest,
    /// Of the order that it would make.
    id: Uuid,
    trace: Trace,
}

impl Intake {
    pub fn new(purchases: Arc<Purchases>, waiters: Arc<Waiters>, pending: PendingOrders) -> Self {
        let gated = Remembered::up_to(MOST_GATED_OPTIONS);
        Self { purchases, waiters, pending, shortcut: Shortcut::default(), gated }
    }

    /// Takes it that each key is new, and that no sale has a say. `None` if that is not so.
    async fn place_unchecked(&self, members: &[Member<'_>], now: Timestamp) -> Result<Option<Vec<Order>>, Error> {
        let purchases = &self.purchases;
        let keys = keys_of(members);
        let options = options_of(members);
        let is_gated = options.iter().any(|option| self.gated.contains(option));
        if is_gated || !self.shortcut.is_worth_trying() || !idempotency::are_distinct(&keys) {
            return Ok(None);
        }
        let mut connection = purchases.database.connection().await?;
        purchases.continuity.standing(&mut connection).await?.require_not_halted()?;

        let mut journal = Journal::new(purchases, now);
        let options: Vec<_> = options.into_iter().map(OptionId::as_str).collect();
        stock_levels::store::require_unshared(&mut journal.writes, &options);
        gate::require_no_sale(&mut journal.writes, &options);
        idempotency::require_new(&mut journal.writes, &keys, now, purchases.idempotency_ttl);
        let orders = self.place(&mut journal, members.iter().map(|member| (member, Passage::default())))?;
        let writes = journal.into_writes(&mut connection).await?;
        Ok(self.shortcut.commit(&purchases.database, connection, writes).await?.then_some(orders))
    }

    async fn place_under_locks(
        &self,
        members: &[Member<'_>],
        now: Timestamp,
    ) -> Result<Vec<Result<Placed, Problem>>, Error> {
        let purchases = &self.purchases;
        let mut tx = purchases.database.begin().await?;
        // An order may be placed while the database is being checked, since it waits for inventory anyway.
        purchases.continuity.standing(&mut tx).await?.require_not_halted()?;
        let claims = idempotency::claim_all(&mut tx, &keys_of(members), now, purchases.idempotency_ttl).await;
        let claims = claims.map_err(|error| if error.is_lock_timeout() { Error::Raced } else { error })?;
        let claimed = members.iter().zip(&claims);
        let new: Vec<_> = claimed.filter(|(_, claim)| **claim == KeyClaim::New).map(|(member, _)| member).collect();
        let wanted: Vec<_> = new.iter().map(|member| member.request.entry()).collect();
        let entered = gate::enter(&mut tx, &KnownLevels, &wanted, now).await?;
        self.note_gates(options_of(new.iter().copied()), entered.is_plain);

        let mut outcomes = Outcomes::new();
        let mut admitted = Vec::new();
        let mut refused = Vec::new();
        for (member, passage) in new.into_iter().zip(entered.passages) {
            match passage {
                Ok(passage) => admitted.push((member, passage)),
                Err(problem) => {
                    refused.push(member);
                    outcomes.insert(member.id, Err(problem));
                }
            }
        }
        let mut journal = Journal::new(purchases, now);
        let mut orders = self.place(&mut journal, admitted)?;
        journal.save(&mut tx).await?;
        idempotency::release(&mut tx, &keys_of(refused)).await?;

        let repeated: Vec<_> = claims.iter().filter_map(first_order_of).collect();
        orders.extend(orders::views(&mut tx, &repeated).await?);
        tx.commit().await?;
        outcomes.extend(orders.into_iter().map(|order| (order.order_id.0, Ok(order))));
        Ok(claims.into_iter().zip(members).map(|(claim, member)| answer(claim, member.id, &outcomes)).collect())
    }

    fn place<'m>(
        &self,
        journal: &mut Journal<'_>,
        admitted: impl IntoIterator<Item = (&'m Member<'m>, Passage)>,
    ) -> Result<Vec<Order>, Error> {
        let mut orders = Vec::new();
        let mut to_remember = Vec::new();
        for (Member { request, id, trace }, passage) in admitted {
            let origin = Origin { actor: request.overridden_by.as_ref(), trace: *trace };
            let purchase = journal.place(request.new_order(*id, passage), origin)?;
            orders.push(purchase.view());
            // A large order would take too much room, and the reply to one in a sale needs that sale's lock.
            if request.weight() == 1 && !purchase.order().concerns_a_sale() {
                to_remember.push(purchase.clone());
            }
        }
        self.pending.remember(&mut journal.writes, to_remember);
        Ok(orders)
    }

    fn note_gates(&self, options: Vec<&OptionId>, is_plain: bool) {
        if is_plain {
            for option in options {
                self.gated.take(option);
            }
        } else {
            self.gated.insert_all(options.into_iter().map(|option| (option.clone(), ())));
        }
    }
}

fn keys_of<'m>(members: impl IntoIterator<Item = &'m Member<'m>>) -> Vec<(&'m KeyedRequest, Uuid)> {
    members.into_iter().map(|member| (&member.request.keyed, member.id)).collect()
}

fn options_of<'m>(members: impl IntoIterator<Item = &'m Member<'m>>) -> Vec<&'m OptionId> {
    members.into_iter().flat_map(|member| member.request.lines.iter()).map(|line| &line.option_id).unique().collect()
}

fn first_order_of(claim: &KeyClaim) -> Option<OrderId> {
    match claim {
        KeyClaim::Repeat(first) => Some(OrderId(*first)),
        KeyClaim::New | KeyClaim::Reused | KeyClaim::Lost => None,
    }
}

fn answer(claim: KeyClaim, own_id: Uuid, outcomes: &Outcomes) -> Result<Placed, Problem> {
    let id = match claim {
        KeyClaim::New => own_id,
        KeyClaim::Repeat(first) => first,
        KeyClaim::Reused => return Err(idempotency::reused()),
        KeyClaim::Lost => return Err(lost_keys::problem()),
    };
    // An unpaid order can be pruned before its key expires, if IDEMPOTENCY_TTL has been shortened since.
    let outcome = outcomes.get(&id).ok_or_else(|| Problem::not_found("order"))?;
    Ok(Placed { order: outcome.clone()?, repeat: claim != KeyClaim::New })
}
