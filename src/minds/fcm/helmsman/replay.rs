//! The last slow cycle, played again in imagination under another affordance.
//!
//! The wind and the waves are taken to do what they did. What another rudder would have changed comes from a
//! model of the boat's turning, which the helmsman fits to its own senses as it sails.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::fit::Fit;
use super::strategy::{Feature, Features, Progress, Strategy, TERMS, bite};

/// The share of the evidence about the boat that is kept on each tick.
const KEPT: f64 = 0.999;
/// A failed expectation is as bad as being this many degrees off course throughout.
const FAILURE: f32 = 2.0;
const COMPASS: usize = Feature::Compass as usize;
const TURN: usize = Feature::Turn as usize;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Memory {
    /// Each with the rudder that followed, oldest first.
    ticks: VecDeque<(Features, f32)>,
    /// The change in the rate of turn, from the rudder's force, the heel and that rate.
    turning: Fit,
    /// The change of heading, from the rate of turn.
    heading: Fit,
}

impl Memory {
    pub fn note(&mut self, features: Features, rudder: f32, cycle: usize) {
        if let Some((last, rudder)) = self.ticks.back() {
            let terms = [bite(last) * rudder, last[Feature::Heel as usize], last[TURN], 0.0, 0.0];
            self.turning.add(terms, features[TURN] - last[TURN], KEPT);
            self.heading.add([features[TURN], 0.0, 0.0, 0.0, 0.0], features[COMPASS] - last[COMPASS], KEPT);
        }
        self.ticks.push_back((features, rudder));
        self.ticks.drain(..self.ticks.len().saturating_sub(cycle));
    }

    pub fn forget_ticks(&mut self) {
        self.ticks.clear();
    }

    /// What it sensed when the remembered ticks began, if there are enough to judge by.
    pub fn start(&self) -> Option<Features> {
        self.ticks.front().filter(|_| self.ticks.len() > 5).map(|(features, _)| *features)
    }

    /// The mean heading error that a strategy would have had, and more if its expectation would have failed.
    pub fn cost(&self, strategy: &Strategy, most_rudder: f32) -> f32 {
        let [force, _, damping, ..] = self.turning.solve([0.0; TERMS], 1e-3);
        let [tick, ..] = self.heading.solve([0.0; TERMS], 1e-3);
        let Some(&(first, _)) = self.ticks.front() else { return 0.0 };
        let mut compass = first[COMPASS];
        let mut turn = first[TURN];
        let mut progress = Progress::default();
        let mut has_failed = false;
        let mut error = 0.0;
        for (&(real, rudder), (next, _)) in self.ticks.iter().zip(self.ticks.iter().skip(1)) {
            let mut imagined = real;
            imagined[Feature::Trim as usize] += real[COMPASS] - compass;
            imagined[COMPASS] = compass;
            imagined[TURN] = turn;
            has_failed |= strategy.check(&mut progress, &imagined);
            let more = bite(&real) * (strategy.rudder(progress, &imagined, most_rudder) - rudder);
            turn = next[TURN] + (turn - real[TURN]) * (1.0 + damping) + force * more;
            compass += tick * turn;
            error += compass.abs() / self.ticks.len() as f32;
        }
        error + FAILURE * f32::from(has_failed)
    }
}
