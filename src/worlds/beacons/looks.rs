//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette};

pub const FLOOR: Look = Look::FLOOR;
pub const SEEKER: Look = Look::AGENT.named("seeker");
pub const BEACON: Look = Look::new("beacon", "F ", Palette::Goal);

pub fn all() -> Vec<Look> {
    vec![FLOOR, SEEKER, BEACON]
}
