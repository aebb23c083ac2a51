//! One line of history: the inputs that made it, and checkpoints along it.

use std::collections::{BTreeSet, VecDeque};
use std::path::Path;
use std::sync::Arc;

use super::events::EventLog;
use super::{Edit, Tracked};
use crate::engine::{Curves, Explain, Group, Move, Result};

/// A move's line, and the file that it went to.
#[derive(Clone, Debug)]
pub struct Record {
    pub file: Arc<Path>,
    pub line: String,
}

/// Whatever comes into a run from outside.
#[derive(Clone)]
pub enum Input {
    /// A driver's move, with its line in a demonstration.
    Move(Move, Option<Record>),
    Edit(Edit),
    /// New minds, as they were when they came in, since their files may change.
    Minds(Vec<Group>),
}

impl Input {
    /// Makes the change, if this is one.
    pub fn apply(&self, sim: &mut Tracked) -> Result<()> {
        match self {
            Self::Move(..) => {}
            Self::Edit(edit) => {
                edit.apply(sim)?;
                if let Edit::Return(agent) = edit {
                    sim.clear_trail(*agent);
                }
            }
            Self::Minds(groups) => sim.install(groups.clone()),
        }
        Ok(())
    }
}

/// Within a tick, edits come first, and then any number of moves, each for another agent.
pub struct Entry {
    pub tick: u64,
    pub input: Input,
}

impl Entry {
    pub fn record(&self) -> Option<&Record> {
        if let Input::Move(_, record) = &self.input { record.as_ref() } else { None }
    }

    pub fn bytes(&self) -> usize {
        let minds = if let Input::Minds(groups) = &self.input {
            groups.iter().map(|g| g.mind.bytes()).sum()
        } else {
            0
        };
        let reasons = match &self.input {
            Input::Move(Move { reasons: Some(reasons), .. }, _) => reasons.bytes(),
            _ => 0,
        };
        size_of::<Self>() + 64 + minds + reasons + self.record().map_or(0, |record| record.line.len())
    }
}

#[derive(Clone)]
pub struct Branch {
    /// Counted from 1, and never reused.
    pub number: u32,
    /// The branch that it left, and the tick at which it did.
    pub fork: Option<(u32, u64)>,
    pub log: VecDeque<Arc<Entry>>,
    /// Each is the state at its tick before that tick's edits. They rise, and the first is the origin.
    pub checkpoints: Vec<Arc<Tracked>>,
    /// The furthest tick that it has reached.
    pub end: u64,
    /// The ticks at which breakpoints stopped it.
    pub hits: BTreeSet<u64>,
    /// Those of the ticks that have been played since the run was opened. No file holds them.
    pub events: EventLog,
    /// The learning curves when it was last at its end.
    pub curves: Curves,
}

impl Branch {
    #[inline]
    pub fn entries_at(&self, tick: u64) -> impl Iterator<Item = &Input> {
        let past_all = self.log.back().is_none_or(|last| last.tick < tick);
        let start =
            if past_all { self.log.len() } else { self.log.partition_point(|entry| entry.tick < tick) };
        self.log.range(start..).take_while(move |entry| entry.tick == tick).map(|entry| &entry.input)
    }

    /// Does the next tick with the moves that were logged for it, but not the edits after it.
    #[inline]
    pub fn decide(&self, sim: &mut Tracked, explain: Explain<'_>) -> Result<()> {
        let as_move =
            |input: &Input| if let Input::Move(driven, _) = input { Some(driven.clone()) } else { None };
        let moves: Vec<Move> = self.entries_at(sim.tick()).filter_map(as_move).collect();
        sim.play(&moves, explain)
    }

    #[inline]
    pub fn apply_edits(&self, sim: &mut Tracked) {
        for input in self.entries_at(sim.tick()) {
            // Only edits that succeeded on this very state are logged.
            input.apply(sim).ok();
        }
    }

    pub fn advance(&self, sim: &mut Tracked) -> Result<()> {
        self.decide(sim, Explain::Nobody)?;
        self.apply_edits(sim);
        Ok(())
    }

    /// The position of the last checkpoint that is not after `tick`, or of the origin.
    pub fn checkpoint_for(&self, tick: u64) -> usize {
        self.checkpoints.partition_point(|checkpoint| checkpoint.tick() <= tick).saturating_sub(1)
    }

    /// How many entries come before the decision at `tick`.
    pub fn entries_before(&self, tick: u64) -> usize {
        self.log.partition_point(|entry| {
            entry.tick < tick || (entry.tick == tick && !matches!(entry.input, Input::Move(..)))
        })
    }

    /// A new branch that ends at `tick` with the first `kept` entries, and the entries left behind.
    pub fn forked(&self, number: u32, tick: u64, kept: usize) -> (Self, Vec<Arc<Entry>>) {
        let branch = Self {
            number,
            fork: Some((self.number, tick)),
            log: self.log.range(..kept).cloned().collect(),
            checkpoints: self.checkpoints[..=self.checkpoint_for(tick)].to_vec(),
            end: tick,
            hits: self.hits.range(..=tick).copied().collect(),
            events: self.events.until(tick),
            curves: Curves::default(),
        };
        (branch, self.log.range(kept..).cloned().collect())
    }
}
