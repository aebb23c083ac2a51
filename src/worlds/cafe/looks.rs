//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette};

pub const PATRON: Look = Look::AGENT.named("patron");
pub const SKIN: Look = Look::area("", "▒▒", Palette::Wood);
pub const COAT: Look = Look::area("", "░░", Palette::Sight);
pub const TABLE: Look = Look::area("table", "━━", Palette::Straw);
pub const GAZE: Look = Look::new("gaze", ". ", Palette::Accent);

/// Things are told apart by their colours, their shapes and their names.
pub const THINGS: [Look; 3] = [
    Look::area("", "██", Palette::First),
    Look::area("", "▓▓", Palette::Paint),
    Look::area("", "▄▄", Palette::Sixth),
];

pub fn all() -> Vec<Look> {
    vec![PATRON, TABLE, GAZE]
}
