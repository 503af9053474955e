//! One row of a file, and what is wrong with it.

use std::{borrow::Cow, fmt};

use icu_normalizer::ComposingNormalizerBorrowed;
use platform::text::printable;

use super::columns::Column;

/// A CSV file has only text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Text,
    /// Its text has no grouping, and a point before any decimals.
    Number,
    /// Why it is of no use in a column that is read.
    Unusable(&'static str),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cell {
    pub text: Box<str>,
    pub kind: Kind,
}

impl Cell {
    pub fn text(text: &str) -> Self {
        Self { text: text.trim().into(), kind: Kind::Text }
    }
}

/// A row as the file has it.
pub struct Record {
    /// As a spreadsheet shows it.
    pub number: usize,
    /// Those that are not empty, each with its place in the row.
    pub cells: Vec<(usize, Cell)>,
    pub has_open_quote: bool,
}

/// A row's cells in the columns that are read.
pub struct Row {
    pub number: usize,
    pub(super) cells: Vec<(Column, Cell)>,
    /// Why it cannot be read as a whole.
    pub flaw: Option<&'static str>,
}

impl Row {
    fn find(&self, column: Column) -> Option<&Cell> {
        self.cells.iter().find(|(its, _)| *its == column).map(|(_, cell)| cell)
    }

    pub fn cell(&self, column: Column) -> &str {
        self.find(column).map_or("", |cell| &cell.text)
    }

    pub fn kind(&self, column: Column) -> Kind {
        self.find(column).map_or(Kind::Text, |cell| cell.kind)
    }

    pub fn has(&self, column: Column) -> bool {
        !self.cell(column).is_empty()
    }

    pub fn clear(&mut self, column: Column) {
        self.cells.retain(|(its, _)| *its != column);
    }

    /// An unusable cell stays as it is, so that its fault is still found.
    pub fn set(&mut self, column: Column, text: &str) {
        if !matches!(self.kind(column), Kind::Unusable(_)) {
            self.clear(column);
            self.cells.push((column, Cell::text(text)));
        }
    }

    /// Does nothing if `from` is empty.
    pub fn copy(&mut self, from: Column, to: Column) {
        if let Some(cell) = self.find(from).cloned() {
            self.clear(to);
            self.cells.push((to, cell));
        }
    }

    pub fn fault(&self, column: Column, why: impl fmt::Display) -> Fault {
        let shown = excerpt(self.cell(column));
        let cell = if shown.is_empty() { String::new() } else { format!(" (\"{shown}\")") };
        Fault { row: self.number, text: format!("column {}{cell}: {why}", column.title()) }
    }
}

/// The same for texts that look the same, whatever a program has made of their accents and spaces.
pub fn appearance(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    if text.is_ascii() {
        return text.into();
    }
    ComposingNormalizerBorrowed::new_nfc().normalize(text).replace('\u{a0}', " ").into()
}

/// As much of a file's text as a message shows.
pub fn excerpt(text: &str) -> String {
    printable(&text.chars().take(40).collect::<String>())
}

#[derive(Debug, thiserror::Error)]
#[error("row {row}, {text}")]
pub struct Fault {
    pub row: usize,
    pub text: String,
}
