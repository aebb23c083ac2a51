//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const WALL: Look = Look::WALL.drawn("██", Palette::Neon).shaded(Palette::Neon);
pub const PELLET: Look = Look::new("pellet", "· ", Palette::Paint).with(Texture::Backdrop).in_colour("• ");
pub const PILL: Look = Look::new("pill", "● ", Palette::Paint).with(Texture::Detail).in_colour("◆ ");
/// Facing north, east, south and west.
pub const PACMAN: [Look; 4] = [
    pacman("●v", &["▟▖▗▙", "▜██▛"]),
    pacman("●<", &["▟█▛▘", "▜█▙▖"]),
    pacman("●^", &["▟██▙", "▜▘▝▛"]),
    pacman(">●", &["▝▜█▙", "▗▟█▛"]),
];
pub const GHOSTS: [Look; 4] = [
    ghost("1 ", Palette::First),
    ghost("2 ", Palette::Fourth),
    ghost("3 ", Palette::Fifth),
    ghost("4 ", Palette::Sixth),
];
pub const SCARED_GHOST: Look = ghost("w ", Palette::Water).named("scared ghost");
pub const ROUTE: Look = Look::new("its way to its target", "∘ ", Palette::Accent).shaded(Palette::Belief);
pub const DEFENDED: Look = Look::new("defended spot", "x ", Palette::Bad);

const fn pacman(glyph: &'static str, large: &'static [&'static str; 2]) -> Look {
    Look::new("Pacman", "@ ", Palette::Third).in_colour(glyph).when_large(large)
}

const fn ghost(glyph: &'static str, palette: Palette) -> Look {
    Look::new("ghost", glyph, palette).in_colour("Ω ").when_large(&["▟__▙", "▛▜▛▜"])
}

pub fn all() -> Vec<Look> {
    [&[WALL, PELLET, PILL][..], &PACMAN, &GHOSTS, &[SCARED_GHOST, ROUTE, DEFENDED]].concat()
}
