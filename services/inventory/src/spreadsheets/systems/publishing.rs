//! Whether another system keeps a product from its buyers.

use std::collections::{HashMap, HashSet};

use crate::spreadsheets::{cells::Row, columns::Column, numbers, records, records::excerpt};

#[rustfmt::skip]
const HIDING_STATUSES: [&str; 9] =
    ["draft", "archived", "private", "pending", "future", "trash", "disabled", "inactive", "unpublished"];
/// Shopify sells an unlisted product to whoever has its link. 1 and 0 say whether Magento has any in stock.
const OTHER_STATUSES: [&str; 8] = ["", "active", "unlisted", "publish", "published", "enabled", "1", "0"];

/// Reads a cell of the column `published`.
fn is_published(text: &str) -> Result<bool, String> {
    let is_year = |digits: &str| digits.len() == 4 && !digits.starts_with('0');
    let number = numbers::plain(text);
    match number.trim_start_matches('\'').trim_end_matches(".0") {
        // WooCommerce's draft, and its pending review or Magento's disabled.
        "-1" | "2" => Ok(false),
        // A bookshop's column of this title has a year or a date.
        date if date.split(|c: char| !c.is_ascii_digit()).any(is_year) => Ok(true),
        _ => records::yes_or_no(text),
    }
}

fn has_status_among(row: &Row, statuses: &[&str]) -> bool {
    statuses.iter().any(|status| status.eq_ignore_ascii_case(row.cell(Column::Status)))
}

pub fn has_unknown_status(row: &Row) -> bool {
    !has_status_among(row, &OTHER_STATUSES) && !has_status_among(row, &HIDING_STATUSES)
}

/// An error is about the column `published`.
pub fn is_hidden(row: &Row) -> Result<bool, String> {
    let is_published = !row.has(Column::Published) || is_published(row.cell(Column::Published))?;
    Ok(!is_published || has_status_among(row, &HIDING_STATUSES))
}

/// How a variant's row is tied to its product's.
#[derive(PartialEq, Eq, Hash)]
enum Tie {
    /// Shopify's rows share one. It holds for those that are empty in the column which hides their product.
    Handle(String, Column),
    /// WooCommerce's variant names its parent, by its SKU or as `id:7`.
    Parent(String),
    /// Magento's parent names its variants.
    Variant(String),
}

/// The variants of a hidden product are hidden, and those of one whose cell is bad get that cell.
pub fn pass_to_variants(rows: &mut [Row]) {
    let mut passed = HashMap::new();
    let ids: HashSet<_> = rows.iter().map(|row| row.cell(Column::Id)).collect();
    for row in rows.iter().filter(|row| !row.has(Column::StoreView)) {
        let text = match is_hidden(row) {
            Ok(false) => continue,
            Ok(true) => "no".to_owned(),
            Err(_) => excerpt(row.cell(Column::Published)),
        };
        let pairs = row.cell(Column::Variations).split(['|', ',']);
        let skus = pairs.filter_map(|pair| pair.strip_prefix("sku=")).filter(|sku| ids.contains(sku));
        let variants = skus.map(|sku| Tie::Variant(sku.to_owned()));
        let hiding_columns = [
            has_status_among(row, &HIDING_STATUSES).then_some(Column::Status),
            (row.has(Column::Published) && is_published(row.cell(Column::Published)) != Ok(true))
                .then_some(Column::Published),
        ];
        let handles = hiding_columns.into_iter().flatten().map(|its| Tie::Handle(row.cell(Column::Handle).into(), its));
        let parents = [row.cell(Column::Id).to_owned(), format!("id:{}", row.cell(Column::Number))].map(Tie::Parent);
        passed.extend(handles.chain(parents).chain(variants).map(|tie| (tie, text.clone())));
    }
    if passed.is_empty() {
        return;
    }
    for row in rows {
        let by = |column, tie: fn(String) -> Tie| match row.has(column) {
            true => passed.get(&tie(row.cell(column).to_owned())),
            false => None,
        };
        let mut left_open = [Column::Published, Column::Status].into_iter().filter(|column| !row.has(*column));
        let by_handle = left_open.find_map(|column| passed.get(&Tie::Handle(row.cell(Column::Handle).into(), column)));
        let by_handle = by_handle.filter(|_| row.has(Column::Handle));
        if let Some(text) = by_handle.or(by(Column::Parent, Tie::Parent)).or(by(Column::Id, Tie::Variant)) {
            row.set(Column::Published, text);
        }
    }
}
