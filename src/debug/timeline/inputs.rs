//! Whatever changes the present branch's log: an edit, a driver's move, an undo, or a switch to another branch.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Entry, Input, Record, Timeline};
use crate::engine::{Decision, Error, Explain, Move, Result};

/// The entries that stopped being part of the present branch's history, and those that became so.
#[derive(Default)]
pub struct Rewrite {
    pub undone: Vec<Arc<Entry>>,
    pub redone: Vec<Arc<Entry>>,
    /// The first tick whose decision may differ, if the branch has changed.
    pub from: Option<u64>,
}

impl Timeline {
    /// Makes a change now, or none if it fails.
    pub fn edit(&mut self, input: Input) -> Result<Rewrite> {
        let began = Instant::now();
        input.apply(self.now_mut())?;
        self.replay_cost += began.elapsed();
        let tick = self.now.tick();
        let rewrite = self.make_present(tick);
        // A copy from this tick or later lacks the change.
        self.before.take_if(|before| before.tick() >= tick);
        self.log(Entry { tick, input });
        Ok(rewrite)
    }

    /// Does one tick with drivers' moves, or none if it fails. `record` makes the line of each that was
    /// carried out, given its position among the moves.
    pub fn drive(
        &mut self,
        moves: &[Move],
        mut record: impl FnMut(usize, &Decision<'_>) -> Option<Record>,
    ) -> Result<Rewrite> {
        let tick = self.now.tick();
        let began = Instant::now();
        self.now_mut().play(moves, Explain::Nobody).inspect_err(|_| self.undo_failed_tick())?;
        self.replay_cost += began.elapsed();
        let rewrite = self.make_present(tick);
        for (index, driven) in moves.iter().enumerate() {
            let record = self.now.decision(driven.agent).and_then(|made| record(index, &made));
            self.log(Entry { tick, input: Input::Move(driven.clone(), record) });
        }
        self.arrive();
        Ok(rewrite)
    }

    /// Starts a branch that ends just before the last edit so far, and moves to somewhere on it.
    pub fn undo_edit(&mut self) -> Result<Rewrite> {
        let done = self.branch().log.range(..self.branch().entries_before(self.now.tick()));
        let last = done.enumerate().rfind(|(_, entry)| !matches!(entry.input, Input::Move(..)));
        let (kept, tick) = last
            .map(|(index, entry)| (index, entry.tick))
            .ok_or_else(|| Error::new("there is no edit to undo"))?;
        self.leave();
        let rewrite = self.fork(tick, kept);
        self.move_to(self.state_near(tick.saturating_sub(1)));
        Ok(rewrite)
    }

    /// Makes another branch the present one, somewhere before its end.
    pub fn switch(&mut self, number: u32) -> Result<Rewrite> {
        let index = self.branches.iter().position(|branch| branch.number == number);
        let index = index.ok_or_else(|| Error::new(format!("there is no branch {number}")))?;
        self.leave();
        let (old, new) = (&self.branch().log, &self.branches[index].log);
        let shared = old.iter().zip(new).take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        let parting = [old, new].into_iter().filter_map(|log| Some(log.get(shared)?.tick));
        let rewrite = Rewrite {
            from: parting.chain([self.branches[index].end]).min(),
            undone: old.range(shared..).cloned().collect(),
            redone: new.range(shared..).cloned().collect(),
        };
        self.current = index;
        self.before = None;
        self.replay_cost = Duration::ZERO;
        self.move_to(self.state_near(self.branch().end.saturating_sub(1)));
        Ok(rewrite)
    }

    /// Starts a new branch if an input at this tick is in this one's past.
    fn make_present(&mut self, tick: u64) -> Rewrite {
        if tick == self.branch().end {
            Rewrite::default()
        } else {
            self.fork(tick, self.branch().entries_before(tick))
        }
    }

    fn fork(&mut self, tick: u64, kept: usize) -> Rewrite {
        let number = self.branches.iter().map(|branch| branch.number).max().unwrap_or(0) + 1;
        let (branch, undone) = self.branch().forked(number, tick, kept);
        self.log_bytes += branch.log.len() * size_of::<Arc<Entry>>();
        self.branches.push(branch);
        self.current = self.branches.len() - 1;
        self.before = None;
        self.keep_to_budget();
        Rewrite { undone, redone: Vec::new(), from: Some(tick) }
    }

    fn log(&mut self, entry: Entry) {
        self.log_bytes += entry.bytes();
        self.branches[self.current].log.push_back(Arc::new(entry));
    }
}
