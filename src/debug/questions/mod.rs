//! "Why not?" and "what if?", answered by having a copy of the mind decide again.

mod overview;
mod what_if;
mod why_not;

pub use overview::{AgentRow, overview};
pub use what_if::{Change, Comparison, Outlook};

use crate::engine::{AgentId, Choice, Error, Group, Mode, Offers, Result, Simulation};
use crate::questions::{CanBeCopied, Detached};

pub enum Reply {
    Text {
        title: String,
        paragraphs: Vec<String>,
    },
    /// Lines from an outside program, which keep their layout.
    Printed {
        title: String,
        lines: Vec<String>,
    },
    Compared(Box<Comparison>),
    Agents(Vec<AgentRow>),
    Offers(Offers),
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

impl Subject<'_> {
    /// A copy of the run whose recorded minds are copies too, so that it can go on without them.
    fn detached(&self) -> Result<Simulation> {
        let refusal = |what: &str| {
            Error::new(format!("{what} is recorded and has no copy, so no other future can be played"))
        };
        Error::unless(!self.sim.world().is_recorded(), refusal("the world"))?;
        let mut sim = self.sim.clone();
        sim.set_subject(self.agent);
        for group in self.sim.groups().iter().filter(|group| group.mind.is_recorded()) {
            let mind = group.mind.ask(&Detached).and_then(Result::ok).ok_or_else(|| refusal(&group.name))?;
            sim.install(vec![Group { mind, ..group.clone() }]);
        }
        Ok(sim)
    }
}

/// A mind behind a recording that cannot be copied cannot decide on anything but what happens.
pub fn refuse_recorded(sim: &Simulation, agent: AgentId) -> Result<()> {
    Error::unless(
        !sim.mind(agent).is_recorded() || sim.mind(agent).ask(&CanBeCopied) == Some(true),
        format_args!(
            "`{}` is recorded and has no copy, so it cannot be asked what it would do",
            sim.group(agent).name
        ),
    )
}
