//! Options as a table that can be edited and imported again.

use std::io;

use contracts::Percent;
use platform::tables::{Cell, Table};

use super::{Existing, columns::Column, numbers, plan::yes_or_no, tax_rates};

pub fn to_table(options: &[Existing]) -> Table<impl Iterator<Item = io::Result<Vec<Cell>>>> {
    let terms =
        [Column::Id, Column::Name, Column::Price, Column::Currency, Column::Stock, Column::Daily, Column::TimeZone];
    let mut titles = Vec::from(terms.map(Column::title));
    titles.extend(["available", "held", "sold"]);
    // These two columns are left out for a shop that neither shares stock nor closes options.
    if options.iter().any(|option| option.stock_of.is_some() || !option.orderable) {
        titles.extend([Column::StockOf.title(), Column::Orderable.title()]);
    }
    let width = titles.len();
    let has_rates = options.iter().any(|option| option.tax_rate.is_some());
    if has_rates {
        titles.push(Column::TaxRate.title());
    }
    let rows = options.iter().map(move |option| {
        let mut cells = Vec::from(cells_of(option));
        cells.truncate(width);
        if has_rates {
            cells.push(option.tax_rate.map_or(Cell::Empty, rate_cell));
        }
        Ok(cells)
    });
    Table { name: "Options", titles: titles.into_iter().map(str::to_owned).collect(), rows }
}

#[cfg(test)]
pub fn to_csv(options: &[Existing]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    to_table(options).write(platform::tables::Format::Csv, &mut bytes)?;
    Ok(bytes)
}

fn cells_of(option: &Existing) -> [Cell; 12] {
    [
        Cell::text(&option.option_id),
        Cell::text(&option.name),
        Cell::Number(numbers::major_units(option.price)),
        Cell::text(option.price.currency),
        Cell::number_if_any(if option.daily.is_none() { option.total() } else { None }),
        Cell::number_if_any(option.daily.map(|daily| daily.quantity)),
        Cell::text_if_any(option.daily.map(|daily| daily.time_zone)),
        Cell::number(option.available),
        Cell::number(option.held),
        Cell::number(option.sold),
        Cell::text_if_any(option.stock_of.as_ref()),
        Cell::text(yes_or_no(option.orderable)),
    ]
}

/// A rate below 1 keeps its percent sign, and so is text.
fn rate_cell(rate: Percent) -> Cell {
    let text = tax_rates::to_cell(rate);
    if text.ends_with('%') { Cell::Text(text) } else { Cell::Number(text) }
}
