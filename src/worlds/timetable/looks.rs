//! How its things appear on the map, in the order of the legend.

use crate::engine::{Look, Palette};

pub const PARTY: Look = Look::new("", "▸ ", Palette::Highlight).or_ascii("> ");
pub const FREE: Look = Look::area("free", "··", Palette::Meter);
pub const LESSON: Look = Look::area("lesson, with whom", "  ", Palette::Sea);
pub const OFFER: Look = Look::area("offered", "??", Palette::Grass);
pub const AWAY: Look = Look::area("away", "▒▒", Palette::Wall);
pub const STRESS: Look = Look::area("stress", "██", Palette::Bad);

pub fn all() -> Vec<Look> {
    vec![PARTY, FREE, LESSON, OFFER, AWAY, STRESS]
}
