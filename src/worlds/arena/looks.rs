//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const FLOOR: Look = Look::FLOOR;
pub const WALL: Look = Look::WALL;
pub const WATER: Look = Look::new("water", "~~", Palette::Water).with(Texture::Terrain);
pub const WALKER: Look = Look::AGENT.named("walker");
pub const GOAL: Look = Look::new("goal", "★ ", Palette::Goal).or_ascii("F ");
pub const SEEN: Look = Look::SENSED.named("in sight");

pub fn all() -> Vec<Look> {
    vec![FLOOR, WALL, WATER, WALKER, GOAL, SEEN]
}
