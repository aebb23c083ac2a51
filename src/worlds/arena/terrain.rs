//! Walls, starts and goals, and the Moving AI benchmarks' `.map` and `.scen` files (Sturtevant 2012).

use crate::engine::{Edges, Error, Excerpt, Grid, Result, Tile};

/// Besides Moving AI's letters, `s` is a place to start and `g` a goal.
const FREE: &str = ".GSsg";
const WALLS: &str = "@OTW";

#[derive(Debug)]
pub struct Terrain {
    pub letters: Grid<u8>,
    pub free: Vec<Tile>,
    pub starts: Vec<Tile>,
    pub goals: Vec<Tile>,
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// Whether the first line is this key and one value.
fn opens_with(text: &str, key: &str) -> bool {
    let words = lines(text).take(1).flat_map(str::split_whitespace).take(3).collect::<Vec<_>>();
    matches!(words[..], [first, _] if first == key)
}

pub fn is_map(text: &str) -> bool {
    opens_with(text, "type")
}

pub fn is_scenario(text: &str) -> bool {
    opens_with(text, "version")
}

pub fn read_map(text: &str) -> Result<Terrain> {
    let whole = Excerpt::new(text);
    let mut lines = lines(text).skip(1);
    let (mut width, mut height) = (None, None);
    for line in lines.by_ref().take_while(|&line| line != "map") {
        match line.split_once(char::is_whitespace).map(|(key, size)| (key, size.trim().parse::<usize>())) {
            Some(("width", Ok(size))) => width = Some(size),
            Some(("height", Ok(size))) => height = Some(size),
            _ => return Err(whole.part(line).locate(Error::new("expected `height N`, `width N` or `map`"))),
        }
    }
    let (width, height) = width.zip(height).ok_or_else(|| Error::new("expected a `height` and a `width`"))?;
    Terrain::read(width, height, &lines.map(|line| whole.part(line)).collect::<Vec<_>>())
}

/// A scenario's starts and goals, and its map, which `find` gives by name.
pub fn read_scenario(
    text: &str,
    find: impl Fn(&str) -> Result<Terrain>,
) -> Result<(Terrain, Vec<[Tile; 2]>)> {
    let mut found = None;
    let mut problems = Vec::new();
    for line in lines(text).skip(1) {
        let locate = |error: Error| Excerpt::new(text).part(line).locate(error);
        let cells: Vec<&str> = line.split(if line.contains('\t') { '\t' } else { ' ' }).collect();
        let [_, map, width, height, x, y, goal_x, goal_y, _] = cells[..] else {
            let wanted = "expected nine cells: bucket, map, its size, a start, a goal and a length";
            return Err(locate(Error::new(wanted)));
        };
        let [Ok(width), Ok(height), Ok(x), Ok(y), Ok(goal_x), Ok(goal_y)] =
            [width, height, x, y, goal_x, goal_y].map(|cell| cell.trim().parse())
        else {
            return Err(locate(Error::new("expected whole numbers for the size, the start and the goal")));
        };
        let (name, terrain) = match &found {
            Some(found) => found,
            None => found.insert((map, find(map)?)),
        };
        Error::unless(*name == map, "expected the same map on every line").map_err(locate)?;
        let (wide, high) = (terrain.letters.width(), terrain.letters.height());
        Error::unless(
            (width, height) == (wide, high),
            format_args!("this is for {width} x {height} tiles, but the map has {wide} x {high}"),
        )
        .map_err(locate)?;
        let ends = [Tile::new(x, y), Tile::new(goal_x, goal_y)];
        ends.into_iter().try_for_each(|tile| terrain.expect_free(tile)).map_err(locate)?;
        problems.push(ends);
    }
    found.map(|(_, terrain)| (terrain, problems)).ok_or_else(|| Error::new("the scenario has no problems"))
}

impl Terrain {
    pub fn read(width: usize, height: usize, rows: &[Excerpt<'_>]) -> Result<Self> {
        let mut letters = Grid::filled(width, height, Edges::Bounded, b'@')?;
        Error::unless(rows.len() == height, format_args!("expected {height} rows, found {}", rows.len()))?;
        for (y, row) in (0..).zip(rows) {
            let is_odd = |&(_, letter): &(usize, char)| !FREE.contains(letter) && !WALLS.contains(letter);
            if let Some((at, odd)) = row.text.char_indices().find(is_odd) {
                let wanted = format!("one of `{FREE}` (free) or `{WALLS}` (a wall)");
                return Err(row.part(&row.text[at..]).locate(Error::expected("a tile", wanted, odd)));
            }
            let found = row.text.len();
            Error::unless(found == width, format_args!("expected {width} tiles, found {found}"))
                .map_err(|error| row.locate(error))?;
            (0..).zip(row.text.bytes()).for_each(|(x, letter)| letters[Tile::new(x, y)] = letter);
        }
        Self::of(letters)
    }

    pub fn of(letters: Grid<u8>) -> Result<Self> {
        let with = |wanted: &str| -> Vec<Tile> {
            letters.tiles().filter(|&tile| wanted.as_bytes().contains(&letters[tile])).collect()
        };
        let free = with(FREE);
        let starts = with("s");
        let goals = with("g");
        Error::unless(!free.is_empty(), "the map has no free tile").map(|()| Self {
            letters,
            free,
            starts,
            goals,
        })
    }

    pub fn is_free(&self, tile: Tile) -> bool {
        self.letters.get(tile).is_some_and(|letter| FREE.as_bytes().contains(letter))
    }

    pub fn expect_free(&self, tile: Tile) -> Result<()> {
        Error::unless(self.is_free(tile), format_args!("the place {tile} is not a free tile"))
    }

    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..self.letters.width()).map(|x| char::from(self.letters[Tile::new(x, y)])).collect();
        (0..self.letters.height()).map(row).collect()
    }
}
