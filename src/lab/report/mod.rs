//! Merges the folders of a sweep, and sums up its runs.

mod curves;
mod svg;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use curves::Figure;
use serde::Serialize;

use super::runner::Stopped;
use super::statistics::{interval, mean, median};
use super::sweep::{Folder, Found, Measured, Plan, RunResult};
use crate::engine::{Error, Result};
use crate::store::csv_text;

pub struct Report {
    pub plan: Plan,
    /// By their numbers in the plan.
    runs: BTreeMap<u64, RunResult>,
    /// Files that could not be read, whose runs count as missing.
    pub damaged: Vec<Error>,
}

/// One metric over the runs of one combination.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The runs in which it has a value.
    pub runs: usize,
    pub mean: f64,
    /// The 95% bootstrap interval of the mean.
    pub interval: Option<(f64, f64)>,
    pub median: f64,
}

impl Report {
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let folders: Vec<Folder> = folders.iter().cloned().map(Folder).collect();
        let plan = folders.first().ok_or_else(|| Error::new("there is no folder to report on"))?.plan()?;
        let mut report = Self { plan, runs: BTreeMap::new(), damaged: Vec::new() };
        for folder in &folders {
            folder.require(&report.plan)?;
            for run in 0..report.plan.runs() {
                match folder.find(&report.plan, run)? {
                    Found::Nothing => {}
                    Found::Damaged(error) => report.damaged.push(error),
                    Found::Result(result) => report.add(*result, folder)?,
                }
            }
        }
        Ok(report)
    }

    fn add(&mut self, mut result: RunResult, folder: &Folder) -> Result<()> {
        if self.runs.get(&result.run).is_some_and(|twin| twin.state_hash != result.state_hash) {
            let cause = format!(
                "its run {} ended differently in another folder, so they cannot be merged",
                result.run
            );
            return Err(Error::new(cause).in_file(folder.0.display()));
        }
        // Where an expression stops the runs, how long they took is the result.
        let stopping = [
            (
                "until_met",
                u64::from(result.stopped == Stopped::Until),
                "1 if the expression held, 0 if the run was cut off first",
            ),
            ("tick", result.tick, "the tick at which the run stopped or was cut off"),
            ("episode", result.episode, "the episode at which the run stopped or was cut off"),
        ];
        for (name, count, about) in stopping.into_iter().filter(|_| self.plan.until.is_some()) {
            result.metrics.push(Measured {
                name: name.into(),
                value: Some(count as f64),
                about: about.into(),
                plotted: false,
                against: None,
            });
        }
        self.runs.insert(result.run, result);
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.runs.len()
    }

    fn runs_of(&self, combination: u64) -> impl Iterator<Item = &RunResult> + Clone {
        self.runs
            .range(combination * self.plan.seeds..(combination + 1) * self.plan.seeds)
            .map(|(_, run)| run)
    }

    /// Each combination that lacks some runs, with their seeds.
    pub fn missing(&self) -> BTreeMap<u64, Vec<u64>> {
        let mut missing: BTreeMap<u64, Vec<u64>> = BTreeMap::new();
        for (combination, seed) in
            (0..self.plan.runs()).filter(|run| !self.runs.contains_key(run)).map(|run| self.plan.run(run))
        {
            missing.entry(combination).or_default().push(seed);
        }
        missing
    }

    /// Every metric that any run has, in the order in which they first appear.
    pub fn metrics(&self) -> Vec<&Measured> {
        let mut metrics: Vec<&Measured> = Vec::new();
        for metric in self.runs.values().flat_map(|run| &run.metrics) {
            if metrics.iter().all(|known| known.name != metric.name) {
                metrics.push(metric);
            }
        }
        metrics
    }

    /// The value of a metric, if every run has the same.
    pub fn constant(&self, metric: &str) -> Option<f64> {
        let first = self.runs.values().next()?.metric(metric)?;
        self.runs.values().all(|run| run.metric(metric) == Some(first)).then_some(first)
    }

    pub fn estimate(&self, combination: u64, metric: &str) -> Option<Estimate> {
        let values: Vec<f64> = self.runs_of(combination).filter_map(|run| run.metric(metric)).collect();
        Some(Estimate {
            runs: values.len(),
            mean: mean(&values)?,
            interval: interval(&values),
            median: median(&values)?,
        })
    }

    /// A row for each run: the varied keys, the seed, and the metrics.
    pub fn csv(&self) -> Result<String> {
        let metrics = self.metrics();
        let keys = self.plan.vary.iter().map(|axis| axis.key.clone());
        let header =
            keys.chain(["seed".to_owned()]).chain(metrics.iter().map(|metric| metric.name.clone())).collect();
        let row = |run: &RunResult| {
            let values = self.plan.values(self.plan.run(run.run).0).into_iter().map(String::from);
            let numbers = metrics
                .iter()
                .map(|metric| run.metric(&metric.name).map_or(String::new(), |value| value.to_string()));
            values.chain([run.seed.to_string()]).chain(numbers).collect()
        };
        csv_text([header].into_iter().chain(self.runs.values().map(row)))
    }
}
