//! The one wait for a batch to fill. It happens only under load, where many small commits would cost more than the wait.

use std::time::Duration;

use tokio::time::{Instant, sleep_until};

/// A batch of this size shows that more work is on its way.
const CROWD: usize = 8;

/// One batch, from its start.
pub struct Gathering {
    next_start: Option<Instant>,
}

impl Gathering {
    /// A batch that has reached its `limit` has probably left work behind, which need not gather.
    pub fn after(members: usize, limit: usize) -> Self {
        static MS: std::sync::LazyLock<u64> =
            std::sync::LazyLock::new(|| std::env::var("GATHER_MS").map_or(10, |text| text.parse().unwrap_or(10)));
        let is_worth_waiting = (CROWD..limit).contains(&members);
        Self { next_start: is_worth_waiting.then(|| Instant::now() + Duration::from_millis(*MS)) }
    }

    /// Ends when the next batch may start.
    pub async fn wait(self) {
        if let Some(next_start) = self.next_start.filter(|time| *time > Instant::now()) {
            sleep_until(next_start).await;
        }
    }
}
