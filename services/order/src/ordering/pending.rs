//! The orders that this replica has placed, kept until their replies come, so that those can be applied without a read.

use std::sync::Arc;

use contracts::OrderId;
use db::{Remembered, Stamp, Writes};

use crate::purchase::Purchase;

/// Those whose replies go to another replica stay until the room is needed.
const MOST_ORDERS: usize = 4096;

#[derive(Clone)]
pub struct PendingOrders(Arc<Remembered<OrderId, (Purchase, Stamp)>>);

impl Default for PendingOrders {
    fn default() -> Self {
        Self(Arc::new(Remembered::up_to(MOST_ORDERS)))
    }
}

impl PendingOrders {
    /// Remembers them once `writes`, which insert them, have committed.
    pub fn remember(&self, writes: &mut Writes, placed: Vec<Purchase>) {
        let remembered = self.0.clone();
        writes.read_stamp(move |stamp| {
            remembered.insert_all(placed.into_iter().map(|purchase| (purchase.order().id(), (purchase, stamp))));
        });
    }

    pub fn take(&self, id: OrderId) -> Option<(Purchase, Stamp)> {
        self.0.take(&id)
    }
}
