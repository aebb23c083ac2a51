//! The tick loop: sense, decide, let drivers overrule, act, learn.

use super::{Agent, Simulation};
use crate::engine::excerpt::lower_first;
use crate::engine::{AgentId, By, Depth, Error, Mode, Move, Outcome, Point, Result};

/// Whose decisions a tick should explain. Explaining never changes a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Explain<'a> {
    Nobody,
    Agent(AgentId, Depth),
    Agents(&'a [AgentId], Depth),
    Everybody,
}

impl Simulation {
    /// One tick, with every mind left to itself.
    #[inline]
    pub fn step(&mut self) -> Result<()> {
        self.step_with(&[], Explain::Nobody)
    }

    /// One tick. Each move must fit its agent's role. After a failure, only an earlier copy can go on.
    pub fn step_with(&mut self, moves: &[Move], explain: Explain<'_>) -> Result<()> {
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

    fn try_tick(&mut self, moves: &[Move], explain: Explain<'_>) -> Result<()> {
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
        let exploring = self.mark_exploring(moves);
        self.world.step(&mut self.seats, &mut self.stream)?;
        self.end_episodes()?;
        self.sense_next();
        exploring.iter().for_each(|&(agent, mode)| self.seats[agent.0].mode = mode);
        for group in &mut self.groups {
            group.mind.learn_all(&mut self.seats[group.agents.clone()]);
        }
        self.check_minds()?;
        self.mark_exploring(moves);
        self.finish_tick();
        Ok(())
    }

    /// The world and the trace are told that a driver explores, but the mind that watches is not. Returns the modes
    /// that the minds had.
    #[inline]
    fn mark_exploring(&mut self, moves: &[Move]) -> Vec<(AgentId, Mode)> {
        let exploring = moves.iter().filter(|driven| driven.reasons.as_ref().is_some_and(|it| it.explores));
        let mark = |agent: AgentId| (agent, std::mem::replace(&mut self.seats[agent.0].mode, Mode::Explore));
        exploring.map(|driven| driven.agent).map(mark).collect()
    }

    /// An outside mind is given each transition whole, so that it misses none at a branch or at the end of a run.
    #[inline]
    fn sense_next(&mut self) {
        for group in self.groups.iter().filter(|group| group.mind.is_recorded()) {
            for index in group.agents.clone() {
                let senses = (!self.seats[index].outcome.done).then(|| Box::new(self.senses(AgentId(index))));
                self.seats[index].sensed_next = senses;
            }
        }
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
        self.ending = (self.keeps_endings && self.ended.contains(&self.subject)).then(|| self.world.clone());
        if self.ended.is_empty() { Ok(()) } else { self.world.restart(&self.ended, &mut self.stream) }
    }

    /// Tells the minds of the agents that were driven on the last tick, and are not on this one.
    fn end_demonstrations(&mut self, moves: &[Move]) {
        for agent in self.agents() {
            if self.agents[agent.0].driven && moves.iter().all(|driven| driven.agent != agent) {
                self.review(agent);
            }
        }
    }

    fn perceive(&mut self, explain: Explain<'_>, is_frozen: bool) -> Result<()> {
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
                seat.reasons = None;
                seat.senses.clear();
                if !agent.is_mindless {
                    self.world.sense(id, &mut seat.senses);
                    role.check_count(&seat.senses)?;
                }
                seat.mode = agent.mode(group.mind.as_ref(), is_frozen);
                seat.by = By::Mind;
                seat.tick = Some(self.tick);
                agent.decided_at = self.world.position(id);
                seat.senses.place = role.locates.then_some(agent.decided_at);
                (seat.why, seat.depth) = match explain {
                    Explain::Agent(wanted, depth) if wanted == id => (Some(Box::default()), depth),
                    Explain::Agents(wanted, depth) if wanted.contains(&id) => (Some(Box::default()), depth),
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
        if driven.reasons.is_some() {
            agent.has_driver = true;
            seat.reasons.clone_from(&driven.reasons);
        }
        let Some(why) = &mut seat.why else { return };
        let role = &self.world.roles()[self.bodies[driven.agent.0].role];
        let who = if driven.by == By::Human { "You" } else { "The driver" };
        let mut chosen = role.action(driven.action.choice).in_words.clone();
        let mut rest = format!("By itself it {}", lower_first(&why.summary));
        if let Some(reasons) = driven.reasons.as_ref().filter(|reasons| !reasons.is_silent()) {
            why.stage("the mind that watches", rest);
            reasons.fill(why);
            chosen = role.spelled_out(&driven.action);
            rest = std::mem::take(&mut why.summary);
        }
        why.summary = format!("{who} chose {chosen}. {rest}").trim_end().to_owned();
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
