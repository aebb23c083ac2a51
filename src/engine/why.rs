//! Explanations as plain data. Panes, traces and `:whynot` all read the same [`Why`].

use serde::Serialize;

use super::{
    Beliefs, Choice, Extensions, Future, Graph, MachineView, Prose, Reading, Role, RuleEdit, RuleId,
    RuleTable, Scene, Standing, Tile,
};

/// A mind's explanation of one decision, holding the numbers that really decided.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Why {
    /// One sentence that a student would understand, starting with its verb: "Flees north, because...".
    pub summary: String,
    /// The score of each choice that has one. Higher is better.
    pub scores: Vec<(Choice, f64)>,
    /// What those scores are, such as "expected payoff". Without it they are just scores.
    pub(crate) scores_are: Option<&'static str>,
    pub(crate) basis: Basis,
    /// What led to the action, a few words for each step, from a sense to the act.
    pub(crate) chain: Vec<String>,
    /// The senses that the decision turned on, the most important first.
    pub(crate) mattered: Vec<usize>,
    /// The steps of the decision, in order, under the mind's own names for them.
    pub(crate) stages: Vec<Stage>,
    /// The whole mind, a pane for each section. Filled at [`Depth::Mind`](super::Depth::Mind).
    pub(crate) panes: Vec<Section>,
    /// What the mind holds besides its senses, such as a memory register.
    pub(crate) inner: Vec<(String, String)>,
    /// What the mind imagined, to draw on the map.
    pub(crate) futures: Vec<Future>,
    /// What the mind believes or wants of places, to lay over the map.
    pub(crate) overlay: Scene,
    /// What some places are worth to it, for a heat map.
    pub(crate) values: Vec<(Tile, f64)>,
    /// What only the agent's own world knows how to put on the map.
    pub(crate) extensions: Extensions,
    /// The senses that it attended to, for the world to point out on the map.
    pub(crate) attended: Vec<usize>,
    /// Present when all this is an outside agent's own account, with the values that it gave.
    pub(crate) quoted_values: Option<Vec<(String, f64)>>,
}

impl Why {
    /// The score of a choice, if it has one.
    pub fn score(&self, choice: Choice) -> Option<f64> {
        self.scores.iter().find(|(scored, _)| *scored == choice).map(|(_, score)| *score)
    }

    /// For a mind that sets controls: scores each choice by how near it is to them, from 0 to 1.
    pub(crate) fn score_by_nearness(&mut self, role: &Role, controls: &[f32]) {
        self.scores = role
            .choices()
            .map(|choice| (choice, 1.0 / (1.0 + f64::from(role.gap(choice, controls)))))
            .collect();
    }

    /// The first choice with the top score, leaving one out if asked.
    pub(crate) fn top_score(&self, except: Option<Choice>) -> Option<(Choice, f64)> {
        let others = self.scores.iter().copied().filter(|(choice, _)| Some(*choice) != except);
        others.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Says anew which of the matching rules in the first pane made the action set.
    pub(crate) fn mark_acting(&mut self, acts: impl Fn(RuleId) -> bool) {
        if let Some(Section { shape: Shape::Rules(table), .. }) = self.panes.first_mut() {
            for row in table.rows.iter_mut().filter(|row| row.standing != Standing::Idle) {
                row.standing = if acts(row.id) { Standing::Acting } else { Standing::Matched };
            }
        }
    }

    /// Makes the panes show what a person has done to a rule since the decision.
    pub(crate) fn show_edit(&mut self, rule: RuleId, edit: RuleEdit) {
        for section in &mut self.panes {
            let (Shape::Rules(RuleTable { rows, .. }) | Shape::Prose(Prose { rows, .. })) =
                &mut section.shape
            else {
                continue;
            };
            match edit {
                RuleEdit::Delete => rows.retain(|row| row.id != rule),
                RuleEdit::TogglePin => {
                    rows.iter_mut().filter(|row| row.id == rule).for_each(|row| row.pinned ^= true)
                }
            }
        }
    }

    /// Adds a link to the chain that the workbench shows under the summary. Give a few words for each, from
    /// a sense to the act: `"wall 2 tiles"`, `"avoid .91"`, `"turn left"`.
    pub fn link(&mut self, words: impl Into<String>) {
        self.chain.push(words.into());
    }

    /// Starts the chain with the senses that the decision turned on.
    pub(crate) fn link_senses(
        &mut self,
        role: &Role,
        readings: &[Reading],
        senses: impl IntoIterator<Item = usize>,
    ) {
        /// More would crowd out the rest of the chain.
        const MOST_NAMED: usize = 3;
        for sense in senses.into_iter().filter(|&sense| sense < readings.len()) {
            if !self.mattered.contains(&sense) {
                self.mattered.push(sense);
            }
        }
        let reading = |&sense: &usize| {
            format!("{} {}", role.senses[sense].name, role.senses[sense].show(readings[sense]))
        };
        let mut named: Vec<String> = self.mattered.iter().take(MOST_NAMED).map(reading).collect();
        if self.mattered.len() > MOST_NAMED {
            named.push(format!("{} more", self.mattered.len() - MOST_NAMED));
        }
        self.chain.extend((!named.is_empty()).then(|| named.join(", ")));
    }

    /// The mind's weighted graph, if it shows one.
    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.panes
            .iter()
            .find_map(|pane| if let Shape::Graph(graph) = &pane.shape { Some(graph) } else { None })
    }

    /// Adds a step of the decision, for the debugger to walk through.
    pub fn stage(&mut self, name: &str, summary: impl Into<String>) {
        self.stage_with(name, summary, None);
    }

    pub(crate) fn stage_with(&mut self, name: &str, summary: impl Into<String>, evidence: Option<Shape>) {
        self.stages.push(Stage { name: name.into(), summary: summary.into(), evidence });
    }
}

/// What settled a decision.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The top score won.
    #[default]
    Scores,
    /// A random draw.
    Chance,
    /// A demonstration, whatever the scores.
    Lesson,
    /// A plan or a schedule, of which the scores show only a part.
    Plan,
}

/// One step of a decision.
#[derive(Clone, Debug, Serialize)]
pub struct Stage {
    pub name: String,
    pub summary: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Shape>,
}

/// A titled view of a mind.
#[derive(Clone, Debug)]
pub struct Section {
    pub title: &'static str,
    pub shape: Shape,
}

/// The general shapes that evidence takes. The screen knows how to draw each.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Shape {
    Bars(Vec<Bar>),
    Rules(RuleTable),
    Prose(Prose),
    Graph(Graph),
    Table(Table),
    Sets(Vec<FuzzySet>),
    Beliefs(Beliefs),
    History(History),
    Machines(Vec<MachineView>),
    /// The rules of the pane with this title, as a plot of generality against merit.
    Population(&'static str),
    Lanes(Vec<Lane>),
    Course(Course),
    /// Nothing just now, for this reason.
    Empty(&'static str),
}

/// Probes over the last ticks. The mind names them, and the debugger replays the values.
#[derive(Clone, Debug, Serialize)]
pub struct History {
    pub series: Vec<Series>,
    /// What the values are, such as "score".
    pub quantity: &'static str,
    pub contest: Option<Contest>,
    /// For each tick, the position of the series that won the contest.
    pub winners: Vec<Option<usize>>,
    /// Whether each series is drawn on a scale of its own, since they measure different things.
    #[serde(skip)]
    pub are_unlike: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Series {
    pub name: String,
    pub probe: String,
    /// Oldest first.
    pub values: Vec<Option<f64>>,
}

/// How one series of a [`History`] wins a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Contest {
    /// It is named after the action that was taken.
    Chosen,
    Highest,
}

impl History {
    /// Follows the probes of these names.
    pub fn of(quantity: &'static str, contest: Option<Contest>, names: impl Iterator<Item = String>) -> Self {
        let series = names.map(|name| Series { probe: name.clone(), name, values: Vec::new() });
        Self { series: series.collect(), quantity, contest, winners: Vec::new(), are_unlike: false }
    }
}

/// One row of a chart of the last ticks.
#[derive(Clone, Debug, Serialize)]
pub struct Lane {
    pub name: String,
    /// A share from 0 to 1 that goes with it now.
    pub share: Option<f64>,
    pub marked: bool,
    /// A character for each tick, oldest first.
    pub ticks: String,
}

/// A quantity over the steps of some work.
#[derive(Clone, Debug, Serialize)]
pub struct Course {
    pub caption: String,
    /// What the steps are.
    pub unit: &'static str,
    pub values: Vec<f64>,
}

/// Labelled rows of numbers.
#[derive(Clone, Debug, Serialize)]
pub struct Table {
    pub columns: Vec<&'static str>,
    pub rows: Vec<TableRow>,
}

#[derive(Clone, Debug, Serialize)]
pub struct TableRow {
    pub label: String,
    pub numbers: Vec<f64>,
    /// Whether it is the one that decided.
    pub marked: bool,
}

/// A variable's value, and named curves of membership over its range.
#[derive(Clone, Debug, Serialize)]
pub struct FuzzySet {
    pub name: String,
    pub value: f64,
    pub curves: Vec<(String, Vec<(f64, f64)>)>,
}

/// A named quantity.
#[derive(Clone, Debug, Serialize)]
pub struct Bar {
    pub name: String,
    pub value: f64,
}

impl RuleTable {
    /// The table as the evidence for a stage, unless it is empty.
    pub(crate) fn into_evidence(self) -> Option<Shape> {
        (!self.rows.is_empty()).then_some(Shape::Rules(self))
    }
}
