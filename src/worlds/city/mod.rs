//! Abdul Karim's (2009) city: an avatar runs errands among lights, vehicles and pedestrians. An episode
//! is one errand.

mod citizens;
mod crowd;
mod drawing;
mod flatten;
mod generator;
mod ground;
mod lights;
mod looks;
mod roles;
mod scene;
mod senses;
mod sight;
mod stored;
#[cfg(test)]
mod tests;
mod track;
mod traffic;
mod walkers;

use std::sync::Arc;

use citizens::Troupe;
use crowd::Crowd;
use ground::{Cell, Ground, Surface};
use hashbrown::HashMap;
use scene::{Part, Plan};
pub use stored::{KIND, build, restore};
use traffic::Vehicle;
use walkers::{ACCIDENT, Gait, Walker};

use crate::engine::params::params;
use crate::engine::{
    AgentId, Body, Choice, Drawing, Editing, Error, Look, Metric, Metrics, Outcome, Param, Params, Plot,
    Point, Query, Result, Role, Scene, Seat, Senses, Storage, Stored, Stream, Tile, World, capabilities,
};
use crate::objects::PriorKnowledge;
use crate::questions::{
    Counter, Counters, EditedSetup, Errand, Gravity, SharedMemory, WaitingMove, Whereabouts,
};

params! {
    struct CityParams {
        /// How many vehicles there are.
        vehicles: u32 = 0, 0..=200_000;
        /// How many pedestrians there are.
        pedestrians: u32 = 0, 0..=500_000;
        /// How many citizens there are, in a scene that has objects.
        citizens: u32 = 0, 0..=100_000;
        /// Citizens' mean caution: how far they go round for a crossing. From 0.5 they wait on red.
        caution: f32 = 0.7, 0.0..=1.0;
        /// Their mean laziness, which makes short cuts tempting and steps tiresome.
        laziness: f32 = 0.3, 0.0..=1.0;
        /// The blocks along each side of a generated city. With 0 it grows with the crowd.
        blocks: u32 = 0, 0..=generator::MOST_BLOCKS;
        /// The ticks of green for the vehicles of each street.
        drive_ticks: u32 = 18, 4..=1000;
        /// The ticks of green for walkers.
        walk_ticks: u32 = 12, 4..=1000;
        /// The ticks of red for everyone, before the walkers' green. After it they are three quarters as many.
        clear_ticks: u32 = 16, 0..=1000;
    }
}

/// The last three are for a city with citizens.
const METRICS: [Metric; 9] = [
    Metric { name: "crossings", about: "streets that the avatar has crossed", plot: Plot::No },
    Metric {
        name: "crossed_on_red",
        about: "crossings that it has entered on red",
        plot: Plot::Against("crossings"),
    },
    Metric { name: "accidents", about: "times that it has been knocked down", plot: Plot::Alone },
    Metric { name: "errands", about: "errands that it has finished", plot: Plot::No },
    Metric { name: "others_hurt", about: "times that a pedestrian has been knocked down", plot: Plot::No },
    Metric {
        name: "longest_wait",
        about: "the most ticks for which any vehicle has stood still",
        plot: Plot::No,
    },
    citizens::METRICS[0],
    citizens::METRICS[1],
    citizens::METRICS[2],
];

const BRUSHES: [&str; 2] = ["low wall", "high wall"];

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
    /// The avatar is the first.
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
    cone: Arc<[sight::Line]>,
    plan: Arc<Plan>,
    ground: Arc<Ground>,
    /// What the lights go by.
    clock: u64,
    walkers: Vec<Walker>,
    vehicles: Vec<Vehicle>,
    troupe: Troupe,
    record: Record,
    crowd: Crowd,
    /// The vehicle that holds each tile. It is only ever looked up, so its order decides nothing.
    claims: HashMap<Tile, usize>,
}

/// Someone on foot, as they were when an episode ended.
enum Former {
    Walker(track::Track),
    Citizen(usize, citizens::Citizen),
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
            cone: sight::cone().into(),
            crowd: Crowd::new(plan.size.0.into(), plan.size.1.into()),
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

    fn last_senses(&self, former: Former) -> Senses {
        let mut senses = Senses::default();
        match former {
            Former::Walker(track) => {
                self.sense_on_foot(&track, &mut senses);
                senses.place = self.roles[0].locates.then(|| track.position());
            }
            Former::Citizen(index, citizen) => {
                self.sense_as_citizen(index, &citizen, &mut senses);
                senses.place = Some(citizen.at);
            }
        }
        senses
    }

    fn index_crowd(&mut self) {
        let citizens = self.troupe.citizens.iter().map(|citizen| citizen.at.tile());
        self.crowd.count(self.walkers.iter().map(|walker| walker.track.on()).chain(citizens));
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

impl City {
    fn counters(&self) -> Vec<Counter> {
        let record = &self.record;
        vec![
            Gravity::Milestone.counter(record.accidents, "The avatar is knocked down."),
            Gravity::Notable.counter(record.crossed_on_red, "The avatar enters a crossing on red."),
            Gravity::Routine.counter(record.crossings, "The avatar has crossed a street."),
            Gravity::Notable.counter(record.errands, "The avatar finishes an errand."),
            Gravity::Routine.counter(record.others_hurt, "A pedestrian is knocked down."),
        ]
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
        let others = numbered(1, self.vehicles.len()).chain(numbered(2, self.walkers.len() - 1));
        let others = others.chain(numbered(3, self.troupe.citizens.len()));
        let single = |role: usize| self.roles.get(role).map(|it| Body { name: it.name.clone(), role });
        single(0).into_iter().chain(others).chain(single(4)).collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        match self.who(agent) {
            Who::Walker(index) => self.sense_on_foot(&self.walkers[index].track, senses),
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
        // Episodes here end at different moments within a tick, and each restart draws from the stream then.
        // So the city reports the last senses itself, from the bodies as they were when they ended.
        let mut ended = Vec::new();
        for (agent, seat) in seats.iter_mut().enumerate() {
            let choice = seat.action.choice.index();
            match self.who(AgentId(agent)) {
                Who::Walker(index) => {
                    seat.outcome = self.walk(index, Gait::of(choice));
                    if seat.outcome.done {
                        ended.push((agent, Former::Walker(self.walkers[index].track.clone())));
                        self.walkers[index].take_errand(&self.ground, stream);
                    }
                }
                Who::Vehicle(index) => self.drive(index, choice == 0, stream),
                Who::Citizen(index) => seat.outcome = self.live(index, &seat.action),
                Who::Director => self.direct(&seat.action),
            }
        }
        for agent in 0..seats.len() {
            let who = self.who(AgentId(agent));
            let at = self.position(AgentId(agent));
            let Some(vehicle) =
                matches!(who, Who::Walker(_) | Who::Citizen(_)).then(|| self.collision(at)).flatten()
            else {
                continue;
            };
            ended.extend(match who {
                Who::Walker(index) => Some((agent, Former::Walker(self.walkers[index].track.clone()))),
                Who::Citizen(index) => {
                    Some((agent, Former::Citizen(index, self.troupe.citizens[index].clone())))
                }
                Who::Vehicle(_) | Who::Director => None,
            });
            self.knock_down(who, stream);
            [agent, vehicle + 1].into_iter().for_each(|it| seats[it].outcome = Outcome::ending(ACCIDENT));
        }
        self.clock += 1;
        self.index_crowd();
        self.count_bumps();
        for (agent, former) in ended {
            seats[agent].ended_on = Some(Box::new(self.last_senses(former)));
        }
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
            + 500 * self.troupe.citizens.len()
            + (size_of::<Walker>() + 80) * (self.walkers.len() + self.vehicles.len())
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|EditedSetup| Some(stored::edited_setup(self)));
        query.answer(|Counters| Some(self.counters()));
        query.answer(|&Whereabouts { agent, sense }| self.whereabouts(agent, sense));
        query.answer(|WaitingMove(agent)| self.waiting_move(*agent));
        query.answer(|SharedMemory| self.shared());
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

impl Metrics for City {
    fn metrics(&self) -> &[Metric] {
        &METRICS[..if self.troupe.citizens.is_empty() { 6 } else { 9 }]
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let Record { crossings, crossed_on_red, accidents, errands, others_hurt, longest_wait } = self.record;
        let values = [crossings, crossed_on_red, accidents, errands, others_hurt, longest_wait.into()];
        METRICS
            .iter()
            .zip(values)
            .find(|(metric, _)| metric.name == name)
            .map(|(_, value)| value as f64)
            .or_else(|| self.troupe.metric(name))
    }
}

impl Editing for City {
    fn obey(&mut self, query: &mut Query<'_>) {
        query.answer(|Errand { agent, action }| Some(self.request(*agent, action)));
    }

    fn brushes(&self) -> &[&str] {
        &BRUSHES
    }

    fn paint(&mut self, tile: Tile, brush: &str) -> Result<()> {
        let height = if brush == BRUSHES[0] { 0.8 } else { 3.0 };
        let is_in_use = |walker: &Walker| [walker.track.from, walker.track.next()].contains(&tile);
        Error::unless(self.ground.cells.contains(tile), format_args!("{tile} is outside the city"))?;
        Error::unless(!self.walkers.iter().any(is_in_use), format_args!("someone is at {tile}"))?;
        let wall = Part::Wall { at: (tile.x as u16, tile.y as u16), size: (1, 1), height };
        let mut plan = Plan::clone(&self.plan);
        match plan.parts.iter().rposition(|part| *part == wall) {
            Some(index) => drop(plan.parts.remove(index)),
            None => plan.parts.push(wall),
        }
        self.ground = Arc::new(flatten::flatten(&plan).map_err(|fault| fault.1)?);
        self.plan = Arc::new(plan);
        let is_affected = |walker: &&mut Walker| walker.track.ahead().any(|(ahead, _)| ahead == tile);
        self.walkers.iter_mut().filter(is_affected).for_each(|walker| walker.plan(&self.ground));
        Ok(())
    }

    fn place(&mut self, agent: AgentId, at: Point) -> Result<()> {
        let is_solid = matches!(self.ground.at(at.tile()).surface, Surface::Wall | Surface::Building);
        Error::unless(!is_solid, format_args!("no one can stand at {}", at.tile()))?;
        match self.who(agent) {
            Who::Walker(index) => self.walkers[index].put(at.tile(), &self.ground),
            Who::Citizen(index) => self.troupe.citizens[index].put(at.tile()),
            Who::Vehicle(_) | Who::Director => return Err(Error::new("only someone on foot can be moved")),
        }
        self.index_crowd();
        Ok(())
    }
}

impl Params for City {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is_fixed =
            ["vehicles", "pedestrians", "citizens", "caution", "laziness", "blocks"].contains(&name);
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

    fn request(&mut self, agent: AgentId, action: &str) -> Result<()> {
        let Who::Citizen(index) = self.who(agent) else {
            return Err(Error::new("only a citizen takes requests"));
        };
        self.knowledge.objects.affordance(action).map(|affordance| self.troupe.ask(index, Some(affordance)))
    }
}
