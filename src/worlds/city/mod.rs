//! Abdul Karim's (2009) city: an avatar runs errands among lights, vehicles and pedestrians. An episode
//! is one errand.

mod citizens;
mod crowd;
mod drawing;
mod editing;
mod flatten;
mod generator;
mod ground;
mod landmarks;
mod lights;
mod looks;
mod measuring;
mod places;
mod players;
mod roles;
mod scene;
mod senses;
mod sight;
mod stepping;
mod stored;
#[cfg(test)]
mod tests;
mod tile_set;
mod track;
mod traffic;
mod walkers;

use std::sync::Arc;

use citizens::Troupe;
use crowd::Crowd;
use ground::{Cell, Ground};
use hashbrown::HashMap;
use places::Place;
use players::Player;
use scene::Plan;
pub use stored::{KIND, build, restore};
use tile_set::TileSet;
use traffic::Vehicle;
use walkers::Walker;

use crate::engine::params::params;
use crate::engine::{
    AgentId, Body, Choice, Drawing, Error, Look, Param, Params, Point, Query, Result, Role, Scene, Seat,
    Senses, Storage, Stored, Stream, Tile, World, capabilities,
};
use crate::objects::PriorKnowledge;
use crate::questions::{
    Avatars, Counters, Destinations, EditedSetup, IsAbsent, SharedMemory, Visiting, WaitingMove, Whereabouts,
};

params! {
    struct CityParams {
        /// How many vehicles there are.
        vehicles: u32 = 0, 0..=200_000;
        /// How many pedestrians there are.
        pedestrians: u32 = 0, 0..=500_000;
        /// How many citizens there are, in a scene that has objects.
        citizens: u32 = 0, 0..=100_000;
        /// How many avatars there are for players, who choose where to go.
        players: u32 = 0, 0..=256;
        /// Citizens' mean caution: how far they detour to use a crossing. From 0.5 they wait at a red light.
        caution: f32 = 0.7, 0.0..=1.0;
        /// Citizens' mean laziness. It lowers the cost of the street and the lawn, and raises that of steps.
        laziness: f32 = 0.3, 0.0..=1.0;
        /// The blocks along each side of a generated city. With 0 it grows with the crowd.
        blocks: u32 = 0, 0..=generator::MOST_BLOCKS;
        /// The ticks of green for the vehicles of each street.
        drive_ticks: u32 = 18, 4..=1000;
        /// The ticks of green for walkers.
        walk_ticks: u32 = 12, 4..=1000;
        /// The ticks of red for everyone before the walkers' green. The red after it is 3/4 as long.
        clear_ticks: u32 = 16, 0..=1000;
    }
}

/// Counts over the whole run.
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Record {
    crossings: u64,
    crossed_on_red: u64,
    accidents: u64,
    errands: u64,
    others_hurt: u64,
    longest_wait: u32,
}

#[derive(Clone, Copy)]
enum Who {
    /// The avatar is the first, and the players' avatars are the last.
    Walker(usize),
    Vehicle(usize),
    Citizen(usize),
    Director,
}

#[derive(Clone)]
struct City {
    params: CityParams,
    roles: Arc<[Role]>,
    knowledge: Arc<PriorKnowledge>,
    cone: Arc<sight::Cone>,
    plan: Arc<Plan>,
    ground: Arc<Ground>,
    /// What the lights go by.
    clock: u64,
    walkers: Vec<Walker>,
    vehicles: Vec<Vehicle>,
    troupe: Troupe,
    /// Both are empty in a city without players.
    players: Vec<Player>,
    places: Arc<[Place]>,
    record: Record,
    crowd: Crowd,
    /// The tiles that vehicles stand on.
    vehicle_tiles: TileSet,
    /// The vehicle that holds each tile. It is only ever looked up, so its order decides nothing.
    claims: HashMap<Tile, usize>,
}

impl City {
    fn new(
        params: CityParams,
        plan: Plan,
        ground: Ground,
        walkers: Vec<Walker>,
        vehicles: Vec<Vehicle>,
    ) -> Self {
        let claims =
            vehicles.iter().enumerate().flat_map(|(index, it)| it.claims().map(|tile| (tile, index)));
        let mut city = Self {
            claims: claims.collect(),
            roles: roles::roles().into(),
            knowledge: Arc::default(),
            troupe: Troupe::default(),
            players: Vec::new(),
            places: Arc::default(),
            cone: Arc::new(sight::Cone::new(ground.cells.width())),
            crowd: Crowd::new(plan.size.0.into(), plan.size.1.into()),
            vehicle_tiles: TileSet::new(plan.size.0.into(), plan.size.1.into()),
            plan: Arc::new(plan),
            ground: Arc::new(ground),
            clock: 0,
            record: Record::default(),
            params,
            walkers,
            vehicles,
        };
        city.index_crowd();
        city
    }

    /// A city with objects has citizens' and a director's roles too.
    fn with_citizens(mut self, knowledge: PriorKnowledge, troupe: Troupe) -> Self {
        self.knowledge = Arc::new(knowledge);
        self.troupe = troupe;
        let more = (!self.knowledge.objects.list.is_empty()).then(|| citizens::roles(&self.knowledge));
        self.roles = roles::roles().into_iter().chain(more.into_iter().flatten()).collect();
        self.index_crowd();
        self
    }

    /// Makes the last walkers the avatars of these players. Their role comes after all the others.
    fn with_players(mut self, players: Vec<Player>, places: Vec<Place>) -> Self {
        let role = (!players.is_empty()).then(|| roles::player(&places));
        self.roles = self.roles.iter().cloned().chain(role).collect();
        self.players = players;
        self.places = places.into();
        self.index_crowd();
        self
    }

    fn index_crowd(&mut self) {
        let citizens = self.troupe.citizens.iter().map(|citizen| citizen.at.tile());
        let first_player = self.walkers.len() - self.players.len();
        let is_present =
            |index: usize| index < first_player || self.players[index - first_player].is_present();
        let walkers =
            (0..).zip(&self.walkers).map(|(index, walker)| is_present(index).then(|| walker.track.on()));
        self.crowd.count(walkers.chain(citizens.map(Some)));
        self.vehicle_tiles.clear();
        self.vehicles.iter().for_each(|vehicle| self.vehicle_tiles.insert(vehicle.track.on()));
    }

    fn who(&self, agent: AgentId) -> Who {
        match agent.0 {
            0 => Who::Walker(0),
            agent if agent <= self.vehicles.len() => Who::Vehicle(agent - 1),
            agent => match (agent - self.vehicles.len()).checked_sub(self.walkers.len()) {
                None => Who::Walker(agent - self.vehicles.len()),
                Some(index) if index < self.troupe.citizens.len() => Who::Citizen(index),
                Some(_) => Who::Director,
            },
        }
    }
}

impl World for City {
    capabilities!(Drawing, Metrics, Editing, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        let numbered = |role: usize, count: usize| {
            (1..=count).map(move |number| Body { name: format!("{}-{number}", self.roles[role].name), role })
        };
        let pedestrians = self.walkers.len() - 1 - self.players.len();
        let others = numbered(1, self.vehicles.len()).chain(numbered(2, pedestrians));
        let others = others.chain(numbered(self.roles.len() - 1, self.players.len()));
        let others = others.chain(numbered(3, self.troupe.citizens.len()));
        let single = |role: usize| self.roles.get(role).map(|it| Body { name: it.name.clone(), role });
        single(0).into_iter().chain(others).chain(single(4)).collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        match self.who(agent) {
            Who::Walker(index) => {
                if self.is_absent(index) {
                    self.sense_nothing(senses);
                } else {
                    let walker = &self.walkers[index];
                    self.sense_on_foot(&walker.track, walker.landmarks.as_ref(), senses);
                }
                self.player_at(index).into_iter().for_each(|player| self.sense_the_outing(player, senses));
            }
            Who::Vehicle(index) => self.sense_at_the_wheel(&self.vehicles[index], senses),
            Who::Citizen(index) => self.sense_as_citizen(index, &self.troupe.citizens[index], senses),
            Who::Director => self.sense_as_director(senses),
        }
    }

    /// The director is wherever the citizen is that it follows, so the view does too.
    fn position(&self, agent: AgentId) -> Point {
        match self.who(agent) {
            Who::Walker(index) => self.walkers[index].track.position(),
            Who::Vehicle(index) => self.vehicles[index].track.position(),
            Who::Citizen(index) => self.troupe.citizens[index].at,
            Who::Director => self.troupe.followed().map_or(Point::default(), |(_, citizen)| citizen.at),
        }
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        self.advance(seats, stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        vec![drawing::NOTE.into()]
    }

    fn bytes(&self) -> usize {
        // Each body has its route, and its entries in the tables of who is where.
        size_of::<Self>()
            + self.crowd.bytes()
            + self.vehicle_tiles.bytes()
            + 500 * self.troupe.citizens.len()
            + (size_of::<Walker>() + 80) * (self.walkers.len() + self.vehicles.len())
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|EditedSetup| Some(stored::edited_setup(self)));
        query.answer(|Counters| Some(self.counters()));
        query.answer(|&Whereabouts { agent, sense }| self.whereabouts(agent, sense));
        query.answer(|WaitingMove(agent)| self.waiting_move(*agent));
        query.answer(|SharedMemory| self.shared());
        query.answer(|Avatars| Some(self.avatars()));
        query.answer(|IsAbsent(agent)| Some(!self.players[self.player_of(*agent)?].is_present()));
        query.answer(|Destinations(agent)| Some(self.trips(self.player_of(*agent)?)));
        query.answer(|Visiting(agent)| Some(self.visit(self.player_of(*agent)?)));
    }
}

impl Drawing for City {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, focus: AgentId) -> Scene {
        self.draw(focus)
    }

    fn tile(&self, tile: Tile) -> Look {
        self.look_of(tile)
    }

    fn describe(&self, tile: Tile) -> Option<String> {
        let objects = &self.knowledge.objects;
        let object = objects.list.iter().position(|object| object.tile() == tile);
        let object = object
            .map(|it| format!("{} {}", objects.list[it].name, objects.state(it, self.troupe.states[it])));
        object.or_else(|| {
            self.ground.cells.get(tile).map(|cell| format!("{}, {:.2} m", cell.surface, cell.height))
        })
    }
}

impl Params for City {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is_fixed = ["vehicles", "pedestrians", "citizens", "players", "caution", "laziness", "blocks"]
            .contains(&name);
        Error::unless(
            !is_fixed,
            format_args!("`{name}` is fixed once the city is built; use --set on a world file"),
        )?;
        self.params.set(name, value)
    }
}

impl Storage for City {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}

impl City {
    fn whereabouts(&self, agent: AgentId, sense: usize) -> Option<Tile> {
        let Who::Walker(index) = self.who(agent) else { return None };
        self.seen_in(&self.walkers[index].track, self.roles()[0].senses.get(sense)?.slot?)
    }

    fn waiting_move(&self, agent: AgentId) -> Option<Choice> {
        let Who::Walker(index) = self.who(agent) else { return None };
        self.roles[0].choice("stop").ok().filter(|_| self.is_held_by_a_light(&self.walkers[index].track))
    }

    fn shared(&self) -> Option<(usize, usize)> {
        let tiles = self.ground.cells.width() as usize * self.ground.cells.height() as usize;
        Some((Arc::as_ptr(&self.ground).addr(), tiles * size_of::<Cell>() + size_of_val(&*self.plan.parts)))
    }
}
