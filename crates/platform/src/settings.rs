//! The settings that both services have. Each is a flag and an environment variable.

use std::time::Duration;

use messaging::KafkaSettings;
use reqwest::Url;
use secrecy::SecretString;

use crate::{auth::AuthSettings, telemetry::TelemetrySettings};

const LONGEST_DURATION: Duration = Duration::from_secs(10 * 365 * 24 * 3600);

#[derive(Debug, Clone, clap::Args)]
#[group(id = "common")]
pub struct Settings {
    /// This service's own PostgreSQL database, as postgres://user:password@host/name
    #[arg(long, env = "DATABASE_URL", hide_env_values = true)]
    pub database_url: SecretString,

    /// The size of the connection pool
    #[arg(long, env = "DATABASE_CONNECTIONS", default_value_t = 16, value_parser = clap::value_parser!(u32).range(2..=1000))]
    pub database_connections: u32,

    /// The most requests or messages in one transaction
    #[arg(long, env = "MAX_BATCH", default_value_t = 1024, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=10_000))]
    pub max_batch: usize,

    /// The most requests in progress; further ones are answered 503
    #[arg(long, env = "MAX_REQUESTS", default_value_t = 2048, value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=1_000_000))]
    pub max_requests: usize,

    /// How long an Idempotency-Key is remembered
    #[arg(long, env = "IDEMPOTENCY_TTL", default_value = "24h", value_parser = parse_duration)]
    pub idempotency_ttl: Duration,

    /// When an unanswered command, or a stock level, is sent again
    #[arg(long, env = "RESEND_AFTER", default_value = "30s", value_parser = parse_duration)]
    pub resend_after: Duration,

    #[command(flatten)]
    pub kafka: KafkaSettings,

    #[command(flatten)]
    pub auth: AuthSettings,

    #[command(flatten)]
    pub telemetry: TelemetrySettings,
}

/// Reads `500ms`, `30s` or `15m`. The upper limit keeps every sum of a time and a duration in range.
pub fn parse_duration(text: &str) -> Result<Duration, String> {
    match humantime::parse_duration(text) {
        Ok(duration) if (Duration::from_millis(1)..=LONGEST_DURATION).contains(&duration) => Ok(duration),
        Ok(_) => Err("a duration must be from 1ms to 10 years".into()),
        Err(error) => Err(format!("{error}; write it like 500ms, 30s or 15m")),
    }
}

pub fn parse_http_url(text: &str) -> Result<Url, &'static str> {
    let url = Url::parse(text.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    url.ok_or("write it like http://127.0.0.1:8080")
}
