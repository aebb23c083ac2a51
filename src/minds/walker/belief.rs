//! An occupancy map, kept by Dempster's rule of combination (Jaafar 2009, 4.4.1).

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use crate::engine::{Error, Point, Result, SeenTile, Tile, route};

/// The mass that one sighting gives to what it saw. The rest is ignorance.
const TRUST: f32 = 0.8;
/// The share of its masses that a tile keeps when it is seen again, so that no belief is beyond doubt.
const KEPT: f32 = 0.99;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Mass {
    empty: f32,
    full: f32,
}

impl Mass {
    fn is_wall(self) -> bool {
        self.full > self.empty
    }

    fn with(self, other: Self) -> Self {
        let own_doubt = 1.0 - self.empty - self.full;
        let other_doubt = 1.0 - other.empty - other.full;
        let agreement = 1.0 - self.empty * other.full - self.full * other.empty;
        let joined = |own: f32, other: f32| (own * other + own * other_doubt + own_doubt * other) / agreement;
        Self { empty: joined(self.empty, other.empty), full: joined(self.full, other.full) }
    }
}

/// A tile's x and y, and its masses for empty and for full.
type Row = (i32, i32, f32, f32);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(into = "Vec<Row>", try_from = "Vec<Row>")]
pub struct Belief(HashMap<Tile, Mass>);

impl From<Belief> for Vec<Row> {
    fn from(belief: Belief) -> Self {
        let mut rows: Self = belief.0.iter().map(|(at, mass)| (at.x, at.y, mass.empty, mass.full)).collect();
        rows.sort_unstable_by_key(|&(x, y, ..)| (y, x));
        rows
    }
}

impl TryFrom<Vec<Row>> for Belief {
    type Error = Error;

    fn try_from(rows: Vec<Row>) -> Result<Self> {
        let entry = |(x, y, empty, full): Row| {
            let is_sound = empty >= 0.0 && full >= 0.0 && empty + full <= 1.0;
            Error::unless(
                is_sound && super::is_near_a_map(Tile::new(x, y).into()),
                "a belief is out of range",
            )
            .map(|()| (Tile::new(x, y), Mass { empty, full }))
        };
        rows.into_iter().map(entry).collect::<Result<_>>().map(Self)
    }
}

impl Belief {
    /// Returns whether any tile has become a wall, or ceased to be one.
    pub fn absorb(&mut self, tiles: &[SeenTile]) -> bool {
        let mut has_changed = false;
        for seen in tiles {
            let mass = self.0.entry(seen.tile).or_default();
            let full = if seen.blocked { TRUST } else { 0.0 };
            let was_wall = mass.is_wall();
            *mass = Mass { empty: KEPT * mass.empty, full: KEPT * mass.full }
                .with(Mass { empty: TRUST - full, full });
            has_changed |= was_wall != mass.is_wall();
        }
        has_changed
    }

    pub fn is_wall(&self, tile: Tile) -> bool {
        self.0.get(&tile).is_some_and(|mass| mass.is_wall())
    }

    /// An unseen tile is neither this nor a wall.
    pub fn is_empty(&self, tile: Tile) -> bool {
        self.0.get(&tile).is_some_and(|mass| mass.empty > mass.full)
    }

    /// Whether no known wall lies on a line, or within `margin` to either side of its far end.
    pub fn is_clear(&self, from: Point, to: Point, margin: f32) -> bool {
        let side = (to - from).unit().across() * margin;
        [to, to + side, to - side].into_iter().take(if margin > 0.0 { 3 } else { 1 }).all(|to| {
            let length = (to - from).length();
            route::reach(from, (to - from).unit(), length, |tile| !self.is_wall(tile)) >= length
        })
    }

    /// In no fixed order.
    pub fn walls(&self) -> impl Iterator<Item = Tile> {
        self.0.iter().filter(|(_, mass)| mass.is_wall()).map(|(&tile, _)| tile)
    }

    /// In no fixed order.
    pub fn free_tiles(&self) -> impl Iterator<Item = Tile> {
        self.0.keys().copied().filter(|&tile| self.is_empty(tile))
    }

    /// Those within so many tiles across and down, row by row.
    pub fn walls_near(&self, tile: Tile, range: i32) -> impl Iterator<Item = Tile> {
        let row = move |y| (-range..=range).map(move |x| Tile::new(tile.x + x, tile.y + y));
        (-range..=range).flat_map(row).filter(|&tile| self.is_wall(tile))
    }

    /// The corners of a box around two tiles and every known wall, with room to walk round them.
    pub fn bounds(&self, a: Tile, b: Tile) -> (Tile, Tile) {
        let (low, high) = self.walls().chain([b]).fold((a, a), |(low, high), at| {
            (Tile::new(low.x.min(at.x), low.y.min(at.y)), Tile::new(high.x.max(at.x), high.y.max(at.y)))
        });
        (Tile::new(low.x - 3, low.y - 3), Tile::new(high.x + 3, high.y + 3))
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(Tile, Mass)>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dempsters_rule_as_worked_by_hand() {
        // The conflict is 0.6 x 0.8, so the masses 0.12 and 0.08 + 0.02 + 0.24 are divided by 0.52.
        let joined = Mass { empty: 0.6, full: 0.1 }.with(Mass { empty: 0.0, full: 0.8 });
        assert!((joined.empty - 0.12 / 0.52).abs() < 1e-6 && (joined.full - 0.34 / 0.52).abs() < 1e-6);
    }

    #[test]
    fn one_misreading_does_not_undo_many_sightings_but_a_few_do() {
        let mut belief = Belief::default();
        let tile = Tile::new(1, 1);
        let mut see = |blocked| belief.absorb(&[SeenTile { tile, blocked }]);
        assert!((0..1000).all(|_| !see(false)) && !see(true));
        assert!((0..3).any(|_| see(true)));
    }
}
