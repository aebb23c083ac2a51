//! The parameters, and what has to be learned again when one of them changes.

use std::sync::Arc;

use super::round::Layouts;
use super::{Chameleon, gas};
use crate::engine::params::{SWITCH, params};
use crate::engine::{Param, Params, Result};

params! {
    pub struct ChameleonParams {
        /// The number of hidden decision states. Changing it relearns from the stored demonstrations.
        decisions: u32 = 10, 1..=16;
        /// The most bins for a numeric sense. Changing it relearns from the stored demonstrations.
        bins: u32 = 8, 2..=32;
        /// The power to which it raises the learned low-level attention weights when it acts.
        focus: f32 = 1.5, 0.0..=4.0;
        /// Whether its attention may last from tick to tick. In the published model it does not.
        lasting: bool = true, SWITCH;
        /// The shortest reaction time that it tries, in ticks.
        quickest: u32 = 0, 0..=100;
        /// The longest reaction time that it tries, in ticks.
        slowest: u32 = 6, 0..=100;
        /// EM stops when an iteration adds less than this to the log-likelihood per move, or after 100
        /// iterations.
        tolerance: f32 = 0.0003, 0.0..=1.0;
        /// How many recorded moves EM processes on each tick, while there is something to learn.
        effort: u32 = 4000, 1..=10_000_000;
        /// How many recorded moves it stores. Older ones remain only as part of the learned model.
        memory: u32 = 20_000, 100..=10_000_000;
        /// The kind of growing neural gas that learns waypoints, in a role that knows its position.
        gas: gas::Kind = gas::Kind::Stable, gas::Kind::ALL;
        /// The accumulated error, in tiles, at which the `stable` neural gas adds a waypoint.
        gas_tolerance: f32 = 20.0, 0.1..=10_000.0;
        /// How much the `stable` neural gas reduces each waypoint's error on each move.
        gas_drain: f32 = 0.05, 0.0..=10.0;
    }
}

impl Params for Chameleon {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let old = self.params.clone();
        self.params.set(name, value)?;
        match name {
            _ if self.params == old => return Ok(()),
            "effort" | "memory" | "focus" | "lasting" => {
                self.refocus();
                return Ok(());
            }
            "decisions" | "bins" => {
                self.layouts = Arc::new(Layouts::new(&self.role, self.params.decisions, self.params.bins));
                self.state.model = None;
                self.state.belief = None;
            }
            "quickest" | "slowest" | "tolerance" => {}
            _ => self.regrow(),
        }
        self.begin_round();
        Ok(())
    }
}
