//! The tick loop: sense, decide, let drivers overrule, act, learn.

use super::{AgentId, Simulation, Stint};
use crate::engine::excerpt::lower_first;
use crate::engine::{Action, By, Depth, Mode, Move, Outcome, Point, Sample, Seat, Senses, Thought, Why};

const TRAIL_LENGTH: usize = 48;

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
    pub fn step(&mut self) {
        self.step_with(&[], Explain::Nobody);
    }

    /// One tick. Each move must fit its agent's role.
    pub fn step_with(&mut self, moves: &[Move], explain: Explain) {
        if self.seats[self.focus.0].outcome.done {
            self.trail.clear();
        }
        self.let_go(moves);
        self.perceive(explain);
        for driven in moves {
            let seat = &mut self.seats[driven.agent.0];
            seat.mode = if driven.teaches && !self.frozen { Mode::Exploit } else { Mode::Frozen };
        }
        for group in &mut self.groups {
            group.mind.decide_all(&mut self.seats[group.agents.clone()]);
        }
        moves.iter().for_each(|driven| self.overrule(driven));
        self.world.step(&mut self.seats, &mut self.stream);
        for group in &mut self.groups {
            group.mind.learn_all(&mut self.seats[group.agents.clone()]);
        }
        self.keep_books();
    }

    /// Tells the minds of the agents that were driven on the last tick, and are not on this one.
    fn let_go(&mut self, moves: &[Move]) {
        for agent in self.agents().filter(|&agent| moves.iter().all(|driven| driven.agent != agent)) {
            if self.agents[agent.0].driven {
                self.review(agent);
                if agent == self.focus {
                    self.stint = Some(Stint::begin(self));
                }
            }
        }
    }

    fn perceive(&mut self, explain: Explain) {
        for group in &self.groups {
            let locates = self.world.roles()[self.bodies[group.agents.start].role].locates;
            for index in group.agents.clone() {
                let (id, agent, seat) = (AgentId(index), &mut self.agents[index], &mut self.seats[index]);
                seat.due = self.world.is_due(id);
                seat.outcome = Outcome::ONGOING;
                if !seat.due {
                    continue;
                }
                seat.senses.clear();
                self.world.sense(id, &mut seat.senses);
                seat.mode = agent.mode(group.mind.as_ref(), self.frozen);
                (seat.by, seat.tick) = (By::Mind, Some(self.tick));
                agent.decided_at = self.world.position(id);
                seat.senses.place = locates.then_some(agent.decided_at);
                (seat.why, seat.depth) = match explain {
                    Explain::Agent(wanted, depth) if wanted == id => (Some(Box::default()), depth),
                    Explain::Everybody => (Some(Box::default()), Depth::Decision),
                    _ => (None, Depth::Decision),
                };
            }
        }
    }

    fn overrule(&mut self, driven: &Move) {
        let (agent, seat) = (&mut self.agents[driven.agent.0], &mut self.seats[driven.agent.0]);
        if !seat.due {
            return;
        }
        agent.proposed = Some(seat.action.choice);
        if !agent.driven {
            agent.shown_from = Some(agent.decided_at);
        }
        agent.show_off();
        seat.action.clone_from(&driven.action);
        seat.by = driven.by;
        if let Some(why) = &mut seat.why {
            let role = &self.world.roles()[self.bodies[driven.agent.0].role];
            let who = if driven.by == By::Human { "You" } else { "The driver" };
            let chosen = &role.action(driven.action.choice).in_words;
            why.summary = format!("{who} chose {chosen}. By itself it {}", lower_first(&why.summary));
        }
    }

    fn keep_books(&mut self) {
        self.tick += 1;
        for (agent, seat) in self.agents.iter_mut().zip(&self.seats).filter(|(_, seat)| seat.due) {
            agent.episode += u64::from(seat.outcome.done);
            agent.driven = seat.by != By::Mind;
        }
        match (&mut self.stint, &self.seats[self.focus.0]) {
            (Some(stint), seat) if seat.due && seat.by == By::Mind => stint.count(seat),
            (stint, seat) if seat.due => *stint = None,
            _ => {}
        }
        if let seat @ Seat { due: true, .. } = &self.seats[self.focus.0] {
            self.note_manner(seat.by, seat.senses.place, seat.outcome);
        }
        if self.trail.len() == TRAIL_LENGTH {
            self.trail.pop_front();
        }
        self.trail.push_back(self.agents[self.focus.0].decided_at);
        if self.curves.is_due(self.tick) {
            self.curves.push(self.sample());
        }
    }

    fn note_manner(&mut self, by: By, place: Option<Point>, outcome: Outcome) {
        if let Some(at) = place.filter(|_| by != By::Mind || self.likeness.is_some()) {
            self.likeness.get_or_insert_default().note(by, at, outcome.done);
        }
    }

    /// The metrics as they stand.
    pub fn sample(&self) -> Sample {
        let metrics =
            self.metrics().into_iter().filter_map(|m| Some((m.name.to_owned(), self.metric(m.name)?)));
        Sample { tick: self.tick, episode: self.episode(self.focus), metrics: metrics.collect() }
    }

    /// Has a copy of the agent's mind decide on the given senses, with the random numbers that the
    /// real one will draw next.
    pub fn ponder(&self, agent: AgentId, senses: Senses, mode: Mode, depth: Depth) -> Thought {
        let fresh = Seat::new(self.seats[agent.0].stream.clone());
        let member = self.seats[agent.0].member;
        let mut seat = Seat { member, senses, mode, depth, why: Some(Box::default()), due: true, ..fresh };
        self.group(agent).mind.clone().decide(&mut seat);
        Thought { senses: seat.senses, choice: seat.action.choice, why: *seat.why.unwrap_or_default() }
    }

    /// Has the agent's mind itself decide on senses from elsewhere, without learning. The world and the
    /// clock stand still.
    pub fn consult(&mut self, agent: AgentId, senses: Senses) -> (Action, Why) {
        let group = self.group_index(agent);
        let real = &mut self.seats[agent.0];
        let (member, why) = (real.member, Some(Box::default()));
        let mut seat =
            Seat { member, senses, why, mode: Mode::Frozen, due: true, ..Seat::new(real.stream.clone()) };
        self.groups[group].mind.decide(&mut seat);
        real.stream = seat.stream;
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
    ) -> Option<Box<Why>> {
        if agent == self.focus {
            self.note_manner(By::Driver, senses.place, outcome);
        }
        let group = self.group_index(agent);
        let (mind, real) = (&mut self.groups[group].mind, &mut self.seats[agent.0]);
        let mut seat = Seat { member: real.member, senses, due: true, ..Seat::new(real.stream.clone()) };
        if self.frozen {
            (seat.mode, seat.why) = (Mode::Frozen, Some(Box::default()));
        }
        mind.decide(&mut seat);
        (seat.action, seat.by, seat.outcome) = (action, By::Driver, outcome);
        mind.learn(&mut seat);
        real.stream = seat.stream;
        seat.why
    }

    /// Tells the agent's mind that a demonstration is over.
    pub fn review(&mut self, agent: AgentId) {
        let group = self.group_index(agent);
        self.groups[group].mind.review();
    }

    /// Tells the agent's mind that its next decision does not follow from its last.
    pub fn interrupt(&mut self, agent: AgentId) {
        let group = self.group_index(agent);
        self.likeness.iter_mut().filter(|_| agent == self.focus).for_each(|likeness| likeness.break_off());
        self.groups[group].mind.interrupt(self.seats[agent.0].member);
    }
}
