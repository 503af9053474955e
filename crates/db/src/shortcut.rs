//! A batch in one statement, which commits by itself.
//!
//! The rules decide from what is remembered, and the statement's [guards](Writes::require_rows) check that it is still so.
//! If one fails, nothing is written, and the caller does the batch again under locks.

use std::{
    sync::{Mutex, MutexGuard},
    time::{Duration, Instant},
};

use crate::{Backoff, Connection, Database, Error, Fault, Writes, locks::MAY_WAIT};

/// How long it is not tried after a miss. A miss wastes the batch's work, and leaves a line in PostgreSQL's log.
const BACKOFF: Backoff = Backoff::new(Duration::from_millis(250), Duration::from_secs(30));
/// A miss that comes this long after the last pause begins a new series.
const SERIES_ENDS_AFTER: Duration = Duration::from_secs(5);

const COUNTER: &str = "ordersaga_shortcuts_total";

/// For one kind of batch.
#[derive(Default)]
pub struct Shortcut(Mutex<Option<Misses>>);

#[derive(Clone, Copy)]
struct Misses {
    earlier: u32,
    paused_until: Instant,
}

impl Shortcut {
    /// Not soon after a miss, nor while a failed batch is being halved.
    pub fn is_worth_trying(&self) -> bool {
        let is_paused = self.misses().is_some_and(|misses| Instant::now() < misses.paused_until);
        !is_paused && MAY_WAIT.try_get().unwrap_or(true)
    }

    /// Returns whether `writes` have committed. Only an outage is an error, and leaves that unknown: any other trouble is
    /// left for the work under locks to meet and to name.
    pub async fn commit(&self, database: &Database, mut connection: Connection, writes: Writes) -> Result<bool, Error> {
        match writes.execute(&mut connection).await {
            Ok(actions) => {
                metrics::counter!(COUNTER, "outcome" => "committed").increment(1);
                database.hand_back(connection);
                actions.into_iter().for_each(|action| action(database.signals()));
                Ok(true)
            }
            Err(error) if error.fault() == Fault::Outage => Err(error),
            Err(error) => {
                tracing::debug!(%error, "a batch is done again under locks");
                metrics::counter!(COUNTER, "outcome" => "missed").increment(1);
                self.note_miss(Instant::now());
                Ok(false)
            }
        }
    }

    fn note_miss(&self, now: Instant) {
        let mut misses = self.misses();
        let in_series = misses.filter(|last| now < last.paused_until + SERIES_ENDS_AFTER);
        let earlier = in_series.map_or(0, |last| last.earlier.saturating_add(1));
        *misses = Some(Misses { earlier, paused_until: now + BACKOFF.pause(earlier) });
    }

    fn misses(&self) -> MutexGuard<'_, Option<Misses>> {
        self.0.lock().expect("no holder of this lock panics")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pause_grows_only_while_misses_follow_each_other() {
        let shortcut = Shortcut::default();
        let start = Instant::now();
        let pause_after_miss_at = |second| {
            let now = start + Duration::from_secs(second);
            shortcut.note_miss(now);
            (shortcut.misses().unwrap().paused_until - now).as_millis()
        };
        assert_eq!([0, 1, 2, 30].map(pause_after_miss_at), [250, 500, 1000, 250]);
        assert!(!shortcut.is_worth_trying());
    }
}
