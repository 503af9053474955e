//! What one row asks for. It is held to the limits that the API has, so that a bad row is found before any is sent.

use contracts::{Currency, Daily, Money, OptionId};
use itertools::Itertools;
use platform::http::{checked_text, checked_time_zone};

use super::{
    Existing,
    cells::{Fault, Row},
    columns::Column,
    numbers, prices,
    records::{Kind, yes_or_no},
    sheet::Sheet,
    systems::publishing,
    tax_rates,
    terms::Terms,
};
use crate::stock::rules::{MAX_NAME_CHARACTERS, MAX_STOCK};

/// An existing option's own values stand for the cells that are empty. Only `stock` is just what the row says.
#[derive(Debug, PartialEq, Eq)]
pub struct Wanted {
    pub id: OptionId,
    pub terms: Terms,
    pub stock: Option<i64>,
}

/// What holds for every row of a file.
#[derive(Debug, Clone, Copy)]
pub struct Reading {
    decimal_mark: Option<char>,
    /// For prices in rows that name none.
    currency: Option<Currency>,
    /// The title of the tax column leaves open whether it has rates.
    tax_may_be_amounts: bool,
    pub counts_shelf: bool,
}

impl Reading {
    pub fn of(sheet: &Sheet, currency: Option<Currency>) -> Self {
        Self {
            decimal_mark: decimal_mark(&sheet.rows, currency),
            currency,
            tax_may_be_amounts: sheet.header.title_of(Column::TaxRate).is_some_and(tax_rates::may_be_amounts),
            counts_shelf: sheet.header.counts_shelf,
        }
    }
}

/// The mark that the file's typed numbers prove, unless they disagree.
fn decimal_mark(rows: &[Row], unnamed: Option<Currency>) -> Option<char> {
    let mark_in = |row: &Row, column, find: fn(&str) -> Option<char>| match row.kind(column) {
        Kind::Text => find(prices::digits_of(&numbers::plain(row.cell(column)))),
        _ => None,
    };
    let columns = [Column::Price, Column::Stock, Column::Daily];
    let proven = rows.iter().flat_map(|row| columns.map(|column| mark_in(row, column, numbers::proven_mark)));
    let mut marks: Vec<_> = proven.flatten().collect();
    if marks.is_empty() {
        let is_whole = |row: &&Row| {
            currency(row.cell(Column::Currency)).ok().or(unnamed).and_then(|its| its.decimals()) == Some(0)
        };
        marks.extend(
            rows.iter().filter(is_whole).filter_map(|row| mark_in(row, Column::Price, numbers::mark_beside_grouping)),
        );
    }
    marks.into_iter().all_equal_value().ok()
}

/// Returns every fault of the row, or else what it asks for.
pub fn parse(row: &Row, old: Option<&Existing>, reading: Reading) -> Result<Wanted, Vec<Fault>> {
    if let Some(text) = row.flaw {
        return Err(vec![Fault { row: row.number, text: text.into() }]);
    }
    let mut cells = Cells { row, faults: Vec::new() };
    let option_id = cells.required(Column::Id, None, id);
    let name = cells.required(Column::Name, old.map(|old| old.name.clone()), |name| {
        checked_text("it", name.to_owned(), MAX_NAME_CHARACTERS).map_err(|problem| problem.detail.into())
    });
    let price = cells.price(old.map(|old| old.price), reading);
    let tax_rate =
        cells.optional(Column::TaxRate, |text| tax_rates::parse(&numbers::plain(text), reading.tax_may_be_amounts));
    let tax_rate = tax_rate.unwrap_or(old.and_then(|old| old.tax_rate));
    let stock = cells.optional(Column::Stock, |text| stock(text, row.kind(Column::Stock), reading));
    let daily = cells.daily(old.and_then(|old| old.daily), reading);
    let stock_of = cells.optional(Column::StockOf, id).or(old.and_then(|old| old.stock_of.clone()));
    let orderable = cells.orderable(old.is_none_or(|old| old.orderable));
    // A name or an id may have been made of these.
    for column in [Column::Handle, Column::Value1, Column::Value2, Column::Value3] {
        cells.optional(column, |_| Ok(()));
    }
    match (option_id, name, price) {
        (Some(id), Some(name), Some(price)) if cells.faults.is_empty() => {
            Ok(Wanted { id, terms: Terms { name, price, tax_rate, daily, stock_of, orderable }, stock })
        }
        _ => Err(cells.faults),
    }
}

/// Each of its methods gives `None` for a cell with a fault, and notes the fault.
struct Cells<'a> {
    row: &'a Row,
    faults: Vec<Fault>,
}

impl Cells<'_> {
    fn is_empty(&self, column: Column) -> bool {
        self.row.cell(column).is_empty()
    }

    fn refuse(&mut self, column: Column, why: &str) {
        self.faults.push(self.row.fault(column, why));
    }

    fn optional<T>(&mut self, column: Column, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        if self.is_empty(column) {
            return None;
        }
        let value = match self.row.kind(column) {
            Kind::Unusable(why) => Err(why.to_owned()),
            _ => read(self.row.cell(column)),
        };
        value.inspect_err(|why| self.refuse(column, why)).ok()
    }

    fn required<T>(&mut self, column: Column, old: Option<T>, read: impl Fn(&str) -> Result<T, String>) -> Option<T> {
        if !self.is_empty(column) {
            return self.optional(column, read);
        }
        if old.is_none() {
            self.refuse(column, "it is empty");
        }
        old
    }

    fn price(&mut self, old: Option<Money>, reading: Reading) -> Option<Money> {
        let named = self.optional(Column::Currency, currency);
        if self.is_empty(Column::Price) {
            match old {
                None => self.refuse(Column::Price, "it is empty"),
                Some(old) if named.is_some_and(|named| named != old.currency) => {
                    self.refuse(Column::Price, "it is needed, because the currency changes");
                }
                Some(_) => {}
            }
            return old;
        }
        let unnamed = reading.currency.or(old.map(|old| old.currency));
        if let Some(old) = old.filter(|old| self.is_empty(Column::Currency) && unnamed != Some(old.currency)) {
            let why = format!("the option is priced in {}. To change that, fill this column", old.currency);
            self.refuse(Column::Currency, &why);
        }
        if self.is_empty(Column::Currency) && unnamed.is_none() {
            self.refuse(Column::Currency, "it is empty. To give all rows one, add a flag like --currency USD");
        }
        let kind = self.row.kind(Column::Price);
        match if self.is_empty(Column::Currency) { unnamed } else { named } {
            Some(currency) => {
                self.optional(Column::Price, |text| prices::parse(text, kind, currency, reading.decimal_mark))
            }
            // With no currency, the price can still be found to be no number at all.
            None => self.optional(Column::Price, prices::check_without_currency).and(None),
        }
    }

    fn daily(&mut self, old: Option<Daily>, reading: Reading) -> Option<Daily> {
        if self.is_empty(Column::Daily) && old.is_none() {
            return None;
        }
        if !self.is_empty(Column::Daily) && !self.is_empty(Column::Stock) {
            self.refuse(Column::Daily, "give stock or a daily quantity, not both");
        }
        let kind = self.row.kind(Column::Daily);
        let quantity = self.required(Column::Daily, old.map(|old| old.quantity), |text| units(text, kind, reading));
        let time_zone = self.required(Column::TimeZone, old.map(|old| old.time_zone), |name| {
            checked_time_zone("it", name).map_err(|problem| problem.detail.into())
        });
        Some(Daily { quantity: quantity?, time_zone: time_zone? })
    }

    /// That another system has published a product never opens an option, which the shop may have closed here.
    fn orderable(&mut self, old: bool) -> bool {
        if let Some(orderable) = self.optional(Column::Orderable, yes_or_no) {
            return orderable;
        }
        let is_hidden = publishing::is_hidden(self.row).inspect_err(|why| self.refuse(Column::Published, why));
        old && is_hidden == Ok(false)
    }
}

pub fn currency(code: &str) -> Result<Currency, String> {
    let known = numbers::plain(code.trim()).parse::<Currency>().ok().filter(|currency| currency.decimals().is_some());
    known.ok_or_else(|| "write an ISO 4217 code, such as EUR".into())
}

/// Another system's count is below 0 when it has sold more than it had.
fn stock(text: &str, kind: Kind, reading: Reading) -> Result<i64, String> {
    match numbers::without_minus(text) {
        Some(digits) if reading.counts_shelf => units(digits, kind, reading).map(|_| 0),
        _ => units(text, kind, reading),
    }
}

fn units(text: &str, kind: Kind, reading: Reading) -> Result<i64, String> {
    let units = match kind {
        Kind::Number => numbers::parse_exact(text, 0)?,
        _ => numbers::parse(&numbers::plain(text), 0, reading.decimal_mark)?,
    };
    if units <= MAX_STOCK { Ok(units) } else { Err(format!("it may be up to {MAX_STOCK}")) }
}

fn id(text: &str) -> Result<OptionId, String> {
    let is_decimal = |digits: &str| digits.contains(['.', ',']) && prices::digits_of(digits) == digits;
    if text.split_once("E+").is_some_and(|(digits, _)| is_decimal(digits)) {
        return Err("the spreadsheet has rounded this id as a number. Format the column as text".into());
    }
    if matches!(text, "." | "..") {
        return Err("a URL cannot hold this id".into());
    }
    text.parse().map_err(|error: contracts::InvalidId| error.to_string())
}
