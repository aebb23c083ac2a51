//! How its things appear on the map, in the order of the legend.

use crate::engine::Look;

pub const PATRON: Look = Look::AGENT.named("patron");

pub fn all() -> Vec<Look> {
    vec![PATRON]
}
