//! One shop: its databases, topics and processes, and the checks with which every test ends.

use std::{
    path::PathBuf,
    sync::{Arc, atomic::Ordering},
};

use local_stack::Servers;
use sqlx::{AssertSqlSafe, PgPool};

use super::{Replica, SECRET, load::Share, servers, topics::Topics, until, until_some};

pub struct World {
    pub order: Replica,
    pub inventory: Replica,
    pub order_db: PgPool,
    pub inventory_db: PgPool,
    pub topics: Topics,
    pub servers: Arc<Servers>,
    pub folder: PathBuf,
    pub(super) name: String,
    pub(super) sharing: Sharing,
    pub(super) share: Option<Share>,
}

/// What a test has in common with others, and so must neither break nor remove.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sharing {
    Nothing,
    Servers,
    Everything,
}

impl World {
    pub async fn started(self) -> Self {
        tokio::join!(self.order.start(), self.inventory.start());
        self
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
                && count(&self.inventory_db, "deferred_records").await == 0
                && count(&self.inventory_db, "outbox").await == 0
                && count(&self.order_db, "deferred_records").await == 0
        })
        .await;
    }

    pub async fn quiet_payments(&self) {
        // In the order in which one kind of work leads to the next.
        for work in ["payments WHERE due_at IS NOT NULL", "reconciliations"] {
            until(&format!("there are no {work}"), async || count(&self.order_db, work).await == 0).await;
        }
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
            for secret in [SECRET, "sk_test_", "test_sk_", "whsec_", "_secret_"] {
                assert!(!text.contains(secret), "a secret is in a log: {secret}");
            }
            assert!(!text.contains("a request failed"), "a request was answered 500:\n{text}");
        }
        drop((self.order, self.inventory));
        if self.sharing == Sharing::Servers {
            for service in ["order", "inventory"] {
                servers::administer(&self.servers, format!("DROP DATABASE {}_{service} WITH (FORCE)", self.name)).await;
            }
            self.topics.delete().await;
        }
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

/// It waits for a server that is away.
async fn count(database: &PgPool, rows: &str) -> i64 {
    until_some("the database answers", async || {
        let query = sqlx::query_scalar(AssertSqlSafe(format!("SELECT count(*) FROM {rows}")));
        match query.fetch_one(database).await.map_err(db::Error::from) {
            Err(error) if error.fault() == db::Fault::Outage => None,
            counted => Some(counted.unwrap()),
        }
    })
    .await
}
