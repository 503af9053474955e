//! A variant's row has only its values, such as a size. Its name, and its id if it has none, come from its product.

use std::collections::HashMap;

use md5::{Digest, Md5};

use crate::{
    spreadsheets::{cells::Row, columns::Column},
    stock::rules::MAX_NAME_CHARACTERS,
};

pub const VALUES: [Column; 3] = [Column::Value1, Column::Value2, Column::Value3];

/// Shopify's option value for a product with no variants.
const NO_VALUE: &str = "Default Title";
const MAX_ID_CHARACTERS: usize = 64;
const MAX_HANDLE_CHARACTERS: usize = 255;

pub fn name_after_products(rows: &mut [Row]) {
    let mut names_by_handle = HashMap::new();
    let (mut name_above, mut handle_above) = (String::new(), String::new());
    for row in rows {
        let mut handle = row.cell(Column::Handle).to_owned();
        if row.has(Column::Name) {
            name_above = shortened(row.cell(Column::Name), MAX_NAME_CHARACTERS);
            handle_above = shortened(&handle, MAX_HANDLE_CHARACTERS);
            names_by_handle.insert(handle.clone(), name_above.clone());
        }
        let values = values_of(row);
        let product_name = if handle.is_empty() { Some(&name_above) } else { names_by_handle.get(&handle) };
        if let Some(name) = product_name.filter(|name| !name.is_empty() && !values.is_empty()) {
            row.set(Column::Name, &variant_name(name, &values));
        }
        // Vendure writes the slug only in a product's first row.
        if handle.is_empty() && !values.is_empty() {
            handle.clone_from(&handle_above);
        }
        if !row.has(Column::Id) && !handle.is_empty() {
            row.set(Column::Id, &variant_id(&handle, &values));
        }
    }
}

/// What tells a variant from the others, such as its size and colour.
fn values_of(row: &Row) -> Vec<String> {
    let values = VALUES.into_iter().flat_map(|column| row.cell(column).split('|')).map(str::trim);
    values.filter(|value| !value.is_empty() && *value != NO_VALUE).map(str::to_owned).collect()
}

/// If it is too long, the product's part gives way first, since the values tell it from the others.
fn variant_name(product: &str, values: &[String]) -> String {
    let values = values.join(" / ");
    let room = MAX_NAME_CHARACTERS.saturating_sub(values.chars().count() + " - ".len());
    let product = shortened(product, room.max(MAX_NAME_CHARACTERS / 4));
    shortened(&format!("{product} - {values}"), MAX_NAME_CHARACTERS)
}

fn shortened(text: &str, characters: usize) -> String {
    match text.chars().nth(characters) {
        Some(_) => text.chars().take(characters - 1).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// One that is too long ends in a digest of the whole, so that it is its own and is the same in each import.
fn variant_id(handle: &str, values: &[String]) -> String {
    let words = values.iter().flat_map(|value| value.split_whitespace()).map(str::to_lowercase);
    let parts: Vec<_> = [handle.to_owned()].into_iter().chain(words).collect();
    let id = parts.join("-").replace(char::is_control, "-");
    if id.chars().count() <= MAX_ID_CHARACTERS {
        return id;
    }
    let digest = Md5::digest(id.as_bytes());
    let end = format!("-{:08x}", u32::from_be_bytes([digest[0], digest[1], digest[2], digest[3]]));
    id.chars().take(MAX_ID_CHARACTERS - end.len()).chain(end.chars()).collect()
}
