//! A single-node Apache Kafka (KRaft) on loopback.

mod jars;
mod local;
mod outside;
mod probe;
mod settings;

pub(crate) use self::jars::are_cached as jars_are_cached;
use self::local::Installation;
pub use self::outside::{Address, OutsideListener};
use self::settings::Settings;
use crate::container::{Container, Spec};
use crate::error::Error;
use crate::folder::DataFolder;
use crate::host::Host;
use crate::programs::{Programs, find_maven};
use crate::progress::Progress;
use crate::runner::Runner;

const NAME: &str = "Kafka";
const VERSION: &str = "4.3.2";
const IMAGE: (&str, &str) = ("apache/kafka", "4.3.0");

/// Any 16 bytes in base64 will do for a node that never meets another. It also outlasts a wipe, so that running
/// clients find the cluster they knew, with its topics gone.
const CLUSTER_ID: &str = "b3JkZXJzYWdhLWxvY2FsIQ";

/// How a broker differs from the usual single node.
#[derive(Clone, Copy, Default)]
pub struct Custom<'a> {
    /// Lines that override those of `server.properties`. A plaintext listener must stay on the broker's port.
    pub properties: &'a str,
    /// For `kafka-storage format`.
    pub format_flags: &'a [&'a str],
    pub java_flags: &'a [&'a str],
}

pub struct Kafka {
    pub(crate) host: Host,
    /// Absent in a container, whose image formats its own storage.
    installation: Option<Installation>,
    port: u16,
}

impl Kafka {
    pub(crate) async fn start(
        runner: &Runner,
        folder: &DataFolder,
        port: u16,
        outside: Option<&OutsideListener>,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let (host, installation) = match runner {
            Runner::Programs(programs) => {
                let installation =
                    Installation::prepare(programs, folder, port, outside, Custom::default(), progress).await?;
                (Host::Process(installation.server()), Some(installation))
            }
            Runner::Containers { kafka: name, .. } => (Host::Container(container(name, folder, port)), None),
        };
        progress("Starting Kafka");
        let kafka = Self { host, installation, port };
        kafka.launch().await?;
        progress("Kafka is ready");
        Ok(kafka)
    }

    /// A broker by itself, such as one of a cluster or one that demands TLS. It always runs as a local process.
    pub async fn start_custom(folder: &DataFolder, port: u16, custom: Custom<'_>) -> Result<Self, Error> {
        let programs = Programs::find(None, !jars_are_cached())
            .map_err(|missing| Error::MissingPrograms { missing, docker: "not for this broker".into() })?;
        let installation = Installation::prepare(&programs, folder, port, None, custom, &|_| {}).await?;
        let kafka = Self { host: Host::Process(installation.server()), installation: Some(installation), port };
        kafka.launch().await?;
        Ok(kafka)
    }

    /// Fills the user's cache, after which a start needs neither Maven nor the network.
    pub async fn download(folder: &DataFolder, progress: impl Fn(&str) + Sync) -> Result<(), Error> {
        if !jars_are_cached() {
            let maven = find_maven()
                .map_err(|missing| Error::MissingPrograms { missing, docker: "not for a download".into() })?;
            jars::fetch(Some(&maven), &folder.log("maven"), &progress).await?;
        }
        Ok(())
    }

    /// The value for `bootstrap.servers`.
    pub fn brokers(&self) -> String {
        format!("127.0.0.1:{}", self.port)
    }

    /// The value of `controller.quorum.voters` for a further broker. `None` in a container.
    pub fn voters(&self) -> Option<String> {
        self.installation.as_ref().map(|installation| format!("1@127.0.0.1:{}", installation.controller_port))
    }

    /// A crash: `kill -9`.
    pub async fn kill(&self) -> Result<(), Error> {
        self.host.kill().await
    }

    /// Starts it again on the same port and data, after a clean stop if it still runs. Returns when it answers.
    pub async fn restart(&self) -> Result<(), Error> {
        self.host.stop().await;
        self.launch().await
    }

    /// Kills it, deletes every topic and offset, and starts it again on the same port.
    pub async fn wipe(&self) -> Result<(), Error> {
        self.kill().await?;
        if let Some(installation) = &self.installation {
            installation.delete_data()?;
        }
        if let Host::Container(container) = &self.host {
            container.delete_data().await?;
        }
        self.launch().await
    }

    /// A hang: connections stay open, and nothing is answered until [`Kafka::thaw`].
    pub async fn freeze(&self) -> Result<(), Error> {
        self.host.set_frozen(true).await
    }

    pub async fn thaw(&self) -> Result<(), Error> {
        self.host.set_frozen(false).await
    }

    async fn launch(&self) -> Result<(), Error> {
        if let Some(installation) = &self.installation {
            installation.format().await?;
        }
        self.host.start(|| probe::answers(self.port)).await
    }
}

fn container(name: &str, folder: &DataFolder, host_port: u16) -> Container {
    // The image declares this path as its volume, but writes under /tmp unless `log.dirs` names it.
    let data_path = "/var/lib/kafka/data";
    let settings =
        Settings { listen: ":9092", client_port: host_port, controller_port: 9093, outside: None, data_path };
    Container::new(Spec {
        server: NAME,
        name: name.to_owned(),
        image: IMAGE,
        command: Vec::new(),
        environment: settings.as_variables().chain([("CLUSTER_ID".to_owned(), CLUSTER_ID.to_owned())]).collect(),
        data_path,
        port: 9092,
        host_port,
        log: folder.log("kafka"),
    })
}
