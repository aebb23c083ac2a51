//! Takeovers, by a viewer's keyboard or by an outside program. Each is recorded as a demonstration.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::super::driver::{Answer, Driver, DriverSpec};
use super::super::keys::{Keys, waiting_action};
use super::super::questions::refuse_recorded;
use super::super::timeline::{Entry, Input, Record, Rewrite, Timeline};
use super::super::{Driving, Notice, Reply, Speed};
use super::jobs::{Job, Until, episode_news};
use super::{Host, Keeping, OWNER, ViewerId};
use crate::engine::{Action, AgentId, By, Choice, Error, Move, Result, Thought};
use crate::questions::WaitingMove;
use crate::store::trace::{decision_line, header_line};
use crate::store::{REPLAY_EXTENSION, unique_stem};

/// The demonstration that a driver is making.
#[derive(Clone)]
struct Recording {
    file: Arc<Path>,
    first_tick: u64,
}

pub struct Takeover {
    pub speed: Speed,
    /// Absent until the first move.
    recording: Option<Recording>,
    pub keys: Keys,
    last: Option<Choice>,
}

pub struct Outsider {
    driver: Driver,
    agent: AgentId,
    recording: Option<Recording>,
}

/// Who makes a move.
#[derive(Clone, Copy)]
enum Hand {
    Viewer(ViewerId),
    Program,
}

/// The lines of the agent's driven decisions that a driver which learns has not heard the end of.
fn missed<'a>(timeline: &'a Timeline, driver: &Driver, agent: AgentId) -> Vec<&'a str> {
    let branch = timeline.branch();
    let first = driver.missed_since(branch.end).map_or(branch.log.len(), |tick| branch.entries_before(tick));
    let line = |entry: &'a Arc<Entry>| match &entry.input {
        Input::Move(driven, Some(record))
            if driven.agent == agent && (driven.teaches || driven.by == By::Driver) =>
        {
            Some(record.line.as_str())
        }
        _ => None,
    };
    branch.log.range(first..).filter_map(line).collect()
}

impl Host {
    pub(super) fn driving(&self, agent: AgentId) -> Driving {
        if self.viewers.iter().any(|viewer| viewer.focus == agent && viewer.takeover.is_some()) {
            Driving::Person
        } else if self.outsider.as_ref().is_some_and(|outsider| outsider.agent == agent) {
            Driving::Program
        } else {
            Driving::Mind
        }
    }

    pub(super) fn takeovers(&self) -> impl Iterator<Item = &Takeover> {
        self.viewers.iter().filter_map(|viewer| viewer.takeover.as_ref())
    }

    pub(super) fn is_anyone_driving(&self) -> bool {
        self.takeovers().next().is_some()
    }

    pub(super) fn driver_says(&self) -> String {
        self.outsider.as_ref().map(|_| self.registry.console().last_line()).unwrap_or_default()
    }

    pub(super) fn listen_to_the_driver(&mut self) {
        self.outsider.iter_mut().for_each(|outsider| outsider.driver.listen());
    }

    /// Lets an outside program drive the subject of the run.
    pub fn attach(&mut self, spec: &DriverSpec) -> Result<()> {
        let sim = self.timeline.now();
        let agent = sim.subject();
        let driver =
            Driver::start(spec, &header_line(&self.brief.name, sim), sim.tick(), self.registry.console())?;
        self.outsider = Some(Outsider { driver, agent, recording: None });
        self.timeline.expect_driver(agent);
        let mind = &self.timeline.now().group(agent).name;
        let offer = format!(
            "The driver's reasons are recorded. Its learning does not rewind, and `:whatif` asks only the mind `{mind}`."
        );
        self.viewer_mut(OWNER).notice.get_or_insert(Notice::plain(offer));
        Ok(())
    }

    pub(super) fn take_over(&mut self, id: ViewerId) -> Result<()> {
        let sim = self.timeline.now();
        let agent = self.viewer(id).focus;
        Error::unless(
            self.driving(agent) != Driving::Person,
            format_args!("someone else is driving {}", sim.name(agent)),
        )?;
        let speed = Speed::TicksASecond(sim.pace());
        if sim.is_frozen() {
            self.say(id, "The mind is frozen, so it will learn nothing from you.");
        }
        self.job = Job::Idle;
        self.viewer_mut(id).takeover =
            Some(Takeover { speed, recording: None, keys: Keys::default(), last: None });
        Ok(())
    }

    pub(super) fn hand_back(&mut self, id: ViewerId) {
        self.job = Job::Idle;
        if let Some(file) = self.end_takeover(id) {
            let has_taught = self.viewer(id).teaching && !self.timeline.now().is_frozen();
            // The panes now explain the last move, with the mind as it was before that.
            let advice = if has_taught { ". Step once to see what your last move has changed." } else { "" };
            self.say(
                id,
                format!("Recorded as demos/{}{advice}", file.file_name().unwrap_or_default().display()),
            );
            if has_taught {
                self.viewer_mut(id).reply = self.offers(id).map(Reply::Offers);
            }
        }
    }

    /// Returns the demonstration's file, if any move was made.
    pub(super) fn end_takeover(&mut self, id: ViewerId) -> Option<Arc<Path>> {
        let Recording { file, first_tick } = self.viewer_mut(id).takeover.take()?.recording?;
        self.save_replay(&file, first_tick);
        Some(file)
    }

    pub(super) fn dismiss_outsider(&mut self) {
        let Some(Outsider { driver, agent, recording }) = self.outsider.take() else { return };
        if let Ok(last) = self.timeline.state_at(self.timeline.branch().end) {
            let missed = missed(&self.timeline, &driver, agent);
            driver.part(&last, agent, &missed).into_iter().for_each(|failure| log::warn!("{failure}"));
        }
        if let Some(Recording { file, first_tick }) = recording {
            self.save_replay(&file, first_tick);
        }
    }

    fn save_replay(&mut self, demonstration: &Path, first_tick: u64) {
        let replay = self.timeline.replay_from(first_tick, self.brief.clone());
        self.autosaver.save_beside(demonstration, replay);
    }

    /// Brings the demonstrations, and the replays of those that have ended, in step with a new history.
    pub(super) fn follow(&mut self, rewrite: &Rewrite) {
        self.horizon = None;
        if let Some((outsider, tick)) = self.outsider.as_mut().zip(rewrite.from) {
            outsider.driver.retract(tick);
        }
        for file in self.demos.rewrite(rewrite) {
            let in_file = |entry: &&Arc<Entry>| entry.record().is_some_and(|record| record.file == file);
            // A replay that is still being written would land on top of the new one.
            self.autosaver.collect(true).ok();
            match self.timeline.branch().log.iter().find(in_file).map(|first| first.tick) {
                Some(first_tick) => self.save_replay(&file, first_tick),
                None => drop(std::fs::remove_file(file.with_extension(REPLAY_EXTENSION))),
            }
        }
    }

    /// Real time starts with the first key of anyone who drives.
    pub(super) fn awaits_first_key(&self) -> bool {
        self.is_anyone_driving() && self.takeovers().all(|takeover| takeover.keys.is_empty())
    }

    pub(super) fn latched_moves(&mut self) -> Vec<(ViewerId, Action)> {
        let ids = self.viewer_ids();
        let next = |id: ViewerId| Some((id, self.viewers[id.0].takeover.as_mut()?.keys.next_action()?));
        ids.filter_map(next).collect()
    }

    pub(super) fn steer(&mut self, id: ViewerId, action: Action) -> Result<()> {
        let role = self.timeline.now().role(self.viewers[id.0].focus);
        Error::unless(action.fits(role), "this body has no such action")?;
        let takeover = self.viewers[id.0].takeover.as_mut().ok_or_else(|| Error::new("take over first"))?;
        match self.job {
            Job::Running { .. } => takeover.keys.press(action, role),
            Job::Going { .. } => return Err(Error::new("still on the way; move once it is there")),
            _ => {
                self.job = Job::Idle;
                self.drive_by_hand(vec![(id, action)])?;
            }
        }
        Ok(())
    }

    /// Makes the move that the mind would. An outside one may have no named choice that is near its controls.
    pub(super) fn accept(&mut self, id: ViewerId) -> Result<()> {
        let Thought { choice, controls, target, why, .. } = self.next_decision(id).thought;
        let viewer = self.viewer(id);
        refuse_recorded(self.timeline.now(), viewer.focus)?;
        if controls.is_empty() || why.quoted_values.is_none() {
            return self.steer(id, Action { target, ..choice.into() });
        }
        let driven = Move::new(viewer.focus, Action { controls, ..choice.into() }, By::Human);
        self.drive(vec![(Hand::Viewer(id), Move { teaches: viewer.teaching, ..driven })])
    }

    pub(super) fn repeat(&mut self, id: ViewerId) -> Result<()> {
        let viewer = self.viewer(id);
        let choice = viewer.takeover.as_ref().and_then(|takeover| takeover.last);
        let choice = choice.ok_or_else(|| Error::new("there is no move to repeat yet"))?;
        let sim = self.timeline.now();
        let is_waiting = sim.world().ask(&WaitingMove(viewer.focus)) == Some(choice);
        let until = if is_waiting { Until::Released } else { Until::News(sim.senses(viewer.focus)) };
        self.job = Job::repeating(id, choice, until, self.armed());
        Ok(())
    }

    pub(super) fn wait(&mut self, id: ViewerId) -> Result<()> {
        let viewer = self.viewer(id);
        Error::unless(viewer.takeover.is_some(), "take over first")?;
        Error::unless(!matches!(self.job, Job::Going { .. }), "still on the way; move once it is there")?;
        let sim = self.timeline.now();
        let Some(choice) = sim.world().ask(&WaitingMove(viewer.focus)) else {
            let action = waiting_action(sim.role(viewer.focus))?;
            return self.steer(id, action);
        };
        self.job = Job::repeating(id, choice, Until::Released, self.armed());
        Ok(())
    }

    /// Does one tick with the moves of those of these viewers who still drive, if any do.
    pub(super) fn drive_by_hand(&mut self, actions: Vec<(ViewerId, Action)>) -> Result<()> {
        let mut moves = Vec::new();
        for (id, action) in actions {
            let viewer = self.viewer_mut(id);
            let Some(takeover) = &mut viewer.takeover else { continue };
            takeover.last = Some(action.choice);
            let driven = Move { teaches: viewer.teaching, ..Move::new(viewer.focus, action, By::Human) };
            moves.push((Hand::Viewer(id), driven));
        }
        if moves.is_empty() { Ok(()) } else { self.drive(moves) }
    }

    /// The file that a driver's move on this tick goes to.
    fn demonstration(&mut self, hand: Hand) -> Option<Arc<Path>> {
        if self.keeping == Keeping::Nothing {
            return None;
        }
        let tick = self.timeline.now().tick();
        let (recording, by) = match hand {
            Hand::Viewer(id) => (&mut self.viewers[id.0].takeover.as_mut()?.recording, By::Human),
            Hand::Program => (&mut self.outsider.as_mut()?.recording, By::Driver),
        };
        let begin =
            || Recording { file: self.demos.begin(&unique_stem(&self.brief.name), by), first_tick: tick };
        let recording = recording.get_or_insert_with(begin);
        recording.first_tick = recording.first_tick.min(tick);
        Some(Arc::clone(&recording.file))
    }

    /// Does one tick with these moves, and records each in its driver's demonstration.
    fn drive(&mut self, moves: Vec<(Hand, Move)>) -> Result<()> {
        let sim = self.timeline.now();
        Error::unless(!sim.world().is_finished(), "the world is finished")?;
        let all_fit = moves.iter().all(|(_, driven)| driven.action.fits(sim.role(driven.agent)));
        Error::unless(all_fit, "this body has no such action")?;
        Error::unless(
            !self.demos.is_full(),
            "the demonstration cannot be written, so driving stops until it can",
        )?;
        self.registry.console().set_tick(sim.tick());
        let files: Vec<_> = moves.iter().map(|(hand, _)| self.demonstration(*hand)).collect();
        let hands: Vec<Hand> = moves.iter().map(|(hand, _)| *hand).collect();
        let moves: Vec<Move> = moves.into_iter().map(|(_, driven)| driven).collect();
        let branch = self.timeline.branch().number;
        let mut records = Vec::new();
        let rewrite = self.timeline.drive(&moves, |index, decision| {
            let record = Record { file: files[index].clone()?, line: decision_line(decision) };
            records.push(record.clone());
            Some(record)
        })?;
        self.follow(&rewrite);
        records.iter().for_each(|record| self.demos.append(&record.file, &record.line));
        for (hand, driven) in hands.into_iter().zip(&moves) {
            if let (Hand::Viewer(id), Some(news)) = (hand, episode_news(self.timeline.now(), driven.agent)) {
                self.say(id, news);
            }
        }
        if branch != self.timeline.branch().number {
            self.announce(&Notice::plain(self.branch_news(branch)));
        }
        Ok(())
    }

    /// Does one tick as the outside program says. False if it has not answered yet.
    pub(super) fn step_by_outsider(&mut self, deadline: Instant) -> Result<bool> {
        let Some(outsider) = &mut self.outsider else { return Ok(false) };
        let agent = outsider.agent;
        let tick = self.timeline.now().tick();
        let patience = deadline.saturating_duration_since(Instant::now());
        let missed = missed(&self.timeline, &outsider.driver, agent);
        match outsider.driver.ask(self.timeline.now(), agent, &missed, patience) {
            Ok(Answer::Move(driven)) => {
                let driven = Move { teaches: self.viewer(OWNER).teaching, ..driven };
                self.drive(vec![(Hand::Program, driven)]).map(|()| true)
            }
            Ok(Answer::Pass) => self.timeline.run(tick + 1, deadline, |_| false).map(|()| true),
            Ok(Answer::Waiting) => Ok(false),
            Ok(Answer::Gone(None)) => {
                self.dismiss_outsider();
                self.announce(&Notice::plain(format!(
                    "The driver ended at tick {tick}; the mind has taken over."
                )));
                Ok(false)
            }
            Ok(Answer::Gone(Some(failure))) | Err(failure) => {
                let said = self.driver_says();
                self.dismiss_outsider();
                Err(if said.is_empty() {
                    failure
                } else {
                    Error::new(format!("{failure}; it last said: {said}"))
                })
            }
        }
    }
}
