//! Text as rows of cells: CSV with any usual delimiter, columns set apart by spaces, or lists in brackets.
//! The rows are read afresh on each pass, since a dense table would not fit in memory as cells.

use std::collections::BTreeSet;

use csv::{ReaderBuilder, StringRecord};
use unicode_normalization::UnicodeNormalization;

use super::super::map::is_sound;
use crate::engine::{Error, Place, Result, Spot};

const DELIMITERS: [char; 4] = [';', '\t', '|', ','];
/// The rows by which the form of a file is judged, and the most cells that those may have.
const HEAD_ROWS: usize = 2000;
const HEAD_CELLS: usize = 200_000;

/// Names are broken over lines to fit their boxes, and systems differ in how they store an accented letter.
pub fn on_one_line(name: &str) -> String {
    name.split_whitespace().collect::<Vec<_>>().join(" ").nfc().collect()
}

pub fn alike(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// A number as people type it, or one of Mental Modeler's words. A blank is 0.
pub fn as_weight(text: &str) -> Option<f32> {
    let in_words = || {
        let plain = text.trim().replace('−', "-").replace(',', ".").to_ascii_uppercase();
        let sign = if plain.starts_with('-') || plain.ends_with('-') { -1.0 } else { 1.0 };
        match plain.trim_matches(['+', '-']) {
            "" if plain.len() <= 1 && plain != "+" => Some(0.0),
            "H" => Some(sign),
            "M" => Some(sign * 0.62),
            "L" => Some(sign * 0.25),
            _ => plain.parse().ok(),
        }
    };
    text.parse().ok().or_else(in_words).filter(|number| is_sound(*number))
}

pub fn weight(text: &str) -> Result<f32> {
    as_weight(text)
        .ok_or_else(|| Error::expected("a weight", "a number, or H, M or L with a sign", text.trim()))
}

/// The cells of one line. In errors, a column counts cells.
#[derive(Clone)]
pub struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        // A space before a quoted cell keeps the reader from seeing its quotes.
        cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"')).unwrap_or(cell).trim()
    }

    /// Undoes the apostrophe that keeps a name from being taken for a formula.
    pub fn name(&self, column: usize) -> String {
        let cell = self.cell(column);
        on_one_line(
            cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell),
        )
    }

    pub fn locate(&self, column: usize, error: Error) -> Error {
        error.at(&Place::Text(Spot { line: self.line, column: column + 1 }))
    }

    /// The columns that are not blank.
    pub fn filled(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty())
    }

    pub fn is_all_numbers(&self) -> bool {
        (0..self.cells.len()).all(|column| self.cell(column).parse::<f32>().is_ok())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Separation {
    Delimiter(char),
    Spaces,
    /// `[("a", "b", 0.5), ...]`
    Brackets,
}

pub struct Rows<'a> {
    text: &'a str,
    separation: Separation,
    /// Rows after the titles that are to be passed over too.
    notes: usize,
}

/// networkx ends a line with `{'weight': 0.5, 'kind': 2}`, whose commas set no cells apart.
fn before_attributes(line: &str) -> &str {
    line.split_once(" {'").filter(|_| line.ends_with('}')).map_or(line, |(cells, _)| cells)
}

/// A comma may be a decimal mark, so it counts only if no other delimiter is on most lines.
fn separation(text: &str) -> Separation {
    let lines =
        || text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with("# "));
    let lines: Vec<&str> = lines().take(50).map(before_attributes).collect();
    let count = |mark: char| {
        lines.iter().filter(|it| it.split('"').step_by(2).any(|bare| bare.contains(mark))).count()
    };
    let is_bracketed = |line: &&str| line.trim_end_matches([',', ';']).ends_with([']', ')', '[']);
    if lines.first().is_some_and(|first| first.starts_with(['[', '('])) && lines.iter().all(is_bracketed) {
        return Separation::Brackets;
    }
    // Prose has spaces too.
    let is_spaced = |line: &&&str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [_, _] | [_, _, "{}"] => true,
        [_, _, .., last] => as_weight(last).is_some(),
        _ => false,
    };
    match DELIMITERS.into_iter().find(|&mark| 2 * count(mark) > lines.len()) {
        Some(mark) => Separation::Delimiter(mark),
        None if count(',') == 0 && 2 * lines.iter().filter(is_spaced).count() > lines.len() => {
            Separation::Spaces
        }
        None => Separation::Delimiter(','),
    }
}

fn delimited(text: &str, delimiter: char) -> impl Iterator<Item = Row> {
    let mut reader = ReaderBuilder::new();
    let reader =
        reader.has_headers(false).flexible(true).delimiter(delimiter as u8).from_reader(text.as_bytes());
    // Text in memory can fail neither to be read nor to be UTF-8.
    reader.into_records().map_while(Result::ok).map(move |cells| {
        // The reader's position is that of any blank lines before the record.
        let (line, start) = cells.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        let blanks = text.bytes().skip(start).take_while(|byte| b"\r\n".contains(byte));
        Row { line: line + blanks.filter(|&byte| byte == b'\n').count(), cells }
    })
}

/// networkx writes a weight as `{'weight': 0.5}`.
fn weight_among_attributes(attributes: &str) -> &str {
    let after = attributes.split_once("weight").map_or("1", |(_, after)| after);
    after.split([',', '}']).next().unwrap_or_default().trim_matches(['\'', '"', ':', ' '])
}

fn spaced(text: &str) -> impl Iterator<Item = Row> {
    (1..).zip(text.lines()).map(|(line, text)| {
        let (plain, attributes) =
            text.split_once('{').map_or((text, None), |(plain, rest)| (plain, Some(rest)));
        let cells = match text.trim_start().starts_with('#') {
            true => [text].into_iter().collect(),
            false => plain.split_whitespace().chain(attributes.map(weight_among_attributes)).collect(),
        };
        Row { line, cells }
    })
}

/// Each innermost pair of brackets is a row. NumPy prints its cells with only spaces between them.
fn bracketed(text: &str) -> impl Iterator<Item = Row> {
    let mut letters = text.chars();
    let mut line = 1;
    std::iter::from_fn(move || {
        let mut cells: Option<Vec<String>> = None;
        let mut quote = None;
        for letter in letters.by_ref() {
            line += usize::from(letter == '\n');
            match (letter, quote, &mut cells) {
                (_, Some(opening), _) if letter == opening => quote = None,
                ('[' | '(', None, _) => cells = Some(vec![String::new()]),
                (']' | ')', None, Some(cells)) => {
                    let cells = match &cells[..] {
                        [only] => only.split_whitespace().collect(),
                        [from, to, attributes, ..] if attributes.trim_start().starts_with('{') => {
                            [from, to, weight_among_attributes(&cells[2..].join(","))].into_iter().collect()
                        }
                        _ => cells.iter().collect(),
                    };
                    return Some(Row { line, cells });
                }
                ('"' | '\'', None, Some(cells)) if cells.last().is_some_and(|it| it.trim().is_empty()) => {
                    quote = Some(letter);
                }
                (',', None, Some(cells)) => cells.push(String::new()),
                (_, _, Some(cells)) => cells.iter_mut().rev().take(1).for_each(|cell| cell.push(letter)),
                (_, _, None) => {}
            }
        }
        None
    })
}

impl<'a> Rows<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, separation: separation(text), notes: 0 }
    }

    pub fn after(self, notes: usize) -> Self {
        Self { notes, ..self }
    }

    fn without_remarks(&self) -> impl Iterator<Item = Row> + 'a {
        let rows: Box<dyn Iterator<Item = Row>> = match self.separation {
            Separation::Delimiter(delimiter) => Box::new(delimited(self.text, delimiter)),
            Separation::Spaces => Box::new(spaced(self.text)),
            Separation::Brackets => Box::new(bracketed(self.text)),
        };
        let rows = rows.filter(|row| row.filled().next().is_some());
        rows.skip_while(|row| row.cell(0).starts_with('#') && row.cell(0).len() > 1)
    }

    /// All but blank rows, and the remarks and titles at the top. A title has a line to itself.
    pub fn iter(&self) -> impl Iterator<Item = Row> + 'a {
        let is_title = |row: &Row| row.filled().nth(1).is_none();
        let titles = self.without_remarks().position(|row| !is_title(&row));
        let has_room = self.without_remarks().nth(2).is_some();
        self.without_remarks().skip(titles.filter(|_| has_room).unwrap_or(0) + self.notes)
    }

    pub fn head(&self) -> Vec<Row> {
        let mut cells = 0;
        let fits = |row: &Row| {
            cells += row.cells.len();
            cells <= HEAD_CELLS
        };
        self.iter().take(HEAD_ROWS).take_while(fits).collect()
    }
}

/// Whether most rows start with the name of a column after the first.
pub fn name_columns(rows: &[Row]) -> bool {
    let Some((head, body)) = rows.split_first() else { return false };
    let headings: BTreeSet<String> = head.filled().map(|column| head.name(column).to_lowercase()).collect();
    let is_named = |row: &&Row| {
        row.filled().next().is_some_and(|side| headings.contains(&row.name(side).to_lowercase()))
    };
    2 * body.iter().filter(is_named).count() > body.len()
}
