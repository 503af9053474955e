use std::time::{Duration, Instant};

/// How often a condition is looked at again.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// How long the processes of a stack that was just killed get to let go of their ports and locks.
pub(crate) const RELEASE_TIME: Duration = Duration::from_secs(3);

/// Repeats `attempt` until it succeeds, or returns its last failure once `patience` has run out.
pub(crate) async fn retry<T, E>(patience: Duration, mut attempt: impl FnMut() -> Result<T, E>) -> Result<T, E> {
    let started = Instant::now();
    loop {
        match attempt() {
            Err(_) if started.elapsed() < patience => {}
            outcome => return outcome,
        }
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
