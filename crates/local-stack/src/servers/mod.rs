use std::path::PathBuf;

use crate::container::{self, ping_engine};
use crate::error::Error;
use crate::folder::DataFolder;
use crate::kafka::{self, Kafka, OutsideListener};
use crate::ports;
use crate::postgres::{self, Postgres};
use crate::programs::Programs;
use crate::runner::Runner;

/// The file that ties a data folder to its containers and volumes.
const CONTAINERS_ID: &str = "containers-id";

#[derive(Clone, Debug)]
pub struct Options {
    pub data_dir: PathBuf,
    /// Use containers even if the programs are installed.
    pub containers: bool,
    /// `None` picks a free port.
    pub postgres_port: Option<u16>,
    /// `None` picks a free port.
    pub kafka_port: Option<u16>,
    pub kafka_outside: Option<OutsideListener>,
}

impl Options {
    /// Free ports, and containers under `./dev test --containers`.
    pub fn for_tests(data_dir: impl Into<PathBuf>) -> Self {
        let containers = std::env::var_os("ORDERSAGA_CONTAINERS").is_some_and(|value| value == "true");
        Self { data_dir: data_dir.into(), containers, postgres_port: None, kafka_port: None, kafka_outside: None }
    }
}

/// One PostgreSQL and one Kafka. Dropping this ends both at once; [`Servers::stop`] ends them cleanly.
pub struct Servers {
    pub postgres: Postgres,
    pub kafka: Kafka,
    // Last, so that the lock is dropped after the servers.
    _folder: DataFolder,
}

impl Servers {
    /// Starts both servers side by side, and returns when both answer their clients.
    pub async fn start(options: &Options, progress: impl Fn(&str) + Sync) -> Result<Self, Error> {
        Self::start_in(DataFolder::lock(&options.data_dir).await?, options, progress).await
    }

    /// Like [`Servers::start`], for a caller that has locked `options.data_dir` already.
    pub async fn start_in(
        folder: DataFolder,
        options: &Options,
        progress: impl Fn(&str) + Sync,
    ) -> Result<Self, Error> {
        let runner = choose_runner(&folder, options).await?;
        let postgres_port = ports::choose("PostgreSQL", options.postgres_port, "--postgres-port").await?;
        let kafka_port = ports::choose("Kafka", options.kafka_port, "--kafka-port").await?;
        let outside = options.kafka_outside.as_ref();
        if let Some(outside) = outside {
            ports::require_free_port("Kafka", outside.port, "--kafka-port").await?;
        }
        let (postgres, kafka) = tokio::try_join!(
            Postgres::start(&runner, &folder, postgres_port, &progress),
            Kafka::start(&runner, &folder, kafka_port, outside, &progress),
        )?;
        Ok(Self { postgres, kafka, _folder: folder })
    }

    /// Fails, with the end of its log, if either server has ended.
    pub fn ensure_running(&self) -> Result<(), Error> {
        self.postgres.host.ensure_running()?;
        self.kafka.host.ensure_running()
    }

    pub async fn stop(&self) {
        tokio::join!(self.postgres.host.stop(), self.kafka.host.stop());
    }
}

/// A folder stays with the runner that first filled it: with the other, its data would seem to have vanished.
async fn choose_runner(folder: &DataFolder, options: &Options) -> Result<Runner, Error> {
    let local_data = postgres::version_of_data(folder);
    let is_exposed = options.kafka_outside.is_some();
    if options.containers || folder.path().join(CONTAINERS_ID).exists() {
        if is_exposed {
            return Err(Error::OutsideListenerInContainer);
        }
        if local_data.is_some() {
            return Err(Error::FolderNotForContainers(folder.path().to_owned()));
        }
        ping_engine().await.map_err(Error::NoDockerEngine)?;
    } else {
        let missing = match Programs::find(local_data, !kafka::jars_are_cached()) {
            Ok(programs) => return Ok(Runner::Programs(programs)),
            Err(missing) => missing,
        };
        let engine = match local_data {
            Some(_) => Err("only with another data folder".to_owned()),
            None if is_exposed => Err("not with --expose".to_owned()),
            None => ping_engine().await.map_err(|cause| format!("none answers ({cause})")),
        };
        engine.map_err(|docker| Error::MissingPrograms { missing, docker })?;
    }
    let id = folder.secret(CONTAINERS_ID)?;
    let [postgres, kafka] = ["postgres", "kafka"].map(|server| format!("ordersaga-{id:.12}-{server}"));
    // A container that was paused when its process died is still there, and holds its port.
    tokio::try_join!(container::remove(&postgres), container::remove(&kafka))?;
    Ok(Runner::Containers { postgres, kafka })
}

#[cfg(test)]
mod tests;
