//! Sums up the runs of one or more sweeps: estimates, curves, measures of speed, and comparisons.

mod charts;
mod comparison;
mod curves;
mod gather;
mod labels;
mod sentence;
mod speed;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

pub use charts::Layout;
pub use comparison::{Comparison, Conclusion};
pub use curves::{Figure, Sampling};
use labels::Labels;
pub use sentence::p_value;
use serde::Serialize;
pub use speed::{AREA_PREFIX, Level, Reach, base_metric};

use super::recorder::Unit;
use super::runner::Stopped;
use super::statistics::{Centre, interval, mean, median};
use super::sweep::{Measured, RunResult, STOPPING_METRICS};
use crate::engine::{Error, Result};
use crate::store::csv_text;

pub struct Report {
    /// The world of the first sweep. If there are others, `world` is one of the keys.
    pub world: String,
    /// What the groups differ in.
    pub keys: Vec<String>,
    pub groups: Vec<Group>,
    /// What stands for a group's runs in tables, figures and comparisons.
    pub centre: Centre,
    /// What the runs were all given as much of.
    unit: Unit,
    /// For each time that a run may be cut off before, the metric that is 0 in such a run.
    censored: BTreeMap<String, String>,
    labels: Labels,
}

/// The runs of one combination of settings.
#[derive(Default)]
pub struct Group {
    /// For each key of the report, unless the group's sweep left that as it was.
    pub values: Vec<Option<String>>,
    /// The seeds that its sweeps are to run.
    pub planned: BTreeSet<u64>,
    /// By seed.
    pub runs: BTreeMap<u64, RunResult>,
}

/// One metric over the runs of one group.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The runs in which it has a value.
    pub runs: usize,
    pub mean: f64,
    /// The 95% bootstrap interval of the mean.
    pub interval: Option<(f64, f64)>,
    pub median: f64,
    pub iqm: f64,
    /// Worked out only if the report is of interquartile means.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub iqm_interval: Option<(f64, f64)>,
    /// For the time to some event: the runs that ended before it, and are counted as if it came then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_off: Option<usize>,
}

fn is_lower_bound(centre: Centre, runs: usize, cut_off: Option<usize>) -> bool {
    cut_off.is_some_and(|cut_off| cut_off > centre.trimmed(runs))
}

impl Estimate {
    /// A centre, with its interval.
    pub fn of(&self, centre: Centre) -> (f64, Option<(f64, f64)>) {
        match centre {
            Centre::Mean => (self.mean, self.interval),
            Centre::Iqm => (self.iqm, self.iqm_interval),
        }
    }

    /// Whether a centre counts runs that were cut off, so that the true one is higher.
    pub fn is_lower_bound(&self, centre: Centre) -> bool {
        is_lower_bound(centre, self.runs, self.cut_off)
    }
}

impl Group {
    pub fn missing(&self) -> Vec<u64> {
        self.planned.iter().copied().filter(|seed| !self.runs.contains_key(seed)).collect()
    }

    /// Of the runs that have one.
    pub fn values_of(&self, metric: &str) -> Vec<f64> {
        self.runs.values().filter_map(|run| run.metric(metric)).collect()
    }
}

impl Report {
    pub fn new(world: String, keys: Vec<String>, groups: Vec<Group>) -> Self {
        let is_by_episodes =
            groups.iter().flat_map(|group| group.runs.values()).any(|run| run.stopped == Stopped::Episodes);
        let mut report = Self {
            world,
            keys,
            groups,
            centre: Centre::Mean,
            unit: if is_by_episodes { Unit::Episodes } else { Unit::Ticks },
            censored: BTreeMap::new(),
            labels: Labels::default(),
        };
        let [met, tick, episode] = STOPPING_METRICS;
        if report.find_metric(met).is_some() {
            report.censored.extend([tick, episode].map(|time| (time.to_owned(), met.to_owned())));
        }
        report
    }

    pub fn runs(&self) -> impl Iterator<Item = &RunResult> + Clone {
        self.groups.iter().flat_map(|group| group.runs.values())
    }

    pub fn planned(&self) -> usize {
        self.groups.iter().map(|group| group.planned.len()).sum()
    }

    /// Every metric that any run has, in the order in which they first appear.
    pub fn metrics(&self) -> Vec<&Measured> {
        let mut seen = BTreeSet::new();
        self.runs().flat_map(|run| &run.metrics).filter(|metric| seen.insert(&metric.name)).collect()
    }

    pub fn find_metric(&self, name: &str) -> Option<&Measured> {
        self.runs().find_map(|run| run.find(name))
    }

    pub fn metric(&self, name: &str) -> Result<&Measured> {
        let unknown = || Error::unknown("metric", name, self.metrics().iter().map(|metric| &metric.name));
        self.find_metric(name).ok_or_else(unknown)
    }

    /// The position of a key.
    pub fn find_key(&self, name: &str) -> Option<usize> {
        self.keys.iter().position(|key| key == name)
    }

    pub fn key(&self, name: &str) -> Result<usize> {
        Error::unless(!self.keys.is_empty(), "nothing is varied in these runs")?;
        self.find_key(name).ok_or_else(|| Error::unknown("key", name, &self.keys))
    }

    /// The value of a metric, if every run has the same.
    pub fn constant(&self, metric: &str) -> Option<f64> {
        constant(self.runs(), metric)
    }

    /// Whether a metric only says which runs were cut off, as the table of their times does too.
    pub fn marks_cut_offs(&self, metric: &str) -> bool {
        !STOPPING_METRICS.contains(&metric) && self.censored.values().any(|flag| flag == metric)
    }

    /// How many of these runs were cut off, if the metric is the time to some event.
    fn cut_off<'a>(&self, metric: &str, runs: impl Iterator<Item = &'a RunResult>) -> Option<usize> {
        let flag = self.censored.get(metric)?;
        Some(runs.filter(|run| run.metric(flag) == Some(0.0)).count())
    }

    pub fn estimate(&self, group: &Group, metric: &str) -> Option<Estimate> {
        let values = group.values_of(metric);
        Some(Estimate {
            runs: values.len(),
            mean: mean(&values)?,
            interval: interval(&values, Centre::Mean),
            median: median(&values)?,
            iqm: Centre::Iqm.of(&values)?,
            iqm_interval: (self.centre == Centre::Iqm).then(|| interval(&values, Centre::Iqm)).flatten(),
            cut_off: self.cut_off(metric, group.runs.values()),
        })
    }

    /// A group's settings, by key.
    pub fn settings(&self, group: &Group) -> serde_json::Map<String, serde_json::Value> {
        self.keys.iter().cloned().zip(group.values.iter().map(|value| value.clone().into())).collect()
    }

    /// A row for each run: the keys, the seed, and the metrics.
    pub fn csv(&self) -> Result<String> {
        let metrics = self.metrics();
        let names = metrics.iter().map(|metric| metric.name.clone());
        let header = self.keys.iter().cloned().chain(["seed".to_owned()]).chain(names).collect();
        let row = |(group, run): (&Group, &RunResult)| {
            let values = group.values.iter().map(|value| value.clone().unwrap_or_default());
            let numbers = metrics
                .iter()
                .map(|metric| run.metric(&metric.name).map_or(String::new(), |value| value.to_string()));
            values.chain([run.seed.to_string()]).chain(numbers).collect()
        };
        let runs = self.groups.iter().flat_map(|group| group.runs.values().map(move |run| (group, run)));
        csv_text([header].into_iter().chain(runs.map(row)))
    }
}

/// In the order in which they first come.
pub fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut distinct = Vec::new();
    for item in items {
        if !distinct.contains(&item) {
            distinct.push(item);
        }
    }
    distinct
}

fn constant<'a>(mut runs: impl Iterator<Item = &'a RunResult>, metric: &str) -> Option<f64> {
    let first = runs.next()?.metric(metric)?;
    runs.all(|run| run.metric(metric) == Some(first)).then_some(first)
}
