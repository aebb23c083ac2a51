//! Telling a person what an outside agent or environment can do, and what it said as it failed.

use super::super::{Notice, Reply};
use super::{Host, OWNER};
use crate::questions::{CanBeCopied, Settle};

/// Of what was printed on a tick that failed.
const MOST_LAST_WORDS: usize = 60;

impl Host {
    /// What is on offer with the subject's mind, if that is an outside one.
    pub(super) fn offer(&self) -> Option<Notice> {
        let sim = self.timeline.now();
        let group = sim.group(sim.subject());
        let name = &group.name;
        Some(match group.mind.ask(&CanBeCopied)? {
            true => Notice::plain(format!(
                "{name} is checkpointed: its learning rewinds, and `:whatif` asks a copy. There is no autosave."
            )),
            false => Notice::trouble(&format!(
                "{name} cannot be copied: its decisions are recorded, but its learning does not rewind, and there is \
                 no `:whatif` and no autosave."
            )),
        })
    }

    /// Whoever owns an outside mind gets it back as it is at the end of the present branch.
    pub(super) fn settle_outside_minds(&self) {
        if self.timeline.now().groups().iter().any(|group| group.mind.is_recorded())
            && let Ok(last) = self.timeline.state_at(self.timeline.branch().end)
        {
            for group in last.groups() {
                group.mind.ask(&Settle);
            }
        }
    }

    /// Whether the subject's mind keeps what it learned on a branch that has been left.
    pub(super) fn is_learning_kept(&self) -> bool {
        let sim = self.timeline.now();
        sim.mind(sim.subject()).ask(&CanBeCopied) == Some(false)
    }

    /// An outside agent's values may have any name, so a misspelt one is no error. This is a sentence on those in
    /// an expression that its last decision lacks.
    pub(super) fn values_not_given(&self, expression: &str) -> String {
        let sim = self.timeline.now();
        let agent = sim.subject();
        let words = expression.split(|it: char| it.is_whitespace() || "<>=!()".contains(it));
        let mut names = words.filter_map(|word| word.strip_prefix("why."));
        let missing = names.find(|name| sim.may_give_any_probe(agent) && sim.probe(agent, name).is_none());
        missing.map_or(String::new(), |name| format!(" The agent has given no `{name}` on this tick."))
    }

    /// Opens what was printed on the tick that has just failed, such as a traceback. `written` is where the
    /// console stood before.
    pub(super) fn show_last_words(&mut self, written: u64) {
        let console = self.registry.console();
        if console.written() == written {
            return;
        }
        let tick = self.timeline.now().tick();
        let printed = console.lines();
        let last = printed.iter().rev().take_while(|line| line.serial > written && line.tick == tick);
        let mut lines: Vec<String> = last.take(MOST_LAST_WORDS).map(|line| line.text.to_string()).collect();
        lines.reverse();
        if !lines.is_empty() {
            self.viewer_mut(OWNER).reply =
                Some(Reply::Printed { title: format!("Tick {tick} failed"), lines });
        }
    }
}
