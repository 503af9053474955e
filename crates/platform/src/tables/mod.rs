//! Writes what is exported, as CSV or as a workbook, a row at a time.

mod workbook;

use std::io::{self, Write};

use crate::formulas::guard;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Cell {
    #[default]
    Empty,
    /// It stays text in a workbook, and no spreadsheet runs it as a formula.
    Text(String),
    /// In digits, with as many decimals as are to be shown.
    Number(String),
}

impl Cell {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn number(number: impl ToString) -> Self {
        Self::Number(number.to_string())
    }

    pub fn text_if_any(text: Option<impl ToString>) -> Self {
        text.map_or(Self::Empty, Self::text)
    }

    pub fn number_if_any(number: Option<impl ToString>) -> Self {
        number.map_or(Self::Empty, Self::number)
    }

    fn into_csv(self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Text(text) => guard(&text),
            Self::Number(digits) => digits,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    /// With a byte order mark, without which Excel does not read UTF-8.
    Csv,
    CsvWithoutMark,
    /// An `.xlsx` file.
    Workbook,
}

pub struct Table<Rows> {
    /// Of a workbook's sheet.
    pub name: &'static str,
    pub titles: Vec<String>,
    pub rows: Rows,
}

impl<Rows: Iterator<Item = io::Result<Vec<Cell>>>> Table<Rows> {
    pub fn write(self, format: Format, mut out: impl Write + Send) -> io::Result<()> {
        match format {
            Format::Workbook => workbook::write(self, out),
            Format::CsvWithoutMark => self.write_csv(out),
            Format::Csv => {
                out.write_all("\u{feff}".as_bytes())?;
                self.write_csv(out)
            }
        }
    }

    fn write_csv(self, out: impl Write) -> io::Result<()> {
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(self.titles.iter().map(|title| guard(title))).map_err(cause_of)?;
        for row in self.rows {
            writer.write_record(row?.into_iter().map(Cell::into_csv)).map_err(cause_of)?;
        }
        writer.flush()
    }
}

/// The crate's own conversion would hide the kind of the error, such as a broken pipe.
fn cause_of(error: csv::Error) -> io::Error {
    match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(format: Format, row: Vec<Cell>) -> io::Result<Vec<u8>> {
        let table = Table { name: "Test", titles: vec!["a".into(), "b".into()], rows: [Ok(row)].into_iter() };
        let mut bytes = Vec::new();
        table.write(format, &mut bytes)?;
        Ok(bytes)
    }

    #[test]
    fn csv_guards_text_and_leaves_a_negative_number_as_it_is() {
        let csv = written(Format::CsvWithoutMark, vec![Cell::text("-1"), Cell::number(-1)]).unwrap();
        assert_eq!(csv, b"a,b\n'-1,-1\n");
    }

    #[test]
    fn a_text_that_no_workbook_can_hold_is_named_and_not_cut_short() {
        let row = vec![Cell::Empty, Cell::text("x".repeat(32_768))];
        let error = written(Format::Workbook, row).unwrap_err().to_string();
        assert_eq!(error, "row 2 has more than the 32,767 characters that a workbook's cell can hold. Write CSV");
    }
}
