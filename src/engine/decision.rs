//! Decisions: imposed by a driver, read back after a tick, or only imagined.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{
    Action, AgentId, By, Choice, Mode, Outcome, Point, Reading, Reasons, Role, Senses, SightingId, Why,
};

/// A driver's action, which overrules a mind for one tick.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Move {
    pub agent: AgentId,
    pub action: Action,
    pub by: By,
    /// Whether the mind may learn from it.
    pub teaches: bool,
    /// What a program said of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reasons: Option<Arc<Reasons>>,
}

impl Move {
    /// One that teaches, and gives no reasons.
    pub fn new(agent: AgentId, action: Action, by: By) -> Self {
        Self { agent, action, by, teaches: true, reasons: None }
    }
}

/// One agent's decision on the last tick: the senses before the action, and the outcome after.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Decision<'a> {
    /// The tick on which it was made, counted from 0.
    pub tick: u64,
    /// The agent's episode, counted from 0.
    pub episode: u64,
    /// The agent's name.
    pub agent: &'a str,
    /// The agent's role.
    pub role: &'a Role,
    /// Who decided.
    pub by: By,
    /// Whether the mind was exploring, and whether it was learning.
    pub mode: Mode,
    /// Where the agent was.
    pub position: Point,
    /// What it perceived.
    pub senses: &'a Senses,
    /// What it did.
    pub action: &'a Action,
    /// What the mind would have done, where a driver decided.
    pub proposed: Option<Choice>,
    /// What came of it.
    pub outcome: Outcome,
    /// What it perceived afterwards, if that ended its episode.
    pub last_senses: Option<&'a Senses>,
    /// The explanation, if one was asked for.
    pub why: Option<&'a Why>,
}

impl<'a> Decision<'a> {
    /// The name of the choice that was made.
    pub fn action_name(&self) -> &'a str {
        &self.role.action(self.action.choice).name
    }

    /// The reading of the named sense, if the role has it.
    pub fn sense(&self, name: &str) -> Option<Reading> {
        self.senses.readings.get(self.role.sense(name).ok()?).copied()
    }
}

/// A decision and its explanation, apart from any run.
#[derive(Clone, Debug)]
pub struct Thought {
    pub senses: Senses,
    pub choice: Choice,
    pub controls: Vec<f32>,
    pub target: Option<SightingId>,
    pub why: Why,
}
