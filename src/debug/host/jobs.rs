//! Moving through time. A job runs in slices, so that any key can replace or cancel it.

use std::time::{Duration, Instant};

use super::super::breakpoints::{Armed, BackwardSearch, Hit, Searched};
use super::super::keys::Keys;
use super::super::{Activity, Notice, Speed};
use super::{Host, OWNER, ViewerId};
use crate::engine::{AgentId, Choice, Error, Framing, MAX_COUNT, Result, Scene, Senses, Simulation, figure};
use crate::questions::{HelpWanted, MayWantHelp, WaitingMove};

/// A throttled run wakes no more often than this, and never catches up on more than a few of them.
const BEAT: Duration = Duration::from_millis(15);
/// Repeating a move gives up after this many ticks without news.
const MOST_REPEATS: u32 = 1000;

pub enum Job {
    Idle,
    Running { armed: Armed, due: Instant, until: u64 },
    Going { from: u64, target: u64, hit: Option<Hit>, then_runs_to: Option<u64> },
    SearchingForward(Armed),
    SearchingBackward(Box<BackwardSearch>),
    Repeating { viewer: ViewerId, choice: Choice, until: Until, left: u32, armed: Armed },
}

/// What ends the repeating of a move.
pub enum Until {
    /// Something is sensed that differs from these senses.
    News(Senses),
    /// There is nothing more to wait for.
    Released,
}

/// Only a run that someone watches stops for a mind's question.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    Watched,
    Skipped,
}

impl Job {
    pub fn repeating(viewer: ViewerId, choice: Choice, until: Until, armed: Armed) -> Self {
        Self::Repeating { viewer, choice, until, left: MOST_REPEATS, armed }
    }
}

impl Host {
    pub(super) fn activity(&self) -> Activity {
        match &self.job {
            Job::Idle => Activity::Paused,
            Job::Running { .. } | Job::Repeating { .. } => Activity::Running,
            Job::Going { from, target, .. } => Activity::Going(
                *target,
                (self.timeline.now().tick() - from) as f64 / (target - from).max(1) as f64,
            ),
            Job::SearchingForward(_) => Activity::Searching(None),
            Job::SearchingBackward(search) => Activity::Searching(Some(search.share_done(&self.timeline))),
        }
    }

    pub(super) fn job_due(&self) -> Option<Instant> {
        match self.job {
            Job::Idle => None,
            Job::Running { .. } if self.awaits_first_key() => None,
            Job::Running { due, .. } => Some(due),
            _ => Some(Instant::now()),
        }
    }

    /// Whether the job in hand needs no later tick than the present one.
    pub(super) fn is_looking_backward(&self) -> bool {
        match self.job {
            Job::Going { target, .. } => target <= self.timeline.now().tick(),
            Job::SearchingBackward(_) => true,
            _ => false,
        }
    }

    /// The tick that the present is, or is about to be.
    pub(super) fn destination(&self) -> u64 {
        if let Job::Going { target, .. } = self.job { target } else { self.timeline.now().tick() }
    }

    pub(super) fn armed(&self) -> Armed {
        Armed::new(&self.brief.breakpoints, self.timeline.now())
    }

    /// Makes the job in hand follow a change to the breakpoints, or to what they name.
    pub(super) fn rearm(&mut self) {
        let fresh = self.armed();
        match &mut self.job {
            Job::Running { armed, .. } | Job::SearchingForward(armed) | Job::Repeating { armed, .. } => {
                *armed = fresh
            }
            Job::SearchingBackward(_) => self.job = Job::Idle,
            Job::Going { hit, .. } => *hit = None,
            Job::Idle => {}
        }
    }

    pub(super) fn start_running(&mut self) {
        for viewer in &mut self.viewers {
            if let Some(takeover) = &mut viewer.takeover {
                takeover.keys = Keys::default();
                viewer.say("Real time starts with your next key.");
            }
        }
        self.job = Job::Running { armed: self.armed(), due: Instant::now(), until: MAX_COUNT };
    }

    /// A person drives at a speed of their own, which starts as the world's.
    pub(super) fn speed(&self) -> Speed {
        self.takeovers().next().map_or(self.speed, |takeover| takeover.speed)
    }

    pub(super) fn change_speed(&mut self, change: fn(Speed) -> Speed) {
        let takeover = self.viewers.iter_mut().find_map(|viewer| viewer.takeover.as_mut());
        let speed = takeover.map_or(&mut self.speed, |takeover| &mut takeover.speed);
        *speed = change(*speed);
        if let (Job::Running { due, .. }, Speed::TicksASecond(rate)) = (&mut self.job, *speed) {
            *due = (*due).min(Instant::now() + Duration::from_secs(1) / rate);
        }
    }

    pub(super) fn go_to(&mut self, target: u64) -> Result<()> {
        let origin = self.timeline.origin();
        if target < origin {
            return Err(Error::new(format!("history starts at tick {origin}")));
        }
        let target = target.min(MAX_COUNT);
        self.timeline.approach(target);
        self.job = Job::Going { from: self.timeline.now().tick(), target, hit: None, then_runs_to: None };
        Ok(())
    }

    pub(super) fn step_back(&mut self) -> Result<()> {
        self.go_to(self.destination().checked_sub(1).ok_or_else(|| Error::new("history starts at tick 0"))?)
    }

    fn armed_for_search(&self) -> Result<Armed> {
        let none = || Error::new("no breakpoint is on; set one with `:break`, such as `:break reward > 0`");
        Some(self.armed()).filter(|armed| !armed.is_empty()).ok_or_else(none)
    }

    pub(super) fn search_forward(&mut self) -> Result<()> {
        self.job = Job::SearchingForward(self.armed_for_search()?);
        Ok(())
    }

    pub(super) fn search_backward(&mut self) -> Result<()> {
        self.job = Job::SearchingBackward(Box::new(BackwardSearch::new(
            self.armed_for_search()?,
            self.destination(),
        )));
        Ok(())
    }

    /// Runs toward `stop`, with the outside driver's moves where the future is still unwritten.
    fn advance(
        &mut self,
        stop: u64,
        deadline: Instant,
        armed: &mut Armed,
        manner: Manner,
    ) -> Result<Option<Hit>> {
        let stop = stop.min(self.horizon.unwrap_or(MAX_COUNT));
        let mut hit = None;
        let mut asks = false;
        let listens = manner == Manner::Watched && self.may_be_asked();
        while hit.is_none()
            && !asks
            && self.timeline.now().tick() < stop
            && !self.timeline.now().world().is_finished()
            && !self.is_world_unfinished()
        {
            let console = self.registry.console();
            console.set_tick(self.timeline.now().tick());
            if self.outsider.is_some() && !self.is_anyone_driving() && self.timeline.is_at_end() {
                if !self.step_by_outsider(deadline)? {
                    break;
                }
                hit = armed.check(self.timeline.now());
            } else {
                let written = self.outsider.is_some() && !self.timeline.is_at_end();
                let stop = if written { stop.min(self.timeline.branch().end) } else { stop };
                self.timeline.run(stop, deadline, |sim| {
                    console.set_tick(sim.tick());
                    hit = armed.check(sim);
                    asks = listens && question(sim).is_some();
                    hit.is_some() || asks
                })?;
            }
            if Instant::now() >= deadline {
                break;
            }
        }
        Ok(hit)
    }

    pub(super) fn work_on_job(&mut self, deadline: Instant) -> Result<()> {
        let mut job = std::mem::replace(&mut self.job, Job::Idle);
        let (hit, is_over) = match &mut job {
            Job::Idle => (None, true),
            Job::Running { armed, due, until } => {
                let first = self.timeline.now().tick();
                let hit = self.run_on(armed, due, *until, deadline)?;
                if self.timeline.now().tick() > first {
                    *due += self.pause_for_a_milestone();
                }
                (hit, self.timeline.now().tick() >= *until || hit.is_none() && self.hear_question()?)
            }
            Job::Going { target, hit, then_runs_to, .. } => {
                self.advance(*target, deadline, &mut Armed::default(), Manner::Skipped)?;
                let arrived = self.timeline.now().tick() >= *target;
                if let Some(until) = then_runs_to.filter(|_| arrived) {
                    self.job = Job::Running { armed: self.armed(), due: Instant::now(), until };
                }
                (hit.filter(|_| arrived), arrived)
            }
            Job::SearchingForward(armed) => {
                (self.advance(MAX_COUNT, deadline, armed, Manner::Skipped)?, false)
            }
            Job::SearchingBackward(search) => {
                match search.work(&self.timeline, deadline)? {
                    Searched::NotYet => self.job = job,
                    Searched::Nothing => {
                        self.announce(&Notice::plain("No breakpoint holds before this tick."))
                    }
                    Searched::Found(target, hit) => {
                        self.timeline.approach(target);
                        self.job = Job::Going {
                            from: self.timeline.now().tick(),
                            target,
                            hit: Some(hit),
                            then_runs_to: None,
                        };
                    }
                }
                return Ok(());
            }
            Job::Repeating { viewer, choice, until, left, armed } => {
                self.drive_by_hand(vec![(*viewer, (*choice).into())])?;
                *left -= 1;
                let sim = self.timeline.now();
                let agent = self.viewer(*viewer).focus;
                let is_move = sim.role(agent).action(*choice).way().is_some();
                let bumped = |at| is_move && at == sim.world().position(agent);
                let ended =
                    sim.decision(agent).is_some_and(|made| made.outcome.done || bumped(made.position));
                let is_news = match until {
                    Until::News(senses) => {
                        sim.role(agent).is_news(&senses.readings, &sim.senses(agent).readings)
                    }
                    Until::Released => sim.world().ask(&WaitingMove(agent)).is_none(),
                };
                (armed.check(sim), *left == 0 || ended || is_news)
            }
        };
        if let Some(hit) = hit {
            self.stop_at(hit);
        } else if !is_over && self.timeline.now().world().is_finished() {
            self.announce(&Notice::plain("The world is finished."));
        } else if !is_over {
            self.job = job;
        }
        Ok(())
    }

    /// A second of the world's own time, but never more than a real one.
    fn pause_for_a_milestone(&self) -> Duration {
        let now = self.timeline.now();
        match (self.speed(), now.reporter.milestones().next()) {
            (Speed::TicksASecond(rate), Some(_)) => Duration::from_secs(1) * now.pace().min(rate) / rate,
            _ => Duration::ZERO,
        }
    }

    /// Does the ticks that have come due.
    fn run_on(
        &mut self,
        armed: &mut Armed,
        due: &mut Instant,
        until: u64,
        deadline: Instant,
    ) -> Result<Option<Hit>> {
        let now = Instant::now();
        let first = self.timeline.now().tick();
        let period = self.speed().period();
        let latched = self.latched_moves();
        if !latched.is_empty() {
            *due = now + period.max(BEAT);
            self.drive_by_hand(latched)?;
            return Ok(armed.check(self.timeline.now()));
        }
        if period.is_zero() {
            return self.advance(until, deadline, armed, Manner::Watched);
        }
        let late = now.saturating_duration_since(*due).min(4 * BEAT);
        let ticks = (late + BEAT).div_duration_f64(period).ceil() as u64;
        let hit = self.advance(until.min(first + ticks), deadline, armed, Manner::Watched)?;
        *due = now - late + period * (self.timeline.now().tick() - first) as u32;
        Ok(hit)
    }

    fn stop_at(&mut self, Hit { breakpoint, agent }: Hit) {
        self.timeline.mark_hit();
        let sim = self.timeline.now();
        let whom = if agent == sim.subject() { String::new() } else { format!(" for {}", sim.name(agent)) };
        let news = episode_news(sim, agent).map(|news| format!(". {news}")).unwrap_or_default();
        self.announce(&Notice::plain(format!(
            "Breakpoint {} holds{whom}: {}{news}",
            breakpoint + 1,
            self.brief.breakpoints[breakpoint].expression
        )));
        // The panes should explain the decision that stopped the run, unless that takes a body from its driver.
        if self.viewer(OWNER).takeover.is_none() {
            self.viewer_mut(OWNER).focus = agent;
            self.track_viewers();
        }
    }
}

/// What the subject's mind wants to ask a person, if anything.
pub fn question(sim: &Simulation) -> Option<String> {
    let mind = sim.mind(sim.subject());
    if mind.ask(&MayWantHelp)? { mind.ask(&HelpWanted(sim.senses(sim.subject()))) } else { None }
}

/// If the agent's last move ended an episode, the map already shows the next one, which is easy to miss.
pub(super) fn episode_news(sim: &Simulation, agent: AgentId) -> Option<String> {
    let outcome = sim.decision(agent)?.outcome;
    let is_on_tiles =
        || matches!(sim.world().scene(agent), Scene { framing: Framing::Tiles, width: 1.., .. });
    let how = if outcome.truncated { "ran out of time" } else { "ended" };
    (outcome.done && !sim.world().is_finished() && is_on_tiles()).then(|| {
        format!(
            "The episode {how}, with a last reward of {}. This is the next one.",
            figure(outcome.reward.into())
        )
    })
}
