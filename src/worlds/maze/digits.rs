//! Mazes as matrices of digits, as programs that learn with anticipatory classifiers keep them: 0 is empty,
//! 1 is rock, and 9 is food.

use super::cell::Cell;
use crate::engine::{Error, Excerpt, Result};

/// These may stand between the digits, or round them.
const GAPS: &str = " \t,;[]()";

fn tiles(row: &str) -> impl Iterator<Item = (usize, char)> {
    row.char_indices().filter(|(_, letter)| !GAPS.contains(*letter))
}

/// Whether it has nothing but gaps, as has the line that closes a matrix.
pub fn is_blank(row: &str) -> bool {
    tiles(row).next().is_none()
}

pub fn is_row(row: &str) -> bool {
    tiles(row).all(|(_, letter)| letter.is_ascii_digit())
}

/// Whether some rows are a maze, rather than a matrix of weights or a list of links.
pub fn look_like_a_maze(rows: &[Excerpt<'_>]) -> bool {
    if rows.is_empty() || !rows.iter().all(|row| is_row(row.text)) {
        return false;
    }
    let has = |digit: char| rows.iter().any(|row| row.text.contains(digit));
    let is_unbroken =
        rows.iter().all(|row| row.text.len() > 2 && row.text.bytes().all(|it| it.is_ascii_digit()));
    let is_single = |row: &Excerpt<'_>| row.text.split(|it| GAPS.contains(it)).all(|cell| cell.len() <= 1);
    let letters = || rows.iter().flat_map(|row| tiles(row.text));
    let strangers = letters().filter(|(_, letter)| !"019".contains(*letter)).count();
    let is_spaced = rows.iter().all(is_single) && has('0') && has('9') && 10 * strangers <= letters().count();
    is_unbroken || is_spaced
}

pub fn read_row(row: Excerpt<'_>) -> Result<Vec<Cell>> {
    let cell = |(at, letter)| match letter {
        '0' => Ok(Cell::Empty),
        '1' => Ok(Cell::Rock),
        '9' => Ok(Cell::Food),
        _ => {
            let error =
                Error::expected("a tile in a maze of digits", "0 (empty), 1 (rock) or 9 (food)", letter);
            Err(row.part(&row.text[at..]).locate(error))
        }
    };
    tiles(row.text).map(cell).collect()
}
