//! Places orders, as many to a transaction as are waiting.

use std::{collections::HashMap, sync::Arc};

use contracts::{Lines, Order, OrderId, ReservationId};
use messaging::{Error, Trace, spans};
use opentelemetry::trace::SpanBuilder;
use platform::{
    BatchWork,
    http::Problem,
    idempotency::{self, Claim, Intent},
};
use uuid::Uuid;
use waiting_room::gate;

use super::{journal::Journal, rules::Saga, store};
use crate::Shop;

pub struct Intake(pub Arc<Shop>);

pub struct Request {
    pub intent: Intent,
    pub lines: Lines,
    pub trace: Trace,
}

pub struct Placed {
    pub order: Order,
    pub repeat: bool,
}

impl BatchWork for Intake {
    type Job = Request;
    type Answer = Placed;

    async fn run(&self, requests: &[Request]) -> Result<Vec<Result<Placed, Problem>>, Error> {
        let (shop, now) = (&self.0, platform::now());
        let ids = Vec::from_iter(requests.iter().map(|_| Uuid::now_v7()));
        let intents = Vec::from_iter(requests.iter().map(|request| &request.intent).zip(ids.iter().copied()));

        let mut spans = spans::Batch::new("intake batch", requests.len());
        let traces = Vec::from_iter(
            requests.iter().map(|request| spans.join(request.trace, || SpanBuilder::from_name("place order"))),
        );
        let mut tx = shop.database.begin().await?;
        let claims = idempotency::claim_all(&mut tx, &intents, now, now + shop.idempotency_ttl).await?;
        let new = Vec::from_iter((0..requests.len()).filter(|&index| claims[index] == Claim::New));
        let wanted =
            Vec::from_iter(new.iter().map(|&index| (&requests[index].intent.customer, &*requests[index].lines)));
        let entries = gate::enter(&mut tx, &wanted, now).await?;

        let (mut journal, mut outcomes, mut refused) = (Journal::new(now), HashMap::new(), Vec::new());
        for (index, entry) in new.into_iter().zip(entries) {
            let (request, id) = (&requests[index], ids[index]);
            let outcome = match entry {
                Ok(admission) => {
                    let (customer, reservation_id) = (request.intent.customer.clone(), ReservationId(Uuid::now_v7()));
                    let (mut saga, effects) =
                        Saga::place(OrderId(id), reservation_id, customer, &request.lines, shop.timing, now);
                    saga.admission = admission;
                    journal.record(&saga, effects, None, traces[index])?;
                    Ok(saga.order)
                }
                Err(problem) => {
                    refused.push(intents[index]);
                    Err(problem)
                }
            };
            outcomes.insert(id, outcome);
        }
        journal.write(shop, &mut tx).await?;
        idempotency::release(&mut tx, &refused).await?;

        let first_of = |claim: &Claim| if let Claim::Repeat(first) = claim { Some(OrderId(*first)) } else { None };
        let repeated = Vec::from_iter(claims.iter().filter_map(first_of));
        if !repeated.is_empty() {
            outcomes
                .extend(store::find(&mut tx, &repeated).await?.into_iter().map(|order| (order.order_id.0, Ok(order))));
        }
        tx.commit().await?;

        let answer = |(claim, id): (Claim, Uuid)| {
            let (first, repeat) = match claim {
                Claim::New => (id, false),
                Claim::Repeat(first) => (first, true),
                Claim::Reused => return Err(idempotency::reused()),
            };
            let outcome = outcomes.get(&first).ok_or_else(|| Problem::internal("a key names no order"))?;
            outcome.clone().map(|order| Placed { order, repeat })
        };
        Ok(claims.into_iter().zip(ids).map(answer).collect())
    }
}
