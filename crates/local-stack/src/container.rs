//! A server in a container, started by testcontainers, with its data in a named volume.

use std::collections::HashMap;
use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use testcontainers::bollard::models::PortBinding;
use testcontainers::bollard::query_parameters::{RemoveContainerOptionsBuilder, RemoveVolumeOptions};
use testcontainers::bollard::{Docker, errors::Error as DockerError};
use testcontainers::core::{Mount, client::docker_client_instance};
use testcontainers::runners::AsyncRunner;
use testcontainers::{ContainerAsync, GenericImage, ImageExt};

use crate::error::{Error, IoContext};
use crate::process::Watchdog;

const PING_TIME: Duration = Duration::from_secs(5);
const STOP_SECONDS: i32 = 20;
const TAIL_LINES: usize = 30;

pub(crate) struct Spec {
    pub(crate) server: &'static str,
    /// Names both the container and its volume.
    pub(crate) name: String,
    pub(crate) image: (&'static str, &'static str),
    pub(crate) command: Vec<String>,
    pub(crate) environment: Vec<(String, String)>,
    pub(crate) data_path: &'static str,
    pub(crate) port: u16,
    pub(crate) host_port: u16,
}

/// Each launch makes a new container on the same volume.
pub(crate) struct Container {
    spec: Spec,
    latest: Mutex<Option<Arc<Run>>>,
}

struct Run {
    handle: ContainerAsync<GenericImage>,
    _watchdog: Watchdog,
}

/// Asks whether a Docker engine is there, and gives the reason if not.
pub(crate) async fn ping_engine() -> Result<(), String> {
    let docker = docker_client_instance().await.map_err(|error| error.to_string())?;
    let answer = tokio::time::timeout(PING_TIME, docker.ping()).await.map_err(|_| "it timed out".to_owned())?;
    answer.map(drop).map_err(|error| error.to_string())
}

impl Container {
    pub(crate) fn new(spec: Spec) -> Self {
        Self { spec, latest: Mutex::new(None) }
    }

    pub(crate) fn server(&self) -> &'static str {
        self.spec.server
    }

    pub(crate) async fn launch(&self) -> Result<(), Error> {
        self.kill().await?;
        let Spec { name, image: (image, tag), command, environment, data_path, port, host_port, .. } = &self.spec;
        let loopback = PortBinding { host_ip: Some("127.0.0.1".to_owned()), host_port: Some(host_port.to_string()) };
        let bindings = HashMap::from([(format!("{port}/tcp"), Some(vec![loopback]))]);
        let mut request = GenericImage::new(*image, *tag)
            .with_container_name(name)
            .with_cmd(command)
            .with_mount(Mount::volume_mount(name, *data_path))
            .with_mapped_port(*host_port, (*port).into())
            // On its own, testcontainers publishes the port on every interface.
            .with_host_config_modifier(move |config| config.port_bindings = Some(bindings.clone()));
        for (variable, value) in environment {
            request = request.with_env_var(variable, value);
        }
        let handle = request.start().await.map_err(|cause| self.failed("start", cause))?;
        // testcontainers removes a container only on drop, which neither `kill -9` nor a static ever reaches.
        let watchdog = Watchdog::spawn("docker rm --force --volumes \"$1\"", handle.id()).doing("run /bin/sh")?;
        self.replace(Some(Arc::new(Run { handle, _watchdog: watchdog })));
        Ok(())
    }

    pub(crate) async fn ensure_running(&self) -> Result<(), Error> {
        match self.run()?.handle.exit_code().await.map_err(|cause| self.failed("inspect", cause))? {
            None => Ok(()),
            Some(code) => Err(Error::Exited {
                name: self.spec.server.to_owned(),
                status: format!("exit status: {code}"),
                log: self.log_name(),
                tail: self.log_tail().await,
            }),
        }
    }

    pub(crate) async fn stop(&self) {
        if let Some(run) = self.replace(None)
            && let Err(error) = run.handle.stop_with_timeout(Some(STOP_SECONDS)).await
        {
            tracing::warn!(%error, container = self.spec.name, "no clean stop; removing the container by force");
        }
    }

    /// Removes the container by name, which also clears away one that an earlier process left behind.
    pub(crate) async fn kill(&self) -> Result<(), Error> {
        self.replace(None);
        let options = RemoveContainerOptionsBuilder::new().force(true).v(true).build();
        let removed = self.docker().await?.remove_container(&self.spec.name, Some(options)).await;
        absent_is_fine(removed).map_err(|cause| self.failed("remove", cause))
    }

    pub(crate) async fn delete_data(&self) -> Result<(), Error> {
        let removed = self.docker().await?.remove_volume(&self.spec.name, None::<RemoveVolumeOptions>).await;
        absent_is_fine(removed).map_err(|cause| self.failed("remove the volume of", cause))
    }

    /// Blocks, on a thread of its own because the caller may be inside a runtime.
    pub(crate) fn set_frozen(&self, frozen: bool) -> Result<(), Error> {
        let run = self.run()?;
        let call = || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().doing("make a runtime")?;
            let done =
                if frozen { runtime.block_on(run.handle.pause()) } else { runtime.block_on(run.handle.unpause()) };
            done.map_err(|cause| self.failed("pause or resume", cause))
        };
        std::thread::scope(|scope| scope.spawn(call).join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    pub(crate) fn log_name(&self) -> String {
        format!("the log of the container {}", self.spec.name)
    }

    pub(crate) async fn log_tail(&self) -> String {
        let Ok(run) = self.run() else { return String::new() };
        let mut bytes = run.handle.stdout_to_vec().await.unwrap_or_default();
        bytes.extend(run.handle.stderr_to_vec().await.unwrap_or_default());
        let text = String::from_utf8_lossy(&bytes);
        let lines: Vec<&str> = text.lines().collect();
        lines[lines.len().saturating_sub(TAIL_LINES)..].join("\n")
    }

    fn run(&self) -> Result<Arc<Run>, Error> {
        self.latest.lock().unwrap_or_else(PoisonError::into_inner).clone().ok_or(Error::NotRunning(self.spec.server))
    }

    fn replace(&self, run: Option<Arc<Run>>) -> Option<Arc<Run>> {
        std::mem::replace(&mut self.latest.lock().unwrap_or_else(PoisonError::into_inner), run)
    }

    async fn docker(&self) -> Result<Docker, Error> {
        docker_client_instance().await.map_err(|error| Error::NoDockerEngine(error.to_string()))
    }

    fn failed(&self, verb: &str, cause: impl Display) -> Error {
        Error::Docker { action: format!("{verb} the container {}", self.spec.name), cause: cause.to_string() }
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        // testcontainers panics if dropped outside a runtime. The watchdog then removes the container at exit.
        if tokio::runtime::Handle::try_current().is_err() {
            std::mem::forget(self.replace(None));
        }
    }
}

fn absent_is_fine(outcome: Result<(), DockerError>) -> Result<(), DockerError> {
    match outcome {
        Err(DockerError::DockerResponseServerError { status_code: 404, .. }) => Ok(()),
        other => other,
    }
}
