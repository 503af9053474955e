//! Accepts connections. `axum::serve` has no limit on them, and none on the time to send headers.

use std::{io, net::SocketAddr, sync::Arc, time::Duration};

use axum::Router;
use hyper::server::conn::http1;
use hyper_util::{
    rt::{TokioIo, TokioTimer},
    server::graceful::GracefulShutdown,
    service::TowerToHyperService,
};
use tokio::{
    net::{TcpListener, TcpSocket},
    sync::Semaphore,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

const MAX_CONNECTIONS: usize = 8192;
/// This also closes a connection that stays idle for so long.
const HEADER_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_HEADER_BYTES: usize = 16 << 10;
const DRAIN_TIMEOUT: Duration = Duration::from_secs(5);

pub fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    // Many systems allow a process only 1024 files unless it asks for more.
    use nix::sys::resource::{Resource::RLIMIT_NOFILE, getrlimit, setrlimit};
    let (soft, hard) = getrlimit(RLIMIT_NOFILE)?;
    let _best_effort = setrlimit(RLIMIT_NOFILE, soft.max(hard.min(MAX_CONNECTIONS as u64 + 2048)), hard);

    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    socket.listen(4096)
}

/// Serves until `draining`, then lets the requests under way finish.
pub async fn serve(listener: TcpListener, router: Router, draining: CancellationToken) {
    let (places, connections) = (Arc::new(Semaphore::new(MAX_CONNECTIONS)), GracefulShutdown::new());
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(HEADER_TIMEOUT).max_buf_size(MAX_HEADER_BYTES);
    let accept = async {
        while let Ok(place) = places.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let _only_slower_without = stream.set_nodelay(true);
                    let service = TowerToHyperService::new(router.clone());
                    let connection = connections.watch(http.serve_connection(TokioIo::new(stream), service));
                    tokio::spawn(async move { drop((connection.await, place)) });
                }
                Err(error) => {
                    tracing::warn!(%error, "cannot accept a connection");
                    sleep(Duration::from_millis(100)).await;
                }
            }
        }
    };
    draining.run_until_cancelled(accept).await;
    drop(listener);
    let _cut_off_if_late = timeout(DRAIN_TIMEOUT, connections.shutdown()).await;
}
