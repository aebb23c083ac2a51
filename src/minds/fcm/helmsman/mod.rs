//! The virtual helmsman (Parenthoën, Buche and Tisseau, section III). On a slow cycle a cognitive map selects
//! an affordance. On a fast one it checks that the postures of that affordance's strategy come about. When
//! they do not, it replays the cycle under each affordance, and moves the map toward the best.

mod explain;
mod fit;
mod replay;
mod settings;
mod setup;
mod strategy;

use std::collections::VecDeque;
use std::sync::Arc;

use fit::Fit;
use replay::Memory;
use serde::{Deserialize, Serialize};
pub use setup::{Plan, restore};
use strategy::{Feature, Features, Progress, Strategy, TERMS, bite};

use super::super::read;
use super::Map;
use super::dynamics::{Lanes, fill_lane};
use crate::engine::params::params;
use crate::engine::{
    By, Kind, Metric, Metrics, Mind, Mode, Probes, Result, Role, Seat, Storage, Stored, Total, Window,
    capabilities,
};

pub const KIND: Kind = Kind::new("helmsman", 1);

const TICKS: usize = 160;
/// A gain is held toward what it was as by a few seconds of ordinary steering.
const HOLD: f64 = 1.0;

params! {
    struct HelmParams {
        /// The ticks between two selections of a steering strategy (the slow cycle).
        cycle: u32 = 20, 6..=1000;
        /// How far one failed expectation changes the map's link weights. With 0 they do not change.
        learning_rate: f32 = 0.2, 0.0..=1.0;
        /// The random noise in its steering, in degrees of rudder.
        tremor: f32 = 0.0, 0.0..=10.0;
    }
}

/// `recent_failures` counts over this many ticks.
const FAILURE_TICKS: usize = 600;

const METRICS: [Metric; 2] = [
    Metric::new("recent_failures", "expectations that have failed in the last 600 ticks"),
    Metric::new("lessons", "times that it has chosen to learn").counting().unplotted(),
];

struct Wiring {
    role: Role,
    map: Arc<Map>,
    senses: [usize; Feature::ALL.len()],
    /// For each concept, the feature that it senses.
    inputs: Vec<Option<usize>>,
    /// For each strategy, its concept.
    affordances: Vec<usize>,
    most_rudder: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Beat {
    AsExpected,
    Awaiting,
    Failed,
    Learned,
}

/// What the map was last asked on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Selection {
    features: Features,
    weights: Vec<f32>,
    /// The strategy that had just failed.
    inhibited: Option<usize>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    weights: Vec<f32>,
    strategies: Vec<Strategy>,
    /// For each strategy: a driver's steering under it, and its gains before that.
    fits: Vec<(Fit, [f32; TERMS])>,
    current: usize,
    progress: Progress,
    /// The ticks until the map is asked again.
    left: u32,
    selection: Selection,
    memory: Memory,
    story: VecDeque<(u8, Beat)>,
    /// What each strategy cost in the last replay.
    costs: Vec<f32>,
    lessons: u32,
}

#[derive(Clone)]
struct Helmsman {
    params: HelmParams,
    wiring: Arc<Wiring>,
    state: State,
    failures: Window<FAILURE_TICKS>,
    /// These are of the last decision, and no part of the state. A failure has its strategy and posture.
    features: Features,
    failed: Option<(usize, usize)>,
}

impl Helmsman {
    fn run_map(&self, features: &Features, weights: &[f32]) -> Lanes<1> {
        let map = &*self.wiring.map;
        let mut lanes = Lanes::new(&self.wiring.map);
        fill_lane(&mut lanes.weights, 0, weights);
        for ((forced, concept), input) in
            lanes.forced.iter_mut().zip(&map.file.concepts).zip(&self.wiring.inputs)
        {
            *forced = [concept.bias
                + concept.sense.as_ref().zip(*input).map_or(0.0, |((_, curve), it)| curve.at(features[it]))];
        }
        lanes.restart(map);
        lanes.run(map, &[]);
        lanes
    }

    /// The slow cycle. An affordance that has just failed is inhibited.
    fn select(&mut self) {
        let lanes = self.run_map(&self.features, &self.state.weights);
        let failed = self.failed.map(|(strategy, _)| strategy);
        let open =
            self.wiring.affordances.iter().enumerate().filter(|(strategy, _)| Some(*strategy) != failed);
        let best =
            open.rev().max_by(|a, b| lanes.now[*a.1][0].total_cmp(&lanes.now[*b.1][0])).map_or(0, |it| it.0);
        let state = &mut self.state;
        if best != state.current || failed.is_some() {
            state.progress = Progress::default();
        }
        state.current = best;
        state.left = self.params.cycle;
        state.selection =
            Selection { features: self.features, weights: state.weights.clone(), inhibited: failed };
    }

    /// Each free link into an affordance moves by its cause's activation, times how far the affordance was
    /// from what the replay says that it should have been.
    fn reconsider(&mut self) -> Option<()> {
        let lanes = self.run_map(&self.state.memory.start()?, &self.state.weights);
        let wiring = &*self.wiring;
        let state = &mut self.state;
        state.costs = state.strategies.iter().map(|it| state.memory.cost(it, wiring.most_rudder)).collect();
        let best = wiring.affordances[state.costs.iter().enumerate().min_by(|a, b| a.1.total_cmp(b.1))?.0];
        for &(link, (low, high)) in &wiring.map.free {
            let (from, to) = wiring.map.links()[link].ends();
            let error =
                if wiring.affordances.contains(&to) { f32::from(to == best) - lanes.now[to][0] } else { 0.0 };
            state.weights[link] = (state.weights[link]
                + self.params.learning_rate * lanes.causes[from][0] * error)
                .max(low)
                .min(high);
        }
        state.lessons = state.lessons.saturating_add(1);
        Some(())
    }

    /// A rudder that is nearly hard over says only that more was wanted.
    fn fit_gains(&mut self, rudder: f32) {
        let State { strategies, fits, current, progress, .. } = &mut self.state;
        let strategy = &mut strategies[*current];
        let (fit, prior) = &mut fits[*current];
        if rudder.abs() < 0.9 * self.wiring.most_rudder {
            fit.add(strategy.terms(*progress, &self.features), bite(&self.features) * rudder, 1.0);
            // A fit to a few moments would throw the helm about.
            if fit.examples >= 50 {
                strategy.gains = fit.solve(*prior, HOLD);
            }
        }
    }
}

impl Mind for Helmsman {
    capabilities!(Metrics, Probes, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.features = read(seat, self.wiring.senses).map(Option::unwrap_or_default);
        let State { strategies, current, progress, left, .. } = &mut self.state;
        self.failed =
            strategies[*current].check(progress, &self.features).then_some((*current, progress.posture));
        *left = left.saturating_sub(1);
        if self.failed.is_some() || *left == 0 {
            self.select();
        }
        let state = &mut self.state;
        let beat = if self.failed.is_some() {
            Beat::Failed
        } else if state.progress.late > 0 {
            Beat::Awaiting
        } else {
            Beat::AsExpected
        };
        state.story.push_back((state.current as u8, beat));
        state.story.drain(..state.story.len().saturating_sub(TICKS));
        self.failures.push(self.failed.is_some().into());
        let rudder =
            state.strategies[state.current].rudder(state.progress, &self.features, self.wiring.most_rudder);
        let tremor = self.params.tremor * seat.stream.bell();
        seat.action.steer(&self.wiring.role, &[rudder + tremor]);
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, &seat.action.controls, tremor);
        }
    }

    /// From a driver it learns gains, and from its own surprises which affordance to select.
    fn learn(&mut self, seat: &mut Seat) {
        let rudder = self.wiring.role.controls_of(&seat.action).first().copied().unwrap_or(0.0);
        self.state.memory.note(self.features, rudder, self.params.cycle as usize + 1);
        match (seat.mode, seat.by) {
            (Mode::Frozen, _) => {}
            (_, By::Mind) if self.failed.is_some() && self.params.learning_rate > 0.0 => {
                let beat = self.reconsider().map_or(Beat::Failed, |()| Beat::Learned);
                self.state.story.back_mut().into_iter().for_each(|last| last.1 = beat);
            }
            (_, By::Mind) => {}
            _ => self.fit_gains(rudder),
        }
        if seat.outcome.done {
            self.state.memory.forget_ticks();
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.memory.forget_ticks();
        self.state.left = 0;
        self.state.progress = Progress::default();
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 4096 + 400 * self.state.strategies.len()
    }
}

impl Metrics for Helmsman {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "recent_failures" => Some(self.failures.sum() as f64),
            "lessons" => Some(self.state.lessons.into()),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "recent_failures").then(|| self.failures.total().scaled(FAILURE_TICKS as f64))
    }
}

impl Probes for Helmsman {
    fn probes(&self) -> Vec<String> {
        ["failed", "learned", "affordance"].map(String::from).into()
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        let &(affordance, beat) = self.state.story.back()?;
        match name {
            "failed" => Some(matches!(beat, Beat::Failed | Beat::Learned).into()),
            "learned" => Some((beat == Beat::Learned).into()),
            "affordance" => Some(f64::from(affordance) + 1.0),
            _ => None,
        }
    }
}

impl Storage for Helmsman {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.wiring.map.file, &self.state, self.failures.counts()))
    }
}
