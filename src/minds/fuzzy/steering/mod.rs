//! Jaafar's walker (2009, chapter 4). Each behaviour's rules give a set of turns and a weight. The options
//! are turns, and each behaviour supports one by its degree in that set, times that weight.

mod behaviour;
mod explain;

use std::sync::Arc;

use behaviour::Behaviour;
use serde::{Deserialize, Serialize};

use super::Text;
use super::selection::Standing;
use crate::engine::params::{SWITCH, params, words};
use crate::engine::{
    Error, Kind, Mind, Payload, Point, Probes, Query, Result, Role, Seat, Storage, Stored, capabilities,
};
use crate::minds::walker::Legs;
use crate::minds::walker::belief::Belief;
use crate::minds::walker::guide::{Advice, Guide, Method};
use crate::questions::Reloaded;

pub const KIND: Kind = Kind::new("fuzzy-steering", 1);

/// The degrees between one option and the next.
const NOTCH: f64 = 15.0;
/// With no way to its goal it turns by this much, since what it has seen may be wrong.
const LOOK_ROUND: f32 = 45.0;
/// The behaviour that the parameter `avoidance` turns off.
const AVOID: &str = "avoid";
/// The weight of every behaviour, when the weights are fixed.
const FIXED_WEIGHT: f64 = 0.5;

words! {
    pub enum Selection {
        /// Takes the turn that scores best.
        Hurwicz = "hurwicz",
        /// Takes the weighted mean of the behaviours' wishes.
        Fusion = "fusion",
    }
}

words! {
    pub enum Weights {
        /// Each behaviour's own rules weigh it.
        Rules = "rules",
        /// All weigh the same.
        Fixed = "fixed",
    }
}

params! {
    struct SteeringParams {
        /// The weight of a turn's best support in its score. Its worst support has the remaining weight (σ).
        optimism: f32 = 0.5, 0.0..=1.0;
        /// Whether it chooses among turns, or takes the weighted mean of the behaviours' preferred turns.
        selection: Selection = Selection::Hurwicz, Selection::ALL;
        /// Whether a behaviour's weight comes from its rules, or all weigh the same.
        weights: Weights = Weights::Rules, Weights::ALL;
        /// Whether a step stops before a tile that is not known to be empty.
        stop_short: bool = true, SWITCH;
        /// Whether the behaviour named `avoid` affects the steering.
        avoidance: bool = true, SWITCH;
        /// Whether the guide, a solver or a planner, gives advice.
        guidance: bool = true, SWITCH;
    }
}

impl SteeringParams {
    fn heeds(&self, behaviour: &Behaviour) -> bool {
        self.avoidance || behaviour.name != AVOID
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Design {
    pub behaviours: Vec<(String, Text)>,
    pub guide: Method,
}

/// All of it is forgotten when an episode ends.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Memory {
    belief: Belief,
    guide: Guide,
}

#[derive(Clone)]
struct Steering {
    params: SteeringParams,
    design: Arc<Design>,
    legs: Legs,
    behaviours: Vec<Behaviour>,
    memory: Memory,
    // The decision in hand.
    inputs: Vec<f64>,
    turns: Vec<f64>,
    standings: Vec<Standing>,
}

#[derive(Serialize, Deserialize)]
struct StoredSteering {
    params: SteeringParams,
    design: Design,
    memory: Memory,
}

pub fn build(role: &Role, design: Design) -> Result<Box<dyn Mind>> {
    with(role, design, SteeringParams::default(), Memory::default())
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let StoredSteering { params, design, memory } = payload.parse()?;
    memory.guide.check()?;
    with(role, design, params, memory).map_err(Error::new)
}

fn with(role: &Role, design: Design, params: SteeringParams, memory: Memory) -> Result<Box<dyn Mind>> {
    let legs = Legs::new(role)?;
    let mut behaviours = Vec::new();
    for (name, base) in &design.behaviours {
        let behaviour = Behaviour::new(name, base, &behaviours, role);
        behaviours.push(behaviour.map_err(|error| error.in_file(&base.name))?);
    }
    Error::unless(!behaviours.is_empty(), "the mind has no behaviours")?;
    let (inputs, turns, standings) = Default::default();
    Ok(Box::new(Steering {
        params,
        design: design.into(),
        legs,
        behaviours,
        memory,
        inputs,
        turns,
        standings,
    }))
}

impl Steering {
    fn infer(&mut self, seat: &Seat, advice: Advice, facing: Point) {
        let told = match advice {
            Advice::Escape(way) => [facing.angle_to(way).into(), 1.0, 0.0],
            Advice::Route(way) => [facing.angle_to(way).into(), 0.0, 1.0],
            Advice::None | Advice::WalledOff => [0.0; 3],
        };
        for index in 0..self.behaviours.len() {
            let (earlier, rest) = self.behaviours.split_at_mut(index);
            let behaviour = &mut rest[0];
            behaviour.run(seat, told, earlier, &mut self.inputs);
            if !self.params.heeds(behaviour) {
                behaviour.weight = 0.0;
            } else if self.params.weights == Weights::Fixed {
                behaviour.weight = FIXED_WEIGHT;
            }
        }
    }

    /// The smaller turns come first among the options, so they win ties.
    fn choose(&mut self) -> Option<f64> {
        let notches = (0..12).flat_map(|notch| [-notch, notch + 1]).map(|notch| NOTCH * f64::from(notch));
        self.turns.clear();
        self.turns.extend(
            notches.chain(
                self.behaviours
                    .iter()
                    .filter_map(Behaviour::exact_wish)
                    .filter(|wish| (wish - NOTCH * (wish / NOTCH).round()).abs() > 0.01),
            ),
        );
        self.standings.clear();
        self.standings.extend(self.turns.iter().map(|&turn| {
            let heeded = self.behaviours.iter().filter(|it| self.params.heeds(it));
            Standing::of(heeded.map(|it| it.weight * it.preference(turn)), self.params.optimism)
        }));
        Standing::winner(&self.standings).map(|winner| self.turns[winner])
    }

    fn fuse(&self) -> Option<f64> {
        let wishes = self.behaviours.iter().filter_map(|it| Some((it.weight * it.wish()?, it.weight)));
        wishes.reduce(|a, b| (a.0 + b.0, a.1 + b.1)).filter(|sums| sums.1 > 0.0).map(|sums| sums.0 / sums.1)
    }
}

impl Mind for Steering {
    capabilities!(Probes, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.legs.stops_short = self.params.stop_short;
        let pose = self.legs.pose(seat);
        let Memory { belief, guide } = &mut self.memory;
        let has_changed = belief.absorb(&seat.senses.tiles);
        let advice = if self.params.guidance {
            guide.advise(self.design.guide, belief, has_changed, pose)
        } else {
            Advice::None
        };
        self.infer(seat, advice, pose.facing);
        let turn = match self.params.selection {
            Selection::Hurwicz => self.choose(),
            Selection::Fusion => self.fuse(),
        };
        let step = if advice == Advice::WalledOff {
            self.legs.look(seat, &self.memory.belief, pose, LOOK_ROUND)
        } else {
            self.legs.stride(seat, &self.memory.belief, pose, turn.unwrap_or(0.0) as f32)
        };
        if let Some((step, why)) = step.zip(seat.why.as_mut()) {
            why.summary = self.summary(&step, turn, advice);
            self.explain(why, seat.depth, pose, advice);
            if let Some(turn) = turn.filter(|_| advice != Advice::WalledOff) {
                self.link_up(why, &seat.senses, turn);
            }
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.outcome.done {
            self.interrupt(seat.member);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.memory = Memory::default();
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 4096 * self.behaviours.len() + self.memory.belief.bytes()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Reloaded(read)| self.reloaded(read).transpose());
    }
}

impl Probes for Steering {
    fn probes(&self) -> Vec<String> {
        self.behaviours.iter().map(|it| it.name.clone()).collect()
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        self.behaviours.iter().find(|it| it.name == name).map(|it| it.weight)
    }
}

impl Storage for Steering {
    fn store(&self) -> Result<Stored> {
        let params = self.params.clone();
        let design = Design::clone(&self.design);
        KIND.store(&StoredSteering { params, design, memory: self.memory.clone() })
    }
}

impl Steering {
    fn reloaded(&self, read: &dyn Fn(&str) -> Result<String>) -> Result<Option<Box<dyn Mind>>> {
        let mut design = Design::clone(&self.design);
        let has_files = Text::reload(design.behaviours.iter_mut().map(|(_, base)| base), read)?;
        has_files.then(|| with(&self.legs.role, design, self.params.clone(), self.memory.clone())).transpose()
    }
}
