//! Places orders, as many to a transaction as are waiting.

use std::{collections::HashMap, sync::Arc};

use contracts::{Lines, Order, OrderId, ReservationId};
use messaging::{Error, Trace};
use platform::{
    BatchWork,
    http::Problem,
    idempotency::{self, Claim, Intent},
};
use uuid::Uuid;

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

        let mut tx = shop.database.begin().await?;
        let claims = idempotency::claim_all(&mut tx, &intents, now, now + shop.idempotency_ttl).await?;
        let (mut journal, mut orders, mut repeated) = (Journal::new(now), HashMap::new(), Vec::new());
        for ((request, claim), id) in requests.iter().zip(&claims).zip(&ids) {
            match claim {
                Claim::New => {
                    let (order_id, reservation_id) = (OrderId(*id), ReservationId(Uuid::now_v7()));
                    let customer = request.intent.customer.clone();
                    let (saga, effects) =
                        Saga::place(order_id, reservation_id, customer, &request.lines, shop.timing, now);
                    journal.record(&saga, effects, None, request.trace)?;
                    orders.insert(*id, saga.order);
                }
                Claim::Repeat(first) => repeated.push(OrderId(*first)),
                Claim::Reused => {}
            }
        }
        journal.write(shop, &mut tx).await?;
        let earlier = if repeated.is_empty() { Vec::new() } else { store::find(&mut tx, &repeated).await? };
        tx.commit().await?;

        let earlier: HashMap<_, _> = earlier.into_iter().map(|order| (order.order_id.0, order)).collect();
        let answer = |(claim, id): (Claim, Uuid)| {
            let (order, repeat) = match claim {
                Claim::New => (orders.remove(&id), false),
                Claim::Repeat(first) => (earlier.get(&first).cloned(), true),
                Claim::Reused => return Err(idempotency::reused()),
            };
            order.map(|order| Placed { order, repeat }).ok_or_else(|| Problem::internal("a key names no order"))
        };
        Ok(claims.into_iter().zip(ids).map(answer).collect())
    }
}
