//! Who stands on which tile, so that looking costs the same in a city of any size.

use hashbrown::HashMap;

use crate::engine::Tile;

#[derive(Clone, Debug, Default)]
pub struct Crowd {
    last: HashMap<Tile, usize>,
    /// For each walker, the one before it on the same tile.
    before: Vec<Option<usize>>,
}

impl Crowd {
    pub fn count(&mut self, tiles: impl Iterator<Item = Tile>) {
        self.last.clear();
        self.before.clear();
        self.before.extend(tiles.enumerate().map(|(walker, tile)| self.last.insert(tile, walker)));
    }

    #[inline]
    pub fn on(&self, tile: Tile) -> impl Iterator<Item = usize> {
        std::iter::successors(self.last.get(&tile).copied(), |&walker| self.before[walker])
    }
}
