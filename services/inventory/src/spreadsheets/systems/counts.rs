//! Counts of the shelf, as Shopify's inventory file and Magento's stock sources have them: one row for each location.

use std::collections::{HashMap, HashSet};

use crate::spreadsheets::{cells::Row, columns::Column, numbers};

const NOT_STOCKED: &str = "not stocked";
const NO_SUM: &str =
    "the counts of its locations cannot be added up. Each needs a whole number, and a location of its own";

/// Shopify has a column for the count that it knew, and one for the count that was made since.
pub fn tidy(row: &mut Row) {
    row.copy(Column::NewCount, Column::Stock);
    if row.cell(Column::Stock).eq_ignore_ascii_case(NOT_STOCKED) {
        row.clear(Column::Stock);
    }
}

/// Leaves an option's first row, with the sum.
pub fn add_up_locations(rows: Vec<Row>) -> Vec<Row> {
    let mut options: Vec<Row> = Vec::new();
    let mut places = HashMap::new();
    let mut seen = HashSet::new();
    for row in rows {
        if !row.has(Column::Id) {
            options.push(row);
            continue;
        }
        let place = *places.entry(row.cell(Column::Id).to_owned()).or_insert(options.len());
        let is_repeat = !seen.insert((place, row.cell(Column::Location).to_owned()));
        let Some(first) = options.get_mut(place).filter(|first| row.flaw.is_some() || is_same_option(first, &row))
        else {
            options.push(row);
            continue;
        };
        // A row with no location may be a subtotal. Yet without it, the others would be only a part of the count.
        if !first.has(Column::Location) || !row.has(Column::Location) || row.flaw.is_some() {
            first.flaw = first.flaw.or(Some(NO_SUM));
            options.push(row);
            continue;
        }
        match count_in(first).zip(count_in(&row)).and_then(|(one, other)| one.checked_add(other)) {
            Some(_) if !is_repeat && !row.has(Column::Stock) => {}
            Some(sum) if !is_repeat => first.set(Column::Stock, &sum.to_string()),
            _ => first.flaw = first.flaw.or(Some(NO_SUM)),
        }
    }
    options
}

/// Two products may have one SKU by mistake, and that is a fault of its own.
fn is_same_option(first: &Row, row: &Row) -> bool {
    let agrees = |column| !row.has(column) || row.cell(column) == first.cell(column);
    [Column::Handle, Column::Name, Column::Price].into_iter().all(agrees)
}

fn count_in(row: &Row) -> Option<i64> {
    let text = row.cell(Column::Stock);
    match numbers::without_minus(text) {
        Some(digits) => numbers::parse(digits, 0, None).ok().map(|count| -count),
        None if text.is_empty() => Some(0),
        None => numbers::parse(text, 0, None).ok(),
    }
}
