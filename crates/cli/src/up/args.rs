use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::bail;
use clap::builder::{BoolishValueParser, RangedI64ValueParser};

use super::exposure::Exposure;
use super::progress::Progress;
use crate::data_folder::data_dir_or_default;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Folder for the data, secrets and logs [default: `ordersaga` in the user's data folder]
    #[arg(long, env = "ORDERSAGA_DATA_DIR", value_name = "FOLDER")]
    pub(super) data_dir: Option<PathBuf>,

    /// Run PostgreSQL and Kafka in Docker containers, even if they could run as local processes
    #[arg(long, env = "ORDERSAGA_CONTAINERS", value_parser = BoolishValueParser::new())]
    containers: bool,

    /// Port of the order service
    #[arg(long, env = "ORDERSAGA_ORDER_PORT", value_name = "PORT", value_parser = port(), default_value_t = 8080)]
    pub(super) order_port: u16,

    /// Port of the inventory service
    #[arg(long, env = "ORDERSAGA_INVENTORY_PORT", value_name = "PORT", value_parser = port(), default_value_t = 8081)]
    pub(super) inventory_port: u16,

    /// Port of the payment sandbox
    #[arg(long, env = "ORDERSAGA_SANDBOX_PORT", value_name = "PORT", value_parser = port(), default_value_t = 8082)]
    pub(super) sandbox_port: u16,

    // Not 5432: installing PostgreSQL with apt starts a server of the system's own there.
    /// Loopback port of PostgreSQL
    #[arg(long, env = "ORDERSAGA_POSTGRES_PORT", value_name = "PORT", value_parser = port(), default_value_t = 15432)]
    pub(super) postgres_port: u16,

    /// Port of Kafka
    #[arg(long, env = "ORDERSAGA_KAFKA_PORT", value_name = "PORT", value_parser = port(), default_value_t = 19092)]
    kafka_port: u16,

    /// Start nothing: exit with 0 if the stack in the data folder runs and would settle an order, and else with 1
    #[arg(long)]
    pub(super) check: bool,

    /// Start nothing: download Kafka, so that a later start needs neither Maven nor the network
    #[arg(long, conflicts_with = "check")]
    pub(super) download_only: bool,

    #[command(flatten)]
    pub(super) exposure: Exposure,
}

impl Args {
    pub(super) fn data_dir(&self) -> anyhow::Result<PathBuf> {
        data_dir_or_default(self.data_dir.as_deref())
    }

    pub(super) async fn server_options(&self, progress: &Progress) -> anyhow::Result<local_stack::Options> {
        let kafka_outside = self.exposure.kafka_listener(self.kafka_port, progress).await?;
        // The services need a listener that advertises an address on this side, so they get one on any free port.
        let kafka_port = if kafka_outside.is_some() { None } else { Some(self.kafka_port) };
        Ok(local_stack::Options {
            data_dir: self.data_dir()?,
            containers: self.containers,
            postgres_port: Some(self.postgres_port),
            kafka_port,
            kafka_outside,
        })
    }

    /// Each service's name and port, and the flag that moves it.
    pub(super) fn service_ports(&self) -> [(&'static str, u16, &'static str); 3] {
        [
            ("the order service", self.order_port, "--order-port"),
            ("the inventory service", self.inventory_port, "--inventory-port"),
            ("the payment sandbox", self.sandbox_port, "--sandbox-port"),
        ]
    }

    pub(super) fn require_distinct_ports(&self) -> anyhow::Result<()> {
        let services = self.service_ports().map(|(_, port, flag)| (port, flag));
        let servers = [(self.postgres_port, "--postgres-port"), (self.kafka_port, "--kafka-port")];
        let mut flags_by_port = HashMap::new();
        for (port, flag) in services.into_iter().chain(servers) {
            if let Some(earlier) = flags_by_port.insert(port, flag) {
                bail!("{earlier} and {flag} are both {port}. Give each a port of its own");
            }
        }
        Ok(())
    }
}

/// Port 0 is refused: a child would listen on a port that nobody knows.
fn port() -> RangedI64ValueParser<u16> {
    clap::value_parser!(u16).range(1..)
}
