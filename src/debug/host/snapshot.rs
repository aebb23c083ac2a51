//! Makes the view, and answers questions about the decision in it. None of this changes the run.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::super::expression::Condition;
use super::super::questions::{Subject, refuse_recorded};
use super::super::timeline::{Edit, Input, Tracked};
use super::super::{BranchView, Event, Reply, Shown, Speed, Tense, View};
use super::jobs::Job;
use super::{BlindTest, Host, ViewerId};
use crate::engine::{
    AgentId, By, Depth, Explain, Fate, Mind, Mode, Point, Result, RuleId, RuleTable, Scene, Section, Shape,
    Simulation, Thought, Why,
};
use crate::questions::{Annotations, Execution, Whereabouts};

impl Shown {
    /// `sim` is the state in which the decision was made.
    fn new(sim: &Simulation, agent: AgentId, thought: Thought, position: Point, tense: Tense) -> Self {
        let world = sim.world();
        let why = &thought.why;
        let telling =
            if why.attended.is_empty() { &why.mattered[..why.mattered.len().min(1)] } else { &why.attended };
        let attended = telling.iter().filter_map(|&sense| world.ask(&Whereabouts { agent, sense }));
        let annotations = world.ask(&Annotations { agent, extensions: thought.why.extensions.clone() });
        Self {
            attended: attended.map(Point::from).collect(),
            annotations: annotations.unwrap_or_default(),
            execution: None,
            thought,
            position,
            tense,
        }
    }

    /// In a blind test, nothing but the clip may tell who plays.
    fn conceal(&mut self) {
        self.thought.why = Why::default();
        self.tense = Tense::Next;
        self.attended.clear();
        self.annotations = Scene::default();
        self.execution = None;
    }
}

/// Says so if an agent that senses its neighbours made a move, and stayed where it was.
fn bump(after: &Simulation, agent: AgentId) -> Option<String> {
    let made = after
        .decision(agent)
        .filter(|made| !made.outcome.done && made.position == after.world().position(agent))?;
    let way = made.role.action(made.action.choice).way()?;
    let is_sensed = made.role.senses.iter().any(|sense| sense.looks == Some(way));
    is_sensed.then(|| format!("The way {} is blocked, so it stays put.", way.in_words()))
}

/// Marks the rules that were born or deleted on a tick.
fn mark_fates(why: &mut Why, before: &dyn Mind, after: &dyn Mind) {
    let Some(Section { shape: Shape::Rules(table), .. }) = why.panes.first_mut() else { return };
    let Some((before, after)) = before.as_rules().zip(after.as_rules()) else { return };
    let [before, after] = [before, after].map(|rules| rules.rules());
    if before.columns != table.columns {
        return;
    }
    let ids = |table: &RuleTable| table.rows.iter().map(|row| row.id).collect::<BTreeSet<RuleId>>();
    let [listed, old, new] = [&*table, &before, &after].map(ids);
    let born = after.rows.into_iter().filter(|row| !old.contains(&row.id)).map(|row| (row, Fate::Born));
    let deleted =
        before.rows.into_iter().filter(|row| !new.contains(&row.id)).map(|row| (row, Fate::Deleted));
    for (row, fate) in born.chain(deleted) {
        table.fates.push((row.id, fate));
        table.rows.extend((!listed.contains(&row.id)).then_some(row));
    }
}

impl Host {
    pub fn view(&mut self, id: ViewerId) -> View {
        self.listen_to_the_driver();
        let mut shown = self.last_decision(id).unwrap_or_else(|| self.next_decision(id));
        let viewer = self.viewer(id);
        let focus = viewer.focus;
        let timeline = &self.timeline;
        let now = timeline.now();
        if viewer.blind.is_some() {
            shown.conceal();
        }
        let on_screen = viewer.blind.as_ref().map_or(now, |test| &test.playing);
        let mut sim = on_screen.sim.clone();
        sim.set_subject(focus);
        let watches = self.complete(&sim, &mut shown.thought.why);
        let branches = timeline.branches().iter().map(|branch| {
            let is_current = branch.number == timeline.branch().number;
            let curves = if is_current && timeline.is_at_end() { now.curves() } else { &branch.curves };
            BranchView {
                number: branch.number,
                fork: branch.fork,
                end: branch.end,
                is_current,
                curves: curves.clone(),
            }
        });
        let fault = |expression| Condition::parse(expression, now).err().map(|error| error.to_string());
        View {
            brief: self.brief.clone(),
            sim,
            focus,
            trail: on_screen.track(focus).map(|track| track.trail.clone()).unwrap_or_default(),
            blind: viewer.blind.as_ref().map(BlindTest::progress),
            shown,
            activity: self.activity(),
            speed: self.speed(),
            driving: self.driving(focus),
            teaching: viewer.teaching,
            span: timeline.origin()..=timeline.branch().end,
            events: self.events(),
            log: timeline.branch().events.list(),
            banner: on_screen.reporter.milestones().collect(),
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
            output: self.registry.console().lines(),
        }
    }

    /// The state in which the decision on screen was made, unless that is the next one.
    fn before(&mut self, id: ViewerId) -> Option<Tracked> {
        // Halfway through a jump, the tick before may be a long replay away.
        let jumping = matches!(self.job, Job::Going { from, target, .. } if from < target && from == self.timeline.now().tick());
        // The last decision of a mind that has since been replaced, or taught anew, would only mislead.
        let swapped = self.timeline.branch().entries_at(self.timeline.now().tick()).any(|input| {
            matches!(
                input,
                Input::Minds(_)
                    | Input::Edit(Edit::Adopt { .. } | Edit::Rule { rule: RuleId::Demonstration(_), .. })
            )
        });
        if self.viewer(id).takeover.is_some() || jumping || swapped {
            None
        } else {
            self.timeline.before().cloned()
        }
    }

    /// Makes the last decision again, on a copy, with its explanation switched on.
    fn last_decision(&mut self, id: ViewerId) -> Option<Shown> {
        let mut sim = self.before(id)?;
        let agent = self.viewer(id).focus;
        self.timeline.branch().decide(&mut sim, Explain::Agent(agent, Depth::Mind)).ok()?;
        let mut why = sim.take_why(agent)?;
        for entry in self.timeline.branch().entries_at(sim.tick()) {
            if let Input::Edit(Edit::Rule { agent: edited, rule, edit }) = *entry
                && edited == agent
            {
                why.show_edit(rule, edit);
            }
        }
        let made = sim.decision(agent)?;
        let thought = Thought {
            senses: made.senses.clone(),
            choice: made.action.choice,
            controls: made.action.controls.clone(),
            why,
        };
        let tense = Tense::Last { by: made.by, mode: made.mode, outcome: made.outcome };
        // No one could read the births and deletions of a tick that flies by.
        let is_hurried = !self.is_idle() && self.speed() == Speed::Unthrottled;
        let before = self.timeline.before()?;
        let mut shown = Shown::new(before, agent, thought, made.position, tense);
        // The map shows the present, so a mark goes with an agent that has moved since.
        for at in &mut shown.attended {
            let was_there =
                |other: &AgentId| *other != agent && before.world().position(*other).tile() == at.tile();
            *at = before.agents().find(was_there).map_or(*at, |other| sim.world().position(other));
        }
        shown.execution = sim.world().ask(&Execution(agent)).or_else(|| bump(&sim, agent));
        if !is_hurried {
            mark_fates(&mut shown.thought.why, before.mind(agent), sim.mind(agent));
        }
        Some(shown)
    }

    fn next_mode(&self, id: ViewerId) -> Mode {
        let viewer = self.viewer(id);
        match self.timeline.now().mode(viewer.focus) {
            Mode::Frozen => Mode::Frozen,
            _ if viewer.takeover.is_some() && !viewer.teaching => Mode::Frozen,
            _ if viewer.takeover.is_some() => Mode::Exploit,
            mode => mode,
        }
    }

    pub(super) fn next_decision(&self, id: ViewerId) -> Shown {
        let sim = self.timeline.now();
        let agent = self.viewer(id).focus;
        let thought = sim.decide_on_copy(agent, sim.senses(agent), self.next_mode(id), Depth::Mind);
        Shown::new(sim, agent, thought, sim.world().position(agent), Tense::Next)
    }

    pub(super) fn ask(
        &mut self,
        id: ViewerId,
        question: impl FnOnce(&Subject<'_>) -> Result<Reply>,
    ) -> Result<()> {
        let agent = self.viewer(id).focus;
        refuse_recorded(self.timeline.now(), agent)?;
        self.job = Job::Idle;
        let before = self.before(id);
        let made_again = |before: Tracked| {
            let mut after = before.clone();
            self.timeline.branch().decide(&mut after, Explain::Nobody).ok()?;
            let made = after.decision(agent)?;
            Some((
                before,
                made.mode,
                (made.by != By::Mind).then_some(made.action.choice),
                after.world().ask(&Execution(agent)),
            ))
        };
        let to_be_made = || (self.timeline.now().clone(), self.next_mode(id), None, None);
        let (sim, mode, overruled_by, execution) = before.and_then(made_again).unwrap_or_else(to_be_made);
        let reply = question(&Subject { sim: &sim, agent, mode, overruled_by, execution });
        // The question may have shown that copies of the mind cannot be trusted.
        refuse_recorded(self.timeline.now(), agent)?;
        self.viewer_mut(id).reply = Some(reply?);
        Ok(())
    }

    fn events(&self) -> Vec<(RangeInclusive<u64>, Event)> {
        let branch = self.timeline.branch();
        let mut events = Vec::<(RangeInclusive<u64>, Event)>::new();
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
