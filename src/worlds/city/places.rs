//! The places that a player can choose to go to.

use serde::{Deserialize, Serialize};

use super::ground::Ground;
use crate::engine::Tile;
use crate::objects::Objects;

pub const MOST_PLACES: usize = 64;
/// A city without objects has this many places, spread over the doors that are nearest to its middle.
const NAMED_DOORS: usize = 8;
const DOORS_CONSIDERED: usize = 32;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Place {
    pub name: String,
    /// Where a visitor stands.
    pub at: Tile,
}

/// The city's objects, or else some of its doors. There is always one, since every city has a door.
pub fn places(objects: &Objects, ground: &Ground) -> Vec<Place> {
    if !objects.list.is_empty() {
        let objects = objects.list.iter().take(MOST_PLACES);
        return objects.map(|object| Place { name: object.name.clone(), at: object.stand() }).collect();
    }
    let middle = Tile::new(ground.cells.width() / 2, ground.cells.height() / 2);
    let mut doors = ground.doors.clone();
    doors.sort_by_key(|door| door.steps_to(middle));
    doors.truncate(DOORS_CONSIDERED);
    doors.sort();
    let spread = doors.iter().step_by(doors.len().div_ceil(NAMED_DOORS).max(1));
    spread.zip('a'..).map(|(&at, letter)| Place { name: format!("door-{letter}"), at }).collect()
}
