//! Forecasts of what others do, by running a prototype on what can be seen of them.
//!
//! A prototype whose map carries its activations has a *state* for each one that it follows: those activations,
//! and then the residual of each control that it drives, which is what was seen less what the map gave. The
//! residual stands for the drives that the map lacks, and a share of it is added to the next forecast. The state
//! is empty at first sight, and always for a map that begins afresh on each tick.

use super::design::Wired;
use super::dynamics::{Lanes, WIDE, fill_lane};
use super::map::is_sound;

/// What can be seen of someone on one tick.
pub type Attributes = [f32; 8];

/// Someone who was seen on two ticks running.
#[derive(Clone, Copy)]
pub struct Case {
    pub belief: usize,
    pub before: Attributes,
    pub after: Attributes,
}

/// How a prototype did on some cases.
pub struct Forecasts {
    /// The mean size of the error, for each case.
    pub errors: Vec<f32>,
    /// A row for each case.
    states: Vec<f32>,
    width: usize,
}

impl Forecasts {
    /// Replaces a state by the one that follows it in this case.
    pub fn advance(&self, case: usize, state: &mut Vec<f32>) {
        state.clear();
        state.extend_from_slice(&self.states[case * self.width..][..self.width]);
    }
}

impl Wired {
    /// The controls that a prototype forecasts.
    pub fn driven(&self) -> &[usize] {
        &self.wirings[0].driven
    }

    pub fn state_width(&self) -> usize {
        if self.map.file.carry { self.map.len() + self.driven().len() } else { 0 }
    }

    pub fn admits_state(&self, state: &[f32]) -> bool {
        [0, self.state_width()].contains(&state.len()) && state.iter().copied().all(is_sound)
    }

    /// A state's activations and its residuals. Both are empty if it is.
    pub fn split_state<'a>(&self, state: &'a [f32]) -> (&'a [f32], &'a [f32]) {
        state.split_at(self.map.len().min(state.len()))
    }

    pub fn mean_gap(&self, forecast: &Attributes, seen: &Attributes) -> f32 {
        let gaps = self.driven().iter().map(|&control| (forecast[control] - seen[control]).abs());
        gaps.sum::<f32>() / self.driven().len() as f32
    }

    /// Forecasts each case from the weights and the state that `believed` gives for it. `persistence` is the
    /// share of a residual that is expected to last.
    pub fn forecast<'a>(
        &self,
        cases: &[Case],
        persistence: f32,
        believed: impl Fn(&Case) -> (&'a [f32], &'a [f32]),
    ) -> Forecasts {
        let map = &*self.map;
        let wiring = &self.wirings[0];
        let width = self.state_width();
        let mut lanes = Lanes::<WIDE>::new(map);
        let mut errors = Vec::with_capacity(cases.len());
        let mut states = Vec::with_capacity(cases.len() * width);
        for batch in cases.chunks(WIDE) {
            lanes.restart(map);
            for (lane, case) in batch.iter().enumerate() {
                let (weights, state) = believed(case);
                fill_lane(&mut lanes.weights, lane, weights);
                fill_lane(&mut lanes.now, lane, state);
                wiring.fuzzify(map, |sense| Some(case.before[sense]), &mut lanes, lane);
            }
            lanes.run(map, &[]);
            for (lane, case) in batch.iter().enumerate() {
                let mut forecast = Attributes::default();
                let read = |sense: usize| Some(case.before[sense]);
                wiring.defuzzify(map, read, |concept| lanes.now[concept][lane], &mut forecast);
                if map.file.carry {
                    states.extend(lanes.now.iter().map(|now| now[lane]));
                    states
                        .extend(wiring.driven.iter().map(|&control| case.after[control] - forecast[control]));
                    let (_, residuals) = self.split_state(believed(case).1);
                    wiring.correct(&mut forecast, residuals, persistence);
                }
                errors.push(self.mean_gap(&forecast, &case.after));
            }
        }
        Forecasts { errors, states, width }
    }
}
