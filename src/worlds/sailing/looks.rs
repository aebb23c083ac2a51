//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const SKY: Look = Look::area("", "  ", Palette::Sky);
pub const DIVIDER: Look = Look::area("", "│ ", Palette::Paper);
pub const HELMSMAN: Look = Look::AGENT.named("helmsman");
pub const HULL: Look = Look::area("hull", "██", Palette::Wood);
pub const SAIL: Look = Look::area("sail", "▒▒", Palette::Paint);

pub const RUDDER: Look = Look::area("rudder", "▓▓", Palette::Sixth);
pub const COURSE: Look = Look::new("course to hold", ". ", Palette::Highlight);
pub const WIND: Look = Look::new("wind", "› ", Palette::Good);
pub const WAVE: Look = Look::new("wave", "~~", Palette::Water).with(Texture::Detail);

pub fn all() -> Vec<Look> {
    vec![HELMSMAN, HULL, SAIL, RUDDER, COURSE, WIND, WAVE]
}
