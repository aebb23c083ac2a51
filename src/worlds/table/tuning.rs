//! Settings that suit the minds to a table. They go by its shape alone, and never by its contents.

use std::collections::BTreeMap;

use super::Table;
use crate::engine::params::Values;
use crate::questions::Tuning;

/// The columns that a new rule tests, on average.
const TESTED: f32 = 2.0;
/// The training rows that a run shows for each class, in all its passes. XCS tries one class on each showing.
const SHOWN: usize = 20_000;

impl Table {
    pub(super) fn usual_passes(&self) -> u64 {
        (SHOWN * self.data.classes.len()).div_ceil(self.split.training.len()).max(2) as u64
    }

    pub(super) fn tuning(&self) -> BTreeMap<String, Values> {
        let columns = self.data.columns.len() as f32;
        let population = (60 * self.data.classes.len() * self.data.columns.len().isqrt()).clamp(1000, 20_000);
        // Of each offspring. On a wide table, some columns would otherwise never be tried.
        let mutations = (columns / 100.0).clamp(0.5, 2.0);
        let xcs = [
            ("population", population.to_string()),
            ("wildcards", format!("{:.4}", (1.0 - TESTED / columns).max(0.5))),
            ("spread", "0.5".to_owned()),
            ("mutation_rate", format!("{:.4}", (mutations / columns).min(0.1))),
            ("ga_interval", "12".to_owned()),
            ("tournament", "0.4".to_owned()),
            ("crossover", "uniform".to_owned()),
            ("tolerance", "50".to_owned()),
            ("specify", "0".to_owned()),
        ];
        let pupil = [
            ("memory", self.split.training.len().clamp(100_000, 10_000_000).to_string()),
            ("most_rules", self.params.most_rules(&self.data).to_string()),
            ("reaction", "0".to_owned()),
        ];
        [("xcs", &xcs[..]), ("sparse-rules", &pupil), ("decision-tree", &pupil)].map(Tuning::of).into()
    }
}
