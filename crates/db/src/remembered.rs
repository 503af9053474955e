//! What a process remembers of rows, to decide from on a [`crate::Shortcut`].

use std::{
    collections::HashMap,
    hash::Hash,
    sync::{Mutex, MutexGuard},
};

/// Only a cache: an entry may be stale, and all are forgotten when there is no room for more.
pub struct Remembered<K, V> {
    entries: Mutex<HashMap<K, V>>,
    limit: usize,
}

impl<K: Hash + Eq, V> Remembered<K, V> {
    pub fn up_to(limit: usize) -> Self {
        Self { entries: Mutex::default(), limit }
    }

    pub fn insert_all(&self, new: impl IntoIterator<Item = (K, V)>) {
        let mut entries = self.entries();
        for (key, value) in new {
            if entries.len() >= self.limit {
                entries.clear();
            }
            entries.insert(key, value);
        }
    }

    pub fn contains(&self, key: &K) -> bool {
        self.entries().contains_key(key)
    }

    pub fn get(&self, key: &K) -> Option<V>
    where
        V: Clone,
    {
        self.entries().get(key).cloned()
    }

    pub fn take(&self, key: &K) -> Option<V> {
        self.entries().remove(key)
    }

    fn entries(&self) -> MutexGuard<'_, HashMap<K, V>> {
        self.entries.lock().expect("no holder of this lock panics")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_never_holds_more_than_its_limit() {
        let remembered = Remembered::up_to(3);
        remembered.insert_all((0..5).map(|key| (key, ())));
        assert_eq!((0..5).filter(|key| remembered.contains(key)).collect::<Vec<_>>(), [3, 4]);
    }
}
