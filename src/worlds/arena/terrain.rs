//! Walls, water, starts and goals.

use std::collections::BTreeSet;

use crate::engine::{Compass, Edges, Error, Excerpt, Grid, Result, Tile};

/// Besides Moving AI's letters, `s` is a place to start and `g` a goal.
const LAND: &str = ".GSsg";
const WALLS: &str = "@OT";
const WATER: u8 = b'W';

/// What a walker can be in. It never crosses from one to the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Medium {
    Land,
    Water,
}

#[derive(Debug)]
pub struct Terrain {
    pub letters: Grid<u8>,
    pub land: Vec<Tile>,
    pub water: Vec<Tile>,
    pub starts: Vec<Tile>,
    pub goals: Vec<Tile>,
}

impl Terrain {
    pub fn knows(letter: char) -> bool {
        LAND.contains(letter) || WALLS.contains(letter) || letter == char::from(WATER)
    }

    /// The letters of `ground` are read as `.`.
    pub fn read(width: usize, height: usize, rows: &[Excerpt<'_>], ground: &BTreeSet<char>) -> Result<Self> {
        let mut letters = Grid::filled(width, height, Edges::Bounded, b'@')?;
        Error::unless(rows.len() == height, format_args!("expected {height} rows, found {}", rows.len()))?;
        for (y, row) in (0..).zip(rows) {
            let is_odd = |&(_, letter): &(usize, char)| !Self::knows(letter) && !ground.contains(&letter);
            if let Some((at, odd)) = row.text.char_indices().find(is_odd) {
                let wanted = format!("one of `{LAND}` (free), `{WALLS}` (a wall) or `W` (water)");
                return Err(row.part(&row.text[at..]).locate(Error::expected("a tile", wanted, odd)));
            }
            let found = row.text.len();
            Error::unless(found == width, format_args!("expected {width} tiles, found {found}"))
                .map_err(|error| row.locate(error))?;
            for (x, letter) in (0..).zip(row.text.bytes()) {
                letters[Tile::new(x, y)] = if ground.contains(&letter.into()) { b'.' } else { letter };
            }
        }
        Self::of(letters)
    }

    pub fn of(letters: Grid<u8>) -> Result<Self> {
        let with = |wanted: &[u8]| -> Vec<Tile> {
            letters.tiles().filter(|&it| wanted.contains(&letters[it])).collect()
        };
        let land = with(LAND.as_bytes());
        let water = with(&[WATER]);
        let starts = with(b"s");
        let goals = with(b"g");
        Error::unless(land.len() + water.len() > 0, "the map has no free tile")?;
        Ok(Self { letters, land, water, starts, goals })
    }

    /// Each new tile takes the old one under its top left corner, as the benchmark's own code has it.
    pub fn scaled(&self, width: usize, height: usize) -> Result<Self> {
        let old = &self.letters;
        let mut letters = Grid::filled(width, height, Edges::Bounded, b'@')?;
        for y in 0..letters.height() {
            for x in 0..letters.width() {
                let under = Tile::new(x * old.width() / letters.width(), y * old.height() / letters.height());
                letters[Tile::new(x, y)] = old[under];
            }
        }
        Self::of(letters)
    }

    /// `None` for a wall, and off the map.
    #[inline]
    pub fn medium(&self, tile: Tile) -> Option<Medium> {
        match *self.letters.get(tile)? {
            WATER => Some(Medium::Water),
            letter if WALLS.bytes().any(|wall| wall == letter) => None,
            _ => Some(Medium::Land),
        }
    }

    /// Tells whether a tile is open to a walker who stands on `from`.
    pub fn open_from(&self, from: Tile) -> impl Fn(Tile) -> bool + Copy {
        let medium = self.medium(from).unwrap_or(Medium::Land);
        move |tile| self.medium(tile) == Some(medium)
    }

    pub fn expect_free(&self, tile: Tile) -> Result<()> {
        Error::unless(self.medium(tile).is_some(), format_args!("the place {tile} is not a free tile"))
    }

    /// A number for each free tile, the same for those that a way joins. No way cuts a corner, so straight
    /// steps reach all that diagonal ones do.
    pub fn regions(&self) -> Result<Grid<u32>> {
        let mut regions =
            Grid::filled(self.letters.width() as usize, self.letters.height() as usize, Edges::Bounded, 0)?;
        for (number, &seed) in (1..).zip(self.land.iter().chain(&self.water)) {
            let is_open = self.open_from(seed);
            let mut frontier = vec![seed];
            while let Some(tile) = frontier.pop() {
                if is_open(tile) && regions[tile] == 0 {
                    regions[tile] = number;
                    frontier.extend(Compass::STRAIGHT.map(|way| tile.toward(way)));
                }
            }
        }
        Ok(regions)
    }

    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..self.letters.width()).map(|x| char::from(self.letters[Tile::new(x, y)])).collect();
        (0..self.letters.height()).map(row).collect()
    }
}
