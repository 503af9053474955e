//! The order service: it takes orders and drives each one's saga to an end. Imports only go down, or along a tier.
//!
//! ```text
//! ordering  paying  refunding  search  bulk  retention          each has its routes, transactions and jobs
//! fulfilling  catch_up  attention  repair
//! purchase                                                      an order with its payments, returns and refunds
//! providers  coupons  charges  books  webhooks  stock_levels    these know of no purchase
//! outages  exchange_terms  order_code  refund_ids
//! ```

mod attention;
pub mod books;
mod bulk;
mod catch_up;
pub mod charges;
pub mod coupons;
pub mod exchange_terms;
mod fulfilling;
mod named_orders;
mod order_code;
pub mod ordering;
pub mod outages;
pub mod paying;
pub mod providers;
pub mod purchase;
mod refund_ids;
pub mod refunding;
pub mod repair;
mod retention;
mod schema;
mod search;
mod settings;
pub mod stock_levels;
mod webhooks;

use std::sync::Arc;

use platform::Service;

use self::{
    outages::KnownOutages,
    providers::Providers,
    purchase::{Purchases, Requests},
    stock_levels::KnownLevels,
};
pub use self::{
    schema::schema,
    settings::{PaymentSettings, Settings},
    webhooks::OfferWebhooks,
};

pub async fn run(settings: Settings) -> anyhow::Result<()> {
    let mut service = Service::start(schema(), settings.common.clone(), settings.listen_addr).await?;
    let providers = Arc::new(Providers::new(&settings.payments)?);
    let purchases = Purchases::new(&settings, service.database.clone());
    let requests = Requests::start(&mut service, purchases.clone());
    outages::start(&mut service);
    catch_up::start(&mut service, purchases.clone()).await?;

    let api = ordering::start(&mut service, &settings, purchases.clone(), requests.clone())
        .merge(paying::start(&mut service, &settings, purchases.clone(), requests.clone(), providers.clone()))
        .merge(refunding::start(&mut service, &settings, purchases.clone(), requests, providers))
        .merge(fulfilling::routes(purchases.clone()))
        .merge(search::routes(service.database.clone()))
        .merge(bulk::start(&mut service, purchases.clone()))
        .merge(retention::start(&mut service, &settings, purchases)?)
        .merge(coupons::start(&mut service))
        .merge(charges::routes(service.database.clone()))
        .merge(attention::routes(service.database.clone()))
        .merge(books::start(service.database.clone()))
        .merge(webhooks::start(&mut service, settings.webhook_allow_private)?)
        .merge(waiting_room::start(&mut service, KnownLevels, KnownOutages, OfferWebhooks::default()))
        .merge(console::routes(&settings.console, &settings.payments.public_keys())?.into());
    service.run(api).await
}
