//! A maze's tiles and what follows from them: distances, the optimum, and look-alike tiles.

use std::collections::{BTreeMap, VecDeque};

use super::cell::Cell;
use crate::engine::{Compass, Grid, Tile};

const UNREACHABLE: u32 = u32::MAX;

#[derive(Debug)]
pub struct Layout {
    pub cells: Grid<Cell>,
    /// The fewest steps from each tile to food.
    distance: Grid<u32>,
    /// Where episodes start: the free tiles that lead to food, or all of them while none does.
    pub starts: Vec<Tile>,
    /// The mean of the fewest steps from a start.
    pub optimum: Option<f64>,
    /// The fewest steps from the furthest start.
    pub longest: u32,
    /// The number of free tiles that lead to no food.
    pub cut_off: usize,
    /// The number of different things that the animat can see from a start.
    pub views: usize,
    /// Starts that look alike and have no best move in common, so that only memory can serve.
    pub confusable: usize,
}

impl Layout {
    pub fn new(cells: Grid<Cell>) -> Self {
        let distance = distances(&cells);
        let free = || cells.tiles().filter(|&tile| cells[tile] == Cell::Empty);
        let reaching: Vec<Tile> = free().filter(|&tile| distance[tile] != UNREACHABLE).collect();
        let steps = || reaching.iter().map(|&tile| distance[tile]);
        let optimum =
            (!reaching.is_empty()).then(|| steps().map(f64::from).sum::<f64>() / reaching.len() as f64);
        let longest = steps().max().unwrap_or(0);
        let cut_off = free().count() - reaching.len();
        let starts = if reaching.is_empty() { free().collect() } else { reaching };
        let mut layout = Self { cells, distance, starts, optimum, longest, cut_off, views: 0, confusable: 0 };
        layout.find_look_alikes();
        layout
    }

    /// Past the edge of a bounded maze the animat sees rock.
    #[inline]
    pub fn view(&self, tile: Tile) -> [Cell; 8] {
        Compass::ALL.map(|way| self.cells.beside(tile, way).map_or(Cell::Rock, |near| self.cells[near]))
    }

    pub fn distance(&self, tile: Tile) -> Option<u32> {
        self.distance.get(tile).copied().filter(|&steps| steps != UNREACHABLE)
    }

    /// The food that a shortest way from a tile leads to.
    pub fn nearest_food(&self, from: Tile) -> Option<Tile> {
        let nearer = |&tile: &Tile| {
            let mut neighbours = Compass::ALL.into_iter().filter_map(|way| self.cells.beside(tile, way));
            neighbours.find(|&near| self.distance[near] < self.distance[tile])
        };
        std::iter::successors(self.distance(from).map(|_| from), nearer).last()
    }

    pub fn is_free(&self, tile: Tile) -> bool {
        self.cells.get(tile) == Some(&Cell::Empty)
    }

    /// A bit for each move that begins a shortest way.
    fn best_moves(&self, tile: Tile) -> u8 {
        let closer = |way: &Compass| {
            self.cells.beside(tile, *way).is_some_and(|n| self.distance[n] < self.distance[tile])
        };
        Compass::ALL.into_iter().filter(closer).fold(0, |moves, way| moves | 1 << way as u8)
    }

    fn find_look_alikes(&mut self) {
        let mut views: BTreeMap<u64, (usize, u8)> = BTreeMap::new();
        for &tile in &self.starts {
            let view = u64::from_le_bytes(self.view(tile).map(|cell| cell as u8));
            let (count, common) = views.entry(view).or_insert((0, u8::MAX));
            *count += 1;
            *common &= self.best_moves(tile);
        }
        self.views = views.len();
        if self.optimum.is_some() {
            self.confusable = views.values().filter(|(_, common)| *common == 0).map(|(count, _)| count).sum();
        }
    }

    pub fn rows(&self) -> Vec<String> {
        let row = |y| (0..self.cells.width()).map(|x| self.cells[Tile::new(x, y)].letter()).collect();
        (0..self.cells.height()).map(row).collect()
    }

    pub fn bytes(&self) -> usize {
        (self.cells.width() * self.cells.height()) as usize * 5 + size_of_val(&*self.starts)
    }
}

/// A breadth-first search outward from all the food at once.
fn distances(cells: &Grid<Cell>) -> Grid<u32> {
    let mut distance = cells.map(|cell| if cell.is_food() { 0 } else { UNREACHABLE });
    let mut frontier: VecDeque<Tile> = cells.tiles().filter(|&tile| cells[tile].is_food()).collect();
    while let Some(tile) = frontier.pop_front() {
        for near in Compass::ALL.into_iter().filter_map(|way| cells.beside(tile, way)) {
            if cells[near] == Cell::Empty && distance[near] == UNREACHABLE {
                distance[near] = distance[tile] + 1;
                frontier.push_back(near);
            }
        }
    }
    distance
}
