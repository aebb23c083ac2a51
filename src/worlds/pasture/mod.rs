//! A shepherd, a dog and a flock (Buche 2012, chapter 4). The world only moves bodies and grows grass:
//! grazing, flocking, fleeing and herding are all the doing of minds. There are no episodes.

mod crowd;
mod drawing;
mod editing;
mod field;
mod grass;
mod imagined;
mod looks;
mod roles;
mod senses;
mod stored;
#[cfg(test)]
mod tests;

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;

use crowd::Crowd;
use field::Field;
use grass::Grass;
pub use stored::{KIND, build, restore};

use crate::engine::params::{SWITCH, params};
use crate::engine::{
    AgentId, Body, Error, Metric, Metrics, Param, Params, Point, Query, Result, Role, Seat, Senses,
    SightingId, Storage, Stored, Stream, World, capabilities,
};
use crate::questions::{AgentSeen, Counter, Counters, EditedSetup, Gravity, SharedMemory, Whereabouts};

/// The dog and the shepherd come first.
const FIRST_SHEEP: usize = 2;
/// A sheep feels crowded by another that is nearer than this.
const PERSONAL_SPACE: f32 = 1.4;
/// The side of the cells in which sheep look for company.
const FLOCK_CELL: f32 = 6.0;
/// A sheep that is slower than this eats as it goes.
const GRAZING_SPEED: f32 = 0.12;
/// The energy in one bite, and that which a tick takes at rest and for each tile moved.
const BITE_ENERGY: f32 = 0.004;
const RESTING_COST: f32 = 0.002;
const MOVING_COST: f32 = 0.004;
/// How far the way that a body is inclined to go can swing in a tick, as a tangent.
const WANDER: f32 = 0.3;

params! {
    struct PastureParams {
        /// The size of the flock. The field and the pen grow with it.
        sheep: u32 = 30, 1..=200_000;
        /// The tiles of grass for each sheep.
        room: u32 = 24, 8..=1000;
        /// The groups that the flock starts in, far from the pen. With 0 it is scattered over the field.
        groups: u32 = 1, 0..=8;
        /// The share of the field that is rock.
        rocks: f32 = 0.01, 0.0..=0.2;
        /// Whether the gate of the pen is open.
        open: bool = true, SWITCH;
    }
}

const METRICS: [Metric; 2] = [
    Metric::new("penned", "share of the flock in the pen"),
    Metric::new("distance", "mean tiles from a sheep to the pen").unplotted(),
];

#[derive(Clone, Copy, Debug)]
struct Animal {
    at: Point,
    /// The way that it is inclined to go: its last heading, with a random swing.
    ahead: Point,
    /// How far it moved on the last tick.
    speed: f32,
    energy: f32,
}

impl Animal {
    fn new(at: Point, energy: f32, stream: &mut Stream) -> Self {
        Self { at, ahead: Point::new(stream.unit() - 0.5, stream.unit() - 0.5).unit(), speed: 0.0, energy }
    }

    /// Where its way is barred it turns aside, by as little as it can, and keeps its speed.
    #[inline]
    fn walk(&mut self, controls: &[f32], admits: impl Fn(Point) -> bool, stream: &mut Stream) {
        let (speed, wanted) = match *controls {
            [speed, x, y] => (speed.clamp(0.0, roles::DOG_SPEED), Point::new(x, y).unit()),
            _ => (0.0, Point::default()),
        };
        let wanted = if wanted.dot(wanted) > 0.5 { wanted } else { self.ahead };
        let side = wanted.across() * if wanted.across().dot(self.ahead) < 0.0 { -1.0 } else { 1.0 };
        let half = FRAC_1_SQRT_2;
        let turns = [
            (half, half),
            (half, -half),
            (0.0, 1.0),
            (0.0, -1.0),
            (-half, half),
            (-half, -half),
            (-1.0, 0.0),
        ];
        let mut ways = turns.into_iter().map(|(on, aside)| wanted * on + side * aside);
        let way = if admits(self.at + wanted * speed) {
            Some(wanted)
        } else {
            ways.find(|&way| admits(self.at + way * speed))
        };
        let (heading, speed) = way.map_or((wanted, 0.0), |way| (way, speed));
        self.at = self.at + heading * speed;
        self.speed = speed;
        self.ahead = (heading + heading.across() * (WANDER * (2.0 * stream.unit() - 1.0))).unit();
    }
}

#[derive(Clone)]
struct Pasture {
    params: PastureParams,
    roles: Arc<[Role; 3]>,
    field: Arc<Field>,
    grass: Grass,
    /// In the order of the agents.
    animals: Vec<Animal>,
    told_to_stay: bool,
    /// An imagined dog imagines nothing in its turn, so it needs no sightings. Its task ends when
    /// the flock is penned.
    is_imagined: bool,

    // These follow from where the sheep are.
    neighbours: Crowd,
    flocks: Crowd,
    penned: usize,
    distance: f64,
}

impl Pasture {
    fn new(params: PastureParams, field: Field, grass: Grass, animals: Vec<Animal>) -> Self {
        let mut pasture = Self {
            params,
            roles: Arc::new([roles::dog(), roles::shepherd(), roles::sheep()]),
            field: Arc::new(field),
            grass,
            animals,
            told_to_stay: false,
            is_imagined: false,
            neighbours: Crowd::default(),
            flocks: Crowd::default(),
            penned: 0,
            distance: 0.0,
        };
        pasture.index_flock();
        pasture
    }

    fn dog(&self) -> &Animal {
        &self.animals[0]
    }

    fn shepherd(&self) -> &Animal {
        &self.animals[1]
    }

    fn sheep(&self) -> &[Animal] {
        &self.animals[FIRST_SHEEP..]
    }

    fn index_flock(&mut self) {
        let places = self.animals[FIRST_SHEEP..].iter().map(|sheep| sheep.at);
        // Cells of twice the space that matters are a quarter as many to clear.
        self.neighbours.rebuild(2.0 * PERSONAL_SPACE, places.clone());
        self.flocks.rebuild(FLOCK_CELL, places.clone());
        self.penned = places.clone().filter(|&at| self.field.is_penned(at)).count();
        self.distance =
            places.clone().map(|at| f64::from(self.field.to_pen(at))).sum::<f64>() / places.len() as f64;
    }

    fn admits(&self, agent: usize, at: Point) -> bool {
        if agent < FIRST_SHEEP { self.field.admits_herder(at) } else { self.field.admits_sheep(at) }
    }
}

impl Pasture {
    fn counters(&self) -> Vec<Counter> {
        vec![
            Gravity::Routine.counter(self.penned as u64, "A sheep enters the pen."),
            Gravity::Notable.counter(self.penned == self.sheep().len(), "The whole flock is in the pen."),
            Gravity::Notable.counter(self.told_to_stay, "The dog is told to stay."),
        ]
    }
}

impl World for Pasture {
    capabilities!(Drawing, Metrics, Editing, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        let herders = (0..).zip(["dog", "shepherd"]).map(|(role, name)| Body { name: name.into(), role });
        herders
            .chain((1..=self.sheep().len()).map(|number| Body { name: format!("sheep-{number}"), role: 2 }))
            .collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        match agent.0 {
            0 => self.sense_as_dog(senses),
            1 => self.sense_as_shepherd(senses),
            sheep => self.sense_as_sheep(&self.animals[sheep], senses),
        }
    }

    fn position(&self, agent: AgentId) -> Point {
        self.animals[agent.0].at
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let (herders, sheep) = self.animals.split_at_mut(FIRST_SHEEP);
        for ((herder, seat), role) in herders.iter_mut().zip(&*seats).zip(self.roles.iter()) {
            herder.walk(role.controls_of(&seat.action), |at| self.field.admits_herder(at), stream);
        }
        match seats[1].action.choice.index() {
            roles::STAY => self.told_to_stay = true,
            roles::GO => self.told_to_stay = false,
            _ => {}
        }
        for (sheep, seat) in sheep.iter_mut().zip(&mut seats[FIRST_SHEEP..]) {
            sheep.walk(self.roles[2].controls_of(&seat.action), |at| self.field.admits_sheep(at), stream);
            let eats = sheep.speed < GRAZING_SPEED
                && sheep.energy < 1.0 - BITE_ENERGY
                && self.grass.bite(sheep.at.tile());
            let gain = f32::from(eats) * BITE_ENERGY - RESTING_COST - MOVING_COST * sheep.speed;
            sheep.energy = (sheep.energy + gain).clamp(0.0, 1.0);
            seat.outcome.reward = 1000.0 * gain;
        }
        self.grass.grow();
        let before = self.distance;
        self.index_flock();
        seats[..FIRST_SHEEP]
            .iter_mut()
            .for_each(|seat| seat.outcome.reward = (100.0 * (before - self.distance)) as f32);
        seats[0].outcome.done = self.is_imagined && self.penned == self.sheep().len();
        Ok(())
    }

    fn pace(&self) -> u32 {
        10
    }

    fn notes(&self) -> Vec<String> {
        let order = self.told_to_stay.then(|| "The dog has been told to stay.".to_owned());
        order.into_iter().chain([format!("The flock has {} sheep.", self.sheep().len())]).collect()
    }

    fn bytes(&self) -> usize {
        size_of::<Self>()
            + size_of_val(&*self.animals)
            + self.grass.bytes()
            + self.neighbours.bytes()
            + self.flocks.bytes()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
        query.answer(|EditedSetup| Some(stored::edited_setup(self)));
        query.answer(|AgentSeen(sighting)| self.agent_seen(*sighting));
        query.answer(|&Whereabouts { agent, sense }| self.whereabouts(agent, sense));
        query.answer(|SharedMemory| self.shared());
    }
}

impl Metrics for Pasture {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "penned" => Some(self.penned as f64 / self.sheep().len() as f64),
            "distance" => Some(self.distance),
            _ => None,
        }
    }
}

impl Params for Pasture {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.clone().set(name, value)?;
        Err(Error::new(format!("{name} shapes the pasture, so it can be set only on a new one, with --set")))
    }
}

impl Storage for Pasture {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}

impl Pasture {
    fn agent_seen(&self, sighting: SightingId) -> Option<AgentId> {
        Some(AgentId(sighting.0 as usize + FIRST_SHEEP - 1)).filter(|agent| agent.0 < self.animals.len())
    }

    fn shared(&self) -> Option<(usize, usize)> {
        Some((Arc::as_ptr(&self.field).addr(), size_of_val(self.field.rocks()) + self.grass.bytes() / 32))
    }
}
