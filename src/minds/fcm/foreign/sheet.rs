//! An adjacency table, as spreadsheets save it. The cell in row A and column B is the link from A to B.
//!
//! Rows are matched to columns by name, so either may be in any order, and a column that names no row
//! is left out if it holds no weights. With no names down the side, the table must be square.

use super::super::file::MapFile;
use super::super::map::check_size;
use super::{on_one_line, weight};
use crate::engine::{Error, Place, Result, Spot};

pub const DELIMITERS: [char; 4] = [';', '\t', '|', ','];

/// The cells of one line. In errors, a column counts cells.
struct Row {
    line: usize,
    cells: Vec<String>,
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    fn locate(&self, column: usize, error: Error) -> Error {
        error.at(&Place::Text(Spot { line: self.line, column: column + 1 }))
    }

    fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// A comma may be a decimal mark, so it counts only if no other delimiter is on most lines.
fn delimiter(text: &str) -> char {
    let lines = || text.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(50);
    let is_usual = |mark: &char| {
        2 * lines().filter(|line| line.split('"').step_by(2).any(|bare| bare.contains(*mark))).count()
            > lines().count()
    };
    DELIMITERS.into_iter().find(is_usual).unwrap_or(',')
}

/// Undoes the apostrophe that keeps a name from being taken for a formula.
fn unescape(cell: &str) -> String {
    // A space before a quoted cell keeps the reader from seeing its quotes.
    let cell =
        cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"')).unwrap_or(cell).trim();
    on_one_line(cell.strip_prefix('\'').filter(|rest| rest.starts_with(['=', '+', '-', '@'])).unwrap_or(cell))
}

fn rows(text: &str) -> Result<Vec<Row>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter(&text) as u8)
        .from_reader(text.as_bytes());
    let mut rows = Vec::new();
    for record in reader.into_records() {
        let record = record.map_err(Error::new)?;
        // The reader's position is that of any blank lines before the record.
        let (line, rest) =
            record.position().map_or((1, ""), |at| (at.line() as usize, &text[at.byte() as usize..]));
        check_size(record.len().max(rows.len()).saturating_sub(20))?;
        let row = Row {
            line: line + rest.len() - rest.trim_start_matches('\n').len(),
            cells: record.iter().map(unescape).collect(),
        };
        let is_remark = row.cell(0).starts_with('#') && rows.is_empty() && row.cell(0).len() > 1;
        rows.extend((row.filled() > 0 && !is_remark).then_some(row));
    }
    // Whatever has a line to itself above the headings is a title.
    let title = rows.iter().take_while(|row| row.filled() == 1).count();
    Ok(rows.split_off(if title < rows.len() && rows.len() > 2 { title } else { 0 }))
}

fn alike(a: &str, b: &str) -> bool {
    a.chars().flat_map(char::to_lowercase).eq(b.chars().flat_map(char::to_lowercase))
}

/// Supplies the headings that a bare matrix lacks, and the corner cell that R leaves out.
fn complete_headings(rows: &mut Vec<Row>) {
    let is_number = |cell: &String| cell.parse::<f32>().is_ok();
    if rows.iter().all(|row| row.cells.len() == rows.len() && row.cells.iter().all(is_number))
        && !rows.is_empty()
    {
        rows.insert(0, Row { line: 1, cells: (1..=rows.len()).map(|number| format!("c{number}")).collect() });
    } else if let [head, body @ ..] = &mut rows[..]
        && body.len() == head.cells.len()
        && body
            .iter()
            .all(|row| row.cells.len() == head.cells.len() + 1 && head.cells.contains(&row.cells[0]))
    {
        head.cells.insert(0, String::new());
    }
}

pub fn read(text: &str) -> Result<MapFile> {
    let mut rows = rows(text)?;
    complete_headings(&mut rows);
    if let Some(last) =
        rows.last().filter(|last| ["total", "sum"].iter().any(|word| alike(last.cell(0), word)))
    {
        return Err(last.locate(
            0,
            Error::new("this looks like a row of totals; remove it, or give the concept another name"),
        ));
    }
    let (head, body) =
        rows.split_first().ok_or_else(|| Error::new("expected a table of weights, found nothing"))?;
    // Empty columns to the left of the table are no part of it.
    let side = (0..head.cells.len())
        .find(|&column| rows.iter().any(|row| !row.cell(column).is_empty()))
        .unwrap_or(0);
    let headings = || (side..head.cells.len()).filter(|&column| !head.cell(column).is_empty());
    let is_named = head.cell(side).is_empty()
        || headings().count() > body.len()
        || body.iter().any(|row| weight(row.cell(side)).is_err());
    let columns: Vec<usize> = if is_named {
        let column = |row: &Row| {
            let name = row.cell(side);
            let named = headings().filter(|&column| column > side);
            let found = named
                .clone()
                .find(|&c| head.cell(c) == name)
                .or_else(|| named.clone().find(|&c| alike(head.cell(c), name)));
            found.ok_or_else(|| {
                row.locate(
                    side,
                    Error::unknown("heading for the row", name, named.map(|column| head.cell(column))),
                )
            })
        };
        body.iter().map(column).collect::<Result<_>>()?
    } else {
        let square = headings().count() == body.len();
        Error::unless(
            square,
            format_args!("there are {} headings but {} rows", headings().count(), body.len()),
        )?;
        headings().collect()
    };
    let mut order = columns.clone();
    order.sort_unstable();
    check_size(order.len())?;
    if let Some(again) = (0..body.len()).find(|&row| columns[..row].contains(&columns[row])) {
        return Err(
            body[again].locate(side, Error::new(format!("`{}` has a row already", body[again].cell(side))))
        );
    }
    let mut file = MapFile::imported(order.iter().map(|&column| head.cell(column).to_owned()));
    for (row, own) in body.iter().zip(&columns) {
        let from = order.partition_point(|column| column < own);
        for column in side + usize::from(is_named)..row.cells.len() {
            match (order.binary_search(&column), weight(row.cell(column))) {
                (Ok(to), weight) => file.link(from, to, weight.map_err(|error| row.locate(column, error))?),
                (Err(_), Ok(weight)) if weight != 0.0 => {
                    let cause = format!(
                        "this weight is in a column, `{}`, that has no row of its own",
                        head.cell(column)
                    );
                    return Err(row.locate(column, Error::new(cause)));
                }
                (Err(_), _) => {}
            }
        }
    }
    Ok(file)
}
