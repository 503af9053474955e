//! PostgreSQL for every crate that has tables: connections and transactions that cannot hang, writes that travel
//! together, migrations, and ways to wake a worker when there is work for it.

mod address;
mod api_roles;
mod backoff;
mod columns;
mod connection;
mod database;
mod error;
mod failover;
mod full_disk;
mod hosts;
mod isolation;
mod locks;
mod migrations;
mod pooler;
mod remembered;
mod shortcut;
mod signals;
mod space;
mod spares;
mod stamp;
mod tls;
mod transaction;
mod url_options;
mod wakeups;
mod writes;

pub use address::Address;
pub use api_roles::warn_if_exposed;
pub use backoff::Backoff;
pub use columns::Columns;
pub use connection::Connection;
pub use database::{Database, PoolUsage, bounded};
pub use error::{Error, Fault};
pub use hosts::default_pool_size;
pub use isolation::{FULLY_ISOLATED, Part, isolate};
pub use locks::{Contended, retry_contended};
pub use migrations::Migrations;
pub use remembered::Remembered;
pub use shortcut::Shortcut;
pub use signals::Signals;
pub use stamp::Stamp;
pub use transaction::Transaction;
pub use url_options::InvalidAddress;
pub use wakeups::{Wakeup, Wakeups};
pub use writes::Writes;
