//! The decision on screen: a sentence, above the score of each action.

use ratatui::layout::Rect;

use super::super::theme::PLAIN;
use super::super::widgets::bars::{self, BarRow};
use super::super::widgets::{cut_bottom, paragraph};
use super::Canvas;
use crate::debug::{Driving, Tense, View};
use crate::engine::{Basis, Choice, Role, Thought, figure};

pub fn title(view: &View) -> String {
    if view.shown.tense == Tense::Next { "What it would do next" } else { "Why it did that" }.to_owned()
}

/// Of a longer list of actions, only those with a key or a score are shown.
const MOST_LISTED: usize = 16;

/// A mind that sets controls or follows a plan has no scores worth the room, unless the list is showing a person the keys.
fn score_height(view: &View, width: u16) -> u16 {
    if (!view.sim.role(view.focus).controls.is_empty() || view.shown.thought.why.basis == Basis::Plan)
        && view.driving != Driving::Person
        && !view.shown.has_rules()
    {
        return 0;
    }
    let actions = view.sim.role(view.focus).actions.len();
    let listed = if actions <= MOST_LISTED {
        actions
    } else if view.driving == Driving::Person {
        12
    } else {
        4
    };
    listed.div_ceil(usize::from(width / 18).clamp(1, 2)).min(8) as u16
}

/// It does not follow the sentence's length, or the panes below would jump on every tick.
pub fn height(view: &View, width: u16) -> u16 {
    score_height(view, width).max((view.shown.thought.why.basis == Basis::Plan).into())
        + 2
        + u16::from(width < 90)
        + u16::from(width < 48)
}

pub fn score_rows(role: &Role, thought: &Thought, label: impl Fn(Choice) -> String) -> Vec<BarRow> {
    role.choices()
        .map(|choice| BarRow {
            label: label(choice),
            value: thought.why.score(choice),
            chosen: choice == thought.choice,
        })
        .collect()
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect) {
    let view = canvas.view;
    let thought = &canvas.view.shown.thought;
    let role = view.sim.role(view.focus);
    let label = |choice: Choice| {
        let action = role.action(choice);
        let arrow = action.way().filter(|_| canvas.theme.unicode).map_or("", |way| canvas.theme.arrow(way));
        if view.driving != Driving::Person {
            return format!("{arrow}{}", action.name);
        }
        let digit = if choice.index() < 9 { (choice.index() + 1).to_string() } else { " ".to_owned() };
        let way = action.way().filter(|_| role.actions.iter().all(|it| it.arrow().is_none()));
        let key = way.and_then(|way| canvas.keymap.keys(way.in_words()).last());
        format!("{digit}{} {arrow}{}", key.map_or(String::new(), |key| format!(",{key}")), action.name)
    };
    let mut rows: Vec<(usize, BarRow)> = score_rows(role, thought, label).into_iter().enumerate().collect();
    let keyed = if view.driving == Driving::Person { 9 } else { 0 };
    rows.retain(|(index, row)| {
        role.actions.len() <= MOST_LISTED || *index < keyed || row.value.is_some() || row.chosen
    });
    let rows: Vec<BarRow> = rows.into_iter().map(|(_, row)| row).collect();
    let is_tall = usize::from(area.height) >= rows.len() + 6;
    let (sentence, scores) =
        cut_bottom(area, score_height(view, area.width).min(area.height.saturating_sub(2)));
    let rest = paragraph(canvas.buf, if is_tall { area } else { sentence }, &thought.why.summary, PLAIN);
    let scores = if is_tall { super::super::widgets::cut_top(rest, 1).1 } else { scores };
    bars::draw(canvas.buf, scores, &rows, bars::scale(thought.why.scores.iter().map(|(_, score)| *score)));
    if let Tense::Last { outcome, .. } = view.shown.tense {
        let ending = if outcome.truncated {
            ", out of steps"
        } else if outcome.done {
            ", episode over"
        } else {
            ""
        };
        canvas.footer = format!("reward {}{ending}", figure(outcome.reward.into()));
    }
}
