//! The subcommands of this binary that `up` runs as its children.

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use local_stack::{Child, DataFolder, Servers};
use secrecy::{ExposeSecret, SecretString};
use tokio::task::JoinSet;

use super::local_url;

const READY_TIMEOUT: Duration = Duration::from_secs(120);
const PROBE_INTERVAL: Duration = Duration::from_millis(50);

/// Settings that describe some other deployment, and would turn a child against the local servers or tokens.
/// The rest of the environment is passed on, so `HOLD_TIME=30s ordersaga up` works.
const NOT_INHERITED: [&str; 7] =
    ["JWT_JWKS_URL", "JWT_ISSUER", "JWT_AUDIENCE", "JWT_ROLES_CLAIM", "JWT_ROLE_NAMES", "KAFKA_CONFIG", "TOPIC_PREFIX"];

/// A subcommand that listens on `LISTEN_ADDR` and answers `/readyz`.
pub(super) struct Plan {
    command: &'static str,
    port: u16,
    /// Passed as variables, because any user of the machine can read a process's arguments.
    settings: Vec<(&'static str, String)>,
}

impl Plan {
    /// A service with a database of its own, which is created here.
    pub(super) async fn service(
        command: &'static str,
        port: u16,
        servers: &Servers,
        secret: &SecretString,
    ) -> anyhow::Result<Self> {
        let settings = vec![
            ("DATABASE_URL", servers.postgres.create_database(&format!("ordersaga_{command}")).await?),
            ("KAFKA_BROKERS", servers.kafka.brokers()),
            ("JWT_SECRET", secret.expose_secret().to_owned()),
        ];
        Ok(Self { command, port, settings })
    }

    /// Turns on the pages that the order service serves.
    pub(super) fn with_pages(mut self, inventory_port: u16) -> Self {
        self.settings.extend([("INVENTORY_URL", local_url(inventory_port)), ("SAMPLE_SHOP", "true".into())]);
        // An endpoint that is being developed runs on this machine too.
        if std::env::var_os("WEBHOOK_ALLOW_PRIVATE").is_none() {
            self.settings.push(("WEBHOOK_ALLOW_PRIVATE", "true".into()));
        }
        self
    }

    /// The payment sandbox, with the order service pointed at it, whatever providers the environment names.
    pub(super) fn sandbox_for(order: &mut Self, port: u16, folder: &DataFolder) -> anyhow::Result<Self> {
        let key = folder.secret("sandbox-key")?;
        let mut settings = vec![
            ("STRIPE_SECRET_KEY", format!("sk_test_{key}")),
            ("TOSS_SECRET_KEY", format!("test_sk_{key}")),
            ("STRIPE_WEBHOOK_SECRET", format!("whsec_{}", folder.secret("sandbox-webhook-secret")?)),
        ];
        order.settings.extend(settings.clone());
        order.settings.extend([
            ("STRIPE_API_BASE", local_url(port)),
            ("STRIPE_PUBLISHABLE_KEY", "pk_test_sandbox".into()),
            ("TOSS_API_BASE", local_url(port)),
            ("TOSS_CLIENT_KEY", "test_ck_sandbox".into()),
            // A proxy from the environment could not reach our loopback.
            ("NO_PROXY", "127.0.0.1".into()),
        ]);
        if std::env::var_os("STRIPE_PAYMENT_METHODS").is_none() {
            order.settings.push(("STRIPE_PAYMENT_METHODS", "card,link,ideal,klarna".into()));
        }
        order.settings.push(("SAMPLE_SHOP_SANDBOX_URL", local_url(port)));
        // The default pace is Stripe's, and the sandbox has no limit unless it is given one.
        if ["STRIPE_CALLS_PER_SECOND", "SANDBOX_RATE_LIMIT"].iter().all(|name| std::env::var_os(name).is_none()) {
            order.settings.push(("STRIPE_CALLS_PER_SECOND", "100000".into()));
        }
        settings.push(("SANDBOX_WEBHOOK_URL", format!("{}/v1/webhooks/stripe", local_url(order.port))));
        settings.push(("SANDBOX_STATE_FILE", folder.path().join("sandbox.jsonl").display().to_string()));
        Ok(Self { command: "sandbox-payments", port, settings })
    }
}

struct Running {
    name: String,
    port: u16,
    process: Child,
}

#[derive(Default)]
pub(super) struct Children(Vec<Running>);

impl Children {
    pub(super) fn spawn(&mut self, plan: Plan, listen_ip: &str, folder: &DataFolder) -> anyhow::Result<()> {
        let mut command = Command::new(std::env::current_exe().context("cannot find this program's own file")?);
        for (variable, _) in std::env::vars_os() {
            // sqlx reads PGSSLMODE, PGOPTIONS and the like, as psql does.
            if NOT_INHERITED.iter().any(|name| variable == *name) || variable.as_encoded_bytes().starts_with(b"PG") {
                command.env_remove(variable);
            }
        }
        command.arg(plan.command).envs(plan.settings).env("LISTEN_ADDR", format!("{listen_ip}:{}", plan.port));
        let name = format!("`ordersaga {}`", plan.command);
        let process = Child::spawn(&name, command, &folder.log(plan.command))?;
        self.0.push(Running { name, port: plan.port, process });
        Ok(())
    }

    pub(super) async fn wait_until_ready(&self, client: &reqwest::Client) -> anyhow::Result<()> {
        let started = Instant::now();
        for Running { name, port, process } in &self.0 {
            let url = format!("{}/readyz", local_url(*port));
            while !client.get(&url).send().await.is_ok_and(|answer| answer.status().is_success()) {
                self.ensure_running()?;
                if started.elapsed() > READY_TIMEOUT {
                    bail!("{name} was not ready within {READY_TIMEOUT:?}. The end of its log:\n{}", process.log_tail());
                }
                tokio::time::sleep(PROBE_INTERVAL).await;
            }
        }
        Ok(())
    }

    pub(super) fn ensure_running(&self) -> Result<(), local_stack::Error> {
        self.0.iter().try_for_each(|child| child.process.ensure_running())
    }

    pub(super) async fn stop(&mut self) {
        let stopping: JoinSet<()> = self.0.drain(..).map(|child| async move { child.process.stop().await }).collect();
        stopping.join_all().await;
    }
}
