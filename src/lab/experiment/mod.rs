//! Experiments: data files that say what to run and what should come of it.
//!
//! A trial is a list of steps, done on each seed. A claim sets one statistic of a trial's metrics
//! beside what a paper reports, or what we aim for. Nothing is stored: every figure is measured anew.

mod away;
mod claim;
mod gauges;
mod likeness;
mod mentor;
mod running;
#[cfg(test)]
mod tests;
mod trial;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use claim::{Claim, Measure, Sample, Seeds};
pub use claim::{Kind, Verdict};
use rayon::iter::{ParallelBridge, ParallelIterator};
use running::Results;
use serde::Deserialize;
use serde::de::IgnoredAny;
use trial::Trial;

use super::{Pulse, on_threads};
use crate::catalog::{Pairs, Source};
use crate::engine::{Error, Excerpt, Result};
use crate::store::Format;

const MOST_SEEDS: u64 = 10_000;

/// Which form of an experiment to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Short,
    /// More seeds, and the trials that take long.
    Full,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ExperimentFile<'a> {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    #[serde(default)]
    about: String,
    first_seed: u64,
    seeds: u64,
    #[serde(default)]
    full_seeds: Option<u64>,
    #[serde(borrow)]
    trials: Pairs<'a, Trial<'a>>,
    #[serde(borrow)]
    claims: Vec<Claim<'a>>,
}

pub struct Experiment<'a> {
    source: &'a Source,
    file: ExperimentFile<'a>,
}

impl<'a> Experiment<'a> {
    /// Reads an experiment, and checks every name in it before anything is run.
    pub fn read(source: &'a Source) -> Result<Self> {
        if source.format() != Some(Format::Experiment) {
            return Err(source.is_not("an experiment"));
        }
        let file = Excerpt::new(&source.text).parse().map_err(|error| source.locate(error))?;
        let experiment = Self { source, file };
        experiment.check().map(|()| experiment).map_err(|error| source.locate(error))
    }

    fn check(&self) -> Result<()> {
        let text = Excerpt::new(&self.source.text);
        let file = &self.file;
        let counts = [file.seeds]
            .into_iter()
            .chain(file.full_seeds)
            .chain(file.trials.0.iter().filter_map(|(_, trial)| trial.seeds));
        if counts.into_iter().any(|count| !(1..=MOST_SEEDS).contains(&count))
            || file.first_seed > u64::MAX / 2
        {
            return Err(Error::new(format!(
                "an experiment has from 1 to {MOST_SEEDS} seeds, from a first_seed below 2^63"
            )));
        }
        let mut metrics = BTreeMap::new();
        for (name, trial) in file.trials.distinct(text)? {
            metrics.insert(*name, trial.check(self.source).map_err(|error| text.part(name).locate(error))?);
        }
        for claim in &file.claims {
            let trial = claim.reads().first().map_or("", |&((trial, _), _)| trial);
            claim.check().map_err(|error| text.part(trial).locate(error))?;
        }
        for ((trial, metric), _) in file.claims.iter().flat_map(Claim::reads) {
            let known = metrics
                .get(trial)
                .ok_or_else(|| text.part(trial).locate(Error::unknown("trial", trial, metrics.keys())))?;
            if !known.iter().any(|name| name == metric) {
                return Err(text.part(metric).locate(Error::unknown("metric", metric, known)));
            }
        }
        Ok(())
    }

    pub fn about(&self) -> &str {
        &self.file.about
    }

    pub fn claims(&self) -> impl Iterator<Item = &str> {
        self.file.claims.iter().map(|claim| claim.claim.as_str())
    }

    /// The number of rows in its full form: the claims and their controls.
    pub fn row_count(&self) -> usize {
        self.file.claims.iter().map(Claim::row_count).sum()
    }

    pub fn run(&self, form: Form, jobs: Option<usize>, pulse: Pulse<'_>) -> Result<Vec<Verdict>> {
        let file = &self.file;
        let seeds = |trial: &Trial<'_>| match form {
            Form::Short => trial.seeds.unwrap_or(file.seeds),
            Form::Full => trial.seeds.or(file.full_seeds).unwrap_or(file.seeds),
        };
        let repeated: BTreeSet<&str> = (file.claims.iter().flat_map(Claim::reads))
            .filter_map(|((trial, _), seeds)| (seeds == Seeds::Next).then_some(trial))
            .collect();
        let mut runs = Vec::new();
        let mut tuned = BTreeSet::new();
        for (name, trial) in file.trials.0.iter().filter(|(_, trial)| form == Form::Full || !trial.only_full)
        {
            let count = seeds(trial);
            runs.extend((0..count).map(|n| ((*name, Seeds::Usual, file.first_seed + n), trial)));
            if repeated.contains(name) {
                runs.extend((count..2 * count).map(|n| ((*name, Seeds::Next, file.first_seed + n), trial)));
            }
            if trial.is_tuned(self.source)? {
                tuned.insert(*name);
            }
        }
        let done = AtomicUsize::new(0);
        let beat = || pulse(done.load(Ordering::Relaxed) as f64 / runs.len() as f64);
        let one = |&(key, trial): &((&'a str, Seeds, u64), &Trial<'a>)| {
            let (_, _, seed) = key;
            let results = trial.run(self.source, seed, &beat)?;
            done.fetch_add(1, Ordering::Relaxed);
            Ok((key, results))
        };
        // The map puts the results in order, whichever thread had them first.
        let results: BTreeMap<_, Results> = on_threads(jobs, || runs.iter().par_bridge().map(one).collect())?;
        let sample = |(trial, metric): Measure<'a>, seeds: Seeds| {
            let runs = results.range((trial, seeds, 0)..=(trial, seeds, u64::MAX));
            let values = runs.map(|(_, results)| results.get(metric).copied()).collect();
            Sample { values, is_tuned: tuned.contains(trial) }
        };
        Ok(file.claims.iter().flat_map(|claim| claim.judge(&self.source.name, sample)).collect())
    }
}
