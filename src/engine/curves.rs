//! Learning curves of a fixed size, however long the run.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// A curve holds between half this many samples and this many.
const MOST_SAMPLES: usize = 256;

/// The metrics at one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub tick: u64,
    pub episode: u64,
    pub metrics: BTreeMap<String, f64>,
}

/// Evenly spaced samples of the metrics. When it fills, every other one is dropped.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Curves {
    halvings: u8,
    /// Shared, because every checkpoint holds a copy.
    samples: Vec<Arc<Sample>>,
}

impl Curves {
    #[inline]
    pub(super) fn is_due(&self, tick: u64) -> bool {
        tick.trailing_zeros() >= 2 + u32::from(self.halvings)
    }

    pub(super) fn stop(&mut self) {
        self.halvings = u8::MAX;
    }

    pub(super) fn push(&mut self, sample: Sample) {
        self.samples.push(Arc::new(sample));
        if self.samples.len() >= MOST_SAMPLES {
            self.halvings = self.halvings.saturating_add(1);
            let samples = std::mem::take(&mut self.samples);
            self.samples = samples.into_iter().filter(|sample| self.is_due(sample.tick)).collect();
        }
    }

    pub fn samples(&self) -> impl Iterator<Item = &Sample> {
        self.samples.iter().map(Arc::as_ref)
    }

    /// One metric against ticks.
    pub fn points(&self, metric: &str) -> Vec<(f64, f64)> {
        self.samples().filter_map(|sample| Some((sample.tick as f64, *sample.metrics.get(metric)?))).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_and_even_samples() {
        let mut curves = Curves::default();
        for tick in 1..=1_000_000 {
            if curves.is_due(tick) {
                curves.push(Sample { tick, episode: 0, metrics: BTreeMap::new() });
            }
        }
        let ticks: Vec<u64> = curves.samples().map(|sample| sample.tick).collect();
        assert_eq!(ticks, (1..=244).map(|n| n * 4096).collect::<Vec<_>>());
    }
}
