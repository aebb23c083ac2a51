//! Learning by observation. A learner sees senses and the controls that followed, never activations.
//! It changes only the weights that have bounds, and keeps them within those.

mod carried;
mod hebbian;
mod least_squares;
mod update;

pub use carried::{Estimate, Tracker};

use super::dynamics::{Clamps, Lanes};
use super::map::{Map, is_sound};
use super::wiring::Wiring;
use crate::engine::params::{params, words};
use crate::engine::{Error, Result, Stream};

words! {
    pub enum Learner {
        LeastSquares = "least-squares",
        Hebbian = "hebbian",
        Off = "off",
    }
}

params! {
    pub struct FcmParams {
        /// How it learns others' maps from watching them, and its own from a driver.
        learner: Learner = Learner::LeastSquares, Learner::ALL;
        /// It learns about another agent only while its prediction error for that agent is above this.
        surprise: f32 = 0.0005, 0.0..=1000.0;
        /// Its first estimate of each trait of an unknown agent, as a share of the trait's range.
        prior: f32 = 0.5, 0.0..=1.0;
        /// For a prototype with `carry`, the share of a prediction error expected to last to the next tick.
        persistence: f32 = 0.95, 0.0..=1.0;
        /// Least squares: the size of the error in a control that it treats as noise.
        noise: f32 = 0.01, 0.000_01..=1000.0;
        /// Least squares: how far a weight may drift between two updates, as a share of its range.
        drift: f32 = 0.01, 0.0..=1.0;
        /// Hebbian: how far each update moves a weight (R).
        learning_rate: f32 = 0.02, 0.0..=1.0;
        /// Hebbian: how clearly on or off a reconsidered concept should be (α).
        radicality: f32 = 1.0, 1.0..=100.0;
        /// Hebbian: the least change in an activation that counts (β).
        sensitivity: f32 = 0.1, 0.001..=2.0;
        /// The ticks between two choices of strategy.
        imagine_every: u32 = 30, 1..=1_000_000;
        /// For how many ticks it simulates each strategy.
        horizon: u32 = 60, 1..=2000;
        /// The most ticks that it simulates to see which strategy finishes first. With 0 it uses `horizon`.
        race: u32 = 2000, 0..=100_000;
        /// Whose map the Beliefs pane shows, by id: 3 for sheep-3. With 0, the most surprising agent's.
        attend: u32 = 0, 0..=u32::MAX;
    }
}

/// One observation: what someone sensed, and what they then did.
pub struct Example<'a> {
    pub map: &'a Map,
    pub wiring: &'a Wiring,
    pub clamps: &'a Clamps,
    /// The activations that the tick began from, unless it began afresh.
    pub began: Option<&'a [f32]>,
    pub read: &'a dyn Fn(usize) -> Option<f32>,
    /// A value for each control.
    pub did: &'a [f32],
}

impl Example<'_> {
    /// Runs the map on this observation in every lane, with whatever weights the lanes hold.
    fn run<const L: usize>(&self, lanes: &mut Lanes<L>) {
        self.wiring.fuzzify(self.map, self.read, lanes, 0);
        lanes.forced.iter_mut().for_each(|forced| *forced = [forced[0]; L]);
        lanes.restart(self.map);
        lanes.now.iter_mut().zip(self.began.unwrap_or_default()).for_each(|(now, &began)| *now = [began; L]);
        lanes.run(self.map, self.clamps);
    }

    /// The mean size of the differences from what was done, for some activations.
    fn error(&self, activation: impl Fn(usize) -> f32, controls: &mut [f32]) -> f32 {
        self.wiring.defuzzify(self.map, self.read, activation, controls);
        let (sum, count) = self
            .wiring
            .compared(self.did)
            .fold((0.0, 0), |(sum, count), c| (sum + (controls[c] - self.did[c]).abs(), count + 1));
        sum / count.max(1) as f32
    }
}

/// Learns for one map. It holds only working space, and is reused from one example to the next.
pub struct Student {
    lanes: Lanes<{ least_squares::LANES }>,
    scratch: least_squares::Scratch,
}

impl Student {
    pub fn new(map: &Map) -> Self {
        Self { lanes: Lanes::new(map), scratch: least_squares::Scratch::default() }
    }

    /// Least squares remembers the `covariance` of the free weights. It starts empty.
    pub fn learn(
        &mut self,
        params: &FcmParams,
        example: &Example<'_>,
        weights: &mut [f32],
        covariance: &mut Vec<f32>,
        stream: &mut Stream,
    ) {
        match params.learner {
            _ if example.map.free.is_empty() => {}
            Learner::LeastSquares => self.least_squares(params, example, weights, covariance),
            Learner::Hebbian => hebbian::learn(params, example, weights, stream),
            Learner::Off => {}
        }
    }
}

pub fn check_covariance(map: &Map, covariance: &[f32]) -> Result<()> {
    let sound = [0, map.free.len().pow(2)].contains(&covariance.len())
        && covariance.iter().all(|entry| is_sound(entry.abs().sqrt()));
    Error::unless(sound, "a covariance does not fit its map")
}
