//! One row of a file, and what is wrong with it.

use std::fmt;

use super::{
    columns::Column,
    records::{Cell, Kind, excerpt},
};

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

#[derive(Debug, thiserror::Error)]
#[error("row {row}, {text}")]
pub struct Fault {
    pub row: usize,
    pub text: String,
}
