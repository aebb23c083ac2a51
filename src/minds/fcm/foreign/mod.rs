//! Other tools' forms of a map: adjacency tables, edge lists, Mental Modeler's files, and Graphviz.

mod cells;
mod edges;
mod export;
mod modeler;
mod naming;
mod sheet;
#[cfg(test)]
mod tests;

use super::map::Map;
use crate::engine::{Error, Result};

/// How a map is written down.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// A row and a column for each concept.
    Adjacency,
    /// A row for each link.
    EdgeList,
    Modeler,
}

/// The most rows of notes that are looked past for a header.
const MOST_NOTES: usize = 10;

/// Short rows above a header, such as `Date:` and a date, are no part of the table.
fn rows(text: &str) -> cells::Rows<'_> {
    let rows = cells::Rows::of(text);
    let head = rows.head();
    let is_header = |&at: &usize| {
        let width = head[at].filled().count();
        let has_names = head[at].filled().all(|column| head[at].cell(column).parse::<f32>().is_err());
        (at == 0 || has_names)
            && head[..at].iter().all(|note| note.filled().count() < width)
            && (cells::name_columns(&head[at..]) || edges::is_headed(&head[at..]))
    };
    let notes = (0..head.len().min(MOST_NOTES)).find(is_header);
    rows.after(notes.unwrap_or(0))
}

impl Layout {
    /// Which form some rows of cells have. `None` if they hold no weights.
    pub fn of_rows(text: &str) -> Option<Self> {
        let head = rows(text).head();
        if edges::fits(&head) {
            Some(Self::EdgeList)
        } else {
            sheet::has_weights(&head).then_some(Self::Adjacency)
        }
    }

    /// Also collects what had to be changed or left out.
    pub fn read(self, text: &str, warnings: &mut Vec<Error>) -> Result<Map> {
        Map::new(match self {
            Self::Adjacency => sheet::read(&rows(text), warnings),
            Self::EdgeList => edges::read(&rows(text), warnings),
            Self::Modeler => modeler::read(text, warnings),
        }?)
    }
}

/// Whether most of the first rows start with the name of a column, as those of an adjacency table do.
pub fn rows_name_columns(text: &str) -> bool {
    cells::name_columns(&rows(text).head())
}
