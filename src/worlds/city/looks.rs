//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const SIDEWALK: Look = Look::FLOOR.named("sidewalk");
pub const CROSSING: Look = Look::new("crossing", "==", Palette::Plain).with(Texture::Paving);
pub const LAWN: Look = Look::new("lawn", ", ", Palette::Plant).with(Texture::Terrain);
pub const RED_LIGHT: Look = Look::new("red light for walkers", "R ", Palette::Threat).with(Texture::Detail);
pub const GREEN_LIGHT: Look = Look::new("green light for walkers", "G ", Palette::Goal).with(Texture::Detail);
pub const AVATAR: Look = Look::AGENT.named("avatar");
pub const VEHICLE: Look = Look::new("vehicle", "■ ", Palette::Bold);
pub const PEDESTRIAN: Look = Look::new("pedestrian", "p ", Palette::Bold);
pub const CITIZEN: Look = Look::new("citizen", "c ", Palette::Person);
pub const OBJECT: Look = Look::new("object", "□ ", Palette::Plain);
pub const ERRAND: Look = Look::new("errand", "! ", Palette::Highlight);
pub const SEEN: Look = Look::SENSED.named("in sight, or on its route");
const SOLID: Look = Look::WALL.named("wall or building, from low to high");
pub const BUILT: [Look; 5] = [built("▂▂"), built("▄▄"), built("▆▆"), built("▒▒"), built("██")];
pub const RAISED: [Look; 10] = [
    raised("0 "),
    raised("1 "),
    raised("2 "),
    raised("3 "),
    raised("4 "),
    raised("5 "),
    raised("6 "),
    raised("7 "),
    raised("8 "),
    raised("9 "),
];

const fn built(glyph: &'static str) -> Look {
    SOLID.drawn(glyph, Palette::Faint)
}

const fn raised(glyph: &'static str) -> Look {
    Look::new("height above the sidewalk, in quarters of a metre", glyph, Palette::Faint)
        .with(Texture::Terrain)
}

pub fn all() -> Vec<Look> {
    [
        &[
            SIDEWALK,
            CROSSING,
            LAWN,
            RED_LIGHT,
            GREEN_LIGHT,
            AVATAR,
            VEHICLE,
            PEDESTRIAN,
            CITIZEN,
            OBJECT,
            ERRAND,
            SEEN,
        ][..],
        &BUILT,
        &RAISED,
    ]
    .concat()
}
