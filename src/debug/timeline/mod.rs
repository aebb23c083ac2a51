//! History: checkpoints and a log of inputs, in branches.
//!
//! The state at a tick is the nearest checkpoint before it, replayed. Wall time decides only where
//! checkpoints go, which no state depends on. Looking never changes a branch; acting in its past
//! starts a new one.

mod branch;
mod budget;
mod copies;
mod edit;
mod events;
mod inputs;
mod replay_file;
mod running;
#[cfg(test)]
mod tests;
mod tracked;

use std::sync::Arc;
use std::time::Duration;

pub use branch::{Branch, Entry, Input, Record};
pub use edit::Edit;
pub use events::{Happening, News};
pub use inputs::Rewrite;
pub use replay_file::Replay;
pub use tracked::Tracked;

use crate::engine::{AgentId, Curves, Result, Simulation, Why};

const MOST_HITS: usize = 4096;

pub struct Timeline {
    branches: Vec<Branch>,
    current: usize,
    /// Views share it, so it is copied only if it changes while one still does.
    now: Arc<Tracked>,
    /// The state just before the last decision, if it is at hand.
    before: Option<Arc<Tracked>>,
    /// In a crowd, the subject's last decision is explained as it is made, which spares making it again.
    explanation: Option<(AgentId, Why)>,
    /// How long it took to get here from the last checkpoint.
    replay_cost: Duration,
    copy_cost: Duration,
    tick_cost: Duration,
    budget: usize,
    /// An upper bound on the memory in the logs, made exact when it matters.
    log_bytes: usize,
    has_outgrown_budget: bool,
}

impl Timeline {
    /// `budget` is in bytes.
    pub fn new(sim: Simulation, budget: usize) -> Self {
        let sim = Tracked::new(sim);
        let branch = Branch {
            number: 1,
            fork: None,
            log: Default::default(),
            checkpoints: vec![Arc::new(sim.clone())],
            end: sim.tick(),
            hits: Default::default(),
            events: Default::default(),
            curves: Curves::default(),
        };
        Self::with_branches(vec![branch], 0, sim, budget)
    }

    fn with_branches(branches: Vec<Branch>, current: usize, now: Tracked, budget: usize) -> Self {
        let mut timeline = Self {
            branches,
            current,
            now: Arc::new(now),
            before: None,
            explanation: None,
            replay_cost: Duration::ZERO,
            copy_cost: Duration::ZERO,
            tick_cost: Duration::ZERO,
            budget,
            log_bytes: 0,
            has_outgrown_budget: false,
        };
        timeline.count_logs();
        timeline
    }

    pub fn now(&self) -> &Tracked {
        &self.now
    }

    pub fn shared_now(&self) -> Arc<Tracked> {
        Arc::clone(&self.now)
    }

    fn now_mut(&mut self) -> &mut Tracked {
        self.explanation = None;
        Arc::make_mut(&mut self.now)
    }

    fn move_to(&mut self, state: Tracked) {
        self.explanation = None;
        self.now = Arc::new(state);
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.current]
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// The earliest tick that can be reached.
    pub fn origin(&self) -> u64 {
        self.branch().checkpoints[0].tick()
    }

    pub fn is_at_end(&self) -> bool {
        self.now.tick() == self.branch().end
    }

    /// About how long a tick has been taking.
    pub fn tick_cost(&self) -> Duration {
        self.tick_cost
    }

    /// About how long a copy of the state takes, once one has shown that.
    pub fn copy_cost(&self) -> Duration {
        self.copy_cost
    }

    /// Keeps tracks of these agents from now on.
    pub fn follow(&mut self, agents: &[AgentId]) {
        self.now_mut().follow(agents);
        self.before = None;
    }

    /// Says that a program is going to drive the agent, at whatever tick.
    pub fn expect_driver(&mut self, agent: AgentId) {
        let checkpoints = self.branches.iter_mut().flat_map(|branch| &mut branch.checkpoints);
        checkpoints.chain([&mut self.now]).map(Arc::make_mut).for_each(|sim| sim.expect_driver(agent));
    }

    /// A copy of the latest state that is at hand and not after `tick`, or of the origin.
    pub fn state_near(&self, tick: u64) -> Tracked {
        let branch = self.branch();
        let checkpoint = &branch.checkpoints[branch.checkpoint_for(tick)];
        if let Some(before) =
            self.before.as_ref().filter(|sim| (checkpoint.tick()..=tick).contains(&sim.tick()))
        {
            return Tracked::clone(before);
        }
        let mut sim = Tracked::clone(checkpoint);
        sim.follow(&self.now.followed());
        branch.apply_edits(&mut sim);
        sim
    }

    /// A copy of the state at a tick, by replay.
    pub fn state_at(&self, tick: u64) -> Result<Tracked> {
        let mut sim = self.state_near(tick);
        while sim.tick() < tick {
            self.branch().advance(&mut sim)?;
        }
        Ok(sim)
    }

    /// The state in which the last decision was made, unless history starts here.
    pub fn before(&mut self) -> Option<&Arc<Tracked>> {
        let tick = self.now.tick().checked_sub(1).filter(|&tick| tick >= self.origin())?;
        if self.before_at_hand().is_none() {
            self.before = self.state_at(tick).ok().map(Arc::new);
        }
        self.before.as_ref()
    }

    /// The same, unless it would have to be replayed.
    pub fn before_at_hand(&self) -> Option<&Arc<Tracked>> {
        self.before.as_ref().filter(|sim| sim.tick() + 1 == self.now.tick())
    }

    /// The explanation of the agent's last decision, if it was kept and nothing has changed since.
    pub fn explanation(&self, agent: AgentId) -> Option<&Why> {
        self.explanation.as_ref().filter(|(explained, _)| *explained == agent).map(|(_, why)| why)
    }

    /// Moves to the best place from which to [`run`](Self::run) to `target`.
    pub fn approach(&mut self, target: u64) {
        // Arriving from the tick before leaves that tick's state at hand, to explain its decision.
        let aim = target.saturating_sub(1);
        let branch = self.branch();
        let from = branch.checkpoints[branch.checkpoint_for(aim)].tick();
        if !(from..=target).contains(&self.now.tick()) {
            self.leave();
            self.move_to(self.state_near(aim));
            self.replay_cost = Duration::ZERO;
        }
    }

    fn leave(&mut self) {
        if self.is_at_end() {
            self.branches[self.current].curves = self.now.curves().clone();
        }
    }

    pub fn mark_hit(&mut self) {
        let hits = &mut self.branches[self.current].hits;
        hits.insert(self.now.tick());
        if hits.len() > MOST_HITS {
            hits.pop_first();
        }
    }
}
