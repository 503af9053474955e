//! Connections and transactions that cannot hang for good, and that act only after their commit.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
    time::Duration,
};

use sqlx::{
    Connection as _, Executor, PgConnection, PgPool, Postgres,
    migrate::{MigrateError, Migrator},
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::{sync::Notify, time::timeout};

use crate::Error;

/// The timeouts keep a frozen replica from holding its locks, and everyone else from queueing behind them.
///
/// Every query is written to look rows up by key. The planner is told so, because a plan cached while a table was small
/// would otherwise go on scanning it when a drop fills it within seconds.
const SESSION: &str = "
    SET lock_timeout = '2s'; SET statement_timeout = '8s'; SET idle_in_transaction_session_timeout = '5s';
    SET default_transaction_isolation = 'read committed';
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET plan_cache_mode = force_generic_plan; SET jit = off";
const WORK_TIMEOUT: Duration = Duration::from_secs(10);
const ROUND_TRIP_TIMEOUT: Duration = Duration::from_secs(3);
/// A connection that was used this recently is not pinged first.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);

/// Gives up on database work that takes too long. The server's own timeouts are no help when the network is silent.
pub async fn bounded<T, E: From<Error>>(work: impl Future<Output = Result<T, E>>) -> Result<T, E> {
    timeout(WORK_TIMEOUT, work).await.unwrap_or_else(|_| Err(Error::TimedOut.into()))
}

#[derive(Clone)]
pub struct Database {
    pool: PgPool,
    pub(crate) outbox_written: Arc<Notify>,
}

impl Database {
    /// Connects, and brings this crate's own tables up to date.
    pub async fn open(options: PgConnectOptions, connections: u32) -> Result<Self, MigrateError> {
        let pool = PgPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(ROUND_TRIP_TIMEOUT)
            .test_before_acquire(false)
            .after_connect(|connection, _| Box::pin(async { connection.execute(SESSION).await.map(drop) }))
            .before_acquire(|connection, about| {
                Box::pin(async move {
                    if about.idle_for > TRUSTED_IDLE {
                        timeout(TRUSTED_IDLE, connection.ping()).await.map_err(|_| sqlx::Error::PoolTimedOut)??;
                    }
                    Ok(true)
                })
            })
            .connect_lazy_with(options);
        let database = Self { pool, outbox_written: Arc::default() };
        database.migrate("_migrations_messaging", sqlx::migrate!("../../migrations/messaging")).await?;
        Ok(database)
    }

    /// Applies the migrations that `table` does not list yet. Replicas that start together take turns.
    pub async fn migrate(&self, table: &'static str, mut migrator: Migrator) -> Result<(), MigrateError> {
        migrator.dangerous_set_table_name(table);
        // During a rolling upgrade an older binary meets newer migrations.
        migrator.set_ignore_missing(true);
        let mut connection = self.connect_apart().await.map_err(|error| match error {
            Error::Sql(error) => error,
            other => sqlx::Error::Io(std::io::Error::other(other)),
        })?;
        migrator.run(&mut connection).await?;
        Ok(connection.close().await?)
    }

    /// A connection outside the pool and without its timeouts.
    pub(crate) async fn connect_apart(&self) -> Result<PgConnection, Error> {
        bounded(async { Ok(PgConnection::connect_with(&self.options()).await?) }).await
    }

    pub(crate) fn options(&self) -> Arc<PgConnectOptions> {
        self.pool.connect_options()
    }

    /// A connection on which each statement commits by itself.
    pub async fn connection(&self) -> Result<Connection, Error> {
        Ok(Connection { pooled: Some(self.pool.acquire().await?), in_transaction: false })
    }

    pub async fn begin(&self) -> Result<Transaction, Error> {
        let mut connection = self.connection().await?;
        connection.in_transaction = true;
        connection.execute("BEGIN").await?;
        Ok(Transaction { connection, after_commit: Vec::new(), outbox_written: self.outbox_written.clone() })
    }
}

/// Goes back to the pool when dropped. sqlx does that with a ping that has no deadline, so a connection whose
/// packets vanish would keep its slot for ever; this one is closed instead.
pub struct Connection {
    pooled: Option<PoolConnection<Postgres>>,
    in_transaction: bool,
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(mut pooled) = self.pooled.take() else { return };
        let in_transaction = self.in_transaction;
        tokio::spawn(async move {
            if in_transaction && !matches!(timeout(ROUND_TRIP_TIMEOUT, pooled.execute("ROLLBACK")).await, Ok(Ok(_))) {
                return drop(pooled.detach());
            }
            let _closed_if_late = timeout(ROUND_TRIP_TIMEOUT, pooled.return_to_pool()).await;
        });
    }
}

impl Deref for Connection {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        self.pooled.as_ref().expect("the connection is taken only when dropped")
    }
}

impl DerefMut for Connection {
    fn deref_mut(&mut self) -> &mut PgConnection {
        self.pooled.as_mut().expect("the connection is taken only when dropped")
    }
}

/// Rolls back when dropped.
///
/// Never commit after a statement has failed: PostgreSQL then rolls back and reports no error.
pub struct Transaction {
    connection: Connection,
    after_commit: Vec<Box<dyn FnOnce() + Send>>,
    pub(crate) outbox_written: Arc<Notify>,
}

impl Transaction {
    /// Runs `action` if the commit is acknowledged. A crash can skip it, so it may only hasten what would happen anyway.
    pub fn after_commit(&mut self, action: impl FnOnce() + Send + 'static) {
        self.after_commit.push(Box::new(action));
    }

    pub async fn commit(mut self) -> Result<(), Error> {
        self.connection.execute("COMMIT").await?;
        self.connection.in_transaction = false;
        self.after_commit.into_iter().for_each(|action| action());
        Ok(())
    }
}

impl Deref for Transaction {
    type Target = PgConnection;

    fn deref(&self) -> &PgConnection {
        &self.connection
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut PgConnection {
        &mut self.connection
    }
}
