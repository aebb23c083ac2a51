//! Who stands on which tile, so that looking costs the same in a city of any size.

use hashbrown::HashMap;

use crate::engine::Tile;

#[derive(Clone, Debug)]
pub struct Crowd {
    width: usize,
    /// A bit for each tile. Most tiles in view are empty, and this says so faster than the map.
    taken: Vec<u64>,
    last: HashMap<Tile, usize>,
    /// For each walker, the one before it on the same tile.
    before: Vec<Option<usize>>,
}

impl Crowd {
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width,
            taken: vec![0; (width * height).div_ceil(64)],
            last: HashMap::new(),
            before: Vec::new(),
        }
    }

    /// The word that holds a tile's bit, and the bit. Off the map it is some other tile's, or none.
    #[inline]
    fn place(&self, tile: Tile) -> (usize, u64) {
        let index = (tile.y as usize).wrapping_mul(self.width).wrapping_add(tile.x as usize);
        (index / 64, 1 << (index % 64))
    }

    /// Someone who is not in the city has no tile.
    pub fn count(&mut self, tiles: impl Iterator<Item = Option<Tile>>) {
        self.taken.fill(0);
        self.last.clear();
        self.before.clear();
        for (walker, tile) in tiles.enumerate() {
            let Some(tile) = tile else {
                self.before.push(None);
                continue;
            };
            let (word, bit) = self.place(tile);
            self.taken.get_mut(word).into_iter().for_each(|word| *word |= bit);
            self.before.push(self.last.insert(tile, walker));
        }
    }

    #[inline]
    pub fn on(&self, tile: Tile) -> impl Iterator<Item = usize> {
        let (word, bit) = self.place(tile);
        let last = self.taken.get(word).filter(|&word| word & bit != 0).and_then(|_| self.last.get(&tile));
        std::iter::successors(last.copied(), |&walker| self.before[walker])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.taken) + 48 * self.before.len()
    }
}
