//! Changing a simulation between ticks.

use std::ops::Range;

use super::{Group, Simulation};
use crate::engine::{AgentId, CANNOT_PLACE, Error, Param, Result, Stream, World};

impl Simulation {
    /// Puts the agent back where its last demonstration began, to show what it has learned.
    pub fn return_to_demonstration(&mut self, agent: AgentId) -> Result<()> {
        let start = self.agents[agent.0].shown_from;
        let start = start.ok_or_else(|| Error::new("nothing has been shown yet; take over first"))?;
        self.world.as_editing_mut().ok_or_else(|| Error::new(CANNOT_PLACE))?.place(agent, start)?;
        self.interrupt(agent);
        self.agents[agent.0].pause_exploration();
        self.agents[agent.0].driven = false;
        Ok(())
    }

    /// Edits can come from a file, so their agents are checked.
    pub fn known(&self, agent: AgentId) -> Result<AgentId> {
        if agent.0 < self.bodies.len() { Ok(agent) } else { Err(Error::new("there is no such agent")) }
    }

    /// Says that a program is going to drive the agent.
    pub fn expect_driver(&mut self, agent: AgentId) {
        self.agents[agent.0].has_driver = true;
    }

    /// Says that the agent will be driven on every tick, and that its mind reads no senses. Its decisions then
    /// have none, which spares sensing twice.
    pub fn make_mindless(&mut self, agent: AgentId) {
        self.agents[agent.0].is_mindless = true;
    }

    /// From now on, keeps the world as it is when one of the subject's episodes ends.
    pub fn keep_endings(&mut self) {
        self.keeps_endings = true;
    }

    /// Puts the world back to how the last tick left it, before the next episode began. It is then only for drawing.
    pub fn show_ending(&mut self) {
        if let Some(world) = self.ending.take() {
            self.world = world;
        }
    }

    /// Takes no more samples for the curves. Some metrics are slow to work out.
    pub fn stop_curves(&mut self) {
        self.curves.stop();
    }

    pub fn freeze(&mut self, frozen: bool) {
        self.frozen = frozen;
    }

    /// Sets `world.X`, `mind.X` (the mind of `agent`), `ROLE.X` or `AGENT.X`.
    pub fn set(&mut self, agent: AgentId, key: &str, value: &str) -> Result<()> {
        let (owner, name) = key.split_once('.').ok_or_else(|| {
            Error::unknown("parameter", key, self.keyed_params(agent).iter().map(|(key, _)| key))
        })?;
        let agents = match owner {
            "world" => return self.world.set(name, value),
            "mind" => agent.0..agent.0 + 1,
            _ => (self.agents_in(owner).or_else(|_| self.agent(owner).map(|id| id.0..id.0 + 1))).map_err(
                |_| {
                    let roles = self.world.roles().iter().map(|role| role.name.as_str());
                    let agents = self
                        .bodies
                        .iter()
                        .map(|body| body.name.as_str())
                        .filter(|a| self.agents_in(a).is_err());
                    Error::unknown("prefix", owner, ["world", "mind"].into_iter().chain(roles).chain(agents))
                },
            )?,
        };
        let (mut groups, chosen) = self.split(&agents);
        groups[chosen].iter_mut().try_for_each(|group| group.mind.set(name, value))?;
        self.groups = groups;
        Ok(())
    }

    /// The parameters of the world and of the agent's mind, by the keys that [`set`](Self::set) takes.
    pub fn keyed_params(&self, agent: AgentId) -> Vec<(String, Param)> {
        Param::keyed("world", self.world.params())
            .chain(Param::keyed("mind", self.mind(agent).params()))
            .collect()
    }

    /// Gives some agents new minds. The groups must follow on from one another.
    pub fn install(&mut self, new: Vec<Group>) {
        let (Some(first), Some(last)) = (new.first(), new.last()) else { return };
        let (mut groups, chosen) = self.split(&(first.agents.start..last.agents.end));
        groups.splice(chosen, new);
        let totals = self.totals();
        self.groups = groups;
        self.number_members();
        self.carry_totals(&totals);
    }

    /// Gives an agent the mind that it has in another run, where it must have the same body.
    pub fn transplant(&mut self, agent: AgentId, from: &Self) {
        let group = from.group(agent);
        let first_member = group.first_member + agent.0 - group.agents.start;
        self.install(vec![Group { agents: agent.0..agent.0 + 1, first_member, ..group.clone() }]);
        self.interrupt(agent);
    }

    /// Takes over the minds of a run that has the same agents, each at the start of its next episode.
    pub fn adopt_minds(&mut self, old: &Self) {
        self.install(old.groups.clone());
        self.set_subject(old.subject);
        self.frozen = old.frozen;
        for agent in self.agents() {
            let is_under_way = old.decision(agent).is_some_and(|made| !made.outcome.done);
            self.agents[agent.0].episode = old.episode(agent) + u64::from(is_under_way);
            self.interrupt(agent);
        }
    }

    /// A copy of the groups, cut so that `agents` have theirs to themselves, and where those lie.
    fn split(&self, agents: &Range<usize>) -> (Vec<Group>, Range<usize>) {
        let mut groups = self.groups.clone();
        let mut cut = |at: usize| {
            let index = groups.partition_point(|group| group.agents.end <= at);
            let Some(head) = groups.get_mut(index).filter(|group| group.agents.start < at) else {
                return index;
            };
            let first_member = head.first_member + at - head.agents.start;
            let tail = Group { agents: at..head.agents.end, first_member, ..head.clone() };
            head.agents.end = at;
            groups.insert(index + 1, tail);
            index + 1
        };
        let chosen = cut(agents.start)..cut(agents.end);
        (groups, chosen)
    }

    /// A run that has not begun, with another world of the same agents. `stream` is what building that has left.
    pub fn in_another(&self, world: Box<dyn World>, stream: Stream, seed: u64) -> Self {
        let mut sim = Self { world, ..self.clone() };
        sim.reseed(seed);
        sim.stream = stream;
        sim
    }

    /// Starts every random stream afresh from another seed.
    pub fn reseed(&mut self, seed: u64) {
        self.seed = seed;
        self.stream = Self::world_stream(seed);
        for (agent, seat) in self.seats.iter_mut().enumerate() {
            seat.stream = Self::agent_stream(seed, agent);
        }
    }
}
