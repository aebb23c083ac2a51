//! What each concept and each link does to where a map settles. One thing is changed at a time.

use rayon::prelude::*;
use serde::Serialize;

use crate::catalog::fcm::Map;
use crate::catalog::fcm::analysis::{Conditions, Outcome, Trial};
use crate::engine::{Error, Result};

/// Each link takes a run of the whole map.
const MOST_LINKS: usize = 10_000;

#[derive(Clone, Debug, Serialize)]
pub struct Effect {
    /// The sum of the sizes of the changes. A concept's own is left out.
    pub total: f64,
    /// The concept that changes most, and by how much.
    pub most: Option<(String, f32)>,
    /// The change in the concept of interest, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub on: Option<f32>,
    /// Whether each run that it comes from reached a fixed point or a cycle.
    pub settled: bool,
}

/// The result with it held at its highest, less that with it held at its lowest.
#[derive(Clone, Debug, Serialize)]
pub struct OfConcept {
    pub name: String,
    #[serde(flatten)]
    pub effect: Effect,
    /// One for each concept of the map.
    pub changes: Vec<f32>,
}

/// The result with it, less that without it.
#[derive(Clone, Debug, Serialize)]
pub struct OfLink {
    pub from: String,
    pub to: String,
    pub weight: f32,
    #[serde(flatten)]
    pub effect: Effect,
}

/// Both lists have the largest effects first.
#[derive(Clone, Debug, Serialize)]
pub struct Sensitivity {
    pub concepts: Vec<OfConcept>,
    pub links: Vec<OfLink>,
}

struct Run {
    result: Vec<f32>,
    is_settled: bool,
}

impl Run {
    fn of<'a>(trial: &Trial<'a>, change: impl FnOnce(&mut Trial<'a>)) -> Self {
        let mut trial = trial.clone();
        change(&mut trial);
        let course = trial.run();
        Self { result: course.result(), is_settled: course.outcome != Outcome::Unsettled }
    }

    fn less(&self, other: &Self) -> Vec<f32> {
        self.result.iter().zip(&other.result).map(|(a, b)| a - b).collect()
    }
}

impl Effect {
    fn of(map: &Map, [with, without]: [&Run; 2], own: Option<usize>, on: Option<usize>) -> Self {
        let changes = with.less(without);
        let others = || changes.iter().copied().enumerate().filter(|&(concept, _)| Some(concept) != own);
        let most =
            others().max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).filter(|(_, change)| *change != 0.0);
        Self {
            total: others().fold(0.0, |sum, (_, change)| sum + f64::from(change.abs())),
            most: most.map(|(concept, change)| (map.name(concept).to_owned(), change)),
            on: on.map(|concept| changes[concept]),
            settled: with.is_settled && without.is_settled,
        }
    }

    /// What it is ranked by.
    pub fn size(&self) -> f64 {
        self.on.map_or(self.total, |change| change.abs().into())
    }
}

impl Sensitivity {
    /// `on` is the concept of interest.
    pub fn of(map: &Map, conditions: &Conditions, on: Option<usize>) -> Result<Self> {
        let count = map.links().len();
        Error::unless(
            count <= MOST_LINKS,
            format_args!("the map has {count} links; the limit is {MOST_LINKS}"),
        )
        .map_err(|error| error.in_flag("--sensitivity"))?;
        let trial = map.trial(conditions)?;
        let whole = Run::of(&trial, |_| ());
        let of_concept = |concept: usize| {
            let [high, low] =
                [1.0, map.floor()].map(|value| Run::of(&trial, |trial| trial.clamp(concept, value)));
            let effect = Effect::of(map, [&high, &low], Some(concept), on);
            OfConcept { name: map.name(concept).to_owned(), effect, changes: high.less(&low) }
        };
        let of_link = |link: usize| {
            let without = Run::of(&trial, |trial| trial.weights_mut()[link] = 0.0);
            OfLink {
                from: map.name(map.links()[link].from()).to_owned(),
                to: map.name(map.links()[link].to()).to_owned(),
                weight: map.weight_at(link, 0.5),
                effect: Effect::of(map, [&whole, &without], None, on),
            }
        };
        let others = (0..map.len()).into_par_iter().filter(|&concept| Some(concept) != on);
        let mut concepts: Vec<OfConcept> = others.map(of_concept).collect();
        let mut links: Vec<OfLink> = (0..count).into_par_iter().map(of_link).collect();
        concepts.sort_by(|a, b| b.effect.size().total_cmp(&a.effect.size()));
        links.sort_by(|a, b| b.effect.size().total_cmp(&a.effect.size()));
        Ok(Self { concepts, links })
    }
}
