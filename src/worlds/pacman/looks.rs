//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette, Texture};

pub const WALL: Look = Look::WALL;
pub const PELLET: Look = Look::new("pellet", "· ", Palette::Plain).with(Texture::Backdrop);
pub const PILL: Look = Look::new("pill", "● ", Palette::Goal).with(Texture::Detail);
pub const PACMAN: Look = Look::AGENT.named("Pacman");
pub const GHOST: Look = Look::new("ghost", "M ", Palette::Threat);
pub const SCARED_GHOST: Look = Look::new("scared ghost", "w ", Palette::Goal);
pub const ROUTE: Look = Look::SENSED.named("a ghost's way to its target");
pub const DEFENDED: Look = Look::new("defended spot", "x ", Palette::Bad);

pub fn all() -> Vec<Look> {
    vec![WALL, PELLET, PILL, PACMAN, GHOST, SCARED_GHOST, ROUTE, DEFENDED]
}
