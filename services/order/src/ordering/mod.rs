//! An order's life apart from its money: placing it, inventory's replies, its deadlines, and what people do with it.

mod exchanges;
mod history;
mod http;
mod intake;
pub(crate) mod metadata;
mod order_limit;
mod pending;
mod replies;
mod shown;
mod timers;
mod unanswered;
mod waiters;

use std::{sync::Arc, time::Duration};

use contracts::Topic;
use platform::{Batcher, Service};
use utoipa_axum::router::OpenApiRouter;

pub use self::timers::{HoldExpiry, Resender};
pub(crate) use self::{
    http::{PlaceLine, checked_hold_end, checked_lines, checked_reference},
    shown::{ShownOrder, shown_to},
};
use self::{intake::Intake, order_limit::OrderLimit, pending::PendingOrders, replies::Replies, waiters::Waiters};
use crate::{
    purchase::{Purchases, Requests},
    settings::Settings,
};

const TICK: Duration = Duration::from_millis(500);
const UPKEEP_INTERVAL: Duration = Duration::from_secs(2);

/// What the routes share.
struct Ordering {
    purchases: Arc<Purchases>,
    requests: Requests,
    intake: Batcher<Intake>,
    order_limit: Arc<OrderLimit>,
    waiters: Arc<Waiters>,
}

/// Starts the consumer and the jobs, and returns the routes.
pub(crate) fn start(
    service: &mut Service,
    settings: &Settings,
    purchases: Arc<Purchases>,
    requests: Requests,
) -> OpenApiRouter {
    let waiters = Arc::new(Waiters::new(service.wakeups.add("orders"), service.workers.draining.clone()));
    service.workers.spawn("waiters", waiters.clone().watch(service.database.clone()));
    let pending = PendingOrders::default();
    let replies = Replies::new(purchases.clone(), waiters.clone(), pending.clone());
    service.consume(&[Topic::INVENTORY_REPLY, Topic::INVENTORY_STOCK], replies);

    let order_limit = Arc::new(OrderLimit::new(settings.max_lines_per_minute));
    service.schedule("hold expiry", TICK, HoldExpiry(purchases.clone()));
    service.schedule("resender", TICK, Resender(purchases.clone()));
    service.every("unanswered commands", UPKEEP_INTERVAL, service.database.clone(), unanswered::watch);
    service.every("order limit", UPKEEP_INTERVAL, order_limit.clone(), OrderLimit::tidy);

    let intake = Intake::new(purchases.clone(), waiters.clone(), pending);
    let intake = Batcher::start(&mut service.workers, "intake", intake, settings.common.max_batch);

    http::routes().with_state(Arc::new(Ordering { purchases, requests, intake, order_limit, waiters }))
}
