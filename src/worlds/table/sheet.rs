//! A CSV file as rows of text: finds its header and its delimiter, and passes over what is no row.

use csv::{ReaderBuilder, StringRecord};

use crate::engine::{Error, Place, Result, Spot};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// A title and notes may come before the header.
const MOST_LINES_BEFORE: usize = 30;
const MOST_COLUMNS: usize = 2000;
const MOST_CELLS: usize = 50_000_000;

pub struct Sheet<'a> {
    /// From the header on.
    text: &'a str,
    /// Of the header, counted from 1.
    line: usize,
    pub delimiter: u8,
    pub names: Vec<String>,
}

pub struct Row<'a> {
    pub line: usize,
    record: &'a StringRecord,
}

/// A space after a comma hides the quotes from a CSV reader.
fn tidy(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).map_or(cell, str::trim)
}

fn reader(text: &str, delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes())
}

/// Counts `\n`, `\r\n` and `\r` alike.
fn line_ends(text: &[u8]) -> usize {
    let is_end = |at: &usize| text[*at] == b'\n' || text[*at] == b'\r' && text.get(at + 1) != Some(&b'\n');
    (0..text.len()).filter(is_end).count()
}

pub fn at_line(line: usize, error: Error) -> Error {
    error.at(&Place::Text(Spot { line, column: 1 }))
}

impl Row<'_> {
    pub fn cell(&self, column: usize) -> &str {
        self.record.get(column).map_or("", tidy)
    }

    pub fn locate(&self, error: Error) -> Error {
        at_line(self.line, error)
    }
}

impl<'a> Sheet<'a> {
    /// The header is the first line that has the most of the `wanted` names, or else the first of the widest.
    pub fn open(text: &'a str, wanted: &[&str]) -> Result<Self> {
        let starts = text.match_indices(['\n', '\r']).map(|(at, _)| at + 1);
        let starts = [0].into_iter().chain(starts).filter(|&at| !text[at..].starts_with(['\n', '\r']));
        let mut best: Option<(_, Self)> = None;
        for start in starts.take(MOST_LINES_BEFORE) {
            for delimiter in DELIMITERS {
                let sheet = Self::at(text, start, delimiter);
                let found = wanted.iter().filter(|name| sheet.find(name).is_some()).count();
                let named = sheet.names.iter().filter(|name| !name.is_empty()).count();
                if named > 0 && best.as_ref().is_none_or(|(merit, _)| (found, named) > *merit) {
                    best = Some(((found, named), sheet));
                }
            }
            if best.as_ref().is_some_and(|((found, named), _)| *found >= wanted.len().max(1) && *named > 1) {
                break;
            }
        }
        let (_, sheet) = best.ok_or_else(|| Error::new("the file is empty; expected a header and rows"))?;
        Error::unless(
            sheet.names.len() <= MOST_COLUMNS,
            format_args!("the limit is {MOST_COLUMNS} columns"),
        )?;
        Ok(sheet)
    }

    fn at(text: &'a str, start: usize, delimiter: u8) -> Self {
        let rest = &text[start..];
        let head = rest.char_indices().nth(1 << 18).map_or(rest, |(end, _)| &rest[..end]);
        let header = reader(head, delimiter).records().next().and_then(Result::ok).unwrap_or_default();
        let names = header.iter().map(|name| tidy(name).split_whitespace().collect::<Vec<_>>().join(" "));
        Self { text: rest, line: 1 + line_ends(&text.as_bytes()[..start]), delimiter, names: names.collect() }
    }

    /// A name in another case will do, if the exact one is not there.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = self.names.iter().position(|known| known == name.trim());
        exact.or_else(|| {
            self.names.iter().position(|known| known.to_lowercase() == name.trim().to_lowercase())
        })
    }

    pub fn column(&self, name: &str) -> Result<usize> {
        let column = self.find(name).ok_or_else(|| {
            let is_number = |name: &&String| name.parse::<f64>().is_ok();
            self.locate(match 2 * self.names.iter().filter(is_number).count() > self.names.len() {
                true => {
                    Error::new(format!("there is no column `{name}`; the first row must name the columns"))
                }
                false => Error::unknown("column", name, &self.names),
            })
        })?;
        let is_alone = self.names.iter().filter(|&other| *other == self.names[column]).count() == 1;
        Error::unless(
            is_alone,
            format_args!("two columns are called `{name}`; the first row must give each its own name"),
        )
        .map_err(|it| self.locate(it))?;
        Ok(column)
    }

    pub fn locate(&self, error: Error) -> Error {
        at_line(self.line, error)
    }

    /// Whether a stray quote seems to have taken the next rows into a cell.
    pub fn has_swallowed_rows(&self, row: &Row<'_>) -> bool {
        let is_a_row = |line: &str| line.matches(char::from(self.delimiter)).count() + 1 == self.names.len();
        row.record.as_slice().contains('\n')
            && row.record.iter().any(|cell| cell.lines().skip(1).any(is_a_row))
    }

    /// Passes over empty rows, `#` comments, and the header wherever it is repeated.
    pub fn for_each_row(&self, mut visit: impl FnMut(&Row<'_>) -> Result<()>) -> Result<()> {
        let mut reader = reader(self.text, self.delimiter);
        let mut record = StringRecord::new();
        let bytes = self.text.as_bytes();
        let width = self.names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
        let mut line = self.line;
        let mut counted = 0;
        let mut cells = 0;
        while reader.read_record(&mut record).map_err(Error::new)? {
            let after_last = record.position().map_or(0, |position| position.byte() as usize).max(counted);
            let start =
                after_last + bytes[after_last..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            line += line_ends(&bytes[counted..start]);
            counted = start;
            let row = Row { line, record: &record };
            let used =
                (0..record.len()).rfind(|&column| !row.cell(column).is_empty()).map_or(0, |last| last + 1);
            let is_header = start == 0 || (0..width).all(|column| row.cell(column) == self.names[column]);
            let fits = record.len() >= width && used <= self.names.len();
            if used == 0 || is_header || !fits && row.cell(0).starts_with('#') {
                continue;
            } else if !fits {
                let quote =
                    if record.as_slice().contains(['\n', '\r']) { "; is a quote left open?" } else { "" };
                let found = record.len();
                return Err(row.locate(Error::new(format!(
                    "expected {width} cells, as in the header, found {found}{quote}"
                ))));
            }
            cells += width;
            Error::unless(cells <= MOST_CELLS, format_args!("the limit is {MOST_CELLS} cells"))?;
            visit(&row)?;
        }
        Ok(())
    }

    /// The header and the number of rows, if the text is a table of more than single letters, as a maze is.
    pub fn outline(text: &'a str) -> Option<(Vec<String>, usize)> {
        let sheet = Self::open(text, &[]).ok()?;
        let is_header =
            sheet.names.len() > 1 && sheet.names.iter().any(|name| !".*OTFQG".contains(name.as_str()));
        let mut rows = 0;
        let read = sheet.for_each_row(|_| {
            rows += 1;
            Ok(())
        });
        (is_header && rows >= if read.is_ok() { 2 } else { 2 * sheet.names.len() })
            .then_some((sheet.names, rows))
    }
}
