//! A world, the minds that live in it, and the tick loop that joins them.

mod editing;
mod likeness;
mod state;
mod stint;
#[cfg(test)]
mod tests;
mod tick;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use likeness::Likeness;
use serde::{Deserialize, Serialize};
pub use state::State;
use stint::Stint;
pub use tick::Explain;

use super::{
    Body, By, Choice, Curves, Decision, Error, Metric, Mind, Mode, Plot, Point, Result, Role, Seat, Senses,
    Stream, Why, World,
};

const OPTIMAL_RULES: Metric =
    Metric { name: "optimal_rules", about: "share of the optimal rule set found so far", plot: Plot::Alone };

/// An agent's position in its world's list of bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AgentId(pub usize);

/// One mind and the neighbouring agents that it serves.
#[derive(Clone)]
pub struct Group {
    /// The name by which the mind was asked for.
    pub name: Arc<str>,
    pub agents: Range<usize>,
    /// The mind's own number for the first of `agents`. It is above 0 once a group has been split.
    pub first_member: usize,
    pub mind: Box<dyn Mind>,
}

/// What the engine keeps about an agent, out of its mind's sight.
#[derive(Clone, Debug, Default)]
struct Agent {
    episode: u64,
    /// It does not explore before this episode, so that a driver sees what it learned.
    shows_until: u64,
    /// Where its last demonstration began.
    shown_from: Option<Point>,
    /// Whether a driver made its last decision.
    driven: bool,
    decided_at: Point,
    proposed: Option<Choice>,
}

/// The whole state of a run.
#[derive(Clone)]
pub struct Simulation {
    world: Box<dyn World>,
    bodies: Arc<[Body]>,
    /// In the order of their agents, each of whom is in exactly one.
    groups: Vec<Group>,
    agents: Vec<Agent>,
    seats: Vec<Seat>,
    stream: Stream,
    seed: u64,
    tick: u64,
    frozen: bool,
    focus: AgentId,
    curves: Curves,
    /// Where the focus agent made its latest decisions in one episode, oldest first.
    trail: VecDeque<Point>,
    /// What the focus agent has done since a driver let go of it.
    stint: Option<Stint>,
    /// Present once a driver has driven the focus agent, if its role knows where it is.
    likeness: Option<Box<Likeness>>,
}

impl Simulation {
    /// The stream that a world is built with, and goes on to use.
    pub fn world_stream(seed: u64) -> Stream {
        Stream::new(seed, 0)
    }

    fn agent_stream(seed: u64, agent: usize) -> Stream {
        Stream::new(seed, agent as u64 + 1)
    }

    /// A run at tick 0. The groups must cover the world's agents, in order.
    pub fn new(world: Box<dyn World>, groups: Vec<Group>, stream: Stream, seed: u64) -> Result<Self> {
        let bodies: Arc<[Body]> = world.bodies().into();
        let covered = groups.iter().try_fold(0, |next, g| (g.agents.start == next).then_some(g.agents.end));
        if covered != Some(bodies.len()) || groups.iter().any(|group| group.agents.is_empty()) {
            return Err(Error::new("the minds do not match the world's agents"));
        }
        let mut sim = Self {
            agents: vec![Agent::default(); bodies.len()],
            seats: (0..bodies.len()).map(|agent| Seat::new(Self::agent_stream(seed, agent))).collect(),
            world,
            bodies,
            groups,
            stream,
            seed,
            tick: 0,
            frozen: false,
            focus: AgentId(0),
            curves: Curves::default(),
            trail: VecDeque::new(),
            stint: None,
            likeness: None,
        };
        sim.number_members();
        Ok(sim)
    }

    fn number_members(&mut self) {
        for group in &self.groups {
            for (seat, member) in self.seats[group.agents.clone()].iter_mut().zip(group.first_member..) {
                seat.member = member;
            }
        }
    }

    pub fn world(&self) -> &dyn World {
        self.world.as_ref()
    }

    /// The number of ticks done.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn is_frozen(&self) -> bool {
        self.frozen
    }

    pub fn focus(&self) -> AgentId {
        self.focus
    }

    /// Changes whose trail and metrics are kept. The run itself is not affected.
    pub fn set_focus(&mut self, agent: AgentId) {
        if agent != self.focus {
            self.focus = agent;
            self.trail.clear();
            (self.stint, self.likeness) = (None, None);
        }
    }

    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    pub fn agents(&self) -> impl Iterator<Item = AgentId> + use<> {
        (0..self.bodies.len()).map(AgentId)
    }

    pub fn agent(&self, name: &str) -> Result<AgentId> {
        let names = || self.bodies.iter().map(|body| body.name.as_str());
        let index = names().position(|known| known == name);
        index.map(AgentId).ok_or_else(|| Error::unknown("agent", name, names()))
    }

    /// The agents of the named role.
    pub fn agents_in(&self, role: &str) -> Result<Range<usize>> {
        let names = || self.world.roles().iter().map(|role| role.name.as_str());
        let index =
            names().position(|known| known == role).ok_or_else(|| Error::unknown("role", role, names()))?;
        Ok(Body::in_role(&self.bodies, index))
    }

    pub fn name(&self, agent: AgentId) -> &str {
        &self.bodies[agent.0].name
    }

    pub fn role(&self, agent: AgentId) -> &Role {
        &self.world.roles()[self.bodies[agent.0].role]
    }

    fn group_index(&self, agent: AgentId) -> usize {
        self.groups.partition_point(|group| group.agents.end <= agent.0)
    }

    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    pub fn group(&self, agent: AgentId) -> &Group {
        &self.groups[self.group_index(agent)]
    }

    pub fn mind(&self, agent: AgentId) -> &dyn Mind {
        self.group(agent).mind.as_ref()
    }

    /// The number of episodes that the agent has finished.
    pub fn episode(&self, agent: AgentId) -> u64 {
        self.agents[agent.0].episode
    }

    /// How the agent's mind will behave on its next decision, if no one drives.
    pub fn mode(&self, agent: AgentId) -> Mode {
        self.agents[agent.0].mode(self.mind(agent), self.frozen)
    }

    /// Where the agent's last demonstration began, while it is still showing what it learned.
    pub fn showing_from(&self, agent: AgentId) -> Option<Point> {
        let agent = &self.agents[agent.0];
        agent.shown_from.filter(|_| agent.episode < agent.shows_until)
    }

    /// What the agent perceives now.
    pub fn senses(&self, agent: AgentId) -> Senses {
        let mut senses = Senses::default();
        self.world.sense(agent, &mut senses);
        senses.place = self.role(agent).locates.then(|| self.world.position(agent));
        senses
    }

    /// What the agent's mind would choose on these senses when not exploring.
    pub fn prefers(&self, agent: AgentId, senses: &Senses) -> Option<Choice> {
        self.mind(agent).prefers(self.seats[agent.0].member, senses)
    }

    /// A number from the agent's last decision.
    pub fn probe(&self, agent: AgentId, name: &str) -> Option<f64> {
        self.mind(agent).probe(self.seats[agent.0].member, name)
    }

    /// The agent's decision on the last tick, if it made one.
    #[inline]
    pub fn decision(&self, id: AgentId) -> Option<Decision<'_>> {
        let (agent, seat) = (&self.agents[id.0], &self.seats[id.0]);
        seat.due.then(|| Decision {
            tick: self.tick - 1,
            episode: agent.episode - u64::from(seat.outcome.done),
            agent: self.name(id),
            role: self.role(id),
            by: seat.by,
            mode: seat.mode,
            position: agent.decided_at,
            senses: &seat.senses,
            action: &seat.action,
            proposed: agent.proposed.filter(|_| seat.by != By::Mind),
            outcome: seat.outcome,
            why: seat.why.as_deref(),
        })
    }

    /// Takes the explanation of the agent's last decision, if there is one.
    pub fn take_why(&mut self, agent: AgentId) -> Option<Why> {
        self.seats[agent.0].why.take().map(|why| *why)
    }

    /// The world's metrics, then those of the focus agent's mind.
    pub fn metrics(&self) -> Vec<Metric> {
        let mind = self.mind(self.focus);
        let ideal =
            self.world.ideal_rules().first().and_then(|rule| mind.holds(rule)).map(|_| &OPTIMAL_RULES);
        let likeness = self.likeness.as_ref().map(|_| &likeness::DISTANCE);
        self.world.metrics().iter().chain(ideal).chain(mind.metrics()).chain(likeness).copied().collect()
    }

    pub fn metric(&self, name: &str) -> Option<f64> {
        let mind = self.mind(self.focus);
        if name == OPTIMAL_RULES.name {
            let ideal = self.world.ideal_rules();
            let found = ideal.iter().map(|rule| mind.holds(rule).map(u32::from)).sum::<Option<u32>>()?;
            return (!ideal.is_empty()).then(|| f64::from(found) / ideal.len() as f64);
        }
        if name == likeness::DISTANCE.name {
            return self.likeness.as_ref()?.distance();
        }
        self.world.metric(name).or_else(|| mind.metric(name))
    }

    pub fn curves(&self) -> &Curves {
        &self.curves
    }

    pub fn trail(&self) -> &VecDeque<Point> {
        &self.trail
    }

    /// About how much memory a clone takes, apart from what the world shares.
    pub fn bytes(&self) -> usize {
        let senses = |senses: &Senses| {
            size_of_val(&*senses.readings) + size_of_val(&*senses.sightings) + size_of_val(&*senses.tiles)
        };
        let seats: usize =
            self.seats.iter().map(|seat| size_of::<(Seat, Agent)>() + senses(&seat.senses)).sum();
        let minds: usize = self.groups.iter().map(|group| size_of::<Group>() + group.mind.bytes()).sum();
        let curves_and_trail = 4096;
        size_of::<Self>() + self.world.bytes() + seats + minds + curves_and_trail
    }
}

impl Agent {
    #[inline]
    fn mode(&self, mind: &dyn Mind, frozen: bool) -> Mode {
        match frozen {
            true => Mode::Frozen,
            false if self.episode >= self.shows_until && mind.explores(self.episode) => Mode::Explore,
            false => Mode::Exploit,
        }
    }

    /// Keeps it from exploring until the end of the next episode.
    fn show_off(&mut self) {
        self.shows_until = self.episode + 2;
    }
}
