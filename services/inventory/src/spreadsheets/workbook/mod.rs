//! Reads an `.xlsx` workbook. Cells are streamed, since a grid would take memory for all the empty ones between them.

mod archive;
mod values;

use std::io::Cursor;

use anyhow::{Context, anyhow, bail, ensure};
use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxCellReader};
use itertools::Itertools;

use super::{
    columns::{self, Header},
    records::{Record, excerpt},
    sheet::{self, Format, HEADER_WITHIN, NO_HEADER, Sheet, Source},
};

const MAX_SHEETS: usize = 200;

type Bytes<'a> = Cursor<&'a [u8]>;

pub fn read(bytes: &[u8], how: &Format) -> anyhow::Result<Sheet> {
    archive::check(bytes)?;
    let mut book = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let name = choose_sheet(&mut book, how)?;
    let mut records = Records::new(&mut book, &name)?;
    let sheet = sheet::table_in(&mut records, &how.renamings, Source::Workbook)?;
    let may_lack_results = records.saw_cell_without_value;
    drop(records);
    if may_lack_results {
        check_formulas(&mut book, &name, &sheet.header)?;
    }
    Ok(sheet)
}

/// The library's own words are about XML and ZIP, and would tell a shop nothing.
fn unreadable<Cause>(_: Cause) -> anyhow::Error {
    anyhow!("the file is not an .xlsx workbook, or is damaged. Save it again as .xlsx or \"CSV UTF-8\"")
}

fn choose_sheet(book: &mut Xlsx<Bytes>, how: &Format) -> anyhow::Result<String> {
    let sheets: Vec<_> = book.sheets_metadata().iter().filter(|its| its.typ == SheetType::WorkSheet).cloned().collect();
    ensure!(sheets.len() <= MAX_SHEETS, "the workbook has more than {MAX_SHEETS} sheets");
    let quoted = |name: &String| format!("\"{}\"", excerpt(name));
    if let Some(wanted) = &how.sheet {
        let mut names = sheets.iter().map(|its| &its.name);
        let found = names.clone().find(|name| name.trim().to_lowercase() == wanted.trim().to_lowercase());
        let why = || {
            format!(
                "--sheet names {}, and the workbook has only: {}",
                quoted(wanted),
                names.by_ref().map(quoted).join(", ")
            )
        };
        return found.cloned().with_context(why);
    }

    let visible = sheets.into_iter().filter(|its| its.visible == SheetVisible::Visible);
    let mut names: Vec<_> = visible.map(|its| its.name).collect();
    if names.len() > 1 {
        names.retain(|name| has_table(book, name, how));
    }
    if names.len() > 1 {
        bail!("several sheets could be meant: {}. Choose one with --sheet", names.iter().map(quoted).join(", "));
    }
    names.pop().context(NO_HEADER)
}

/// A sheet that cannot be read may have one.
fn has_table(book: &mut Xlsx<Bytes>, name: &str, how: &Format) -> bool {
    let top: anyhow::Result<Vec<_>> =
        Records::new(book, name).and_then(|records| records.take(HEADER_WITHIN).collect());
    let Ok(top) = top else { return true };
    columns::likeliest_header(&top, &how.renamings)
        .is_some_and(|(titles, _)| columns::names_ids(titles, &how.renamings))
}

/// A program that writes a formula may leave out its result, and the cell would then pass for an empty one.
fn check_formulas(book: &mut Xlsx<Bytes>, name: &str, header: &Header) -> anyhow::Result<()> {
    let mut reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(unreadable)? {
        let (row, place) = cell.pos;
        if cell.formula.is_some()
            && cell.value == DataRef::Empty
            && let Some((.., title)) = header.places.iter().find(|(_, at, _)| *at == place as usize)
        {
            let (row, title) = (row + 1, excerpt(title));
            bail!("row {row}, column {title}: its formula has no result yet. Open the workbook, and save it again");
        }
    }
    Ok(())
}

/// The rows that are not blank.
struct Records<'a, 'b> {
    /// `None` once the sheet has ended.
    reader: Option<XlsxCellReader<'a, Bytes<'b>>>,
    /// It is whole when a cell of another row comes.
    current: Option<Record>,
    text_bytes: usize,
    saw_cell_without_value: bool,
}

impl<'a, 'b> Records<'a, 'b> {
    fn new(book: &'a mut Xlsx<Bytes<'b>>, name: &str) -> anyhow::Result<Self> {
        let reader = book.worksheet_cells_reader(name).map_err(unreadable)?;
        Ok(Self { reader: Some(reader), current: None, text_bytes: 0, saw_cell_without_value: false })
    }

    fn next_record(&mut self) -> anyhow::Result<Option<Record>> {
        while let Some(reader) = &mut self.reader {
            let Some((found, style)) = reader.next_cell_with_style_id().map_err(unreadable)? else {
                self.reader = None;
                break;
            };
            self.saw_cell_without_value |= *found.get_value() == DataRef::Empty;
            let format = reader.styles().get(style).and_then(|style| style.number_format.as_ref());
            let cell = values::cell_of(found.get_value(), format.map_or("", |format| &format.format_code));
            if cell.text.is_empty() {
                continue;
            }
            let (row, place) = found.get_position();
            let (number, place) = (row as usize + 1, place as usize);
            self.text_bytes += cell.text.len();
            sheet::check_text_size(self.text_bytes)?;
            sheet::check_width(number, place + 1)?;

            let whole = self.current.take_if(|record| record.number != number);
            let record = self.current.get_or_insert(Record { number, cells: Vec::new(), has_open_quote: false });
            record.cells.push((place, cell));
            sheet::check_width(number, record.cells.len())?;
            if whole.is_some() {
                return Ok(whole);
            }
        }
        Ok(self.current.take())
    }
}

impl Iterator for Records<'_, '_> {
    type Item = anyhow::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}
