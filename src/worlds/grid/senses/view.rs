//! A square view ahead of an agent, with the occlusion of Minigrid (Chevalier-Boisvert and others 2023).
//!
//! The agent is in the middle of the nearest row. Sight spreads row by row from there: from each clear tile in
//! sight to its sides, and to the three tiles ahead of it.

use super::super::things::Things;
use super::Viewer;
use crate::engine::{Reading, Tile};

const WIDEST: usize = 15;

#[derive(Clone, Copy, Debug)]
pub struct View {
    side: usize,
}

impl View {
    pub const SIDES: &str = "an odd number from 3 to 15";

    pub fn new(side: usize) -> Option<Self> {
        (side % 2 == 1 && (3..=WIDEST).contains(&side)).then_some(Self { side })
    }

    /// Each cell as steps to the right and steps ahead, the nearest row first.
    pub fn offsets(self) -> impl Iterator<Item = (i32, i32)> {
        let side = self.side as i32;
        (0..side).flat_map(move |ahead| (-side / 2..=side / 2).map(move |right| (right, ahead)))
    }

    /// Visits each cell that is in sight, with its position among the [`offsets`](Self::offsets), its tile, and what
    /// lies there. Each tile is looked up once.
    #[inline]
    fn look(self, viewer: Viewer<'_>, mut visit: impl FnMut(usize, Tile, Option<Things>)) {
        let side = self.side;
        let facing = viewer.actor().facing;
        let right = Tile::default().toward(facing.right());
        let opaque = viewer.board.game.opaque;
        // A bit for each column of a row.
        let columns = (1u32 << side) - 1;
        let mut reached: u32 = 1 << (side / 2);
        for row in 0..side {
            let first = viewer.at.moved(facing, row as i32).moved(facing.right(), -(side as i32 / 2));
            let mut seen = 0;
            let mut ahead = 0;
            while reached != seen {
                let column = (reached ^ seen).trailing_zeros() as i32;
                let tile = Tile::new(first.x + right.x * column, first.y + right.y * column);
                let things = viewer.board.things(tile);
                visit(row * side + column as usize, tile, things);
                seen |= 1 << column;
                if tile == viewer.at || things.is_some_and(|things| !things.overlaps(opaque)) {
                    ahead |= (0b111 << column >> 1) & columns;
                    reached |= ahead;
                }
            }
            reached = ahead;
        }
    }

    pub fn tiles_in_sight(self, viewer: Viewer<'_>) -> Vec<Tile> {
        let mut cells = vec![None; self.side * self.side];
        self.look(viewer, |cell, tile, _| cells[cell] = Some(tile).filter(|&tile| tile != viewer.at));
        cells.into_iter().flatten().collect()
    }

    /// The agent's own cell shows what it carries.
    pub fn read(self, viewer: Viewer<'_>, readings: &mut Vec<Reading>) {
        let Viewer { board, looks, agent, at } = viewer;
        let carried =
            board.game.properties.portable.iter().filter(|thing| viewer.actor().carried[thing.0] > 0);
        let carried = looks.of_things(board.game, carried.collect());
        let first = readings.len();
        readings.resize(first + self.side * self.side, Reading::Symbol(looks.unseen() as u16));
        self.look(viewer, |cell, tile, things| {
            let symbol = if tile == at { carried } else { looks.of_tile_with(board, tile, things, agent) };
            readings[first + cell] = Reading::Symbol(symbol as u16);
        });
    }
}
