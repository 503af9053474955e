//! A table as the one sheet of an `.xlsx` file. Its rows wait in a temporary file, and not in memory.

use std::io::{self, Write};

use rust_xlsxwriter::{Format, Workbook, Worksheet, XlsxError};

use super::{Cell, Table};

/// A spreadsheet rounds a number that has more.
const MOST_DIGITS: usize = 15;
/// In characters.
const WIDEST_COLUMN: usize = 50;

pub fn write(table: Table<impl Iterator<Item = io::Result<Vec<Cell>>>>, out: impl Write + Send) -> io::Result<()> {
    let mut workbook = Workbook::new();
    let worksheet = workbook.add_worksheet_with_constant_memory().map_err(io::Error::other)?;
    worksheet.set_name(table.name).map_err(io::Error::other)?;
    let mut sheet = Sheet { worksheet, widths: vec![0; table.titles.len()] };

    let titles = table.titles.into_iter().map(Cell::Text).collect();
    for (row, cells) in (0..).zip([Ok(titles)].into_iter().chain(table.rows)) {
        sheet.write_row(row, cells?).map_err(|error| explained(error, row))?;
    }
    sheet.lay_out().map_err(io::Error::other)?;
    workbook.save_to_writer(out).map_err(io::Error::other)
}

struct Sheet<'a> {
    worksheet: &'a mut Worksheet,
    /// Of each column's longest cell.
    widths: Vec<usize>,
}

impl Sheet<'_> {
    fn write_row(&mut self, row: u32, cells: Vec<Cell>) -> Result<(), XlsxError> {
        // With the format `@`, a cell is still text after someone has edited it.
        let as_text = Format::new().set_num_format("@");
        let as_text = if row == 0 { as_text.set_bold() } else { as_text };
        for ((column, cell), width) in (0..).zip(cells).zip(&mut self.widths) {
            let (text, number) = match cell {
                Cell::Empty => continue,
                Cell::Text(text) => (text, None),
                Cell::Number(digits) => {
                    let number = exact_number(&digits);
                    (digits, number)
                }
            };
            *width = text.chars().count().max(*width);
            match number {
                Some(number) => self.worksheet.write_number_with_format(row, column, number, &format_of(&text))?,
                None => self.worksheet.write_string_with_format(row, column, text, &as_text)?,
            };
        }
        Ok(())
    }

    fn lay_out(self) -> Result<(), XlsxError> {
        for (column, width) in (0..).zip(self.widths) {
            self.worksheet.set_column_width(column, width.min(WIDEST_COLUMN) as f64 + 2.0)?;
        }
        self.worksheet.set_freeze_panes(1, 0)?;
        Ok(())
    }
}

fn exact_number(digits: &str) -> Option<f64> {
    let is_exact = digits.bytes().filter(u8::is_ascii_digit).count() <= MOST_DIGITS;
    if is_exact { digits.parse().ok() } else { None }
}

/// It shows as many decimals as `digits` has.
fn format_of(digits: &str) -> Format {
    match digits.split_once('.') {
        Some((_, decimals)) => Format::new().set_num_format(format!("0.{}", "0".repeat(decimals.len()))),
        None => Format::new().set_num_format("0"),
    }
}

fn explained(error: XlsxError, row: u32) -> io::Error {
    match error {
        XlsxError::RowColumnLimitError => {
            io::Error::other("a workbook's sheet can hold only 1,048,576 rows. Export fewer, or write CSV")
        }
        XlsxError::MaxStringLengthExceeded => io::Error::other(format!(
            "row {} has more than the 32,767 characters that a workbook's cell can hold. Write CSV",
            row + 1
        )),
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_a_spreadsheet_would_round_stays_text() {
        assert_eq!(exact_number("-9999999999999.99"), Some(-9_999_999_999_999.99));
        assert_eq!(exact_number("99999999999999.99"), None);
    }

    #[test]
    fn the_row_after_a_sheets_last_is_refused() {
        let mut sheet = Sheet { worksheet: &mut Worksheet::new(), widths: vec![0] };
        assert!(sheet.write_row(1_048_575, vec![Cell::number(1)]).is_ok());
        let error = sheet.write_row(1_048_576, vec![Cell::number(1)]).unwrap_err();
        assert!(explained(error, 1_048_576).to_string().contains("only 1,048,576 rows"));
    }
}
