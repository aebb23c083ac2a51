//! A juggler's body. Lengths are in metres: x to its right, y away from it, and z up from its hands.

use super::high_level;
use super::typed::{senses, sighting};
use crate::engine::{Point, Sense};

/// How far a hand goes to either side, and forward or back.
pub const REACH: Point = Point::new(0.9, 0.45);
/// No distance or speed is sensed or asked for beyond this.
pub const FURTHEST: f32 = 10.0;
pub const SIDES: [&str; 2] = ["left", "right"];

senses! {
    pub struct HandSenses(side: &str) {
        x: f32 = Sense::number(format!("{side}.x"), -REACH.x, REACH.x);
        y: f32 = Sense::number(format!("{side}.y"), -REACH.y, REACH.y);
        holds: bool = high_level(Sense::flag(format!("{side}.holds")));
    }
}

senses! {
    pub struct Partner() {
        distance: Option<f32> = Sense::number("partner", 0.0, FURTHEST).or_absent();
    }
}

sighting! {
    pub struct BallSeen = "ball" {
        x: f32 = "x";
        y: f32 = "y";
        z: f32 = "z";
        speed_x: f32 = "speed.x";
        speed_y: f32 = "speed.y";
        speed_z: f32 = "speed.z";
        /// Whether it is one of the coach's, which is not to be caught.
        is_shown: bool = "shown";
    }
}

/// What one hand is to do.
#[derive(Clone, Copy, Debug, Default)]
pub struct HandMove {
    pub velocity: Point,
    pub throws: bool,
}

/// The controls.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moves {
    /// In the order of [`SIDES`].
    pub hands: [HandMove; 2],
    /// Where a throw is meant to land.
    pub aim: Point,
}

impl Moves {
    pub const CONTROLS: [&str; 8] =
        ["left.x", "left.y", "left.throw", "right.x", "right.y", "right.throw", "aim.x", "aim.y"];

    pub fn values(self) -> [f32; 8] {
        let [[left_x, left_y, left_throw], [right_x, right_y, right_throw]] =
            self.hands.map(|hand| [hand.velocity.x, hand.velocity.y, hand.throws.into()]);
        [left_x, left_y, left_throw, right_x, right_y, right_throw, self.aim.x, self.aim.y]
    }

    /// A value that is missing or out of range counts as 0.
    pub fn from_values(values: &[f32]) -> Self {
        let value = |index: usize| values.get(index).copied().filter(|value| value.abs() <= FURTHEST);
        let [left_x, left_y, left_throw, right_x, right_y, right_throw, aim_x, aim_y] =
            std::array::from_fn(|index| value(index).unwrap_or(0.0));
        let hand = |x, y, throw: f32| HandMove { velocity: Point::new(x, y), throws: throw > 0.5 };
        Self {
            hands: [hand(left_x, left_y, left_throw), hand(right_x, right_y, right_throw)],
            aim: Point::new(aim_x, aim_y),
        }
    }
}

/// Part of an explanation: what it foresees of each ball.
#[derive(Clone, Debug, PartialEq)]
pub struct Forecasts(pub Vec<Forecast>);

#[derive(Clone, Debug, PartialEq)]
pub struct Forecast {
    /// Places and their heights.
    pub flight: Vec<[f32; 3]>,
    /// Where it first expected the ball to land, and where it does now.
    pub guess: Option<Point>,
    pub landing: Option<Point>,
}
