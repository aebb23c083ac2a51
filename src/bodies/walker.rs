//! The body of the arena's walker.

use super::typed::senses;
use crate::engine::{MAX_SIDE, Sense};

const SIDE: f32 = MAX_SIDE as f32;

senses! {
    pub struct Bearings() {
        /// In degrees clockwise from the way that it faces.
        goal_angle: f32 = Sense::number("goal.angle", -180.0, 180.0);
        goal_distance: f32 = Sense::number("goal.distance", 0.0, 1.5 * SIDE);
        facing_x: f32 = Sense::number("facing.x", -1.0, 1.0);
        facing_y: f32 = Sense::number("facing.y", -1.0, 1.0);
        x: f32 = Sense::number("at.x", 0.0, SIDE);
        y: f32 = Sense::number("at.y", 0.0, SIDE);
    }
}
