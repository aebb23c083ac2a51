//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette};

pub const EMPTY: Look = Look::FLOOR.named("empty");
pub const ROCK: Look = Look::WALL.named("rock");
pub const FOOD: Look = Look::new("food", "F ", Palette::Goal);
pub const ROCK2: Look = Look::WALL.named("rock2").drawn("▒▒", Palette::Faint).on(Palette::Stone);
pub const FOOD2: Look = Look::new("food2", "G ", Palette::Goal);
pub const ANIMAT: Look = Look::AGENT.named("animat");
pub const SENSED: Look = Look::SENSED.named("what it senses now");

pub fn all() -> Vec<Look> {
    vec![EMPTY, ROCK, FOOD, ROCK2, FOOD2, ANIMAT, SENSED]
}
