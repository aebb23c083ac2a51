//! How a pupil tells that it is stuck: it has stood still for much longer than its mentor ever did.
//!
//! A body stands still while its place stays the same. If it does not know its place, all its senses must.

use serde::{Deserialize, Serialize};

use crate::engine::{Choice, Point, Role};

/// A pupil waits at least this many times as long as its mentor's longest wait.
const TOLERANCE: u32 = 3;

/// How a mentor stood still in one demonstration, in ticks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Waits {
    longest: u32,
    /// The wait that it ended on.
    last: u32,
    has_moved: bool,
}

/// What a stuck pupil does instead of what its lesson says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Escape {
    /// It goes on for as long as the lesson calls for this.
    pub from: Choice,
    pub trying: Choice,
    /// The ticks for which it had stood still.
    pub waited: u32,
}

/// What it remembers of its last decision, to tell whether it has moved since.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stall {
    place: Option<Point>,
    /// Kept only if there is no place.
    #[serde(with = "hex")]
    codes: Vec<u8>,
    /// Its own decisions in a row that have led to no change.
    ticks: u32,
    pub escape: Option<Escape>,
}

impl Waits {
    /// For a save that did not record them.
    pub fn unknown() -> Self {
        Self { has_moved: true, ..Self::default() }
    }

    /// Notes whether the mentor's last move left it where it was.
    pub fn note(&mut self, is_still: bool) {
        self.last = if is_still { self.last.saturating_add(1) } else { 0 };
        self.longest = self.longest.max(self.last);
        self.has_moved |= !is_still;
    }

    pub fn longest(all: impl Iterator<Item = Self>) -> u32 {
        all.map(|waits| waits.longest).max().unwrap_or(0)
    }

    /// After how many ticks of standing still a pupil of these demonstrations is stuck. It never is if it was taught to
    /// stand still: its mentor never moved, or was standing when it let go and had been for `least` ticks.
    pub fn patience(all: impl Iterator<Item = Self> + Clone, least: u32) -> Option<u32> {
        let has_moved = all.clone().any(|waits| waits.has_moved);
        let has_stayed = all.clone().any(|waits| waits.last >= least);
        (has_moved && !has_stayed).then(|| least.max(Self::longest(all).saturating_mul(TOLERANCE)))
    }
}

impl Stall {
    pub fn is_still(&self, place: Option<Point>, codes: &[u8]) -> bool {
        if place.is_some() { self.place == place } else { self.codes == codes }
    }

    /// For how many ticks it has stood still by itself, now that it senses this.
    pub fn ticks(&self, place: Option<Point>, codes: &[u8]) -> u32 {
        if self.is_still(place, codes) { self.ticks } else { 0 }
    }

    /// Remembers a decision. `ticks` is what [`Self::ticks`] will say if it leads to no change.
    pub fn remember(&mut self, place: Option<Point>, codes: &[u8], ticks: u32, escape: Option<Escape>) {
        self.place = place;
        self.codes.clear();
        self.codes.extend_from_slice(if place.is_some() { &[] } else { codes });
        self.ticks = ticks;
        self.escape = escape;
    }

    pub fn fits(&self, role: &Role) -> bool {
        self.escape.is_none_or(|it| it.from.index().max(it.trying.index()) < role.actions.len())
    }
}
