//! How far an agent's own movement is from that of whoever has driven it.

use serde::{Deserialize, Serialize};

use crate::engine::{By, Metric, Point, Signature};

pub const DISTANCE: Metric = Metric::new(
    "distance_from_you",
    "how unlike the demonstrations it has moved since the last, from 0 to 1",
);

/// Fewer steps than these make no signature to speak of.
const FEWEST_STEPS: u64 = 20;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Likeness {
    shown: Signature,
    own: Signature,
}

impl Likeness {
    /// Adds a decision, which was made at a point and may have ended an episode.
    pub fn note(&mut self, by: By, at: Point, done: bool) {
        if by == By::Mind {
            self.shown.break_off();
            self.own.note(at);
        } else {
            self.own = Signature::default();
            self.shown.note(at);
        }
        if done {
            self.break_off();
        }
    }

    pub fn break_off(&mut self) {
        self.shown.break_off();
        self.own.break_off();
    }

    pub fn distance(&self) -> Option<f64> {
        (self.shown.steps().min(self.own.steps()) >= FEWEST_STEPS).then(|| self.shown.distance(&self.own))
    }
}
