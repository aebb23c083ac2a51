//! Running a simulation for a while, as `animat run` does.

use std::ops::ControlFlow;
use std::path::PathBuf;

use super::simulation::Simulation;
use crate::debug::expression::Condition;
use crate::engine::Result;
use crate::lab::runner::{Limits, Runner, Tracing};
use crate::store::trace::{TraceFile, header_line};
use crate::store::{Content, Format, Output, Replace};

/// What to run. Each field matches the option of `animat run` that has its name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Plan {
    /// With neither this nor `episodes`, the world's own length applies.
    pub ticks: Option<u64>,
    /// Of the focus agent, counting those that explore.
    pub episodes: Option<u64>,
    /// An expression that stops the run after the first tick on which it holds.
    pub until: Option<String>,
    /// Where to write the focus agent's decisions.
    pub trace: Option<PathBuf>,
    /// Whether the trace may replace any file.
    pub force: bool,
}

impl Simulation {
    /// Runs on. `pulse` is called many times a second, and can stop the run between two ticks.
    pub fn run(&mut self, plan: &Plan, mut pulse: impl FnMut() -> ControlFlow<()>) -> Result<()> {
        let sim = &mut self.run.sim;
        let until = plan.until.as_ref().map(|text| Condition::parse(text, sim)).transpose()?;
        let replace = if plan.force { Replace::Anything } else { Replace::OwnKind };
        let trace = plan.trace.as_ref().map(|path| Output::claim(path, Content::Own(Format::Trace), replace));
        let file =
            trace.transpose()?.map(|output| TraceFile::new(output, header_line(&self.run.brief.name, sim)));
        let mut runner = Runner {
            limits: Limits { ticks: plan.ticks, episodes: plan.episodes }.or(self.run.brief.length),
            until,
            tracing: file.map(|file| Tracing { file, everyone: false, explained: false }),
            ..Runner::default()
        };
        runner.run(sim, |_| pulse()).map(drop)
    }
}
