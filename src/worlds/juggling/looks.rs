//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette};

pub const DIVIDER: Look = Look::WALL.drawn("▒▒", Palette::Faint);
pub const JUGGLER: Look = Look::AGENT.named("juggler, from above");
pub const HEAD: Look = Look::new("juggler, from behind", "o ", Palette::Bold);
pub const BACK: Look = Look::new("juggler, from behind", "│ ", Palette::Bold);
pub const HAND: Look = Look::new("empty hand", "U ", Palette::Highlight);
pub const BALL: Look = Look::new("ball", "● ", Palette::Goal);
pub const PATH: Look = Look::FLOOR.named("real path");
pub const LANDING: Look = Look::new("real landing", "x ", Palette::Bad);
pub const COACHS_BALL: Look = Look::SENSED.named("the coach's throw");
/// As it turns.
pub const CLUB: [Look; 4] = [club("| "), club("/ "), club("- "), club("\\ ")];

const fn club(glyph: &'static str) -> Look {
    Look::new("club", glyph, Palette::Goal)
}

pub fn all() -> Vec<Look> {
    [&[DIVIDER, JUGGLER, HEAD, BACK, HAND, BALL, PATH, LANDING, COACHS_BALL][..], &CLUB].concat()
}
