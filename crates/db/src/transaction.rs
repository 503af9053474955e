//! A transaction that acts on the outside only after its commit.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use sqlx::{Executor, PgConnection};

use crate::{Connection, Error, Signals, locks::LockWait, spares::Spares};

/// What follows a commit.
pub(crate) type Action = Box<dyn FnOnce(&Signals) + Send>;

/// Rolls back when dropped.
///
/// Never commit after a statement has failed: PostgreSQL then rolls back and reports no error.
pub struct Transaction {
    connection: Connection,
    pub(crate) after_commit: Vec<Action>,
    signals: Arc<Signals>,
    spares: Arc<Spares>,
    _lock_wait: LockWait,
}

impl Transaction {
    pub(crate) async fn begin(
        mut connection: Connection,
        lock_wait: LockWait,
        signals: Arc<Signals>,
        spares: Arc<Spares>,
    ) -> Result<Self, Error> {
        // Set first, so that a BEGIN that is cancelled half way is still rolled back.
        connection.in_transaction = true;
        connection
            .execute(if lock_wait.is_allowed { "BEGIN" } else { "BEGIN; SET LOCAL lock_timeout = '1ms'" })
            .await?;
        Ok(Self { connection, after_commit: Vec::new(), signals, spares, _lock_wait: lock_wait })
    }

    /// Runs `action` if the commit is acknowledged. A crash can skip it, so it may only bring forward what would happen anyway.
    pub fn after_commit(&mut self, action: impl FnOnce() + Send + 'static) {
        self.after_commit.push(Box::new(|_| action()));
    }

    /// After the commit, wakes the worker that waits for the signal `name` of this database.
    pub fn signal_after_commit(&mut self, name: &'static str) {
        self.after_commit.push(Box::new(move |signals| signals.give(name)));
    }

    pub async fn commit(mut self) -> Result<(), Error> {
        self.connection.execute("COMMIT").await?;
        self.connection.in_transaction = false;
        self.spares.keep(self.connection);
        self.after_commit.into_iter().for_each(|action| action(&self.signals));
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
