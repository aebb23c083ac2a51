//! The `.map` and `.scen` files of the Moving AI benchmarks (Sturtevant 2012).

use std::collections::BTreeSet;

use super::terrain::Terrain;
use crate::engine::{Error, Excerpt, Result, Tile};

/// Of the problems that are skipped, this many get a warning each.
const MOST_TOLD: usize = 5;

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
}

/// The value on the first line, if that has this key and one value.
fn opening<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    match lines(text).take(1).flat_map(str::split_whitespace).take(3).collect::<Vec<_>>()[..] {
        [first, value] if first == key => Some(value),
        _ => None,
    }
}

pub fn is_map(text: &str) -> bool {
    opening(text, "type").is_some_and(|kind| !kind.contains([',', ';', '|']))
}

pub fn is_scenario(text: &str) -> bool {
    opening(text, "version").is_some_and(|version| version.parse::<f32>().is_ok())
}

/// The capitals that stand for kinds of ground in a weighted map. A few in a map that has dots are slips.
fn kinds_of_ground(rows: &[&str]) -> BTreeSet<char> {
    let letters = || rows.iter().flat_map(|row| row.chars());
    let kinds = || letters().filter(|&letter| letter.is_ascii_uppercase() && !Terrain::knows(letter));
    let is_weighted = 10 * kinds().count() >= letters().filter(|&letter| letter == '.').count();
    kinds().filter(|_| is_weighted).collect()
}

pub fn read_map(text: &str, warnings: &mut Vec<Error>) -> Result<Terrain> {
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
    let rows: Vec<&str> = lines.collect();
    let ground = kinds_of_ground(&rows);
    if !ground.is_empty() {
        let letters: String = ground.iter().collect();
        let said =
            format!("this is a weighted map, and the walker knows no costs: `{letters}` are all open ground");
        warnings.push(Error::new(said));
    }
    Terrain::read(width, height, &rows.into_iter().map(|row| whole.part(row)).collect::<Vec<_>>(), &ground)
}

struct Problem<'a> {
    map: &'a str,
    size: (usize, usize),
    ends: [Tile; 2],
}

impl<'a> Problem<'a> {
    /// The name of the map may hold spaces, so the numbers are counted from the end.
    fn read(line: &'a str) -> Result<Self> {
        let wrong = || Error::new("expected nine cells: bucket, map, its size, a start, a goal and a length");
        let mut rest = line.split_once(char::is_whitespace).ok_or_else(wrong)?.1;
        let mut cells = [""; 7];
        for cell in cells.iter_mut().rev() {
            (rest, *cell) = rest.trim().rsplit_once(char::is_whitespace).ok_or_else(wrong)?;
        }
        let [width, height, ends @ .., _] = cells;
        let (Ok(width), Ok(height), [Ok(x), Ok(y), Ok(goal_x), Ok(goal_y)]) =
            (width.parse(), height.parse(), ends.map(str::parse))
        else {
            return Err(Error::new("expected whole numbers for the size, the start and the goal"));
        };
        Ok(Self {
            map: rest.trim(),
            size: (width, height),
            ends: [Tile::new(x, y), Tile::new(goal_x, goal_y)],
        })
    }
}

/// The map of a scenario, at the size that the scenario states.
fn at_stated_size(
    terrain: Terrain,
    (width, height): (usize, usize),
    warnings: &mut Vec<Error>,
) -> Result<Terrain> {
    let own = (terrain.letters.width() as usize, terrain.letters.height() as usize);
    if own == (width, height) {
        return Ok(terrain);
    }
    let scaled = terrain.scaled(width, height)?;
    warnings.push(Error::new(format!(
        "the map has {} x {} tiles, and is scaled to {width} x {height}",
        own.0, own.1
    )));
    Ok(scaled)
}

/// A scenario's map, which `find` gives by name, and those of its starts and goals that a way joins.
pub fn read_scenario(
    text: &str,
    find: impl FnOnce(&str) -> Result<Terrain>,
    warnings: &mut Vec<Error>,
) -> Result<(Terrain, Vec<[Tile; 2]>)> {
    let locate = |line: &str, error: Error| Excerpt::new(text).part(line).locate(error);
    let lines = || lines(text).skip(1);
    let line = lines().next().ok_or_else(|| Error::new("the scenario has no problems"))?;
    let first = Problem::read(line).map_err(|error| locate(line, error))?;
    let terrain = find(first.map).and_then(|terrain| at_stated_size(terrain, first.size, warnings));
    let terrain = terrain.map_err(|error| locate(line, error))?;
    let regions = terrain.regions()?;
    let mut problems = Vec::new();
    let mut skipped = 0;
    for line in lines() {
        let Problem { map, size, ends } = Problem::read(line).map_err(|error| locate(line, error))?;
        Error::unless(
            (map, size) == (first.map, first.size),
            "expected the same map, at one size, on every line",
        )
        .map_err(|error| locate(line, error))?;
        let [start, goal] = ends;
        let possible = ends.into_iter().try_for_each(|tile| terrain.expect_free(tile)).and_then(|()| {
            Error::unless(
                regions[start] == regions[goal],
                format_args!("no way leads from {start} to {goal}"),
            )
        });
        let Err(error) = possible else {
            problems.push(ends);
            continue;
        };
        skipped += 1;
        if skipped <= MOST_TOLD {
            warnings.push(locate(line, error.followed_by(", so this problem is skipped")));
        }
    }
    if skipped > MOST_TOLD {
        warnings.push(Error::new(format!("{skipped} problems are skipped in all")));
    }
    Error::unless(!problems.is_empty(), format_args!("none of its problems is possible on `{}`", first.map))?;
    Ok((terrain, problems))
}
