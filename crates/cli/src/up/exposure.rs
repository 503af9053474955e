//! `up --expose`: a stack that is used from outside its container.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use clap::builder::BoolishValueParser;
use local_stack::{Address, OutsideListener};
use secrecy::SecretString;

use super::progress::Progress;

const ADDRESS_TIMEOUT: Duration = Duration::from_secs(120);
const POLL_INTERVAL: Duration = Duration::from_millis(50);

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "In a container")]
pub(super) struct Exposure {
    /// Listen on every interface, and sign tokens with JWT_SECRET. Kafka has no authentication
    #[arg(long, env = "ORDERSAGA_EXPOSE", value_parser = BoolishValueParser::new())]
    pub(super) expose: bool,

    /// With --expose: where clients reach Kafka [default: its port on 127.0.0.1]
    #[arg(long, env = "ORDERSAGA_KAFKA_ADDRESS", value_name = "HOST:PORT", requires = "expose")]
    kafka_address: Option<Address>,

    /// With --expose: wait until this file holds that address, for a port that is mapped after the start
    #[arg(long, env = "ORDERSAGA_KAFKA_ADDRESS_FILE", value_name = "FILE", requires = "expose")]
    #[arg(conflicts_with = "kafka_address")]
    kafka_address_file: Option<PathBuf>,
}

impl Exposure {
    pub(super) fn listen_ip(&self) -> &'static str {
        if self.expose { "0.0.0.0" } else { "127.0.0.1" }
    }

    /// Whoever is outside cannot read the data folder, so an exposed stack does not make up a secret.
    pub(super) fn given_secret(&self) -> anyhow::Result<Option<SecretString>> {
        if !self.expose {
            return Ok(None);
        }
        let secret = std::env::var("JWT_SECRET").ok();
        let secret = secret.context("set JWT_SECRET, which signs the tokens. `openssl rand -hex 32` makes one")?;
        Ok(Some(secret.into()))
    }

    pub(super) async fn kafka_listener(
        &self,
        port: u16,
        progress: &Progress,
    ) -> anyhow::Result<Option<OutsideListener>> {
        if !self.expose {
            return Ok(None);
        }
        let advertised = match &self.kafka_address_file {
            Some(file) => {
                let name = file.display();
                progress.say(&format!("Waiting for Kafka's address in {name}"));
                let written = tokio::time::timeout(ADDRESS_TIMEOUT, read_once_written(file)).await.ok();
                let read = written.with_context(|| format!("nothing was written to {name} in {ADDRESS_TIMEOUT:?}"))?;
                read.with_context(|| format!("cannot read Kafka's address from {name}"))?
            }
            None => self.kafka_address.clone().unwrap_or_else(|| Address::loopback(port)),
        };
        Ok(Some(OutsideListener { port, advertised }))
    }
}

async fn read_once_written(file: &Path) -> anyhow::Result<Address> {
    loop {
        match std::fs::read_to_string(file) {
            // A writer creates the file first, and fills it a moment later.
            Ok(text) if text.trim().is_empty() => {}
            Ok(text) => return Ok(text.trim().parse()?),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => return Err(error.into()),
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
