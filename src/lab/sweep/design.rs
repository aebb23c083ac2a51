//! What a person asks to be swept or searched, and how one of its runs is set up and made.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use rayon::iter::{ParallelBridge, ParallelIterator};

use super::super::recorder::{Recorder, Unit};
use super::super::runner::{Limits, Runner, Stopped};
use super::super::{Pulse, on_threads};
use super::axis::Axis;
use super::plan::{Combination, NO_DRIVER, Plan, pairs};
use super::result::RunResult;
use super::{frozen_test, inputs};
use crate::catalog::{FileKind, Options, Run, Shelf, Source};
use crate::debug::driver::{Driver, DriverSpec};
use crate::debug::expression::Condition;
use crate::engine::{Error, Place, Result, Setting};
use crate::store::trace::header_line;
use crate::store::{Format, Length};

/// Marks a value of `mind` as the command of a driver.
pub const DRIVER_PREFIX: &str = "driver:";
/// Marks a value of `world` as the command of an environment.
pub const ENV_PREFIX: &str = "env:";
/// What watches such a driver. It learns nothing, and has no metrics to be taken for the driver's.
pub const BYSTANDER: &str = "idle";
/// The progress of a run is counted in this many parts.
const PARTS: f64 = 1024.0;

pub struct Design {
    /// The world, unless that is varied.
    pub source: Source,
    pub options: Options,
    pub vary: Vec<Axis>,
    pub limits: Limits,
    pub until: Option<String>,
    pub test: Option<Length>,
    pub driver: Option<String>,
    pub driver_timeout: Option<Duration>,
}

/// One run to make.
pub struct Job<'a> {
    pub combination: Combination<'a>,
    pub seed: u64,
    /// It runs for the design's length divided by this.
    pub shortening: u64,
}

/// A run at its start.
pub struct Prepared {
    pub run: Run,
    pub runner: Runner,
    /// Its world, if that is not the design's.
    pub other_world: Option<Source>,
    driver: Option<String>,
}

impl Design {
    fn is_fixed(&self, key: &str) -> bool {
        self.options.settings.iter().any(|setting| setting.key == key)
            || key == "mind" && self.options.minds.iter().any(|mind| !mind.contains('='))
            || key == "driver" && self.driver.is_some()
    }

    /// `--target` is for the tables among several worlds, and leaves the others alone.
    fn options_for(&self, world: &Source) -> Options {
        let is_varied = self.vary.iter().any(|axis| axis.key == "world");
        let is_no_table = world.path.is_none()
            || matches!(
                world.kind,
                FileKind::Own(Format::World | Format::Save) | FileKind::Board | FileKind::Levels
            );
        let columns = self.options.columns.clone().filter(|_| !(is_varied && is_no_table));
        Options { columns, ..self.options.clone() }
    }

    /// The plan of so many seeds, with no digests yet.
    pub fn plan(&self, seeds: u64) -> Result<Plan> {
        let options = &self.options;
        let mut own_mind = None;
        let mut first_seed = options.seed.unwrap_or(0);
        if self.source.environment().is_none() {
            let Options { seed, columns, agent, .. } = self.options_for(&self.source);
            let sim = Run::load(&self.source, &Options { seed, columns, agent, ..Options::default() })?.sim;
            first_seed = sim.seed();
            own_mind = Some(sim.group(sim.subject()).name.to_string());
        }
        let columns = options.columns.iter().flat_map(|columns| {
            let lists = [("ignore", &columns.ignored), ("categories", &columns.categories)];
            let given = lists.into_iter().filter(|(_, names)| !names.is_empty());
            [format!("target={}", columns.target)]
                .into_iter()
                .chain(given.map(|(key, names)| format!("{key}={}", names.join(","))))
        });
        let plan = Plan {
            program: env!("CARGO_PKG_VERSION").into(),
            world: self.source.name.clone(),
            vary: self.vary.clone(),
            seeds,
            first_seed,
            limits: self.limits,
            until: self.until.clone(),
            agent: options.agent.clone(),
            minds: options.minds.clone(),
            set: options
                .settings
                .iter()
                .map(|setting| format!("{}={}", setting.key, setting.value))
                .collect(),
            frozen: options.frozen,
            driver: self.driver.clone(),
            files: String::new(),
            test: self.test,
            columns: Some(columns.collect()),
            own_mind,
            sources: Default::default(),
            inputs: Default::default(),
            earlier: Vec::new(),
        };
        plan.check().map_err(|error| error.in_flag("--vary"))?;
        match plan.vary.iter().find(|axis| self.is_fixed(&axis.key)) {
            Some(axis) => {
                Err(Error::new(format!("`{}` is both varied and fixed", axis.key)).in_flag("--vary"))
            }
            None => Ok(plan),
        }
    }

    /// The files that the outside programs of these axes, and of the design's fixed options, are seen to read.
    pub fn named_files(&self, vary: &[Axis]) -> BTreeSet<String> {
        let varied =
            vary.iter().flat_map(|axis| axis.values.iter().map(|value| (axis.key.as_str(), value.as_str())));
        let set = self.options.settings.iter().map(|setting| (setting.key.as_str(), setting.value.as_str()));
        let commands = varied.chain(set).filter_map(|(key, value)| match key {
            "driver" => Some(value),
            "mind" => value.strip_prefix(DRIVER_PREFIX),
            "world" => value.strip_prefix(ENV_PREFIX),
            _ => key.starts_with("env.").then_some(value),
        });
        let environment = self.source.environment().map(|_| self.source.name.as_str());
        commands.chain(self.driver.as_deref()).chain(environment).flat_map(inputs::named_by).collect()
    }

    /// The likely cause of a failure to load, if the mind seems to be a command.
    fn missing_prefix(&self, combination: &[(&str, &str)]) -> Option<Error> {
        let &(_, mind) = combination.iter().find(|(key, _)| *key == "mind")?;
        let looks_like_a_command =
            mind.contains(' ') && !mind.contains('=') && !mind.starts_with(DRIVER_PREFIX);
        let is_known =
            || Path::new(mind).exists() || self.source.registry.find(mind, &[Shelf::Minds]).is_ok();
        let cause = format!("`{mind}` is no mind or mind file; for a program, write `{DRIVER_PREFIX}{mind}`");
        (looks_like_a_command && !is_known()).then(|| Error::new(cause).in_flag("--vary"))
    }

    pub fn prepare(&self, combination: &[(&str, &str)], seed: u64) -> Result<Prepared> {
        let in_flag = |error: Error| error.in_flag("--vary");
        let world = combination.iter().find(|(key, _)| *key == "world");
        let other_world =
            world.map(|(_, name)| self.source.registry.find_world(name)).transpose().map_err(in_flag)?;
        let world = other_world.as_ref().unwrap_or(&self.source);
        let mut options = Options { seed: Some(seed), ..self.options_for(world) };
        let mut drivers: Vec<&str> = self.driver.as_deref().into_iter().collect();
        for &(key, value) in combination {
            match (key, value.strip_prefix(DRIVER_PREFIX)) {
                ("world", _) => {}
                ("driver", _) => drivers.extend((value != NO_DRIVER).then_some(value)),
                ("mind", Some(command)) => {
                    options.minds.push(BYSTANDER.to_owned());
                    drivers.push(command);
                }
                ("mind", None) => options.minds.push(value.to_owned()),
                _ => options.settings.push(Setting {
                    key: key.to_owned(),
                    value: value.to_owned(),
                    place: Place::Flag("--vary".into()),
                }),
            }
        }
        Error::unless(drivers.len() <= 1, format_args!("{} has two drivers", pairs(combination)))
            .map_err(in_flag)?;
        let mut run =
            Run::load(world, &options).map_err(|error| self.missing_prefix(combination).unwrap_or(error))?;
        if !drivers.is_empty() {
            run.sim.expect_driver(run.sim.subject());
        }
        let until = self.until.as_ref().map(|text| Condition::parse(text, &run.sim)).transpose();
        let until = until.map_err(|error| error.in_flag("--until"))?;
        let runner = Runner { limits: self.limits.or(run.brief.length), until, ..Runner::default() };
        Ok(Prepared { run, runner, other_world, driver: drivers.pop().map(String::from) })
    }

    /// `None` if it was interrupted.
    fn run_one(
        &self,
        job: &Job<'_>,
        mut pulse: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Option<RunResult>> {
        let Prepared { run: Run { brief, mut sim, .. }, mut runner, driver, .. } =
            self.prepare(&job.combination, job.seed)?;
        let label =
            if job.combination.is_empty() { self.source.name.clone() } else { pairs(&job.combination) };
        let locate = |cause: String| Error::new(format!("{label}, seed {}: {cause}", job.seed));
        if let Some(command) = driver {
            let spec = DriverSpec { command, timeout: self.driver_timeout };
            let header = header_line(&brief.name, &sim);
            runner.driver = Some(Driver::start(&spec, &header, sim.tick(), self.source.registry.console())?);
        }
        runner.limits = runner.limits.divided(job.shortening);
        // A report goes by whichever ended the runs, and with two limits or an expression that may be either.
        let Limits { ticks, episodes } = runner.limits;
        let units =
            [(Unit::Episodes, episodes.is_some()), (Unit::Ticks, ticks.is_some() || self.until.is_some())];
        runner.recorders =
            units.into_iter().filter(|it| it.1).map(|(unit, _)| Recorder::new(unit, &sim)).collect();
        sim.stop_curves();
        let mut result = None;
        let stopped = runner.go(&mut sim, &mut pulse).and_then(|stopped| {
            let curve = Recorder::finish(std::mem::take(&mut runner.recorders), &sim);
            let result = result.insert(RunResult::of(&job.combination, &sim, stopped, curve)?);
            let Some(length) = self.test.filter(|_| stopped != Stopped::Interrupted) else {
                return Ok(stopped);
            };
            frozen_test::run(&mut runner, &mut sim, length, result, &mut pulse)
        });
        let stopped = runner.finish(&sim, stopped).map_err(|error| locate(error.to_string()))?;
        // The mind's result must not be filed as that of a driver which crashed.
        match runner.warnings.pop() {
            Some(failure) => Err(locate(format!("{failure}, so the run is not kept"))),
            None => Ok(result.filter(|_| stopped != Stopped::Interrupted)),
        }
    }

    /// Makes a run for each item, on `threads` threads, and returns how many ended before any interruption.
    pub fn run_all<'a, T: Sync>(
        &self,
        items: &[T],
        job: impl Fn(&T) -> Job<'a> + Sync,
        keep: impl Fn(&T, RunResult) -> Result<()> + Sync,
        threads: Option<usize>,
        pulse: Pulse<'_>,
    ) -> Result<u64> {
        let parts = AtomicU64::new(0);
        let ended = AtomicU64::new(0);
        let advance = |more: u64| {
            pulse((parts.fetch_add(more, Ordering::Relaxed) + more) as f64 / PARTS / items.len() as f64)
        };
        let one = |item: &T| {
            let mut counted = 0;
            let mut progress = |share: f64| {
                let now = ((share * PARTS) as u64).max(counted);
                advance(now - std::mem::replace(&mut counted, now))
            };
            if progress(0.0).is_continue()
                && let Some(result) = self.run_one(&job(item), &mut progress)?
            {
                keep(item, result)?;
                ended.fetch_add(1, Ordering::Relaxed);
                let _ = progress(1.0);
            }
            Ok(())
        };
        on_threads(threads, || items.iter().par_bridge().try_for_each(one))?;
        Ok(ended.into_inner())
    }
}
