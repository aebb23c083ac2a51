//! Selection: from scores to one action.

use super::super::mentor::Advice;
use super::super::wording::Reason;
use super::System;
use super::params::Selection;
use crate::engine::{Mode, Stream};
use crate::questions::Examples;

pub struct Selected {
    pub action: u16,
    pub reason: Reason,
}

impl System {
    #[inline]
    pub(super) fn select(&self, mode: Mode, stream: &mut Stream) -> Selected {
        let params = &self.params;
        let scores = self.action_scores();
        if let Some(choice) = self.advice.and_then(Advice::imposed) {
            return Selected { action: scores.best_of(choice), reason: Reason::Lesson };
        }
        let (action, reason) = if mode == Mode::Explore && stream.chance(params.explore_rate) {
            let (drawn, reason) = match params.selection {
                Selection::Random => (scores.any(stream), Reason::Random),
                Selection::Roulette => (stream.roulette(scores.scored()), Reason::Roulette),
            };
            // XCSMH (Lanzi and Wilson 2000): memory keeps its meaning only if it is never written at random.
            let settled =
                |action| if params.hierarchical { scores.best_of(scores.choice(action)) } else { action };
            (drawn.map(settled), reason)
        } else {
            (scores.best(stream), Reason::Best)
        };
        match action {
            Some(action) => Selected { action, reason },
            None => match self.encoding.role.extensions.get::<Examples>() {
                Some(examples) => Selected { action: scores.best_of(examples.usual), reason: Reason::Usual },
                None => {
                    Selected { action: stream.below(scores.actions().len()) as u16, reason: Reason::Clueless }
                }
            },
        }
    }
}
