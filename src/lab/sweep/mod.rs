//! Sweeps: every combination of some settings, on several seeds.
//!
//! A run depends only on its settings and its seed, and its result is a file of its own. So neither
//! threads, shards nor restarts can change what a sweep finds.

mod axis;
mod design;
mod folder;
mod frozen_test;
mod inputs;
mod plan;
mod result;

use std::str::FromStr;
use std::sync::atomic::{AtomicU64, Ordering};

pub use axis::{Axis, is_same_value};
pub use design::{BYSTANDER, DRIVER_PREFIX, Design, ENV_PREFIX, Job, Prepared};
pub use folder::{Folder, Found};
pub use frozen_test::{GIVEN_UP, TEST_EPISODES, TEST_PREFIX};
use plan::Digests;
pub use plan::{Combination, NO_DRIVER, Plan, pairs};
pub use result::{Measured, RunResult, STOPPING_METRICS};

use super::Pulse;
use crate::engine::{Digest, Error, Result};
use crate::store::Replace;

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
        match shard {
            Some(shard) if (1..=shard.count).contains(&shard.index) => Ok(shard),
            Some(_) => Err(
                "expected I/N, with I from 1 to N; N is the number of all the shards, even when only some are run again",
            ),
            None => Err("expected I/N, with I from 1 to N"),
        }
    }
}

/// Changes to the files that are watched for edits.
#[derive(Clone, Copy, Debug)]
pub struct Watching<'a> {
    pub also: &'a [String],
    pub not: &'a [String],
}

/// A design, and the folder that it has claimed.
pub struct Sweep {
    pub plan: Plan,
    design: Design,
    folder: Folder,
}

/// How a shard's runs stand.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub ran: u64,
    pub already_done: u64,
    /// Above 0 only after an interruption.
    pub left: u64,
    /// The watched files that changed meanwhile.
    pub changed: Vec<String>,
    /// The runs whose frozen test was given up.
    pub given_up: u64,
}

/// Loads each combination of a plan once. Returns a digest of how they all start, and one of each file they are from.
fn survey(design: &Design, plan: &Plan) -> Result<(String, Digests)> {
    let mut states = Digest::default();
    let mut sources = Digests::new();
    for number in 0..plan.combinations() {
        let Prepared { run, runner, other_world, .. } =
            design.prepare(&plan.combination(number), plan.first_seed)?;
        let [ticks, episodes] = [runner.limits.ticks, runner.limits.episodes].map(|most| most.unwrap_or(0));
        states.add(&format!("{} {} {ticks} {episodes}", run.sim.state_hash()?, run.sim.subject().0));
        let world = other_world.as_ref().unwrap_or(&design.source);
        let minds =
            run.sim.groups().iter().map(|group| &*group.source).filter(|source| source.contains(['/', '.']));
        let minds = minds.map(|path| (path.to_owned(), path.to_owned()));
        // A report knows a world by its name, so two files of one name must be seen to differ.
        let world = world.path.as_ref().map(|path| (world.name.clone(), path.display().to_string()));
        for (name, path) in minds.chain(world) {
            if !sources.contains_key(&name) {
                sources.extend(inputs::digest_of(&path).map(|digest| (name, digest)));
            }
        }
    }
    Ok((states.to_string(), sources))
}

/// The digests of the files that outside programs read. Those of an older plan must not have changed.
fn watched(design: &Design, old: Option<&Plan>, watching: Watching<'_>) -> Result<Digests> {
    let whole = |path: &String| std::path::absolute(path).ok();
    let is_watched = |path: &String| watching.not.iter().all(|other| whole(other) != whole(path));
    let mut digests = old.map(|old| old.inputs.clone()).unwrap_or_default();
    digests.retain(|path, _| is_watched(path));
    if let Some((path, _)) =
        digests.iter().find(|(path, digest)| inputs::digest_of(path).as_ref() != Some(digest))
    {
        return Err(Error::new(format!(
            "`{path}` has changed since this sweep began; pick another folder, or add `--unwatch {path}` if the \
             runs do not depend on the change"
        )));
    }
    // A file that the old commands name, and that was not there at first, is an output.
    let known = old.map(|old| design.named_files(&old.vary)).unwrap_or_default();
    let named = design.named_files(&design.vary);
    for path in named.difference(&known).chain(watching.also).filter(|path| is_watched(path)) {
        digests.extend(inputs::digest_of(path).map(|digest| (path.clone(), digest)));
    }
    Ok(digests)
}

impl Sweep {
    /// Claims a folder that is new, or holds this sweep or a part of it. A mistake in any combination is reported
    /// before anything is written.
    pub fn claim(
        design: Design,
        seeds: u64,
        folder: Folder,
        watching: Watching<'_>,
        replace: Replace,
    ) -> Result<Self> {
        if let Some(path) = watching.also.iter().find(|path| !std::path::Path::new(path).is_file()) {
            return Err(Error::new(format!("`{path}` is not a file")).in_flag("--watch"));
        }
        let mut plan = design.plan(seeds)?;
        (plan.files, plan.sources) = survey(&design, &plan)?;
        let old = folder.open(replace)?;
        let in_folder = |error: Error| error.in_file(folder.0.display());
        if let Some(old) = &old {
            plan.require_to_include(old).map_err(in_folder)?;
            let files = if plan.has_the_runs_of(old) { plan.files.clone() } else { survey(&design, old)?.0 };
            if files != old.files {
                let what = plan
                    .edited_file(old)
                    .map_or("its world or mind files were".into(), |name| format!("`{name}` was"));
                return Err(in_folder(Error::new(format!(
                    "this folder holds a different sweep: {what} different"
                ))));
            }
        }
        plan.inputs = watched(&design, old.as_ref(), watching).map_err(in_folder)?;
        let is_resumed = old.as_ref().is_some_and(|old| plan.has_the_runs_of(old));
        let is_watching_anew = old.as_ref().is_some_and(|old| old.inputs != plan.inputs);
        old.into_iter().for_each(|old| plan.follow(old));
        if !is_resumed {
            folder.claim(&plan, replace)?;
        } else if is_watching_anew {
            folder.keep_plan(&plan)?;
        }
        Ok(Self { plan, design, folder })
    }

    /// Does the shard's runs that the folder does not have yet.
    pub fn run(&self, shard: Option<Shard>, threads: Option<usize>, pulse: Pulse<'_>) -> Result<Tally> {
        let mut already_done = 0;
        let mut wanted = Vec::new();
        let is_ours = |place: &u64| shard.is_none_or(|shard| place % shard.count + 1 == shard.index);
        for place in (0..self.plan.runs()).filter(is_ours) {
            match self.folder.find(&self.plan.slot(place))? {
                Found::Result(_) => already_done += 1,
                Found::Nothing | Found::Damaged(_) => wanted.push(place),
            }
        }
        let watch = inputs::Watch::new(&self.plan.inputs);
        let job = |&place: &u64| {
            let slot = self.plan.slot(place);
            Job { combination: slot.combination, seed: slot.seed, shortening: 1 }
        };
        let given_up = AtomicU64::new(0);
        let keep = |&place: &u64, result: RunResult| {
            given_up.fetch_add(result.is_test_given_up.into(), Ordering::Relaxed);
            self.folder.keep(self.plan.slot(place), RunResult { changed: watch.changed(), ..result })
        };
        let ran = self.design.run_all(&wanted, job, keep, threads, pulse)?;
        let left = wanted.len() as u64 - ran;
        Ok(Tally { ran, already_done, left, changed: watch.changed(), given_up: given_up.into_inner() })
    }
}
