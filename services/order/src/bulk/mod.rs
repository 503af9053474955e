//! Bulk actions: cancelling many orders, or extending their holds.
//!
//! Each step is one transaction, in which the change to an order and the action's progress commit together. So any
//! replica can go on wherever another has stopped.

mod failures;
mod finding;
mod http;
mod named;
mod refunds;
mod rules;
mod steps;
mod store;
mod view;

use std::{sync::Arc, time::Duration};

use db::{Database, Error};
use platform::Service;
use utoipa_axum::router::OpenApiRouter;

pub use self::failures::{OpenFailure, open_failures};
use crate::{purchase::Purchases, stock_levels::closings};

const TICK: Duration = Duration::from_millis(500);

/// Starts the jobs, and returns the routes.
pub fn start(service: &mut Service, purchases: Arc<Purchases>) -> OpenApiRouter {
    service.schedule(closings::JOB, TICK, finding::Finder(purchases.clone()));
    service.schedule(steps::JOB, TICK, steps::Steps(purchases.clone()));
    service.every("bulk action gauges", Duration::from_secs(2), service.database.clone(), publish_gauges);
    http::routes().with_state(purchases)
}

async fn publish_gauges(database: Database) -> Result<(), Error> {
    let running = store::running(&mut *database.connection().await?).await?;
    let age = running.first().map_or(0.0, |oldest| (platform::now() - oldest.created_at).as_seconds_f64());
    metrics::gauge!("ordersaga_bulk_action_age_seconds").set(age);
    Ok(())
}
