//! A patron at a table, with a body that can do only so much at once. An episode is one sitting, which is
//! over when all that was on the table is used up and put down.

mod drawing;
mod looks;
mod stored;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
pub use stored::{KIND, build, restore};

use crate::engine::params::{params, words};
use crate::engine::{
    AgentId, Body, Drawing, Look, Metric, Metrics, Outcome, Point, Query, Reading, Result, Role, Scene, Seat,
    Senses, Storage, Stored, Stream, World, capabilities,
};
use crate::objects::{Fact, Objects, Things};
use crate::questions::{Counter, Counters, Gravity};

params! {
    struct CafeParams {
        /// An episode is cut short after this many ticks.
        step_limit: u32 = 1500, 1..=1_000_000;
    }
}

const METRICS: [Metric; 4] = [
    Metric::new("sitting_ticks", "ticks that the last finished sitting took"),
    Metric::new("sittings", "sittings that were finished").counting().unplotted(),
    Metric::new("unfinished", "sittings that were given up").counting().unplotted(),
    Metric::new("clashes", "gestures that failed, for a limb in use or a need unmet").counting().unplotted(),
];

words! {
    /// A gesture stays done, or failed, until it has not been asked for on one tick.
    #[derive(Serialize, Deserialize)]
    enum Stage {
        Idle = "idle",
        Doing = "doing",
        Done = "done",
        Failed = "failed",
    }
}

/// Something on the table that gets used up, and the urge for it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Appetite {
    urge: String,
    supply: String,
    /// The most servings at a sitting.
    most: u8,
    /// The affordance that takes a serving.
    sated_by: String,
}

/// What takes up a limb.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Taker {
    Gesture(usize),
    While(Fact),
}

/// All that never changes.
struct Table {
    setup: stored::Setup,
    objects: Objects,
    roles: [Role; 1],
    /// Each with the position of a limb, once for each that it takes.
    takers: Vec<(Taker, usize)>,
    sating: Vec<usize>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Craving {
    level: f32,
    growth: f32,
    servings: u8,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Sitting {
    states: Vec<u8>,
    things: Things,
    /// For each affordance. The ticks put into one are kept when it is cut short.
    gestures: Vec<(Stage, u16)>,
    cravings: Vec<Craving>,
    ticks: u32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Record {
    last: Option<u32>,
    sittings: u32,
    unfinished: u32,
    clashes: u32,
}

#[derive(Clone)]
struct Cafe {
    params: CafeParams,
    table: Arc<Table>,
    sitting: Sitting,
    record: Record,
}

impl Table {
    /// One sitting in four lacks one of the supplies.
    fn lay(&self, stream: &mut Stream) -> Sitting {
        let appetites = &self.setup.appetites;
        let lacking = (appetites.len() > 2).then(|| stream.below(4 * appetites.len()));
        let craving = |(index, appetite): (usize, &Appetite)| Craving {
            level: stream.unit(),
            growth: 0.005 + 0.025 * stream.unit(),
            servings: if lacking == Some(index) { 0 } else { 1 + stream.below(appetite.most.into()) as u8 },
        };
        Sitting {
            states: vec![0; self.objects.list.len()],
            gestures: vec![(Stage::Idle, 0); self.objects.affordances.len()],
            cravings: appetites.iter().enumerate().map(craving).collect(),
            ..Sitting::default()
        }
    }
}

impl Cafe {
    /// What takes up a limb just now, once for each of that limb that it takes.
    fn users(&self, limb: usize) -> impl Iterator<Item = Taker> {
        let Sitting { states, things, gestures, .. } = &self.sitting;
        let takers =
            self.table.takers.iter().filter(move |(_, taken)| *taken == limb).map(|(taker, _)| *taker);
        takers.filter(|taker| match *taker {
            Taker::Gesture(gesture) => gestures[gesture].0 == Stage::Doing,
            Taker::While(fact) => fact.holds(states, *things),
        })
    }

    fn begin(&mut self, gesture: usize) {
        let Sitting { states, things, gestures, .. } = &mut self.sitting;
        let is_unmet = self.table.objects.affordances[gesture].unmet(states, *things).is_some();
        gestures[gesture].0 = Stage::Doing;
        let mut limbs = self.table.setup.limbs.values().enumerate();
        if is_unmet || limbs.any(|(limb, &count)| self.users(limb).count() > count.into()) {
            self.sitting.gestures[gesture].0 = Stage::Failed;
            self.record.clashes = self.record.clashes.saturating_add(1);
        }
    }

    /// Returns the urge that was sated.
    fn go_on(&mut self, gesture: usize) -> f32 {
        let Sitting { states, things, gestures, cravings, .. } = &mut self.sitting;
        let table = &*self.table;
        let affordance = &table.objects.affordances[gesture];
        let spent = gestures[gesture].1.saturating_add(1);
        // A gesture is seen to be under way for at least one tick.
        if spent <= affordance.ticks {
            gestures[gesture].1 = spent;
            return 0.0;
        }
        gestures[gesture] = (Stage::Done, 0);
        affordance.give(states, things);
        let sated =
            cravings.iter_mut().zip(&table.sating).filter(|(it, by)| **by == gesture && it.servings > 0);
        let sate = |(craving, _): (&mut Craving, _)| {
            craving.servings -= 1;
            std::mem::take(&mut craving.level)
        };
        sated.map(sate).sum()
    }
}

impl Cafe {
    fn counters(&self) -> Vec<Counter> {
        let record = &self.record;
        vec![
            Gravity::Notable.counter(record.sittings, "The sitting is finished."),
            Gravity::Notable.counter(record.unfinished, "The sitting is given up."),
            Gravity::Routine.counter(record.clashes, "A gesture fails."),
        ]
    }
}

impl World for Cafe {
    capabilities!(Drawing, Metrics, Params(params), Storage);

    fn roles(&self) -> &[Role] {
        &self.table.roles
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "patron".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        let Sitting { states, gestures, cravings, .. } = &self.sitting;
        senses
            .readings
            .extend(cravings.iter().flat_map(|it| [it.level, it.servings.into()]).map(Reading::Number));
        senses
            .readings
            .extend(self.table.objects.stateful().map(|object| Reading::Symbol(states[object].into())));
        senses.readings.extend(gestures.iter().map(|(stage, _)| Reading::Symbol(*stage as u16)));
        let things = 0..self.table.objects.things.len();
        senses.readings.extend(things.map(|thing| Reading::Number(self.sitting.things.has(thing).into())));
    }

    fn position(&self, _agent: AgentId) -> Point {
        drawing::HEAD.into()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let Some(Seat { action, outcome, .. }) = seats.first_mut() else { return Ok(()) };
        let is_asked =
            |gesture: usize| [action.choice].iter().chain(&action.also).any(|it| it.index() == gesture + 1);
        let gestures = 0..self.sitting.gestures.len();
        gestures.clone().filter(|&it| !is_asked(it)).for_each(|it| self.sitting.gestures[it].0 = Stage::Idle);
        for gesture in gestures.clone() {
            if is_asked(gesture) && self.sitting.gestures[gesture].0 == Stage::Idle {
                self.begin(gesture);
            }
        }
        for gesture in gestures {
            if self.sitting.gestures[gesture].0 == Stage::Doing {
                outcome.reward += self.go_on(gesture);
            }
        }
        let sitting = &mut self.sitting;
        let record = &mut self.record;
        sitting.ticks = sitting.ticks.saturating_add(1);
        for craving in &mut sitting.cravings {
            craving.level =
                if craving.servings > 0 { (craving.level + craving.growth).min(1.0) } else { 0.0 };
        }
        let is_used_up = sitting.cravings.iter().all(|craving| craving.servings == 0);
        let is_holding = |(taker, _): &(Taker, _)| matches!(taker, Taker::While(it) if it.holds(&sitting.states, sitting.things));
        if is_used_up && !self.table.takers.iter().any(is_holding) {
            record.last = Some(sitting.ticks);
            record.sittings = record.sittings.saturating_add(1);
            *outcome = Outcome::ending(outcome.reward + 1.0);
        } else if sitting.ticks >= self.params.step_limit {
            record.unfinished = record.unfinished.saturating_add(1);
            *outcome = Outcome::CUT_SHORT;
        }

        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.sitting = self.table.lay(stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        vec!["A gesture takes some ticks, and must be asked for on each. It fails if a limb that it takes is in use.".into()]
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 16 * self.sitting.gestures.len()
    }
}

impl Drawing for Cafe {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        self.draw()
    }
}

impl Metrics for Cafe {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let Record { last, sittings, unfinished, clashes } = self.record;
        let values = [last, Some(sittings), Some(unfinished), Some(clashes)];
        METRICS.iter().zip(values).find(|(metric, _)| metric.name == name)?.1.map(f64::from)
    }
}

impl Storage for Cafe {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
