//! A belief about each one that is watched: which prototype they are like, and with what weights.
//!
//! Each tick it forecasts what they did from what it saw of them on the tick before, with weights that
//! have not yet seen the answer. It learns, and looks for a better prototype, only when surprised.

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::design::{Design, Wired};
use super::forecast::{Attributes, Case, Forecasts};
use super::learning::{Estimate, Example, FcmParams, Learner, Student, Tracker, check_covariance};
use super::map::is_sound;
use crate::engine::{Error, Mode, Result, Seat, SightingId, Stream, Total};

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
    /// What a carrying prototype holds from tick to tick, as [`forecast`](super::forecast) lays it out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub state: Vec<f32>,
    /// While it learns: how that state depends on each free weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    sensitivities: Vec<f32>,
    /// The state of the average prototype, which never learns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    unlearned: Vec<f32>,
    /// The states of the other carrying prototypes, which are run only while it is surprised.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    rivals: BTreeMap<usize, Vec<f32>>,
    pub surprise: f32,
    /// What was seen of them on the last tick, if they were in sight.
    seen: Option<Attributes>,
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
            state: Vec::new(),
            sensitivities: Vec::new(),
            unlearned: Vec::new(),
            rivals: BTreeMap::new(),
            surprise: 0.0,
            seen: None,
            misfits: Vec::new(),
            evidence: 0,
            shelved: BTreeMap::new(),
        }
    }

    fn note_misfit(&mut self, prototype: usize, error: f32) {
        self.misfits[prototype] += FORGETTING * (error * error - self.misfits[prototype]);
    }

    fn lose_sight(&mut self) {
        self.seen = None;
        self.state.clear();
        self.sensitivities.clear();
        self.unlearned.clear();
        self.rivals.clear();
    }

    /// Changes to another prototype, with whatever it had learned under that one.
    fn adopt(&mut self, prototype: usize, design: &Design, params: &FcmParams) {
        let old = std::mem::replace(self, Self::new(self.id, prototype, design, params));
        self.seen = old.seen;
        self.surprise = old.surprise;
        self.unlearned = old.unlearned;
        self.rivals = old.rivals;
        self.state = self.rivals.remove(&prototype).unwrap_or_default();
        self.shelved = old.shelved;
        self.shelved.insert(old.prototype, old.weights);
        if let Some(weights) = self.shelved.remove(&prototype) {
            self.weights = weights;
        }
    }

    fn check_states(&self, design: &Design, wired: &Wired) -> Result<()> {
        let admits = |prototype: usize, state| {
            design.prototypes.get(prototype).is_some_and(|it| it.admits_state(state))
        };
        let is_sound = wired.admits_state(&self.state)
            && admits(0, &self.unlearned)
            && self.rivals.iter().all(|(&prototype, state)| admits(prototype, state))
            && [0, wired.map.free.len() * wired.state_width()].contains(&self.sensitivities.len())
            && self.sensitivities.iter().copied().all(is_sound);
        Error::unless(is_sound, "the state of a belief does not fit its prototype")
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
    #[serde(skip)]
    all_errors: [Total; 3],
    /// How many it learned about on this tick.
    #[serde(skip)]
    pub surprised: usize,
}

/// Learns the beliefs that share one prototype.
struct Lessons<'a> {
    wired: &'a Wired,
    params: &'a FcmParams,
    student: Student,
    tracker: Tracker,
    /// The state that the belief in hand began the tick with.
    began: Vec<f32>,
}

impl<'a> Lessons<'a> {
    fn new(wired: &'a Wired, params: &'a FcmParams) -> Self {
        Self {
            wired,
            params,
            student: Student::new(&wired.map),
            tracker: Tracker::new(&wired.map),
            began: Vec::new(),
        }
    }

    /// Learns from the case that has this place in the forecasts, and advances the belief's state.
    fn learn(
        &mut self,
        belief: &mut Belief,
        case: &Case,
        forecasts: &Forecasts,
        place: usize,
        stream: &mut Stream,
    ) {
        let Self { wired, params, student, tracker, began } = self;
        let Belief { weights, covariance, state, sensitivities, .. } = belief;
        began.clone_from(state);
        forecasts.advance(place, state);
        if wired.map.file.carry && params.learner == Learner::LeastSquares {
            return tracker.learn(
                params,
                wired,
                case,
                Estimate { weights, covariance, began, state, sensitivities },
            );
        }
        // The map is asked only for what the residuals do not account for.
        let (activations, residuals) = wired.split_state(began);
        let mut did = case.after;
        wired.wirings[0].correct(&mut did, residuals, -params.persistence);
        let example = Example {
            map: &wired.map,
            wiring: &wired.wirings[0],
            clamps: &[],
            began: Some(activations),
            read: &|sense| Some(case.before[sense]),
            did: &did,
        };
        student.learn(params, &example, weights, covariance, stream);
    }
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

    pub fn total_error(&self, forecaster: Forecaster) -> Total {
        self.all_errors[forecaster as usize]
    }

    /// What it sees next does not follow from what it saw last.
    pub fn look_away(&mut self) {
        self.beliefs.iter_mut().for_each(Belief::lose_sight);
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
            if now.is_none() {
                belief.lose_sight();
            }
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
        let unlearned = self.forecast_unlearned(usual, params, &cases);
        let as_before: f32 = cases.iter().map(|case| usual.mean_gap(&case.before, &case.after)).sum();
        let mut own = 0.0;
        let mut surprises = Vec::new();
        cases.sort_by_key(|case| self.beliefs[case.belief].prototype);
        let alike: Vec<_> = cases
            .chunk_by(|a, b| self.beliefs[a.belief].prototype == self.beliefs[b.belief].prototype)
            .collect();
        for cases in alike {
            let wired = &design.prototypes[self.beliefs[cases[0].belief].prototype];
            let forecasts = wired.forecast(cases, params.persistence, |case| {
                let belief = &self.beliefs[case.belief];
                (&belief.weights, &belief.state)
            });
            let mut lessons = Lessons::new(wired, params);
            for (place, (case, &error)) in cases.iter().zip(&forecasts.errors).enumerate() {
                let belief = &mut self.beliefs[case.belief];
                own += error;
                belief.surprise = error.max(belief.surprise * (1.0 - CALMING) - f32::EPSILON);
                if learns && belief.surprise > params.surprise {
                    lessons.learn(belief, case, &forecasts, place, &mut seat.stream);
                    surprises.push((*case, error));
                } else {
                    forecasts.advance(place, &mut belief.state);
                    belief.sensitivities.clear();
                }
            }
        }
        self.errors.drain(..(self.errors.len() + 1).saturating_sub(WINDOW));
        let errors = [own, unlearned, as_before].map(|sum| sum / cases.len() as f32);
        self.errors.push_back(errors);
        self.all_errors.iter_mut().zip(errors).for_each(|(total, error)| total.note(error.into()));
        self.surprised = surprises.len();
        if design.prototypes.len() > 1 {
            self.consult_library(design, params, &surprises);
        }
    }

    /// Returns the sum of the errors that the average prototype makes.
    fn forecast_unlearned(&mut self, usual: &Wired, params: &FcmParams, cases: &[Case]) -> f32 {
        let average = usual.map.weights_at(0.5);
        let forecasts = usual
            .forecast(cases, params.persistence, |case| (&average, &self.beliefs[case.belief].unlearned));
        for (place, case) in cases.iter().enumerate() {
            forecasts.advance(place, &mut self.beliefs[case.belief].unlearned);
        }
        forecasts.errors.iter().sum()
    }

    fn consult_library(&mut self, design: &Design, params: &FcmParams, surprises: &[(Case, f32)]) {
        for (case, error) in surprises {
            let belief = &mut self.beliefs[case.belief];
            belief.misfits.resize(design.prototypes.len(), 0.0);
            belief.note_misfit(belief.prototype, *error);
        }
        let cases = surprises.iter().map(|(case, _)| *case);
        for (prototype, wired) in design.prototypes.iter().enumerate() {
            let weights = wired.map.weights_at(params.prior);
            let is_rival = |case: &Case| self.beliefs[case.belief].prototype != prototype;
            let cases: Vec<Case> = cases.clone().filter(is_rival).collect();
            let forecasts = wired.forecast(&cases, params.persistence, |case| {
                (&weights, self.beliefs[case.belief].rivals.get(&prototype).map_or(&[], Vec::as_slice))
            });
            for (place, (case, &error)) in cases.iter().zip(&forecasts.errors).enumerate() {
                let belief = &mut self.beliefs[case.belief];
                belief.note_misfit(prototype, error);
                if wired.map.file.carry {
                    forecasts.advance(place, belief.rivals.entry(prototype).or_default());
                }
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
                belief.adopt(best, design, params);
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
                design
                    .prototypes
                    .get(*prototype)
                    .is_some_and(|wired| wired.map.links().len() == weights.len())
                    && weights.iter().copied().all(is_sound)
            };
            Error::unless(
                belief.shelved.iter().all(is_shelved),
                "a shelved belief does not fit its prototype",
            )?;
            let fits = |wired: &&Wired| {
                wired.map.links().len() == belief.weights.len() && numbers.copied().all(is_sound)
            };
            let wired = design.prototypes.get(belief.prototype).filter(fits);
            let wired = wired.ok_or_else(|| Error::new("a belief does not fit its prototype"))?;
            belief.check_states(design, wired)?;
            check_covariance(&wired.map, &belief.covariance)
        })
    }

    pub fn bytes(&self) -> usize {
        let heap = |belief: &Belief| {
            let Belief { weights, covariance, misfits, state, sensitivities, unlearned, rivals, .. } = belief;
            let lists = [weights, covariance, misfits, state, sensitivities, unlearned];
            lists.into_iter().chain(rivals.values()).map(|list| size_of_val(&**list) + 16).sum::<usize>()
        };
        size_of_val(&*self.beliefs) + self.beliefs.iter().map(heap).sum::<usize>() + 12 * self.errors.len()
    }
}
