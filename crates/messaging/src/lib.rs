//! Messages between PostgreSQL and Kafka, with none lost.
//!
//! - To publish, call [`outbox::append`] with the [`Writes`] that make the message true, and run a [`Relay`].
//! - To consume, implement [`Handler`] and run a [`Consumer`]. Its offsets move only after its transaction commits.
//!
//! Both directions deliver at least once. [`processed`] drops the repeats.

mod consumer;
mod database;
pub mod dead_letters;
mod doorbell;
mod error;
mod kafka;
pub mod outbox;
pub mod processed;
mod relay;
pub mod spans;
mod trace;
mod writes;

pub use consumer::{Consumer, ConsumerStatus, Handler, Record, Refusal};
pub use database::{Connection, Database, Transaction, bounded};
pub use doorbell::{Doorbell, Doorbells};
pub use error::{Error, Fault};
pub use kafka::{Kafka, KafkaSettings, KafkaSetupError};
pub use relay::Relay;
pub use trace::Trace;
pub use writes::Writes;
