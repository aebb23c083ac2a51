//! Having a mind decide or learn outside a tick, while the world and the clock stand still.

use super::Simulation;
use crate::engine::{Action, AgentId, By, Choice, Depth, Mode, Outcome, Result, Seat, Senses, Thought, Why};

impl Simulation {
    /// Has a copy of the agent's mind decide on the given senses, with the random numbers that the
    /// real one will draw next.
    pub fn decide_on_copy(&self, agent: AgentId, senses: Senses, mode: Mode, depth: Depth) -> Thought {
        let why = Some(Box::default());
        let mut seat = Seat { mode, depth, why, is_hypothetical: true, ..self.spare_seat(agent, senses) };
        self.group(agent).mind.clone().decide(&mut seat);
        let choice =
            if seat.action.has_choices_of(self.role(agent)) { seat.action.choice } else { Choice::default() };
        Thought {
            senses: seat.senses,
            choice,
            controls: seat.action.controls,
            target: seat.action.target,
            why: *seat.why.unwrap_or_default(),
        }
    }

    /// The same, for just one probe of the decision.
    pub fn probe_on_copy(&self, agent: AgentId, senses: Senses, mode: Mode, name: &str) -> Option<f64> {
        let mut seat = Seat { mode, is_hypothetical: true, ..self.spare_seat(agent, senses) };
        let mut mind = self.group(agent).mind.clone();
        mind.decide(&mut seat);
        mind.probe(seat.member, name)
    }

    /// A seat like the agent's own, with the same random numbers to come.
    fn spare_seat(&self, agent: AgentId, senses: Senses) -> Seat {
        let real = &self.seats[agent.0];
        Seat { member: real.member, senses, ..Seat::new(real.stream.clone()) }
    }

    /// Has the agent's mind itself decide on senses from elsewhere, without learning. The world and the
    /// clock stand still.
    pub fn consult(&mut self, agent: AgentId, senses: Senses) -> (Action, Why) {
        let mut seat =
            Seat { why: Some(Box::default()), mode: Mode::Frozen, ..self.spare_seat(agent, senses) };
        self.mind_mut(agent).decide(&mut seat);
        self.seats[agent.0].stream = seat.stream;
        (seat.action, *seat.why.unwrap_or_default())
    }

    /// Shows the agent's mind a recorded decision, as if a driver had just made it. The world and
    /// the clock stand still. If the run is frozen the mind learns nothing, and says what it would have done.
    pub fn rehearse(
        &mut self,
        agent: AgentId,
        senses: Senses,
        action: Action,
        outcome: Outcome,
    ) -> Result<Option<Box<Why>>> {
        self.agents[agent.0].note_movement(By::Driver, senses.place, outcome);
        let mut seat = self.spare_seat(agent, senses);
        if self.frozen {
            seat.mode = Mode::Frozen;
            seat.why = Some(Box::default());
        }
        self.mind_mut(agent).decide(&mut seat);
        seat.action = action;
        seat.by = By::Driver;
        seat.outcome = outcome;
        self.mind_mut(agent).learn(&mut seat);
        self.seats[agent.0].stream = seat.stream;
        seat.failure.map_or(Ok(seat.why), |failure| Err(*failure))
    }

    /// Tells the agent's mind that a demonstration is over.
    pub fn review(&mut self, agent: AgentId) {
        self.mind_mut(agent).review();
    }

    /// Tells the agent's mind that its next decision does not follow from its last.
    pub fn interrupt(&mut self, agent: AgentId) {
        if let Some(likeness) = &mut self.agents[agent.0].likeness {
            likeness.break_off();
        }
        let member = self.seats[agent.0].member;
        self.mind_mut(agent).interrupt(member);
    }
}
