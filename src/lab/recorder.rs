//! Samples a run at round numbers of ticks or episodes, so that a report's stretches begin and end on samples.

use serde::Serialize;

use crate::engine::{Sample, Simulation};

const MOST_SAMPLES: u64 = 250;

/// What the length of a run is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    Ticks,
    Episodes,
}

impl Unit {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ticks => "ticks",
            Self::Episodes => "episodes",
        }
    }

    pub fn of(self, sample: &Sample) -> u64 {
        match self {
            Self::Ticks => sample.tick,
            Self::Episodes => sample.episode,
        }
    }

    fn now(self, sim: &Simulation) -> u64 {
        match self {
            Self::Ticks => sim.tick(),
            Self::Episodes => sim.episode(sim.subject()),
        }
    }
}

/// The distance between the samples of a run this long: 2, 10, 20, 100, 200 and so on. Each divides the next.
pub fn spacing(length: u64) -> u64 {
    let steps = (0..19).flat_map(|power| [1, 2].map(|digit| digit * 10_u64.pow(power))).skip(1);
    steps.into_iter().find(|&step| length.div_ceil(step) <= MOST_SAMPLES).unwrap_or(u64::MAX)
}

pub struct Recorder {
    unit: Unit,
    start: u64,
    /// Where the next sample is due.
    next: u64,
    spacing: u64,
    samples: Vec<Sample>,
}

impl Recorder {
    pub fn new(unit: Unit, sim: &Simulation) -> Self {
        let start = unit.now(sim);
        Self { unit, start, next: start + spacing(0), spacing: spacing(0), samples: vec![sim.sample()] }
    }

    /// To be called after each tick.
    #[inline]
    pub fn note(&mut self, sim: &Simulation) {
        if self.unit.now(sim) >= self.next {
            self.take_sample(sim);
        }
    }

    fn take_sample(&mut self, sim: &Simulation) {
        let length = self.unit.now(sim) - self.start;
        self.samples.push(sim.sample());
        if spacing(length) != self.spacing {
            self.spacing = spacing(length);
            self.samples.retain(|sample| (self.unit.of(sample) - self.start).is_multiple_of(self.spacing));
        }
        self.next = self.start + (length + 1).next_multiple_of(self.spacing);
    }

    /// The samples of them all, in order, with one for the end of the run.
    pub fn finish(recorders: Vec<Self>, sim: &Simulation) -> Vec<Sample> {
        let taken = recorders.into_iter().flat_map(|recorder| recorder.samples);
        let mut samples: Vec<Sample> = taken.chain([sim.sample()]).collect();
        samples.sort_by_key(|sample| sample.tick);
        samples.dedup_by_key(|sample| sample.tick);
        samples
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalog::{Options, load};

    #[test]
    fn a_long_run_keeps_samples_at_round_episodes() {
        let mut sim =
            load("woods1", &Options { minds: vec!["q-learning".into()], ..Options::default() }).unwrap().sim;
        let mut recorder = Recorder::new(Unit::Episodes, &sim);
        while sim.episode(sim.subject()) < 2605 {
            sim.step().unwrap();
            recorder.note(&sim);
        }
        let episodes: Vec<u64> =
            Recorder::finish(vec![recorder], &sim).iter().map(|sample| sample.episode).collect();
        assert_eq!(episodes, (0..=2600).step_by(20).chain([2605]).collect::<Vec<_>>());
    }
}
