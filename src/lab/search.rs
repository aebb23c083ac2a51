//! A search over settings by successive halving (Karnin, Koren and Somekh 2013; Jamieson and Talwalkar 2016).
//!
//! Each round runs the settings that are left, keeps the best third, and triples the length of the runs. The winner
//! has been picked for its luck as well as its merit, so it is judged afresh on seeds that the search never saw.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::{Mutex, PoisonError};

use super::Pulse;
use super::report::{AREA_PREFIX, Comparison, Estimate, Group, Report, Sampling};
use super::runner::Limits;
use super::statistics::mean;
use super::sweep::{Combination, Design, Job, Plan, RunResult, STOPPING_METRICS, TEST_PREFIX};
use crate::engine::{Error, Result};

/// From each round to the next, the settings fall and the runs grow by this factor.
const FACTOR: usize = 3;
/// With more, the first runs would be too short to say much of a learner.
const USUAL_ROUNDS: u32 = 3;
/// The key of the last comparison.
const VERDICT_KEY: &str = "setting";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    Lowest,
    Highest,
}

pub struct Rules {
    pub metric: String,
    pub aim: Aim,
    /// The most settings to try.
    pub tries: u64,
    pub rounds: Option<u32>,
    pub seeds: u64,
    pub fresh_seeds: u64,
    pub threads: Option<usize>,
}

/// How one setting did in one round.
pub struct Standing<'a> {
    pub combination: Combination<'a>,
    /// Its mean over the seeds that gave a value.
    pub score: Option<f64>,
    pub without_value: usize,
}

pub struct Round<'a> {
    pub limits: Limits,
    /// Best first.
    pub standings: Vec<Standing<'a>>,
}

pub struct Outcome<'a> {
    pub rounds: Vec<Round<'a>>,
    pub winner: Combination<'a>,
    pub fresh_seeds: Range<u64>,
    /// Of the winner on those.
    pub estimate: Option<Estimate>,
    /// With the mind as it is without the search, unless that lacks the metric.
    pub comparison: Option<Comparison>,
    /// The search's runs, as a share of running every setting that it tried to the full length.
    pub cost: f64,
}

pub struct Search<'a> {
    design: &'a Design,
    plan: &'a Plan,
    rules: &'a Rules,
    pub candidates: Vec<Combination<'a>>,
}

impl<'a> Search<'a> {
    /// Picks the settings to try, and loads each once so that a mistake is reported before anything runs.
    pub fn new(design: &'a Design, plan: &'a Plan, rules: &'a Rules) -> Result<Self> {
        let in_flag = |error: Error| error.in_flag("--vary");
        Error::unless(plan.axis("world").is_none(), "a search is for one world; a sweep compares several")
            .map_err(in_flag)?;
        Error::unless(plan.combinations() > 1, "there is only one setting, so nothing to search")
            .map_err(in_flag)?;
        let last_seed = plan.first_seed.checked_add(rules.seeds + rules.fresh_seeds);
        Error::unless(last_seed.is_some(), "the last seed is too large")?;
        let mut numbers: Vec<u64> = (0..plan.combinations()).collect();
        fastrand::Rng::with_seed(plan.first_seed).shuffle(&mut numbers);
        numbers.truncate(rules.tries as usize);
        numbers.sort_unstable();
        let candidates: Vec<_> = numbers.into_iter().map(|number| plan.combination(number)).collect();
        let mut known = BTreeSet::new();
        for combination in &candidates {
            for metric in design.prepare(combination, plan.first_seed)?.run.sim.metrics() {
                known.extend([metric.name.to_owned(), format!("{AREA_PREFIX}{}", metric.name)]);
                known.extend(plan.test.map(|_| format!("{TEST_PREFIX}{}", metric.name)));
            }
        }
        known.extend(plan.until.iter().flat_map(|_| STOPPING_METRICS.map(String::from)));
        if !known.contains(&rules.metric) {
            Error::unless(
                plan.test.is_some() || !rules.metric.starts_with(TEST_PREFIX),
                "this metric needs --test N",
            )?;
            return Err(Error::unknown("metric", &rules.metric, known));
        }
        Ok(Self { design, plan, rules, candidates })
    }

    /// By how much each round's runs are shortened. The last are whole.
    fn shortenings(&self) -> Vec<u64> {
        let enough = (self.candidates.len().max(2) - 1).ilog(FACTOR) + 1;
        let rounds = self.rules.rounds.unwrap_or(USUAL_ROUNDS).min(enough);
        (0..rounds).rev().map(|later| (FACTOR as u64).pow(later)).collect()
    }

    /// A report with a group for each combination, and no keys.
    fn run(
        &self,
        combinations: &[Combination<'a>],
        seeds: Range<u64>,
        shortening: u64,
        pulse: Pulse<'_>,
    ) -> Result<Report> {
        let runs: Vec<(usize, u64)> =
            (0..combinations.len()).flat_map(|index| seeds.clone().map(move |seed| (index, seed))).collect();
        let groups = Mutex::new(combinations.iter().map(|_| Group::default()).collect::<Vec<_>>());
        let job = |&(index, seed): &(usize, u64)| Job {
            combination: combinations[index].clone(),
            seed,
            shortening,
        };
        let keep = |&(index, seed): &(usize, u64), mut result: RunResult| {
            if self.plan.until.is_some() {
                result.add_stopping_metrics();
            }
            if !self.rules.metric.starts_with(AREA_PREFIX) {
                result.curve = Vec::new();
            }
            groups.lock().unwrap_or_else(PoisonError::into_inner)[index].runs.insert(seed, result);
            Ok(())
        };
        let ended = self.design.run_all(&runs, job, keep, self.rules.threads, pulse)?;
        Error::unless(ended == runs.len() as u64, "interrupted, so nothing was found")?;
        let groups = groups.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut report = Report::new(self.plan.world.clone(), Vec::new(), groups);
        if let Some(metric) = self.rules.metric.strip_prefix(AREA_PREFIX) {
            report.add_area(metric, Sampling::default())?;
        }
        Ok(report)
    }

    /// A setting that gives no value on some seeds, as when it never reaches the goal, is worse than any that does.
    fn rank(&self, combinations: Vec<Combination<'a>>, report: &Report) -> Vec<Standing<'a>> {
        let standing = |(combination, group): (Combination<'a>, &Group)| {
            let values = group.values_of(&self.rules.metric);
            Standing { combination, score: mean(&values), without_value: group.runs.len() - values.len() }
        };
        let mut standings: Vec<_> = combinations.into_iter().zip(&report.groups).map(standing).collect();
        let loss = |it: &Standing<'_>| {
            it.score.map_or(0.0, |score| if self.rules.aim == Aim::Lowest { score } else { -score })
        };
        standings.sort_by(|a, b| a.without_value.cmp(&b.without_value).then(loss(a).total_cmp(&loss(b))));
        standings
    }

    /// The winner's own mind with none of its parameters changed; or the world's, if only minds were tried.
    fn untuned(winner: &Combination<'a>) -> Combination<'a> {
        winner.iter().copied().filter(|(key, _)| *key == "mind" && winner.len() > 1).collect()
    }

    pub fn find(&self, pulse: Pulse<'_>) -> Result<Outcome<'a>> {
        let Rules { metric, seeds, fresh_seeds, .. } = self.rules;
        let seeds = self.plan.first_seed..self.plan.first_seed + seeds;
        let shortenings = self.shortenings();
        let stages = shortenings.len() + 1;
        let stage = |stage: usize| {
            move |share: f64| -> ControlFlow<()> { pulse((stage as f64 + share) / stages as f64) }
        };
        let whole = self.design.prepare(&self.candidates[0], seeds.start)?.runner.limits;
        let mut left = self.candidates.clone();
        let mut rounds = Vec::new();
        let mut cost = 0.0;
        for (index, shortening) in shortenings.into_iter().enumerate() {
            cost += left.len() as f64 / shortening as f64 / self.candidates.len() as f64;
            let report = self.run(&left, seeds.clone(), shortening, &stage(index))?;
            let standings = self.rank(left, &report);
            // Runs that are too short to tell two settings apart are no reason to drop one of them.
            let last_kept = &standings[standings.len().div_ceil(FACTOR) - 1];
            let ties = |it: &Standing<'_>| {
                (it.score, it.without_value) == (last_kept.score, last_kept.without_value)
            };
            let kept = standings.iter().rposition(ties).map_or(1, |last| last + 1);
            left = standings[..kept].iter().map(|standing| standing.combination.clone()).collect();
            rounds.push(Round { limits: whole.divided(shortening), standings });
        }
        let has_score = rounds.last().is_some_and(|round| round.standings[0].score.is_some());
        Error::unless(has_score, format_args!("no setting gave a value of `{metric}`; longer runs may"))?;
        let winner = left.swap_remove(0);
        let fresh_seeds = seeds.end..seeds.end + fresh_seeds;
        let mut report =
            self.run(&[winner.clone(), Self::untuned(&winner)], fresh_seeds.clone(), 1, &stage(stages - 1))?;
        let is_of_minds = winner.iter().all(|(key, _)| *key == "mind");
        let finalists = ["the winner", if is_of_minds { "the world's own mind" } else { "the untuned mind" }];
        report.keys = vec![VERDICT_KEY.to_owned()];
        for (group, name) in report.groups.iter_mut().zip(finalists) {
            group.values = vec![Some(name.to_owned())];
        }
        finalists.iter().try_for_each(|name| report.rename(&format!("{name}={name}")))?;
        let against = [format!("{VERDICT_KEY}={}", finalists[1])];
        let comparison = report.compare(&against, std::slice::from_ref(metric))?.pop();
        Ok(Outcome {
            rounds,
            winner,
            fresh_seeds,
            estimate: report.estimate(&report.groups[0], metric),
            comparison,
            cost,
        })
    }
}
