//! How sure a result is when the weights are not: the map is run again and again with weights drawn at random.

use rayon::prelude::*;
use serde::Serialize;

use crate::catalog::fcm::Map;
use crate::catalog::fcm::analysis::{Conditions, Outcome, Trial};
use crate::engine::{Error, Result, Stream};

/// Of draws times the sum of links and concepts.
const MOST_WORK: usize = 200_000_000;
/// Of draws times concepts, which are all kept.
const MOST_RESULTS: usize = 20_000_000;
/// A change that is smaller than this is what is left of settling, and has no sign.
const NOTHING: f32 = 1e-5;
/// The share of the draws that lies beyond each end of an interval.
const TAIL: f64 = 0.025;

#[derive(Clone, Copy)]
pub enum Perturbation<'a> {
    /// Each weight is drawn evenly from the values that are this near it, and have its sign.
    Within(f32),
    /// The people are drawn with replacement, and their weights averaged (the bootstrap; Efron 1979).
    People(&'a [Vec<f32>]),
}

#[derive(Clone, Debug, Serialize)]
pub struct Range {
    pub name: String,
    /// With the weights as they are.
    pub value: f32,
    /// It holds 95% of the draws.
    pub interval: (f32, f32),
    /// The shares of the draws that are above 0, and below.
    pub above: f64,
    pub below: f64,
    pub clamped: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Measure {
    /// From the baseline to the scenario, both with the same weights.
    Change,
    Activation,
}

#[derive(Clone, Debug, Serialize)]
pub struct Uncertainty {
    pub measure: Measure,
    pub draws: usize,
    /// The draws with a run that reached neither a fixed point nor a cycle.
    pub unsettled: usize,
    pub concepts: Vec<Range>,
}

impl Perturbation<'_> {
    /// A link that is left out stays out.
    fn draw(self, weights: &mut [f32], threshold: f32, stream: &mut Stream) {
        match self {
            Self::Within(reach) => {
                for weight in weights.iter_mut().filter(|weight| **weight != 0.0) {
                    let least = (weight.abs() - reach).max(0.0);
                    *weight = (least + stream.unit() * (weight.abs() + reach - least)).copysign(*weight);
                }
            }
            Self::People(people) => {
                let drawn: Vec<&Vec<f32>> =
                    people.iter().map(|_| &people[stream.below(people.len())]).collect();
                for (link, weight) in weights.iter_mut().enumerate() {
                    let mean = drawn.iter().map(|own| own[link]).sum::<f32>() / drawn.len() as f32;
                    *weight = if mean.abs() > threshold { mean } else { 0.0 };
                }
            }
        }
    }
}

impl Range {
    pub fn verdict(&self) -> &'static str {
        match self.interval {
            _ if self.clamped => "clamped",
            (low, _) if low > NOTHING => "rises",
            (_, high) if high < -NOTHING => "falls",
            (low, high) if low.abs().max(high.abs()) <= NOTHING => "stays",
            _ => "unsure",
        }
    }
}

/// The result of a trial, less that of its baseline with the same weights, and whether both settled.
fn measure(mut trial: Trial<'_>, baseline: Option<Trial<'_>>) -> (Vec<f32>, bool) {
    let course = trial.run();
    let mut result = course.result();
    let mut is_settled = course.outcome != Outcome::Unsettled;
    if let Some(mut baseline) = baseline {
        baseline.weights_mut().copy_from_slice(trial.weights_mut());
        let course = baseline.run();
        result.iter_mut().zip(course.result()).for_each(|(value, before)| *value -= before);
        is_settled &= course.outcome != Outcome::Unsettled;
    }
    (result, is_settled)
}

impl Uncertainty {
    /// Each draw has a random stream of its own, so the number of threads changes nothing.
    pub fn of(
        map: &Map,
        scenario: &Conditions,
        baseline: Option<&Conditions>,
        perturbation: Perturbation<'_>,
        draws: usize,
        seed: u64,
    ) -> Result<Self> {
        let most = (MOST_WORK / (map.links().len() + map.len())).min(MOST_RESULTS / map.len());
        Error::unless((1..=most).contains(&draws), format_args!("the limit for this map is {most}"))
            .map_err(|error| error.in_flag("--draws"))?;
        let trial = map.trial(scenario)?;
        let baseline = baseline.map(|conditions| map.trial(conditions)).transpose()?;
        let draw = |number: usize| {
            let mut trial = trial.clone();
            perturbation.draw(trial.weights_mut(), scenario.threshold, &mut Stream::new(seed, number as u64));
            measure(trial, baseline.clone())
        };
        let results: Vec<(Vec<f32>, bool)> = (0..draws).into_par_iter().map(draw).collect();
        let (nominal, _) = measure(trial.clone(), baseline.clone());
        let range = |(concept, name): (usize, &str)| {
            let mut values: Vec<f32> = results.iter().map(|(result, _)| result[concept]).collect();
            values.sort_by(f32::total_cmp);
            let tail = (TAIL * draws as f64) as usize;
            let share = |sign: f32| {
                values.iter().filter(|&&value| sign * value > NOTHING).count() as f64 / draws as f64
            };
            Range {
                name: name.to_owned(),
                value: nominal[concept],
                interval: (values[tail], values[draws - 1 - tail]),
                above: share(1.0),
                below: share(-1.0),
                clamped: trial.is_clamped(concept),
            }
        };
        Ok(Self {
            measure: if baseline.is_some() { Measure::Change } else { Measure::Activation },
            draws,
            unsettled: results.iter().filter(|(_, is_settled)| !is_settled).count(),
            concepts: map.names().enumerate().map(range).collect(),
        })
    }
}
