//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const DIVIDER: Look = Look::WALL.drawn("▒▒", Palette::Faint);
pub const HELMSMAN: Look = Look::AGENT.named("helmsman");
pub const HULL: Look = Look::new("hull", "█ ", Palette::Plain);
pub const SAIL: Look = Look::new("sail", "▒ ", Palette::Accent);
pub const SPAR: Look = Look::new("mast or tiller", "│ ", Palette::Bold);
pub const COURSE: Look = Look::FLOOR.named("course to hold");
pub const WIND: Look = Look::new("wind", "› ", Palette::Good);
pub const WAVE: Look = Look::new("wave", "~~", Palette::Water).with(Texture::Detail);

pub fn all() -> Vec<Look> {
    vec![DIVIDER, HELMSMAN, HULL, SAIL, SPAR, COURSE, WIND, WAVE]
}
