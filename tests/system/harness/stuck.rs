//! Rows that a service cannot change, because an SQL session has locked them or a trigger refuses them.

use std::sync::atomic::{AtomicUsize, Ordering};

use sqlx::{AssertSqlSafe, Connection, PgConnection, PgPool};

use super::{Replica, until, until_some};

const REFUSAL: &str = "a trigger refuses this row";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Lock,
    /// It refuses every update and delete.
    Trigger,
}

impl Obstacle {
    pub const BOTH: [Self; 2] = [Self::Lock, Self::Trigger];

    /// Each of the tables with each obstacle.
    pub fn in_each<'a>(tables: &[&'a str]) -> Vec<(&'a str, Self)> {
        tables.iter().flat_map(|table| Self::BOTH.map(|obstacle| (*table, obstacle))).collect()
    }

    /// Returns once `table` has a row for which `condition` holds, and all such rows are stuck.
    pub async fn put_on(self, database: &PgPool, table: &str, condition: &str) -> StuckRow {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let name = format!("refuse_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        let mut session = PgConnection::connect_with(&database.connect_options()).await.unwrap();
        let (setup, locking, release) = match self {
            Self::Lock => ("BEGIN".to_owned(), "FOR UPDATE", "ROLLBACK".to_owned()),
            Self::Trigger => {
                let check = format!(
                    "IF EXISTS (SELECT FROM (SELECT OLD.*) AS old_row WHERE {condition}) THEN RAISE '{REFUSAL}'; END IF;"
                );
                let setup = format!(
                    "{}; CREATE TRIGGER {name} AFTER UPDATE OR DELETE ON {table} FOR EACH ROW EXECUTE FUNCTION {name}()",
                    trigger_function(&name, &check)
                );
                // Dropping the trigger would lock the table, and so wait for the sessions that lock its other rows.
                (setup, "", trigger_function(&name, ""))
            }
        };
        sqlx::raw_sql(AssertSqlSafe(setup)).execute(&mut session).await.unwrap();
        let rows = format!("{table} WHERE {condition}");
        until(&format!("there are {rows}"), async || {
            let select = sqlx::raw_sql(AssertSqlSafe(format!("SELECT FROM {rows} {locking}")));
            !select.fetch_all(&mut session).await.unwrap().is_empty()
        })
        .await;
        StuckRow { obstacle: self, rows, session, release }
    }

    /// What a service must give as the cause.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Lock => "locked",
            Self::Trigger => REFUSAL,
        }
    }
}

fn trigger_function(name: &str, body: &str) -> String {
    format!(
        "CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN {body} RETURN NULL; END $$"
    )
}

pub struct StuckRow {
    obstacle: Obstacle,
    rows: String,
    session: PgConnection,
    /// The statement that ends the obstacle.
    release: String,
}

impl StuckRow {
    pub async fn free(mut self) {
        sqlx::raw_sql(AssertSqlSafe(self.release)).execute(&mut self.session).await.unwrap();
        self.session.close().await.unwrap();
    }

    /// Waits until another session waits for the lock.
    pub async fn is_waited_for(&mut self) {
        let query =
            "SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid)))";
        until(&format!("a session waits for {}", self.rows), async || {
            sqlx::query_scalar(query).fetch_one(&mut self.session).await.unwrap()
        })
        .await;
    }

    /// Waits until health, the metrics and the log all name `id` as the work that this row holds up.
    pub async fn is_named_by(&self, replica: &Replica, id: &str) {
        let cause = self.obstacle.cause();
        let names_it = |text: &str| text.contains(id) && text.contains(cause);
        let what = format!("health says {id:?} and {cause:?} of {}", self.rows);
        let health = until_some(&what, async || {
            let health = replica.health().await;
            let is_named = health["problems"].as_array()?.iter().any(|problem| names_it(&problem.to_string()));
            is_named.then_some(health)
        })
        .await;
        assert_eq!(health["status"], "degraded");
        let label = format!("id=\"{id}");
        until(&format!("ordersaga_stuck has {id:?}"), async || {
            replica.stuck_samples().await.iter().any(|sample| sample.contains("worker=\"") && sample.contains(&label))
        })
        .await;
        until(&format!("the log says {id:?} and {cause:?}"), async || replica.log().lines().any(names_it)).await;
    }

    /// The same under any id, for a record from Kafka, of which a test knows none.
    pub async fn is_reported_by(&self, replica: &Replica) {
        self.is_named_by(replica, "").await;
    }
}

impl Replica {
    pub async fn has_nothing_stuck(&self) {
        self.becomes_healthy().await;
        until("ordersaga_stuck names nothing", async || self.stuck_samples().await.is_empty()).await;
    }

    async fn stuck_samples(&self) -> Vec<String> {
        let text = self.get("/metrics").await.text;
        let samples = text.lines().filter(|line| line.starts_with("ordersaga_stuck{") && line.ends_with(" 1"));
        samples.map(str::to_owned).collect()
    }
}
