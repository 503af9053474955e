//! The order service's flags and variables.

use std::{net::SocketAddr, num::NonZeroU32, time::Duration};

use platform::parse_duration;
use secrecy::{ExposeSecret, SecretString};

#[derive(Debug, clap::Args)]
pub struct Settings {
    /// Where to serve HTTP
    #[arg(long, env = "LISTEN_ADDR", default_value = "127.0.0.1:8080")]
    pub listen_addr: SocketAddr,

    /// How long an APPROVED order may stay unpaid
    #[arg(long, env = "HOLD_TIME", default_value = "15m", value_parser = parse_duration)]
    pub hold_time: Duration,

    /// How many order lines one buyer may place in a minute, on each replica. A backend has no such limit
    #[arg(long, env = "MAX_LINES_PER_MINUTE", default_value = "1000")]
    pub max_lines_per_minute: NonZeroU32,

    /// Delete rejected orders, and cancelled ones that were never paid, this long after their last change [default: never]
    #[arg(long, env = "UNPAID_ORDER_RETENTION", value_parser = parse_duration)]
    pub unpaid_order_retention: Option<Duration>,

    /// Let a webhook endpoint be at a loopback or private address
    #[arg(long, env = "WEBHOOK_ALLOW_PRIVATE", value_parser = clap::builder::BoolishValueParser::new())]
    pub webhook_allow_private: bool,

    #[command(flatten)]
    pub common: platform::Settings,

    #[command(flatten)]
    pub payments: PaymentSettings,
    #[command(flatten)]
    pub console: console::Settings,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Payments")]
pub struct PaymentSettings {
    /// Where Stripe's API is, or a sandbox that speaks it
    #[arg(long, env = "STRIPE_API_BASE", default_value = "https://api.stripe.com")]
    pub stripe_api_base: String,

    /// Without one, nobody can pay through Stripe
    #[arg(long, env = "STRIPE_SECRET_KEY", hide_env_values = true)]
    pub stripe_secret_key: Option<SecretString>,

    /// Without one, webhooks are refused, and results are learnt by polling alone
    #[arg(long, env = "STRIPE_WEBHOOK_SECRET", hide_env_values = true)]
    pub stripe_webhook_secret: Option<SecretString>,

    /// What the shop's pages give to Stripe.js
    #[arg(long, env = "STRIPE_PUBLISHABLE_KEY")]
    pub stripe_publishable_key: Option<String>,

    /// What the Payment Element may offer, such as card,link,ideal,klarna. Apple Pay and Google Pay count as card
    #[arg(long, env = "STRIPE_PAYMENT_METHODS", default_value = "card")]
    pub stripe_payment_methods: String,

    /// How often Stripe's events, and Toss's transactions, are read. At most 5m
    #[arg(long, env = "STRIPE_EVENTS_INTERVAL", default_value = "5m", value_parser = parse_events_interval)]
    pub stripe_events_interval: Duration,

    /// Where Toss's API is, or a sandbox that speaks it
    #[arg(long, env = "TOSS_API_BASE", default_value = "https://api.tosspayments.com")]
    pub toss_api_base: String,

    /// Without one, nobody can pay through Toss
    #[arg(long, env = "TOSS_SECRET_KEY", hide_env_values = true)]
    pub toss_secret_key: Option<SecretString>,

    /// What the shop's pages give to Toss's window
    #[arg(long, env = "TOSS_CLIENT_KEY")]
    pub toss_client_key: Option<String>,

    /// When a call to the provider becomes UNKNOWN
    #[arg(long, env = "PAYMENT_TIMEOUT", default_value = "10s", value_parser = parse_duration)]
    pub payment_timeout: Duration,

    /// When an UNKNOWN payment is first looked up
    #[arg(long, env = "PAYMENT_RECOVERY_AFTER", default_value = "10s", value_parser = parse_duration)]
    pub payment_recovery_after: Duration,

    /// How many calls this replica makes to each of Stripe's endpoints in a second
    #[arg(long, env = "STRIPE_CALLS_PER_SECOND", default_value_t = 25, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub stripe_calls_per_second: u32,

    /// How long a provider may take to make a part refund that it answered with a 5xx, before it is asked for afresh
    #[arg(long, env = "REFUND_DOUBT_TIME", default_value = "24h", value_parser = parse_duration)]
    pub refund_doubt_time: Duration,

    /// How many payments of one order may fail before it takes no more
    #[arg(long, env = "MAX_PAYMENT_ATTEMPTS", default_value_t = 10, value_parser = clap::value_parser!(i64).range(1..=1000))]
    pub max_payment_attempts: i64,

    /// Let no order be paid until the backend has given its charges, if only an empty list
    #[arg(long, env = "REQUIRE_CHARGES", value_parser = clap::builder::BoolishValueParser::new())]
    pub require_charges: bool,
}

impl PaymentSettings {
    pub(crate) fn public_keys(&self) -> console::PublicKeys<'_> {
        console::PublicKeys { stripe: self.stripe_publishable_key.as_deref(), toss: self.toss_client_key.as_deref() }
    }
}

/// Compose files pass a variable that is not set as an empty one.
pub(crate) fn given(secret: &Option<SecretString>) -> Option<SecretString> {
    let text = secret.as_ref()?.expose_secret().trim();
    (!text.is_empty()).then(|| text.into())
}

/// A key that any buyer may read. One of another form could be a secret key in the wrong place.
pub(crate) fn public_key(setting: &str, key: &Option<String>, prefixes: &[&str]) -> anyhow::Result<Option<String>> {
    let Some(key) = key.as_deref().map(str::trim).filter(|key| !key.is_empty()) else { return Ok(None) };
    let is_public = prefixes.iter().any(|prefix| key.starts_with(prefix));
    anyhow::ensure!(is_public, "{setting} is shown to buyers, so it must begin with {}", prefixes.join(" or "));
    Ok(Some(key.to_owned()))
}

fn parse_events_interval(text: &str) -> Result<Duration, String> {
    let interval = parse_duration(text).map_err(|error| error.to_string())?;
    if interval <= Duration::from_mins(5) { Ok(interval) } else { Err("it must be at most 5m".to_owned()) }
}
