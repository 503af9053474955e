//! Numbers as spreadsheets write them, with either decimal mark and any grouping. No floating point is involved.

use std::borrow::Cow;

use contracts::Money;
use platform::text;

const MARKS: [char; 2] = ['.', ','];
const MAX_BYTES: usize = 100;

/// The decimal mark, if `text` can be read in only one way.
pub fn proven_mark(text: &str) -> Option<char> {
    if !text.contains(MARKS) {
        return None;
    }
    match MARKS.map(|mark| split(text, mark).is_some()) {
        [true, false] => Some('.'),
        [false, true] => Some(','),
        _ => None,
    }
}

/// The other mark, if `text` would be ambiguous but for being a whole number.
pub fn mark_beside_grouping(text: &str) -> Option<char> {
    let is_ambiguous = MARKS.into_iter().all(|mark| split(text, mark).is_some());
    MARKS.into_iter().find(|mark| is_ambiguous && text.contains(MARKS) && !text.contains(*mark))
}

/// The rest of a negative number. WooCommerce puts `'` before one.
pub fn without_minus(text: &str) -> Option<&str> {
    text.trim_start_matches('\'').strip_prefix(['-', '−'])
}

/// In ASCII for the full-width digits and signs that East Asian keyboards type, and with no exponent.
pub fn plain(text: &str) -> Cow<'_, str> {
    const SHIFT: u32 = '０' as u32 - '0' as u32;
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - SHIFT).unwrap_or(c),
        _ => c,
    };
    let text: Cow<str> = if text.is_ascii() { text.into() } else { text.chars().map(narrow).collect() };
    without_exponent(&text).map_or(text, Cow::Owned)
}

/// `4.025E+01` is `40.25`. But `1.23E+03` lacks a digit that the spreadsheet may have rounded off, and is left as it is.
fn without_exponent(text: &str) -> Option<String> {
    let (mantissa, exponent) = text.split_once('E').or_else(|| text.split_once('e'))?;
    let exponent: i8 = exponent.parse().ok()?;
    let (first, rest) = mantissa.split_once(MARKS).unwrap_or((mantissa, ""));
    if first.len() != 1 || !first.bytes().chain(rest.bytes()).all(|c| c.is_ascii_digit()) {
        return None;
    }
    let digits = "0".repeat(exponent.min(0).unsigned_abs().into()) + first + rest;
    let (whole, fraction) = digits.split_at_checked(1 + exponent.max(0) as usize)?;
    let mark = if mantissa.contains(',') { ',' } else { '.' };
    // Four decimals cannot be taken for a group of thousands.
    Some(if fraction.is_empty() { whole.to_owned() } else { format!("{whole}{mark}{fraction:0<4}") })
}

/// Reads typed `text` in units of 10^-`decimals`. `mark` is the file's decimal mark, if that is known.
pub fn parse(text: &str, decimals: usize, mark: Option<char>) -> Result<i64, String> {
    let parts = match MARKS.map(|mark| split(text, mark)) {
        [Some(point), Some(comma)] if point != comma => match mark {
            // Three digits follow the mark. Unless the currency has three, that may be a slip for a thousands mark.
            Some('.') if decimals == 3 || point.1.is_empty() => point,
            Some(',') if decimals == 3 || comma.1.is_empty() => comma,
            _ => {
                let grouped = text.replace(MARKS, "");
                return Err(format!("it is ambiguous: write {grouped} if that is meant, or else {text}0"));
            }
        },
        [Some(parts), _] | [_, Some(parts)] => parts,
        [None, None] => return Err(why_no_number(text)),
    };
    in_minor_units(parts, decimals)
}

/// Reads a typed price. In a currency with no decimals, such as the won, `3,500` can only be grouped.
pub fn parse_price(text: &str, decimals: usize, mark: Option<char>) -> Result<i64, String> {
    // But a file that has `3500.000` may well mean five hundred by `500.000`.
    let may_be_padded = mark.is_some_and(|mark| text.ends_with(&format!("{mark}000")));
    let is_grouped = decimals == 0 && !may_be_padded;
    parse(text, decimals, if is_grouped { mark_beside_grouping(text) } else { mark })
}

/// Reads what a workbook stores as a number, which has no grouping and no other mark than the point.
pub fn parse_exact(text: &str, decimals: usize) -> Result<i64, String> {
    in_minor_units(split(text, '.').ok_or_else(|| why_no_number(text))?, decimals)
}

fn why_no_number(text: &str) -> String {
    if without_minus(text).is_some() { "it cannot be negative" } else { "it is not a number" }.into()
}

fn in_minor_units((whole, fraction): (String, &str), decimals: usize) -> Result<i64, String> {
    match fraction.trim_end_matches('0') {
        fraction if fraction.len() <= decimals => {
            format!("{whole}{fraction:0<decimals$}").parse().map_err(|_| "it is too large".into())
        }
        _ if decimals == 0 => Err("it must be a whole number".into()),
        _ => Err(format!("this currency has {decimals} decimal places")),
    }
}

/// The digits before and after `mark`, if the text is a number that way.
fn split(text: &str, mark: char) -> Option<(String, &str)> {
    if text.len() > MAX_BYTES {
        return None;
    }
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let groups: Vec<_> = whole.split(|c: char| MARKS.contains(&c) || c.is_whitespace() || "'’".contains(c)).collect();
    let is_grouped_well = match groups[..] {
        [only] => !only.is_empty() || !fraction.is_empty(),
        // India groups in twos before the last three.
        [first, ref middle @ .., last] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && middle.iter().all(|group| (2..=3).contains(&group.len()))
                && last.len() == 3
        }
        [] => false,
    };
    let is_digits = groups.iter().chain([&fraction]).all(|part| part.bytes().all(|c| c.is_ascii_digit()));
    (is_grouped_well && is_digits).then(|| (format!("0{}", groups.concat()), fraction))
}

/// Three decimal places would look like a group of thousands, so they get a fourth.
pub fn major_units(Money { amount, currency }: Money) -> String {
    let decimals = currency.decimals().unwrap_or(0);
    text::major_units(amount.into(), decimals) + if decimals == 3 { "0" } else { "" }
}
