//! The engine's own share of a save, and the hash by which two states are compared.

use serde::{Deserialize, Serialize};

use super::{Agent, Group, Likeness, Simulation};
use crate::engine::{Curves, Digest, Error, MAX_COUNT, Point, Result, Stream, World};

/// What a simulation holds besides its world and minds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    pub seed: u64,
    pub tick: u64,
    pub focus: String,
    pub stream: Stream,
    pub agents: Vec<AgentState>,
    pub curves: Curves,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub likeness: Option<Box<Likeness>>,
}

/// What a simulation holds about one agent.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AgentState {
    pub episode: u64,
    pub stream: Stream,
    pub shows_until: u64,
    pub shown_from: Option<Point>,
    pub driven: bool,
}

impl Simulation {
    pub fn state(&self) -> State {
        let agents = self.agents.iter().zip(&self.seats).map(|(agent, seat)| AgentState {
            episode: agent.episode,
            stream: seat.stream.clone(),
            shows_until: agent.shows_until,
            shown_from: agent.shown_from,
            driven: agent.driven,
        });
        State {
            seed: self.seed,
            tick: self.tick,
            focus: self.name(self.focus).to_owned(),
            stream: self.stream.clone(),
            agents: agents.collect(),
            curves: self.curves.clone(),
            likeness: self.likeness.clone(),
        }
    }

    pub fn restore(world: Box<dyn World>, groups: Vec<Group>, state: State) -> Result<Self> {
        let mut sim = Self::new(world, groups, state.stream, state.seed)?;
        if state.agents.len() != sim.agents.len() {
            return Err(Error::new("the saved agents do not match the world's"));
        }
        if state.agents.iter().map(|agent| agent.episode).chain([state.tick]).any(|count| count > MAX_COUNT) {
            return Err(Error::new("the saved tick or episode is too large to count on from"));
        }
        for ((agent, seat), saved) in sim.agents.iter_mut().zip(&mut sim.seats).zip(state.agents) {
            let AgentState { episode, stream, shows_until, shown_from, driven } = saved;
            *agent = Agent { episode, shows_until, shown_from, driven, ..Agent::default() };
            seat.stream = stream;
        }
        (sim.tick, sim.focus, sim.curves) = (state.tick, sim.agent(&state.focus)?, state.curves);
        sim.likeness = state.likeness;
        Ok(sim)
    }

    /// A digest of the world, the minds and the random streams, comparable within one version.
    pub fn state_hash(&self) -> Result<String> {
        let State { tick, stream, agents, .. } = self.state();
        let mut digest = Digest::default();
        digest.add(&ron::to_string(&(tick, stream, agents)).map_err(Error::new)?);
        digest.add(&self.world.store()?.payload);
        for group in &self.groups {
            digest.add(&group.mind.store()?.payload);
        }
        Ok(digest.to_string())
    }
}
