//! A board, in the `.lay` form of Berkeley's Pac-Man projects: `%` is a wall, `.` a pellet, `o` a power
//! pill, `P` Pacman, and `G` or `1` to `4` a ghost. An opening in an edge is a tunnel to the other side.

use std::collections::VecDeque;

use crate::engine::{Compass, Error, Excerpt, Result, Tile};

pub const WAYS: [Compass; 4] = [Compass::North, Compass::East, Compass::South, Compass::West];
pub const UNREACHED: u32 = u32::MAX;
const LETTERS: &str = "%.oPG1234 ";
/// Distances are worked out afresh on every tick, which a larger board would make slow.
const MOST_SIDE: usize = 256;
const MOST_GHOSTS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Food {
    None,
    Pellet,
    Pill,
}

/// Tiles are numbered row by row.
#[derive(Clone, Debug)]
pub struct Board {
    pub rows: Vec<String>,
    pub width: usize,
    pub walls: Vec<bool>,
    /// For each tile, where each of the [`WAYS`] leads, unless into a wall.
    pub exits: Vec<[Option<usize>; 4]>,
    /// Only what Pacman can reach, or a level could never end.
    pub food: Vec<Food>,
    pub pacman: usize,
    pub ghosts: Vec<usize>,
}

fn rows_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).filter(|line| !line.trim().is_empty())
}

pub fn looks_like_one(text: &str) -> bool {
    rows_of(text).next().is_some_and(|row| row.trim_start().starts_with("%%"))
        || text.contains('P') && text.chars().all(|letter| LETTERS.contains(letter) || letter.is_whitespace())
}

/// Rows that are not all as long take the width of the first, as in Berkeley's loader.
pub fn read_file(text: &str, warnings: &mut Vec<Error>) -> Result<Board> {
    let rows: Vec<Excerpt<'_>> = rows_of(text).map(|row| Excerpt::new(text).part(row)).collect();
    let length = |row: &Excerpt<'_>| row.text.trim_end().chars().count();
    let longest = rows.iter().map(length).max().unwrap_or(0);
    let width = rows.first().map_or(0, length);
    // Spaces may fill a row up to the longest, unless all that is longer is a row of wall.
    let is_wall = |row: &Excerpt<'_>| row.text.trim_end().chars().all(|letter| letter == '%');
    let has_spare_wall = width < longest && rows.iter().filter(|row| length(row) > width).all(is_wall);
    if rows.iter().all(|row| row.text.chars().count() >= longest) && !has_spare_wall
        || longest.max(rows.len()) > MOST_SIDE
    {
        return Board::read(&rows);
    }
    rows.iter().try_for_each(|row| check_letters(*row))?;
    let mut even = Vec::new();
    for row in &rows {
        let change = match row.text.chars().count() {
            _ if length(row) > width => Some("is cut to the width of the first"),
            found if found < width => Some("is shorter than the first, and is filled up with wall"),
            _ => None,
        };
        warnings
            .extend(change.map(|change| row.locate(Error::new(format!("this row {change}, {width} tiles")))));
        even.push(row.text.chars().chain(std::iter::repeat('%')).take(width).collect::<String>());
    }
    Board::read(&even.iter().map(|row| Excerpt::new(row)).collect::<Vec<_>>())
}

fn check_letters(row: Excerpt<'_>) -> Result<()> {
    let Some((at, odd)) = row.text.trim_end().char_indices().find(|(_, letter)| !LETTERS.contains(*letter))
    else {
        return Ok(());
    };
    let wanted = "`%` (wall), `.` (pellet), `o` (pill), `P`, `G`, `1` to `4`, or a space";
    Err(row.part(&row.text[at..]).locate(Error::expected("a tile", wanted, odd)))
}

impl Board {
    /// Spaces at the end of a row count only as far as the longest row reaches without them.
    pub fn read(rows: &[Excerpt<'_>]) -> Result<Self> {
        let (width, height) =
            (rows.iter().map(|row| row.text.trim_end().chars().count()).max().unwrap_or(0), rows.len());
        Error::unless(
            width.max(height) <= MOST_SIDE,
            format_args!("the board is {width} x {height} tiles; the limit is {MOST_SIDE} x {MOST_SIDE}"),
        )?;
        let mut letters = Vec::new();
        for row in rows {
            check_letters(*row)?;
            let found = row.text.chars().count();
            Error::unless(
                found >= width,
                format_args!("expected {width} tiles, as in the longest row, found {found}"),
            )
            .map_err(|e| row.locate(e))?;
            letters.extend(
                row.text.chars().take(width).map(|letter| if letter.is_whitespace() { ' ' } else { letter }),
            );
        }
        let with = |wanted: &'static str| {
            (0..letters.len()).filter(|&tile| wanted.contains(letters[tile])).collect::<Vec<_>>()
        };
        let (&[pacman], ghosts) = (&with("P")[..], with("G1234")) else {
            return Err(Error::new("a board needs exactly one `P`"));
        };
        Error::unless(ghosts.len() <= MOST_GHOSTS, format_args!("the limit is {MOST_GHOSTS} ghosts"))?;
        let walls: Vec<bool> = letters.iter().map(|&letter| letter == '%').collect();
        let beside = |tile: usize, way: Compass| {
            let wrapped =
                |along: usize, step: i32, size: usize| (along as i32 + step).rem_euclid(size as i32) as usize;
            Some(
                wrapped(tile / width, way.offset().1, height) * width
                    + wrapped(tile % width, way.offset().0, width),
            )
            .filter(|&next| !walls[next])
        };
        let exits = (0..walls.len()).map(|tile| WAYS.map(|way| beside(tile, way))).collect();
        let rows = letters.chunks(width).map(String::from_iter).collect();
        let mut board = Self { rows, width, walls, exits, food: Vec::new(), pacman, ghosts };
        let mut steps = Vec::new();
        board.measure([pacman], &mut steps);
        let food = |(letter, steps): (&char, &u32)| match letter {
            '.' if *steps != UNREACHED => Food::Pellet,
            'o' if *steps != UNREACHED => Food::Pill,
            _ => Food::None,
        };
        board.food = letters.iter().zip(&steps).map(food).collect();
        Error::unless(board.food.iter().any(|&food| food != Food::None), "Pacman can reach no pellet")
            .map(|()| board)
    }

    pub fn height(&self) -> usize {
        self.rows.len()
    }

    pub fn tile(&self, number: usize) -> Tile {
        Tile::new((number % self.width) as i32, (number / self.width) as i32)
    }

    pub fn number(&self, tile: Tile) -> Option<usize> {
        let within = (0..self.width as i32).contains(&tile.x) && (0..self.height() as i32).contains(&tile.y);
        within.then(|| tile.y as usize * self.width + tile.x as usize)
    }

    /// Each way out of a tile, by its position in [`WAYS`], with where it leads.
    pub fn ways_out(&self, tile: usize) -> impl Iterator<Item = (usize, usize)> + Clone + use<> {
        self.exits[tile].into_iter().enumerate().filter_map(|(way, next)| Some((way, next?)))
    }

    /// Fills in the fewest steps to each tile from any of the sources.
    pub fn measure(&self, sources: impl IntoIterator<Item = usize>, steps: &mut Vec<u32>) {
        steps.clear();
        steps.resize(self.walls.len(), UNREACHED);
        let mut frontier = VecDeque::with_capacity(64);
        frontier.extend(sources);
        frontier.iter().for_each(|&tile| steps[tile] = 0);
        while let Some(tile) = frontier.pop_front() {
            for next in self.exits[tile].into_iter().flatten() {
                if steps[next] == UNREACHED {
                    steps[next] = steps[tile] + 1;
                    frontier.push_back(next);
                }
            }
        }
    }
}
