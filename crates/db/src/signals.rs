//! How a commit reaches a worker of this process: by a signal, or through something that both share.

use std::{
    any::{Any, TypeId},
    collections::HashMap,
    sync::{Arc, Mutex},
};

use tokio::sync::Notify;

/// Names are constants, so there are only ever a few.
#[derive(Default)]
pub struct Signals {
    named: Mutex<HashMap<&'static str, Arc<Notify>>>,
    shared: Mutex<HashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
}

impl Signals {
    /// Wakes the worker that waits for the signal `name`.
    pub fn give(&self, name: &'static str) {
        self.named(name).notify_one();
    }

    pub(crate) fn named(&self, name: &'static str) -> Arc<Notify> {
        let mut named = self.named.lock().expect("no holder of this lock panics");
        named.entry(name).or_default().clone()
    }

    /// The one `T` that all users of this database have in common.
    pub fn shared<T: Any + Default + Send + Sync>(&self) -> Arc<T> {
        let mut shared = self.shared.lock().expect("no holder of this lock panics");
        let value = shared.entry(TypeId::of::<T>()).or_insert_with(|| Arc::new(T::default()));
        value.clone().downcast().expect("each value is kept under its own type")
    }
}
