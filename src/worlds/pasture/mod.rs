//! A shepherd, a dog and a flock (Buche 2012, chapter 4). The world only moves bodies and grows grass:
//! grazing, flocking, fleeing and herding are all the doing of minds. There are no episodes.

mod animal;
mod census;
mod crowd;
mod drawing;
mod editing;
mod field;
mod grass;
mod imagined;
mod looks;
mod roles;
mod senses;
mod stepping;
mod stored;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use animal::Animal;
use census::Census;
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
/// A sheep that is slower than this eats as it goes.
const GRAZING_SPEED: f32 = 0.12;

params! {
    struct PastureParams {
        /// The size of the flock. The field and the pen grow with it.
        sheep: u32 = 30, 1..=200_000;
        /// The tiles of grass for each sheep.
        room: u32 = 24, 8..=1000;
        /// How many groups the flock starts in, far from the pen. With 0 it is scattered over the field.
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
    census: Census,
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
            census: Census::default(),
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
        self.census.take(&self.animals[FIRST_SHEEP..], &self.field);
    }

    fn admits(&self, agent: usize, at: Point) -> bool {
        if agent < FIRST_SHEEP { self.field.admits_herder(at) } else { self.field.admits_sheep(at) }
    }
}

impl Pasture {
    fn counters(&self) -> Vec<Counter> {
        vec![
            Gravity::Routine.counter(self.census.penned as u64, "A sheep enters the pen."),
            Gravity::Notable
                .counter(self.census.penned == self.sheep().len(), "The whole flock is in the pen."),
            Gravity::Notable.counter(self.told_to_stay, "The dog is told to stay."),
            Gravity::Notable.counter(!self.told_to_stay, "The dog is told to go on."),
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
        self.advance(seats, stream);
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
        size_of::<Self>() + size_of_val(&*self.animals) + self.grass.bytes() + self.census.bytes()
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
            "penned" => Some(self.census.penned as f64 / self.sheep().len() as f64),
            "distance" => Some(self.census.distance),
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
