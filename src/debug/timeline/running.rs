//! Running on from the present state, and taking checkpoints on the way.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Input, Timeline, Tracked};
use crate::engine::{Depth, Explain, Result, Simulation};

/// A checkpoint is taken once replaying from the last one would take this long.
const SPACING: Duration = Duration::from_millis(8);
/// Or this many times as long as taking one, if that is longer.
const SPACING_IN_COPIES: u32 = 8;
/// But never further apart than this, so that a step back takes under a second.
const WIDEST_SPACING: Duration = Duration::from_millis(300);

impl Timeline {
    /// The most replay that lies between two recent checkpoints.
    pub fn spacing(&self) -> Duration {
        (self.copy_cost * SPACING_IN_COPIES).clamp(SPACING, WIDEST_SPACING.max(2 * self.copy_cost))
    }

    /// Runs on toward `stop`, at least one tick, until it is there, the deadline passes, the world
    /// finishes or is edited, or `halts` says so after a tick. A tick that fails is undone.
    pub fn run(
        &mut self,
        stop: u64,
        deadline: Instant,
        mut halts: impl FnMut(&Simulation) -> bool,
    ) -> Result<()> {
        let began = Instant::now();
        let first = self.now.tick();
        let mut clock = began;
        let mut stride = 1;
        let mut halted = false;
        while !halted && self.now.tick() < stop && !self.now.world().is_finished() {
            let is_last = clock + self.tick_cost >= deadline;
            for _ in 0..if is_last { 1 } else { stride.min(stop - self.now.tick()) } {
                let is_edited = self.tick(is_last || self.now.tick() + 1 == stop)?;
                halted = halts(&self.now) || is_edited;
                if halted || self.now.world().is_finished() {
                    break;
                }
            }
            // Reading the clock costs as much as a small world's tick, so fast ticks share a reading.
            let lap = std::mem::replace(&mut clock, Instant::now());
            stride = if clock - lap < Duration::from_micros(100) { (stride * 2).min(64) } else { 1 };
            self.replay_cost += clock - lap;
            if is_last {
                break;
            }
        }
        if self.now.tick() > first {
            self.tick_cost = began.elapsed().div_f64((self.now.tick() - first) as f64);
        }
        Ok(())
    }

    /// Does the next tick as the log has it. `is_shown` says that a view may follow. Returns whether edits followed.
    #[inline]
    fn tick(&mut self, is_shown: bool) -> Result<bool> {
        let subject = self.now.subject();
        let is_explained = is_shown && self.now.is_crowded();
        let explain = if is_explained { Explain::Agent(subject, Depth::Mind) } else { Explain::Nobody };
        if is_shown {
            self.before = Some(Arc::clone(&self.now));
        }
        self.explanation = None;
        let began = self.now.is_crowded().then(Instant::now).filter(|_| Arc::strong_count(&self.now) > 1);
        let now = Arc::make_mut(&mut self.now);
        self.copy_cost = began.map_or(self.copy_cost, |began| began.elapsed());
        let decided = self.branches[self.current].decide(now, explain);
        let why = is_explained.then(|| now.take_why(subject)).flatten();
        decided.inspect_err(|_| self.undo_failed_tick())?;
        let is_edited = self.arrive();
        self.explanation = why.filter(|_| !is_edited).map(|why| (subject, why));
        Ok(is_edited)
    }

    /// A tick that fails is left half done, so the state before it is made again. Should that fail too, as
    /// it can only for a world or a mind that is not repeatable, the last checkpoint has to do.
    pub(super) fn undo_failed_tick(&mut self) {
        let tick = self.now.tick();
        self.move_to(self.state_at(tick).unwrap_or_else(|_| self.state_near(tick)));
    }

    /// What follows each decision: a checkpoint if one is due, and then the new tick's edits. Returns whether it has any.
    #[inline]
    pub(super) fn arrive(&mut self) -> bool {
        let branch = &mut self.branches[self.current];
        branch.end = branch.end.max(self.now.tick());
        branch.events.add(&self.now.reporter.latest);
        if self.replay_cost >= SPACING && self.replay_cost >= self.spacing() {
            self.take_checkpoint();
        }
        let branch = &self.branches[self.current];
        let is_edited = branch.entries_at(self.now.tick()).any(|input| !matches!(input, Input::Move(..)));
        if is_edited {
            branch.apply_edits(Arc::make_mut(&mut self.now));
        }
        is_edited
    }

    fn take_checkpoint(&mut self) {
        let began = Instant::now();
        let branch = &mut self.branches[self.current];
        let index = branch.checkpoint_for(self.now.tick());
        if branch.checkpoints[index].tick() < self.now.tick() {
            if self.now.is_crowded() {
                // The next tick makes the copy, which a view may have called for anyway.
                branch.checkpoints.insert(index + 1, Arc::clone(&self.now));
            } else {
                branch.checkpoints.insert(index + 1, Arc::new(Tracked::clone(&self.now)));
                // One slow copy, as when the process was paused, must not spread the next ones out.
                self.copy_cost = began.elapsed().min(self.copy_cost * 2 + Duration::from_micros(500));
            }
            self.keep_to_budget();
        }
        self.replay_cost = Duration::ZERO;
    }
}
