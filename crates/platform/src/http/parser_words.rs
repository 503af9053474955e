//! Rewords what a parser says of a request, such as "reason: invalid type: null, expected a string at line 1 column 85".
//!
//! A problem's detail is for people, and pages show it. Serde's errors are only text by the time that they get here, so
//! the tests below put real ones through. The messages of our own types are plain already, and pass.

const WHOLE_NUMBER: &str = "must be a whole number";
const OUT_OF_RANGE: &str = "is out of range";
const DATE_OR_TIME: &str =
    "is no real date or time. Write a date like 2027-03-28, and a time like 2027-03-28T18:00:00Z";

/// How a parser's message begins, and what to say of the field.
const FAULTS: [(&str, &str); 16] = [
    // Of valid JSON, this is said only where an enum belongs.
    ("expected value", "must be text"),
    ("invalid digit found", WHOLE_NUMBER),
    ("cannot parse integer", WHOLE_NUMBER),
    ("number too ", OUT_OF_RANGE),
    ("number out of range", OUT_OF_RANGE),
    ("provided string was not `true`", "must be true or false"),
    ("UUID parsing failed", "must be a UUID"),
    ("input contains invalid characters", DATE_OR_TIME),
    ("input is out of range", DATE_OR_TIME),
    ("input is not enough", DATE_OR_TIME),
    ("no possible date", DATE_OR_TIME),
    ("premature end of input", DATE_OR_TIME),
    ("trailing input", DATE_OR_TIME),
    ("invalid length", "has too many entries, or too few"),
    ("data did not match any variant", "has none of the forms that it may have"),
    ("Cannot parse ", "has a part of the wrong form"),
];

/// Such as "reason must be given, as text."
pub fn reworded(message: &str) -> String {
    let message = with_plain_segment(without_position(message));
    // The field's path comes first, and a name in it may hold a colon too.
    let splits = message.match_indices(": ").map(|(at, colon)| (&message[..at], &message[at + colon.len()..]));
    let sentence =
        [("", message.as_str())].into_iter().chain(splits).find_map(|(path, fault)| sentence_for(path, fault));
    sentence.unwrap_or(message)
}

fn without_position(message: &str) -> &str {
    let is_position = |rest: &str| rest.split(" column ").all(|number| number.parse::<u64>().is_ok());
    match message.rsplit_once(" at line ") {
        Some((before, rest)) if is_position(rest) => before,
        _ => message,
    }
}

/// Gives what axum says of a segment of the path the form that a field's fault has.
fn with_plain_segment(message: &str) -> String {
    let named = message.strip_prefix("Cannot parse `").and_then(|rest| rest.split_once("` with value `"));
    let plain = named.and_then(|(name, rest)| Some(format!("{name}: {}", rest.split_once("`: ")?.1)));
    plain.unwrap_or_else(|| message.to_owned())
}

fn sentence_for(path: &str, fault: &str) -> Option<String> {
    let field = if path.is_empty() { "it" } else { path };
    let within = |quoted: &str| format!("{path}.{}", quoted.trim_matches('`')).trim_start_matches('.').to_owned();
    if let Some(name) = fault.strip_prefix("missing field ") {
        return Some(format!("{} must be given.", within(name)));
    }
    if let Some(name) = fault.strip_prefix("duplicate field ") {
        return Some(format!("{} must be given only once.", within(name)));
    }
    if let Some(rest) = fault.strip_prefix("unknown variant ") {
        let (given, allowed) = rest.rsplit_once(", expected ")?;
        return Some(format!("{field} must be {allowed}, and not {given}."));
    }
    if let Some(rest) = fault.strip_prefix("invalid type: ").or(fault.strip_prefix("invalid value: ")) {
        let (given, expected) = rest.rsplit_once(", expected ")?;
        let kind = kind_of(expected);
        return Some(match given {
            "null" => format!("{field} must be given, as {kind}."),
            _ if fault.starts_with("invalid value: integer") => format!("{field} {OUT_OF_RANGE}."),
            _ => format!("{field} must be {kind}."),
        });
    }
    let (_, words) = FAULTS.iter().find(|(beginning, _)| fault.starts_with(beginning))?;
    Some(format!("{field} {words}."))
}

/// `expected` names a type of Rust's.
fn kind_of(expected: &str) -> &str {
    match expected {
        "i8" | "i16" | "i32" | "i64" | "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number",
        "f32" | "f64" => "a number",
        "a boolean" => "true or false",
        "a sequence" => "a list",
        _ if expected.contains("date and time") => "a time like 2027-03-28T18:00:00Z",
        _ if expected.contains("date string") => "a date like 2027-03-28",
        _ if expected.contains("UUID") => "a UUID",
        _ if expected.contains("string") || expected.contains("identifier") => "text",
        _ if expected.contains("map") || expected.contains("struct ") || expected.contains("enum ") => "an object",
        _ => expected,
    }
}

#[cfg(test)]
mod tests {
    use std::{collections::BTreeMap, error::Error};

    use chrono::NaiveDate;
    use contracts::{OrderId, OrderLine, Timestamp};
    use serde::Deserialize;

    use super::*;

    #[derive(Debug, Deserialize)]
    enum Size {
        S,
        M,
    }

    #[derive(Debug, Deserialize)]
    #[expect(dead_code, reason = "only its faults are read")]
    struct Request {
        reason: String,
        count: Option<u16>,
        size: Option<Size>,
        restock: Option<bool>,
        date: Option<NaiveDate>,
        until: Option<Timestamp>,
        id: Option<OrderId>,
        items: Option<Vec<OrderLine>>,
        metadata: Option<BTreeMap<String, String>>,
    }

    fn words_for(rejection: &dyn Error) -> String {
        reworded(&rejection.source().unwrap().to_string())
    }

    #[test]
    fn a_fault_in_a_body_names_its_field_and_no_type_or_position() {
        for (body, words) in [
            (r#"{"reason": null}"#, "reason must be given, as text."),
            (r#"{"reason": 5}"#, "reason must be text."),
            (r#"{}"#, "reason must be given."),
            (r#"7"#, "it must be an object."),
            (r#"{"reason": "a", "reason": "b"}"#, "reason must be given only once."),
            (r#"{"count": 1.5}"#, "count must be a whole number."),
            (r#"{"count": "a: b, expected c at line 1"}"#, "count must be a whole number."),
            (r#"{"count": -1}"#, "count is out of range."),
            (r#"{"size": "XL"}"#, "size must be `S` or `M`, and not `XL`."),
            (r#"{"size": 1}"#, "size must be text."),
            (r#"{"restock": "yes"}"#, "restock must be true or false."),
            (r#"{"date": 20270328}"#, "date must be a date like 2027-03-28."),
            (r#"{"date": "2027-02-30"}"#, &format!("date {DATE_OR_TIME}.")),
            (r#"{"until": "2027-03-28"}"#, &format!("until {DATE_OR_TIME}.")),
            (r#"{"until": 5}"#, "until must be a time like 2027-03-28T18:00:00Z."),
            (r#"{"id": "7"}"#, "id must be a UUID."),
            (r#"{"items": {}}"#, "items must be a list."),
            (r#"{"items": [null]}"#, "items[0] must be given, as an object."),
            (r#"{"items": [{"optionId": "A"}]}"#, "items[0].quantity must be given."),
            (r#"{"metadata": {"to: door": 1}}"#, "metadata.to: door must be text."),
        ] {
            let rejection = axum::Json::<Request>::from_bytes(body.as_bytes()).unwrap_err();
            assert_eq!(words_for(&rejection), words, "{body}");
        }
    }

    #[test]
    fn so_does_one_in_a_query() {
        for (query, words) in [
            ("count=1", "reason must be given."),
            ("count=x", "count must be a whole number."),
            ("count=", "count must be a whole number."),
            ("count=99999", "count is out of range."),
            ("restock=1", "restock must be true or false."),
            ("date=28.03.2027", &format!("date {DATE_OR_TIME}.")),
            ("date=2027-03-28T00:00:00Z", &format!("date {DATE_OR_TIME}.")),
        ] {
            let uri = format!("/?{query}").parse().unwrap();
            let rejection = axum::extract::Query::<Request>::try_from_uri(&uri).unwrap_err();
            assert_eq!(words_for(&rejection), words, "{query}");
        }
    }

    #[test]
    fn our_own_message_only_loses_its_position() {
        assert_eq!(
            reworded("limit: a limit must be from 1 to 9 at line 1 column 9"),
            "limit: a limit must be from 1 to 9"
        );
    }
}
