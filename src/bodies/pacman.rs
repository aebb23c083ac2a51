//! The bodies of Pacman and of a ghost.

use super::high_level;
use super::typed::senses;
use crate::engine::{Compass, Sense};

/// No distance is judged beyond this many steps, nor room beyond this many tiles.
pub const FURTHEST: u32 = 60;
/// The side of the largest board.
const WIDEST: f32 = 256.0;

pub fn distance(name: impl Into<String>) -> Sense {
    Sense::number(name, 0.0, FURTHEST as f32).or_absent()
}

/// Its symbols are in the order of [`Compass::STRAIGHT`].
pub fn heading(name: &str) -> Sense {
    Sense::among(name, Compass::STRAIGHT.map(Compass::name))
}

senses! {
    pub struct Exit(way: Compass) {
        is_open: bool = Sense::flag(format!("{}.open", way.name()));
    }
}

senses! {
    /// What Pacman judges of one way. All are absent where it is a wall.
    pub struct Survey(way: Compass) {
        ghost: Option<f32> = distance(format!("{}.ghost", way.name()));
        /// The tiles that he would reach before any ghost could.
        room: Option<f32> = distance(format!("{}.room", way.name()));
        pellet: Option<f32> = distance(format!("{}.pellet", way.name()));
        pill: Option<f32> = distance(format!("{}.pill", way.name()));
        prey: Option<f32> = distance(format!("{}.prey", way.name()));
    }
}

senses! {
    /// What a ghost steers by. Places are offsets from its own tile.
    pub struct Chase() {
        is_scared: bool = high_level(Sense::flag("scared"));
        heading: usize = heading("heading");
        pacman_heading: usize = heading("pacman.heading");
        pacman_x: f32 = Sense::number("pacman.x", -WIDEST, WIDEST);
        pacman_y: f32 = Sense::number("pacman.y", -WIDEST, WIDEST);
        corner_x: f32 = Sense::number("corner.x", -WIDEST, WIDEST);
        corner_y: f32 = Sense::number("corner.y", -WIDEST, WIDEST);
    }
}
