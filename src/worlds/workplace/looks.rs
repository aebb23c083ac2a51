//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const FLOOR: Look = Look::FLOOR;
pub const WALL: Look = Look::WALL;
pub const MARKING: Look =
    Look::new("marked floor", "==", Palette::Warning).with(Texture::Paving).in_colour("╱╱");
pub const FENCED_OFF: Look = Look::new("fenced off", "░░", Palette::Faint).with(Texture::Paving);
pub const LEARNER: Look = Look::AGENT.named("learner");
pub const CREW: Look = Look::new("crew", "p ", Palette::Fourth).in_colour("☻ ");
pub const OBJECT: Look = Look::new("thing to use", "□ ", Palette::Wood);
pub const BENCH: Look = Look::area("", "  ", Palette::Earth);
pub const TASK: Look = Look::new("its next step", ". ", Palette::Accent);
pub const HIGHLIGHTED: Look = Look::new("highlighted object", "! ", Palette::Highlight);

pub fn all() -> Vec<Look> {
    vec![FLOOR, WALL, MARKING, FENCED_OFF, LEARNER, CREW, OBJECT, HIGHLIGHTED, TASK]
}
