//! What the focus agent did by itself between two takeovers.

use super::Simulation;
use crate::engine::{Sample, Seat};

#[derive(Clone, Debug)]
pub struct Stint {
    /// The tick and the metrics when the driver let go.
    pub began: Sample,
    /// How often it made each choice.
    pub choices: Vec<u64>,
    pub reward: f64,
}

impl Stint {
    pub(super) fn begin(sim: &Simulation) -> Self {
        Self { began: sim.sample(), choices: vec![0; sim.role(sim.focus()).actions.len()], reward: 0.0 }
    }

    pub(super) fn count(&mut self, seat: &Seat) {
        self.choices.get_mut(seat.action.choice.index()).into_iter().for_each(|count| *count += 1);
        self.reward += f64::from(seat.outcome.reward);
    }
}

impl Simulation {
    pub fn stint(&self) -> Option<&Stint> {
        self.stint.as_ref()
    }
}
