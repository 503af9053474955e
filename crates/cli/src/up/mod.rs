//! `ordersaga up`: the whole system on this machine, until Ctrl-C.
//!
//! Every part is a child that cannot outlive this process, so however it ends, the next start finds the ports free
//! and the data whole.

mod args;
mod children;
mod exposure;
mod progress;
mod readiness;
mod welcome;

use std::io::Write;
use std::time::Duration;

use anyhow::Context;
use local_stack::{DataFolder, Kafka, Servers, require_free_port};
use tokio::signal::unix::{Signal, SignalKind, signal};

pub use self::args::Args;
use self::children::{Children, Plan};
use self::progress::Progress;
use crate::{api::Api, data_folder, samples};

const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// What has been started so far. The services come first, so that they are also dropped first.
#[derive(Default)]
struct Stack {
    children: Children,
    servers: Option<Servers>,
}

pub async fn run(args: Args) -> anyhow::Result<()> {
    if args.check {
        return readiness::check(&args).await;
    }
    if args.download_only {
        let folder = DataFolder::lock(&args.data_dir()?).await?;
        let progress = Progress::new();
        return Ok(Kafka::download(&folder, |step| progress.say(step)).await?);
    }
    let mut stop = StopSignals::listen().context("cannot listen for signals")?;
    let progress = Progress::new();
    let mut stack = Stack::default();
    let outcome = tokio::select! {
        outcome = stack.run(&args, &progress) => outcome,
        () = stop.next() => Ok(()),
    };
    // A second Ctrl-C does not wait: dropping the stack kills what is left.
    tokio::select! {
        () = stack.stop(&progress) => {}
        () = stop.next() => {}
    }
    outcome
}

impl Stack {
    /// Starts everything and watches it. Returns only if something fails.
    async fn run(&mut self, args: &Args, progress: &Progress) -> anyhow::Result<()> {
        // The lock comes before the ports, so that a second `up` is told the real reason why they are busy.
        let folder = DataFolder::lock(&args.data_dir()?).await?;
        readiness::mark_starting(&folder)?;
        args.require_distinct_ports()?;
        for (name, port, flag) in args.service_ports() {
            require_free_port(name, port, flag).await?;
        }
        let secret = match args.exposure.given_secret()? {
            Some(secret) => secret,
            None => data_folder::read_or_create_secret(&folder)?,
        };
        // Signed now, so that a secret that is too short is refused before anything starts.
        let token = platform::auth::sign(&secret, "ordersaga-up", &["admin"], samples::TOKEN_LIFETIME)?;

        let options = args.server_options(progress).await?;
        let servers = Servers::start_in(folder.clone(), &options, |step| progress.say(step)).await?;
        let servers = &*self.servers.insert(servers);

        progress.say("Starting the services");
        let inventory = Plan::service("inventory", args.inventory_port, servers, &secret).await?;
        let mut order =
            Plan::service("order", args.order_port, servers, &secret).await?.with_pages(args.inventory_port);
        for plan in [Plan::sandbox_for(&mut order, args.sandbox_port, &folder)?, inventory, order] {
            self.children.spawn(plan, args.exposure.listen_ip(), &folder)?;
        }
        let client = local_client()?;
        self.children.wait_until_ready(&client).await?;
        let order_url = local_url(args.order_port).parse()?;
        let inventory_url = local_url(args.inventory_port).parse()?;
        samples::add_missing(&Api::new(client, vec![order_url], vec![inventory_url], token.into())).await?;
        readiness::mark_started(&folder)?;

        progress.hide_spinner();
        let brokers = match &options.kafka_outside {
            Some(outside) => outside.advertised.as_str().to_owned(),
            None => servers.kafka.brokers(),
        };
        let welcome = welcome::text(args, &folder, &brokers, &secret)?;
        // A reader that has gone away, as in `ordersaga up | head`, is no reason to stop.
        let _ = std::io::stdout().write_all(welcome.as_bytes());

        loop {
            servers.ensure_running()?;
            self.children.ensure_running()?;
            tokio::time::sleep(WATCH_INTERVAL).await;
        }
    }

    /// The services stop first, while the servers that they drain into still answer.
    async fn stop(&mut self, progress: &Progress) {
        let Some(servers) = &self.servers else { return };
        progress.say("Stopping the services");
        self.children.stop().await;
        progress.say("Stopping PostgreSQL and Kafka");
        servers.stop().await;
        progress.say("Stopped. The data is kept for the next start");
    }
}

fn local_client() -> reqwest::Result<reqwest::Client> {
    // A proxy from the environment could not reach our loopback, and would be shown an admin token.
    reqwest::Client::builder().no_proxy().timeout(Duration::from_secs(30)).build()
}

fn local_url(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

struct StopSignals {
    interrupt: Signal,
    terminate: Signal,
}

impl StopSignals {
    fn listen() -> std::io::Result<Self> {
        Ok(Self { interrupt: signal(SignalKind::interrupt())?, terminate: signal(SignalKind::terminate())? })
    }

    async fn next(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.terminate.recv() => {}
        }
    }
}
