//! Settings that suit the classifier systems to an outside environment. They go by its spaces alone.

use std::collections::BTreeMap;

use super::observations::Gauge;
use crate::engine::params::Values;
use crate::questions::Tuning;

/// A table cuts the continuous senses into about this many cells in all.
const CELLS: f64 = 4096.0;
const MOST_BINS: f64 = 24.0;

pub fn for_senses(gauges: &[Gauge]) -> BTreeMap<String, Values> {
    let continuous = gauges.iter().filter(|gauge| gauge.is_continuous()).count();
    // With none, these tell apart the whole numbers that no longer fit in a condition's bits.
    let bins = match continuous {
        0 => 1000.0,
        _ => libm::pow(CELLS, 1.0 / continuous as f64).round().clamp(2.0, MOST_BINS),
    };
    let table =
        [("discount", "0.999".to_owned()), ("explore_rate", "0.3".to_owned()), ("bins", bins.to_string())];
    // Where most steps earn alike, XCS's general rules look accurate before any value is known, and take over.
    // So it starts from rules for one situation each, and breeds seldom.
    let (discount, learning_rate, ga_interval) = match continuous {
        0 => ("0.9", "0.5", "2000"),
        _ => ("0.95", "0.2", "100000"),
    };
    let xcs = [
        ("discount", discount.to_owned()),
        ("learning_rate", learning_rate.to_owned()),
        ("ga_interval", ga_interval.to_owned()),
        ("bins", bins.to_string()),
        ("explore_rate", "0.5".to_owned()),
        ("initial_prediction", "0".to_owned()),
        ("tolerance", "0.001".to_owned()),
        ("wildcards", "0".to_owned()),
        ("population", "30000".to_owned()),
    ];
    [("q-learning", &table[..]), ("xcs", &xcs)].map(Tuning::of).into()
}
