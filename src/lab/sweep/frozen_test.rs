//! Judges a trained run while nothing learns or explores.
//!
//! The run itself goes on, so that a driver and an outside world keep what they hold. Each metric is worked out
//! from the test's own ticks, since most of them also remember some training.

use std::ops::ControlFlow;

use super::super::runner::{Limits, Runner, Stopped};
use super::result::{Measured, RunResult};
use crate::engine::{Metric, Result, Sample, Simulation};
use crate::store::Length;

pub const TEST_PREFIX: &str = "test.";
/// The number of episodes that a test finished.
pub const TEST_EPISODES: &str = "test.episodes";
/// What there is to say of a test that was given up.
pub const GIVEN_UP: &str = "had a test episode that did not end, and so no test results; give the world a step limit, \
                            or use --test-ticks";
/// A frozen mind may go round in a circle. An episode is given up after this many ticks, or as many as training took.
const PATIENCE: u64 = 10_000;

fn measured(metric: Metric, before: &Sample, after: &Sample) -> Measured {
    let name = metric.name;
    let now = after.metrics.get(name).copied();
    let (value, about) = match after.totals.get(name) {
        Some(total) => {
            let earlier = before.totals.get(name).copied().unwrap_or_default();
            (total.since(earlier).mean(), "over the frozen test alone")
        }
        None if metric.is_count => (
            now.map(|count| count - before.metrics.get(name).unwrap_or(&0.0)),
            "counted in the frozen test alone",
        ),
        None => (now, "at the end of the frozen test"),
    };
    Measured::new(format!("{TEST_PREFIX}{name}"), value, format!("{name}, {about}"))
}

/// Adds its results to those of the training.
pub fn run(
    runner: &mut Runner,
    sim: &mut Simulation,
    length: Length,
    result: &mut RunResult,
    pulse: &mut impl FnMut(f64) -> ControlFlow<()>,
) -> Result<Stopped> {
    let one_episode = Limits { episodes: Some(1), ticks: Some(PATIENCE.max(sim.tick())) };
    let mut go = |sim: &mut Simulation, limits: Limits| {
        runner.limits = limits;
        runner.until = None;
        runner.go(sim, &mut |_| pulse(1.0))
    };
    sim.freeze(true);
    let mut stopped = Stopped::Episodes;
    let is_under_way = sim.decision(sim.subject()).is_some_and(|made| !made.outcome.done);
    if is_under_way && matches!(length, Length::Episodes(_)) {
        stopped = go(sim, one_episode)?;
    }
    let before = sim.sample();
    match length {
        Length::Ticks(_) => stopped = go(sim, length.into())?,
        Length::Episodes(wanted) => {
            while stopped == Stopped::Episodes && sim.episode(sim.subject()) - before.episode < wanted {
                stopped = go(sim, one_episode)?;
            }
        }
    }
    let after = sim.sample();
    let episodes = Some((after.episode - before.episode) as f64);
    let episodes = Measured::new(TEST_EPISODES, episodes, "episodes that the frozen test finished");
    // The episodes before a mind got stuck would flatter it.
    let is_given_up = stopped == Stopped::Ticks && matches!(length, Length::Episodes(_));
    let results = sim.metrics().into_iter().map(|metric| measured(metric, &before, &after));
    let results = results.map(|it| Measured { value: it.value.filter(|_| !is_given_up), ..it });
    result.metrics.extend(results.chain([episodes]));
    result.is_test_given_up = is_given_up;
    Ok(stopped)
}
