//! Takes a service's database back in time, as a restore does.

use local_stack::Signal;

use super::{Replica, World, servers, until};

impl World {
    /// `service` is `order` or `inventory`. It is stopped for that moment.
    pub async fn back_up(&self, service: &str) {
        self.quiet().await;
        self.replica(service).end(Signal::SIGTERM).await;
        self.copy_database(service).await;
        self.replica(service).start().await;
    }

    /// Kills the services, gives each its backup, and starts them again.
    pub async fn restore(&self, services: &[&str]) {
        self.quiet().await;
        for service in services {
            self.replica(service).kill().await;
        }
        for service in services {
            self.put_copy_in_place(service).await;
        }
        futures::future::join_all(services.iter().map(|service| self.replica(service).start())).await;
    }

    fn replica(&self, service: &str) -> &Replica {
        if service == "order" { &self.order } else { &self.inventory }
    }

    /// No replica of the service may be running.
    pub async fn copy_database(&self, service: &str) {
        let name = format!("{}_{service}", self.name);
        let other = if service == "order" { &self.inventory_db } else { &self.order_db };
        until("the database has no session", async || {
            let end_sessions = sqlx::query("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1");
            end_sessions.bind(&name).fetch_all(other).await.unwrap().is_empty()
        })
        .await;
        servers::administer(&self.servers, format!("CREATE DATABASE {name}_backup TEMPLATE {name}")).await;
    }

    pub async fn put_copy_in_place(&self, service: &str) {
        let name = format!("{}_{service}", self.name);
        servers::administer(&self.servers, format!("DROP DATABASE {name} WITH (FORCE)")).await;
        servers::administer(&self.servers, format!("ALTER DATABASE {name}_backup RENAME TO {name}")).await;
    }
}
