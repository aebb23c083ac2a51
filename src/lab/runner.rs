//! Runs a simulation until it is told to stop, with a driver and a trace if wanted.

use std::fmt;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::recorder::Recorder;
use crate::debug::driver::{Answer, Driver};
use crate::debug::expression::Condition;
use crate::engine::{Depth, Explain, Move, Result, Simulation, counted};
use crate::store::Length;
use crate::store::trace::{TraceFile, decision_line};

/// An outside environment may have no step limit, so an episode that reaches this many ticks gets a warning.
const SUSPECT_EPISODE: u64 = 10_000;

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stopped {
    Ticks,
    Episodes,
    Until,
    Finished,
    Interrupted,
}

/// How many more ticks and episodes to run. The first limit that is reached ends the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    pub ticks: Option<u64>,
    pub episodes: Option<u64>,
}

impl Limits {
    /// These limits, or the world's own length if none is set.
    pub fn or(self, length: Length) -> Self {
        if self == Self::default() { length.into() } else { self }
    }

    /// One of so many equal parts.
    pub fn divided(self, parts: u64) -> Self {
        let part = |most: Option<u64>| most.map(|most| most.div_ceil(parts));
        Self { ticks: part(self.ticks), episodes: part(self.episodes) }
    }
}

impl fmt::Display for Limits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [(self.episodes, "episode"), (self.ticks, "tick")];
        let given: Vec<String> =
            limits.into_iter().filter_map(|(most, noun)| Some(counted(most?, noun))).collect();
        out.write_str(&if given.is_empty() {
            "the world's own length".to_owned()
        } else {
            given.join(" or ")
        })
    }
}

impl From<Length> for Limits {
    fn from(length: Length) -> Self {
        match length {
            Length::Ticks(ticks) => Self { ticks: Some(ticks), episodes: None },
            Length::Episodes(episodes) => Self { ticks: None, episodes: Some(episodes) },
        }
    }
}

pub struct Tracing {
    pub file: TraceFile,
    /// Every agent's decisions, rather than the focus agent's.
    pub everyone: bool,
    pub explained: bool,
}

#[derive(Default)]
pub struct Runner {
    pub limits: Limits,
    pub until: Option<Condition>,
    pub driver: Option<Driver>,
    pub tracing: Option<Tracing>,
    pub recorders: Vec<Recorder>,
    /// Things that the caller should pass on, though the run went on.
    pub warnings: Vec<String>,
}

impl Runner {
    /// `pulse` is called many times a second with the share done, and can interrupt the run.
    pub fn run(
        &mut self,
        sim: &mut Simulation,
        mut pulse: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Stopped> {
        let stopped = self.go(sim, &mut pulse);
        self.finish(sim, stopped)
    }

    /// Lets the driver go and closes the trace, whether or not the run has failed.
    pub fn finish(&mut self, sim: &Simulation, mut stopped: Result<Stopped>) -> Result<Stopped> {
        if let Some(driver) = self.driver.take() {
            let failure = driver.part(sim, sim.subject(), &[]);
            self.warnings.extend(failure.map(|failure| format!("{failure} after the last tick")));
        }
        // A run of no decisions still leaves a trace, unless it was cut short.
        if let Some(tracing) =
            self.tracing.as_mut().filter(|_| stopped.as_ref().is_ok_and(|it| *it != Stopped::Interrupted))
        {
            stopped = tracing.file.write("").and(stopped);
        }
        let flushed = self.tracing.as_mut().map_or(Ok(()), |tracing| tracing.file.flush());
        stopped.and_then(|stopped| flushed.map(|()| stopped))
    }

    /// Runs to the limits, and keeps the driver for more. [`finish`](Self::finish) must follow.
    pub fn go(
        &mut self,
        sim: &mut Simulation,
        pulse: &mut impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<Stopped> {
        let focus = sim.subject();
        let first_tick = sim.tick();
        let first_episode = sim.episode(focus);
        let [most_ticks, most_episodes] =
            [self.limits.ticks, self.limits.episodes].map(|most| most.unwrap_or(u64::MAX));
        let explain = match self.tracing {
            Some(Tracing { explained: true, everyone: true, .. }) => Explain::Everybody,
            Some(Tracing { explained: true, .. }) => Explain::Agent(focus, Depth::Decision),
            _ => Explain::Nobody,
        };
        // Whatever is outside may take any time over a tick.
        let is_outside = self.driver.is_some() || sim.world().is_recorded();
        let stride = if is_outside { 1 } else { (1024 / sim.bodies().len()).max(1) };
        let may_never_end = self.limits.ticks.is_none() && sim.world().is_recorded();
        let mut episode_began = first_tick;
        let mut to_pulse = 0;
        loop {
            let ticks = sim.tick() - first_tick;
            let episodes = sim.episode(focus) - first_episode;
            if ticks >= most_ticks {
                return Ok(Stopped::Ticks);
            } else if episodes >= most_episodes {
                return Ok(Stopped::Episodes);
            } else if sim.world().is_finished() {
                return Ok(Stopped::Finished);
            }
            if to_pulse == 0 {
                let share = (ticks as f64 / most_ticks as f64).max(episodes as f64 / most_episodes as f64);
                if pulse(share).is_break() {
                    return Ok(Stopped::Interrupted);
                }
                to_pulse = stride;
            }
            to_pulse -= 1;
            let ControlFlow::Continue(driven) = self.consult_driver(sim)? else { continue };
            sim.step_with(driven.as_slice(), explain)?;
            if let Some(Tracing { file, everyone, .. }) = &mut self.tracing {
                let agents = sim.agents().filter(|&agent| *everyone || agent == focus);
                agents
                    .filter_map(|agent| sim.decision(agent))
                    .try_for_each(|made| file.write(&decision_line(&made)))?;
            }
            if sim.episode(focus) - first_episode > episodes {
                episode_began = sim.tick();
            } else if may_never_end && sim.tick() - episode_began == SUSPECT_EPISODE {
                log::warn!(
                    "an episode of `{}` has lasted {SUSPECT_EPISODE} ticks, and may never end. Limit the run with \
                     --ticks, or a Gymnasium task's episodes with --set env.max_episode_steps=N",
                    sim.group(focus).name
                );
            }
            self.recorders.iter_mut().for_each(|recorder| recorder.note(sim));
            if self.until.as_mut().is_some_and(|until| until.check(sim).is_some()) {
                return Ok(Stopped::Until);
            }
        }
    }

    /// The driver's move if it makes one, or a break while it is still thinking.
    #[inline]
    fn consult_driver(&mut self, sim: &Simulation) -> Result<ControlFlow<(), Option<Move>>> {
        let Some(driver) = &mut self.driver else { return Ok(ControlFlow::Continue(None)) };
        Ok(ControlFlow::Continue(match driver.ask(sim, sim.subject(), &[], Duration::from_millis(50))? {
            Answer::Move(driven) => Some(driven),
            Answer::Pass => None,
            Answer::Waiting => return Ok(ControlFlow::Break(())),
            Answer::Gone(remark) => {
                self.warnings.extend(
                    remark.map(|remark| format!("{remark}; the mind took over at tick {}", sim.tick())),
                );
                self.driver = None;
                None
            }
        }))
    }
}
