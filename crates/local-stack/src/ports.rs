use std::collections::BTreeSet;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, IoContext};
use crate::wait::{RELEASE_TIME, retry};

/// Below the ports that Linux and macOS give to outgoing connections. One of those could be taken by any client
/// while its server is down for a restart.
const CANDIDATES: Range<u16> = 20_000..32_768;

/// A loopback port that nothing listens on, and that this process has not been given before.
pub fn free_port() -> io::Result<u16> {
    static GIVEN: Mutex<BTreeSet<u16>> = Mutex::new(BTreeSet::new());
    let mut given = GIVEN.lock().unwrap_or_else(PoisonError::into_inner);
    // A new random start each time keeps two processes from walking the same ports in step.
    let start = rand::random_range(CANDIDATES);
    let port = (start..CANDIDATES.end)
        .chain(CANDIDATES.start..start)
        .find(|port| !given.contains(port) && try_bind(*port).is_ok())
        .ok_or_else(|| io::Error::new(io::ErrorKind::AddrInUse, format!("no free port in {CANDIDATES:?}")))?;
    given.insert(port);
    Ok(port)
}

/// Fails, with a message that names `flag` as the way out, unless `name` could listen on this loopback port.
pub async fn require_free_port(name: &str, port: u16, flag: &str) -> Result<(), Error> {
    retry(RELEASE_TIME, || try_bind(port)).await.map_err(|cause| Error::PortBusy {
        name: name.to_owned(),
        port,
        flag: flag.to_owned(),
        cause,
    })
}

/// The wanted port if there is one, or else any free port.
pub(crate) async fn choose(name: &str, wanted: Option<u16>, flag: &str) -> Result<u16, Error> {
    match wanted {
        Some(port) => require_free_port(name, port, flag).await.map(|()| port),
        None => free_port().doing("find a free port"),
    }
}

fn try_bind(port: u16) -> io::Result<()> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_port_is_given_twice() {
        let ports: BTreeSet<u16> = (0..1000).map(|_| free_port().unwrap()).collect();
        assert_eq!(ports.len(), 1000);
        assert!(ports.iter().all(|port| CANDIDATES.contains(port)));
    }
}
