//! Wakes a worker on every replica, by LISTEN and NOTIFY.
//!
//! A ring can be lost, so whoever waits for one also polls. NOTIFY holds a server-wide lock through its commit, so
//! it is sent from here and never from a business transaction.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use sqlx::postgres::{PgListener, PgPoolOptions};
use tokio::{
    sync::{Notify, mpsc},
    time::{sleep, timeout},
};

use crate::{Database, Error, bounded};

const CHANNEL: &str = "ordersaga_doorbell";
const QUIET_CHECK: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Doorbell {
    name: &'static str,
    outgoing: mpsc::Sender<&'static str>,
    incoming: Arc<Notify>,
}

impl Doorbell {
    pub fn ring(&self) {
        let _lost_if_full = self.outgoing.try_send(self.name);
    }

    /// Ends when a replica has rung since the last call. For one listener only.
    pub async fn rung(&self) {
        self.incoming.notified().await;
    }
}

/// Carries the rings of all bells of one process.
pub struct Doorbells {
    database: Database,
    bells: Vec<Doorbell>,
    sender: mpsc::Sender<&'static str>,
    rings: mpsc::Receiver<&'static str>,
}

impl Doorbells {
    pub fn new(database: Database) -> Self {
        let (sender, rings) = mpsc::channel(256);
        Self { database, bells: Vec::new(), sender, rings }
    }

    pub fn add(&mut self, name: &'static str) -> Doorbell {
        let bell = Doorbell { name, outgoing: self.sender.clone(), incoming: Arc::default() };
        self.bells.push(bell.clone());
        bell
    }

    /// Runs until dropped.
    pub async fn run(mut self) {
        let listen = async {
            loop {
                let Err(error) = listen(&self.database, &self.bells).await;
                tracing::debug!(%error, "not listening to other replicas");
                sleep(Duration::from_secs(1)).await;
            }
        };
        let send = async {
            let mut names = Vec::new();
            while self.rings.recv_many(&mut names, 256).await > 0 {
                let distinct = Vec::from_iter(names.drain(..).collect::<BTreeSet<_>>());
                if let Err(error) = bounded(notify(&self.database, &distinct)).await {
                    tracing::debug!(%error, "could not wake other replicas");
                }
            }
        };
        tokio::join!(listen, send);
    }
}

async fn notify(database: &Database, names: &[&str]) -> Result<(), Error> {
    let query = sqlx::query("SELECT pg_notify($1, name) FROM unnest($2::text[]) AS name").bind(CHANNEL).bind(names);
    query.execute(&mut *database.connection().await?).await?;
    Ok(())
}

async fn listen(database: &Database, bells: &[Doorbell]) -> Result<std::convert::Infallible, Error> {
    let own_pool = PgPoolOptions::new().max_connections(1).connect_lazy_with((*database.options()).clone());
    let mut listener = PgListener::connect_with(&own_pool).await?;
    loop {
        // Said again after each quiet spell, which shows up a connection that has died silently.
        bounded(async { Ok::<_, Error>(sqlx::Executor::execute(&mut listener, "LISTEN ordersaga_doorbell").await?) })
            .await?;
        while let Ok(received) = timeout(QUIET_CHECK, listener.try_recv()).await {
            let Some(ring) = received? else { break };
            bells.iter().filter(|bell| bell.name == ring.payload()).for_each(|bell| bell.incoming.notify_one());
        }
    }
}
