mod files;
mod other_systems;
mod workbooks;

use itertools::Itertools;
use platform::formulas;
use serde_json::json;

use super::{
    Existing,
    columns::Renaming,
    export, numbers,
    plan::{self, Choices, Plan},
    sheet::Format,
};

const CLEAN: &str = "id,name,price,currency,stock,daily quantity,time zone\n\
                     A,Café,1234.50,EUR,1500,,\n\
                     B,소금빵,3500,KRW,,10,Asia/Seoul\n";

fn format_with(renamings: &[&str]) -> Format {
    Format { renamings: renamings.iter().map(|text| Renaming::parse(text).unwrap()).collect(), ..Format::default() }
}

fn whole_plan(file: impl AsRef<[u8]>, existing: &[Existing], set_stock: bool) -> Plan {
    let sheet = super::read(file.as_ref(), &Format::default()).unwrap();
    plan::make(&sheet, existing, Choices { set_stock, currency: "USD".parse().ok() })
}

/// The changes, or else every fault on a line of its own.
fn planned(file: &[u8], how: &Format, existing: &[Existing], choices: Choices) -> Result<Vec<String>, String> {
    let sheet = super::read(file, how).map_err(|error| error.to_string())?;
    let Plan { steps, faults, .. } = plan::make(&sheet, existing, choices);
    if !faults.is_empty() {
        return Err(faults.iter().join("\n"));
    }
    Ok(steps.iter().filter(|step| step.changes_something()).map(ToString::to_string).collect())
}

fn plan_of(file: impl AsRef<[u8]>, existing: &[Existing], set_stock: bool) -> Result<Vec<String>, String> {
    planned(file.as_ref(), &Format::default(), existing, Choices { set_stock, currency: None })
}

fn in_dollars(file: &str, renamings: &[&str]) -> Result<Vec<String>, String> {
    planned(file.as_bytes(), &format_with(renamings), &[], Choices { set_stock: false, currency: "USD".parse().ok() })
}

fn existing(id: &str, name: &str, amount: i64, currency: &str) -> Existing {
    let option = json!({
        "optionId": id, "name": name, "price": {"amount": amount, "currency": currency}, "sharedWith": [],
        "orderable": true, "available": 5, "ownAvailable": 5, "held": 2, "sold": 3, "onHand": 8,
    });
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
    let utf16: Vec<_> =
        format!("\u{feff}{}", CLEAN.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [german.into(), utf16, CLEAN.replace('\n', "\r").into(), format!("sep=,\n{CLEAN}").into()] {
        assert_eq!(plan_of(&saved, &[], false).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(&saved));
    }
}

#[test]
fn the_point_of_a_currencys_sign_is_no_decimal_mark() {
    let read =
        |price: &str, currency: &str| plan_of(format!("id;name;price;currency\nA;n;{price};{currency}"), &[], false);
    for price in ["1.250,00 kr.", "kr. 1.250,00", "1250 kr"] {
        assert_eq!(read(price, "DKK").unwrap(), ["create A: n, 1250.00 DKK, stock 0"]);
    }
    for (price, currency) in [("kr.50", "DKK"), ("Rp.25", "IDR"), ("S/.25", "PEN")] {
        assert!(read(price, currency).unwrap_err().contains("the point may belong to the sign"), "{price}");
    }
    assert_eq!(read("$.25", "USD").unwrap(), ["create A: n, 0.25 USD, stock 0"]);
    assert!(read("50 kr.", "USD").unwrap_err().contains("not known as a sign"));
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
    assert!(plan_of("name,price,currency\n", &[], false).unwrap_err().contains("no column id"));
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
    let mut options: Vec<_> =
        names.iter().enumerate().map(|(n, name)| existing(&format!("-{n}"), name, 5, "EUR")).collect();
    options.push(existing(" spaced ", "n", 1234, "KWD"));
    options.push(Existing { orderable: false, ..existing("won", "n", 1234, "KRW") });
    options.push(Existing { stock_of: "-0".parse().ok(), own_available: None, ..existing("sharer", "n", 1, "EUR") });
    options.push(Existing { stock_of: "-0".parse().ok(), available: 1, ..existing("capped", "n", 1, "EUR") });
    for rate in ["0", "0.19", "5.5", "7.25", "8.875", "100"] {
        options.push(Existing { tax_rate: rate.parse().ok(), ..existing(rate, "n", 1, "EUR") });
    }
    let file = String::from_utf8(export::to_csv(&options).unwrap()).unwrap();
    for cell in file.split([',', ';', '\t', '\n']) {
        assert!(!cell.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@']), "{cell}");
    }
    assert_eq!(plan_of(&file, &options, true), Ok(vec![]));
    assert_eq!(names.map(|name| formulas::unguard(&formulas::guard(name))), names);
}

#[test]
fn a_bad_row_names_all_its_faults() {
    let faults = plan_of(format!("{CLEAN}A,,free,EUX,-1"), &[], false).unwrap_err();
    let columns =
        faults.lines().map(|line| line.strip_prefix("row 4, column ").unwrap().split([' ', ':']).next().unwrap());
    assert_eq!(columns.collect_vec(), ["id", "name", "currency", "price", "stock"]);
}

#[test]
fn a_file_with_some_columns_changes_only_those() {
    let have = [existing("A", "Mug", 100, "EUR")];
    assert_eq!(plan_of("sku,price\nA,2", &have, true), Ok(vec!["change A: price 1.00 EUR -> 2.00 EUR".into()]));
    assert_eq!(plan_of("sku;qty\nA;12", &have, true), Ok(vec!["change A: on hand 8 -> 12".into()]));
    assert_eq!(plan_of("id,name,orderable\nA,,No", &have, true), Ok(vec!["change A: orderable yes -> no".into()]));
    assert!(plan_of("id,currency\nA,USD", &have, true).unwrap_err().contains("the currency changes"));
    assert!(plan_of("sku,qty\nB,1", &have, true).unwrap_err().contains("column name: it is empty"));
}

#[test]
fn other_titles_are_named_with_a_flag() {
    let file = "Artikel;Price;Netto-Preis;Menge\nA;9;7,50;2\n";
    let renamings = ["id=Artikel", "name=artikel", "price=Netto Preis", "Stock=Menge"];
    assert_eq!(in_dollars(file, &renamings).unwrap(), ["create A: A, 7.50 USD, stock 2"]);
    assert!(
        in_dollars(file, &["id=Artikel", "stock=Anzahl"]).unwrap_err().contains("\"Anzahl\", and the header has only")
    );
    assert!(in_dollars("id,price,unit price\n", &[]).unwrap_err().contains("Choose one with --column"));
    assert!(Renaming::parse("colour=Farbe").unwrap_err().contains("id, name, price"));
}

#[test]
fn a_holder_may_stand_anywhere_in_the_file_and_a_bad_one_is_found_beforehand() {
    let file =
        |row: &str| format!("id,name,price,stock,daily,time zone,stock of\n{row}\nADULT,n,1,,,,HALL\nHALL,n,0,9,,,");
    assert_eq!(in_dollars(&file(""), &[]).unwrap()[0], "create ADULT: n, 1.00 USD, stock of HALL");
    for (row, fault) in [
        ("X,n,1,,,,BARN", "no such option"),
        ("X,n,1,,,,X", "its own stock"),
        ("X,n,1,,,,ADULT", "second level"),
        ("X,n,1,,5,UTC,HALL", "the other plain"),
    ] {
        let found = in_dollars(&file(row), &[]).unwrap_err();
        assert!(found.starts_with("row 2, column stock of") && found.contains(fault), "{found}");
    }
    let have = [existing("A", "n", 1, "EUR"), existing("B", "n", 1, "EUR")];
    assert!(plan_of("id,stock of\nA,B", &have, false).unwrap_err().contains("orders have units"));
}

#[test]
fn a_tax_rate_is_read_as_it_is_typed_and_one_with_two_readings_is_not_guessed() {
    let have = [Existing { tax_rate: "7".parse().ok(), ..existing("A", "n", 100, "EUR") }];
    let read = |title: &str, cell: &str| plan_of(format!("id,{title}\nA,\"{cell}\""), &have, false);
    for (title, cell, rate) in [
        ("tax rate", "19", "19%"),
        ("taxRate", "19%", "19%"),
        ("VAT", "19,00", "19%"),
        ("VAT (%)", "7.25", "7.25%"),
        ("MwSt.", "5,5", "5.5%"),
        ("TVA", "5,50\u{a0}%", "5.5%"),
        ("Tax_Rate", "8.875", "8.875%"),
        ("세율", "10", "10%"),
        ("tax", "0", "0%"),
        ("tax", "0.5%", "0.5%"),
        ("tax", "None", "none"),
    ] {
        assert_eq!(read(title, cell), Ok(vec![format!("change A: tax rate 7% -> {rate}")]), "{title}: {cell}");
    }
    assert_eq!(read("VAT", ""), Ok(vec![]));
    for (cell, why) in [
        ("0.19", "write 19% if that is meant, or else 0.19%"),
        ("0,07", "write 7% if that is meant"),
        ("0.08875", "write 8.875% if that is meant"),
        ("1900%", "formatted as a percentage shows 19 as this"),
        ("3.19", "it may be an amount of tax"),
        ("1000", "from 0 to 100"),
        ("-7", "from 0 to 100"),
        ("5.5555", "three decimals"),
        ("standard", "write a percentage"),
    ] {
        let found = read("VAT", cell).unwrap_err();
        assert!(found.starts_with("row 2, column tax rate") && found.contains(why), "{found}");
    }
    let with_both = in_dollars("id,name,price,VAT,VAT rate\nB,n,11.90,1.90,19", &[]);
    assert_eq!(with_both.unwrap(), ["create B: n, 11.90 USD, tax rate 19%, stock 0"]);
}

#[test]
fn a_price_in_won_has_one_reading() {
    let read = |price: &str| plan_of(format!("id;name;price;currency;stock\nA;n;{price};KRW;1"), &[], false);
    for price in ["30,000", "30.000", "30000원", "30,000 원", "￦30,000", "₩30000.00", "３０，０００"] {
        assert_eq!(read(price).unwrap(), ["create A: n, 30000 KRW, stock 1"], "{price}");
    }
    assert!(read("3.5").unwrap_err().contains("whole number"));
    let grouped = plan_of("id;name;price;currency;stock\nA;n;3,500;KRW;1,000", &[], false);
    assert_eq!(grouped.unwrap(), ["create A: n, 3500 KRW, stock 1000"]);
    assert!(read("3500.000;KRW;1\nB;n;500.000").unwrap_err().contains("ambiguous"));
    assert!(in_dollars("id,name,price\nA,n,5원", &[]).unwrap_err().contains("not known as a sign of USD"));
}

#[test]
fn the_good_rows_can_be_taken_without_the_bad_ones() {
    let file = "id,name,price,stock,stock of\nADULT,n,1,,HALL\nHALL,n,free,9,\nA,n,1,1,\nA,n,2,1,\nB,n,1,,A\nC,n,1,,B";
    let plan = whole_plan(file, &[], false);
    assert_eq!(plan.steps.iter().map(|step| step.row).collect_vec(), [4, 6]);
    assert_eq!(plan.faults.iter().map(|fault| fault.row).collect_vec(), [2, 3, 5, 7]);
    assert!(plan.faults[0].text.ends_with("that option is in row 3, which is bad"));
}

#[test]
fn a_step_sends_only_what_it_shows_as_changed() {
    let plan = whole_plan("id,name,price,stock\nA,Mug,2,9\nB,Cup,3,1", &[existing("A", "Mug", 100, "USD")], false);
    let price = |amount: i64| Some(json!({"price": {"amount": amount, "currency": "USD"}}));
    assert_eq!((plan.steps[0].option_to_put(), plan.steps[0].expected()), (price(200), price(100)));
    assert_eq!(plan.steps[1].option_to_put().unwrap()["initialStock"], 1);
    assert_eq!(plan.steps[1].expected(), None);
}

#[test]
fn a_number_with_an_exponent_is_read_unless_it_may_be_rounded() {
    for (price, read) in [("4.025E+01", "40.25"), ("1,500e3", "1500.00"), ("5E-02", "0.05"), ("1.500E+00", "1.50")] {
        let found = in_dollars(&format!("id;name;price\nA;n;{price}"), &[]);
        assert_eq!(found.unwrap(), [format!("create A: n, {read} USD, stock 0")]);
    }
    assert!(in_dollars("id,name,price\nA,n,1.23E+03", &[]).is_err());
}

#[test]
fn an_id_or_a_name_that_only_differs_unseen_is_the_same() {
    let have = [existing("café", "Café mug", 1, "EUR")];
    assert_eq!(plan_of("id,name\ncafe\u{301},Cafe\u{301}\u{a0}mug", &have, false), Ok(vec![]));
    assert!(plan_of("id,name\ncafe\u{301},a\ncafé,b", &have, false).unwrap_err().contains("row 2 has this id too"));
}
