//! Every agent, with what it is doing.

use std::time::{Duration, Instant};

use crate::engine::{AgentId, Depth, Simulation, without_panic};
use crate::questions::IsAbsent;

/// Keys wait while the minds are asked. In a large crowd, the rest are listed with their last action.
const PATIENCE: Duration = Duration::from_millis(500);

pub struct AgentRow {
    pub agent: AgentId,
    pub name: String,
    pub mind: String,
    pub doing: String,
}

pub fn overview(sim: &Simulation) -> Vec<AgentRow> {
    let deadline = Instant::now() + PATIENCE;
    let row = |agent: AgentId| {
        let can_ask = Instant::now() < deadline && !sim.mind(agent).is_recorded();
        let decide =
            || Ok(sim.decide_on_copy(agent, sim.senses(agent), sim.mode(agent), Depth::Decision).why.summary);
        let next =
            can_ask.then(|| without_panic(decide).ok()).flatten().filter(|summary| !summary.is_empty());
        let last = || sim.decision(agent).map(|made| format!("Last chose {}.", made.action_name()));
        AgentRow {
            agent,
            name: sim.name(agent).to_owned(),
            mind: sim.group(agent).name.to_string(),
            doing: next.or_else(last).unwrap_or_default(),
        }
    };
    sim.agents().filter(|&agent| sim.world().ask(&IsAbsent(agent)) != Some(true)).map(row).collect()
}
