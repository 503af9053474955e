use std::{
    collections::BTreeMap,
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering},
};

use local_stack::Servers;
use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool, postgres::PgPoolOptions};

use super::{
    Replica, SECRET,
    servers::{self, Turn},
    topics::Topics,
    until,
};

pub struct World {
    pub order: Replica,
    pub inventory: Replica,
    pub order_db: PgPool,
    pub inventory_db: PgPool,
    pub topics: Topics,
    pub servers: &'static Servers,
    pub folder: PathBuf,
    name: String,
    _turn: Turn,
}

impl World {
    /// Both services, running with `settings`.
    pub async fn start(settings: &[(&str, &str)]) -> Self {
        Self::stopped(settings).await.started().await
    }

    /// For a test that breaks Kafka or PostgreSQL. It must leave them running.
    pub async fn start_alone(settings: &[(&str, &str)]) -> Self {
        Self::lay_out(true, settings).await.started().await
    }

    /// Databases and ports, with no process yet.
    pub async fn stopped(settings: &[(&str, &str)]) -> Self {
        Self::lay_out(false, settings).await
    }

    pub async fn started(self) -> Self {
        tokio::join!(self.order.start(), self.inventory.start());
        self
    }

    pub async fn lay_out(alone: bool, settings: &[(&str, &str)]) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let (servers, turn) = servers::take_turn(alone).await;
        let name = format!("world{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let (folder, prefix) = (servers::folder().join(&name), format!("{name}."));
        std::fs::create_dir_all(&folder).unwrap();
        println!("the logs are in {}", folder.display());

        let brokers = servers.kafka.brokers();
        let service = async |command: &'static str| {
            let url = servers.postgres.create_database(&format!("{name}_{command}")).await.unwrap();
            let own = [
                ("DATABASE_URL", url.as_str()),
                ("KAFKA_BROKERS", &brokers),
                ("TOPIC_PREFIX", &prefix),
                ("TOPIC_PARTITIONS", "2"),
                ("JWT_SECRET", SECRET),
            ];
            let all = own.iter().chain(settings).map(|(name, value)| (name.to_string(), value.to_string()));
            let pool = PgPoolOptions::new().max_connections(8).connect_lazy(&url).unwrap();
            (Replica::new(command, BTreeMap::from_iter(all), &folder), pool)
        };
        let ((order, order_db), (inventory, inventory_db)) = tokio::join!(service("order"), service("inventory"));
        let topics = Topics { brokers, prefix, has_sent: Default::default() };
        Self { order, inventory, order_db, inventory_db, topics, servers, folder, name, _turn: turn }
    }

    /// Straight to PostgreSQL, past any proxy that the service was given.
    pub fn database_url(&self, service: &str) -> String {
        self.servers.postgres.url(&format!("{}_{service}", self.name))
    }

    /// Waits until every command is answered, every payment is decided and every message is out.
    pub async fn quiet(&self) {
        self.quiet_payments().await;
        until("no work is left", async || {
            count(&self.order_db, "orders WHERE resend_at IS NOT NULL").await == 0
                && count(&self.order_db, "outbox").await == 0
                && count(&self.inventory_db, "outbox").await == 0
        })
        .await;
    }

    pub async fn quiet_payments(&self) {
        until("no payment is due", async || count(&self.order_db, "payments WHERE due_at IS NOT NULL").await == 0)
            .await;
    }

    /// Every test ends here: no work may be left undone, and the books must agree.
    pub async fn finish(self) {
        self.quiet().await;
        self.run(if self.topics.has_sent.load(Ordering::Relaxed) { "audit" } else { "audit --sole-sender" })
            .await
            .expect(0);
        self.discard().await;
    }

    /// Ends a test that has not run both services, or has damaged the books on purpose.
    pub async fn discard(self) {
        let files = std::fs::read_dir(&self.folder).unwrap().map(|entry| entry.unwrap().path());
        for log in files.filter(|path| path.extension().is_some_and(|extension| extension == "log")) {
            let text = std::fs::read_to_string(log).unwrap_or_default();
            for secret in [SECRET, "sk_test_", "whsec_", "_secret_"] {
                assert!(!text.contains(secret), "a secret is in a log: {secret}");
            }
            assert!(!text.contains("a request failed"), "a request was answered 500:\n{text}");
        }
        drop((self.order, self.inventory));
        let mut admin = PgConnection::connect(&self.servers.postgres.url("postgres")).await.unwrap();
        for service in ["order", "inventory"] {
            let drop = format!("DROP DATABASE {}_{service} WITH (FORCE)", self.name);
            sqlx::raw_sql(AssertSqlSafe(drop)).execute(&mut admin).await.unwrap();
        }
        self.topics.delete().await;
    }

    /// Commits these keys and values to the order service's outbox, for `order.event`, 16 to a row.
    pub async fn queue_bundles(&self, records: &[(&str, &str)]) {
        let mut tx = self.order_db.begin().await.unwrap();
        for bundle in records.chunks(16) {
            let (keys, values): (Vec<_>, Vec<_>) = bundle.iter().map(|(key, value)| (*key, value.as_bytes())).unzip();
            let insert = sqlx::query(
                "INSERT INTO outbox (topics, keys, event_ids, event_types, payloads, traceparents)
                 SELECT array_agg('order.event'::text), $1, array_agg(gen_random_uuid()), array_agg('TEST'::text), $2,
                        array_agg(''::text)
                 FROM unnest($1::text[])",
            );
            insert.bind(keys).bind(values).execute(&mut *tx).await.unwrap();
        }
        tx.commit().await.unwrap();
    }

    pub async fn count_in_order_db(&self, rows: &str) -> i64 {
        count(&self.order_db, rows).await
    }

    pub async fn count_in_inventory_db(&self, rows: &str) -> i64 {
        count(&self.inventory_db, rows).await
    }
}

async fn count(database: &PgPool, rows: &str) -> i64 {
    sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {rows}"))).fetch_one(database).await.unwrap()
}
