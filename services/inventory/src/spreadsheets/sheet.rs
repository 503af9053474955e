//! Finds the table in a file, be that CSV or a workbook: its header, and a row for each option.

use anyhow::{Context, anyhow, ensure};
use encoding_rs::Encoding;
use platform::formulas;

use super::{
    cells::Row,
    columns::{self, Header, Renaming},
    records::{Cell, Record},
    systems,
};

pub const MAX_BYTES: usize = 32 << 20;
pub const MAX_ROWS: usize = 100_000;
const MAX_COLUMNS: usize = 4096;
/// A workbook stores a repeated text once, so its size does not bound this.
const MAX_TEXT_BYTES: usize = 2 * MAX_BYTES;
pub(super) const HEADER_WITHIN: usize = 20;

pub(super) const NO_HEADER: &str = "no header was found. It needs the column id, and another such as name, price or \
                                    stock. If the file has other titles, name them with --column";
const OPEN_QUOTE: &str = "a quote is opened and not closed, so the rows below would be read as part of it";
const OVERFLOW: &str = "past the last column: there are more cells than titles. Quote a cell that holds the separator";

/// What the user says about how a file is saved.
#[derive(Debug, Clone, Default)]
pub struct Format {
    pub renamings: Vec<Renaming>,
    /// Of a CSV file with no byte order mark. The default is UTF-8.
    pub encoding: Option<&'static Encoding>,
    /// The name of a workbook's sheet.
    pub sheet: Option<String>,
}

pub struct Sheet {
    pub rows: Vec<Row>,
    /// The titles of columns that mean nothing here.
    pub ignored: Vec<String>,
    /// The numbers of the rows that are nothing to buy.
    pub skipped: Vec<usize>,
    pub(super) header: Header,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Csv,
    Workbook,
}

pub(super) fn check_width(row: usize, columns: usize) -> anyhow::Result<()> {
    ensure!(columns <= MAX_COLUMNS, "row {row} has a cell in column {columns}, and a file may have {MAX_COLUMNS}");
    Ok(())
}

pub(super) fn check_text_size(bytes: usize) -> anyhow::Result<()> {
    ensure!(bytes <= MAX_TEXT_BYTES, "the file has over {} MiB of text. Split it", MAX_TEXT_BYTES >> 20);
    Ok(())
}

/// `records` has no blank ones.
pub(super) fn table_in(
    mut records: impl Iterator<Item = anyhow::Result<Record>>,
    renamings: &[Renaming],
    source: Source,
) -> anyhow::Result<Sheet> {
    let top = records.by_ref().take(HEADER_WITHIN).collect::<anyhow::Result<Vec<_>>>()?;
    let (titles, _) = columns::likeliest_header(&top, renamings).context(NO_HEADER)?;
    let mut header = Header::read(titles, renamings).map_err(|why| anyhow!("row {}: {why}", titles.number))?;
    let (header_row, titles) = (titles.number, titles.cells.clone());
    let width = titles.last().map_or(0, |(last, _)| last + 1);

    let mut rows = Vec::new();
    for record in top.into_iter().map(Ok).chain(records) {
        let record = record?;
        if record.number > header_row && record.cells != titles {
            ensure!(rows.len() < MAX_ROWS, "the file has more than {MAX_ROWS} rows. Split it");
            rows.push(row_of(&record, &header, width, source));
        }
    }
    let (rows, skipped) = systems::gather(rows, &header);
    Ok(Sheet { rows, ignored: std::mem::take(&mut header.ignored), skipped, header })
}

fn row_of(record: &Record, header: &Header, width: usize, source: Source) -> Row {
    let cell_at = |place: usize| {
        let (_, cell) = record.cells.iter().find(|(at, _)| *at == place)?;
        let may_be_guarded = source == Source::Csv && cell.text.contains('\'');
        Some(if may_be_guarded { Cell { text: formulas::unguard(&cell.text).into(), ..*cell } } else { cell.clone() })
    };
    let mut cells: Vec<_> = header.places.iter().filter_map(|(column, at, _)| Some((*column, cell_at(*at)?))).collect();
    cells.shrink_to_fit();
    // Beside a workbook's table there may be notes, and no cell can slip into the next column.
    let overflows = source == Source::Csv && record.cells.last().is_some_and(|(at, _)| *at >= width);
    let flaw = record.has_open_quote.then_some(OPEN_QUOTE).or(overflows.then_some(OVERFLOW));
    Row { number: record.number, cells, flaw }
}
