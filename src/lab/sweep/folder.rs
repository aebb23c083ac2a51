//! A sweep's folder: its plan, and a file for each run that has ended.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::super::runner::Stopped;
use super::Plan;
use crate::engine::{Error, Plot, Result, Sample, Simulation};
use crate::store::{Content, Format, Home, Output, Replace, json_error, read_text};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunResult {
    /// The digest of its plan.
    pub sweep: String,
    pub run: u64,
    pub values: BTreeMap<String, String>,
    pub seed: u64,
    pub tick: u64,
    pub episode: u64,
    pub stopped: Stopped,
    pub state_hash: String,
    pub metrics: Vec<Measured>,
    pub curve: Vec<Sample>,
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

impl RunResult {
    pub fn of(plan: &Plan, run: u64, sim: &Simulation, stopped: Stopped) -> Result<Self> {
        let values = plan
            .vary
            .iter()
            .zip(plan.values(plan.run(run).0))
            .map(|(axis, value)| (axis.key.clone(), value.to_owned()));
        let metrics = sim.metrics().into_iter().map(|metric| Measured {
            name: metric.name.into(),
            value: sim.metric(metric.name).filter(|value| value.is_finite()),
            about: metric.about.into(),
            plotted: metric.plot != Plot::No,
            against: if let Plot::Against(level) = metric.plot { Some(level.into()) } else { None },
        });
        let earlier = sim.curves().samples().filter(|sample| sample.tick < sim.tick()).cloned();
        Ok(Self {
            sweep: plan.digest(),
            run,
            values: values.collect(),
            seed: sim.seed(),
            tick: sim.tick(),
            episode: sim.episode(sim.subject()),
            stopped,
            state_hash: sim.state_hash()?,
            metrics: metrics.collect(),
            curve: earlier.chain([sim.sample()]).collect(),
        })
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        self.metrics.iter().find(|metric| metric.name == name)?.value
    }
}

/// What a folder has for one run.
pub enum Found {
    Nothing,
    /// A file that cannot be read counts as missing, and is made again.
    Damaged(Error),
    Result(Box<RunResult>),
}

pub struct Folder(pub PathBuf);

/// Once a folder has been claimed, the names that a sweep uses in it are the sweep's own.
fn write(path: &Path, format: Format, body: &impl Serialize) -> Result<()> {
    #[derive(Serialize)]
    struct Envelope<'a, T> {
        format: &'static str,
        version: u32,
        #[serde(flatten)]
        body: &'a T,
    }
    let text = serde_json::to_string(&Envelope { format: format.name(), version: format.version(), body });
    Output::claim(path, Content::Own(format), Replace::Anything)?.write(&(text.map_err(Error::new)? + "\n"))
}

fn read<T: DeserializeOwned>(path: &Path, format: Format) -> Result<T> {
    let text = read_text(path)?;
    let parsed = format
        .require(&text)
        .and_then(|()| serde_json::from_str(&text).map_err(|error| json_error(&error, 1)));
    parsed.map_err(|error| error.in_file(path.display()))
}

impl Folder {
    fn plan_path(&self) -> PathBuf {
        self.0.join("sweep.json")
    }

    fn run_path(&self, run: u64) -> PathBuf {
        self.0.join(format!("run-{run:06}.json"))
    }

    pub fn plan(&self) -> Result<Plan> {
        if self.0.is_dir() && !self.plan_path().exists() {
            return Err(
                Error::new("this folder holds no sweep: it has no sweep.json").in_file(self.0.display())
            );
        }
        let plan: Plan = read(&self.plan_path(), Format::Sweep)?;
        plan.check().map(|()| plan).map_err(|error| error.in_file(self.plan_path().display()))
    }

    pub fn require(&self, plan: &Plan) -> Result<()> {
        plan.require(&self.plan()?).map_err(|error| error.in_file(self.0.display()))
    }

    /// Makes the folder this plan's, unless it is another's.
    pub fn claim(&self, plan: &Plan, replace: Replace) -> Result<()> {
        Home::create(&self.0)?;
        let plan_file = Output::claim(&self.plan_path(), Content::Own(Format::Sweep), replace)?;
        if Content::of(plan_file.path()) == Some(Content::Own(Format::Sweep)) {
            return self.require(plan);
        }
        for path in (0..plan.runs()).map(|run| self.run_path(run)).filter(|path| path.exists()) {
            Output::claim(&path, Content::Own(Format::SweepRun), replace)?;
        }
        write(plan_file.path(), Format::Sweep, plan)
    }

    pub fn find(&self, plan: &Plan, run: u64) -> Result<Found> {
        let path = self.run_path(run);
        if !path.exists() {
            return Ok(Found::Nothing);
        }
        match read::<RunResult>(&path, Format::SweepRun) {
            Ok(result) if (&result.sweep, result.run) == (&plan.digest(), run) => {
                Ok(Found::Result(Box::new(result)))
            }
            Ok(_) => Err(Error::new("this run is from a different sweep").in_file(path.display())),
            Err(error) => Ok(Found::Damaged(error)),
        }
    }

    pub fn keep(&self, result: &RunResult) -> Result<()> {
        write(&self.run_path(result.run), Format::SweepRun, result)
    }
}
