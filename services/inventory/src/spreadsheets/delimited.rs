//! Reads CSV: its encoding, its separator, and the row numbers that a spreadsheet shows.

use std::io::{Read, Take};

use anyhow::ensure;
use csv::{Reader, ReaderBuilder, StringRecord};
use encoding_rs::{Encoding, UTF_8};

use super::{
    columns,
    records::{Cell, Record},
    sheet::{self, Format, HEADER_WITHIN, Sheet, Source},
};

const SEPARATORS: [u8; 4] = *b",;\t|";
const BREAKS: [char; 2] = ['\r', '\n'];
const HEADER_WITHIN_BYTES: usize = 128 << 10;
const MAX_ROW_BYTES: usize = 1 << 20;

// Excel's grid, all of which it may write out as empty cells.
const GRID_ROWS: usize = 1 << 20;
const GRID_COLUMNS: usize = 1 << 14;

/// `--encoding`, by the labels that browsers know.
pub fn encoding(label: &str) -> Result<&'static Encoding, String> {
    let label = label.trim().to_lowercase();
    let label = match label.as_str() {
        "cp949" => "euc-kr",
        "cp932" => "shift_jis",
        "cp936" => "gbk",
        "latin-1" => "latin1",
        other => other,
    };
    Encoding::for_label_no_replacement(label.as_bytes())
        .ok_or_else(|| "write the name of an encoding, such as windows-1252, euc-kr, shift_jis or utf-16le".into())
}

pub fn read(bytes: &[u8], how: &Format) -> anyhow::Result<Sheet> {
    let (text, encoding, is_malformed) = how.encoding.unwrap_or(UTF_8).decode(bytes);
    // UTF-16 can pass for UTF-8, with a NUL beside each letter.
    ensure!(
        !is_malformed && !text.chars().take(2).any(|c| c == '\0'),
        "the file is not {} text. Save it as \"CSV UTF-8\" or .xlsx, or name its encoding with --encoding, such as \
         windows-1252, euc-kr or utf-16le",
        encoding.name()
    );
    let start = &text[..text.floor_char_boundary(HEADER_WITHIN_BYTES)];
    let known_titles = |separator: &u8| {
        let top: Vec<_> = Records::new(start, *separator).take(HEADER_WITHIN).map_while(Result::ok).collect();
        columns::likeliest_header(&top, &how.renamings).map(|(_, known)| known)
    };
    let separator = SEPARATORS.into_iter().rev().max_by_key(known_titles).unwrap_or(b',');
    sheet::table_in(Records::new(&text, separator), &how.renamings, Source::Csv)
}

/// The rows that are not blank.
struct Records<'a> {
    text: &'a str,
    reader: Reader<Take<&'a [u8]>>,
    record: StringRecord,
    number: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, separator: u8) -> Self {
        let source = text.as_bytes().take(0);
        let reader = ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(source);
        Self { text, reader, record: StringRecord::new(), number: 1 }
    }

    /// Reads any row into `record`, and returns the text that it came from.
    fn advance(&mut self) -> anyhow::Result<Option<&'a str>> {
        let start = self.reader.position().byte() as usize;
        // The reader would take in a row of any length, so its source ends where the longest one must.
        self.reader.get_mut().set_limit(MAX_ROW_BYTES as u64 + 1);
        let outcome = self.reader.read_record(&mut self.record);
        let end = self.text.floor_char_boundary(self.reader.position().byte() as usize);
        let is_too_long = self.reader.position().byte() as usize - start > MAX_ROW_BYTES;

        // The reader skips empty lines, and a cell may have several. So rows are counted by the breaks between them.
        let raw = self.text[start..end].trim_start_matches(BREAKS);
        let gap = &self.text[self.text[..start].trim_end_matches(BREAKS).len()..end - raw.len()];
        self.number += gap.len() - gap.matches("\r\n").count();
        let row = self.number;
        ensure!(row <= GRID_ROWS + 1, "the file has more than {GRID_ROWS} rows, blank ones included");
        ensure!(self.record.len() <= GRID_COLUMNS, "row {row} has more than {GRID_COLUMNS} cells");
        ensure!(!is_too_long, "row {row} is over {} MiB long. Is a quote not closed?", MAX_ROW_BYTES >> 20);
        Ok(outcome?.then(|| raw.trim_end_matches(BREAKS)))
    }

    fn next_record(&mut self) -> anyhow::Result<Option<Record>> {
        while let Some(raw) = self.advance()? {
            if self.record.as_slice().trim().is_empty() {
                continue;
            }
            let filled = self.record.iter().enumerate().filter(|(_, text)| !text.trim().is_empty());
            let cells: Vec<_> = filled.map(|(at, text)| (at, Cell::text(text))).collect();
            sheet::check_width(self.number, cells.last().map_or(0, |(last, _)| last + 1))?;
            let has_breaks = BREAKS.into_iter().any(|line_break| raw.contains(line_break));
            let has_open_quote = has_breaks && raw.matches('"').count() % 2 == 1;
            return Ok(Some(Record { number: self.number, cells, has_open_quote }));
        }
        Ok(None)
    }
}

impl Iterator for Records<'_> {
    type Item = anyhow::Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_record().transpose()
    }
}
