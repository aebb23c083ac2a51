//! Changes that a person makes between ticks. They are values, so that they can be replayed.

use serde::{Deserialize, Serialize};

use super::{AgentId, RuleEdit, RuleId, Tile};

/// A change to a simulation that needs no catalog.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// `key` is `world.X`, `mind.X` (for `agent`), `ROLE.X` or `AGENT.X`.
    Set {
        agent: AgentId,
        key: String,
        value: String,
    },
    Freeze(bool),
    Paint {
        tile: Tile,
        brush: String,
    },
    Rule {
        agent: AgentId,
        rule: RuleId,
        edit: RuleEdit,
    },
    Ask {
        agent: AgentId,
        action: String,
    },
    Poke,
    /// Puts the agent back where its last demonstration began.
    Return(AgentId),
}
