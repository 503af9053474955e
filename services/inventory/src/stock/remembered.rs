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
    /// Remembers those that `writes` change, once that has committed, and forgets the others, whose stamps it does not know.
    ///
    /// Daily stock is left out: its counters are in other rows, which the option's stamp does not cover.
    pub fn remember(&self, writes: &mut Writes, shelves: Shelves) {
        let remembered = self.0.clone();
        writes.read_stamp(move |stamp| {
            for (id, shelf) in shelves {
                if shelf.touched.is_empty() || shelf.daily.is_some() {
                    remembered.take(&id);
                } else {
                    let as_if_loaded = Shelf { movements: Vec::new(), touched: Default::default(), ..shelf };
                    remembered.insert_all([(id, (as_if_loaded, stamp))]);
                }
            }
        });
    }

    /// All that these deducts can touch, if all of it is remembered, with a guard in `writes` that stands for the locks.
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
        writes.require_unchanged("options", "option_id", stamps);
        Some(shelves)
    }
}
