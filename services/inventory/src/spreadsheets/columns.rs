//! Which title in a header means which of our columns.

use std::{collections::HashMap, sync::LazyLock};

use anyhow::{Context, bail};
use itertools::Itertools;

use super::records::{Record, excerpt};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Column {
    Id,
    Name,
    Price,
    Currency,
    TaxRate,
    Stock,
    Daily,
    TimeZone,
    StockOf,
    Orderable,
    // The rest only tell how another system's rows make up products.
    Handle,
    Value1,
    Value2,
    Value3,
    Type,
    StoreView,
    Published,
    Status,
    Parent,
    Variations,
    Location,
    NewCount,
    SalePrice,
    /// An `ID` beside a SKU.
    Number,
}

/// In the order of [`Column`]. Each has our own title, and then those that Shopify, WooCommerce, Magento and Vendure use.
const TITLES: [(Column, &[&str]); 24] = [
    (Column::Id, &["id", "option id", "sku", "variant sku"]),
    (Column::Name, &["name", "title", "product name"]),
    (Column::Price, &["price", "unit price", "variant price", "regular price"]),
    (Column::Currency, &["currency", "currency code"]),
    (Column::TaxRate, &TAX_RATE_TITLES),
    (Column::Stock, &["stock", "initial stock"]),
    (Column::Daily, &["daily quantity", "daily"]),
    (Column::TimeZone, &["time zone", "daily time zone"]),
    (Column::StockOf, &["stock of"]),
    (Column::Orderable, &["orderable"]),
    (Column::Handle, &["handle", "url handle", "slug"]),
    (Column::Value1, &["option1 value", "option values", "attribute 1 value(s)"]),
    (Column::Value2, &["option2 value", "attribute 2 value(s)"]),
    (Column::Value3, &["option3 value", "attribute 3 value(s)"]),
    (Column::Type, &["type", "product type"]),
    (Column::StoreView, &["store view code"]),
    (Column::Published, &["published", "published on online store", "product online"]),
    (Column::Status, &["status"]),
    (Column::Parent, &["parent"]),
    (Column::Variations, &["configurable variations"]),
    (Column::Location, &["location", "source code"]),
    (Column::NewCount, &["on hand (new)"]),
    (Column::SalePrice, &["sale price", "special price"]),
    (Column::Number, &["id"]),
];

#[rustfmt::skip]
const TAX_RATE_TITLES: [&str; 19] = [
    "tax rate", "tax percent", "tax percentage", "vat rate", "vat percent", "vat percentage", "gst rate", "steuersatz",
    "mwst satz", "taux de tva", "세율", "부가세율", "tax", "vat", "gst", "mwst", "tva", "iva", "btw",
];

/// These name [`Column::Stock`] too, but as a count of the shelf. No other system keeps a total of all time.
#[rustfmt::skip]
const SHELF_TITLES: [&str; 10] = [
    "on hand", "on hand (current)", "stock on hand", "quantity on hand", "qty on hand", "variant inventory qty",
    "inventory quantity", "stock quantity", "qty", "quantity",
];

/// These mean something else in a file that has a more exact title too. WooCommerce's `ID` is its own row number.
const VAGUE_TITLES: [&str; 13] =
    ["id", "title", "qty", "quantity", "slug", "type", "tax", "vat", "gst", "mwst", "tva", "iva", "btw"];

/// WooCommerce calls its count `Stock`, as we do our total. These tell its files from ours.
const WOOCOMMERCE_TITLES: [&str; 4] = ["regular price", "in stock?", "backorders allowed?", "attribute 1 value(s)"];

/// Vendure has these once for each language, as in `name:en`.
const TRANSLATED_TITLES: [&str; 3] = ["name", "slug", "optionValues"];

const LISTED_TITLES: usize = 100;

/// `--column OURS=THEIRS`
#[derive(Debug, Clone)]
pub struct Renaming {
    ours: Column,
    counts_shelf: bool,
    theirs: String,
}

impl Renaming {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (our_title, theirs) = text.split_once('=').ok_or("write it like price=\"Net price\"")?;
        let Some(ours) = Column::named(our_title) else {
            let known = TITLES.iter().filter(|(column, _)| column.is_ours()).map(|(_, titles)| titles[0]).join(", ");
            return Err(format!("before the = goes one of: {known}, {}", SHELF_TITLES[0]));
        };
        Ok(Self { ours, counts_shelf: is_among(&SHELF_TITLES, our_title), theirs: theirs.to_owned() })
    }
}

impl Column {
    pub fn title(self) -> &'static str {
        TITLES[self as usize].1[0]
    }

    fn is_ours(self) -> bool {
        self as usize <= Self::Orderable as usize
    }

    fn named(title: &str) -> Option<Self> {
        static BY_LETTERS: LazyLock<HashMap<String, Column>> = LazyLock::new(|| {
            // Of two columns with one title, the earlier is meant.
            let titles = TITLES.into_iter().rev().chain([(Column::Stock, &SHELF_TITLES[..])]);
            titles.flat_map(|(column, titles)| titles.iter().map(move |title| (letters(title), column))).collect()
        });
        BY_LETTERS.get(&letters(without_language(title).unwrap_or(title))).copied()
    }
}

/// Letter case, spaces and punctuation make no difference.
fn letters(title: &str) -> String {
    title.chars().take(200).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn is_among(known: &[&str], title: &str) -> bool {
    let title = letters(title);
    known.iter().any(|known| letters(known) == title)
}

fn without_language(title: &str) -> Option<&str> {
    title.split_once(':').map(|(base, _)| base).filter(|base| TRANSLATED_TITLES.contains(base))
}

fn meaning_of(title: &str, renamings: &[Renaming]) -> Option<Column> {
    let is_renamed = |column: &Column| renamings.iter().any(|renaming| renaming.ours == *column);
    match renamings.iter().find(|renaming| is_among(&[&renaming.theirs], title)) {
        Some(renaming) => Some(renaming.ours),
        None => Column::named(title).filter(|column| !is_renamed(column)),
    }
}

/// The first of the records with the most titles that are known, and how many those are. One is too few.
pub fn likeliest_header<'a>(records: &'a [Record], renamings: &[Renaming]) -> Option<(&'a Record, usize)> {
    let known = |record: &Record| record.cells.iter().filter_map(|(_, cell)| meaning_of(&cell.text, renamings)).count();
    let counted = records.iter().rev().map(|record| (record, known(record)));
    counted.filter(|(_, known)| *known > 1).max_by_key(|(_, known)| *known)
}

/// Whether a row of titles has one that ids can come from.
pub fn names_ids(record: &Record, renamings: &[Renaming]) -> bool {
    record.cells.iter().any(|(_, cell)| matches!(meaning_of(&cell.text, renamings), Some(Column::Id | Column::Handle)))
}

/// What a file's row of titles says.
pub struct Header {
    /// The columns that the file has, each with its place in a row and its title there.
    pub places: Vec<(Column, usize, String)>,
    /// The titles of the columns that are not read.
    pub ignored: Vec<String>,
    /// Its stock is what is on the shelf now, and not our total.
    pub counts_shelf: bool,
    pub is_woocommerce: bool,
}

impl Header {
    pub fn read(record: &Record, renamings: &[Renaming]) -> anyhow::Result<Self> {
        let titles: Vec<_> = record.cells.iter().map(|(at, cell)| (*at, &*cell.text)).collect();
        let listed = || titles.iter().take(LISTED_TITLES).map(|(_, title)| excerpt(title)).join(", ");
        let meanings: Vec<_> = titles.iter().map(|(_, title)| meaning_of(title, renamings)).collect();
        let mut places = Vec::new();
        for (column, _) in TITLES {
            // One of their columns may serve as two of ours, such as a name that is the id too.
            let place = match renamings.iter().rfind(|renaming| renaming.ours == column) {
                Some(Renaming { theirs, .. }) => {
                    let place = titles.iter().copied().find(|(_, title)| is_among(&[theirs], title));
                    Some(place.with_context(|| {
                        format!("--column names \"{}\", and the header has only: {}", excerpt(theirs), listed())
                    })?)
                }
                None => {
                    let found = titles.iter().zip(&meanings).filter(|(_, meaning)| **meaning == Some(column));
                    choose(column, found.map(|(place, _)| *place).collect())?
                }
            };
            places.extend(place.map(|(at, title)| (column, at, title.to_owned())));
        }
        let is_read = |places: &[(Column, usize, String)], at: usize| {
            places.iter().any(|(column, its, _)| *its == at && *column != Column::SalePrice)
        };
        let is_id_chosen = renamings.iter().any(|renaming| renaming.ours == Column::Id);
        let number = titles.iter().find(|(at, title)| is_among(&["id"], title) && !is_read(&places, *at));
        if let Some((at, title)) = number.filter(|_| !is_id_chosen) {
            places.push((Column::Number, *at, (*title).to_owned()));
        }

        let unread = titles.iter().filter(|(at, _)| !is_read(&places, *at));
        let ignored = unread.take(LISTED_TITLES).map(|(_, title)| excerpt(title)).collect();
        let mut header = Self { places, ignored, counts_shelf: false, is_woocommerce: false };
        if !header.has(Column::Id) && !header.has(Column::Handle) {
            bail!("the header has no column id, only: {}. Name it with --column id=TITLE", listed());
        }
        header.is_woocommerce = titles.iter().any(|(_, title)| is_among(&WOOCOMMERCE_TITLES, title))
            || (header.has(Column::Number) && header.has(Column::Type) && !header.has(Column::Handle));
        header.counts_shelf = header.is_woocommerce
            || header.has(Column::NewCount)
            || header.title_of(Column::Stock).is_some_and(|title| is_among(&SHELF_TITLES, title))
            || renamings.iter().any(|renaming| renaming.counts_shelf);
        Ok(header)
    }

    pub fn title_of(&self, column: Column) -> Option<&str> {
        self.places.iter().find(|(its, ..)| *its == column).map(|(.., title)| title.as_str())
    }

    pub fn has(&self, column: Column) -> bool {
        self.title_of(column).is_some()
    }

    /// Shopify puts `'` before a SKU that a spreadsheet would take for a number. Under our own title, it is part of the id.
    pub fn has_skus(&self) -> bool {
        self.title_of(Column::Id).is_some_and(|title| !is_among(&["id", "option id"], title))
    }
}

/// Among the titles that name one column.
fn choose(column: Column, mut found: Vec<(usize, &str)>) -> anyhow::Result<Option<(usize, &str)>> {
    let is_exact = |(_, title): &(usize, &str)| !is_among(&VAGUE_TITLES, title);
    if found.iter().any(is_exact) {
        found.retain(is_exact);
    }
    if let [(_, one), (_, other), ..] = found[..]
        && column.is_ours()
        && without_language(other).is_none()
    {
        let [one, other] = [one, other].map(excerpt);
        bail!("both \"{one}\" and \"{other}\" name the column {}. Choose one with --column", column.title());
    }
    Ok(found.first().copied())
}
