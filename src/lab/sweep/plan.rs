//! What a sweep is: enough to number its runs, and to tell it from any other sweep.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::super::runner::Limits;
use super::axis::Axis;
use crate::engine::{Digest, Error, Result};
use crate::store::Length;

const MOST_RUNS: u64 = 1_000_000;

/// The value of `driver` that leaves the mind to decide.
pub const NO_DRIVER: &str = "none";

/// The fields in which a sweep may differ from the one that it goes on from, or that are compared in other ways.
const FREE_FIELDS: [&str; 8] =
    ["vary", "seeds", "first_seed", "files", "own_mind", "sources", "inputs", "earlier"];

/// A value for each varied key.
pub type Combination<'a> = Vec<(&'a str, &'a str)>;

/// Digests of files, by their names.
pub type Digests = BTreeMap<String, String>;

/// A combination as `KEY=VALUE` pairs.
pub fn pairs(combination: &[(&str, &str)]) -> String {
    combination.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
}

/// Runs are numbered by combination, the last axis changing fastest, and then by seed. A plan that extends
/// another leaves its runs their numbers, and counts on from there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// The version of animat, since another may learn differently.
    pub program: String,
    pub world: String,
    pub vary: Vec<Axis>,
    pub seeds: u64,
    pub first_seed: u64,
    pub limits: Limits,
    pub until: Option<String>,
    pub agent: Option<String>,
    pub minds: Vec<String>,
    pub set: Vec<String>,
    pub frozen: bool,
    pub driver: Option<String>,
    /// A digest of every combination's state at the start, which shows a file that has been edited.
    pub files: String,
    // Version 1 has none of the rest.
    #[serde(default)]
    pub test: Option<Length>,
    /// How a table is read, as `KEY=VALUE` pairs.
    #[serde(default)]
    pub columns: Option<Vec<String>>,
    /// The name of the subject's mind, if it is the world's own.
    #[serde(default)]
    pub own_mind: Option<String>,
    /// Of the files of the worlds and the minds.
    #[serde(default)]
    pub sources: Digests,
    /// Of the files that outside programs read.
    #[serde(default)]
    pub inputs: Digests,
    /// The plans that it extends, oldest first.
    #[serde(default)]
    pub earlier: Vec<Plan>,
}

/// One run of a plan, and where its result is filed.
pub struct Slot<'a> {
    pub combination: Combination<'a>,
    pub seed: u64,
    pub number: u64,
    /// That of the first plan to have had the run.
    pub digest: String,
}

impl Plan {
    pub fn check(&self) -> Result<()> {
        self.earlier.iter().try_for_each(Self::check)?;
        let mut sizes = self.vary.iter().map(|axis| axis.values.len() as u64);
        let runs = sizes.try_fold(self.seeds, u64::checked_mul).filter(|runs| (1..=MOST_RUNS).contains(runs));
        let repeated = self
            .vary
            .iter()
            .enumerate()
            .find(|(index, axis)| self.vary[..*index].iter().any(|a| a.key == axis.key));
        match (runs, repeated) {
            (None, _) => Err(Error::new(format!("a sweep has from 1 to {MOST_RUNS} runs"))),
            (_, Some((_, axis))) => Err(Error::new(format!("`{}` is varied twice", axis.key))),
            _ if self.first_seed.checked_add(self.seeds).is_none() => {
                Err(Error::new("the last seed is too large"))
            }
            _ => Ok(()),
        }
    }

    pub fn combinations(&self) -> u64 {
        self.vary.iter().map(|axis| axis.values.len() as u64).product()
    }

    pub fn runs(&self) -> u64 {
        self.combinations() * self.seeds
    }

    /// Such a plan says nothing of a table's columns, of the world's own mind, or of the files that programs read.
    pub fn is_of_version_1(&self) -> bool {
        self.columns.is_none()
    }

    pub fn seed_range(&self) -> Range<u64> {
        self.first_seed..self.first_seed + self.seeds
    }

    pub fn axis(&self, key: &str) -> Option<&Axis> {
        self.vary.iter().find(|axis| axis.key == key)
    }

    pub fn combination(&self, mut number: u64) -> Combination<'_> {
        let mut combination = Vec::new();
        for axis in self.vary.iter().rev() {
            let count = axis.values.len() as u64;
            combination.insert(0, (axis.key.as_str(), axis.values[(number % count) as usize].as_str()));
            number /= count;
        }
        combination
    }

    /// The place of a run in this plan's own order, if it has that run.
    fn place(&self, combination: &[(&str, &str)], seed: u64) -> Option<u64> {
        let mut number = 0;
        for axis in &self.vary {
            let (_, wanted) = combination.iter().find(|(key, _)| *key == axis.key)?;
            number = number * axis.values.len() + axis.values.iter().position(|value| value == wanted)?;
        }
        self.seed_range().contains(&seed).then(|| number as u64 * self.seeds + (seed - self.first_seed))
    }

    /// The run at a place in this plan's own order.
    pub fn slot(&self, place: u64) -> Slot<'_> {
        let combination = self.combination(place / self.seeds);
        let seed = self.first_seed + place % self.seeds;
        let mut before = 0;
        for plan in &self.earlier {
            if let Some(place) = plan.place(&combination, seed) {
                return Slot { combination, seed, number: before + place, digest: plan.digest() };
            }
            before += plan.runs();
        }
        Slot { combination, seed, number: before + place, digest: self.digest() }
    }

    /// What all its runs share, by the keys that would tell them from another sweep's.
    pub fn fixed(&self) -> Vec<(String, String)> {
        let pair = |key: &str, value: &str| (key.to_owned(), value.to_owned());
        let mut fixed = vec![pair("world", &self.world)];
        fixed.extend(self.own_mind.iter().map(|mind| pair("mind", mind)));
        for text in self.minds.iter().chain(&self.set).chain(self.columns.iter().flatten()) {
            let (key, value) = text.split_once('=').unwrap_or(("mind", text));
            fixed.retain(|(known, _)| known != key);
            fixed.push(pair(key, value));
        }
        fixed.push(pair("driver", self.driver.as_deref().unwrap_or(NO_DRIVER)));
        fixed.extend(self.agent.iter().map(|agent| pair("agent", agent)));
        fixed.push(pair("frozen", &self.frozen.to_string()));
        fixed.push(pair("length", &self.limits.to_string()));
        fixed.extend(self.until.iter().map(|until| pair("until", until)));
        fixed.extend(self.test.iter().map(|&test| pair("test", &Limits::from(test).to_string())));
        fixed.retain(|(key, _)| self.axis(key).is_none());
        fixed
    }

    pub fn has_the_runs_of(&self, other: &Self) -> bool {
        (&self.vary, self.seed_range()) == (&other.vary, other.seed_range())
    }

    /// The name of a file that both plans read, and found different.
    pub fn edited_file<'a>(&'a self, other: &'a Self) -> Option<&'a str> {
        let edited = |own: &'a Digests, others: &Digests| {
            own.iter()
                .find(|(name, digest)| others.get(*name).is_some_and(|it| it != *digest))
                .map(|(name, _)| name.as_str())
        };
        edited(&self.sources, &other.sources).or_else(|| edited(&self.inputs, &other.inputs))
    }

    /// It leaves out all else that a later version might add to a plan, so that old runs still match.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        let Limits { ticks, episodes } = self.limits;
        let numbers = [Some(self.seeds), Some(self.first_seed), ticks, episodes, Some(self.frozen.into())];
        numbers
            .into_iter()
            .for_each(|number| digest.add(&number.map_or("-;".to_owned(), |number| format!("{number};"))));
        let texts = [&self.program, &self.files].into_iter().chain(&self.until).chain(&self.driver);
        texts.for_each(|text| digest.add(text));
        digest.to_string()
    }

    /// Fails unless this plan has all the runs of an older one, and says the first thing in which they differ.
    pub fn require_to_include(&self, old: &Self) -> Result<()> {
        let different = |how: String| {
            Err(Error::new(format!("this folder holds a different sweep, so pick another: {how}")))
        };
        Error::unless(
            self.program == old.program,
            format_args!(
                "animat {} began this sweep, and a sweep holds the runs of one version only. `animat report` \
                 still reads it; finish it with that version, or pick another folder",
                old.program
            ),
        )?;
        if self.limits != old.limits {
            return different(format!("it runs for {}, not {}", old.limits, self.limits));
        }
        let [wanted, found] = [self, old].map(|plan| serde_json::to_value(plan).unwrap_or_default());
        let is_free = |key: &str| match key {
            "world" => self.axis(key).is_some(),
            _ => FREE_FIELDS.contains(&key),
        };
        let mut fields = wanted.as_object().into_iter().flatten().filter(|(key, _)| !is_free(key));
        if let Some((key, value)) = fields.find(|(key, value)| found[key.as_str()] != **value) {
            return different(format!("its `{key}` is {}, not {value}", found[key.as_str()]));
        }
        if let Some(axis) = self.vary.iter().find(|axis| old.axis(&axis.key).is_none()) {
            return different(format!("it does not vary `{}`", axis.key));
        }
        for Axis { key, values } in &old.vary {
            let Some(own) = self.axis(key) else { return different(format!("it varies `{key}` too")) };
            let own: BTreeSet<&String> = own.values.iter().collect();
            if let Some(value) = values.iter().find(|value| !own.contains(value)) {
                return different(format!("it has {key}={value}, and can only gain values"));
            }
        }
        let last_seed = old.seed_range().end - 1;
        if ![old.first_seed, last_seed].iter().all(|seed| self.seed_range().contains(seed)) {
            let first = old.first_seed;
            return different(format!("it has the seeds {first} to {last_seed}, and can only gain more"));
        }
        Ok(())
    }

    /// Takes over the history of a plan that it includes.
    pub fn follow(&mut self, mut old: Self) {
        self.earlier = std::mem::take(&mut old.earlier);
        if !self.has_the_runs_of(&old) {
            self.earlier.push(old);
        }
    }
}
