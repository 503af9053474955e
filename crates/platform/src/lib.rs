//! What every ordersaga service needs around its own rules.

pub mod auth;
mod batcher;
mod dead_letters;
mod health;
pub mod http;
pub mod idempotency;
mod service;
mod settings;
pub mod telemetry;
mod workers;

pub use batcher::{BatchWork, Batcher};
use chrono::SubsecRound;
use contracts::Timestamp;
pub use service::Service;
pub use settings::{Settings, parse_duration, parse_http_url};
pub use workers::{Pass, Workers, shutdown_signal};

/// The present, as precise as PostgreSQL stores it, so that a time reads back as it was first answered.
pub fn now() -> Timestamp {
    chrono::Utc::now().trunc_subsecs(6)
}
