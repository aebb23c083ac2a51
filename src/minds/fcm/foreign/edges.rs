//! An edge list: a row for each link, with its cause, its effect and its weight.

use std::collections::BTreeSet;

use hashbrown::HashMap;

use super::super::file::{MapFile, check_size};
use super::cells::{Row, Rows, as_weight, name_columns, weight};
use crate::engine::{Error, Result};

const CAUSES: [&str; 9] = ["from", "source", "cause", "src", "origin", "sender", "tail", "node1", "ego"];
const EFFECTS: [&str; 10] =
    ["to", "target", "effect", "dst", "dest", "destination", "receiver", "head", "node2", "alter"];
const WEIGHTS: [&str; 6] = ["weight", "weights", "influence", "strength", "value", "w"];

#[derive(Clone, Copy)]
struct Columns {
    from: usize,
    to: usize,
    weight: Option<usize>,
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

fn by_header(rows: &[Row]) -> Option<Columns> {
    let (head, body) = rows.split_first()?;
    let (from, to) = headed(head, &CAUSES).zip(headed(head, &EFFECTS)).filter(|(from, to)| from != to)?;
    // An adjacency table may have concepts with such names. It then has a row for each.
    let has_row = |column| {
        body.iter().any(|row| row.filled().next().is_some_and(|side| row.cell(side) == head.cell(column)))
    };
    let others: Vec<usize> = head.filled().filter(|column| ![from, to].contains(column)).collect();
    let named = headed(head, &WEIGHTS).filter(|column| others.contains(column));
    let weight = named.or(others.first().copied().filter(|_| others.len() == 1));
    (!has_row(from) && !has_row(to) && !name_columns(rows)).then_some(Columns {
        from,
        to,
        weight,
        has_header: true,
    })
}

/// Three columns, of which the first two hold names or whole numbers.
fn by_content(rows: &[Row]) -> Option<Columns> {
    let first = rows.first()?;
    let [from, to, last] = first.filled().collect::<Vec<_>>()[..] else { return None };
    let has_header = as_weight(first.cell(last)).is_none();
    let body = &rows[usize::from(has_header)..];
    let ends = |column: usize| body.iter().map(|row| row.cell(column)).collect::<BTreeSet<_>>();
    let (causes, effects) = (ends(from), ends(to));
    let is_numbered = causes.iter().chain(&effects).all(|end| end.parse::<u32>().is_ok());
    let is_named = 2 * body.iter().filter(|row| as_weight(row.cell(to)).is_none()).count() > body.len();
    let is_weighted = 2 * body.iter().filter(|row| as_weight(row.cell(last)).is_some()).count() > body.len();
    // Three rows of three numbers are a matrix, and a table of examples seldom has the same values in two columns.
    let is_numbered_matrix =
        body.len() == 4 && [from, to, last].map(|column| first.cell(column)) == ["1", "2", "3"];
    let fits = match has_header {
        true => (is_named || is_numbered && body.len() > 3) && !causes.is_disjoint(&effects),
        false => is_named || is_numbered && body.len() != 3 && !is_numbered_matrix,
    };
    (fits && is_weighted).then_some(Columns { from, to, weight: Some(last), has_header })
}

fn columns(rows: &[Row]) -> Option<Columns> {
    let is_pair =
        |row: &Row| row.cells.len() == 2 && row.filled().count() == 2 && as_weight(row.cell(1)).is_none();
    let repeats = || rows.iter().any(|row| rows.iter().take(100).any(|other| other.cell(1) == row.cell(0)));
    let is_long = |row: &Row| row.cell(0).len() > 1 || !".*OTFQG".contains(row.cell(0));
    let pairs = || {
        let fits = rows.iter().all(is_pair) && rows.iter().any(is_long) && repeats();
        fits.then_some(Columns { from: 0, to: 1, weight: None, has_header: false })
    };
    by_header(rows).or_else(|| by_content(rows)).or_else(pairs)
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
    if columns.weight.is_none() {
        let headings: Vec<&str> = head[0].filled().map(|column| head[0].cell(column)).collect();
        let lack =
            format!("an edge list needs a column called `weight`; this one has {}", headings.join(", "));
        Error::unless(headings.len() == 2, lack).map_err(|error| head[0].locate(0, error))?;
        warnings.push(Error::new("this edge list has no weights, so each is 1"));
    }
    let mut file = MapFile::imported(std::iter::empty())?;
    let mut index = HashMap::<String, usize>::new();
    // For each cause, whether it has a link to each effect.
    let mut is_linked: Vec<Vec<bool>> = Vec::new();
    for row in rows.iter().skip(columns.has_header.into()) {
        if row.cell(0).starts_with("# ") || columns.has_header && row.cells == head[0].cells {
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
        if row.cell(columns.to).is_empty() && columns.weight.is_none_or(|column| row.cell(column).is_empty())
        {
            continue;
        }
        let to = concept(columns.to).map_err(|error| row.locate(columns.to, error))?;
        let weight = match columns.weight {
            Some(column) if row.cell(column).is_empty() => {
                Err(row.locate(column, Error::new("this link has no weight")))
            }
            Some(column) => weight(row.cell(column)).map_err(|error| row.locate(column, error)),
            None => Ok(1.0),
        }?;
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
    Ok(file)
}
