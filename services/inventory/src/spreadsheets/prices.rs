//! Prices as people type them, with or without the sign of their currency.

use contracts::{Currency, Money};

use super::{numbers, records::Kind};

/// Those that are written beside the ones that the standard's tables have. Korean and Japanese fonts draw `\` as the sign.
const LOCAL_SIGNS: [(&str, &[&str]); 5] = [
    ("KRW", &["원", "￦", "\\", "won"]),
    ("JPY", &["円", "￥", "\\", "yen"]),
    ("CNY", &["元", "￥", "RMB"]),
    ("USD", &["US$"]),
    ("EUR", &["euro"]),
];

/// Without whatever stands before and after the number, such as a currency's sign.
pub fn digits_of(text: &str) -> &str {
    // The point of `kr.` is part of the sign.
    let text = text.strip_suffix('.').filter(|rest| rest.ends_with(char::is_alphabetic)).unwrap_or(text);
    let signed = text.split_once('.').filter(|(sign, _)| !sign.is_empty() && sign.chars().all(char::is_alphabetic));
    let text = signed.map(|(_, rest)| rest).filter(|rest| rest.starts_with(char::is_whitespace)).unwrap_or(text);
    text.trim_matches(|c: char| !c.is_ascii_digit() && !".,-−".contains(c))
}

/// `mark` is the file's decimal mark, if that is known.
pub fn parse(text: &str, kind: Kind, currency: Currency, mark: Option<char>) -> Result<Money, String> {
    let decimals = currency.decimals().unwrap_or(0) as usize;
    let text = numbers::plain(text);
    let digits = digits_of(&text);
    let (before, after) = text.split_once(digits).unwrap_or_default();
    if digits.starts_with('.') && before.ends_with(|c: char| c.is_alphabetic() || c == '/') {
        return Err("the point may belong to the sign or to the number. Leave the sign out".into());
    }
    let amount = match kind {
        Kind::Number => numbers::parse_exact(digits, decimals)?,
        _ => numbers::parse_price(digits, decimals, mark)?,
    };
    if !is_sign_of(currency, format!("{before}{after}").trim().trim_end_matches('.')) {
        return Err(format!("what stands beside the number is not known as a sign of {currency}. Leave it out"));
    }
    Money::price(amount, currency).map_err(|_| "it is too large".into())
}

pub fn check_without_currency(text: &str) -> Result<(), String> {
    numbers::parse(digits_of(&numbers::plain(text)), 3, Some('.')).map(drop)
}

fn is_sign_of(currency: Currency, sign: &str) -> bool {
    let code = currency.as_str();
    let is_symbol = |iso: iso_currency::Currency| iso.symbol().symbol.trim_end_matches('.').ends_with(sign);
    let local_signs = LOCAL_SIGNS.iter().filter(|(its, _)| *its == code).flat_map(|(_, signs)| *signs);
    sign.is_empty()
        || local_signs.chain([&code]).any(|known| known.eq_ignore_ascii_case(sign))
        || iso_currency::Currency::from_code(code).is_some_and(is_symbol)
}
