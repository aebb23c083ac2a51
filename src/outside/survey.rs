//! Finds the ranges of the senses that have no bounds, by playing at random before the run begins.
//!
//! A mind is built for its senses' ranges, so they cannot grow during a run. The seed is always the same, so that
//! every run of one environment has the same senses.

use std::time::{Duration, Instant};

use super::observations::{Range, Sample};
use super::session::Session;
use crate::engine::{Cuts, Result, Stream};
use crate::recording::OutsideWorld;

const STEPS: usize = 2000;
const PATIENCE: Duration = Duration::from_secs(5);
const SEED: u64 = 0;

pub fn measure(session: &mut Session) -> Result<()> {
    let is_unknown = |index: &usize| matches!(session.gauges[*index].range, Range::Open { seen: None, .. });
    let mut samples: Vec<(usize, Vec<f32>)> =
        (0..session.gauges.len()).filter(is_unknown).map(|index| (index, Vec::new())).collect();
    if samples.is_empty() {
        return Ok(());
    }
    let began = Instant::now();
    let mut stream = Stream::new(SEED, 0);
    let mut senses = session.reset(Some(SEED))?;
    let mut is_over = false;
    for step in 0..STEPS {
        samples.iter_mut().for_each(|(index, sample)| sample.extend(senses.readings[*index].ordinal()));
        if began.elapsed() > PATIENCE {
            log::warn!(
                "the environment is slow, so the ranges of its unbounded senses come from only {step} steps"
            );
            break;
        }
        (senses, is_over) = if is_over {
            (session.reset(None)?, false)
        } else {
            session
                .act(&session.actions.at_random(&mut stream))
                .map(|(senses, outcome)| (senses, outcome.done))?
        };
    }
    for (index, sample) in samples {
        if let Range::Open { seen, .. } = &mut session.gauges[index].range {
            let low = sample.iter().copied().fold(f32::MAX, f32::min);
            let high = sample.iter().copied().fold(f32::MIN, f32::max);
            *seen = Some(Sample { low, high, cuts: Cuts::of(sample) });
        }
    }
    Ok(())
}
