//! The order service: it takes orders and drives each one's saga to an end.

pub mod coupons;
pub mod orders;
pub mod payments;
mod sales;

use std::{net::SocketAddr, sync::Arc, time::Duration};

use contracts::Topic;
use messaging::Database;
use platform::{Service, parse_duration};

use self::orders::{Waiters, rules::Timing};

#[derive(Debug, clap::Args)]
pub struct Settings {
    /// Where to serve HTTP
    #[arg(long, env = "LISTEN_ADDR", default_value = "127.0.0.1:8080")]
    pub listen_addr: SocketAddr,

    /// How long an APPROVED order may stay unpaid
    #[arg(long, env = "HOLD_TIME", default_value = "15m", value_parser = parse_duration)]
    pub hold_time: Duration,

    #[command(flatten)]
    pub common: platform::Settings,

    #[command(flatten)]
    pub payments: payments::PaymentSettings,
    #[command(flatten)]
    pub console: console::Settings,
}

/// What handlers and workers share.
struct Shop {
    database: Database,
    timing: Timing,
    idempotency_ttl: Duration,
    max_batch: usize,
    waiters: Arc<Waiters>,
}

pub async fn run(settings: Settings) -> anyhow::Result<()> {
    let migrations = sqlx::migrate!("../../migrations/order");
    let mut service = Service::start("ordersaga-order", settings.common, settings.listen_addr, migrations).await?;
    let shop = Arc::new(Shop {
        database: service.database.clone(),
        timing: Timing {
            hold: settings.hold_time,
            resend_after: service.settings.resend_after,
            payment_timeout: settings.payments.payment_timeout,
            recovery_after: settings.payments.payment_recovery_after,
        },
        idempotency_ttl: service.settings.idempotency_ttl,
        max_batch: service.settings.max_batch,
        waiters: Arc::new(Waiters::new(service.doorbells.add("orders"), service.workers.draining.clone())),
    });
    service.consume(&[Topic::INVENTORY_REPLY, Topic::INVENTORY_STOCK], orders::Replies(shop.clone()));
    let sales = waiting_room::start(&mut service, sales::KnownLevels).await?;
    let workers = &mut service.workers;
    let api = orders::start(&shop, workers)
        .merge(payments::start(&shop, settings.payments, workers)?)
        .merge(coupons::start(&shop, workers))
        .merge(sales)
        .merge(console::routes(&settings.console)?.into());
    service.run(api).await
}
