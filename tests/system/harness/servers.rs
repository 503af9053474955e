//! One PostgreSQL and one Kafka for the whole run. They end with this process.

use std::{
    fs,
    path::{Path, PathBuf},
};

use local_stack::{Options, Servers};
use nix::{sys::signal::kill, unistd::Pid};
use tokio::sync::{OnceCell, RwLock, RwLockReadGuard, RwLockWriteGuard};

static SERVERS: OnceCell<Servers> = OnceCell::const_new();
static USERS: RwLock<()> = RwLock::const_new(());

/// A test that breaks a server has both to itself.
pub enum Turn {
    Shared { _guard: RwLockReadGuard<'static, ()> },
    Alone { _guard: RwLockWriteGuard<'static, ()> },
}

pub async fn take_turn(alone: bool) -> (&'static Servers, Turn) {
    let turn = match alone {
        true => Turn::Alone { _guard: USERS.write().await },
        false => Turn::Shared { _guard: USERS.read().await },
    };
    let start = async || {
        remove_earlier_runs();
        Servers::start(&Options::new(folder()), |_| {}).await.unwrap_or_else(|error| panic!("{error}"))
    };
    (SERVERS.get_or_init(start).await, turn)
}

/// Holds the servers' data and every log. It stays until the next run, for looking into a failure.
pub fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("system-{}", std::process::id()))
}

fn remove_earlier_runs() {
    for entry in fs::read_dir(env!("CARGO_TARGET_TMPDIR")).into_iter().flatten().flatten() {
        let owner = entry.file_name().to_string_lossy().strip_prefix("system-").and_then(|pid| pid.parse().ok());
        if owner.is_some_and(|pid| kill(Pid::from_raw(pid), None).is_err()) {
            let _another_run_may_be_at_it = fs::remove_dir_all(entry.path());
        }
    }
}
