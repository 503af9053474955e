//! A pooled connection that gives its slot back, whatever has become of the network.

use std::{
    ops::{Deref, DerefMut},
    time::{Duration, Instant},
};

use sqlx::{Connection as _, Executor, PgConnection, Postgres, pool::PoolConnection};
use tokio::time::timeout;

pub(crate) const ROUND_TRIP_TIMEOUT: Duration = Duration::from_secs(3);

/// Goes back to the pool when dropped. sqlx does that with a ping that has no deadline, so a connection whose
/// packets vanish would keep its slot for ever; this one is closed instead.
pub struct Connection {
    pooled: Option<PoolConnection<Postgres>>,
    pub(crate) in_transaction: bool,
    pub(crate) left_pool_at: Instant,
}

impl Connection {
    pub(crate) fn new(pooled: PoolConnection<Postgres>) -> Self {
        Self { pooled: Some(pooled), in_transaction: false, left_pool_at: Instant::now() }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        let Some(mut pooled) = self.pooled.take() else { return };
        let in_transaction = self.in_transaction;
        let Ok(runtime) = tokio::runtime::Handle::try_current() else { return drop(pooled.detach()) };
        runtime.spawn(async move {
            if in_transaction {
                let rollback = timeout(ROUND_TRIP_TIMEOUT, pooled.execute("ROLLBACK")).await;
                if !matches!(rollback, Ok(Ok(_))) {
                    drop(pooled.detach());
                    return;
                }
            }
            // Otherwise each connection would keep the room for the largest batch that it has ever carried.
            pooled.shrink_buffers();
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
