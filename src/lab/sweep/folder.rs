//! A sweep's folder: its plan, and a file for each run that has ended.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::plan::{Plan, Slot};
use super::result::RunResult;
use crate::engine::{Error, Result};
use crate::store::{Content, Format, Home, Output, Replace, json_error, read_text};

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
        if self.0.is_file() {
            return Err(Error::new("expected the folder of a sweep, found a file").in_file(self.0.display()));
        } else if !self.0.exists() {
            return Err(Error::new("there is no such folder").in_file(self.0.display()));
        } else if !self.plan_path().exists() {
            return Err(
                Error::new("this folder holds no sweep: it has no sweep.json").in_file(self.0.display())
            );
        }
        let plan: Plan = read(&self.plan_path(), Format::Sweep)?;
        plan.check().map(|()| plan).map_err(|error| error.in_file(self.plan_path().display()))
    }

    /// Makes the folder if need be, and returns the plan that it holds already, if any.
    pub fn open(&self, replace: Replace) -> Result<Option<Plan>> {
        Home::create(&self.0)?;
        let plan_file = Output::claim(&self.plan_path(), Content::Own(Format::Sweep), replace)?;
        (Content::of(plan_file.path()) == Some(Content::Own(Format::Sweep))).then(|| self.plan()).transpose()
    }

    /// Makes the folder this plan's.
    pub fn claim(&self, plan: &Plan, replace: Replace) -> Result<()> {
        let first_new: u64 = plan.earlier.iter().map(Plan::runs).sum();
        let new_paths = (first_new..first_new + plan.runs()).map(|run| self.run_path(run));
        for path in new_paths.filter(|path| path.exists()) {
            Output::claim(&path, Content::Own(Format::SweepRun), replace)?;
        }
        self.keep_plan(plan)
    }

    pub fn keep_plan(&self, plan: &Plan) -> Result<()> {
        write(&self.plan_path(), Format::Sweep, plan)
    }

    pub fn find(&self, slot: &Slot<'_>) -> Result<Found> {
        let path = self.run_path(slot.number);
        if !path.exists() {
            return Ok(Found::Nothing);
        }
        match read::<RunResult>(&path, Format::SweepRun) {
            Ok(result) if (&result.sweep, result.run) == (&slot.digest, slot.number) => {
                Ok(Found::Result(Box::new(result)))
            }
            Ok(_) => Err(Error::new("this run is from a different sweep").in_file(path.display())),
            Err(error) => Ok(Found::Damaged(error)),
        }
    }

    pub fn keep(&self, slot: Slot<'_>, result: RunResult) -> Result<()> {
        let result = RunResult { sweep: slot.digest, run: slot.number, ..result };
        write(&self.run_path(slot.number), Format::SweepRun, &result)
    }
}
