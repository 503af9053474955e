//! Other systems spread one product over several rows. This leaves one whole row for each thing that can be bought.

mod counts;
pub mod publishing;
mod variants;
mod woocommerce;

use std::collections::HashSet;

use super::{
    cells::Row,
    columns::{Column, Header},
};

/// Products that only gather others, in WooCommerce and Magento.
const PARENT_TYPES: [&str; 5] = ["variable", "variable-subscription", "grouped", "bundle", "configurable"];

/// Returns the rows that are options, and the numbers of those that are not.
pub fn gather(mut rows: Vec<Row>, header: &Header) -> (Vec<Row>, Vec<usize>) {
    let has_skus = header.has_skus();
    for row in &mut rows {
        if has_skus && let Some(sku) = row.cell(Column::Id).strip_prefix('\'').map(str::to_owned) {
            row.set(Column::Id, &sku);
        }
        if !row.has(Column::Id) && !row.has(Column::Handle) {
            row.copy(Column::Number, Column::Id);
        }
    }
    if header.counts_shelf {
        rows.iter_mut().for_each(counts::tidy);
    }
    publishing::pass_to_variants(&mut rows);
    if header.is_woocommerce {
        woocommerce::join_to_parents(&mut rows);
    }

    let skipped: Vec<_> = rows.iter().filter(|row| is_no_product(row)).map(|row| row.number).collect();
    variants::name_after_products(&mut rows);
    let is_skipped: HashSet<_> = skipped.iter().collect();
    rows.retain(|row| !is_skipped.contains(&row.number));
    if header.counts_shelf && header.has(Column::Location) {
        rows = counts::add_up_locations(rows);
    }
    (rows, skipped)
}

fn is_no_product(row: &Row) -> bool {
    // WooCommerce adds to a type, as in "simple, virtual". Shopify's, beside a handle, is any word of the shop's own.
    let kind = row.cell(Column::Type).split(',').next().unwrap_or_default().to_lowercase();
    let gathers = PARENT_TYPES.contains(&&*kind) && !row.has(Column::Handle);
    // Magento may show a configurable product's lowest price, but it is still its variants that are sold.
    let is_parent = gathers && (!row.has(Column::Price) || kind == "configurable");
    let is_translation = row.has(Column::StoreView);
    let of_an_option = [Column::Id, Column::Name, Column::Price, Column::Stock, Column::Daily, Column::Value1];
    let is_further_picture = !of_an_option.into_iter().any(|column| row.has(column));
    row.flaw.is_none() && (is_parent || is_translation || is_further_picture)
}
