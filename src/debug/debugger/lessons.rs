//! Going back to what a driver showed, and telling a driver what happened in between.

use super::Debugger;
use super::jobs::Job;
use crate::engine::{Choice, Error, Result, RuleId, Simulation, Test, counted, figure};
use crate::store::trace::Line;

/// What a rule asks of each sense, and the choice that it makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub tests: Vec<Test>,
    pub choice: Choice,
}

/// What the focus agent has done by itself since a driver let go, if anything.
pub fn account(sim: &Simulation) -> Option<String> {
    let (stint, role) = (sim.stint()?, sim.role(sim.focus()));
    let total = stint.choices.iter().sum::<u64>();
    let mut choices: Vec<_> = role.choices().zip(&stint.choices).filter(|(_, count)| **count > 0).collect();
    choices.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let share = |(choice, count): &(Choice, &u64)| {
        format!("{} {}%", role.action(*choice).name, 100 * **count / total)
    };
    let choices: Vec<String> = choices.iter().take(4).map(share).collect();
    let change = |metric: crate::engine::Metric| {
        let (then, now) = (*stint.began.metrics.get(metric.name)?, sim.metric(metric.name)?);
        (then != now).then(|| format!("{} {} to {}", metric.name, figure(then), figure(now)))
    };
    let changes = sim.metrics().into_iter().filter_map(change).take(6);
    let changes: Vec<String> =
        [format!("reward {}", figure(stint.reward))].into_iter().chain(changes).collect();
    Some(format!("Meanwhile, in {}: {}; {}.", counted(total, "tick"), choices.join(", "), changes.join(", ")))
}

impl Debugger {
    /// The first tick of each run of a driver's moves that fit the pattern.
    fn moments(&self, Pattern { tests, choice }: &Pattern) -> Vec<u64> {
        let sim = self.timeline.now();
        let fits = |line: &str| {
            let line: Line = serde_json::from_str(line).ok()?;
            let role = Some(sim.role(sim.focus())).filter(|_| line.agent == sim.name(sim.focus()))?;
            let passes = tests.iter().zip(line.senses(role).ok()?.readings).all(|(test, it)| test.passes(it));
            (passes && line.action(role).ok()?.choice == *choice).then_some(line.tick)
        };
        let ticks: Vec<u64> =
            self.timeline.branch().log.iter().filter_map(|entry| fits(&entry.record()?.line)).collect();
        ticks.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]).collect()
    }

    /// Goes to the last moment before this one that taught a rule. While it stands on one of them it keeps
    /// to that rule, since the mind of that time may not have had it yet.
    pub(super) fn go_to_moment(&mut self, pattern: Option<Pattern>) -> Result<()> {
        let shown = self.destination().saturating_sub(1);
        if !self.moments.contains(&shown) {
            self.moments = self.moments(&pattern.ok_or_else(|| Error::new("select a rule first"))?);
        }
        let earlier = self.moments.partition_point(|&tick| tick < shown);
        let index = earlier.checked_sub(1).or(self.moments.len().checked_sub(1));
        let index = index.ok_or_else(|| Error::new("no driver's move in this history fits that rule"))?;
        self.end_takeover();
        self.go_to(self.moments[index] + 1)?;
        self.say(format!(
            "Moment {} of {} that taught this rule. `:goto end` returns.",
            index + 1,
            self.moments.len()
        ));
        Ok(())
    }

    pub(super) fn replay(&mut self, demonstration: RuleId) -> Result<()> {
        let (sim, branch) = (self.timeline.now(), self.timeline.branch());
        let was_driven = |tick| {
            branch.entries_at(tick).any(|input| matches!(input, super::super::timeline::Input::Move(..)))
        };
        let ticks = sim.mind(sim.focus()).ticks_of(demonstration).filter(|ticks| was_driven(ticks.start));
        let ticks = ticks.ok_or_else(|| {
            Error::new("it is not in this history; the start page lists those that can be watched")
        })?;
        self.end_takeover();
        self.go_to(ticks.start)?;
        if let Job::Going { then_runs_to, .. } = &mut self.job {
            *then_runs_to = Some(ticks.end);
        }
        self.say(format!("Replaying ticks {} to {}. `:goto end` returns.", ticks.start, ticks.end));
        Ok(())
    }

    /// Hands the agent to the person if its mind has a question.
    pub(super) fn hear_question(&mut self) -> bool {
        let question = question(self.timeline.now()).filter(|_| self.may_be_asked());
        question
            .map(|question| {
                self.take_over();
                self.say(question);
            })
            .is_some()
    }

    /// Questions from the past have been answered, or passed over.
    pub(super) fn may_be_asked(&self) -> bool {
        self.takeover.is_none() && self.outsider.is_none() && self.timeline.is_at_end()
    }
}

pub fn question(sim: &Simulation) -> Option<String> {
    sim.mind(sim.focus()).question(&|| sim.senses(sim.focus()))
}
