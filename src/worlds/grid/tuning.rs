//! Settings that suit the classifier systems to a grid. Their own defaults are for mazes, where food pays 1000 and
//! is a few steps away. A file's `tuned` overrides these.
//!
//! They go by the size of the rewards and of the map alone, and never by the solution.

use std::collections::BTreeMap;

use super::GridWorld;
use crate::engine::params::Values;
use crate::questions::Tuning;

impl GridWorld {
    pub(super) fn tuning(&self) -> BTreeMap<String, Values> {
        let rewards = self.game.rules.iter().map(|rule| rule.reward().abs());
        let largest = rewards.fold(self.params.step_cost, f32::max).clamp(0.01, 1e6);
        let sides = self.game.levels.iter().map(|level| level.fixed.width() + level.fixed.height());
        // A reward keeps a third or so of its worth over the way across the map.
        let discount = 1.0 - 1.0 / f64::from(sides.max().unwrap_or(0).max(10));
        let discount = format!("{discount:.3}");
        let table = [
            ("discount", discount.clone()),
            ("explore_rate", "0.5".to_owned()),
            // Symbols that no longer fit in a condition's bits are told apart by these.
            ("bins", "1000".to_owned()),
        ];
        let xcs = [
            ("discount", discount),
            ("explore_rate", "0.5".to_owned()),
            ("initial_prediction", "0".to_owned()),
            ("tolerance", (largest / 1000.0).to_string()),
            ("wildcards", "0.1".to_owned()),
            ("population", "10000".to_owned()),
        ];
        [("q-learning", &table[..]), ("xcs", &xcs)].map(Tuning::of).into()
    }
}
