//! PostgreSQL and Apache Kafka on this machine, for `ordersaga up` and for the tests.
//!
//! Both servers listen on loopback only, unless Kafka is given an [`OutsideListener`], and keep their data between
//! starts. They run as child processes or as containers, and neither outlive this process. Nothing here belongs to
//! the caller's tokio runtime, so [`Servers`] may be started on one runtime and used from others.

mod container;
mod error;
mod folder;
mod host;
mod kafka;
mod ports;
mod postgres;
mod process;
mod programs;
mod progress;
mod runner;
mod servers;
mod wait;

pub use error::Error;
pub use folder::DataFolder;
pub use kafka::{Address, Custom, Kafka, OutsideListener};
pub use nix::sys::signal::Signal;
pub use ports::{free_port, require_free_port};
pub use postgres::Postgres;
pub use process::Child;
pub use servers::{Options, Servers};
