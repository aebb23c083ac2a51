//! Each group against a baseline, on the seeds that both have run.

use serde::Serialize;
use serde_json::{Map, Value};

use super::super::statistics::{Difference, Method, holm};
use super::super::sweep::{RunResult, TEST_EPISODES, is_same_value};
use super::labels::UNSET;
use super::{Group, Report};
use crate::engine::{Error, Result};

/// With fewer pairs, even a difference in the same direction on every seed comes by chance more than 1 time in 20.
/// A finding would then rest only on the assumption of a normal distribution.
pub(super) const FEWEST_PAIRS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Conclusion {
    Higher,
    Lower,
    /// Chance could have made the difference.
    NotShown,
    /// The values are the same on every seed.
    Identical,
    TooFewSeeds,
}

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub values: Map<String, Value>,
    pub against: Map<String, Value>,
    pub metric: String,
    /// The seeds on which both have a value.
    pub pairs: usize,
    /// The seeds that both have run, but on which one has no value.
    pub without_value: usize,
    /// Of the group and of the baseline, on the paired seeds.
    pub centres: Option<[f64; 2]>,
    pub difference: Option<f64>,
    pub interval: Option<(f64, f64)>,
    pub effect_size: Option<f64>,
    /// Corrected for the number of comparisons.
    pub p: Option<f64>,
    pub uncorrected_p: Option<f64>,
    pub test: Option<Method>,
    /// For the time to some event: the paired runs of each that ended before it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cut_off: Option<[usize; 2]>,
    pub conclusion: Conclusion,
    /// What the group and the baseline are called.
    #[serde(skip)]
    pub labels: [String; 2],
    /// The same by only the values in which they differ, and then the values that they share.
    #[serde(skip)]
    pub(super) contrast: [String; 2],
    #[serde(skip)]
    pub(super) shared: String,
    pub sentence: String,
}

fn is_value(found: Option<&String>, wanted: &str) -> bool {
    found.map_or(wanted == UNSET || wanted.is_empty(), |found| is_same_value(found, wanted))
}

impl Report {
    /// Reads `KEY=VALUE`, which some group must have. The key may be left out if only one has that value.
    fn setting<'a>(&self, text: &'a str) -> Result<(usize, &'a str)> {
        let has_it =
            |&key: &usize| self.groups.iter().any(|group| is_value(group.values[key].as_ref(), text));
        if let [key] = (0..self.keys.len()).filter(has_it).collect::<Vec<_>>()[..] {
            return Ok((key, text));
        }
        let (key, value) =
            text.split_once('=').ok_or_else(|| Error::expected("a baseline", "KEY=VALUE", text))?;
        let key = self.key(key.trim())?;
        let value = value.trim();
        if self.groups.iter().any(|group| is_value(group.values[key].as_ref(), value)) {
            return Ok((key, value));
        }
        let known = self.groups.iter().map(|group| group.values[key].as_deref().unwrap_or(UNSET));
        Err(Error::unknown("value", value, known.collect::<std::collections::BTreeSet<_>>()))
    }

    /// Each group with the baselines that agree with it in every other key that both set. A lone baseline serves all.
    fn pairings(&self, against: &[String]) -> Result<Vec<[&Group; 2]>> {
        let settings = against.iter().map(|text| self.setting(text)).collect::<Result<Vec<_>>>()?;
        let is_baseline =
            |group: &&Group| settings.iter().all(|&(key, value)| is_value(group.values[key].as_ref(), value));
        let (baselines, others): (Vec<&Group>, Vec<&Group>) = self.groups.iter().partition(is_baseline);
        Error::unless(!baselines.is_empty(), "no group has all of these values")?;
        Error::unless(!others.is_empty(), "every group has this value, so there is none to compare with it")?;
        let free: Vec<usize> =
            (0..self.keys.len()).filter(|key| settings.iter().all(|(set, _)| set != key)).collect();
        let agree = |one: &Group, other: &Group| {
            let mut both_set =
                free.iter().filter_map(|&key| one.values[key].as_ref().zip(other.values[key].as_ref()));
            baselines.len() == 1 || both_set.all(|(one, other)| is_same_value(one, other))
        };
        let mut pairings = Vec::new();
        for group in others {
            let before = pairings.len();
            pairings.extend(
                baselines.iter().filter(|baseline| agree(group, baseline)).map(|&baseline| [group, baseline]),
            );
            if pairings.len() == before {
                log::warn!("{} is not compared: no baseline has its other values", self.label(group));
            }
        }
        Ok(pairings)
    }

    /// `None` if one of the groups has runs, and no such metric.
    fn compare_pair(&self, groups: [&Group; 2], metric: &str) -> Option<Comparison> {
        let lacks_it = |group: &&Group| {
            !group.runs.is_empty() && group.runs.values().all(|run| run.find(metric).is_none())
        };
        if groups.iter().any(lacks_it) {
            return None;
        }
        let both: Vec<[&RunResult; 2]> =
            groups[0].runs.iter().filter_map(|(seed, run)| Some([run, groups[1].runs.get(seed)?])).collect();
        let pairs: Vec<_> =
            both.iter().filter(|runs| runs.iter().all(|run| run.metric(metric).is_some())).collect();
        let side = |side: usize| pairs.iter().map(move |runs| runs[side]);
        let [own, baseline] =
            [0, 1].map(|it| side(it).filter_map(|run| run.metric(metric)).collect::<Vec<f64>>());
        let centres = self.centre.of(&own).zip(self.centre.of(&baseline));
        let found = Difference::between(&own, &baseline, self.centre);
        let (shared, differing): (Vec<usize>, Vec<usize>) =
            (0..self.keys.len()).partition(|&key| groups[0].values[key] == groups[1].values[key]);
        Some(Comparison {
            values: self.settings(groups[0]),
            against: self.settings(groups[1]),
            metric: metric.to_owned(),
            pairs: pairs.len(),
            without_value: both.len() - pairs.len(),
            centres: centres.map(<[f64; 2]>::from),
            difference: found.map(|found| found.size).or(centres.map(|(own, baseline)| own - baseline)),
            interval: found.and_then(|found| found.interval),
            effect_size: found.and_then(|found| found.effect_size),
            p: None,
            uncorrected_p: found.map(|found| found.p),
            test: found.map(|found| found.method),
            cut_off: self.cut_off(metric, side(0)).zip(self.cut_off(metric, side(1))).map(<[usize; 2]>::from),
            conclusion: match pairs.len() {
                0..FEWEST_PAIRS => Conclusion::TooFewSeeds,
                _ if found.is_some_and(|found| found.is_nil) => Conclusion::Identical,
                _ => Conclusion::NotShown,
            },
            labels: groups.map(|group| self.label(group)),
            contrast: groups.map(|group| self.name_by(group, differing.iter().copied())),
            shared: self
                .label_by(groups[0], shared.into_iter().filter(|&key| self.is_telling(groups[0], key))),
            sentence: String::new(),
        })
    }

    /// Compares on the named metrics, or with none on every metric that differs somewhere. The p-values are corrected
    /// for all of these comparisons together.
    pub fn compare(&self, against: &[String], named: &[String]) -> Result<Vec<Comparison>> {
        let pairings = self.pairings(against)?;
        let metrics = match named {
            [] => self.metrics(),
            _ => named.iter().map(|name| self.metric(name)).collect::<Result<_>>()?,
        };
        let mut comparisons = Vec::new();
        for metric in metrics.iter().map(|metric| metric.name.as_str()) {
            let found: Vec<Comparison> =
                pairings.iter().filter_map(|&groups| self.compare_pair(groups, metric)).collect();
            // A level to reach is a fact about the world, and is the same on both sides of every pair.
            let differs = |it: &Comparison| it.difference != Some(0.0) || it.effect_size.is_some();
            let is_aside =
                self.marks_cut_offs(metric) || metric == TEST_EPISODES || !found.iter().any(differs);
            if named.is_empty() && is_aside {
                continue;
            } else if found.len() < pairings.len() && !named.is_empty() {
                log::warn!("some groups have no `{metric}`, and are not compared on it");
            }
            comparisons.extend(found);
        }
        let ps: Vec<f64> = comparisons.iter().filter_map(|comparison| comparison.uncorrected_p).collect();
        let tested = comparisons.iter_mut().filter(|comparison| comparison.uncorrected_p.is_some());
        for (comparison, p) in tested.zip(holm(&ps)) {
            comparison.p = Some(p);
            if comparison.conclusion == Conclusion::NotShown && Difference::is_significant(p) {
                comparison.conclusion = match comparison.difference {
                    Some(difference) if difference > 0.0 => Conclusion::Higher,
                    Some(difference) if difference < 0.0 => Conclusion::Lower,
                    _ => Conclusion::NotShown,
                };
            }
        }
        comparisons
            .iter_mut()
            .for_each(|comparison| comparison.sentence = comparison.in_words(self.centre, ps.len()));
        Ok(comparisons)
    }
}
