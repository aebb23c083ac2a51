//! An adjacency table, as spreadsheets save it. The cell in row A and column B is the link from A to B.
//!
//! Rows are matched to columns by name, so either may be in any order, and a column that names no row
//! is left out if it holds no weights. With no names down the side, the table must be square.

use super::super::file::{MapFile, check_size};
use super::cells::{Row, Rows, alike, as_weight, weight};
use super::naming::distinct;
use crate::engine::{Error, Place, Result, Spot};

/// A table may have this many rows or columns besides those of its concepts.
const SPARE: usize = 20;

/// What the first pass keeps of a row.
struct Outline {
    line: usize,
    width: usize,
    /// Its first cell that is not blank.
    side: usize,
    name: String,
    is_all_numbers: bool,
    /// Whether it has nothing but that cell.
    is_bare: bool,
}

impl Outline {
    fn of(row: &Row) -> Self {
        let side = row.filled().next().unwrap_or(0);
        Self {
            line: row.line,
            width: row.cells.len(),
            side,
            name: row.name(side),
            is_all_numbers: row.is_all_numbers(),
            is_bare: row.filled().nth(1).is_none(),
        }
    }

    fn name_in(&self, column: usize) -> &str {
        if column == self.side { &self.name } else { "" }
    }

    fn locate(&self, column: usize, error: Error) -> Error {
        error.at(&Place::Text(Spot { line: self.line, column: column + 1 }))
    }
}

pub fn has_weights(head: &[Row]) -> bool {
    let has_weight = |row: &Row| {
        row.filled().skip(1).any(|column| as_weight(row.cell(column)).is_some_and(|it| it != 0.0))
    };
    head.iter().skip(1).any(has_weight)
}

/// The headings, and how many rows they take. It supplies those that a bare matrix lacks, and the corner cell
/// that R leaves out.
fn headings(first: &Row, outlines: &[Outline]) -> (Vec<String>, usize) {
    if outlines.iter().all(|row| row.width == outlines.len() && row.is_all_numbers) {
        return ((1..=outlines.len()).map(|number| format!("c{number}")).collect(), 0);
    }
    let mut headings: Vec<String> = (0..first.cells.len()).map(|column| first.name(column)).collect();
    let body = &outlines[1..];
    let is_wider =
        |row: &Outline| row.width == headings.len() + 1 && headings.iter().any(|it| it == row.name_in(0));
    if body.len() == headings.len() && body.iter().all(is_wider) {
        headings.insert(0, String::new());
    }
    (headings, 1)
}

/// The column of each row. Where a name is repeated, its rows take its columns in order.
fn columns_by_name(headings: &[String], body: &[Outline], side: usize) -> Result<Vec<usize>> {
    let mut is_taken = vec![false; headings.len()];
    let column = |(index, row): (usize, &Outline)| {
        let name = row.name_in(side);
        let named = (side + 1..headings.len()).filter(|&column| !headings[column].is_empty());
        let free = named.clone().filter(|&column| !is_taken[column]);
        // A row with no name can only be matched by its position.
        let own = Some(side + 1 + index)
            .filter(|&own| name.is_empty() && headings.get(own).is_some_and(String::is_empty));
        let found = own
            .or_else(|| free.clone().find(|&column| headings[column] == name))
            .or_else(|| free.clone().find(|&column| alike(&headings[column], name)));
        let Some(found) = found else {
            let mut known = named.map(|column| &headings[column]);
            let error = match known.clone().any(|heading| alike(heading, name)) {
                true => Error::new(format!("`{name}` has a row already")),
                false => Error::unknown("heading for the row", name, &mut known),
            };
            return Err(row.locate(side, error));
        };
        is_taken[found] = true;
        Ok(found)
    };
    body.iter().enumerate().map(column).collect()
}

/// Three rows of three numbers could be an edge list too.
fn could_be_links(rows: &Rows<'_>) -> bool {
    let ends: Vec<Option<u32>> =
        rows.iter().flat_map(|row| [0, 1].map(|column| row.cell(column).parse().ok())).collect();
    ends.iter().all(Option::is_some) && ends.iter().flatten().any(|&end| end > 1)
}

/// Whether the last row sums the others, with their signs or without. A concept may be called `Total` too.
fn ends_in_totals(rows: &Rows<'_>, header_rows: usize) -> bool {
    let mut sums: Vec<[f32; 2]> = Vec::new();
    let mut is_sum = false;
    for row in rows.iter().skip(header_rows) {
        let weights: Vec<f32> =
            (0..row.cells.len()).map(|column| as_weight(row.cell(column)).unwrap_or(0.0)).collect();
        sums.resize(sums.len().max(weights.len()), [0.0; 2]);
        let is_near =
            |(weight, sums): &(&f32, &[f32; 2])| sums.iter().any(|sum| (*weight - sum).abs() < 0.02);
        let filled = || weights.iter().zip(&sums).filter(|(weight, _)| **weight != 0.0);
        is_sum = 2 * filled().filter(is_near).count() > filled().count();
        for (weight, [signed, unsigned]) in weights.iter().zip(&mut sums) {
            *signed += weight;
            *unsigned += weight.abs();
        }
    }
    is_sum
}

pub fn read(rows: &Rows<'_>, warnings: &mut Vec<Error>) -> Result<MapFile> {
    let mut outlines = Vec::new();
    for row in rows.iter() {
        check_size(row.cells.len().max(outlines.len()).saturating_sub(SPARE))?;
        outlines.push(Outline::of(&row));
    }
    let first = rows.iter().next().ok_or_else(|| Error::new("expected a table of weights, found nothing"))?;
    let (headings, header_rows) = headings(&first, &outlines);
    if header_rows == 0 && outlines.len() == 3 && could_be_links(rows) {
        warnings.push(Error::new(
            "this is read as a 3 x 3 matrix; if its rows are links, head them `from,to,weight`",
        ));
    }
    let is_footnote = |row: &&Outline| {
        row.is_bare
            && as_weight(&row.name).is_none()
            && !headings.iter().any(|heading| alike(heading, &row.name))
    };
    let body = &outlines[header_rows..];
    let (body, footnotes) = body.split_at(body.len() - body.iter().rev().take_while(is_footnote).count());
    if let Some(note) = footnotes.first() {
        let said = format!("`{}` names no column, so it is taken for a note below the table", note.name);
        warnings.push(note.locate(note.side, Error::new(said)));
    }
    if let Some(last) =
        body.last().filter(|last| ["total", "sum"].iter().any(|word| alike(last.name_in(0), word)))
        && ends_in_totals(rows, header_rows)
    {
        let cause = "this looks like a row of totals; remove it, or give the concept another name";
        return Err(last.locate(0, Error::new(cause)));
    }
    Error::unless(!body.is_empty(), "expected a row for each concept below the headings")?;
    let filled = || (0..headings.len()).filter(|&column| !headings[column].is_empty());
    // Empty columns to the left of the table are no part of it.
    let side = body.iter().map(|row| row.side).chain(filled().take(1)).min().unwrap_or(0);
    let is_named = headings.get(side).is_none_or(String::is_empty)
        || filled().count() > body.len()
        || body.iter().any(|row| as_weight(row.name_in(side)).is_none());
    let columns: Vec<usize> =
        if is_named { columns_by_name(&headings, body, side)? } else { filled().collect() };
    Error::unless(
        columns.len() == body.len(),
        format_args!("there are {} headings but {} rows", columns.len(), body.len()),
    )?;
    let mut order = columns.clone();
    order.sort_unstable();
    let names = distinct(order.iter().map(|&column| headings[column].clone()).collect(), warnings);
    let mut file = MapFile::imported(names.into_iter())?;
    for (row, own) in rows.iter().skip(header_rows).zip(&columns) {
        let from = order.partition_point(|column| column < own);
        for column in side + usize::from(is_named)..row.cells.len() {
            let cell = row.cell(column);
            if let Ok(to) = order.binary_search(&column) {
                file.link(from, to, weight(cell).map_err(|error| row.locate(column, error))?);
            } else if !is_named && headings.iter().any(|heading| !cell.is_empty() && heading == cell) {
                return Err(
                    row.locate(column, Error::new("the names of the rows must be in the first column"))
                );
            } else if as_weight(cell).is_some_and(|weight| weight != 0.0) {
                let heading = headings.get(column).map_or("", String::as_str);
                let cause = format!(
                    "this weight is in a column, `{heading}`, that has no row of its own; add one, or remove the column"
                );
                return Err(row.locate(column, Error::new(cause)));
            }
        }
    }
    Ok(file)
}
