//! How a body moves freely over the plane: by a speed and a heading, or by a choice that stands for them.

use crate::engine::{ActionSpec, Compass, Control, Role, Sense};

pub const CONTROLS: [&str; 3] = ["speed", "heading.x", "heading.y"];

/// A body that can stop, give `orders`, or move at up to `speed`.
pub fn role(name: &str, senses: Vec<Sense>, speed: f32, orders: &[&str]) -> Role {
    let stop = ActionSpec { controls: vec![0.0; 3], ..ActionSpec::new("stop") };
    let toward = |way: Compass| ActionSpec {
        controls: vec![speed, way.unit().x, way.unit().y],
        ..ActionSpec::toward(way)
    };
    let actions =
        [stop].into_iter().chain(orders.iter().copied().map(ActionSpec::new)).chain(Compass::ALL.map(toward));
    let ranges = [(0.0, speed), (-1.0, 1.0), (-1.0, 1.0)];
    let controls = CONTROLS.into_iter().zip(ranges).map(|(name, (low, high))| Control::new(name, low, high));
    Role::new(name, senses, actions.collect()).with_controls(controls.collect())
}
