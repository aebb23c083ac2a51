//! Going back to what a driver showed, asking what a correction meant, and telling a driver what happened in between.

use super::super::Reply;
use super::super::timeline::{Edit, Input, Tracked};
use super::jobs::{Job, question};
use super::{Host, OWNER, ViewerId};
use crate::engine::{
    AgentId, Choice, Error, Metric, NOTHING_OFFERED, Offers, Result, RuleId, Test, counted, figure,
};
use crate::questions::TicksOf;
use crate::store::trace::Line;

/// What a rule asks of each sense, and the choice that it makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    pub tests: Vec<Test>,
    /// A rule that sets controls has none.
    pub choice: Option<Choice>,
}

/// What an agent has done by itself since a driver let go, if anything.
pub fn account(sim: &Tracked, agent: AgentId) -> Option<String> {
    let stint = sim.track(agent)?.stint.as_ref()?;
    let role = sim.role(agent);
    let total = stint.choices.iter().sum::<u64>();
    let mut choices: Vec<_> = role.choices().zip(&stint.choices).filter(|(_, count)| **count > 0).collect();
    choices.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
    let share = |(choice, count): &(Choice, &u64)| {
        format!("{} {}%", role.action(*choice).name, 100 * **count / total)
    };
    let choices: Vec<String> = choices.iter().take(4).map(share).collect();
    let change = |metric: Metric| {
        let (then, now) = (*stint.began.metrics.get(metric.name)?, sim.metric_of(agent, metric.name)?);
        (then != now).then(|| format!("{} {} to {}", metric.name, figure(then), figure(now)))
    };
    let changes = sim.metrics_of(agent).into_iter().filter_map(change).take(6);
    let changes: Vec<String> =
        [format!("reward {}", figure(stint.reward))].into_iter().chain(changes).collect();
    Some(format!("Meanwhile, in {}: {}; {}.", counted(total, "tick"), choices.join(", "), changes.join(", ")))
}

impl Host {
    /// The first tick of each run of a driver's moves that fit the pattern.
    fn moments(&self, agent: AgentId, Pattern { tests, choice }: &Pattern) -> Vec<u64> {
        let sim = self.timeline.now();
        let fits = |line: &str| {
            let line: Line = serde_json::from_str(line).ok()?;
            let role = Some(sim.role(agent)).filter(|_| line.agent == sim.name(agent))?;
            let passes = tests.iter().zip(line.senses(role).ok()?.readings).all(|(test, it)| test.passes(it));
            let made = line.action(role).ok()?.choice;
            (passes && choice.is_none_or(|choice| choice == made)).then_some(line.tick)
        };
        let ticks: Vec<u64> =
            self.timeline.branch().log.iter().filter_map(|entry| fits(&entry.record()?.line)).collect();
        ticks.chunk_by(|a, b| a + 1 == *b).map(|run| run[0]).collect()
    }

    /// Goes to the last moment before this one that taught a rule. While it stands on one of them it keeps
    /// to that rule, since the mind of that time may not have had it yet.
    pub(super) fn go_to_moment(&mut self, id: ViewerId, pattern: Option<Pattern>) -> Result<()> {
        let shown = self.destination().saturating_sub(1);
        if !self.viewer(id).moments.contains(&shown) {
            let pattern = pattern.ok_or_else(|| Error::new("select a rule first"))?;
            self.viewer_mut(id).moments = self.moments(self.viewer(id).focus, &pattern);
        }
        let moments = self.viewer(id).moments.clone();
        let earlier = moments.partition_point(|&tick| tick < shown);
        let index = earlier.checked_sub(1).or(moments.len().checked_sub(1));
        let index = index.ok_or_else(|| Error::new("no driver's move in this history fits that rule"))?;
        self.end_takeover(id);
        self.go_to(moments[index] + 1)?;
        self.say(
            id,
            format!("Moment {} of {} that taught this rule. `:goto end` returns.", index + 1, moments.len()),
        );
        Ok(())
    }

    pub(super) fn replay(&mut self, id: ViewerId, demonstration: RuleId) -> Result<()> {
        let sim = self.timeline.now();
        let branch = self.timeline.branch();
        let was_driven = |tick| branch.entries_at(tick).any(|input| matches!(input, Input::Move(..)));
        let ticks = sim
            .mind(self.viewer(id).focus)
            .ask(&TicksOf(demonstration))
            .filter(|ticks| was_driven(ticks.start));
        let ticks = ticks.ok_or_else(|| {
            Error::new("it is not in this history; the start page lists those that can be watched")
        })?;
        self.end_takeover(id);
        self.go_to(ticks.start)?;
        if let Job::Going { then_runs_to, .. } = &mut self.job {
            *then_runs_to = Some(ticks.end);
        }
        self.say(id, format!("Replaying ticks {} to {}. `:goto end` returns.", ticks.start, ticks.end));
        Ok(())
    }

    pub(super) fn offers(&self, id: ViewerId) -> Option<Offers> {
        self.timeline.now().mind(self.viewer(id).focus).as_rules()?.offers()
    }

    pub(super) fn show_offers(&mut self, id: ViewerId) -> Result<()> {
        let offers = self.offers(id).ok_or_else(|| Error::new(NOTHING_OFFERED))?;
        self.job = Job::Idle;
        self.viewer_mut(id).reply = Some(Reply::Offers(offers));
        Ok(())
    }

    pub(super) fn adopt_offer(&mut self, id: ViewerId, offer: usize) -> Result<()> {
        let rule = self.offers(id).and_then(|offers| offers.rules.into_iter().nth(offer));
        let edit = Edit::Adopt { agent: self.viewer(id).focus, offer };
        self.edit(id, Input::Edit(edit), &format!("Kept: {}.", rule.unwrap_or_default()))
    }

    /// Hands the subject to the owner if its mind has a question. Returns whether it has.
    pub(super) fn hear_question(&mut self) -> Result<bool> {
        let Some(question) = question(self.timeline.now()).filter(|_| self.may_be_asked()) else {
            return Ok(false);
        };
        self.take_over(OWNER)?;
        self.say(OWNER, question);
        Ok(true)
    }

    /// Questions from the past have been answered, or passed over.
    pub(super) fn may_be_asked(&self) -> bool {
        self.horizon.is_none()
            && !self.is_anyone_driving()
            && self.outsider.is_none()
            && self.timeline.is_at_end()
    }
}
