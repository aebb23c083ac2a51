//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette};

pub const STAGE: Look = Look::area("", "  ", Palette::Floor);
pub const DIVIDER: Look = Look::area("", "│ ", Palette::Paper);
pub const JUGGLER: Look = Look::AGENT.named("juggler");
pub const HEAD: Look = Look::area("", "▒▒", Palette::Wood);
pub const BODY: Look = Look::area("", "░░", Palette::Sight);
pub const HAND: Look = Look::new("empty hand", "U ", Palette::Paint);
pub const BALL: Look = Look::new("ball", "● ", Palette::Sixth);
pub const BALL_FILL: Look = Look::area("", "  ", Palette::Sixth);
pub const PATH: Look = Look::new("real flight", ". ", Palette::Faint);
pub const LANDING: Look = Look::new("where it will land", "x ", Palette::Bad);
pub const COACHS_BALL: Look = Look::new("the coach's throw", "○ ", Palette::Accent).or_ascii("o ");
pub const FORECAST: Look = Look::new("foreseen flight", "+ ", Palette::Accent);
pub const GUESS: Look = Look::new("first guess", "? ", Palette::Accent);
pub const FORESEEN_LANDING: Look = Look::new("foreseen landing", "▼ ", Palette::Accent);
/// As it turns.
pub const CLUB: [Look; 4] = [club("| "), club("/ "), club("- "), club("\\ ")];

const fn club(glyph: &'static str) -> Look {
    Look::new("club", glyph, Palette::Highlight)
}

pub fn all() -> Vec<Look> {
    [&[JUGGLER, HAND, BALL, PATH, LANDING, COACHS_BALL, FORECAST, GUESS, FORESEEN_LANDING][..], &CLUB]
        .concat()
}
