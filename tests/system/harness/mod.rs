//! A [`World`] is one shop for one test: its own databases, topics and processes, on servers that all tests share.

mod call;
mod cli;
mod commands;
mod gate;
mod provider;
mod proxy;
pub mod python;
mod queue;
mod replica;
mod servers;
mod shop;
mod topics;
mod world;

use std::time::{Duration, Instant};

pub use self::{
    call::{Answer, Call, SECRET, client, token},
    cli::Printed,
    commands::Foreign,
    gate::Gate,
    provider::{Provider, Trap, WEBHOOK_SECRET},
    proxy::{Link, Proxy},
    queue::QUEUE,
    replica::Replica,
    shop::{id, items},
    world::World,
};

/// Only there to end a test that hangs. A first start also downloads Kafka.
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Looks again and again, until something is found.
pub async fn until_some<T>(what: &str, mut look: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = look().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting until {what}");
        tokio::time::sleep(Duration::from_millis(40)).await;
    }
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    until_some(what, async || holds().await.then_some(())).await;
}
