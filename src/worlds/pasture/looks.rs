//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const GRASS: Look = Look::new("grass", ", ", Palette::Plant).with(Texture::Terrain);
pub const SHORT_GRASS: Look = Look::new("short grass", ". ", Palette::Plant).with(Texture::Terrain);
pub const ROCK: Look = Look::WALL.named("rock");
pub const FENCE: Look = Look::new("fence", "++", Palette::Faint).with(Texture::Barrier);
pub const PEN: Look = Look::new("pen", "░░", Palette::Faint).with(Texture::Paving);
pub const GUARD_POINT: Look = Look::new("guard point", "X ", Palette::Accent);
pub const DOG: Look = Look::new("dog", "D ", Palette::Highlight);
pub const SHEPHERD: Look = Look::new("shepherd", "S ", Palette::Highlight);
pub const SHEEP: Look = Look::new("sheep", "o ", Palette::Bold);
pub const RUNNING_SHEEP: Look = Look::new("running sheep", "O ", Palette::Threat);

pub fn all() -> Vec<Look> {
    vec![GRASS, SHORT_GRASS, ROCK, FENCE, PEN, GUARD_POINT, DOG, SHEPHERD, SHEEP, RUNNING_SHEEP]
}
