//! Takeovers, by the keyboard or by an outside program. Each is recorded as a demonstration.

use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use super::super::demos::Record;
use super::super::driver::{Answer, Chatter, Driver, DriverSpec};
use super::super::timeline::{Entry, Rewrite};
use super::super::{Driving, Notice, Speed};
use super::Debugger;
use super::jobs::Job;
use crate::engine::{Action, AgentId, By, Choice, Error, Move, Result};
use crate::store::trace::{decision_line, header_line};
use crate::store::{REPLAY_EXTENSION, unique_stem};

/// The file of a takeover, from its first move on, and the earliest tick that it holds.
type Recording = Option<(Arc<Path>, u64)>;

pub struct Takeover {
    pub speed: Speed,
    recording: Recording,
    /// In real time it is made on every tick until another key replaces it.
    pub latched: Option<Choice>,
    last: Option<Choice>,
}

pub struct Outsider {
    driver: Driver,
    agent: AgentId,
    recording: Recording,
}

impl Debugger {
    pub(super) fn driving(&self) -> Driving {
        match (&self.takeover, &self.outsider) {
            (Some(_), _) => Driving::Person,
            (None, Some(outsider)) if outsider.agent == self.timeline.now().focus() => Driving::Program,
            _ => Driving::Mind,
        }
    }

    pub(super) fn driver_says(&self) -> String {
        self.outsider.as_ref().map(|outsider| outsider.driver.last_words()).unwrap_or_default()
    }

    pub fn attach(&mut self, spec: &DriverSpec) -> Result<()> {
        let sim = self.timeline.now();
        let driver = Driver::start(spec, header_line(&self.brief.name, sim), Chatter::Kept)?;
        self.outsider = Some(Outsider { driver, agent: sim.focus(), recording: None });
        Ok(())
    }

    pub(super) fn take_over(&mut self) {
        let speed = Speed::TicksASecond(self.timeline.now().world().pace());
        (self.job, self.takeover) =
            (Job::Idle, Some(Takeover { speed, recording: None, latched: None, last: None }));
        if self.timeline.now().is_frozen() {
            self.say("The mind is frozen, so it will learn nothing from you.");
        }
    }

    pub(super) fn hand_back(&mut self) {
        self.job = Job::Idle;
        if let Some(file) = self.end_takeover() {
            self.say(format!("Recorded as demos/{}", file.file_name().unwrap_or_default().display()));
        }
    }

    /// Returns the demonstration's file, if any move was made.
    pub(super) fn end_takeover(&mut self) -> Option<Arc<Path>> {
        let recording = self.takeover.take()?.recording;
        self.end_recording(recording)
    }

    pub(super) fn dismiss_outsider(&mut self) {
        let recording = self.outsider.take().and_then(|outsider| outsider.recording);
        self.end_recording(recording);
    }

    fn end_recording(&mut self, recording: Recording) -> Option<Arc<Path>> {
        let (file, first) = recording?;
        self.autosaver.save_beside(&file, self.timeline.replay_from(first, self.brief.clone()));
        Some(file)
    }

    /// Brings the demonstrations, and the replays of those that have ended, in step with a new history.
    pub(super) fn follow(&mut self, rewrite: &Rewrite) {
        for file in self.demos.rewrite(rewrite) {
            let in_file = |entry: &&Arc<Entry>| entry.record().is_some_and(|record| record.file == file);
            // A replay that is still being written would land on top of the new one.
            self.autosaver.collect(true).ok();
            match self.timeline.branch().log.iter().find(in_file) {
                Some(first) => self
                    .autosaver
                    .save_beside(&file, self.timeline.replay_from(first.tick, self.brief.clone())),
                None => drop(std::fs::remove_file(file.with_extension(REPLAY_EXTENSION))),
            }
        }
    }

    pub(super) fn awaits_first_key(&self) -> bool {
        self.takeover.as_ref().is_some_and(|takeover| takeover.latched.is_none())
    }

    pub(super) fn latched_move(&self) -> Option<Choice> {
        self.takeover.as_ref()?.latched
    }

    pub(super) fn steer(&mut self, choice: Choice) -> Result<()> {
        let takeover = self.takeover.as_mut().ok_or_else(|| Error::new("take over first"))?;
        match self.job {
            // Terminals report no key release, and held keys pile up, so only the latest counts.
            Job::Running { .. } => takeover.latched = Some(choice),
            Job::Going { .. } => return Err(Error::new("still on the way; move once it is there")),
            _ => {
                self.job = Job::Idle;
                self.drive_by_hand(choice)?;
            }
        }
        Ok(())
    }

    pub(super) fn repeat(&mut self) -> Result<()> {
        let choice = self.takeover.as_ref().and_then(|takeover| takeover.last);
        let choice = choice.ok_or_else(|| Error::new("there is no move to repeat yet"))?;
        self.job =
            Job::repeating(choice, self.timeline.now().senses(self.timeline.now().focus()), self.armed());
        Ok(())
    }

    pub(super) fn drive_by_hand(&mut self, choice: Choice) -> Result<()> {
        let Some(mut takeover) = self.takeover.take() else { return Ok(()) };
        takeover.last = Some(choice);
        let driven =
            self.drive(self.timeline.now().focus(), choice.into(), By::Human, &mut takeover.recording);
        self.takeover = Some(takeover);
        driven
    }

    fn drive(&mut self, agent: AgentId, action: Action, by: By, recording: &mut Recording) -> Result<()> {
        let sim = self.timeline.now();
        if sim.world().is_finished() {
            return Err(Error::new("the world is finished"));
        } else if !action.fits(sim.role(agent)) {
            return Err(Error::new("this body has no such action"));
        } else if self.demos.is_full() {
            return Err(Error::new("the demonstration cannot be written, so driving stops until it can"));
        }
        let begin = || (self.demos.begin(&unique_stem(&self.brief.name)), sim.tick());
        let (file, first) = recording.get_or_insert_with(begin);
        *first = sim.tick().min(*first);
        let (branch, mut line) = (self.timeline.branch().number, None);
        let rewrite = self.timeline.drive(Move { agent, action, by, teaches: self.teaching }, |sim| {
            line = sim.decision(agent).map(|decision| decision_line(&decision));
            line.clone().map(|line| Record { file: Arc::clone(file), line })
        });
        self.follow(&rewrite);
        self.demos.append(file, &line.unwrap_or_default());
        if branch != self.timeline.branch().number {
            self.say(self.branch_news(branch));
        }
        Ok(())
    }

    /// Does one tick as the outside program says. False if it has not answered yet.
    pub(super) fn step_by_outsider(&mut self, deadline: Instant) -> Result<bool> {
        let Some(mut outsider) = self.outsider.take() else { return Ok(false) };
        let (sim, agent) = (self.timeline.now(), outsider.agent);
        let (tick, patience) = (sim.tick(), deadline.saturating_duration_since(Instant::now()));
        let stepped = match outsider.driver.ask(sim, agent, patience) {
            Ok(Answer::Move(action)) => {
                self.drive(agent, action, By::Driver, &mut outsider.recording).map(|()| true)
            }
            Ok(Answer::Pass) => Ok(!self.timeline.run(tick + 1, deadline, |_| false)),
            Ok(Answer::Waiting) => Ok(false),
            Ok(Answer::Gone(None)) => {
                self.notice =
                    Some(Notice::plain(format!("The driver ended at tick {tick}; the mind has taken over.")));
                self.end_recording(outsider.recording);
                return Ok(false);
            }
            Ok(Answer::Gone(Some(failure))) | Err(failure) => {
                let said = outsider.driver.last_words();
                self.end_recording(outsider.recording);
                return Err(if said.is_empty() {
                    failure
                } else {
                    Error::new(format!("{failure}; it last said: {said}"))
                });
            }
        };
        self.outsider = Some(outsider);
        stepped
    }
}
