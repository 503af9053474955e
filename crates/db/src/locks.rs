//! How long work waits for a locked row, and how it comes back.
//!
//! A transaction that waits keeps its connection. So no wait is longer than the session's `lock_timeout` of 250 ms, and
//! only a quarter of the pool waits for the sake of single requests. The others give up at once, and are tried again.

use std::{sync::Arc, time::Duration};

use backon::BackoffBuilder;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::{Instant, sleep},
};

use crate::{Backoff, Error, Fault};

const RETRY_FOR: Duration = Duration::from_secs(2);
const BACKOFF: Backoff = Backoff::new(Duration::from_millis(20), Duration::from_millis(250));

tokio::task_local! {
    /// Set by [`crate::isolate`], whose callers bound the number of their own transactions.
    pub(crate) static MAY_WAIT: bool;
}

/// Gives out the permits to wait.
#[derive(Clone)]
pub(crate) struct LockWaits(Arc<Semaphore>);

/// Whether one transaction waits for locks.
pub(crate) struct LockWait {
    pub is_allowed: bool,
    _permit: Option<OwnedSemaphorePermit>,
}

impl LockWaits {
    pub fn for_pool_of(connections: u32) -> Self {
        Self(Arc::new(Semaphore::new(connections.div_ceil(4) as usize)))
    }

    pub fn ask(&self) -> LockWait {
        if let Ok(is_allowed) = MAY_WAIT.try_get() {
            return LockWait { is_allowed, _permit: None };
        }
        let permit = self.0.clone().try_acquire_owned().ok();
        LockWait { is_allowed: permit.is_some(), _permit: permit }
    }
}

/// A failure that can say whether another transaction was in the way, and nothing was done.
pub trait Contended {
    fn is_contended(&self) -> bool;

    /// Whether it takes that transaction for an earlier request of the same kind and sender.
    fn blames_a_repeat(&self) -> bool {
        false
    }
}

impl Contended for Error {
    fn is_contended(&self) -> bool {
        self.fault() == Fault::Contention
    }
}

/// Runs `work` again while another transaction is in its way, for about two seconds. It holds no connection in between.
///
/// A batch's work is tried only once here, because whoever runs the batch brings its members back.
pub async fn retry_contended<T, E, F>(mut work: impl FnMut() -> F) -> Result<T, E>
where
    E: Contended,
    F: Future<Output = Result<T, E>>,
{
    let mut first_failure = None;
    let is_in_batch = MAY_WAIT.try_get().is_ok();
    let mut pauses = BACKOFF.with_jitter().build();
    let mut earlier = None;
    loop {
        let latest = match work().await {
            Err(error) if error.is_contended() && !is_in_batch => error,
            outcome => return outcome,
        };
        // PostgreSQL reports a failure before it frees the locks, so a try can meet the one before it and take that for
        // a repeat. Only a real repeat is in the way of every try.
        let error = earlier.filter(|_| latest.blames_a_repeat()).unwrap_or(latest);
        // Counted from the start, the time could be over before long work, such as a repair, has been tried again.
        if first_failure.get_or_insert_with(Instant::now).elapsed() >= RETRY_FOR {
            return Err(error);
        }
        earlier = Some(error);
        sleep(pauses.next().expect("the pauses have no end")).await;
    }
}

#[cfg(test)]
mod tests {
    use futures::FutureExt;

    use super::*;

    #[derive(Debug, Clone, Copy, PartialEq)]
    enum Met {
        Repeat,
        LockedRow,
    }

    impl Contended for Met {
        fn is_contended(&self) -> bool {
            true
        }

        fn blames_a_repeat(&self) -> bool {
            *self == Self::Repeat
        }
    }

    /// All tries after the `first` ones meet a repeat.
    async fn failure_after(first: &[Met]) -> Met {
        let mut tries = first.iter().copied();
        let work = || std::future::ready(Err::<(), _>(tries.next().unwrap_or(Met::Repeat)));
        retry_contended(work).await.unwrap_err()
    }

    #[tokio::test]
    async fn a_repeat_is_blamed_only_if_every_try_has_met_it() {
        let failures = tokio::join!(
            failure_after(&[]),
            failure_after(&[Met::LockedRow]),
            failure_after(&[Met::Repeat, Met::LockedRow])
        );
        assert_eq!(failures, (Met::Repeat, Met::LockedRow, Met::LockedRow));
    }

    #[tokio::test]
    async fn long_work_is_tried_again_too() {
        let mut tries = [(RETRY_FOR, Err(Met::LockedRow)), (Duration::ZERO, Ok(()))].into_iter();
        let work = || {
            let (takes, outcome) = tries.next().unwrap();
            sleep(takes).map(move |()| outcome)
        };
        assert_eq!(retry_contended(work).await, Ok(()));
    }
}
