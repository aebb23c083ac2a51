//! What is kept of one run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::super::runner::Stopped;
use crate::engine::{Plot, Result, Sample, Simulation};

pub const STOPPING_METRICS: [&str; 3] = ["until_met", "tick", "episode"];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunResult {
    /// The digest of its plan.
    pub sweep: String,
    pub run: u64,
    pub values: BTreeMap<String, String>,
    pub seed: u64,
    /// This and the next three are as they stood before any frozen test.
    pub tick: u64,
    pub episode: u64,
    pub stopped: Stopped,
    pub state_hash: String,
    pub metrics: Vec<Measured>,
    pub curve: Vec<Sample>,
    /// The watched files that had changed by its end.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changed: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_test_given_up: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Measured {
    pub name: String,
    pub value: Option<f64>,
    pub about: String,
    pub plotted: bool,
    /// The metric that is drawn in as the level to reach.
    pub against: Option<String>,
}

impl Measured {
    /// One that has no curve.
    pub fn new(name: impl Into<String>, value: Option<f64>, about: impl Into<String>) -> Self {
        let value = value.filter(|value| value.is_finite());
        Self { name: name.into(), value, about: about.into(), plotted: false, against: None }
    }
}

impl RunResult {
    /// It has no place in a folder yet.
    pub fn of(
        combination: &[(&str, &str)],
        sim: &Simulation,
        stopped: Stopped,
        curve: Vec<Sample>,
    ) -> Result<Self> {
        let metrics = sim.metrics().into_iter().map(|metric| Measured {
            plotted: metric.plot != Plot::No,
            against: if let Plot::Against(level) = metric.plot { Some(level.into()) } else { None },
            ..Measured::new(metric.name, sim.metric(metric.name), metric.about)
        });
        Ok(Self {
            sweep: String::new(),
            run: 0,
            values: combination.iter().map(|&(key, value)| (key.to_owned(), value.to_owned())).collect(),
            seed: sim.seed(),
            tick: sim.tick(),
            episode: sim.episode(sim.subject()),
            stopped,
            state_hash: sim.state_hash()?,
            metrics: metrics.collect(),
            curve,
            changed: Vec::new(),
            is_test_given_up: false,
        })
    }

    /// Where an expression stops the runs, how long they took is the result.
    pub fn add_stopping_metrics(&mut self) {
        let [met, tick, episode] = STOPPING_METRICS;
        let is_met = f64::from(self.stopped == Stopped::Until);
        self.metrics.extend([
            Measured::new(met, Some(is_met), "1 if the expression held, 0 if the run was cut off first"),
            Measured::new(tick, Some(self.tick as f64), "the tick at which the run stopped or was cut off"),
            Measured::new(
                episode,
                Some(self.episode as f64),
                "the episode at which the run stopped or was cut off",
            ),
        ]);
    }

    pub fn find(&self, name: &str) -> Option<&Measured> {
        self.metrics.iter().find(|metric| metric.name == name)
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.find(name)?.value
    }
}
