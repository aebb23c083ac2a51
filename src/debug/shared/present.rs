//! One moment of a shared world, as a value that any number of threads can make views of.

use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::super::breakpoints::faults;
use super::super::hindsight::complete;
use super::super::shown::LastTick;
use super::super::timeline::{Branch, Happening, Tracked};
use super::super::{Activity, Attendance, BranchView, Driving, PlayerView, Shown, Speed, View};
use super::state::Pace;
use crate::catalog::Registry;
use crate::engine::{AgentId, Depth, Explain, Why};
use crate::store::{Brief, Home};

/// What never changes about a shared world.
pub struct Venue {
    pub name: Arc<str>,
    pub registry: Registry,
    pub home: Home,
    pub brief: Brief,
    /// The memory for history, in bytes.
    pub budget: usize,
    /// The account that serves it.
    pub owner: u32,
}

/// The run at one tick.
pub struct Snapshot {
    pub now: Arc<Tracked>,
    /// The last tick alone, from the state before it.
    pub last_tick: Branch,
    /// The latest states that were shown, oldest first, for the watches.
    pub recent: Vec<Arc<Tracked>>,
    /// The agents that someone follows.
    pub followed: Vec<AgentId>,
    /// Their explanations. The first viewer who needs one makes the tick again for all.
    pub whys: OnceLock<Vec<Option<Why>>>,
    pub origin: u64,
    pub log: Vec<Happening>,
    pub history_bytes: usize,
}

#[derive(Clone)]
pub struct Present {
    pub snapshot: Arc<Snapshot>,
    pub pace: Pace,
    pub players: Arc<[PlayerView]>,
    pub watchers: usize,
    /// Whether the disk is behind.
    pub is_unsaved: bool,
    /// When this viewer should see it, unless they wait for the answer to a key.
    pub turn: Instant,
}

impl Snapshot {
    fn before(&self) -> Option<&Tracked> {
        let before = &self.last_tick.checkpoints[0];
        (before.tick() < self.now.tick() && !self.last_tick.swaps_a_mind_at(self.now.tick()))
            .then_some(before)
    }

    fn explain(&self, before: &Tracked, agents: &[AgentId]) -> Vec<Option<Why>> {
        let mut sim = before.clone();
        let is_made = self.last_tick.decide(&mut sim, Explain::Agents(agents, Depth::Mind)).is_ok();
        agents.iter().map(|&agent| sim.take_why(agent).filter(|_| is_made)).collect()
    }

    fn last_decision(&self, agent: AgentId, is_hurried: bool) -> Option<Shown> {
        let before = self.before()?;
        let why = match self.followed.iter().position(|&followed| followed == agent) {
            Some(index) => self.whys.get_or_init(|| self.explain(before, &self.followed))[index].clone(),
            None => self.explain(before, &[agent]).pop().flatten(),
        };
        Shown::of_last(
            &LastTick { before, after: &self.now, branch: &self.last_tick, is_hurried },
            agent,
            why?,
        )
    }
}

impl Present {
    pub fn tick(&self) -> u64 {
        self.snapshot.now.tick()
    }

    /// For a viewer with this focus, whose own agent is `own`.
    pub fn view(
        &self,
        venue: &Venue,
        brief: &Brief,
        focus: AgentId,
        own: Option<AgentId>,
        teaching: bool,
    ) -> View {
        let snapshot = &self.snapshot;
        let now = &snapshot.now;
        let is_running = !self.pace.is_paused && !now.world().is_finished();
        let last = snapshot.last_decision(focus, is_running && self.pace.speed == Speed::Unthrottled);
        let mut shown = last.unwrap_or_else(|| Shown::of_next(now, focus, now.mode(focus)));
        // An expression is about the subject. A copy of a large world for each viewer would cost more than its screen does.
        let mut sim = Arc::clone(now);
        if !(brief.watches.is_empty() && brief.breakpoints.is_empty()) && sim.subject() != focus {
            Arc::make_mut(&mut sim).set_subject(focus);
        }
        let watches = complete(&brief.watches, &sim, focus, &mut shown.thought.why, |visit| {
            snapshot.recent.iter().enumerate().for_each(|(index, state)| visit(state, index > 0));
        });
        let is_driven =
            self.players.iter().any(|it| it.agent == focus && it.attendance == Attendance::Driving);
        let only = BranchView {
            number: 1,
            fork: None,
            end: now.tick(),
            is_current: true,
            curves: now.curves().clone(),
        };
        View {
            brief: brief.clone(),
            breakpoint_faults: faults(&brief.breakpoints, &sim),
            sim,
            focus,
            trail: now.track(focus).map(|track| track.trail.clone()).unwrap_or_default(),
            shown,
            activity: if is_running { Activity::Running } else { Activity::Paused },
            speed: self.pace.speed,
            driving: match is_driven {
                true if own == Some(focus) => Driving::Person,
                true => Driving::SomeoneElse,
                false => Driving::Mind,
            },
            teaching,
            span: snapshot.origin..=now.tick(),
            events: Vec::new(),
            log: snapshot.log.clone(),
            banner: now.reporter.milestones().collect(),
            branches: vec![only],
            history_bytes: snapshot.history_bytes,
            watches,
            driver_says: String::new(),
            output: venue.registry.console().lines(),
            has_unwritten_moves: self.is_unsaved,
            blind: None,
            shared: None,
        }
    }
}
