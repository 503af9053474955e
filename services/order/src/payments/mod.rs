//! Takes the money for an order, once.
//!
//! The attempt is committed first. Then a PaymentIntent is made, its id is committed, and only then is it confirmed.
//! So wherever a process dies, either no charge can exist or we hold the id by which [`recovery`] can ask about it.
//! No transaction is open during a call to the provider.

mod attempt;
mod http;
mod recovery;
pub mod rules;
pub(crate) mod store;
mod stripe;
mod webhook;

use std::{sync::Arc, time::Duration};

use axum::http::StatusCode;
use contracts::{OrderId, Timestamp};
use messaging::{Error, Trace, Transaction};
use platform::{Workers, http::Problem, parse_duration};
use secrecy::{ExposeSecret, SecretString};
use utoipa_axum::router::OpenApiRouter;

use self::stripe::Stripe;
use crate::{
    Shop,
    orders::{
        self, Journal,
        rules::{Effects, Saga},
    },
};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Payments")]
pub struct PaymentSettings {
    /// Where Stripe's API is, or a sandbox that speaks it
    #[arg(long, env = "STRIPE_API_BASE", default_value = "https://api.stripe.com")]
    pub stripe_api_base: String,

    /// Without one, payments are off
    #[arg(long, env = "STRIPE_SECRET_KEY", hide_env_values = true)]
    pub stripe_secret_key: Option<SecretString>,

    /// Without one, webhooks are refused, and results are learnt by polling alone
    #[arg(long, env = "STRIPE_WEBHOOK_SECRET", hide_env_values = true)]
    pub stripe_webhook_secret: Option<SecretString>,

    /// When a call to the provider becomes UNKNOWN
    #[arg(long, env = "PAYMENT_TIMEOUT", default_value = "10s", value_parser = parse_duration)]
    pub payment_timeout: Duration,

    /// When an UNKNOWN payment is first looked up
    #[arg(long, env = "PAYMENT_RECOVERY_AFTER", default_value = "10s", value_parser = parse_duration)]
    pub payment_recovery_after: Duration,
}

struct Payments {
    shop: Arc<Shop>,
    stripe: Option<Stripe>,
    webhook_secret: Option<SecretString>,
}

pub(crate) fn start(
    shop: &Arc<Shop>,
    settings: PaymentSettings,
    workers: &mut Workers,
) -> anyhow::Result<OpenApiRouter> {
    // Compose files pass a variable that is not set as an empty one.
    let given = |secret: Option<SecretString>| {
        secret.map(|secret| secret.expose_secret().trim().to_owned()).filter(|text| !text.is_empty()).map(Into::into)
    };
    let stripe = |key| Stripe::new(&settings.stripe_api_base, key, settings.payment_timeout);
    let payments = Arc::new(Payments {
        shop: shop.clone(),
        stripe: given(settings.stripe_secret_key).map(stripe).transpose()?,
        webhook_secret: given(settings.stripe_webhook_secret),
    });
    if payments.stripe.is_some() {
        workers.spawn_until_stopped("payment recovery", recovery::run(payments.clone()));
    }
    workers.every("payment gauges", Duration::from_secs(2), shop.clone(), recovery::publish_gauges);
    Ok(http::routes().merge(webhook::routes()).with_state(payments))
}

impl Payments {
    fn stripe(&self) -> Result<&Stripe, Problem> {
        self.stripe.as_ref().ok_or_else(|| not_set_up("STRIPE_SECRET_KEY"))
    }

    /// Applies `rule` to the order in `tx`, and returns the order as it then is.
    async fn apply(
        &self,
        tx: &mut Transaction,
        order_id: OrderId,
        trace: Trace,
        rule: impl FnOnce(&mut Saga, Timestamp) -> Effects,
    ) -> Result<Saga, Error> {
        let before = orders::store::lock(tx, &[order_id]).await?.pop().ok_or(sqlx::Error::RowNotFound)?;
        let (mut saga, now) = (before.clone(), platform::now());
        let effects = rule(&mut saga, now);
        if saga != before {
            let mut journal = Journal::new(now);
            journal.record(&saga, effects, None, trace)?;
            journal.write(&self.shop, tx).await?;
        }
        Ok(saga)
    }

    /// Applies `rule` to the order in a transaction of its own.
    async fn commit(
        &self,
        order_id: OrderId,
        trace: Trace,
        rule: impl FnOnce(&mut Saga, Timestamp) -> Effects,
    ) -> Result<Saga, Error> {
        messaging::bounded(async {
            let mut tx = self.shop.database.begin().await?;
            let saga = self.apply(&mut tx, order_id, trace, rule).await?;
            tx.commit().await?;
            Ok(saga)
        })
        .await
    }
}

fn not_set_up(variable: &str) -> Problem {
    let detail = format!("Payments are not set up: the order service has no {variable}.");
    Problem::new(StatusCode::NOT_IMPLEMENTED, "payments_not_configured", detail)
}
