//! Puts together the decision that the panes explain.

use std::collections::BTreeSet;

use super::timeline::{Branch, Edit, Input};
use super::{Shown, Tense};
use crate::engine::{
    AgentId, Depth, Fate, Mind, Mode, Point, RuleId, RuleTable, Scene, Section, Shape, Simulation, Thought,
    Why,
};
use crate::questions::{Annotations, Execution, Whereabouts};

/// The states on each side of the last tick, and the branch that it lies on.
pub struct LastTick<'a> {
    pub before: &'a Simulation,
    pub after: &'a Simulation,
    pub branch: &'a Branch,
    /// No one could read the births and deletions of rules on a tick that flies by.
    pub is_hurried: bool,
}

impl Branch {
    /// Whether a mind was replaced or taught anew at this tick. Its last decision would then only mislead.
    pub fn swaps_a_mind_at(&self, tick: u64) -> bool {
        self.entries_at(tick).any(|input| {
            matches!(
                input,
                Input::Minds(_)
                    | Input::Edit(Edit::Adopt { .. } | Edit::Rule { rule: RuleId::Demonstration(_), .. })
            )
        })
    }
}

impl Shown {
    /// What the agent's mind would do next.
    pub fn of_next(sim: &Simulation, agent: AgentId, mode: Mode) -> Self {
        let thought = sim.decide_on_copy(agent, sim.senses(agent), mode, Depth::Mind);
        Self::new(sim, agent, thought, sim.world().position(agent), Tense::Next)
    }

    /// The agent's last decision, with the explanation that making it again has given.
    pub fn of_last(tick: &LastTick<'_>, agent: AgentId, mut why: Why) -> Option<Self> {
        let LastTick { before, after, branch, is_hurried } = *tick;
        for entry in branch.entries_at(after.tick()) {
            if let Input::Edit(Edit::Rule { agent: edited, rule, edit }) = *entry
                && edited == agent
            {
                why.show_edit(rule, edit);
            }
        }
        let made = after.decision(agent)?;
        let thought = Thought {
            senses: made.senses.clone(),
            choice: made.action.choice,
            controls: made.action.controls.clone(),
            target: made.action.target,
            why,
        };
        let tense = Tense::Last { by: made.by, mode: made.mode, outcome: made.outcome };
        let mut shown = Self::new(before, agent, thought, made.position, tense);
        // The map shows the present, so a mark goes with an agent that has moved since.
        for at in &mut shown.attended {
            let was_there =
                |other: &AgentId| *other != agent && before.world().position(*other).tile() == at.tile();
            *at = before.agents().find(was_there).map_or(*at, |other| after.world().position(other));
        }
        shown.execution = after.world().ask(&Execution(agent)).or_else(|| bump(after, agent));
        if !is_hurried {
            mark_fates(&mut shown.thought.why, before.mind(agent), after.mind(agent));
        }
        Some(shown)
    }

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
    pub fn conceal(&mut self) {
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
