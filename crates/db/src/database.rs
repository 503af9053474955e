//! A pool of connections on which nothing can hang for good.

use std::{
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use futures::FutureExt;
use sqlx::{
    Connection as _, Executor, PgConnection, PgPool, Postgres,
    pool::PoolConnection,
    postgres::{PgConnectOptions, PgPoolOptions},
};
use tokio::{sync::Semaphore, time::timeout};

use crate::{
    Address, Connection, Error, Transaction,
    address::require_writer,
    connection::ROUND_TRIP_TIMEOUT,
    error,
    failover::{self, Findings},
    locks::LockWaits,
    pooler::require_sessions,
    signals::Signals,
    spares::Spares,
};

/// The timeouts keep a frozen replica from holding its locks, and everyone else from queueing behind them.
///
/// Every query is written to look rows up by key. The planner is told so, because a plan cached while a table was small
/// would otherwise go on scanning it when a drop fills it within seconds.
///
/// A commit waits for the disk, also on a server whose default is not to.
const SESSION: &str = "
    SET lock_timeout = '250ms'; SET statement_timeout = '8s'; SET idle_in_transaction_session_timeout = '5s';
    SET default_transaction_isolation = 'read committed';
    SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off;
    SET plan_cache_mode = force_generic_plan; SET jit = off;
    SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'";
const WORK_TIMEOUT: Duration = Duration::from_secs(10);
/// A connection that was used this recently is not pinged first.
const TRUSTED_IDLE: Duration = Duration::from_secs(1);

/// Gives up on database work that takes too long. The server's own timeouts are no help when the network is silent.
pub fn bounded<T, E: From<Error>>(work: impl Future<Output = Result<T, E>>) -> impl Future<Output = Result<T, E>> {
    // An `async fn` would have room for `work` twice, in every request that is under way.
    timeout(WORK_TIMEOUT, work).map(|outcome| outcome.unwrap_or_else(|_| Err(Error::TimedOut.into())))
}

#[derive(Clone)]
pub struct Database {
    pool: PgPool,
    /// To ask the pool: one for each connection.
    turns: Arc<Semaphore>,
    signals: Arc<Signals>,
    address: Arc<Address>,
    findings: Arc<Findings>,
    spares: Arc<Spares>,
    lock_waits: LockWaits,
    timeouts: Arc<AtomicU64>,
}

/// The pool at one moment.
#[derive(Debug, Clone, Copy)]
pub struct PoolUsage {
    pub limit: u32,
    /// The connections that are open, or being opened.
    pub size: u32,
    pub in_use: u32,
    /// The callers that have asked for a connection and have yet to get one.
    pub waiting: u32,
    /// How many have given up since the start.
    pub timeouts: u64,
}

impl Database {
    /// Connections are made when they are first needed, up to `connections` of them.
    pub fn new(address: impl Into<Address>, connections: u32) -> Self {
        let address = Arc::new(address.into());
        let findings = Arc::<Findings>::default();
        let watched = findings.clone();
        let pool = PgPoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(ROUND_TRIP_TIMEOUT)
            .test_before_acquire(false)
            .after_connect(|connection, _| {
                Box::pin(async {
                    connection.execute(SESSION).await?;
                    require_writer(connection).await
                })
            })
            .before_acquire(move |connection, about| {
                let is_outdated = watched.has_outdated(about.age);
                Box::pin(async move {
                    if !is_outdated && about.idle_for > TRUSTED_IDLE {
                        timeout(TRUSTED_IDLE, connection.ping()).await.map_err(|_| sqlx::Error::PoolTimedOut)??;
                    }
                    Ok(!is_outdated)
                })
            })
            .connect_lazy_with(address.servers[0].clone());
        let lock_waits = LockWaits::for_pool_of(connections);
        Self {
            pool,
            turns: Arc::new(Semaphore::new(connections as usize)),
            signals: Arc::default(),
            address,
            findings,
            spares: Arc::default(),
            lock_waits,
            timeouts: Arc::default(),
        }
    }

    /// Like [`Database::new`], on the first of the address's servers that takes writes.
    pub async fn connect(address: Address, connections: u32) -> Result<Self, Error> {
        let database = Self::new(address, connections);
        let (server, mut connection) = database.address.first_that_suits(true).await?;
        require_sessions(&mut connection, server).await?;
        database.pool.set_connect_options(server.clone());
        connection.close().await?;
        Ok(database)
    }

    /// Moves the pool to another server whenever its own stops taking writes. Runs until dropped.
    pub async fn follow_failovers(self) {
        failover::watch(&self.address, &self.pool, &self.findings).await;
    }

    /// A connection outside the pool and without its timeouts.
    pub async fn connect_apart(&self) -> Result<PgConnection, Error> {
        bounded(async { Ok(PgConnection::connect_with(&self.options()).await?) }).await
    }

    pub(crate) fn options(&self) -> Arc<PgConnectOptions> {
        self.pool.connect_options()
    }

    /// A connection on which each statement commits by itself.
    pub async fn connection(&self) -> Result<Connection, Error> {
        if self.findings.all_are_read_only() {
            return Err(error::read_only().into());
        }
        match self.spares.take(|spare| self.findings.has_outdated(spare.left_pool_at.elapsed())) {
            Ok(spare) => Ok(spare),
            Err(_waiting) => {
                let acquired = timeout(ROUND_TRIP_TIMEOUT, self.acquire_in_turn()).await;
                let acquired = acquired.unwrap_or(Err(sqlx::Error::PoolTimedOut));
                if matches!(acquired, Err(sqlx::Error::PoolTimedOut)) {
                    self.timeouts.fetch_add(1, Relaxed);
                }
                Ok(Connection::new(acquired?))
            }
        }
    }

    /// The pool's future has 13 KiB. So it is boxed, and a crowd of callers waits without it.
    async fn acquire_in_turn(&self) -> sqlx::Result<PoolConnection<Postgres>> {
        let _turn = self.turns.acquire().await.expect("the semaphore is never closed");
        Box::pin(self.pool.acquire()).await
    }

    pub fn usage(&self) -> PoolUsage {
        let (spare, waiting) = self.spares.counts();
        let size = self.pool.size();
        PoolUsage {
            limit: self.pool.options().get_max_connections(),
            size,
            in_use: size.saturating_sub((self.pool.num_idle() + spare) as u32),
            waiting: waiting as u32,
            timeouts: self.timeouts.load(Relaxed),
        }
    }

    /// Cheaper than dropping it. Only for a connection whose last statement has succeeded, outside any transaction.
    pub fn hand_back(&self, connection: Connection) {
        self.spares.keep(connection);
    }

    pub async fn begin(&self) -> Result<Transaction, Error> {
        let connection = self.connection().await?;
        Transaction::begin(connection, self.lock_waits.ask(), self.signals.clone(), self.spares.clone()).await
    }

    pub fn signals(&self) -> &Signals {
        &self.signals
    }

    /// Ends when a transaction of this process has given the signal `name` since the last call. For one waiter only.
    pub async fn signalled(&self, name: &'static str) {
        self.signals.named(name).notified().await;
    }
}
