//! One map, as each episode finds it.

use super::legend::Legend;
use super::setup::{Origin, Rows};
use super::things::Things;
use crate::engine::{Edges, Error, Grid, Result, Tile};

pub const MOST_SIDE: usize = 512;

#[derive(Clone, Debug)]
pub struct Level {
    pub rows: Rows,
    /// The things that no rule removes.
    pub fixed: Grid<Things>,
    /// The tiles of each of those.
    pub fixed_tiles: Vec<Vec<Tile>>,
    /// The other things, in the order of their tiles.
    pub loose: Vec<(Tile, Things)>,
    /// The tiles that the map marks for each role.
    pub starts: Vec<Vec<Tile>>,
}

impl Level {
    pub fn read(rows: &Rows, legend: &Legend, removable: Things, origin: Origin<'_>) -> Result<Self> {
        let width = rows.first().map_or(0, |row| row.chars().count());
        let height = rows.len();
        Error::unless(width > 0, "expected a `map`: a list of rows, such as [\"@..G\"]")?;
        Error::unless(
            width.max(height) <= MOST_SIDE,
            format_args!("the map is {width} x {height} tiles; the limit is {MOST_SIDE} x {MOST_SIDE}"),
        )?;
        let mut level = Self {
            rows: rows.clone(),
            fixed: Grid::filled(width, height, Edges::Bounded, Things::NONE)?,
            fixed_tiles: vec![Vec::new(); legend.things.len()],
            loose: Vec::new(),
            starts: vec![Vec::new(); legend.roles.len()],
        };
        for (y, row) in (0..).zip(rows) {
            let found = row.chars().count();
            Error::unless(
                found == width,
                format_args!("expected {width} tiles, as in the first row, found {found}"),
            )
            .map_err(|error| origin.locate(row, error))?;
            for (x, (at, letter)) in (0..).zip(row.char_indices()) {
                let unknown = || {
                    let written = origin.string(row);
                    let place = if written.text == row { written.part(&written.text[at..]) } else { written };
                    place.locate(Error::new(format!("the legend does not say what `{letter}` is")))
                };
                let meaning = legend.letter(letter).ok_or_else(unknown)?;
                let tile = Tile::new(x, y);
                level.fixed[tile] = meaning.things - removable;
                level.fixed[tile].iter().for_each(|thing| level.fixed_tiles[thing.0].push(tile));
                if meaning.things.overlaps(removable) {
                    level.loose.push((tile, meaning.things & removable));
                }
                meaning.start.into_iter().for_each(|role| level.starts[role].push(tile));
            }
        }
        level.loose.sort_by_key(|(tile, _)| *tile);
        Ok(level)
    }

    /// How many agents of a role it has. One whose role the map does not mark starts on a random tile.
    pub fn agents(&self, role: usize) -> usize {
        if role == 0 { 1 } else { self.starts[role].len().max(1) }
    }

    pub fn tiles(&self) -> usize {
        (self.fixed.width() * self.fixed.height()) as usize
    }
}
