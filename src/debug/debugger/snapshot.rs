//! Makes the view, and answers questions about the decision in it. None of this changes the run.

use std::ops::RangeInclusive;

use super::super::expression::Condition;
use super::super::questions::Subject;
use super::super::timeline::Input;
use super::super::{BranchView, Event, Reply, Shown, Tense, View};
use super::jobs::Job;
use super::{BlindTest, Debugger};
use crate::engine::{By, Depth, Edit, Explain, Mode, Result, RuleId, Simulation, Thought, Tile, Why};

fn attended(sim: &Simulation, why: &Why) -> Vec<Tile> {
    why.attended.iter().filter_map(|&sense| sim.world().whereabouts(sim.focus(), sense)).collect()
}

impl Debugger {
    pub fn view(&mut self) -> View {
        let mut shown = self.last_decision().unwrap_or_else(|| self.next_decision());
        if self.blind.is_some() {
            (shown.thought.why, shown.tense, shown.attended) = (Why::default(), Tense::Next, Vec::new());
        }
        let watches = self.complete(&mut shown.thought.why);
        let (timeline, sim) = (&self.timeline, self.timeline.now());
        let branches = timeline.branches().iter().map(|branch| {
            let is_current = branch.number == timeline.branch().number;
            let curves = if is_current && timeline.is_at_end() { sim.curves() } else { &branch.curves };
            BranchView {
                number: branch.number,
                fork: branch.fork,
                end: branch.end,
                is_current,
                curves: curves.clone(),
            }
        });
        let fault = |expression| Condition::parse(expression, sim).err().map(|error| error.to_string());
        View {
            brief: self.brief.clone(),
            sim: self.blind.as_ref().map_or(sim, |test| &test.playing).clone(),
            blind: self.blind.as_ref().map(BlindTest::progress),
            shown,
            activity: self.activity(),
            speed: self.speed(),
            driving: self.driving(),
            teaching: self.teaching,
            span: timeline.origin()..=timeline.branch().end,
            events: self.events(),
            branches: branches.collect(),
            history_bytes: timeline.bytes(),
            breakpoint_faults: self
                .brief
                .breakpoints
                .iter()
                .map(|breakpoint| fault(&breakpoint.expression))
                .collect(),
            watches,
            has_unwritten_moves: self.demos.is_behind(),
            driver_says: self.driver_says(),
        }
    }

    /// The state in which the decision on screen was made, unless that is the next one.
    fn before(&mut self) -> Option<Simulation> {
        // Halfway through a jump, the tick before may be a long replay away.
        let jumping = matches!(self.job, Job::Going { from, target, .. } if from < target && from == self.timeline.now().tick());
        // The last decision of a mind that has since been replaced, or taught anew, would only mislead.
        let swapped = self.timeline.branch().entries_at(self.timeline.now().tick()).any(|input| {
            matches!(input, Input::Minds(_) | Input::Edit(Edit::Rule { rule: RuleId::Demonstration(_), .. }))
        });
        if self.takeover.is_some() || jumping || swapped { None } else { self.timeline.before().cloned() }
    }

    /// Makes the last decision again, on a copy, with its explanation switched on.
    fn last_decision(&mut self) -> Option<Shown> {
        let mut sim = self.before()?;
        let agent = sim.focus();
        self.timeline.branch().decide(&mut sim, Explain::Agent(agent, Depth::Mind));
        let mut why = sim.take_why(agent)?;
        for entry in self.timeline.branch().entries_at(sim.tick()) {
            if let Input::Edit(Edit::Rule { agent: edited, rule, edit }) = *entry
                && edited == agent
            {
                why.show_edit(rule, edit);
            }
        }
        let made = sim.decision(agent)?;
        let thought = Thought { senses: made.senses.clone(), choice: made.action.choice, why };
        Some(Shown {
            attended: self.timeline.before().map_or(Vec::new(), |before| attended(before, &thought.why)),
            thought,
            position: made.position,
            tense: Tense::Last { by: made.by, mode: made.mode, outcome: made.outcome },
        })
    }

    fn next_mode(&self, sim: &Simulation, driven: bool) -> Mode {
        match sim.mode(sim.focus()) {
            Mode::Frozen => Mode::Frozen,
            _ if driven && !self.teaching => Mode::Frozen,
            _ if driven => Mode::Exploit,
            mode => mode,
        }
    }

    pub(super) fn next_decision(&self) -> Shown {
        let (sim, agent) = (self.timeline.now(), self.timeline.now().focus());
        let thought =
            sim.ponder(agent, sim.senses(agent), self.next_mode(sim, self.takeover.is_some()), Depth::Mind);
        Shown {
            attended: attended(sim, &thought.why),
            thought,
            position: sim.world().position(agent),
            tense: Tense::Next,
        }
    }

    pub(super) fn ask(&mut self, question: impl FnOnce(&Subject<'_>) -> Result<Reply>) -> Result<()> {
        self.job = Job::Idle;
        let (agent, before) = (self.timeline.now().focus(), self.before());
        let made_again = |before: Simulation| {
            let mut after = before.clone();
            self.timeline.branch().decide(&mut after, Explain::Nobody);
            let made = after.decision(agent)?;
            Some((before, made.mode, (made.by != By::Mind).then_some(made.action.choice)))
        };
        let (sim, mode, overruled_by) = before.and_then(made_again).unwrap_or_else(|| {
            let now = self.timeline.now();
            (now.clone(), self.next_mode(now, self.takeover.is_some()), None)
        });
        self.reply = Some(question(&Subject { sim: &sim, agent, mode, overruled_by })?);
        Ok(())
    }

    fn events(&self) -> Vec<(RangeInclusive<u64>, Event)> {
        let (branch, mut events) = (self.timeline.branch(), Vec::<(RangeInclusive<u64>, Event)>::new());
        // No screen can tell apart events that are closer than this.
        let grain = (branch.end - self.timeline.origin()) / 1024 + 1;
        for entry in &branch.log {
            let event = if matches!(entry.input, Input::Move(..)) { Event::Takeover } else { Event::Edit };
            match events.last_mut() {
                Some((ticks, last)) if *last == event && entry.tick <= ticks.end() + grain => {
                    *ticks = *ticks.start()..=entry.tick
                }
                _ => events.push((entry.tick..=entry.tick, event)),
            }
        }
        events.extend(branch.hits.iter().map(|&tick| (tick..=tick, Event::Hit)));
        events
    }
}
