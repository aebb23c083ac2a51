//! Breakpoints, and the search for the last tick at which one held.

use std::time::Instant;

use super::expression::Condition;
use super::timeline::{Timeline, Tracked};
use crate::engine::{AgentId, Result, Simulation};
use crate::store::Breakpoint;

/// A breakpoint that held, by its position in the list, and for whom.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hit {
    pub breakpoint: usize,
    pub agent: AgentId,
}

/// The enabled breakpoints, compiled for one state's focus agent and minds.
#[derive(Clone, Debug, Default)]
pub struct Armed(Vec<(usize, Condition)>);

impl Armed {
    /// Those that make no sense for this agent are left out. The list on screen says why.
    pub fn new(breakpoints: &[Breakpoint], sim: &Simulation) -> Self {
        let enabled = breakpoints.iter().enumerate().filter(|(_, breakpoint)| breakpoint.enabled);
        Self(
            enabled
                .filter_map(|(index, b)| Some((index, Condition::parse(&b.expression, sim).ok()?)))
                .collect(),
        )
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Call it once after every tick. Each condition sees each tick, so that `changed` stays true to it.
    #[inline]
    pub fn check(&mut self, sim: &Simulation) -> Option<Hit> {
        self.0.iter_mut().fold(None, |first, (breakpoint, condition)| {
            first.or(condition.check(sim).map(|agent| Hit { breakpoint: *breakpoint, agent }))
        })
    }
}

/// For each breakpoint, why it cannot be judged in this state, if so.
pub fn faults(breakpoints: &[Breakpoint], sim: &Simulation) -> Vec<Option<String>> {
    let fault = |it: &Breakpoint| Condition::parse(&it.expression, sim).err().map(|error| error.to_string());
    breakpoints.iter().map(fault).collect()
}

/// Replays history a stretch at a time, latest first, on a copy.
pub struct BackwardSearch {
    armed: Armed,
    /// The stretch being replayed, and the last hit in it so far.
    stretch: Option<(u64, Tracked)>,
    found: Option<(u64, Hit)>,
    /// The latest tick that has not been ruled out.
    limit: u64,
    from: u64,
}

pub enum Searched {
    Found(u64, Hit),
    Nothing,
    NotYet,
}

impl BackwardSearch {
    pub fn new(armed: Armed, from: u64) -> Self {
        Self { armed, stretch: None, found: None, limit: from.saturating_sub(1), from }
    }

    pub fn share_done(&self, timeline: &Timeline) -> f64 {
        (self.from - self.limit) as f64 / self.from.saturating_sub(timeline.origin()).max(1) as f64
    }

    pub fn work(&mut self, timeline: &Timeline, deadline: Instant) -> Result<Searched> {
        while self.limit > timeline.origin() {
            let (start, sim) = self.stretch.get_or_insert_with(|| {
                // One tick more than the stretch needs shows `changed` the decision before it.
                let sim = timeline.state_near(self.limit.saturating_sub(2));
                self.armed.0.iter_mut().for_each(|(_, condition)| condition.start_from(&sim));
                (if sim.tick() == timeline.origin() { sim.tick() } else { sim.tick() + 1 }, sim)
            });
            while sim.tick() < self.limit {
                timeline.branch().advance(sim)?;
                self.found = self.armed.check(sim).map(|hit| (sim.tick(), hit)).or(self.found);
                let slow = timeline.tick_cost().as_micros() > 20;
                if (slow || sim.tick().is_multiple_of(64)) && Instant::now() >= deadline {
                    return Ok(Searched::NotYet);
                }
            }
            if let Some((tick, hit)) = self.found {
                return Ok(Searched::Found(tick, hit));
            }
            self.limit = *start;
            self.stretch = None;
        }
        Ok(Searched::Nothing)
    }
}
