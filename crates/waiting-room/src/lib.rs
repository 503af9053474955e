//! A waiting room that lets in only as many buyers as there are free units.
//!
//! An admission is a claim on units until its order is answered or its turn lapses. The host service says how much
//! stock there is through [`Stock`], and calls [`gate`] in the transactions that place and change its orders.
//!
//! Every change holds the lock on its sale's row, so any replica may make it and a crash leaves none half made.

mod clock;
mod desk;
pub mod gate;
mod http;
mod pass;
mod rules;
mod sales;
mod store;
mod ticket;

use std::{collections::BTreeMap, sync::Arc};

use contracts::{OptionId, Timestamp};
use futures::future::BoxFuture;
use messaging::{Database, Error};
use platform::{Batcher, Service};
use sqlx::PgConnection;
use utoipa_axum::router::OpenApiRouter;

/// What the room needs to know of an option's stock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Level {
    pub available: i64,
    /// In unpaid orders, so it may yet return.
    pub held: i64,
}

pub type Levels = BTreeMap<OptionId, Level>;

pub trait Stock: Send + Sync + 'static {
    /// The levels that an order placed at `now` would meet. Leave out an option of which nothing is known.
    ///
    /// They must reflect every order whose answer has been given to [`gate::settle`].
    fn levels<'a>(
        &'a self,
        connection: &'a mut PgConnection,
        options: &'a [OptionId],
        now: Timestamp,
    ) -> BoxFuture<'a, Result<Levels, Error>>;
}

struct Room {
    database: Database,
    stock: Box<dyn Stock>,
    board: clock::Board,
}

/// Migrates the room's tables, starts its workers and returns its routes.
pub async fn start(service: &mut Service, stock: impl Stock) -> anyhow::Result<OpenApiRouter> {
    service.database.migrate("_migrations_waiting_room", sqlx::migrate!("../../migrations/waiting-room")).await?;
    let room = Arc::new(Room { database: service.database.clone(), stock: Box::new(stock), board: Default::default() });
    service.workers.every("waiting room", clock::TICK, room.clone(), clock::tick);
    let desk = Batcher::start(&mut service.workers, "queue desk", desk::Desk(room.clone()), service.settings.max_batch);
    Ok(http::routes(room, desk))
}
