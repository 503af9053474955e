//! Kafka from its jars. It works in `kafka` in the data folder.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use nix::sys::signal::Signal;

use super::settings::Settings;
use super::{CLUSTER_ID, Custom, NAME, OutsideListener, jars};
use crate::error::{Error, IoContext};
use crate::folder::{DataFolder, create_private_dir, remove_dir_if_present};
use crate::ports::free_port;
use crate::process::{Child, Server, Spec};
use crate::programs::Programs;
use crate::progress::Progress;

// Both are relative, which spares the user's path the escaping rules of a properties file.
const DATA: &str = "data";
const PROPERTIES: &str = "server.properties";

const JVM_FLAGS: [&str; 9] = [
    "-Xms256m",
    "-Xmx1g",
    // A concurrent collector's threads would compete with the services for a small machine's cores.
    "-XX:+UseSerialGC",
    "-XX:+ExitOnOutOfMemoryError",
    // Each killed JVM would leave a file of counters in /tmp.
    "-XX:-UsePerfData",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
];

#[derive(Clone)]
pub(super) struct Installation {
    java: PathBuf,
    jars: PathBuf,
    home: PathBuf,
    log: PathBuf,
    format_flags: Vec<String>,
    java_flags: Vec<String>,
    pub(super) controller_port: u16,
}

impl Installation {
    pub(super) async fn prepare(
        programs: &Programs,
        folder: &DataFolder,
        port: u16,
        outside: Option<&OutsideListener>,
        custom: Custom<'_>,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let jars = jars::fetch(programs.maven.as_deref(), &folder.log("maven"), progress).await?;
        let home = folder.path().join("kafka");
        create_private_dir(&home)?;
        let controller_port = free_port().doing("find a free port")?;
        let listen = &format!("127.0.0.1:{port}");
        let settings = Settings { listen, client_port: port, controller_port, outside, data_path: DATA };
        fs::write(home.join(PROPERTIES), settings.as_properties() + custom.properties).at("write in", &home)?;
        Ok(Self {
            java: programs.java.clone(),
            jars,
            home,
            log: folder.log("kafka"),
            format_flags: custom.format_flags.iter().map(ToString::to_string).collect(),
            java_flags: custom.java_flags.iter().map(ToString::to_string).collect(),
            controller_port,
        })
    }

    pub(super) fn server(&self) -> Server {
        let installation = self.clone();
        Server::new(Spec {
            name: NAME,
            log: self.log.clone(),
            command: Box::new(move || Ok(installation.java(&["kafka.Kafka", PROPERTIES]))),
            stop: Signal::SIGTERM,
            abort: Signal::SIGKILL,
        })
    }

    /// Formats the storage unless that is done. The tool writes `meta.properties` last.
    pub(super) async fn format(&self) -> Result<(), Error> {
        if self.home.join(DATA).join("meta.properties").exists() {
            return Ok(());
        }
        let mut format =
            self.java(&["kafka.tools.StorageTool", "format", "--cluster-id", CLUSTER_ID, "--config", PROPERTIES]);
        format.args(&self.format_flags);
        Child::spawn("Kafka's storage tool", format, &self.log)?.finish().await
    }

    pub(super) fn delete_data(&self) -> Result<(), Error> {
        remove_dir_if_present(&self.home.join(DATA))
    }

    fn java(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.java);
        command.args(JVM_FLAGS).args(&self.java_flags).arg("-cp").arg(self.jars.join("*")).args(arguments);
        command.current_dir(&self.home).stdin(Stdio::null());
        command
    }
}
