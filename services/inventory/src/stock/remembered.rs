//! The options as this replica has last written them, so that the next deducts can be decided without a read.

use std::sync::Arc;

use contracts::{OptionId, OrderCreated};
use db::{Remembered, Stamp, Writes};

use super::rules::{Shelf, Shelves};

const MOST_OPTIONS: usize = 1024;

#[derive(Clone)]
pub struct RememberedShelves(Arc<Remembered<OptionId, (Shelf, Stamp)>>);

impl Default for RememberedShelves {
    fn default() -> Self {
        Self(Arc::new(Remembered::up_to(MOST_OPTIONS)))
    }
}

impl RememberedShelves {
    /// Remembers those that `writes` change, once that has committed.
    pub fn remember(&self, writes: &mut Writes, shelves: Shelves) {
        let remembered = self.0.clone();
        writes.read_stamp(move |stamp| {
            let written = shelves.into_iter().filter(|(_, shelf)| !shelf.touched.is_empty());
            remembered.insert_all(written.map(|(id, shelf)| {
                let as_if_loaded = Shelf { movements: Vec::new(), touched: Default::default(), ..shelf };
                (id, (as_if_loaded, stamp))
            }));
        });
    }

    /// All that these deducts can touch, if all of it is remembered, with a guard in `writes` that stands for the locks.
    /// An option's stamp covers its daily buckets too, because each change to one gives the option a new version.
    pub fn recall(&self, writes: &mut Writes, deducts: &[&OrderCreated]) -> Option<Shelves> {
        let mut shelves = Shelves::new();
        let mut stamps = Vec::new();
        let items = deducts.iter().flat_map(|deduct| deduct.items.iter());
        let mut wanted: Vec<OptionId> = items.map(|item| item.option_id.clone()).collect();
        while let Some(id) = wanted.pop() {
            if shelves.contains_key(&id) {
                continue;
            }
            let (shelf, stamp) = self.0.get(&id)?;
            wanted.extend(shelf.stock_of.iter().chain(&shelf.sharers).cloned());
            stamps.push((id.clone(), stamp));
            shelves.insert(id, shelf);
        }
        if !deducts.iter().all(|deduct| has_buckets_for(deduct, &shelves)) {
            return None;
        }
        writes.require_unchanged("options", "option_id", stamps);
        Some(shelves)
    }
}

/// To the rules, a bucket that is absent has never been used. Here it may only not have been loaded.
fn has_buckets_for(deduct: &OrderCreated, shelves: &Shelves) -> bool {
    deduct.items.iter().all(|item| {
        let shelf = &shelves[&item.option_id];
        let day = shelf.day_for(deduct.date, deduct.placed_at);
        let holder = shelf.stock_of.as_ref().map_or(shelf, |holder| &shelves[holder]);
        let mut sharing = holder.sharers.iter().chain([&holder.option_id, &shelf.option_id]);
        sharing.all(|id| shelves[id].buckets.contains_key(&day))
    })
}
