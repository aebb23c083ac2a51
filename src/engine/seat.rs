//! A mind's whole view of one agent. It holds no position and no way into the world.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Action, Choice, Error, Reasons, Role, Senses, Stream, Why};

/// How a mind should behave on this decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mode {
    /// Learn, and try things out.
    Explore,
    /// Learn, and do what seems best.
    Exploit,
    /// Do what seems best, and learn nothing.
    Frozen,
}

/// Who made a decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum By {
    /// The agent's own mind.
    Mind,
    /// The keyboard.
    Human,
    /// An outside program.
    Driver,
}

/// What came of an action.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What the action earned.
    pub reward: f32,
    /// Whether it was the last of its episode.
    pub done: bool,
    /// Whether a step limit ended the episode, so that what would have followed is unknown.
    pub truncated: bool,
}

impl Outcome {
    pub(crate) const ONGOING: Self = Self { reward: 0.0, done: false, truncated: false };
    /// A step limit ends the episode, with no reward.
    pub(crate) const CUT_SHORT: Self = Self { reward: 0.0, done: true, truncated: true };

    /// The action earns this, and the episode goes on.
    pub const fn earning(reward: f32) -> Self {
        Self { reward, ..Self::ONGOING }
    }

    /// The action earns this, and brings the episode to its own end.
    pub const fn ending(reward: f32) -> Self {
        Self { reward, done: true, truncated: false }
    }

    /// Whether the episode came to its own end, so that nothing more is to be earned.
    pub fn is_final(self) -> bool {
        self.done && !self.truncated
    }
}

/// The right choice, which a table of examples tells once the mind has made its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Answer {
    pub choice: Choice,
    /// How many examples there are, before they begin to repeat.
    pub examples: usize,
}

/// How much of an explanation is wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Depth {
    /// The evidence for this decision.
    Decision,
    /// That, and the whole mind as it stood.
    Mind,
}

/// What a mind reads and writes for one agent on one tick.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Seat {
    /// Which of the mind's agents this is, where one mind serves a group.
    pub member: usize,
    /// What the agent perceives.
    pub senses: Senses,
    /// The agent's own random numbers. Drawing from any other source breaks rewinding.
    pub stream: Stream,
    /// Whether to explore and whether to learn.
    pub mode: Mode,
    /// Set by [`Mind::decide`](super::Mind::decide). When learning, it is what was really done.
    pub action: Action,
    /// When learning: who chose `action`.
    pub by: By,
    /// When learning: what came of it.
    pub outcome: Outcome,
    /// Present when someone wants this decision explained. Filling it must change nothing else.
    pub why: Option<Box<Why>>,
    /// Always true, since every agent decides on every tick.
    pub due: bool,
    /// False until a tick has been done, and after one has failed.
    pub(crate) has_decided: bool,
    pub(crate) depth: Depth,
    /// For a mind to note when it was shown something. A recorded decision has none.
    pub(crate) tick: Option<u64>,
    /// Whether a copy of the mind is only being asked what it would do.
    pub(crate) is_hypothetical: bool,
    /// Present only on a tick that ends an episode.
    pub(crate) ended_on: Option<Box<Senses>>,
    /// Present only for a recorded mind.
    pub(crate) sensed_next: Option<Box<Senses>>,
    /// What an outside mind or a driver said of this decision.
    pub(crate) reasons: Option<Arc<Reasons>>,
    pub(crate) failure: Option<Box<Error>>,
    /// When learning.
    pub(crate) answer: Option<Answer>,
}

impl Seat {
    pub(crate) fn new(stream: Stream) -> Self {
        Self {
            member: 0,
            senses: Senses::default(),
            stream,
            mode: Mode::Exploit,
            action: Action::default(),
            by: By::Mind,
            outcome: Outcome::ONGOING,
            why: None,
            due: true,
            has_decided: false,
            depth: Depth::Decision,
            tick: None,
            is_hypothetical: false,
            ended_on: None,
            sensed_next: None,
            reasons: None,
            failure: None,
            answer: None,
        }
    }

    /// When learning from an episode's last action: what the agent perceived after it, before the next episode
    /// began. A decision from a trace has none.
    pub fn last_senses(&self) -> Option<&Senses> {
        self.ended_on.as_deref()
    }

    /// When an [`OutsideMind`](crate::OutsideMind) learns: what the agent perceived after the action, within the
    /// same episode. A decision from a trace has none, and other minds wait for their next decision.
    pub fn next_senses(&self) -> Option<&Senses> {
        self.last_senses().or(self.sensed_next.as_deref())
    }

    /// Whether this call is no part of the run: a copy of the mind is asked what it would do, or is brought up to
    /// date. It should then print nothing, and change nothing outside itself.
    pub fn is_hypothetical(&self) -> bool {
        self.is_hypothetical
    }

    /// Explains the decision, once `action` is set. Unlike [`why`](Self::why), this also gives `why.NAME` in
    /// expressions, so call it on every decision.
    pub fn give_reasons(&mut self, role: &Role, mut reasons: Reasons) {
        reasons.tidy(role);
        let chosen = role.spelled_out(&self.action);
        let why = if reasons.is_silent() { "It gives no reason." } else { &reasons.why };
        reasons.why = format!("Chooses {chosen}. {why}").trim_end().to_owned();
        self.take_reasons(Arc::new(reasons));
    }

    pub(crate) fn take_reasons(&mut self, reasons: Arc<Reasons>) {
        if reasons.explores && self.mode != Mode::Frozen {
            self.mode = Mode::Explore;
        }
        if let Some(why) = &mut self.why {
            reasons.fill(why);
        }
        self.reasons = Some(reasons);
    }

    /// Stops the run at this tick, for a mind that cannot go on.
    pub fn fail(&mut self, error: Error) {
        self.failure = Some(Box::new(error));
    }
}
