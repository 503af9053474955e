//! A workbook is a ZIP archive, and a small one can unpack to any size. This bounds what reading it will take.

use std::io::{Cursor, Read};

use anyhow::{bail, ensure};
use quick_xml::events::Event;
use zip::ZipArchive;

use super::unreadable;

const MAX_PARTS: usize = 10_000;
const MAX_UNPACKED_BYTES: usize = 128 << 20;
/// For a part that is kept in memory, as all but the sheets are.
const MAX_KEPT_BYTES: usize = 32 << 20;
const MAX_STYLES_BYTES: usize = 8 << 20;
/// A cell holds at most 32,767 characters, so XML has a tag in any piece of this size.
const PIECE_BYTES: usize = 512 << 10;

const TOO_LARGE: &str = "the workbook is too large when it is unpacked. Split it, or save the sheet as \"CSV UTF-8\"";

/// Unpacks each part and keeps nothing, because the sizes that an archive states may be false.
pub fn check(bytes: &[u8]) -> anyhow::Result<()> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    ensure!(archive.len() <= MAX_PARTS, TOO_LARGE);
    let mut left = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let is_sheet = name.contains("worksheets") && !name.ends_with("sharedstrings.xml");
        let limit = if is_sheet { left } else { left.min(MAX_KEPT_BYTES) };
        ensure!(part.size() <= limit as u64, TOO_LARGE);
        left -= match name.ends_with("styles.xml") {
            true => check_styles(part, limit.min(MAX_STYLES_BYTES))?,
            false => unpacked_size(part, limit, name.ends_with(".xml"))?,
        };
    }
    Ok(())
}

fn unpacked_size(mut part: impl Read, limit: usize, is_xml: bool) -> anyhow::Result<usize> {
    let mut size = 0;
    let mut piece = Vec::new();
    loop {
        piece.clear();
        size += part.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece).map_err(unreadable)?;
        ensure!(size <= limit, TOO_LARGE);
        if piece.len() < PIECE_BYTES {
            return Ok(size);
        }
        ensure!(!is_xml || piece.contains(&b'<'), TOO_LARGE);
    }
}

/// Each style gets its own copy of its font's name and its number format, so their count and their length multiply.
fn check_styles(part: impl Read, limit: usize) -> anyhow::Result<usize> {
    const STYLE_BYTES: usize = 512;
    let mut xml = Vec::new();
    part.take(limit as u64 + 1).read_to_end(&mut xml).map_err(unreadable)?;
    ensure!(xml.len() <= limit, TOO_LARGE);
    let mut reader = quick_xml::Reader::from_reader(&xml[..]);
    let (mut tags, mut longest) = (0, 0);
    loop {
        match reader.read_event().map_err(unreadable)? {
            Event::Start(tag) | Event::Empty(tag) => {
                tags += 1;
                longest = tag.len().max(longest);
            }
            Event::Eof => return Ok(xml.len()),
            _ => {}
        }
        if tags * (STYLE_BYTES + longest) > MAX_UNPACKED_BYTES {
            bail!(TOO_LARGE);
        }
    }
}
