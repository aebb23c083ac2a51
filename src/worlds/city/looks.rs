//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const SIDEWALK: Look = Look::FLOOR.named("sidewalk").shaded(Palette::Sidewalk);
pub const STREET: Look = Look::new("street", "  ", Palette::Warning).with(Texture::Floor).on(Palette::Street);
/// With the line between the lanes below it, and to its right.
pub const LANE_LINES: [Look; 2] = [STREET.in_colour("▁ "), STREET.in_colour(" ▕")];
/// To walk up or down the map, and across it.
pub const CROSSINGS: [Look; 2] = [crossing("▀▀"), crossing("▌▌")];
pub const LAWN: Look = Look::new("lawn", ", ", Palette::Plant).with(Texture::Terrain).shaded(Palette::Grass);
pub const RED_LIGHT: Look = light("red: wait", "R ", "■ ", Palette::Threat);
pub const GREEN_LIGHT: Look = light("green: walk", "G ", "● ", Palette::Goal);
pub const AVATAR: Look = Look::AGENT.named("avatar");
/// In three colours, each heading north, east, south and west.
pub const VEHICLES: [[Look; 4]; 3] = [car(Palette::Second), car(Palette::Sixth), car(Palette::Paint)];
pub const PLAYER: Look = Look::new("player", "@ ", Palette::Third);
pub const PEDESTRIAN: Look = Look::new("pedestrian", "p ", Palette::Paint).in_colour("☺ ");
pub const CITIZEN: Look = Look::new("citizen", "c ", Palette::Fourth).in_colour("☻ ");
pub const OBJECT: Look = Look::new("place", "□ ", Palette::Paint);
pub const ERRAND: Look = Look::new("goal", "★ ", Palette::Accent).or_ascii("! ");
pub const ROUTE: Look = Look::new("route", "• ", Palette::Highlight);
pub const SEEN: Look = Look::SENSED.named("its view");

pub const BUILT: [Look; 5] = [
    built("▂▂", Palette::Roof1),
    built("▄▄", Palette::Roof2),
    built("▆▆", Palette::Roof3),
    built("▒▒", Palette::Roof4),
    built("██", Palette::Roof5),
];
pub const STEPS: Look = Look::new("steps or ramp", "≡ ", Palette::Paint)
    .or_ascii("= ")
    .with(Texture::Terrain)
    .on(Palette::Sidewalk);
pub const TERRACE: Look =
    Look::new("terrace", ": ", Palette::Faint).with(Texture::Terrain).shaded(Palette::Terrace);

const fn crossing(stripes: &'static str) -> Look {
    Look::new("crossing", "==", Palette::Paint).with(Texture::Paving).on(Palette::Street).in_colour(stripes)
}

const fn light(name: &'static str, letter: &'static str, lamp: &'static str, palette: Palette) -> Look {
    Look::new(name, letter, palette).with(Texture::Detail).on(Palette::Sidewalk).in_colour(lamp)
}

const fn car(palette: Palette) -> [Look; 4] {
    [
        Look::new("car", "▲▲", palette),
        Look::new("car", "■▶", palette).or_ascii("=>"),
        Look::new("car", "▼▼", palette),
        Look::new("car", "◀■", palette).or_ascii("<="),
    ]
}

const fn built(glyph: &'static str, roof: Palette) -> Look {
    Look::WALL.named("buildings, low to tall").drawn(glyph, Palette::Faint).shaded(roof)
}

pub fn all() -> Vec<Look> {
    let ground = [&[SIDEWALK, STREET][..], &LANE_LINES, &CROSSINGS, &[LAWN, STEPS, TERRACE], &BUILT].concat();
    let things = [RED_LIGHT, GREEN_LIGHT, AVATAR, PLAYER, PEDESTRIAN, CITIZEN, OBJECT, ERRAND, ROUTE, SEEN];
    [&ground[..], &things, VEHICLES.as_flattened()].concat()
}
