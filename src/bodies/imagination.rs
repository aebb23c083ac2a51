//! Imaginary worlds. A role may offer one, built by a plain function of the agent's senses, which
//! therefore cannot reach the real world. The mind supplies the minds that it believes others have.

use crate::engine::{AgentId, Mode, Role, Seat, Senses, SightingId, Stream, World};

/// A role's offer of an imaginary world.
#[derive(Clone, Copy, Debug)]
pub struct Imagination {
    /// Gives nothing if too little is in sight to imagine from.
    pub build: fn(&Senses, &mut Stream) -> Option<Scratch>,
    /// The role of the others in it.
    pub others: fn() -> Role,
}

impl Imagination {
    pub fn of(role: &Role) -> Option<Self> {
        role.extensions.get().copied()
    }
}

/// The address of a function says nothing, and roles that differ are told apart by their senses.
impl PartialEq for Imagination {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}

/// A world as an agent perceives it, in the map's coordinates. That agent is the first in it.
#[derive(Clone)]
pub struct Scratch {
    pub world: Box<dyn World>,
    /// The agents that need a mind, which follow one another from here. The rest take their first action.
    pub first_other: usize,
    /// The sighting that each of those stands for.
    pub others: Vec<SightingId>,
    /// Whether the agent has a task that it could finish here. Its outcome is then `done` when it has.
    pub can_finish: bool,
}

impl Scratch {
    /// A seat for each agent, with the others numbered from 0.
    pub fn seats(&self, stream: &Stream) -> Vec<Seat> {
        let seat = |agent: usize| Seat {
            member: agent.saturating_sub(self.first_other),
            mode: Mode::Frozen,
            has_decided: false,
            ..Seat::new(stream.clone())
        };
        (0..self.first_other + self.others.len()).map(seat).collect()
    }

    pub fn perceive(&self, seats: &mut [Seat]) {
        for (agent, seat) in seats.iter_mut().enumerate() {
            seat.senses.clear();
            self.world.sense(AgentId(agent), &mut seat.senses);
        }
    }
}
