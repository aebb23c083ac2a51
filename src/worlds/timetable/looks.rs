//! How its things appear on the map, in the order of the legend.

use crate::engine::Look;

pub const PARTY: Look = Look::FLOOR.named("teacher or class");

pub fn all() -> Vec<Look> {
    vec![PARTY]
}
