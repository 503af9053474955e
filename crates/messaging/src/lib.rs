//! Messages between PostgreSQL and Kafka, with none lost.
//!
//! - To publish, call [`outbox::append`] with the [`Writes`] that make the message true, and run a [`Relay`].
//! - To consume, implement [`Handler`] and run a [`Consumer`]. Its offsets move only after its transaction commits.
//!
//! Both directions deliver at least once. [`processed`] drops the repeats.
//!
//! What cannot go on now steps aside, so that it holds up nothing else: see [`deferred`], [`parked`] and [`leftovers`].
//! A service brings those back from time to time, as `platform` does with a job for each.

mod consumer;
mod database;
pub mod dead_letters;
pub mod deferred;
mod ends;
mod event_topic;
mod handover;
mod kafka;
pub mod leftovers;
mod marks;
pub mod outbox;
mod outgoing;
pub mod parked;
pub mod processed;
mod record;
mod relay;
pub mod spans;
mod trace;

pub use consumer::{Consumer, ConsumerStatus, Handler, Refusal, Screen, Screened};
pub use database::{Database, migrations};
// So that a service needs no other crate to use this one.
pub use db::{Connection, Error, Fault, Transaction, Wakeup, Wakeups, Writes, bounded};
pub use ends::Ends;
pub use event_topic::EventTopic;
pub use kafka::{Kafka, KafkaSettings, KafkaSetupError};
pub use marks::LatestMarks;
pub use record::Record;
pub use relay::Relay;
pub use trace::Trace;
