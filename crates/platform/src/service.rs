//! Puts a service together: database, Kafka, workers and HTTP.

use std::{
    net::SocketAddr,
    pin::Pin,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Context;
use contracts::Topic;
use db::{Address, Database, Wakeups};
use messaging::{Consumer, ConsumerStatus, Handler, Kafka, Relay};
use metrics_exporter_prometheus::PrometheusHandle;
use secrecy::ExposeSecret;
use sqlx::migrate::Migrator;
use tokio::net::TcpListener;
use utoipa_axum::router::OpenApiRouter;

use crate::{
    PassOutcome, Settings, Workers,
    auth::Verifier,
    dead_letters::{self, Letters},
    health, http, idempotency, telemetry,
};

const PRUNE_BATCH: usize = 5000;

pub struct Service {
    pub database: Database,
    pub workers: Workers,
    pub wakeups: Wakeups,
    pub settings: Settings,
    name: &'static str,
    /// The same database, as the relay and the consumers take it.
    messaging_database: messaging::Database,
    kafka: Kafka,
    verifier: Verifier,
    listener: TcpListener,
    metrics: PrometheusHandle,
    consumers: Vec<Arc<ConsumerStatus>>,
    letters: Letters,
    span_export: Option<telemetry::SpanExport>,
    shutdown: Pin<Box<dyn Future<Output = ()>>>,
}

impl Service {
    /// Checks the settings, takes the port and migrates the database. Kafka need not be up.
    pub async fn start(
        name: &'static str,
        settings: Settings,
        address: SocketAddr,
        migrations: Migrator,
    ) -> anyhow::Result<Self> {
        telemetry::start_logs(&settings.telemetry).context("LOG_LEVEL is not valid")?;
        let span_export = telemetry::export_spans(name, &settings.telemetry)?;
        let verifier = Verifier::new(&settings.auth)?;
        let kafka = Kafka::new(settings.kafka.clone(), &Topic::ALL)?;
        http::allow_connections(settings.max_connections);
        let listener = http::listen(address)
            .with_context(|| format!("cannot listen on {address}; stop what is using it, or set LISTEN_ADDR"))?;
        let database = open_database(name, &settings).await?;
        let messaging_database =
            messaging::Database::on(database.clone()).await.context("cannot migrate the database")?;
        let own_migrations = db::migrations!("platform", ["0001_idempotency_keys", "0002_wrong_guesses"]);
        database.migrate("_migrations_platform", own_migrations).await?;
        database.migrate("_migrations_service", migrations).await?;
        Ok(Self {
            wakeups: Wakeups::new(database.clone()),
            workers: Workers::default(),
            metrics: telemetry::start_metrics()?,
            consumers: Vec::new(),
            letters: Letters { database: database.clone(), consumers: Vec::new() },
            span_export,
            shutdown: Box::pin(crate::shutdown_signal()?),
            database,
            settings,
            name,
            messaging_database,
            kafka,
            verifier,
            listener,
        })
    }

    /// Consumes `topics` in the group named after this service.
    pub fn consume(&mut self, topics: &[Topic], handler: impl Handler) {
        let database = self.messaging_database.clone();
        let kafka = self.kafka.clone();
        let consumer = Arc::new(Consumer::new(database, kafka, self.name, topics, handler, self.settings.max_batch));
        self.consumers.push(consumer.status());
        self.letters.consumers.push(consumer.clone());
        let draining = self.workers.draining.clone();
        self.workers.spawn("consumer", async move { consumer.run(draining).await });
    }

    /// Serves `api` until a signal arrives or a worker dies.
    pub async fn run(self, api: OpenApiRouter) -> anyhow::Result<()> {
        let Self { database, mut workers, mut wakeups, settings, name, .. } = self;

        let relay =
            Relay::new(self.messaging_database, self.kafka, &mut wakeups, &format!("/{name}"), settings.max_batch);
        workers.spawn("relay", relay.run(workers.stopped.clone()));
        workers.spawn_until_stopped("wake-ups", wakeups.run());
        workers.spawn_until_stopped("failover watch", database.clone().follow_failovers());

        let pause = settings.idempotency_ttl.min(Duration::from_secs(60));
        workers.every("key clean-up", pause, database.clone(), |database, now| async move {
            let pruned = idempotency::prune(&mut *database.connection().await?, now, PRUNE_BATCH).await?;
            Ok(PassOutcome::after(pruned, PRUNE_BATCH))
        });

        let monitor = Arc::new(health::Monitor {
            database,
            consumers: self.consumers,
            metrics: self.metrics,
            draining: workers.draining.clone(),
            backlog: Mutex::default(),
        });
        let api = api.merge(dead_letters::routes(self.letters)).merge(health::routes().with_state(monitor.clone()));
        let router = http::router(name, api, self.verifier, &settings)?;
        // Before the first request, so that health never says ok without having looked.
        let _a_failure_shows_in_health = monitor.observe().await;
        workers.every("monitor", Duration::from_secs(1), monitor, |monitor, _| async move { monitor.observe().await });

        tracing::info!(address = %self.listener.local_addr()?, "{name} is listening");
        let draining = workers.draining.clone();
        let stopped = workers.stopped.clone();
        workers.spawn("http", async move {
            http::serve(self.listener, router, settings.max_connections, draining).await;
            stopped.cancel();
        });
        let outcome = workers.supervise(self.shutdown).await;
        if let Some(export) = self.span_export {
            export.finish().await;
        }
        outcome
    }
}

async fn open_database(name: &str, settings: &Settings) -> anyhow::Result<Database> {
    let address = Address::parse(settings.database_url.expose_secret()).context("DATABASE_URL is not valid")?;
    for warning in &address.warnings {
        tracing::warn!("DATABASE_URL: {warning}");
    }
    let connecting = Database::connect(address.named(name), settings.database_connections);
    connecting.await.context("cannot open the database at DATABASE_URL")
}
