//! How to reach Kafka, and the topics that must exist there.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
    time::Duration,
};

use contracts::Topic;
use rdkafka::{
    ClientConfig, ClientContext,
    admin::{AdminClient, AdminOptions, NewTopic, TopicReplication},
    client::DefaultClientContext,
    error::{KafkaError, KafkaResult, RDKafkaErrorCode},
    producer::{BaseProducer, DeliveryResult, Producer, ProducerContext},
};
use tokio::{runtime::Handle, time::timeout};

use crate::ends;

/// The shortest that brokers allow by default. A killed replica's partitions wait this long.
const SESSION_TIMEOUT: Duration = Duration::from_secs(6);
const ADMIN_TIMEOUT: Duration = Duration::from_secs(3);
/// Longer than all the steps of making the topics together.
const TOPICS_TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "Kafka")]
pub struct KafkaSettings {
    /// Brokers, as host:port,host:port
    #[arg(long, env = "KAFKA_BROKERS")]
    pub kafka_brokers: String,

    /// Put before every topic and consumer group name
    #[arg(long, env = "TOPIC_PREFIX", default_value = "")]
    pub topic_prefix: String,

    /// A librdkafka properties file, for TLS and SASL
    #[arg(long, env = "KAFKA_CONFIG")]
    pub kafka_config: Option<PathBuf>,

    /// Partitions of a topic that has to be created; at most this many replicas consume it
    #[arg(long, env = "TOPIC_PARTITIONS", default_value_t = 4, value_parser = clap::value_parser!(i32).range(1..))]
    pub topic_partitions: i32,

    /// Copies of a topic that has to be created [default: the broker's]
    #[arg(long, env = "TOPIC_REPLICAS", value_parser = clap::value_parser!(i32).range(1..))]
    pub topic_replicas: Option<i32>,
}

#[derive(Debug, thiserror::Error)]
pub enum KafkaSetupError {
    #[error("KAFKA_BROKERS is empty")]
    NoBrokers,
    #[error("TOPIC_PREFIX may have up to 200 letters, digits, dots, dashes and underscores")]
    Prefix,
    #[error("cannot read KAFKA_CONFIG {path}: {source}")]
    Unreadable { path: PathBuf, source: std::io::Error },
    #[error("line {0} of KAFKA_CONFIG is not name=value")]
    Line(usize),
    #[error("KAFKA_CONFIG is not accepted: {0}")]
    Refused(String),
}

#[derive(Clone)]
pub struct Kafka {
    settings: Arc<KafkaSettings>,
    properties: Arc<Vec<(String, String)>>,
    topics: &'static [Topic],
    pub(crate) event_topic: Arc<ends::Known>,
}

impl Kafka {
    /// Checks the settings; the brokers need not be up. `topics` are created whenever they are found missing.
    pub fn new(settings: KafkaSettings, topics: &'static [Topic]) -> Result<Self, KafkaSetupError> {
        // Left to start by itself, OpenSSL frees its state at exit, while a client's threads may still be using it.
        openssl_sys::init();
        if settings.kafka_brokers.trim().is_empty() {
            return Err(KafkaSetupError::NoBrokers);
        }
        let prefix = &settings.topic_prefix;
        if prefix.len() > 200 || !prefix.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c)) {
            return Err(KafkaSetupError::Prefix);
        }
        let properties = match &settings.kafka_config {
            Some(path) => parse_properties(
                &std::fs::read_to_string(path)
                    .map_err(|source| KafkaSetupError::Unreadable { path: path.clone(), source })?,
            )?,
            None => Vec::new(),
        };
        let kafka = Self {
            settings: Arc::new(settings),
            properties: Arc::new(properties),
            topics,
            event_topic: Arc::default(),
        };
        kafka.config(&[], &[]).remove("bootstrap.servers").create::<BaseProducer>().map_err(
            // The error's own text would repeat the value, which may be a password.
            |error| match error {
                KafkaError::ClientConfig(_, description, name, _) => {
                    KafkaSetupError::Refused(format!("{name}: {description}"))
                }
                other => KafkaSetupError::Refused(other.to_string()),
            },
        )?;
        Ok(kafka)
    }

    pub fn prefixed(&self, name: &str) -> String {
        format!("{}{name}", self.settings.topic_prefix)
    }

    /// A consumer's, which the operator's file may set.
    pub(crate) fn session_timeout(&self) -> Duration {
        let given = self.properties.iter().rfind(|(name, _)| name == "session.timeout.ms");
        given.and_then(|(_, millis)| millis.parse().ok()).map_or(SESSION_TIMEOUT, Duration::from_millis)
    }

    /// The operator's file may change the `tuning`, but not what the guarantees rest on.
    pub(crate) fn config(&self, tuning: &[(&str, &str)], required: &[(&str, &str)]) -> ClientConfig {
        let common =
            [("client.id", "ordersaga"), ("socket.keepalive.enable", "true"), ("reconnect.backoff.max.ms", "1000")];
        let from_file = self.properties.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let mut config = ClientConfig::new();
        for (name, value) in common.into_iter().chain(tuning.iter().copied()).chain(from_file) {
            config.set(name, value);
        }
        for (name, value) in required {
            config.set(*name, *value);
        }
        config.set("bootstrap.servers", &self.settings.kafka_brokers);
        config
    }

    /// Creates the topics that are missing. It looks first, so a cluster that forbids creating them is no obstacle.
    pub(crate) async fn ensure_topics(&self) -> KafkaResult<()> {
        let kafka = self.clone();
        call_within(TOPICS_TIMEOUT, move || kafka.ensure_topics_blocking()).await
    }

    /// A request that fails says only "transport failure". The cause, such as a wrong password or an untrusted
    /// certificate, comes as an event, and an admin client does not hand those on.
    fn log_why_unreachable(&self) {
        if let Ok(probe) =
            self.config(&[], &[]).create_with_context::<_, BaseProducer<Complaints>>(Complaints::default())
        {
            probe.poll(Duration::from_secs(1));
            if let Some(reason) = probe.context().0.get() {
                tracing::warn!(reason, "a Kafka broker cannot be used");
            }
            close_in_background(probe);
        }
    }

    pub(crate) fn ensure_topics_blocking(&self) -> KafkaResult<()> {
        let admin: AdminClient<DefaultClientContext> = self.config(&[], &[]).create()?;
        let outcome = self.create_missing_topics(&admin);
        close_in_background(admin);
        outcome
    }

    fn create_missing_topics(&self, admin: &AdminClient<DefaultClientContext>) -> KafkaResult<()> {
        let existing = admin.inner().fetch_metadata(None, ADMIN_TIMEOUT).inspect_err(|_| self.log_why_unreachable())?;
        let mut missing: Vec<_> = self.topics.iter().map(|topic| (self.prefixed(topic.name), topic)).collect();
        missing.retain(|(name, _)| existing.topics().iter().all(|found| found.name() != name));
        if missing.is_empty() {
            return Ok(());
        }

        let mut new_topics = Vec::new();
        for (name, topic) in &missing {
            let replicas = TopicReplication::Fixed(self.settings.topic_replicas.unwrap_or(-1));
            let policy = if topic.compacted { "compact" } else { "delete" };
            new_topics
                .push(NewTopic::new(name, self.settings.topic_partitions, replicas).set("cleanup.policy", policy));
        }
        let options =
            AdminOptions::new().request_timeout(Some(ADMIN_TIMEOUT * 2)).operation_timeout(Some(ADMIN_TIMEOUT));
        let creating = timeout(ADMIN_TIMEOUT * 3, admin.create_topics(&new_topics, &options));
        for outcome in Handle::current().block_on(creating).map_err(|_| timed_out())?? {
            match outcome {
                Ok(name) => tracing::info!(topic = name, "created topic"),
                Err((_, RDKafkaErrorCode::TopicAlreadyExists)) => {}
                // This client may not need that topic, so it goes on.
                Err((name, code)) => tracing::warn!(topic = name, %code, "cannot create topic"),
            }
        }
        Ok(())
    }
}

/// Keeps the first error that a client reports.
#[derive(Default)]
struct Complaints(OnceLock<String>);

impl ClientContext for Complaints {
    fn error(&self, _: KafkaError, reason: &str) {
        self.0.get_or_init(|| reason.to_owned());
    }
}

impl ProducerContext for Complaints {
    type DeliveryOpaque = ();

    fn delivery(&self, _: &DeliveryResult<'_>, (): ()) {}
}

fn parse_properties(text: &str) -> Result<Vec<(String, String)>, KafkaSetupError> {
    let lines = text.trim_start_matches('\u{feff}').lines().map(str::trim).enumerate();
    lines
        .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
        .map(|(index, line)| {
            let (name, value) = line.split_once('=').ok_or(KafkaSetupError::Line(index + 1))?;
            Ok((name.trim().to_owned(), value.trim().to_owned()))
        })
        .collect()
}

/// Runs a blocking `call`, and gives it up if it overstays: a client that hangs must not stop its consumer or relay for good.
pub(crate) async fn call_within<T: Send + 'static>(
    limit: Duration,
    call: impl FnOnce() -> KafkaResult<T> + Send + 'static,
) -> KafkaResult<T> {
    let ended = timeout(limit, tokio::task::spawn_blocking(call)).await.map_err(|_| timed_out())?;
    ended.unwrap_or(Err(KafkaError::Canceled))
}

fn timed_out() -> KafkaError {
    KafkaError::AdminOp(RDKafkaErrorCode::OperationTimedOut)
}

/// Dropping a client waits for its threads, and for a broker that may be gone. The receiver ends when that is over.
pub(crate) fn close_in_background(client: impl Send + 'static) -> tokio::sync::oneshot::Receiver<()> {
    let (closing, closed) = tokio::sync::oneshot::channel();
    std::thread::spawn(move || drop((client, closing)));
    closed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_call_that_hangs_is_given_up() {
        let (_until_the_end, hanging) = std::sync::mpsc::channel::<()>();
        let call = move || hanging.recv().map_err(|_| KafkaError::Canceled);
        assert_eq!(call_within(Duration::from_millis(10), call).await, Err(timed_out()));
    }

    #[test]
    fn properties_are_read_as_editors_save_them() {
        let read = parse_properties("\u{feff}# TLS\r\n\r\n sasl.password = a=b# \r\n").unwrap();
        assert_eq!(read, [("sasl.password".to_owned(), "a=b#".to_owned())]);
    }

    #[test]
    fn a_bad_line_is_named_but_not_quoted() {
        assert_eq!(
            parse_properties("a=b\nhunter2").unwrap_err().to_string(),
            "line 2 of KAFKA_CONFIG is not name=value"
        );
    }
}
