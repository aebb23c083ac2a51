//! Changes that a person makes between ticks. They are values, so that they can be replayed.

use serde::{Deserialize, Serialize};

use crate::engine::{
    AgentId, Error, NOTHING_OFFERED, NOTHING_TO_PAINT, Query, Result, RuleEdit, RuleId, Simulation, Tile,
};
use crate::questions::{Errand, Presence};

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
    /// Keeps one of the rules that the agent's mind offers, given by its position.
    Adopt {
        agent: AgentId,
        offer: usize,
    },
    Ask {
        agent: AgentId,
        action: String,
    },
    Poke,
    /// Puts the agent back where its last demonstration began.
    Return(AgentId),
    /// Brings a player's avatar into the world, or takes it out.
    Presence {
        agent: AgentId,
        is_present: bool,
    },
}

impl Edit {
    /// Makes the change, or none if it fails. An edit can come from a file, so its agent is checked.
    pub fn apply(&self, sim: &mut Simulation) -> Result<()> {
        match self {
            Self::Set { agent, key, value } => sim.set(sim.known(*agent)?, key, value)?,
            Self::Freeze(frozen) => sim.freeze(*frozen),
            Self::Paint { tile, brush } => {
                sim.world_mut()
                    .as_editing_mut()
                    .ok_or_else(|| Error::new(NOTHING_TO_PAINT))?
                    .paint(*tile, brush)?;
            }
            Self::Rule { agent, rule, edit } => {
                let rules = sim.mind_mut(sim.known(*agent)?).as_rules_mut();
                rules.ok_or_else(|| Error::new("this mind has no rules"))?.edit_rule(*rule, *edit)?;
            }
            Self::Adopt { agent, offer } => {
                let rules = sim.mind_mut(sim.known(*agent)?).as_rules_mut();
                rules.ok_or_else(|| Error::new(NOTHING_OFFERED))?.adopt(*offer)?;
            }
            Self::Ask { agent, action } => {
                let errand = Errand { agent: sim.known(*agent)?, action: action.clone() };
                let world = sim.world_mut().as_editing_mut();
                let done = world.and_then(|world| Query::put(&errand, |query| world.obey(query)));
                done.ok_or_else(|| {
                    Error::new("no one in this world takes requests; the citizens of `city` do")
                })??;
            }
            Self::Poke => {
                let world = sim.world_mut().as_editing_mut().filter(|world| world.poking().is_some());
                world.ok_or_else(|| Error::new("this world has nothing to send in"))?.poke();
            }
            &Self::Presence { agent, is_present } => {
                let presence = Presence { agent: sim.known(agent)?, is_present };
                let world = sim.world_mut().as_editing_mut();
                let done = world.and_then(|world| Query::put(&presence, |query| world.obey(query)));
                done.ok_or_else(|| Error::new("this world has no avatars for players"))??;
            }
            Self::Return(agent) => sim.return_to_demonstration(sim.known(*agent)?)?,
        }
        Ok(())
    }
}
