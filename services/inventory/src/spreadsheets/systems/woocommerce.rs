//! WooCommerce's variations, which name their parent and may sell from its stock.

use std::collections::HashMap;

use super::variants::VALUES;
use crate::spreadsheets::{cells::Row, columns::Column};

/// What a variation's `Stock` says if its parent has the count. It may as well be empty.
const PARENTS_STOCK: &str = "parent";
/// More than a name or an id may have. It keeps one huge cell from being copied into many rows.
const MAX_COPIED_CHARACTERS: usize = 256;

/// A parent whose stock is shared becomes a holder, which at a price of 0 cannot itself be ordered.
pub fn join_to_parents(rows: &mut [Row]) {
    let parents = parents_of(rows);
    for (at, parent) in parents.into_iter().enumerate() {
        let parents_name = parent.map_or("", |parent| rows[parent].cell(Column::Name));
        // A variation's name has its values, unless they are many. Any other row lists all that its product has.
        let lacks_values = parent.is_some() && ["", parents_name].contains(&rows[at].cell(Column::Name));
        if lacks_values {
            let name: String = parents_name.chars().take(MAX_COPIED_CHARACTERS).collect();
            rows[at].set(Column::Name, &name);
        } else {
            VALUES.into_iter().for_each(|column| rows[at].clear(column));
        }

        let says_so = rows[at].cell(Column::Stock) == PARENTS_STOCK;
        let counted_parent = parent.filter(|parent| rows[*parent].has(Column::Stock));
        if !says_so && (rows[at].has(Column::Stock) || counted_parent.is_none()) {
            continue;
        }
        rows[at].clear(Column::Stock);
        let holder = match (counted_parent, parent) {
            (Some(parent), _) => {
                rows[parent].set(Column::Price, "0");
                rows[parent].cell(Column::Id)
            }
            (None, Some(_)) => continue,
            (None, None) => rows[at].cell(Column::Parent).trim_start_matches("id:"),
        };
        let holder: String = holder.chars().take(MAX_COPIED_CHARACTERS).collect();
        rows[at].set(Column::StockOf, &holder);
    }
}

/// For each row, where its parent's is.
fn parents_of(rows: &[Row]) -> Vec<Option<usize>> {
    let index = |column| -> HashMap<_, _> {
        let filled = rows.iter().enumerate().filter(|(_, row)| row.has(column));
        filled.map(|(at, row)| (row.cell(column), at)).collect()
    };
    let (by_sku, by_number) = (index(Column::Id), index(Column::Number));
    let find = |named: &str| match named.strip_prefix("id:") {
        Some(number) => by_number.get(number).or(by_sku.get(number)).copied(),
        None => by_sku.get(named).copied(),
    };
    rows.iter().map(|row| find(row.cell(Column::Parent))).collect()
}
