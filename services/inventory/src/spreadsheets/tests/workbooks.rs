use std::io::{Cursor, Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;
use crate::spreadsheets;
use crate::spreadsheets::columns::Column;

const PLAIN: usize = 0;
const PERCENT: usize = 1;
const DATE: usize = 2;
const FIVE_DIGITS: usize = 3;
const STYLES: &str = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
    <cellXfs><xf numFmtId="0"/><xf numFmtId="9"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>"#;

fn text(text: &str) -> String {
    format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#)
}

fn number(digits: &str, style: usize) -> String {
    format!(r#"<c s="{style}"><v>{digits}</v></c>"#)
}

/// A header, and these cells in the row below it.
fn table(titles: &str, cells: &[String]) -> String {
    format!("<row>{}</row><row>{}</row>", titles.split(',').map(text).join(""), cells.concat())
}

/// Each sheet is given by its name and its rows.
fn workbook(sheets: &[(&str, &str)], styles: &str) -> Vec<u8> {
    const TYPES: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: &str| {
        archive.start_file(path, SimpleFileOptions::default()).unwrap();
        archive.write_all(xml.as_bytes()).unwrap();
    };
    let (mut listed, mut links) = (String::new(), String::new());
    for (n, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" r:id="r{n}"/>"#);
        links += &format!(r#"<Relationship Id="r{n}" Type="{TYPES}/worksheet" Target="worksheets/{n}.xml"/>"#);
        add(&format!("xl/worksheets/{n}.xml"), &format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    let root = format!(r#"<Relationship Id="r" Type="{TYPES}/officeDocument" Target="xl/workbook.xml"/>"#);
    add("_rels/.rels", &format!("<Relationships>{root}</Relationships>"));
    add("xl/_rels/workbook.xml.rels", &format!("<Relationships>{links}</Relationships>"));
    add("xl/workbook.xml", &format!("<workbook><sheets>{listed}</sheets></workbook>"));
    add("xl/styles.xml", styles);
    archive.finish().unwrap().into_inner()
}

fn read_in(currency: &str, rows: &str) -> Result<Vec<String>, String> {
    let choices = Choices { set_stock: false, currency: currency.parse().ok() };
    planned(&workbook(&[("Shop", rows)], STYLES), &Format::default(), &[], choices)
}

#[test]
fn text_stays_as_it_is_and_a_number_is_exact() {
    let formula = "<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>".to_owned();
    let cells =
        [text("01067"), text("+49 30 123"), formula, number("1500", PLAIN), number("0.07", PERCENT), text("note")];
    let found = read_in("EUR", &table("id,name,price,stock,tax rate", &cells));
    assert_eq!(found.unwrap(), ["create 01067: +49 30 123, 0.30 EUR, tax rate 7%, stock 1500"]);

    let rows = table("id,name,price", &[number("1067", FIVE_DIGITS), number("42", PLAIN), number("1.125", PLAIN)]);
    assert_eq!(read_in("KWD", &rows).unwrap(), ["create 01067: 42, 1.1250 KWD, stock 0"]);
    assert!(read_in("KRW", &rows).unwrap_err().contains("whole number"));
    let typed = table("id,name,price,stock", &[text("A"), text("n"), number("2.5", PLAIN), text("1,500")]);
    assert!(read_in("EUR", &typed).unwrap_err().contains("ambiguous"));
}

#[test]
fn a_cell_that_the_spreadsheet_has_spoilt_is_a_fault() {
    for (cell, why) in [
        (number("46082", DATE), "column id (\"2026-03-01\"): the spreadsheet has made a date"),
        (number("1234567890123450000", PLAIN), "only 15 digits"),
        (r#"<c t="e"><v>#N/A</v></c>"#.to_owned(), "column id (\"#N/A\"): the spreadsheet shows an error"),
        ("<c><f>B2</f><v></v></c>".to_owned(), "row 2, column id: its formula has no result"),
    ] {
        let found = read_in("EUR", &table("id,name,price", &[cell.clone(), text("n"), text("1")])).unwrap_err();
        assert!(found.contains(why), "{found}");
        assert!(read_in("EUR", &table("notes,id,name,price", &[cell, text("A"), text("n"), text("1")])).is_ok());
    }
}

#[test]
fn the_one_sheet_with_a_table_is_read_and_of_several_the_one_that_is_named() {
    let [may, june] = ["A", "B"].map(|id| table("id,name", &[text(id), text("n")]));
    let notes = table("Read me", &[]);
    let first_id = |sheets: &[(&str, &str)], name: Option<&str>| {
        let how = Format { sheet: name.map(str::to_owned), ..Format::default() };
        let sheet = spreadsheets::read(&workbook(sheets, STYLES), &how).map_err(|error| error.to_string())?;
        Ok::<_, String>(sheet.rows[0].cell(Column::Id).to_owned())
    };
    assert_eq!(first_id(&[("Notes", &notes), ("May", &may)], None).unwrap(), "A");
    let both = [("May", &*may), ("June", &*june)];
    assert!(first_id(&both, None).unwrap_err().ends_with("\"May\", \"June\". Choose one with --sheet"));
    assert_eq!(first_id(&both, Some("june")).unwrap(), "B");
    assert!(first_id(&both, Some("July")).unwrap_err().contains("has only: \"May\", \"June\""));
}

#[test]
fn a_workbook_that_would_take_much_memory_or_is_none_is_refused() {
    let far_away = table("id,name", &[]) + r#"<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>"#;
    assert!(read_in("EUR", &far_away).unwrap_err().contains("row 1048576 has a cell in column 16384"));
    assert!(read_in("EUR", &table("id,name", &[text(&"a".repeat(1 << 20))])).unwrap_err().contains("too large"));
    let long_format = STYLES.replace("00000", &"0".repeat(100_000));
    let copied_often =
        long_format.replace("<cellXfs>", &format!("<cellXfs>{}", r#"<xf numFmtId="164"/>"#.repeat(2000)));
    assert!(plan_of(workbook(&[], &copied_often), &[], false).unwrap_err().contains("too large"));
    assert!(plan_of(b"PK\x03\x04 and no more", &[], false).unwrap_err().contains("not an .xlsx workbook"));
    assert!(plan_of(b"\xd0\xcf\x11\xe0", &[], false).unwrap_err().contains("Save it as .xlsx"));
}
