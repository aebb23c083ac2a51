//! Settings that suit the classifier systems to an outside environment. They go by its spaces alone.

use std::collections::BTreeMap;

use super::observations::Gauge;
use crate::engine::params::Values;
use crate::questions::Tuning;

/// A table cuts the continuous senses into about this many cells in all.
const CELLS: f64 = 1300.0;
const MOST_BINS: f64 = 24.0;

pub fn for_senses(gauges: &[Gauge]) -> BTreeMap<String, Values> {
    let continuous = gauges.iter().filter(|gauge| gauge.is_continuous()).count();
    // With none, these tell apart the whole numbers that no longer fit in a condition's bits.
    let bins = match continuous {
        0 => 1000.0,
        _ => libm::pow(CELLS, 1.0 / continuous as f64).round().clamp(2.0, MOST_BINS),
    };
    let table =
        [("discount", "0.99".to_owned()), ("explore_rate", "0.3".to_owned()), ("bins", bins.to_string())];
    let xcs = [
        ("discount", "0.95".to_owned()),
        ("explore_rate", "0.5".to_owned()),
        ("initial_prediction", "0".to_owned()),
        ("tolerance", "0.01".to_owned()),
        ("wildcards", "0.1".to_owned()),
        ("population", "10000".to_owned()),
    ];
    [("q-learning", &table[..]), ("xcs", &xcs)].map(Tuning::of).into()
}
