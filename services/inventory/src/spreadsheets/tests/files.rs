//! Encodings, and files that are too large in one way or another.

use super::*;
use crate::spreadsheets::encoding;

#[test]
fn another_encoding_is_read_only_when_it_is_named() {
    let file = "id,name,price,currency\nA,소금빵,3500원,KRW";
    let (bytes, ..) = encoding_rs::EUC_KR.encode(file);
    assert!(plan_of(&bytes, &[], false).unwrap_err().contains("--encoding"));
    let how = Format { encoding: Some(encoding("CP949").unwrap()), ..Format::default() };
    assert_eq!(planned(&bytes, &how, &[], Choices::default()).unwrap(), ["create A: 소금빵, 3500 KRW, stock 0"]);
    let unmarked: Vec<_> = "id,name".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(plan_of(unmarked, &[], false).unwrap_err().contains("--encoding"));
    assert!(encoding("klingon").is_err());
}

#[test]
fn a_file_that_is_too_large_in_any_direction_is_refused() {
    for (rest, why) in [
        (",".repeat(20_000), "row 2 has more than 16384 cells"),
        ("a,".repeat(5000), "row 2 has a cell in column 5000"),
        (format!("A,\"{}", "é".repeat(1 << 20)), "row 2 is over 1 MiB long"),
        ("\n".repeat(1 << 21), "blank ones included"),
    ] {
        let found = plan_of(format!("id,name\n{rest}"), &[], false).unwrap_err();
        assert!(found.contains(why), "{found}");
    }
    let padded = format!("id,name,price\nA,n,1{}\n", ",".repeat(16_000));
    assert_eq!(in_dollars(&padded, &[]).unwrap().len(), 1);
}
