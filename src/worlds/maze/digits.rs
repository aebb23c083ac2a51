//! Mazes as matrices of digits, as programs that learn with anticipatory classifiers keep them: 0 is empty,
//! 1 is rock, and 9 is food.

use std::collections::BTreeSet;

use super::cell::Cell;
use crate::engine::{Error, Excerpt, Result};

/// These may stand between the digits, or round them.
const GAPS: &str = " \t,;[]()";
/// A maze may have slips of this many kinds. A table whose rows or columns are numbered has more.
const MOST_SLIPS: usize = 2;

fn is_unbroken(row: &str) -> bool {
    row.bytes().all(|byte| byte.is_ascii_digit())
}

/// Among semicolons or tabs, a comma is a decimal mark.
fn tiles(row: &str) -> Vec<&str> {
    if is_unbroken(row) {
        return row.split_inclusive(|_| true).collect();
    }
    let has_other_gaps = row.contains([';', '\t']);
    let is_gap = |letter: char| GAPS.contains(letter) && !(letter == ',' && has_other_gaps);
    row.split(is_gap).filter(|tile| !tile.is_empty()).collect()
}

/// A spreadsheet may put a digit in quotes, and NumPy writes it with decimals.
fn cell(tile: &str) -> Option<Cell> {
    let bare = tile.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(tile);
    match bare.parse::<f32>().ok()? {
        0.0 => Some(Cell::Empty),
        1.0 => Some(Cell::Rock),
        9.0 => Some(Cell::Food),
        _ => None,
    }
}

/// Whether it has nothing but gaps, as has the line that closes a matrix.
pub fn is_blank(row: &str) -> bool {
    row.chars().all(|letter| GAPS.contains(letter))
}

/// Whether some rows are a maze, rather than a matrix of weights or a list of links.
pub fn look_like_a_maze(rows: &[Excerpt<'_>]) -> bool {
    let Some(middle) = rows.get(rows.len() / 2) else { return false };
    if rows.iter().all(|row| row.text.len() > 2 && is_unbroken(row.text)) {
        return true;
    }
    let width = tiles(middle.text).len();
    let mut seen = [0_usize; Cell::ALL.len()];
    let mut slips = BTreeSet::new();
    // A row that is much shorter or longer is a title, or the like.
    for tile in rows.iter().map(|row| tiles(row.text)).filter(|row| row.len().abs_diff(width) <= 1).flatten()
    {
        match cell(tile) {
            Some(cell) => seen[cell as usize] += 1,
            None => drop(slips.insert(tile)),
        }
        if slips.len() > MOST_SLIPS {
            return false;
        }
    }
    let has = |cell: Cell| seen[cell as usize] > 0;
    has(Cell::Empty) && has(Cell::Food) && 5 * slips.len() < seen.iter().sum()
}

pub fn read_row(row: Excerpt<'_>) -> Result<Vec<Cell>> {
    let wrong = |tile| Error::expected("a tile in a maze of digits", "0 (empty), 1 (rock) or 9 (food)", tile);
    tiles(row.text)
        .into_iter()
        .map(|tile| cell(tile).ok_or_else(|| row.part(tile).locate(wrong(tile))))
        .collect()
}
