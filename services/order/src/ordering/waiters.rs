//! `Prefer: wait`: requests that are parked until their order leaves PENDING. They hold no database connection.
//!
//! The replica that changes an order hands it to its own waiters directly. If it has none it wakes the others, and
//! each looks up all the orders that it waits for in one query. The same look-up runs on a timer, for a lost wake-up.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::Duration,
};

use contracts::{Order, OrderId, OrderStatus};
use db::{Database, Error, Wakeup, bounded};
use platform::http::PreferWait;
use tokio::{sync::oneshot, time::timeout};
use tokio_util::sync::CancellationToken;

use crate::purchase::store::orders;

const POLL: Duration = Duration::from_millis(250);

type Waiting = HashMap<OrderId, Vec<oneshot::Sender<Order>>>;

pub(crate) struct Waiters {
    waiting: Mutex<Waiting>,
    wakeup: Wakeup,
    draining: CancellationToken,
}

impl Waiters {
    pub fn new(wakeup: Wakeup, draining: CancellationToken) -> Self {
        Self { waiting: Mutex::default(), wakeup, draining }
    }

    /// The order once it has left PENDING, or as it was if it may not wait, `wait` passes or the service is
    /// shutting down.
    pub async fn settled(&self, order: Order, wait: PreferWait) -> Order {
        if order.status != OrderStatus::Pending {
            return order;
        }
        let Some(wait) = wait.park() else { return order };
        let (sender, receiver) = oneshot::channel();
        {
            let mut waiting = self.waiting();
            if self.draining.is_cancelled() {
                return order;
            }
            waiting.entry(order.order_id).or_default().push(sender);
        }
        timeout(wait, receiver).await.ok().and_then(Result::ok).unwrap_or(order)
    }

    /// How many orders are waited for.
    pub fn count(&self) -> usize {
        self.waiting().len()
    }

    /// Call with orders whose leaving PENDING has been committed.
    pub fn tell(&self, orders: impl IntoIterator<Item = Order>) {
        if !self.hand_over(orders) {
            self.wakeup.send();
        }
    }

    /// Returns whether each order had a waiter here.
    fn hand_over(&self, orders: impl IntoIterator<Item = Order>) -> bool {
        let mut waiting = self.waiting();
        let mut all_found = true;
        for order in orders {
            let senders = waiting.remove(&order.order_id).unwrap_or_default();
            all_found &= !senders.is_empty();
            for (order, sender) in std::iter::repeat_n(order, senders.len()).zip(senders) {
                let _client_may_have_left = sender.send(order);
            }
        }
        all_found
    }

    pub async fn watch(self: Arc<Self>, database: Database) {
        let watch = async {
            loop {
                let _woken_or_due = timeout(POLL, self.wakeup.received()).await;
                if let Err(error) = bounded(self.look_up(&database)).await {
                    tracing::debug!(%error, "could not look up awaited orders");
                }
            }
        };
        self.draining.run_until_cancelled(watch).await;
        self.waiting().clear();
    }

    async fn look_up(&self, database: &Database) -> Result<(), Error> {
        let ids: Vec<_> = {
            let mut waiting = self.waiting();
            waiting.retain(|_, senders| {
                senders.retain(|sender| !sender.is_closed());
                !senders.is_empty()
            });
            waiting.keys().copied().collect()
        };
        if !ids.is_empty() {
            self.hand_over(orders::views_unless_pending(&mut *database.connection().await?, &ids).await?);
        }
        Ok(())
    }

    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().expect("no holder of this lock panics")
    }
}
