//! A square view ahead of an agent, with the occlusion of Minigrid (Chevalier-Boisvert and others 2023).
//!
//! The agent is in the middle of the nearest row. Sight spreads row by row from there: from each clear tile in
//! sight to its sides, and to the three tiles ahead of it.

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

    /// The tile of each cell, unless it is hidden.
    pub fn cells(self, viewer: Viewer<'_>) -> impl Iterator<Item = Option<Tile>> {
        let side = self.side;
        let facing = viewer.actor().facing;
        let tile = move |row: usize, column: usize| {
            viewer.at.moved(facing, row as i32).moved(facing.right(), column as i32 - side as i32 / 2)
        };
        let is_clear = |tile: Tile| {
            tile == viewer.at
                || viewer.board.things(tile).is_some_and(|it| !it.overlaps(viewer.board.game.opaque))
        };
        let mut seen = [[false; WIDEST]; WIDEST + 1];
        seen[0][side / 2] = true;
        for row in 0..side {
            let rightwards = (0..side - 1).map(|column| (column, column + 1));
            let leftwards = (1..side).rev().map(|column| (column, column - 1));
            for (column, next) in rightwards.chain(leftwards) {
                if seen[row][column] && is_clear(tile(row, column)) {
                    seen[row][next] = true;
                    seen[row + 1][next] = true;
                    seen[row + 1][column] = true;
                }
            }
        }
        (0..side)
            .flat_map(move |row| (0..side).map(move |column| seen[row][column].then(|| tile(row, column))))
    }

    /// The agent's own cell shows what it carries.
    pub fn read(self, viewer: Viewer<'_>, readings: &mut Vec<Reading>) {
        let Viewer { board, looks, agent, at } = viewer;
        let carried =
            board.game.properties.portable.iter().filter(|thing| viewer.actor().carried[thing.0] > 0);
        let carried = looks.of_things(board.game, carried.collect());
        readings.extend(self.cells(viewer).map(|cell| {
            Reading::Symbol(match cell {
                None => looks.unseen(),
                Some(tile) if tile == at => carried,
                Some(tile) => looks.of_tile(board, tile, agent),
            } as u16)
        }));
    }
}
