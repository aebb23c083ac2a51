//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Mood, Palette, Texture};

pub const GRASS: Look = grass("grass", ", ", Palette::Grass);
pub const SHORT_GRASS: Look = grass("grazed", ". ", Palette::ShortGrass);
pub const BARE: Look = grass("bare", "  ", Palette::Earth);
pub const ROCK: Look = Look::WALL.named("rock");
pub const FENCE: Look = Look::area("fence", "++", Palette::Wood).with(Texture::Barrier);
pub const PEN: Look = Look::area("pen", "░░", Palette::Straw);
pub const GUARD_POINT: Look = Look::new("guard point", "× ", Palette::Accent).or_ascii("X ");
pub const DOG: Look = Look::new("dog", "D ", Palette::Highlight);
pub const SHEPHERD: Look = Look::new("shepherd", "S ", Palette::Accent);
pub const SHEEP: Look = sheep("sheep", "● ", "o ", Palette::Paint);
pub const RUNNING_SHEEP: Look = sheep("running sheep", "◆ ", "O ", Palette::Warning);
const CALM: Look = SHEEP.named("calm sheep");
const UNEASY: Look = sheep("uneasy", "◆ ", "O ", Palette::Warning);
const AFRAID: Look = sheep("afraid", "▲ ", "! ", Palette::Threat);

/// A sheep whose mind knows no fear is drawn by its speed instead.
pub const FEAR: Mood = Mood {
    probe: "fear",
    replaces: &[SHEEP, RUNNING_SHEEP],
    levels: &[(f64::MIN, CALM), (0.25, UNEASY), (0.6, AFRAID)],
};

const fn grass(name: &'static str, glyph: &'static str, surface: Palette) -> Look {
    Look::new(name, glyph, Palette::Plant).with(Texture::Terrain).shaded(surface)
}

const fn sheep(name: &'static str, glyph: &'static str, ascii: &'static str, palette: Palette) -> Look {
    Look::new(name, glyph, palette).or_ascii(ascii)
}

pub fn all() -> Vec<Look> {
    vec![
        GRASS,
        SHORT_GRASS,
        BARE,
        ROCK,
        FENCE,
        PEN,
        GUARD_POINT,
        DOG,
        SHEPHERD,
        SHEEP,
        RUNNING_SHEEP,
        CALM,
        UNEASY,
        AFRAID,
    ]
}
