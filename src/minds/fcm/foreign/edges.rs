//! An edge list: a row for each link, with its cause, its effect and its weight.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::super::file::{MapFile, check_size};
use super::cells::{Row, Rows, alike, as_weight, name_columns, weight};
use super::naming::near_twins;
use crate::engine::{Error, Result};

const CAUSES: [&str; 9] = ["from", "source", "cause", "src", "origin", "sender", "tail", "node1", "ego"];
const EFFECTS: [&str; 10] =
    ["to", "target", "effect", "dst", "dest", "destination", "receiver", "head", "node2", "alter"];
const WEIGHTS: [&str; 6] = ["weight", "weights", "influence", "strength", "value", "w"];

const SIGNS: [&str; 2] = ["sign", "polarity"];

#[derive(Clone, Copy)]
struct Columns {
    from: usize,
    to: usize,
    weight: Option<usize>,
    /// It says `+` or `-`, beside a weight that may give only the size.
    sign: Option<usize>,
    has_header: bool,
}

/// The first column whose heading is one of these words, alone or with another, as in `Source concept`.
fn headed(head: &Row, words: &[&str]) -> Option<usize> {
    let heading = |column: usize| head.cell(column).to_lowercase();
    let has_word = |column: &usize| {
        let heading = heading(*column);
        let parts: Vec<&str> =
            heading.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
        parts.len() <= 2 && parts.iter().any(|part| words.contains(part))
    };
    head.filled()
        .find(|&column| words.contains(&heading(column).as_str()))
        .or_else(|| head.filled().find(has_word))
}

/// An adjacency table may have concepts such as `Energy source`. It then has a row for each, named or not.
fn is_adjacency(rows: &[Row], ends: [usize; 2]) -> bool {
    let Some((head, body)) = rows.split_first() else { return false };
    let starts =
        |row: &Row, column| row.filled().next().is_some_and(|side| row.cell(side) == head.cell(column));
    let is_plain = |column: &usize| CAUSES.iter().chain(&EFFECTS).any(|word| alike(word, head.cell(*column)));
    let holds_weights = |row: &Row| row.filled().all(|column| as_weight(row.cell(column)).is_some());
    let is_square = body.len() == head.filled().count() && body.iter().all(holds_weights);
    name_columns(rows)
        || body.iter().any(|row| ends.iter().any(|&column| starts(row, column)))
        || is_square && !ends.iter().all(is_plain)
}

fn by_header(rows: &[Row]) -> Option<Columns> {
    let head = rows.first()?;
    let (from, to) = headed(head, &CAUSES).zip(headed(head, &EFFECTS)).filter(|(from, to)| from != to)?;
    let others: Vec<usize> = head.filled().filter(|column| ![from, to].contains(column)).collect();
    let [named, sign] =
        [&WEIGHTS[..], &SIGNS].map(|words| headed(head, words).filter(|it| others.contains(it)));
    let weight = named.or(sign).or(others.first().copied().filter(|_| others.len() == 1));
    let sign = sign.filter(|_| sign != weight);
    (!is_adjacency(rows, [from, to])).then_some(Columns { from, to, weight, sign, has_header: true })
}

/// Three columns, of which the first two hold names or whole numbers.
fn by_content(rows: &[Row]) -> Option<Columns> {
    let first = rows.first()?;
    let [from, to, last] = first.filled().collect::<Vec<_>>()[..] else { return None };
    // A first row whose names come again is a link, even if its weight has a slip in it.
    let comes_again = |end: &usize| {
        rows[1..].iter().any(|row| [from, to].iter().any(|&it| row.cell(it) == first.cell(*end)))
    };
    let is_link = [from, to].iter().any(comes_again) && !name_columns(rows);
    let has_header = strength(first.cell(last)).is_err() && !is_link;
    let body = &rows[usize::from(has_header)..];
    let ends = |column: usize| body.iter().map(|row| row.cell(column)).collect::<BTreeSet<_>>();
    let (causes, effects) = (ends(from), ends(to));
    let is_mostly =
        |holds: &dyn Fn(&Row) -> bool| 2 * body.iter().filter(|row| holds(row)).count() > body.len();
    let is_numbered = causes.iter().chain(&effects).all(|end| end.parse::<u32>().is_ok());
    let is_named = is_mostly(&|row| as_weight(row.cell(to)).is_none());
    // Three rows of three numbers are a matrix, with or without numbers for its columns.
    let top = [from, to, last].map(|column| first.cell(column));
    let is_matrix = body.len() == 3 || body.len() == 4 && [["0", "1", "2"], ["1", "2", "3"]].contains(&top);
    let fits = match has_header {
        // A table of examples seldom has the same values in two columns.
        true => (is_named || is_numbered && body.len() > 3) && !causes.is_disjoint(&effects),
        false => is_named || is_numbered && !is_matrix,
    };
    let is_weighted = is_mostly(&|row| strength(row.cell(last)).is_ok());
    (fits && is_weighted).then_some(Columns { from, to, weight: Some(last), sign: None, has_header })
}

/// Two columns of names, some of which are in both.
fn by_pairs(rows: &[Row]) -> Option<Columns> {
    let is_pair =
        |row: &Row| row.cells.len() == 2 && row.filled().count() == 2 && as_weight(row.cell(1)).is_none();
    let repeats = || rows.iter().any(|row| rows.iter().take(100).any(|other| other.cell(1) == row.cell(0)));
    let is_no_tile = |row: &Row| row.cell(0).len() > 1 || !".*OTFQG".contains(row.cell(0));
    let fits = rows.iter().all(is_pair) && rows.iter().any(is_no_tile) && repeats();
    fits.then_some(Columns { from: 0, to: 1, weight: None, sign: None, has_header: false })
}

fn columns(rows: &[Row]) -> Option<Columns> {
    by_header(rows).or_else(|| by_content(rows)).or_else(|| by_pairs(rows))
}

/// A sign alone is a link of full strength, though in an adjacency table a dash is no link.
fn strength(cell: &str) -> Result<f32> {
    match cell.to_lowercase().as_str() {
        "" => Err(Error::new("this link has no weight")),
        "+" | "positive" => Ok(1.0),
        "-" | "−" | "negative" => Ok(-1.0),
        _ => weight(cell),
    }
}

impl Columns {
    fn weight_in(self, row: &Row) -> Result<f32> {
        let read = |column: usize| strength(row.cell(column)).map_err(|error| row.locate(column, error));
        let weight = self.weight.map_or(Ok(1.0), read)?;
        let sign = self.sign.filter(|&column| !row.cell(column).is_empty()).map(read).transpose()?;
        Ok(if sign.is_some_and(|sign| sign < 0.0) { -weight.abs() } else { weight })
    }

    /// Says where the weights come from, unless that is plain.
    fn check(self, head: &Row, warnings: &mut Vec<Error>) -> Result<()> {
        let headings: Vec<&str> = head.filled().map(|column| head.cell(column)).collect();
        let is_named =
            |column| [&WEIGHTS[..], &SIGNS].iter().any(|words| headed(head, words) == Some(column));
        let said = match self.weight {
            None if headings.len() > 2 => {
                let lack = format!(
                    "an edge list needs a column called `weight`; this one has {}",
                    headings.join(", ")
                );
                return Err(head.locate(0, Error::new(lack)));
            }
            None => "this edge list has no weights, so each is 1".to_owned(),
            Some(column) if self.has_header && !is_named(column) => {
                format!(
                    "this is read as an edge list, with the column `{}` as its weights",
                    head.cell(column)
                )
            }
            Some(_) => return Ok(()),
        };
        warnings.push(Error::new(said));
        Ok(())
    }
}

pub fn is_headed(head: &[Row]) -> bool {
    by_header(head).is_some()
}

pub fn fits(head: &[Row]) -> bool {
    columns(head).is_some()
}

/// The concepts come in the order in which they are first named. A row with only a cause adds a concept.
pub fn read(rows: &Rows<'_>, warnings: &mut Vec<Error>) -> Result<MapFile> {
    let head = rows.head();
    let columns =
        columns(&head).ok_or_else(|| Error::new("expected rows of a cause, an effect and a weight"))?;
    let width = head[0].filled().last().unwrap_or(0) + 1;
    columns.check(&head[0], warnings)?;
    let mut file = MapFile::imported(std::iter::empty())?;
    let mut index = HashMap::<String, usize>::new();
    // For each cause, whether it has a link to each effect.
    let mut is_linked: Vec<Vec<bool>> = Vec::new();
    let mut stray = None;
    for row in rows.iter().skip(columns.has_header.into()) {
        let is_remark = row.cell(0).starts_with('#') && columns.weight_in(&row).is_err();
        if is_remark || columns.has_header && row.cells == head[0].cells {
            continue;
        } else if let Some(extra) = row.filled().find(|&column| column >= width) {
            return Err(
                row.locate(extra, Error::new(format!("expected {width} cells; is there a decimal comma?")))
            );
        }
        let mut concept = |column: usize| {
            let name = row.name(column);
            Error::unless(!name.is_empty(), "expected the name of a concept")?;
            if !index.contains_key(&name) {
                check_size(index.len() + 1)?;
                index.insert(name.clone(), index.len());
                file.add_concept(&name);
            }
            Ok(index[&name])
        };
        let from = concept(columns.from).map_err(|error| row.locate(columns.from, error))?;
        if row.filled().eq([columns.from]) {
            // With none of its delimiters, a line is more likely a note.
            stray = stray.or_else(|| (row.cells.len() == 1).then(|| row.clone()));
            continue;
        }
        let to = concept(columns.to).map_err(|error| row.locate(columns.to, error))?;
        let weight = columns.weight_in(&row)?;
        is_linked.resize(index.len(), Vec::new());
        is_linked[from].resize(index.len(), false);
        if std::mem::replace(&mut is_linked[from][to], true) {
            let link = format!("{}>{}", row.name(columns.from), row.name(columns.to));
            let cause =
                format!("the link {link} is given twice; put each person's links in a file, and use --merge");
            return Err(row.locate(columns.from, Error::new(cause)));
        }
        file.link(from, to, weight);
    }
    let said =
        |row: Row| row.locate(0, Error::new(format!("`{}` is read as a concept with no links", row.cell(0))));
    warnings.extend(stray.map(said));
    warnings.extend(near_twins(file.links.names()));
    Ok(file)
}
