//! How a scripted learner learns: by the linear operator of Bush and Mosteller (1951).
//!
//! Each step has a *doubt*, which starts at 1 and scales the learner's chances of an error and of hesitating.
//! A lesson takes a share of that doubt away. Nothing is forgotten.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::objects::procedure::Steps;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Skill {
    /// By step. One that is not here has a doubt of 1.
    doubts: BTreeMap<usize, f32>,
    /// The steps that a hint has named in this run.
    hinted: Steps,
}

impl Skill {
    pub fn is_sound(&self) -> bool {
        self.doubts.values().all(|doubt| (0.0..=1.0).contains(doubt))
    }

    /// The mean doubt of some steps, or none if there are no steps.
    pub fn doubt(&self, steps: impl Iterator<Item = usize> + Clone) -> Option<f32> {
        let count = steps.clone().count();
        let total: f32 = steps.map(|step| self.doubts.get(&step).copied().unwrap_or(1.0)).sum();
        (count > 0).then(|| total / count as f32)
    }

    pub fn reduce_doubt(&mut self, step: usize, rate: f32) {
        if rate > 0.0 {
            *self.doubts.entry(step).or_insert(1.0) *= 1.0 - rate;
        }
    }

    /// A hint teaches its step once in a run, however long it stays and however often it is given.
    pub fn take_hint(&mut self, step: usize, rate: f32) {
        if !self.hinted.has(step) {
            self.hinted = self.hinted.with(step);
            self.reduce_doubt(step, rate);
        }
    }

    pub fn begin_run(&mut self) {
        self.hinted = Steps::default();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hint_teaches_its_own_step_once_in_a_run() {
        let mut skill = Skill::default();
        skill.take_hint(3, 0.5);
        skill.take_hint(3, 0.5);
        assert_eq!(skill.doubt([3].into_iter()), Some(0.5));
        skill.begin_run();
        skill.take_hint(3, 0.5);
        assert_eq!(skill.doubt([3, 4].into_iter()), Some((0.25 + 1.0) / 2.0));
    }
}
