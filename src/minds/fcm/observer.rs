//! A belief about each one that is watched: which prototype they are like, and with what weights.
//!
//! Each tick it forecasts what they did from what it saw of them on the tick before, with weights that
//! have not yet seen the answer. It learns, and looks for a better prototype, only when surprised.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::design::{Design, Wired};
use super::dynamics::{Lanes, WIDE, fill_lane};
use super::learning::{Example, FcmParams, Learner, Student, check_covariance};
use super::map::is_sound;
use crate::engine::{Error, Mode, Result, Seat, SightingId};

/// The errors are means over this many ticks.
const WINDOW: usize = 500;
/// How fast surprise fades, and how fast the record of how well each prototype fits does.
const CALMING: f32 = 0.2;
const FORGETTING: f32 = 0.002;
/// It changes prototype after this many surprises at least, for one that has had half the error.
const EVIDENCE: u32 = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Belief {
    pub id: SightingId,
    pub prototype: usize,
    pub weights: Vec<f32>,
    #[serde(rename = "doubt")]
    covariance: Vec<f32>,
    pub surprise: f32,
    /// What was seen of them on the last tick, if they were in sight.
    seen: Option<[f32; 8]>,
    /// While surprised: the recent squared error of each prototype as it first is, or of the belief in the
    /// place of its own prototype.
    misfits: Vec<f32>,
    evidence: u32,
    /// What it had learned under the prototypes that it has set aside.
    shelved: BTreeMap<usize, Vec<f32>>,
}

impl Belief {
    fn new(id: SightingId, prototype: usize, design: &Design, params: &FcmParams) -> Self {
        let weights = design.prototypes[prototype].map.weights_at(params.prior);
        Self {
            id,
            prototype,
            weights,
            covariance: Vec::new(),
            surprise: 0.0,
            seen: None,
            misfits: Vec::new(),
            evidence: 0,
            shelved: BTreeMap::new(),
        }
    }
}

/// What a forecast is made by.
#[derive(Clone, Copy)]
pub enum Forecaster {
    Beliefs,
    AveragePrototype,
    /// They will do what they did on the tick before.
    LastTick,
}

/// It is also the stored form.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Observer {
    /// In rising order of id.
    pub beliefs: Vec<Belief>,
    /// For each recent tick, the mean error of each [`Forecaster`].
    errors: VecDeque<[f32; 3]>,
    /// How many it learned about on this tick.
    #[serde(skip)]
    pub surprised: usize,
}

/// Someone who was seen on two ticks running.
#[derive(Clone, Copy)]
struct Case {
    belief: usize,
    before: [f32; 8],
    after: [f32; 8],
}

fn mean_gap(wired: &Wired, forecast: &[f32], case: &Case) -> f32 {
    let driven = &wired.wirings[0].driven;
    driven.iter().map(|&control| (forecast[control] - case.after[control]).abs()).sum::<f32>()
        / driven.len() as f32
}

/// The error of a prototype on each case. Its activations start afresh, since they cannot be seen.
fn errors<'a>(wired: &Wired, cases: &[Case], weights: impl Fn(&Case) -> &'a [f32]) -> Vec<f32> {
    let map = &*wired.map;
    let wiring = &wired.wirings[0];
    let mut lanes = Lanes::<WIDE>::new(map);
    let mut errors = Vec::with_capacity(cases.len());
    for batch in cases.chunks(WIDE) {
        for (lane, case) in batch.iter().enumerate() {
            fill_lane(&mut lanes.weights, lane, weights(case));
            wiring.fuzzify(map, |sense| Some(case.before[sense]), &mut lanes, lane);
        }
        lanes.restart(map);
        lanes.run(map, &[]);
        errors.extend(batch.iter().enumerate().map(|(lane, case)| {
            let mut forecast = [0.0; 8];
            wiring.defuzzify(
                map,
                |sense| Some(case.before[sense]),
                |concept| lanes.now[concept][lane],
                &mut forecast,
            );
            mean_gap(wired, &forecast, case)
        }));
    }
    errors
}

impl Observer {
    pub fn belief(&self, id: SightingId) -> Option<&Belief> {
        self.beliefs.binary_search_by_key(&id, |belief| belief.id).ok().map(|index| &self.beliefs[index])
    }

    /// The mean size of the error over the last ticks.
    pub fn error(&self, forecaster: Forecaster) -> Option<f64> {
        let sum: f64 = self.errors.iter().map(|errors| f64::from(errors[forecaster as usize])).sum();
        (!self.errors.is_empty()).then(|| sum / self.errors.len() as f64)
    }

    /// What it sees next does not follow from what it saw last.
    pub fn look_away(&mut self) {
        self.beliefs.iter_mut().for_each(|belief| belief.seen = None);
    }

    /// Notes what is in sight, and returns a case for each one that was in sight before.
    fn look(&mut self, design: &Design, params: &FcmParams, seat: &Seat) -> Vec<Case> {
        let watched = |kind: &str| design.watches.is_some_and(|watches| watches.name == kind);
        let mut in_sight: Vec<_> = seat.senses.sightings.iter().filter(|seen| watched(seen.kind)).collect();
        in_sight.sort_by_key(|seen| seen.id);
        if !in_sight.iter().map(|seen| seen.id).eq(self.beliefs.iter().map(|belief| belief.id)) {
            let strangers = in_sight.iter().filter(|seen| self.belief(seen.id).is_none());
            let strangers: Vec<Belief> =
                strangers.map(|seen| Belief::new(seen.id, 0, design, params)).collect();
            self.beliefs.extend(strangers);
            self.beliefs.sort_by_key(|belief| belief.id);
        }
        let mut cases = Vec::with_capacity(in_sight.len());
        let mut in_sight = in_sight.into_iter().peekable();
        for (index, belief) in self.beliefs.iter_mut().enumerate() {
            let now = in_sight.next_if(|seen| seen.id == belief.id).map(|seen| seen.values);
            let pair = std::mem::replace(&mut belief.seen, now).zip(now);
            cases.extend(pair.map(|(before, after)| Case { belief: index, before, after }));
        }
        cases
    }

    pub fn observe(&mut self, design: &Design, params: &FcmParams, seat: &mut Seat) {
        let mut cases = self.look(design, params, seat);
        let learns = seat.mode != Mode::Frozen && params.learner != Learner::Off;
        self.surprised = 0;
        let Some(usual) = design.prototypes.first().filter(|_| !cases.is_empty()) else { return };
        let average = usual.map.weights_at(0.5);
        let unlearned: f32 = errors(usual, &cases, |_| &average).iter().sum();
        let as_before: f32 = cases.iter().map(|case| mean_gap(usual, &case.before, case)).sum();
        let mut own = 0.0;
        let mut surprises = Vec::new();
        cases.sort_by_key(|case| self.beliefs[case.belief].prototype);
        let alike: Vec<_> = cases
            .chunk_by(|a, b| self.beliefs[a.belief].prototype == self.beliefs[b.belief].prototype)
            .collect();
        for cases in alike {
            let wired = &design.prototypes[self.beliefs[cases[0].belief].prototype];
            let mut student = Student::new(&wired.map);
            for (case, error) in
                cases.iter().zip(errors(wired, cases, |case| &self.beliefs[case.belief].weights))
            {
                let belief = &mut self.beliefs[case.belief];
                own += error;
                belief.surprise = error.max(belief.surprise * (1.0 - CALMING) - f32::EPSILON);
                if learns && belief.surprise > params.surprise {
                    let read = |sense: usize| Some(case.before[sense]);
                    let example = Example {
                        map: &wired.map,
                        wiring: &wired.wirings[0],
                        clamps: &[],
                        began: None,
                        read: &read,
                        did: &case.after,
                    };
                    student.learn(
                        params,
                        &example,
                        &mut belief.weights,
                        &mut belief.covariance,
                        &mut seat.stream,
                    );
                    surprises.push((*case, error));
                }
            }
        }
        self.errors.drain(..(self.errors.len() + 1).saturating_sub(WINDOW));
        self.errors.push_back([own, unlearned, as_before].map(|sum| sum / cases.len() as f32));
        self.surprised = surprises.len();
        if design.prototypes.len() > 1 {
            self.consult_library(design, params, &surprises);
        }
    }

    fn consult_library(&mut self, design: &Design, params: &FcmParams, surprises: &[(Case, f32)]) {
        let cases: Vec<Case> = surprises.iter().map(|(case, _)| *case).collect();
        for (prototype, wired) in design.prototypes.iter().enumerate() {
            let weights = wired.map.weights_at(params.prior);
            for ((case, own), error) in surprises.iter().zip(errors(wired, &cases, |_| &weights)) {
                let belief = &mut self.beliefs[case.belief];
                belief.misfits.resize(design.prototypes.len(), 0.0);
                let error = if prototype == belief.prototype { *own } else { error };
                belief.misfits[prototype] += FORGETTING * (error * error - belief.misfits[prototype]);
            }
        }
        for case in cases {
            let belief = &mut self.beliefs[case.belief];
            belief.evidence = belief.evidence.saturating_add(1);
            let best = belief.misfits.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1));
            let is_better = |(_, misfit): &(usize, &f32)| {
                belief.evidence >= EVIDENCE && 4.0 * **misfit < belief.misfits[belief.prototype]
            };
            if let Some((best, _)) = best.filter(is_better) {
                let fresh = Belief::new(belief.id, best, design, params);
                let Belief { prototype, weights, seen, surprise, mut shelved, .. } =
                    std::mem::replace(belief, fresh);
                shelved.insert(prototype, weights);
                shelved.remove(&best).into_iter().for_each(|weights| belief.weights = weights);
                belief.seen = seen;
                belief.surprise = surprise;
                belief.shelved = shelved;
            }
        }
    }

    pub fn check(&self, design: &Design) -> Result<()> {
        Error::unless(self.beliefs.is_sorted_by(|a, b| a.id < b.id), "the beliefs must be in rising order")?;
        Error::unless(
            self.errors.iter().flatten().all(|error| error.is_finite()),
            "an error is not a number",
        )?;
        self.beliefs.iter().try_for_each(|belief| {
            let numbers = belief
                .weights
                .iter()
                .chain(&belief.misfits)
                .chain(belief.seen.iter().flatten())
                .chain([&belief.surprise]);
            let is_shelved = |(prototype, weights): (&usize, &Vec<f32>)| {
                design.prototypes.get(*prototype).is_some_and(|wired| wired.map.ends.len() == weights.len())
                    && weights.iter().copied().all(is_sound)
            };
            Error::unless(
                belief.shelved.iter().all(is_shelved),
                "a shelved belief does not fit its prototype",
            )?;
            let fits = |wired: &&Wired| {
                wired.map.ends.len() == belief.weights.len() && numbers.copied().all(is_sound)
            };
            let wired = design.prototypes.get(belief.prototype).filter(fits);
            check_covariance(
                &wired.ok_or_else(|| Error::new("a belief does not fit its prototype"))?.map,
                &belief.covariance,
            )
        })
    }

    pub fn bytes(&self) -> usize {
        let heap = |belief: &Belief| {
            4 * (belief.weights.len() + belief.covariance.len() + belief.misfits.len()) + 48
        };
        size_of_val(&*self.beliefs) + self.beliefs.iter().map(heap).sum::<usize>() + 12 * self.errors.len()
    }
}
