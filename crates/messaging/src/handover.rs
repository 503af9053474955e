//! How committed messages reach the relay of the same process without being read from the outbox.
//!
//! They are only copies. Whatever becomes of one, its row stays in the outbox until Kafka has acknowledged it.

use std::sync::{Mutex, MutexGuard};

use contracts::control::Mark;
use tokio::sync::Notify;

use crate::outgoing::Outgoing;

/// What may wait for a relay that is held up.
const MOST_BYTES: usize = 4 << 20;

/// A row of the outbox, all of whose messages are the first of their keys.
pub struct Bundle {
    pub id: i64,
    pub mark: Mark,
    pub messages: Vec<Outgoing>,
}

#[derive(Default)]
pub struct Handover {
    /// With the bytes of their messages.
    waiting: Mutex<(Vec<Bundle>, usize)>,
    has_committed: Notify,
}

impl Handover {
    /// Tells of a commit to the outbox, which may have had none of these bundles. Returns whether there was room.
    pub fn give(&self, bundles: Vec<Bundle>) -> bool {
        let bytes: usize = bundles.iter().flat_map(|bundle| &bundle.messages).map(Outgoing::bytes).sum();
        let mut waiting = self.waiting();
        let has_room = waiting.1 + bytes <= MOST_BYTES;
        if has_room {
            waiting.0.extend(bundles);
            waiting.1 += bytes;
            self.has_committed.notify_one();
        }
        has_room
    }

    /// Waits for a commit, and takes all that has been given. Nothing is lost if it is cancelled.
    pub async fn take(&self) -> Vec<Bundle> {
        self.has_committed.notified().await;
        std::mem::take(&mut *self.waiting()).0
    }

    pub fn discard(&self) {
        *self.waiting() = Default::default();
    }

    fn waiting(&self) -> MutexGuard<'_, (Vec<Bundle>, usize)> {
        self.waiting.lock().expect("no holder of this lock panics")
    }
}
