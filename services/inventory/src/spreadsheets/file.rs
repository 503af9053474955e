//! Tells a workbook from CSV by its first bytes.

use anyhow::{bail, ensure};

use super::{
    delimited,
    sheet::{Format, MAX_BYTES, Sheet},
    workbook,
};

const ZIP_START: &[u8] = b"PK\x03\x04";
const OLD_OFFICE_START: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn read(bytes: &[u8], how: &Format) -> anyhow::Result<Sheet> {
    ensure!(bytes.len() <= MAX_BYTES, "the file is over {} MiB. Split it", MAX_BYTES >> 20);
    if bytes.starts_with(OLD_OFFICE_START) {
        bail!("this is an .xls workbook, or one with a password. Save it as .xlsx, with no password");
    }
    if bytes.starts_with(ZIP_START) {
        return workbook::read(bytes, how);
    }
    ensure!(how.sheet.is_none(), "--sheet is for a workbook, and this file is not one");
    delimited::read(bytes, how)
}
