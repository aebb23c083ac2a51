//! The kinds of help that the tutor can give, and what each does.

use serde::{Deserialize, Serialize};

use super::Workplace;
use crate::engine::Tile;
use crate::engine::params::words;

words! {
    /// In the order of the tutor's choices.
    #[derive(Serialize, Deserialize)]
    pub enum Help {
        /// No choice yet.
        Wait = "wait",
        /// The choice to let the learner be.
        Observe = "observe",
        Encourage = "encourage",
        Highlight = "highlight",
        Hide = "hide",
        Explain = "explain",
        Restrict = "restrict",
        Perform = "perform",
    }
}

impl Workplace {
    pub(super) fn help(&self) -> Option<Help> {
        self.run.help.map(|(help, _)| help)
    }

    /// The learner's step in hand, or else one that is due, or else the next to come.
    pub(super) fn correct_step(&self) -> Option<usize> {
        let procedure = &self.site.procedure;
        let run = &self.run;
        let to_come = || {
            procedure.of_part(0, procedure.on_course(run.done, &run.states)).find(|&step| !run.done.has(step))
        };
        run.workers[0].task.map(|(step, _)| step).or_else(|| self.due(0).next()).or_else(to_come)
    }

    /// The step that the help on screen points to.
    pub(super) fn hint(&self) -> Option<usize> {
        self.help().filter(|&help| help != Help::Encourage).and_then(|_| self.correct_step())
    }

    pub(super) fn give(&mut self, help: Option<Help>) {
        self.run.help = match help {
            None | Some(Help::Wait) => {
                self.run.help.filter(|(_, left)| *left > 1).map(|(help, left)| (help, left - 1))
            }
            Some(Help::Observe) => None,
            Some(help) => Some((help, self.params.help_ticks)),
        };
        if help.is_some_and(|help| help != Help::Wait) && self.hint().is_some() {
            self.record.hints = self.record.hints.saturating_add(1);
        }
        if self.help() == Some(Help::Perform) && self.run.workers[0].task.is_none() {
            let step = self.due(0).next();
            self.run.workers[0].task = step.map(|step| (step, 0));
        }
    }

    /// A restricted learner is kept to a box around itself and the correct object.
    pub(super) fn is_fenced_off(&self, tile: Tile) -> bool {
        let Some(step) = self.hint().filter(|_| self.help() == Some(Help::Restrict)) else { return false };
        let objects = self.site.objects();
        let (a, b) = (self.run.workers[0].at, objects.list[objects.affordances[step].object].stand());
        !((a.x.min(b.x) - 1..=a.x.max(b.x) + 1).contains(&tile.x)
            && (a.y.min(b.y) - 1..=a.y.max(b.y) + 1).contains(&tile.y))
    }

    pub(super) fn explanation(&self, step: usize) -> String {
        let objects = self.site.objects();
        let procedure = &self.site.procedure;
        let due = procedure.due(self.run.done, &self.run.states);
        let others =
            (1..procedure.parts.len()).find_map(|part| Some((part, procedure.of_part(part, due).next()?)));
        let first = match others.filter(|_| !due.has(step)) {
            Some((part, other)) => {
                format!("Wait for the {} to {}. Later, ", procedure.parts[part], objects.in_words(other))
            }
            None => "Now ".to_owned(),
        };
        let later = procedure.order.iter().filter(|&&later| later != step && !self.run.done.has(later));
        let mut links =
            later.flat_map(|&later| objects.affordances[later].needs.iter().map(move |need| (later, need)));
        let link = links.find(|(_, need)| objects.affordances[step].gives.contains(need));
        let reason = link.map_or(String::new(), |(later, &need)| {
            format!(": it takes {} to {}", objects.fact_in_words(need), objects.in_words(later))
        });
        format!("{first}{}{reason}.", objects.in_words(step))
    }
}
