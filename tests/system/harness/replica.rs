//! One process of a service, which keeps its port across restarts.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::{Arc, Mutex},
};

use local_stack::{Child, Signal, free_port};
use reqwest::Method;
use serde_json::Value;

use super::{Call, executable, until};

pub struct Replica {
    pub url: String,
    command: &'static str,
    settings: Mutex<BTreeMap<String, String>>,
    log: PathBuf,
    process: Mutex<Option<Arc<Child>>>,
    client: reqwest::Client,
}

impl Replica {
    pub fn new(command: &'static str, mut settings: BTreeMap<String, String>, folder: &Path) -> Self {
        let port = free_port().unwrap();
        settings.insert("LISTEN_ADDR".into(), format!("127.0.0.1:{port}"));
        Self {
            url: format!("http://127.0.0.1:{port}"),
            command,
            settings: Mutex::new(settings),
            log: folder.join(format!("{command}-{port}.log")),
            process: Mutex::default(),
            client: super::client(),
        }
    }

    /// Another replica with the same settings, not yet started.
    pub fn twin(&self) -> Self {
        Self::new(self.command, self.settings(), self.log.parent().unwrap())
    }

    /// A way to call this replica from another runtime, which cannot use this one's connections. It has no hold on
    /// the process.
    pub(super) fn for_guest(&self) -> Self {
        Self {
            url: self.url.clone(),
            command: self.command,
            settings: Mutex::new(self.settings()),
            log: self.log.clone(),
            process: Mutex::default(),
            client: super::client(),
        }
    }

    pub(super) fn settings(&self) -> BTreeMap<String, String> {
        self.settings.lock().unwrap().clone()
    }

    /// The setting applies from the next start.
    pub fn set(&self, name: &str, value: &str) {
        self.settings.lock().unwrap().insert(name.into(), value.into());
    }

    pub fn spawn(&self) {
        let mut command = Command::new(executable());
        command.arg(self.command).env_clear().envs(self.settings.lock().unwrap().iter());
        *self.process.lock().unwrap() = Some(Arc::new(Child::spawn(self.command, command, &self.log).unwrap()));
    }

    pub async fn start(&self) {
        self.spawn();
        until("the service is ready", async || {
            self.process().ensure_running().unwrap_or_else(|error| panic!("{error}"));
            self.get("/readyz").attempt().await.is_some_and(|answer| answer.status == 200)
        })
        .await;
    }

    pub fn process(&self) -> Arc<Child> {
        self.process.lock().unwrap().clone().expect("this test has started the replica")
    }

    pub async fn end(&self, signal: Signal) -> ExitStatus {
        self.process().signal(signal);
        self.process().wait().await
    }

    pub async fn kill(&self) {
        self.end(Signal::SIGKILL).await;
    }

    pub fn log(&self) -> String {
        std::fs::read_to_string(&self.log).unwrap()
    }

    pub async fn health(&self) -> Value {
        self.get("/healthz").await.expect(200)
    }

    /// Waits until `part` is unhealthy, for a cause that has `words`. The log and the metrics must say so too.
    pub async fn reports_trouble(&self, part: &str, words: &str) {
        until(&format!("health says {words:?}"), async || self.health().await["problems"].to_string().contains(words))
            .await;
        assert_eq!(self.health().await["status"], "degraded");
        assert!(self.log().contains(words), "{}", self.log());
        let gauge = format!("ordersaga_healthy{{part=\"{part}\"}} 0");
        until(&gauge, async || self.get("/metrics").await.text.contains(&gauge)).await;
    }

    pub async fn becomes_healthy(&self) {
        until("health is ok", async || self.health().await["status"] == "ok").await;
    }

    /// The sum of the samples whose name and labels start with `prefix`.
    pub async fn metric(&self, prefix: &str) -> f64 {
        let text = self.get("/metrics").await.text;
        let samples = text.lines().filter(|line| line.starts_with(prefix));
        samples.map(|line| line.rsplit(' ').next().unwrap().parse::<f64>().unwrap()).sum()
    }

    pub fn call(&self, method: Method, path: &str) -> Call {
        Call(self.client.request(method, format!("{}{path}", self.url)))
    }

    pub fn get(&self, path: &str) -> Call {
        self.call(Method::GET, path)
    }

    pub fn post(&self, path: &str) -> Call {
        self.call(Method::POST, path)
    }

    pub fn put(&self, path: &str) -> Call {
        self.call(Method::PUT, path)
    }

    pub fn patch(&self, path: &str) -> Call {
        self.call(Method::PATCH, path)
    }

    pub fn delete(&self, path: &str) -> Call {
        self.call(Method::DELETE, path)
    }
}
