//! One PostgreSQL and one Kafka for the whole run. They end with this process.

use std::{
    fs,
    path::{Path, PathBuf},
};

use aws_lc_rs::{digest, hmac};
use base64::prelude::{BASE64_STANDARD, Engine};
use local_stack::{Options, Servers};
use nix::{sys::signal::kill, unistd::Pid};
use sqlx::{AssertSqlSafe, Connection, PgConnection};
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
        let servers = Servers::start(&Options::new(folder()), |_| {}).await.unwrap_or_else(|error| panic!("{error}"));
        make_logins_cheap(&servers.postgres.url("postgres")).await;
        servers
    };
    (SERVERS.get_or_init(start).await, turn)
}

/// Stores the password with one round of SCRAM. In an unoptimised build the usual 4,096 are much of a test's work,
/// and PostgreSQL 15 has no setting for them. The tests of `up` log in with the usual number.
async fn make_logins_cheap(url: &str) {
    let sign = |key: &[u8], text: &[u8]| hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, key), text);
    let (parsed, salt) = (reqwest::Url::parse(url).unwrap(), rand::random::<[u8; 16]>());
    let salted = sign(parsed.password().unwrap().as_bytes(), &[&salt[..], &1u32.to_be_bytes()].concat());
    let stored_key = digest::digest(&digest::SHA256, sign(salted.as_ref(), b"Client Key").as_ref());
    let server_key = sign(salted.as_ref(), b"Server Key");
    let [salt, stored_key, server_key] =
        [&salt, stored_key.as_ref(), server_key.as_ref()].map(|bytes| BASE64_STANDARD.encode(bytes));
    let alter = format!("ALTER ROLE CURRENT_USER PASSWORD 'SCRAM-SHA-256$1:{salt}${stored_key}:{server_key}'");
    sqlx::raw_sql(AssertSqlSafe(alter)).execute(&mut PgConnection::connect(url).await.unwrap()).await.unwrap();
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
