//! Reads the folders of shards and of separate sweeps, and sorts their runs into groups.
//!
//! Whatever is fixed in each sweep but differs between them becomes a key, as if one sweep had varied it. Runs with
//! the same values are pooled, unless their files or their versions of animat differ.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::super::recorder::Unit;
use super::super::sweep::{Folder, Found, GIVEN_UP, Plan, RunResult};
use super::{Group, Report};
use crate::engine::{Error, Result, counted};

/// The key that tells apart sweeps whose settings are alike, by their folders.
const SWEEP_KEY: &str = "sweep";

struct Opened {
    folder: Folder,
    plan: Plan,
    fixed: Vec<(String, String)>,
}

impl Opened {
    fn fixed(&self, key: &str) -> Option<&String> {
        self.fixed.iter().find(|(known, _)| known == key).map(|(_, value)| value)
    }

    fn warn(&self, remark: String) {
        log::warn!("{}", Error::new(remark).in_file(self.folder.0.display()));
    }

    /// Why runs of the same settings may yet not be pooled with the other's.
    fn conflict(&self, other: &Self) -> Option<String> {
        let [own, others] = [&self.plan, &other.plan];
        if own.program != others.program {
            return Some("the version of animat".into());
        }
        let is_twin = self.fixed == other.fixed && own.has_the_runs_of(others);
        let edited = own.edited_file(others).map(|name| format!("`{name}`"));
        match (is_twin, own.files == others.files) {
            (true, false) => edited.or(Some("a world or mind file".into())),
            // A comment may have been edited.
            (true, true) if own.inputs == others.inputs => None,
            _ => edited,
        }
    }

    /// What a reader should know of a run before trusting it.
    fn warnings(&self, result: &RunResult) -> Vec<String> {
        let changed = result.changed.iter().filter(|path| self.plan.inputs.contains_key(*path));
        let mut warnings: Vec<String> =
            changed.map(|path| format!("ended after `{path}` had changed")).collect();
        warnings.extend(result.is_test_given_up.then(|| GIVEN_UP.to_owned()));
        warnings
    }
}

fn open_all(folders: &[PathBuf]) -> Result<Vec<Opened>> {
    let folders: Vec<Folder> = folders.iter().cloned().map(Folder).collect();
    let mut plans = folders.iter().map(Folder::plan).collect::<Result<Vec<_>>>()?;
    // Version 1 said less, and what only a later sweep records is no difference between the two.
    let old: BTreeSet<String> =
        plans.iter().filter(|it| it.is_of_version_1()).map(|it| it.world.clone()).collect();
    for plan in plans.iter_mut().filter(|plan| old.contains(&plan.world)) {
        plan.own_mind = None;
        plan.columns = None;
    }
    let open = |(folder, plan): (Folder, Plan)| Opened { fixed: plan.fixed(), folder, plan };
    Ok(folders.into_iter().zip(plans).map(open).collect())
}

/// A group for each combination of the values of `keys`, in the order in which they are first planned.
fn group_runs(sweeps: &[Opened], keys: &[String]) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let mut numbers: BTreeMap<Vec<Option<String>>, usize> = BTreeMap::new();
    for sweep in sweeps {
        let mut warnings: BTreeMap<String, u64> = BTreeMap::new();
        for slot in (0..sweep.plan.runs()).map(|place| sweep.plan.slot(place)) {
            let value = |key: &String| {
                let varied = slot.combination.iter().find(|(varied, _)| varied == key);
                varied.map(|(_, value)| (*value).to_owned()).or_else(|| sweep.fixed(key).cloned())
            };
            let number = *numbers.entry(keys.iter().map(value).collect()).or_insert_with_key(|values| {
                groups.push(Group { values: values.clone(), ..Group::default() });
                groups.len() - 1
            });
            let group = &mut groups[number];
            group.planned.insert(slot.seed);
            match sweep.folder.find(&slot)? {
                Found::Nothing => {}
                Found::Damaged(error) => log::warn!("{error}"),
                Found::Result(mut result) => {
                    if sweep.plan.until.is_some() {
                        result.add_stopping_metrics();
                    }
                    if group.runs.get(&slot.seed).is_some_and(|twin| twin.state_hash != result.state_hash) {
                        let cause = format!(
                            "its run {} ended differently in another folder, so they cannot be merged",
                            slot.number
                        );
                        return Err(Error::new(cause).in_file(sweep.folder.0.display()));
                    }
                    sweep
                        .warnings(&result)
                        .into_iter()
                        .for_each(|warning| *warnings.entry(warning).or_default() += 1);
                    group.runs.insert(slot.seed, *result);
                }
            }
        }
        warnings
            .into_iter()
            .for_each(|(warning, runs)| sweep.warn(format!("{} {warning}", counted(runs, "run"))));
    }
    Ok(groups)
}

/// Gives each sweep a value of [`SWEEP_KEY`], if any two conflict.
fn mark_conflicts(sweeps: &mut [Opened]) {
    let mut versions: Vec<Vec<usize>> = Vec::new();
    for (index, sweep) in sweeps.iter().enumerate() {
        let conflict =
            |version: &[usize]| version.iter().find_map(|&it| Some((it, sweep.conflict(&sweeps[it])?)));
        if let Some(version) = versions.iter_mut().find(|version| conflict(version).is_none()) {
            version.push(index);
            continue;
        }
        if let Some((other, cause)) = versions.first().and_then(|first| conflict(first)) {
            let other = sweeps[other].folder.0.display();
            sweep.warn(format!(
                "{cause} was not the same as for {other}, so the key `{SWEEP_KEY}` keeps their runs apart"
            ));
        }
        versions.push(vec![index]);
    }
    for version in &versions {
        let name = sweeps[version[0]].folder.0.display().to_string();
        let name = name.trim_end_matches('/');
        version.iter().for_each(|&index| sweeps[index].fixed.push((SWEEP_KEY.into(), name.into())));
    }
}

fn keys(sweeps: &[Opened]) -> Vec<String> {
    let differs = |key: &&String| sweeps.iter().any(|sweep| sweep.fixed(key) != sweeps[0].fixed(key));
    let fixed = sweeps.iter().flat_map(|sweep| &sweep.fixed).map(|(key, _)| key).filter(differs);
    let varied = sweeps.iter().flat_map(|sweep| &sweep.plan.vary).map(|axis| &axis.key);
    let mut seen = BTreeSet::new();
    fixed.chain(varied).filter(|key| seen.insert(*key)).cloned().collect()
}

impl Report {
    /// Warnings are logged. A file that cannot be read gets one, and its run counts as missing.
    pub fn read(folders: &[PathBuf]) -> Result<Self> {
        let mut sweeps = open_all(folders)?;
        Error::unless(!sweeps.is_empty(), "there is no folder to report on")?;
        mark_conflicts(&mut sweeps);
        let keys = keys(&sweeps);
        let groups = group_runs(&sweeps, &keys)?;
        let plans = || sweeps.iter().map(|sweep| &sweep.plan);
        if keys.iter().any(|key| key == "mind") && plans().all(|plan| plan.driver.is_some()) {
            log::warn!(
                "a driver played in all of these runs, so the minds made only the moves that it left to them"
            );
        }
        let world = sweeps[0].plan.world.clone();
        let mut report = Self::new(world, keys, groups);
        if plans().all(|plan| plan.limits.episodes.is_some() && plan.limits.ticks.is_none()) {
            report.unit = Unit::Episodes;
        }
        Ok(report)
    }
}
