//! Learning curves of a fixed size, however long the run.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Stretches, TimeCourse, Total};

/// A curve holds between half this many samples and this many.
const MOST_SAMPLES: usize = 256;
/// A line on the screen has up to this many points, each for a stretch of at least this many ticks.
const MOST_STRETCHES: u64 = 64;
const SHORTEST_STRETCH: u64 = 4;

/// Running totals, by the name of the metric.
pub type Totals = BTreeMap<String, Total>;

/// The metrics at one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub tick: u64,
    pub episode: u64,
    pub metrics: BTreeMap<String, f64>,
    /// Of the metrics that are means. Version 0.1 kept none.
    #[serde(default, skip_serializing_if = "Totals::is_empty")]
    pub totals: Totals,
}

/// One metric against ticks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub points: Vec<(f64, f64)>,
    /// The ticks that each point is the mean of. Without it, the points are the metric as it stood.
    pub stretch: Option<u64>,
    /// Until this tick they are the metric as it stood all the same, since a save held no totals.
    pub untotalled_until: Option<u64>,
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

    /// A metric's line, which goes on to `now` if that is given. `smoothing` is in ticks.
    pub fn line(&self, metric: &str, now: Option<&Sample>, smoothing: Option<u64>) -> Line {
        let samples: Vec<&Sample> = self.samples().chain(now).collect();
        let untotalled = samples.iter().take_while(|sample| !sample.totals.contains_key(metric)).count();
        let (earlier, later) = samples.split_at(untotalled);
        let reading = |sample: &&Sample| Some((sample.tick as f64, *sample.metrics.get(metric)?));
        let readings: Vec<(f64, f64)> = earlier.iter().filter_map(reading).collect();
        let points = |course: TimeCourse| {
            let Some((from, to)) = course.span() else { return (Vec::new(), 0) };
            let width = to.div_ceil(MOST_STRETCHES).next_power_of_two().max(SHORTEST_STRETCH);
            let points = course.points(Stretches { from, to, width, smoothing });
            (points.into_iter().filter_map(|(at, value)| Some((at, value?))).collect(), width)
        };
        if later.is_empty() {
            let points =
                if smoothing.is_some() { points(TimeCourse::Readings(readings)).0 } else { readings };
            return Line { points, ..Line::default() };
        }
        let start = earlier.last().map_or(0, |sample| sample.tick);
        let totals =
            later.iter().filter_map(|sample| Some((sample.tick as f64, *sample.totals.get(metric)?)));
        let (means, width) =
            points(TimeCourse::of_totals([(start as f64, Total::default())].into_iter().chain(totals)));
        let untotalled_until = (!readings.is_empty()).then_some(start);
        Line { points: [readings, means].concat(), stretch: Some(width), untotalled_until }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_goes_on_by_stretches_from_samples_that_have_no_totals() {
        let mut curves = Curves::default();
        for (tick, total) in [(4, None), (8, None), (12, Some((6.0, 2.0))), (16, Some((7.0, 3.0)))] {
            let totals = total.map(|(sum, count)| ("m".to_owned(), Total::new(sum, count)));
            let metrics = [("m".to_owned(), 9.0)].into();
            curves.push(Sample { tick, episode: 0, metrics, totals: totals.into_iter().collect() });
        }
        let points = vec![(4.0, 9.0), (8.0, 9.0), (10.0, 3.0), (14.0, 1.0)];
        assert_eq!(
            curves.line("m", None, None),
            Line { points, stretch: Some(4), untotalled_until: Some(8) }
        );
    }

    #[test]
    fn a_long_run_keeps_few_and_even_samples() {
        let mut curves = Curves::default();
        for tick in 1..=1_000_000 {
            if curves.is_due(tick) {
                curves.push(Sample { tick, episode: 0, metrics: BTreeMap::new(), totals: Totals::new() });
            }
        }
        let ticks: Vec<u64> = curves.samples().map(|sample| sample.tick).collect();
        assert_eq!(ticks, (1..=244).map(|n| n * 4096).collect::<Vec<_>>());
    }
}
