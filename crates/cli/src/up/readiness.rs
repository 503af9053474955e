//! `up --check`: whether a stack would settle an order now. A service's `/readyz` alone does not look at Kafka.

use std::io::ErrorKind;
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use local_stack::DataFolder;
use serde_json::Value;

use super::{Args, local_client, local_url};

/// In the data folder, from when the samples have been added until the next start.
const STARTED: &str = "started";

pub(super) fn mark_starting(folder: &DataFolder) -> anyhow::Result<()> {
    match std::fs::remove_file(marker(folder)) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| format!("cannot delete {}", marker(folder).display())),
    }
}

pub(super) fn mark_started(folder: &DataFolder) -> anyhow::Result<()> {
    std::fs::write(marker(folder), "").with_context(|| format!("cannot write {}", marker(folder).display()))
}

fn marker(folder: &DataFolder) -> PathBuf {
    folder.path().join(STARTED)
}

pub(super) async fn check(args: &Args) -> anyhow::Result<()> {
    let folder = args.data_dir()?;
    ensure!(folder.join(STARTED).exists(), "no stack has finished starting in {}", folder.display());
    let client = local_client()?;
    for (name, port, _) in args.service_ports() {
        let answer = client.get(format!("{}/readyz", local_url(port))).send().await;
        let answer = answer.and_then(|answer| answer.error_for_status());
        let answer = answer.with_context(|| format!("{name} is not ready"))?;
        // The sandbox has no parts to report on.
        let health: Value = answer.json().await.unwrap_or_default();
        if let Some(problem) = health["problems"][0].as_str() {
            bail!("{name} is not ready: {problem}");
        }
    }
    Ok(())
}
