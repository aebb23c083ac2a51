//! The parameters, and what has to be learned again when one of them changes.

use std::sync::Arc;

use super::round::Layouts;
use super::{Chameleon, gas};
use crate::engine::params::{SWITCH, params};
use crate::engine::{Param, Params, Result};

params! {
    pub struct ChameleonParams {
        /// The hidden decisions. Changing it learns the remembered lives afresh.
        decisions: u32 = 10, 1..=16;
        /// The most bins for a sense that is a number. Changing it learns afresh too.
        bins: u32 = 8, 2..=32;
        /// The power to which it raises the learned low-level attention weights when it acts.
        focus: f32 = 1.5, 0.0..=4.0;
        /// Whether its attention may last from tick to tick. In the chapter it does not.
        lasting: bool = true, SWITCH;
        /// The shortest reaction time that it tries, in ticks.
        quickest: u32 = 0, 0..=100;
        /// The longest.
        slowest: u32 = 6, 0..=100;
        /// EM stops once an iteration adds less than this to the log-likelihood of a move, or after 100.
        tolerance: f32 = 0.0003, 0.0..=1.0;
        /// The decisions that EM goes through on one tick, while there is something to learn.
        effort: u32 = 4000, 1..=10_000_000;
        /// The decisions that it remembers. Older lives live on only in the running model.
        memory: u32 = 20_000, 100..=10_000_000;
        /// How it learns waypoints, in a role that knows where it is.
        gas: gas::Kind = gas::Kind::Stable, gas::Kind::ALL;
        /// The error, in tiles, at which the stable gas adds a waypoint.
        gas_tolerance: f32 = 20.0, 0.1..=10_000.0;
        /// The error that drains from each of its waypoints on each move.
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
