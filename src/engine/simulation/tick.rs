//! The tick loop: sense, decide, let drivers overrule, act, learn.

use super::{Agent, Simulation};
use crate::engine::excerpt::lower_first;
use crate::engine::{AgentId, By, Depth, Error, Mode, Move, Outcome, Point, Result};

/// Whose decisions a tick should explain. Explaining never changes a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explain {
    Nobody,
    Agent(AgentId, Depth),
    Everybody,
}

impl Simulation {
    /// One tick, with every mind left to itself.
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.step_with(&[], Explain::Nobody)
    }

    /// One tick. Each move must fit its agent's role. After a failure, only an earlier copy can go on.
    pub fn step_with(&mut self, moves: &[Move], explain: Explain) -> Result<()> {
        if self.failure.is_none()
            && let Err(error) = self.try_tick(moves, explain)
        {
            return Err(self.fail(&error));
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Marks the tick that is under way as failed.
    pub fn fail(&mut self, cause: &Error) -> Error {
        self.seats.iter_mut().for_each(|seat| seat.has_decided = false);
        self.failure.insert(Error::new(format!("tick {} failed: {cause}", self.tick))).clone()
    }

    fn try_tick(&mut self, moves: &[Move], explain: Explain) -> Result<()> {
        self.end_demonstrations(moves);
        let is_frozen = self.frozen || self.world.is_testing();
        self.perceive(explain, is_frozen)?;
        for driven in moves {
            let seat = &mut self.seats[driven.agent.0];
            seat.mode = if driven.teaches && !is_frozen { Mode::Exploit } else { Mode::Frozen };
        }
        for group in &mut self.groups {
            group.mind.decide_all(&mut self.seats[group.agents.clone()]);
        }
        self.check_minds()?;
        moves.iter().for_each(|driven| self.overrule(driven));
        self.world.step(&mut self.seats, &mut self.stream)?;
        self.end_episodes()?;
        for group in &mut self.groups {
            group.mind.learn_all(&mut self.seats[group.agents.clone()]);
        }
        self.check_minds()?;
        self.finish_tick();
        Ok(())
    }

    /// A mind from outside may fail, or choose what its body cannot do.
    fn check_minds(&self) -> Result<()> {
        for group in &self.groups {
            let role = self.role(AgentId(group.agents.start));
            for seat in &self.seats[group.agents.clone()] {
                if let Some(failure) = &seat.failure {
                    return Err(Error::new(format!("the mind `{}`: {failure}", group.name)));
                } else if !seat.action.has_choices_of(role) {
                    return Err(Error::new(format!(
                        "the mind `{}` chose an action that `{}` lacks",
                        group.name, role.name
                    )));
                }
            }
        }
        Ok(())
    }

    /// Reads the senses that each episode has ended on, unless the world has, and then lets the next begin.
    fn end_episodes(&mut self) -> Result<()> {
        self.ended.clear();
        self.ended.extend(
            (0..).zip(&self.seats).filter(|(_, seat)| seat.outcome.done).map(|(index, _)| AgentId(index)),
        );
        for &agent in &self.ended {
            if self.seats[agent.0].ended_on.is_none() {
                let mut senses = self.spare_senses.take().unwrap_or_default();
                self.sense_into(agent, &mut senses);
                self.seats[agent.0].ended_on = Some(senses);
            }
        }
        if self.ended.is_empty() { Ok(()) } else { self.world.restart(&self.ended, &mut self.stream) }
    }

    /// Tells the minds of the agents that were driven on the last tick, and are not on this one.
    fn end_demonstrations(&mut self, moves: &[Move]) {
        for agent in self.agents().filter(|&agent| moves.iter().all(|driven| driven.agent != agent)) {
            if self.agents[agent.0].driven {
                self.review(agent);
            }
        }
    }

    fn perceive(&mut self, explain: Explain, is_frozen: bool) -> Result<()> {
        for group in &self.groups {
            let role = &self.world.roles()[self.bodies[group.agents.start].role];
            for index in group.agents.clone() {
                let id = AgentId(index);
                let agent = &mut self.agents[index];
                let seat = &mut self.seats[index];
                seat.has_decided = true;
                seat.outcome = Outcome::ONGOING;
                if seat.ended_on.is_some() {
                    self.spare_senses = seat.ended_on.take();
                }
                seat.senses.clear();
                self.world.sense(id, &mut seat.senses);
                role.check_count(&seat.senses)?;
                seat.mode = agent.mode(group.mind.as_ref(), is_frozen);
                seat.by = By::Mind;
                seat.tick = Some(self.tick);
                agent.decided_at = self.world.position(id);
                seat.senses.place = role.locates.then_some(agent.decided_at);
                (seat.why, seat.depth) = match explain {
                    Explain::Agent(wanted, depth) if wanted == id => (Some(Box::default()), depth),
                    Explain::Everybody => (Some(Box::default()), Depth::Decision),
                    _ => (None, Depth::Decision),
                };
            }
        }
        Ok(())
    }

    fn overrule(&mut self, driven: &Move) {
        let agent = &mut self.agents[driven.agent.0];
        let seat = &mut self.seats[driven.agent.0];
        agent.proposed = Some(seat.action.choice);
        if !agent.driven {
            agent.shown_from = Some(agent.decided_at);
        }
        agent.pause_exploration();
        seat.action.clone_from(&driven.action);
        seat.by = driven.by;
        if let Some(why) = &mut seat.why {
            let role = &self.world.roles()[self.bodies[driven.agent.0].role];
            let who = if driven.by == By::Human { "You" } else { "The driver" };
            let chosen = &role.action(driven.action.choice).in_words;
            why.summary = format!("{who} chose {chosen}. By itself it {}", lower_first(&why.summary));
        }
    }

    fn finish_tick(&mut self) {
        self.tick += 1;
        for (agent, seat) in self.agents.iter_mut().zip(&self.seats) {
            agent.episode += u64::from(seat.outcome.done);
            agent.driven = seat.by != By::Mind;
            agent.note_movement(seat.by, seat.senses.place, seat.outcome);
        }
        if self.curves.is_due(self.tick) {
            self.curves.push(self.sample());
        }
    }
}

impl Agent {
    #[inline]
    pub(super) fn note_movement(&mut self, by: By, place: Option<Point>, outcome: Outcome) {
        if let Some(at) = place.filter(|_| by != By::Mind || self.likeness.is_some()) {
            self.likeness.get_or_insert_default().note(by, at, outcome.done);
        }
    }
}
