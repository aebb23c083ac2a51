//! Teaches a mind from recorded decisions, just as if they were being made in front of it.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;

use super::Pulse;
use crate::catalog::read_own;
use crate::engine::{Action, By, Error, Outcome, Result, Senses, Simulation, Stored};
use crate::store::{Format, trace};

/// A number of decisions for each who can make them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Makers {
    pub human: u64,
    pub driver: u64,
    pub mind: u64,
}

impl Makers {
    fn note(&mut self, by: By) {
        match by {
            By::Human => self.human += 1,
            By::Driver => self.driver += 1,
            By::Mind => self.mind += 1,
        }
    }

    pub fn total(self) -> u64 {
        self.human + self.driver + self.mind
    }
}

struct Shown {
    by: By,
    senses: Senses,
    action: Action,
    outcome: Outcome,
}

/// The teaching of a run's subject from any number of traces.
pub struct Teaching<'a> {
    sim: &'a mut Simulation,
    /// Whose decisions to learn from.
    teachers: Vec<By>,
    untaught: Stored,
    /// A frozen copy that is shown the same, for as long as the two minds are alike. A mind's working memory changes
    /// when it only watches, so that a change by itself is no sign of learning.
    control: Option<Simulation>,
    pub used: Makers,
    /// The decisions of the same role that others made.
    pub passed_over: Makers,
}

fn stored_mind(sim: &Simulation) -> Result<Stored> {
    sim.mind(sim.subject()).store()
}

impl<'a> Teaching<'a> {
    pub fn new(sim: &'a mut Simulation, teachers: Vec<By>) -> Result<Self> {
        let mut control = sim.clone();
        control.freeze(true);
        let untaught = stored_mind(sim)?;
        Ok(Self {
            sim,
            teachers,
            untaught,
            control: Some(control),
            used: Makers::default(),
            passed_over: Makers::default(),
        })
    }

    fn pupils(&mut self) -> impl Iterator<Item = &mut Simulation> {
        [&mut *self.sim].into_iter().chain(&mut self.control)
    }

    fn interrupt(&mut self) {
        self.pupils().for_each(|sim| sim.interrupt(sim.subject()));
    }

    fn show(&mut self, Shown { by, senses, action, outcome }: Shown) -> Result<()> {
        for sim in self.pupils() {
            sim.rehearse(sim.subject(), senses.clone(), action.clone(), outcome)?;
        }
        self.used.note(by);
        if self.used.total().is_power_of_two() && !self.is_like_control()? {
            self.control = None;
        }
        Ok(())
    }

    fn is_like_control(&self) -> Result<bool> {
        self.control.as_ref().map_or(Ok(false), |control| Ok(stored_mind(control)? == stored_mind(self.sim)?))
    }

    /// Shows the decisions of a trace, unless `pulse` breaks off. Warnings are logged.
    pub fn show_trace(&mut self, path: &Path, pulse: Pulse<'_>) -> Result<ControlFlow<()>> {
        let in_file = |error: Error| error.in_file(path.display());
        let role = self.sim.role(self.sim.subject());
        let trace = trace::read(&read_own(path, Format::Trace)?, |line| {
            if line.role != role.name {
                return Ok(None);
            } else if !self.teachers.contains(&line.by) {
                return Ok(Some(Err(line.by)));
            }
            let shown = Shown {
                by: line.by,
                senses: line.senses(role)?,
                action: line.action(role)?,
                outcome: line.outcome()?,
            };
            Ok(Some(Ok(((line.part, line.agent), shown))))
        });
        let trace = trace.map_err(in_file)?;
        let later = trace.later_headers.iter().map(|(header, place)| (header, Some(place)));
        for (header, place) in [(&trace.header, None)].into_iter().chain(later) {
            if !header.roles.contains_key(&role.name) {
                let error = Error::new(format!(
                    "it is a trace of {}, which has no role `{}`",
                    header.world, role.name
                ));
                return Err(in_file(place.into_iter().fold(error, Error::at)));
            }
        }
        trace.warnings.into_iter().for_each(|warning| log::warn!("{}", in_file(warning)));
        // Each agent's decisions in each part make a story of their own.
        let mut stories: BTreeMap<(usize, String), Vec<(u64, Shown)>> = BTreeMap::new();
        for (tick, decision) in trace.decisions {
            match decision {
                Ok((story, shown)) => stories.entry(story).or_default().push((tick, shown)),
                Err(by) => self.passed_over.note(by),
            }
        }
        let total: usize = stories.values().map(Vec::len).sum();
        let mut done = 0;
        for story in stories.into_values() {
            let mut expected = None;
            for (tick, shown) in story {
                if expected != Some(tick) {
                    self.interrupt();
                }
                self.show(shown)?;
                expected = tick.checked_add(1);
                done += 1;
                if done < total && pulse(done as f64 / total as f64).is_break() {
                    self.interrupt();
                    return Ok(ControlFlow::Break(()));
                }
            }
            self.interrupt();
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Ends the lesson, and says whether the mind has learned anything from it.
    pub fn finish(mut self) -> Result<bool> {
        self.pupils().for_each(|sim| sim.review(sim.subject()));
        Ok(stored_mind(self.sim)? != self.untaught && !self.is_like_control()?)
    }
}
