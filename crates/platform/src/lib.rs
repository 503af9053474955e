//! What every ordersaga service needs around its own rules.

pub mod auth;
mod batcher;
mod clock;
pub mod codes;
pub mod continuity;
mod dead_letters;
pub mod formulas;
mod health;
pub mod http;
pub mod idempotency;
pub mod jobs;
pub mod lost_keys;
mod messaging_jobs;
mod parse;
mod problem;
mod problem_fields;
mod request_trace;
mod schema;
mod service;
mod settings;
pub mod tables;
pub mod telemetry;
pub mod text;
pub mod troubles;
mod workers;

pub use batcher::{BatchWork, Batcher};
pub use clock::{Clock, Outage, new_id, now};
pub use parse::{parse_duration, parse_http_url};
pub use schema::{Schema, migrations};
pub use service::Service;
pub use settings::Settings;
pub use workers::{Workers, shutdown_signal};
