//! Where a body is: part of the way from the middle of one tile to that of the next.

use std::collections::VecDeque;

use crate::engine::{Compass, Point, Tile};

/// Lengths and speeds are whole numbers, with this many to a tile.
pub const TILE: u32 = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Track {
    /// The last tile whose middle it has reached.
    pub from: Tile,
    /// How far it has gone with the first of `steps`.
    pub gone: u32,
    pub steps: VecDeque<Compass>,
    /// The direction of its last step.
    pub came: Compass,
}

impl Track {
    pub fn at(from: Tile) -> Self {
        Self { from, gone: 0, steps: VecDeque::new(), came: Compass::South }
    }

    pub fn heading(&self) -> Compass {
        self.steps.front().copied().unwrap_or(self.came)
    }

    pub fn next(&self) -> Tile {
        self.from.toward(self.heading())
    }

    /// The tile that it stands on.
    pub fn on(&self) -> Tile {
        if 2 * self.gone < TILE { self.from } else { self.next() }
    }

    /// The middle between two tiles belongs to the one ahead, so it is drawn a hair further on.
    pub fn position(&self) -> Point {
        let hair = if 2 * self.gone == TILE { 1.0 / 128.0 } else { 0.0 };
        let (x, y) = self.heading().offset();
        self.from.centre() + Point::new(x as f32, y as f32) * (self.gone as f32 / TILE as f32 + hair)
    }

    /// Each tile to come, with the step that enters it.
    pub fn ahead(&self) -> impl Iterator<Item = (Tile, Compass)> + Clone {
        self.steps.iter().scan(self.from, |at, &way| {
            *at = at.toward(way);
            Some((*at, way))
        })
    }

    /// Goes on, but not past the middle of the next tile. Returns how far it went.
    pub fn advance(&mut self, most: u32) -> u32 {
        let Some(&way) = self.steps.front() else { return 0 };
        let went = most.min(TILE - self.gone);
        self.gone += went;
        if self.gone == TILE {
            self.from = self.next();
            self.gone = 0;
            self.came = way;
            self.steps.pop_front();
        }
        went
    }

    /// Forgets the steps that it has not begun.
    pub fn drop_plans(&mut self) {
        self.steps.truncate((self.gone > 0).into());
    }
}
