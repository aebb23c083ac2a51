//! How a walker's beliefs and plans appear over the map.

use crate::engine::{Look, Palette};

pub const BELIEVED_WALL: Look = Look::new("believed wall", "# ", Palette::Person).shaded(Palette::Belief);
pub const SEEN_BEFORE: Look = Look::new("believed free", "  ", Palette::Faint).shaded(Palette::Wall);
pub const PLAN: Look = Look::new("planned way", "r ", Palette::Highlight);
