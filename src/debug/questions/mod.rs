//! "Why not?" and "what if?", answered by having a copy of the mind decide again.

mod overview;
mod what_if;
mod why_not;

pub use overview::{AgentRow, overview};
pub use what_if::{Change, Comparison, Outlook};

use crate::engine::{AgentId, Choice, Error, Mode, Result, Simulation};

pub enum Reply {
    Text { title: String, paragraphs: Vec<String> },
    Compared(Box<Comparison>),
    Agents(Vec<AgentRow>),
}

/// The decision on screen: the state that it was made in, by whom, and in which mode.
pub struct Subject<'a> {
    pub sim: &'a Simulation,
    pub agent: AgentId,
    pub mode: Mode,
    /// What a driver did instead.
    pub overruled_by: Option<Choice>,
    /// What the body made of the choice.
    pub execution: Option<String>,
}

/// A mind behind a recording cannot be copied, so it cannot decide on anything but what happens.
pub fn refuse_recorded(sim: &Simulation, agent: AgentId) -> Result<()> {
    Error::unless(
        !sim.mind(agent).is_recorded(),
        format_args!("`{}` is recorded, so it cannot be asked what it would do", sim.group(agent).name),
    )
}
