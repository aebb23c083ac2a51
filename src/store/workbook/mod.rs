//! Excel and OpenDocument workbooks. A sheet becomes CSV, with each cell in its own row and column, so that any
//! reader of tables takes it and names the right place in its errors.

mod limits;

use std::io::Cursor;

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xlsx};

use crate::engine::{Error, Result};
use limits::{MOST_TEXT, check_extent};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WorkbookKind {
    Xlsx,
    Ods,
}

impl WorkbookKind {
    /// By the parts of the archive.
    pub fn of(bytes: &[u8]) -> Option<Self> {
        let archive =
            zip::ZipArchive::new(Cursor::new(bytes.starts_with(b"PK\x03\x04").then_some(bytes)?)).ok()?;
        let has = |part: &str| archive.index_for_name(part).is_some();
        let is_a_spreadsheet = || bytes.windows(24).take(200).any(|it| it == b"opendocument.spreadsheet");
        match has("xl/workbook.xml") {
            true => Some(Self::Xlsx),
            false => (has("content.xml") && is_a_spreadsheet()).then_some(Self::Ods),
        }
    }
}

pub struct Workbook<'a>(Sheets<Cursor<&'a [u8]>>);

fn damaged(error: impl std::fmt::Display) -> Error {
    Error::new(format!("the workbook cannot be read ({error}); save it again, or save the sheet as CSV"))
}

/// CSV that is written a cell at a time, from the top left.
#[derive(Default)]
struct Csv {
    /// The text of each row, and the number of its cells.
    rows: Vec<(String, usize)>,
    width: usize,
    bytes: usize,
}

impl Csv {
    fn put(&mut self, row: usize, column: usize, value: &Data) -> Result<()> {
        let text = match value {
            Data::DateTime(date) if !date.is_duration() => {
                let (year, month, day, hour, minute, second, _) = date.to_ymd_hms_milli();
                let stamp = format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}");
                stamp.trim_end_matches("T00:00:00").to_owned()
            }
            Data::String(text) if text.contains(['"', ',', ';', '|', '\t', '\n', '\r']) => {
                format!("\"{}\"", text.replace('"', "\"\""))
            }
            other => other.to_string(),
        };
        if text.is_empty() {
            return Ok(());
        }
        self.width = self.width.max(column + 1);
        self.bytes += text.len();
        check_extent(self.rows.len().max(row + 1) as u64, self.width as u64)?;
        Error::unless(self.bytes as u64 <= MOST_TEXT, "the sheet's text is past the limit of 256 MiB")?;
        self.rows.resize(self.rows.len().max(row + 1), (String::new(), 0));
        let (line, cells) = &mut self.rows[row];
        if column < *cells {
            return Err(damaged("its cells are out of order"));
        }
        line.extend(std::iter::repeat_n(',', column + 1 - (*cells).max(1)));
        line.push_str(&text);
        *cells = column + 1;
        Ok(())
    }

    fn text(self) -> String {
        let mut text = String::with_capacity(self.bytes + self.rows.len() * self.width);
        for (line, cells) in self.rows {
            text.push_str(&line);
            text.extend(std::iter::repeat_n(',', self.width - cells.max(1)));
            text.push('\n');
        }
        text
    }
}

impl<'a> Workbook<'a> {
    pub fn open(bytes: &'a [u8], kind: WorkbookKind) -> Result<Self> {
        limits::check(bytes)?;
        Ok(Self(match kind {
            WorkbookKind::Xlsx => Sheets::Xlsx(Xlsx::new(Cursor::new(bytes)).map_err(damaged)?),
            WorkbookKind::Ods => Sheets::Ods(Ods::new(Cursor::new(bytes)).map_err(damaged)?),
        }))
    }

    /// Its sheets of cells, without the hidden ones.
    pub fn sheets(&self) -> Vec<String> {
        let sheets = self.0.sheets_metadata().iter();
        let shown = sheets
            .filter(|sheet| sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible);
        shown.map(|sheet| sheet.name.clone()).collect()
    }

    /// The name of the sheet with this name, or else of the one with this number, from 1.
    pub fn find(&self, wanted: &str) -> Result<String> {
        let all = self.0.sheet_names();
        let named = all.iter().find(|name| name.to_lowercase() == wanted.to_lowercase()).cloned();
        let numbered = || self.sheets().into_iter().nth(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        named.or_else(numbered).ok_or_else(|| Error::unknown("sheet", wanted, &all))
    }

    /// An empty sheet gives no text.
    pub fn csv(&mut self, sheet: &str) -> Result<String> {
        let mut csv = Csv::default();
        if let Sheets::Xlsx(book) = &mut self.0 {
            // Cell by cell, since two cells far apart would make a whole range vast.
            let mut cells = book.worksheet_cells_reader(sheet).map_err(damaged)?;
            while let Some(cell) = cells.next_cell_with_formula().map_err(damaged)? {
                let (row, column) = (cell.pos.0 as usize, cell.pos.1 as usize);
                let value = Data::from(cell.value);
                // A program that writes a formula does not work it out. A blank would pass for 0.
                let formula =
                    cell.formula.filter(|_| value == Data::Empty).map(|it| Data::String(format!("={it}")));
                csv.put(row, column, &formula.unwrap_or(value))?;
            }
        } else {
            let range = self.0.worksheet_range(sheet).map_err(damaged)?;
            let (top, left) = range.start().unwrap_or_default();
            let formulas = self.0.worksheet_formula(sheet).map_err(damaged)?;
            let start = formulas.start().unwrap_or_default();
            let mut places =
                formulas.used_cells().map(|(row, column, _)| (start.0 + row as u32, start.1 + column as u32));
            // A formula that gave an empty text is saved in the same way, so this is no error.
            if let Some((row, column)) =
                places.find(|&at| range.get_value(at).is_none_or(|it| *it == Data::Empty))
            {
                let place = format!("the sheet `{sheet}`, row {}, column {}", row + 1, column + 1);
                log::warn!(
                    "{}",
                    Error::new(format!("in {place}, a formula has no saved value, and counts as blank"))
                );
            }
            for (row, column, value) in range.used_cells() {
                csv.put(top as usize + row, left as usize + column, value)?;
            }
        }
        Ok(csv.text())
    }
}
