//! Fits a map's weights to observations, so that each state predicts the next.
//!
//! Each concept is a small problem in nonlinear least squares, solved by Gauss-Newton steps within the bounds of
//! its weights. A penalty on the distance from the drawn weights (ridge regression) keeps those that the data say
//! nothing of. Its strength is chosen on the last of the training steps, so the held-out ones decide nothing.

use nalgebra::{DMatrix, DVector};
use rayon::prelude::*;
use serde::Serialize;

use super::observations::Observations;
use crate::catalog::fcm::{Combine, Map, Rule, Squash};
use crate::engine::{Error, Result};

const PENALTIES: [f64; 7] = [100.0, 3.0, 0.3, 0.03, 3e-3, 1e-4, 1e-7];
const FEWEST_STEPS: usize = 8;
/// The share of the training steps on which the penalty is chosen.
const VALIDATION: f64 = 0.25;
const MOST_ROUNDS: usize = 40;
const MOST_HALVINGS: i32 = 20;
/// Of the multiplications in one round for all concepts.
const MOST_WORK: usize = 500_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FreeLinks {
    Drawn,
    /// Also a link from each concept to each other one.
    All,
}

/// Root mean square errors in predicting the next state.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Errors {
    pub fitted: f64,
    pub drawn: f64,
    /// Of supposing that nothing changes.
    pub no_change: f64,
    /// Of always giving a concept's mean over the training steps.
    pub mean: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct OfConcept {
    pub name: String,
    pub held_out: Errors,
}

#[derive(Clone, Debug, Serialize)]
pub struct OfLink {
    pub from: String,
    pub to: String,
    pub drawn: f32,
    pub fitted: f32,
}

#[derive(Clone, Debug, Serialize)]
pub struct FitReport {
    pub training_steps: usize,
    pub held_out_steps: usize,
    pub penalty: f64,
    pub training: Errors,
    pub held_out: Errors,
    /// Those that have causes, and held-out values.
    pub concepts: Vec<OfConcept>,
    /// Those that moved most come first.
    pub links: Vec<OfLink>,
}

/// One step, as one concept saw it.
struct Sample {
    /// What each cause passed on.
    causes: DVector<f64>,
    /// What the concept's input has besides those.
    rest: f64,
    before: f64,
    after: f64,
}

/// One concept and its causes.
struct Problem<'a> {
    map: &'a Map,
    data: &'a Observations,
    concept: usize,
    drawn: DVector<f64>,
    bounds: Vec<(f64, f64)>,
}

impl<'a> Problem<'a> {
    /// A weight stays within its own bounds, or else from -1 to 1, or as far as the largest of the map.
    fn new(map: &'a Map, data: &'a Observations, concept: usize, largest: f32) -> Self {
        let links = map.causes[concept].clone();
        let bounds = |link| map.variation(link).bounds.unwrap_or((-largest, largest));
        Self {
            drawn: links.clone().map(|link| map.weight_at(link, 0.5).into()).collect::<Vec<f64>>().into(),
            bounds: links.map(bounds).map(|(low, high)| (low.into(), high.into())).collect(),
            map,
            data,
            concept,
        }
    }

    /// A step with a missing value is left out, for the concepts that need that value.
    fn samples(&self, steps: &[usize]) -> Vec<Sample> {
        let file = &self.map.file;
        let passed = |value: f64| if file.rule == Rule::Rescaled { 2.0 * value - 1.0 } else { value };
        let links = &self.map.links()[self.map.causes[self.concept].clone()];
        let sample = |&step: &usize| {
            let state = &self.data.states[step];
            let before = state[self.concept];
            let retained = if file.rule == Rule::Kosko { 0.0 } else { passed(before) };
            Sample {
                causes: links.iter().map(|link| passed(state[link.from()])).collect::<Vec<f64>>().into(),
                rest: retained + f64::from(file.concepts[self.concept].bias - file.centre),
                before,
                after: self.data.states[step + 1][self.concept],
            }
        };
        steps.iter().map(sample).filter(|it| (it.causes.sum() + it.before + it.after).is_finite()).collect()
    }

    /// The next activation, and its slope against the input.
    fn predict(&self, weights: &DVector<f64>, sample: &Sample) -> (f64, f64) {
        let steepness = f64::from(self.map.file.steepness);
        let input = steepness * (sample.rest + weights.dot(&sample.causes));
        if self.map.file.squash == Squash::Tanh {
            let value = libm::tanh(input);
            (value, steepness * (1.0 - value * value))
        } else {
            let value = 1.0 / (1.0 + libm::exp(-input));
            (value, steepness * value * (1.0 - value))
        }
    }

    fn squared_error(&self, weights: &DVector<f64>, samples: &[Sample]) -> f64 {
        samples.iter().map(|sample| (self.predict(weights, sample).0 - sample.after).powi(2)).sum()
    }

    /// The Gauss-Newton step. A weight that is pressed against a bound stays there.
    fn direction(&self, weights: &DVector<f64>, samples: &[Sample], penalty: f64) -> Option<DVector<f64>> {
        let size = weights.len();
        let mut curvature = DMatrix::identity(size, size) * penalty;
        let mut descent = (&self.drawn - weights) * penalty;
        for sample in samples {
            let (value, slope) = self.predict(weights, sample);
            curvature.syger(slope * slope, &sample.causes, &sample.causes, 1.0);
            descent.axpy(slope * (sample.after - value), &sample.causes, 1.0);
        }
        for (link, &(low, high)) in self.bounds.iter().enumerate() {
            if weights[link] <= low && descent[link] < 0.0 || weights[link] >= high && descent[link] > 0.0 {
                curvature.fill_row(link, 0.0);
                curvature.fill_column(link, 0.0);
                curvature[(link, link)] = 1.0;
                descent[link] = 0.0;
            }
        }
        Some(curvature.cholesky()?.solve(&descent))
    }

    fn solve(&self, steps: &[usize], penalty: f64) -> DVector<f64> {
        let samples = self.samples(steps);
        let loss = |it: &DVector<f64>| {
            self.squared_error(it, &samples) + penalty * (it - &self.drawn).norm_squared()
        };
        let mut weights = self.drawn.clone();
        for _ in 0..MOST_ROUNDS {
            let Some(direction) = self.direction(&weights, &samples, penalty) else { break };
            let before = loss(&weights);
            let stepped = |halvings: i32| {
                let free = &weights + &direction * 0.5f64.powi(halvings);
                free.map_with_location(|link, _, weight| {
                    weight.clamp(self.bounds[link].0, self.bounds[link].1)
                })
            };
            let better = (0..MOST_HALVINGS).map(stepped).find(|tried| loss(tried) < before * (1.0 - 1e-7));
            let Some(better) = better else { break };
            weights = better;
        }
        weights
    }

    /// The sums of the squares of the four [`Errors`], and the number of samples.
    fn sums(&self, fitted: &DVector<f64>, training: &[usize], judged: &[usize]) -> [f64; 5] {
        let known = self.samples(training);
        let mean = known.iter().map(|sample| sample.after).sum::<f64>() / known.len().max(1) as f64;
        let samples = self.samples(judged);
        [
            self.squared_error(fitted, &samples),
            self.squared_error(&self.drawn, &samples),
            samples.iter().map(|sample| (sample.before - sample.after).powi(2)).sum(),
            samples.iter().map(|sample| (mean - sample.after).powi(2)).sum(),
            samples.len() as f64,
        ]
    }
}

impl Errors {
    /// `None` without a sample.
    fn of(sums: &[[f64; 5]]) -> Option<Self> {
        let [fitted, drawn, no_change, mean, count] =
            std::array::from_fn(|it| sums.iter().map(|sums| sums[it]).sum::<f64>());
        let root = |sum: f64| (sum / count).sqrt();
        (count > 0.0).then(|| Self {
            fitted: root(fitted),
            drawn: root(drawn),
            no_change: root(no_change),
            mean: root(mean),
        })
    }
}

/// The first steps, and the last `share` of them.
fn split(steps: &[usize], share: f64) -> (&[usize], &[usize]) {
    let last = ((steps.len() as f64 * share).round() as usize).clamp(1, steps.len() - 1);
    steps.split_at(steps.len() - last)
}

fn with_every_link(map: Map) -> Result<Map> {
    let mut file = map.file.clone();
    for to in 0..map.len() {
        let unlinked = (0..map.len()).filter(|&from| from != to && map.link(from, to).is_none());
        unlinked.for_each(|from| file.links.push(from, to, 0.0));
    }
    Map::new(file)
}

fn check(map: &Map, data: &Observations, free_links: FreeLinks) -> Result<()> {
    Error::unless(
        matches!(map.file.squash, Squash::Sigmoid | Squash::Tanh),
        "fitting needs --squash sigmoid or tanh",
    )?;
    let steps = data.steps.len();
    Error::unless(
        steps >= FEWEST_STEPS,
        format_args!(
            "the table has {steps} pairs of successive rows, earliest first; fitting needs {FEWEST_STEPS}"
        ),
    )?;
    let causes =
        |concept: usize| if free_links == FreeLinks::All { map.len() } else { map.causes[concept].len() };
    let work = (0..map.len()).map(causes).fold(0_usize, |sum, it| sum.saturating_add((steps + it) * it * it));
    Error::unless(work <= MOST_WORK, "this is past the limit of a fit; use fewer rows, or fewer links")?;
    let mut concepts = map.file.concepts.iter().enumerate();
    match concepts.find(|(at, it)| causes(*at) > 0 && (it.sense.is_some() || it.combine != Combine::Sum)) {
        Some((_, odd)) => Err(Error::new(format!(
            "`{}` has a sense or a `combine` besides its links, so it cannot be fitted",
            odd.name
        ))),
        None => Ok(()),
    }
}

/// The weights come from the first steps alone. The last `held_out` share of them only judges.
pub fn fit(map: Map, data: &Observations, free_links: FreeLinks, held_out: f64) -> Result<(Map, FitReport)> {
    check(&map, data, free_links)?;
    let map = if free_links == FreeLinks::All { with_every_link(map)? } else { map };
    let largest = map.weights_at(0.5).into_iter().map(f32::abs).fold(1.0, f32::max);
    let fed = (0..map.len()).filter(|&concept| !map.causes[concept].is_empty());
    let problems: Vec<Problem<'_>> = fed.map(|concept| Problem::new(&map, data, concept, largest)).collect();
    Error::unless(!problems.is_empty(), "the map has no links to fit; --all-links fits every one")?;
    let (training, judged) = split(&data.steps, held_out);
    let (inner, validation) = split(training, VALIDATION);
    let validated = |penalty: f64| {
        let error = |it: &Problem<'_>| it.squared_error(&it.solve(inner, penalty), &it.samples(validation));
        (problems.par_iter().map(error).collect::<Vec<f64>>().iter().sum::<f64>(), penalty)
    };
    let best = PENALTIES.into_iter().map(validated).min_by(|a, b| a.0.total_cmp(&b.0));
    let penalty = best.map_or(PENALTIES[0], |(_, penalty)| penalty);
    let solutions: Vec<DVector<f64>> = problems.par_iter().map(|it| it.solve(training, penalty)).collect();
    let sums = |steps| {
        problems.iter().zip(&solutions).map(|(it, fitted)| it.sums(fitted, training, steps)).collect()
    };
    let [on_training, on_held_out]: [Vec<[f64; 5]>; 2] = [training, judged].map(sums);
    let lacking = || Error::new("too many values are missing: no step has a concept with all its causes");
    let of_concept = |(problem, sums): (&Problem<'_>, &[f64; 5])| {
        Some(OfConcept { name: map.name(problem.concept).to_owned(), held_out: Errors::of(&[*sums])? })
    };
    let weights: Vec<f32> = solutions.iter().flatten().map(|&weight| weight as f32).collect();
    let of_link = |link: usize| OfLink {
        from: map.name(map.links()[link].from()).to_owned(),
        to: map.name(map.links()[link].to()).to_owned(),
        drawn: map.weight_at(link, 0.5),
        fitted: weights[link],
    };
    let mut links: Vec<OfLink> = (0..weights.len()).map(of_link).collect();
    links.sort_by(|a, b| (b.fitted - b.drawn).abs().total_cmp(&(a.fitted - a.drawn).abs()));
    let report = FitReport {
        training_steps: training.len(),
        held_out_steps: judged.len(),
        penalty,
        training: Errors::of(&on_training).ok_or_else(lacking)?,
        held_out: Errors::of(&on_held_out).ok_or_else(lacking)?,
        concepts: problems.iter().zip(&on_held_out).filter_map(of_concept).collect(),
        links,
    };
    Ok((map.reweighed(|link| Some(weights[link]))?, report))
}
