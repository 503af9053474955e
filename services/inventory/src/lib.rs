//! The inventory service: options, their stock, and the reservations that hold it.

mod context;
pub mod repair;
pub mod reservations;
mod schema;
pub mod spreadsheets;
pub mod stock;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use contracts::Topic;
use platform::{Service, parse_duration};

use self::context::Inventory;
pub use self::schema::schema;

#[derive(Debug, clap::Args)]
pub struct Settings {
    /// Where to serve HTTP
    #[arg(long, env = "LISTEN_ADDR", default_value = "127.0.0.1:8081")]
    pub listen_addr: SocketAddr,

    /// How long the ids of processed commands are kept
    #[arg(long, env = "PROCESSED_EVENTS_TTL", default_value = "7d", value_parser = parse_duration)]
    pub processed_events_ttl: Duration,

    #[command(flatten)]
    pub common: platform::Settings,
}

pub async fn run(settings: Settings) -> anyhow::Result<()> {
    let mut service = Service::start(schema(), settings.common, settings.listen_addr).await?;
    let inventory = Arc::new(Inventory {
        database: service.database.clone(),
        idempotency_ttl: service.settings.idempotency_ttl,
        resend_after: service.settings.resend_after,
    });

    service.consume(&[Topic::INVENTORY_COMMAND], reservations::Commands::new(inventory.clone()));
    let tick = (inventory.resend_after / 2).min(Duration::from_secs(1));
    service.schedule("level announcer", tick, stock::LevelAnnouncer(inventory.clone()));
    let ttl = settings.processed_events_ttl;
    service.prune("processed_events", "processed_at < $1", ttl, ttl.min(Duration::from_secs(60)));
    let api = stock::routes().merge(reservations::routes()).merge(spreadsheets::routes());
    service.run(api.with_state(inventory)).await
}
