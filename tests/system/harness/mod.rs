//! A [`World`] is one shop: its databases, topics and processes. A test takes the first of these that will do:
//!
//! | The test | Its world |
//! |---|---|
//! | Needs only the default settings and ids of its own | [`World::shared`] |
//! | Has settings, counts rows, or stops a service | [`World::start`], or [`World::with_payments`] |
//! | Has something to do before the services start | [`World::migrated`] |
//! | Is about migrating, or brings its own tables | [`World::stopped`] |
//! | Breaks PostgreSQL or Kafka | [`World::on_own_servers`] |
//! | Adds a standby or a second broker | [`World::on_own_local_servers`] |
//!
//! One that is more than a light [`Load`] says so, with [`World::migrated_for`]. One that needs time to pass runs a
//! worker's pass for a later moment, with [`World::passes`].
//!
//! A long benchmark, rehearsal or fuzzing run is marked `#[ignore]`, and runs in `./dev test --long`.

mod backups;
mod books;
mod bulk_actions;
mod call;
mod cli;
mod commands;
pub mod conda;
mod endpoint;
mod gate;
mod layout;
mod load;
mod money;
mod passes;
mod provider;
mod proxy;
pub mod python;
mod queue;
mod replica;
mod sale;
mod servers;
mod shared;
mod shop;
mod skew;
pub mod standby;
mod stripe;
mod stuck;
mod templates;
mod topics;
mod toss;
mod world;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

pub use self::{
    bulk_actions::bulk_action_id,
    call::{Answer, Call, SECRET, client, token},
    cli::Printed,
    commands::Foreign,
    endpoint::Endpoint,
    gate::Gate,
    load::Load,
    money::{euros, won},
    passes::{providers_with, time_of},
    provider::{Provider, Trap, WEBHOOK_SECRET},
    proxy::{Link, Proxy},
    queue::QUEUE,
    replica::Replica,
    shared::unique,
    shop::{id, items, list, merged, text, verdict},
    stuck::{Obstacle, StuckRow},
    topics::Topics,
    toss::TOSS_KEY,
    world::World,
};

/// Only there to end a test that hangs. A first start also downloads Kafka.
pub const TIMEOUT: Duration = Duration::from_secs(180);

/// What a world runs: this build's, or the one that `TEST_EXECUTABLE` names.
fn executable() -> PathBuf {
    std::env::var_os("TEST_EXECUTABLE").unwrap_or(env!("CARGO_BIN_EXE_ordersaga").into()).into()
}

/// A number from the environment.
pub fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a number")))
}

tokio::task_local! {
    static PATIENCE: Duration;
}

/// For a bystander, whose one wait may span several waits of the test itself.
pub async fn patiently<T>(work: impl Future<Output = T>) -> T {
    PATIENCE.scope(5 * TIMEOUT, work).await
}

/// Polls until `find` gives a value.
pub async fn until_some<T>(what: &str, mut find: impl AsyncFnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = find().await {
            return found;
        }
        assert!(started.elapsed() < PATIENCE.try_get().unwrap_or(TIMEOUT), "gave up waiting until {what}");
        // Polling costs processor time that other tests need, so a long wait polls less often.
        let pause = (started.elapsed() / 8).clamp(Duration::from_millis(40), Duration::from_millis(400));
        tokio::time::sleep(pause).await;
    }
}

pub async fn until(what: &str, mut holds: impl AsyncFnMut() -> bool) {
    until_some(what, async || holds().await.then_some(())).await;
}
