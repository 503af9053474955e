//! A workbook's value as the text of a cell. Of a formula, that is the result that was saved with it.

use calamine::DataRef;

use crate::spreadsheets::records::{Cell, Kind};

const DATE: &str = "the spreadsheet has made a date or a time of it. Format the cell as text, and type it again";
const ERROR: &str = "the spreadsheet shows an error here";
const ROUNDED: &str = "the spreadsheet keeps only 15 digits of a number. Format the cell as text, and type it again";

/// `format` is the cell's number format, such as `0.00%`.
pub fn cell_of(value: &DataRef, format: &str) -> Cell {
    let unusable = |text: String, why| Cell { text: text.into(), kind: Kind::Unusable(why) };
    match value {
        DataRef::Empty => Cell::text(""),
        DataRef::String(text) => Cell::text(text),
        DataRef::SharedString(text) => Cell::text(text),
        DataRef::Bool(answer) => Cell::text(if *answer { "TRUE" } else { "FALSE" }),
        DataRef::Int(number) => number_cell(*number as f64, format),
        DataRef::Float(number) if number.abs() < 1e15 => number_cell(*number, format),
        DataRef::Float(number) => unusable(format!("{number:E}"), ROUNDED),
        DataRef::DateTime(time) => {
            unusable(time.as_datetime().map_or_else(|| time.to_string(), |time| time.date().to_string()), DATE)
        }
        DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => unusable(text.clone(), DATE),
        DataRef::Error(error) => unusable(error.to_string(), ERROR),
    }
}

fn number_cell(number: f64, format: &str) -> Cell {
    if let Some(factor) = percent_factor(format) {
        return Cell::text(&format!("{}%", digits_of(number * factor)));
    }
    // The format 00000 shows 1067 as 01067, and that is the id which its owner knows.
    let width = if format.bytes().all(|c| c == b'0') && number.fract() == 0.0 { format.len().min(64) } else { 0 };
    let digits = digits_of(number);
    let text = if number < 0.0 { digits } else { format!("{digits:0>width$}") };
    Cell { text: text.into(), kind: Kind::Number }
}

/// For a format that shows a percentage. A `%` that is quoted or escaped is only a label, and does not multiply.
fn percent_factor(format: &str) -> Option<f64> {
    let (before, _) = format.split_once('%')?;
    let is_label = before.ends_with('\\') || before.matches('"').count() % 2 == 1;
    Some(if is_label { 1.0 } else { 100.0 })
}

/// To the 15 digits that a spreadsheet shows. Beyond them is only the error of binary fractions, as in 0.1 + 0.2.
fn digits_of(number: f64) -> String {
    if number.fract() == 0.0 {
        return (number as i64).to_string();
    }
    format!("{number:.14e}").parse().unwrap_or(number).to_string()
}
