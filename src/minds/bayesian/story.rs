//! The decisions of the last ticks, and how well a mentor's moves were foreseen: what both models show.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::spread::{Spread, likeliest};
use crate::engine::{Bar, Basis, Choice, Lane, Role, Section, Shape, Table, TableRow, Total, Why};

const TICKS: usize = 160;
const MOVES: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Story {
    decisions: VecDeque<u8>,
    foreseen: VecDeque<bool>,
    #[serde(skip)]
    pub all_foreseen: Total,
}

fn keep<T>(latest: &mut VecDeque<T>, item: T, most: usize) {
    latest.push_back(item);
    latest.drain(..latest.len().saturating_sub(most));
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", 100.0 * share)
}

impl Story {
    pub fn decided(&mut self, decision: usize) {
        keep(&mut self.decisions, decision as u8, TICKS);
    }

    /// A mentor made the move, so the last decision is the one that explains it best.
    pub fn shown(&mut self, belief: Spread, chances: &[f32], choice: Choice) {
        self.decisions.back_mut().into_iter().for_each(|last| *last = belief.likeliest() as u8);
        let is_foreseen = likeliest(chances) == choice.index();
        keep(&mut self.foreseen, is_foreseen, MOVES);
        self.all_foreseen.note(is_foreseen.into());
    }

    pub fn foresight(&self) -> Option<f64> {
        let hits = self.foreseen.iter().filter(|&&hit| hit).count();
        (!self.foreseen.is_empty()).then(|| hits as f64 / self.foreseen.len() as f64)
    }

    /// The chance of each decision, beside the ticks on which it was taken.
    pub fn pane(&self, chances: Spread, decisions: usize) -> Section {
        let lane = |decision: usize| Lane {
            name: (decision + 1).to_string(),
            share: Some(chances.0[decision].into()),
            marked: self.decisions.back() == Some(&(decision as u8)),
            ticks: self
                .decisions
                .iter()
                .map(|&it| if usize::from(it) == decision { '█' } else { '·' })
                .collect(),
        };
        Section { title: "Decisions", shape: Shape::Lanes((0..decisions).map(lane).collect()) }
    }
}

/// Gives the chance of each choice as its score.
pub fn score(why: &mut Why, role: &Role, chances: &[f32]) {
    why.scores = role.choices().zip(chances).map(|(choice, &chance)| (choice, chance.into())).collect();
    why.scores_are = Some("chance beforehand");
    why.basis = Basis::Chance;
}

pub fn action_bars(role: &Role, chances: &[f32]) -> Shape {
    let bars = role.actions.iter().zip(chances);
    Shape::Bars(
        bars.map(|(action, &chance)| Bar { name: action.name.clone(), value: chance.into() }).collect(),
    )
}

/// The chance of each action before any draw, which is its score, and given what was drawn.
pub fn action_table(role: &Role, given: &[f32], why: &Why) -> Shape {
    let row = |(choice, &given): (Choice, &f32)| TableRow {
        label: role.action(choice).name.clone(),
        numbers: vec![why.score(choice).unwrap_or(0.0), given.into()],
        marked: false,
    };
    Shape::Table(Table {
        columns: vec!["before draws", "after draws"],
        rows: role.choices().zip(given).map(row).collect(),
    })
}

pub fn decision_bars(chances: Spread, decisions: usize) -> Shape {
    let bar = |decision: usize| Bar { name: (decision + 1).to_string(), value: chances.0[decision].into() };
    Shape::Bars((0..decisions).map(bar).collect())
}
