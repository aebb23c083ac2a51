//! Teaches a mind from recorded decisions, just as if they were being made in front of it.

use std::collections::BTreeMap;
use std::path::Path;

use super::Pulse;
use crate::catalog::read_own;
use crate::engine::{By, Error, Result, Simulation};
use crate::store::{Format, trace};

/// Which of the decisions of the focus agent's role to learn from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lessons {
    Driven,
    All,
}

pub struct Learned {
    pub decisions: usize,
    /// Whether it was stopped before the end of the trace.
    pub is_interrupted: bool,
    pub warning: Option<Error>,
}

pub fn learn(sim: &mut Simulation, path: &Path, lessons: Lessons, pulse: Pulse<'_>) -> Result<Learned> {
    let pupil = sim.subject();
    let in_file = |error: Error| error.in_file(path.display());
    let role = sim.role(pupil);
    let trace = trace::read(&read_own(path, Format::Trace)?, |line| {
        if line.role != role.name || (lessons == Lessons::Driven && line.by == By::Mind) {
            return Ok(None);
        }
        Ok(Some((line.senses(role)?, line.action(role)?, line.outcome()?, line.agent)))
    });
    let trace = trace.map_err(in_file)?;
    if !trace.header.roles.contains_key(&role.name) {
        return Err(in_file(Error::new(format!(
            "it is a trace of {}, which has no role `{}`",
            trace.header.world, role.name
        ))));
    }
    let total = trace.decisions.len();
    let mut decisions = 0;
    // Each agent's decisions make a story of their own.
    let mut stories: BTreeMap<String, Vec<_>> = BTreeMap::new();
    for (tick, (senses, action, outcome, agent)) in trace.decisions {
        stories.entry(agent).or_default().push((tick, senses, action, outcome));
    }
    let mut is_interrupted = false;
    'stories: for story in stories.into_values() {
        let mut expected = None;
        for (tick, senses, action, outcome) in story {
            if expected != Some(tick) {
                sim.interrupt(pupil);
            }
            sim.rehearse(pupil, senses, action, outcome)?;
            expected = tick.checked_add(1);
            decisions += 1;
            if decisions < total && pulse(decisions as f64 / total as f64).is_break() {
                is_interrupted = true;
                sim.interrupt(pupil);
                break 'stories;
            }
        }
        sim.interrupt(pupil);
    }
    Ok(Learned { decisions, is_interrupted, warning: trace.warning.map(in_file) })
}
