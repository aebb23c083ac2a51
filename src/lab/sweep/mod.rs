//! Sweeps: every combination of some settings, on several seeds.
//!
//! A run depends only on its number in the plan, and its result is a file of its own. So neither
//! threads, shards nor restarts can change what a sweep finds.

mod folder;
mod plan;

use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

pub use folder::{Folder, Found, Measured, RunResult};
pub use plan::{Axis, Plan};
use rayon::iter::{ParallelBridge, ParallelIterator};

use super::runner::{Limits, Runner, Stopped};
use super::{Pulse, on_threads};
use crate::catalog::{Options, Registry, Run, Source};
use crate::debug::driver::{Driver, DriverSpec};
use crate::debug::expression::Condition;
use crate::engine::{Digest, Error, Place, Result, Setting};
use crate::store::trace::header_line;

/// The progress of a run is counted in this many parts.
const PARTS: f64 = 1024.0;

/// Every `count`th run, from number `index`, which is counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    index: u64,
    count: u64,
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = text
            .split_once('/')
            .and_then(|(index, count)| Some(Self { index: index.parse().ok()?, count: count.parse().ok()? }));
        shard
            .filter(|shard| (1..=shard.count).contains(&shard.index))
            .ok_or("expected I/N, with I from 1 to N")
    }
}

/// What a person asks to be swept.
pub struct Design {
    pub world: String,
    pub options: Options,
    pub vary: Vec<Axis>,
    pub seeds: u64,
    pub limits: Limits,
    pub until: Option<String>,
    pub driver: Option<DriverSpec>,
}

pub struct Sweep {
    pub plan: Plan,
    design: Design,
    source: Source,
}

/// How a shard's runs stand.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Tally {
    pub ran: u64,
    pub already_done: u64,
    /// Above 0 only after an interruption.
    pub left: u64,
}

impl Sweep {
    /// Loads each combination once, so that a mistake in any is reported before anything runs.
    pub fn new(registry: &Registry, design: Design) -> Result<Self> {
        let source = registry.find_world(&design.world)?;
        let options = &design.options;
        let first_seed = match source.environment() {
            Some(_) => options.seed.unwrap_or(0),
            None => {
                let bare =
                    Options { seed: options.seed, columns: options.columns.clone(), ..Options::default() };
                Run::load(&source, &bare)?.sim.seed()
            }
        };
        let plan = Plan {
            program: env!("CARGO_PKG_VERSION").into(),
            world: source.name.clone(),
            vary: design.vary.clone(),
            seeds: design.seeds,
            first_seed,
            limits: design.limits,
            until: design.until.clone(),
            agent: options.agent.clone(),
            minds: options.minds.clone(),
            set: options
                .settings
                .iter()
                .map(|setting| format!("{}={}", setting.key, setting.value))
                .collect(),
            frozen: options.frozen,
            driver: design.driver.as_ref().map(|driver| driver.command.clone()),
            files: String::new(),
        };
        plan.check().map_err(|error| error.in_flag("--vary"))?;
        let is_fixed = |key: &str| {
            options.settings.iter().any(|setting| setting.key == key)
                || key == "mind" && options.minds.iter().any(|mind| !mind.contains('='))
        };
        if let Some(axis) = plan.vary.iter().find(|axis| is_fixed(&axis.key)) {
            return Err(Error::new(format!("`{}` is both varied and fixed", axis.key)).in_flag("--vary"));
        }
        let mut sweep = Self { plan, design, source };
        let mut digest = Digest::default();
        for combination in 0..sweep.plan.combinations() {
            let (run, runner) = sweep.prepare(combination * sweep.plan.seeds)?;
            let [ticks, episodes] =
                [runner.limits.ticks, runner.limits.episodes].map(|most| most.unwrap_or(0));
            digest.add(&format!("{} {} {ticks} {episodes}", run.sim.state_hash()?, run.sim.subject().0));
        }
        sweep.plan.files = digest.to_string();
        Ok(sweep)
    }

    fn prepare(&self, number: u64) -> Result<(Run, Runner)> {
        let (combination, seed) = self.plan.run(number);
        let mut options = Options { seed: Some(seed), ..self.design.options.clone() };
        let mut other_world = None;
        for (Axis { key, .. }, value) in self.plan.vary.iter().zip(self.plan.values(combination)) {
            match key.as_str() {
                "world" => {
                    other_world = Some(
                        self.source.registry.find_world(value).map_err(|error| error.in_flag("--vary"))?,
                    )
                }
                "mind" => options.minds.push(value.to_owned()),
                _ => options.settings.push(Setting {
                    key: key.clone(),
                    value: value.to_owned(),
                    place: Place::Flag("--vary".into()),
                }),
            }
        }
        let mut run = Run::load(other_world.as_ref().unwrap_or(&self.source), &options)?;
        if self.design.driver.is_some() {
            run.sim.expect_driver(run.sim.subject());
        }
        let until = self.plan.until.as_ref().map(|text| Condition::parse(text, &run.sim)).transpose();
        let limits = self.plan.limits.or(run.brief.length);
        let until = until.map_err(|error| error.in_flag("--until"))?;
        Ok((run, Runner { limits, until, ..Runner::default() }))
    }

    /// Does the shard's runs that the folder, which must have been claimed, does not have yet.
    pub fn run(
        &self,
        folder: &Folder,
        shard: Option<Shard>,
        jobs: Option<usize>,
        pulse: Pulse<'_>,
    ) -> Result<Tally> {
        let mut tally = Tally::default();
        let mut wanted = Vec::new();
        for run in
            (0..self.plan.runs()).filter(|run| shard.is_none_or(|shard| run % shard.count + 1 == shard.index))
        {
            match folder.find(&self.plan, run)? {
                Found::Result(_) => tally.already_done += 1,
                Found::Nothing | Found::Damaged(_) => wanted.push(run),
            }
        }
        let parts = AtomicU64::new(0);
        let ran = AtomicU64::new(0);
        let advance = |more: u64| {
            pulse((parts.fetch_add(more, Ordering::Relaxed) + more) as f64 / PARTS / wanted.len() as f64)
        };
        let one = |&number: &u64| {
            let mut counted = 0;
            let mut progress = |share: f64| {
                let now = ((share * PARTS) as u64).max(counted);
                advance(now - std::mem::replace(&mut counted, now))
            };
            if progress(0.0).is_continue()
                && self.run_one(number, folder, &mut progress)? != Stopped::Interrupted
            {
                ran.fetch_add(1, Ordering::Relaxed);
                let _ = progress(1.0);
            }
            Ok(())
        };
        on_threads(jobs, || wanted.iter().par_bridge().try_for_each(one))?;
        tally.ran = ran.into_inner();
        Ok(Tally { left: wanted.len() as u64 - tally.ran, ..tally })
    }

    fn run_one(
        &self,
        number: u64,
        folder: &Folder,
        progress: impl FnMut(f64) -> std::ops::ControlFlow<()>,
    ) -> Result<Stopped> {
        let (Run { brief, mut sim, .. }, mut runner) = self.prepare(number)?;
        let console = self.source.registry.console();
        let start = |spec| Driver::start(spec, &header_line(&brief.name, &sim), sim.tick(), console);
        runner.driver = self.design.driver.as_ref().map(start).transpose()?;
        let (combination, seed) = self.plan.run(number);
        let locate =
            |cause: String| Error::new(format!("{}, seed {seed}: {cause}", self.plan.label(combination)));
        let stopped = runner.run(&mut sim, progress).map_err(|error| locate(error.to_string()))?;
        // The mind's result must not be filed as that of a driver which crashed.
        if let Some(failure) = runner.warnings.pop() {
            return Err(locate(format!("{failure}, so the run is not kept")));
        }
        if stopped != Stopped::Interrupted {
            folder.keep(&RunResult::of(&self.plan, number, &sim, stopped)?)?;
        }
        Ok(stopped)
    }
}
