//! A small workbook can unpack to any size: by compression, and by counts that say "repeat this". So it is
//! measured, as a stream, before it is read.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::{BytesStart, Event};

use crate::engine::{Error, Result};

/// Of all its parts, unpacked, and of the text of its cells.
pub const MOST_TEXT: u64 = 256 << 20;
/// From a sheet's top left corner to its last value. An OpenDocument workbook is read whole, so its sheets add up.
const MOST_CELLS: u64 = 5_000_000;

pub fn check_extent(rows: u64, columns: u64) -> Result<()> {
    let fits = rows.saturating_mul(columns) <= MOST_CELLS;
    Error::unless(fits, format_args!("the workbook is past the limit of {MOST_CELLS} cells"))
}

fn check_bytes(bytes: u64) -> Result<()> {
    Error::unless(bytes <= MOST_TEXT, "the workbook unpacks to more than the limit of 256 MiB")
}

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the workbook is damaged: {error}"))
}

fn count(tag: &BytesStart<'_>, attribute: &str) -> u64 {
    let value = tag.try_get_attribute(attribute).ok().flatten();
    value.and_then(|attribute| attribute.value.parse().ok()).unwrap_or(1)
}

/// Excel's last cell is XFD1048576. The reader's arithmetic overflows on a much longer name.
fn check_references(tag: &BytesStart<'_>, key: &str) -> Result<()> {
    let is_short = |name: &str| {
        name.bytes().filter(u8::is_ascii_alphabetic).count() <= 3
            && name.bytes().filter(u8::is_ascii_digit).count() <= 7
    };
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(damaged)?;
        if attribute.key.as_ref() == key && !attribute.value.split(':').all(is_short) {
            return Err(damaged("it names a cell that no sheet has"));
        }
    }
    Ok(())
}

/// What the tables of an OpenDocument file come to, once their repeats are written out.
#[derive(Default)]
struct Extent {
    cells_before: u64,
    text: u64,
    row: u64,
    row_repeats: u64,
    column: u64,
    column_repeats: u64,
    height: u64,
    width: u64,
}

impl Extent {
    fn add_text(&mut self, bytes: u64) -> Result<()> {
        let repeated = bytes.saturating_mul(self.row_repeats).saturating_mul(self.column_repeats);
        self.text = self.text.saturating_add(repeated);
        check_bytes(self.text)
    }

    fn open(&mut self, tag: &BytesStart<'_>) -> Result<()> {
        match tag.local_name().as_ref() {
            "sst" => check_extent(count(tag, "uniqueCount"), 1),
            "c" | "row" => check_references(tag, "r"),
            "dimension" | "f" => check_references(tag, "ref"),
            "table" => {
                *self = Self {
                    cells_before: self.cells_before + self.height * self.width,
                    text: self.text,
                    ..Self::default()
                };
                Ok(())
            }
            "table-row" => {
                self.row_repeats = count(tag, "table:number-rows-repeated").max(1);
                self.row = self.row.saturating_add(self.row_repeats);
                self.column = 0;
                Ok(())
            }
            "table-cell" | "covered-table-cell" => self.open_cell(tag),
            "s" => self.add_text(count(tag, "text:c")),
            _ => Ok(()),
        }
    }

    fn open_cell(&mut self, tag: &BytesStart<'_>) -> Result<()> {
        self.column_repeats = count(tag, "table:number-columns-repeated");
        self.column = self.column.saturating_add(self.column_repeats);
        let mut is_filled = false;
        for attribute in tag.attributes().flatten() {
            let key = attribute.key.as_ref();
            is_filled |= key.starts_with("office:") || key == "table:formula";
            if ["office:string-value", "office:date-value", "office:time-value", "table:formula"]
                .contains(&key)
            {
                self.add_text(attribute.value.len() as u64)?;
            }
        }
        if is_filled {
            self.height = self.row;
            self.width = self.width.max(self.column);
        }
        check_extent(self.height.saturating_mul(self.width).saturating_add(self.cells_before), 1)
    }
}

/// Also refuses XML that is cut short, on which the reader of OpenDocument files would never stop.
fn check_counts(part: impl Read) -> Result<()> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(part));
    let mut extent = Extent::default();
    let mut buffer = Vec::new();
    let mut depth = 0_usize;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Start(tag) => {
                depth += 1;
                extent.open(&tag)?;
            }
            Event::Empty(tag) => extent.open(&tag)?,
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Text(text) => extent.add_text(text.trim().len() as u64)?,
            Event::GeneralRef(_) => extent.add_text(1)?,
            Event::Eof => return Error::unless(depth == 0, damaged("a part of it is cut short")),
            _ => {}
        }
    }
}

pub fn check(bytes: &[u8]) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_bytes(archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)))?;
    // The sizes that an archive states may be false.
    let mut room = MOST_TEXT + 1;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let mut part = part.take(room);
        let is_a_sheet = name.contains("worksheets/") && name.ends_with(".xml");
        let checked = match is_a_sheet || name == "content.xml" || name.ends_with("sharedstrings.xml") {
            true => check_counts(&mut part),
            false => io::copy(&mut part, &mut io::sink()).map(drop).map_err(damaged),
        };
        room = part.limit();
        check_bytes(MOST_TEXT + 1 - room).and(checked)?;
    }
    Ok(())
}
