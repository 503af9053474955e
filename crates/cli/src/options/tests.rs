use serde_json::json;

use super::{Existing, export, formulas, numbers, plan, sheet};

const CLEAN: &str = "id,name,price,currency,stock,daily quantity,time zone\n\
                     A,Café,1234.50,EUR,1500,,\n\
                     B,소금빵,3500,KRW,,10,Asia/Seoul\n";

fn plan_of(file: impl AsRef<[u8]>, existing: &[Existing], set_stock: bool) -> Result<Vec<String>, String> {
    let sheet = sheet::read(file.as_ref()).map_err(|error| error.to_string())?;
    let steps = plan::make(&sheet.rows, existing, set_stock).map_err(|faults| faults[0].to_string())?;
    Ok(steps.iter().filter(|step| step.changes_something()).map(ToString::to_string).collect())
}

fn existing(id: &str, name: &str, amount: i64, currency: &str) -> Existing {
    let price = json!({"amount": amount, "currency": currency});
    let option = json!({"optionId": id, "name": name, "price": price, "available": 5, "held": 2, "sold": 3});
    serde_json::from_value(option).unwrap()
}

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = plan_of(CLEAN, &[], false).unwrap();
    assert_eq!(
        clean,
        ["create A: Café, 1234.50 EUR, stock 1500", "create B: 소금빵, 3500 KRW, 10 a day in Asia/Seoul"]
    );
    let german = "\u{feff}Prices, March;;\r\n\r\nSKU;Name;PRICE;Currency;Stock;Daily_Quantity;timeZone;Notes\r\n\
                  A; Café ;1.234,50 €;eur;1.500;;;new\r\n;;;;;;\r\nB;소금빵;₩3.500;KRW;;10,0;asia/seoul\r\n";
    let utf16 =
        Vec::from_iter(format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [german.into(), utf16, CLEAN.replace('\n', "\r").into(), format!("sep=,\n{CLEAN}").into()] {
        assert_eq!(plan_of(&saved, &[], false).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn a_fault_is_named_by_the_row_and_column_that_a_spreadsheet_shows() {
    for (row, fault) in [
        ("C,n,1.9999,EUR,1", "column price (\"1.9999\"): this currency has 2 decimal places"),
        ("C,n,5,EUR,1.000", "column stock (\"1.000\"): it is ambiguous"),
        ("C,n,$5,EUR,1", "column price (\"$5\"): what stands beside"),
        ("C,n,-5,EUR,1", "column price (\"-5\"): it cannot be negative"),
        ("C,n,5,EUX,1", "column currency"),
        ("C,,5,EUR,1", "column name: it is empty"),
        ("C,n,5,EUR,1.5", "column stock (\"1.5\"): it must be a whole number"),
        ("C,n,5,EUR", "column stock: a new option needs"),
        ("C,n,5,EUR,1,1,UTC", "column daily quantity"),
        ("C,n,5,EUR,,1,Berlin", "column time zone"),
        ("A,n,5,EUR,1", "column id (\"A\"): row 2 has this id too"),
        ("8.80123E+12,n,5,EUR,1", "column id (\"8.80123E+12\"): the spreadsheet has rounded"),
        ("C,n,5,50,EUR,,1,UTC", "past the last column"),
        ("C,n,5,EUR,1,,\"open\nE,n,5,EUR,1", "a quote is opened"),
        ("C,n,5,EUR,1,,\"open\nE,\"n, m\",5,EUR,1", "a quote is opened"),
    ] {
        let file = format!("{CLEAN}\nD,\"two\nlines\",1,EUR,1\n\n\n{row}\n");
        for file in [file.replace('\n', "\r\n"), file] {
            let found = plan_of(file, &[], false).unwrap_err();
            assert!(found.starts_with(&format!("row 8, {fault}")), "{found}");
        }
    }
    assert!(plan_of(b"id,name\nCaf\xe9", &[], false).unwrap_err().contains("CSV UTF-8"));
    assert!(plan_of("id,name,currency\n", &[], false).unwrap_err().contains("no column price"));
    assert!(plan_of("", &[], false).unwrap_err().contains("no header"));
}

#[test]
fn a_number_with_two_readings_is_not_guessed() {
    for text in ["1234.5", "1234,50", "1,234.50", "1.234,5", "1\u{a0}234,50", "1'234.50", "1234.500"] {
        assert_eq!(numbers::parse(text, 2, None), Ok(123_450), "{text}");
    }
    assert!(numbers::parse("1,500", 0, None).unwrap_err().contains("ambiguous"));
    assert_eq!([Some('.'), Some(',')].map(|mark| numbers::parse("1,500", 3, mark)), [Ok(1_500_000), Ok(1500)]);
    assert_eq!(numbers::parse("1,500", 2, Some('.')), Ok(150_000));
    for decimals in [0, 2] {
        assert!(numbers::parse("15,000", decimals, Some(',')).unwrap_err().contains("ambiguous"));
    }
    for text in ["", ".", "1,23,4", "1e3", "12 34", "99999999999999999999"] {
        assert!(numbers::parse(text, 2, None).is_err(), "{text}");
    }
}

#[test]
fn stock_is_set_only_on_request_and_never_below_what_is_taken() {
    let (file, have) =
        (|stock| format!("id,name,price,currency,stock\nA,n,1,EUR,{stock}"), [existing("A", "n", 100, "EUR")]);
    assert_eq!(plan_of(file(20), &have, false), Ok(vec![]));
    assert_eq!(plan_of(file(10), &have, true), Ok(vec![]));
    assert_eq!(plan_of(file(20), &have, true), Ok(vec!["change A: stock 10 -> 20".into()]));
    assert!(plan_of(file(4), &have, true).unwrap_err().contains("there are 5 of those"));
}

#[test]
fn an_export_holds_no_formula_and_imports_as_no_change() {
    let names = ["=1+1", " @SUM(A1)", "'=quoted", "a;=cmd|x", "a\n-1", "\t+2", "'tis \"fine\", 5-6", "a;\"=1"];
    let mut options =
        Vec::from_iter(names.iter().enumerate().map(|(n, name)| existing(&format!("-{n}"), name, 5, "EUR")));
    options.push(existing(" spaced ", "n", 1234, "KWD"));
    options.push(existing("won", "n", 1234, "KRW"));
    let file = String::from_utf8(export::to_csv(&options).unwrap()).unwrap();
    for cell in file.split([',', ';', '\t', '\n']) {
        assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{cell}");
    }
    assert_eq!(plan_of(&file, &options, true), Ok(vec![]));
    assert_eq!(names.map(|name| formulas::unguard(&formulas::guard(name))), names);
}
