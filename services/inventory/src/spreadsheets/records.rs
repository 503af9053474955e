//! Rows and cells as a file has them, before any column has a meaning.

use std::borrow::Cow;

use icu_normalizer::ComposingNormalizerBorrowed;
use platform::text::printable;

use super::numbers;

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

/// Excel writes TRUE and FALSE in its own language.
pub fn yes_or_no(text: &str) -> Result<bool, String> {
    match numbers::plain(text).to_lowercase().trim_end_matches(".0") {
        "yes" | "y" | "true" | "1" | "wahr" | "vrai" | "verdadero" | "vero" | "waar" => Ok(true),
        "no" | "n" | "false" | "0" | "falsch" | "faux" | "falso" | "onwaar" => Ok(false),
        _ => Err("write yes or no".into()),
    }
}
