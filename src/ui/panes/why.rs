//! The decision on screen: a sentence, the chain from sense to act, and the score of each action.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::super::theme::{BOLD, DIM, GOOD};
use super::super::widgets::bars::{self, BarRow};
use super::super::widgets::{clip, cut_bottom, flow, put_all, rows_of, wrap};
use super::super::{Keymap, Theme};
use super::Canvas;
use crate::debug::{Driving, Tense, View};
use crate::engine::{Basis, Choice, figure};
use crate::questions::Destinations;

/// Of a longer list of actions, only those with a key or a score are shown.
const MOST_LISTED: usize = 16;
const MOST_SCORE_ROWS: usize = 6;
const NARROWEST_BAR: u16 = 18;
const KEYED: usize = 9;

pub fn title(view: &View) -> String {
    let name = clip(view.name(view.focus), 16);
    if view.shown.tense == Tense::Next {
        format!("What {name} would do next")
    } else {
        format!("Why {name} did that")
    }
}

/// What the agent does is in bold, and its reasons are not.
fn sentence(view: &View, width: u16) -> Vec<Line<'static>> {
    let text = view.shown.sentence();
    let end = [", because", " because", ", since", ", as ", ", with ", ": ", "; ", ". "]
        .into_iter()
        .filter_map(|joint| text.find(joint))
        .min();
    let mut bold_words = text[..end.unwrap_or(text.len())].split_whitespace().count();
    let line = |line: String| {
        let (bold, plain) = line.split_at(line.split_inclusive(' ').take(bold_words).map(str::len).sum());
        bold_words = bold_words.saturating_sub(bold.split_whitespace().count());
        Line::from(vec![Span::styled(bold.to_owned(), BOLD), Span::raw(plain.to_owned())])
    };
    wrap(&text, width).into_iter().map(line).collect()
}

fn chain(view: &View, width: u16) -> Vec<Line<'static>> {
    let links = &view.shown.thought.why.chain;
    let pieces = links.iter().enumerate().flat_map(|(index, link)| {
        let style = if index + 1 == links.len() { BOLD } else { GOOD };
        let arrow = move |piece: usize| Span::styled(if index > 0 && piece == 0 { "› " } else { "" }, DIM);
        let pieces = wrap(link, width.saturating_sub(2)).into_iter().enumerate();
        pieces.map(move |(piece, text)| vec![arrow(piece), Span::styled(text, style)])
    });
    flow(pieces, " ", width)
}

/// The choices that get a bar. For a driver, the list also shows the keys.
fn listed(view: &View) -> Vec<Choice> {
    let role = view.sim.role(view.focus);
    let thought = &view.shown.thought;
    let is_scored = |choice: &Choice| thought.why.score(*choice).is_some();
    if view.driving == Driving::Person {
        // Destinations have a list of their own.
        let trips = view.sim.world().ask(&Destinations(view.focus)).unwrap_or_default();
        let first_trip =
            trips.iter().map(|trip| trip.action.choice.index()).min().unwrap_or(role.actions.len());
        let is_listed = |choice: &Choice| {
            choice.index() < first_trip
                && (first_trip <= MOST_LISTED || choice.index() < KEYED || *choice == thought.choice)
        };
        return role.choices().filter(is_listed).collect();
    }
    // The scores of a mind that sets controls or follows a plan did not decide.
    let are_its_own = view.shown.has_rules() || thought.why.quoted_values.is_some();
    if (!role.controls.is_empty() || thought.why.basis == Basis::Plan) && !are_its_own {
        return Vec::new();
    }
    let mut scored: Vec<Choice> = role.choices().filter(is_scored).collect();
    // An outside agent may mask every action but one.
    let fewest = if thought.why.quoted_values.is_some() { 1 } else { 2 };
    if scored.len() < fewest || thought.why.scores.iter().all(|(_, score)| *score == 0.0) {
        return Vec::new();
    }
    let rank = |choice: &Choice| {
        if *choice == thought.choice { f64::INFINITY } else { thought.why.score(*choice).unwrap_or(0.0) }
    };
    scored.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    scored.truncate(2 * MOST_SCORE_ROWS);
    scored.sort();
    scored
}

fn score_rows(view: &View, width: u16) -> u16 {
    listed(view).len().div_ceil(usize::from(width / NARROWEST_BAR).clamp(1, 2)).min(MOST_SCORE_ROWS) as u16
}

/// The rows of the sentence, and of everything.
pub fn heights(view: &View, width: u16) -> (u16, u16) {
    let sentence = rows_of(&sentence(view, width));
    (sentence, sentence + rows_of(&chain(view, width)) + score_rows(view, width))
}

fn label(view: &View, choice: Choice, theme: &Theme, keymap: &Keymap) -> String {
    let role = view.sim.role(view.focus);
    let action = role.action(choice);
    let arrow = action.way().filter(|_| theme.unicode).map_or("", |way| theme.arrow(way));
    if view.driving != Driving::Person {
        return format!("{arrow}{}", action.name);
    }
    let digit = if choice.index() < KEYED { (choice.index() + 1).to_string() } else { " ".to_owned() };
    let way = action.way().filter(|_| role.actions.iter().all(|it| it.arrow().is_none()));
    let key = way.and_then(|way| keymap.keys(way.in_words()).last());
    let comma = if choice.index() < KEYED { ',' } else { ' ' };
    format!("{digit}{} {arrow}{}", key.map_or(String::new(), |key| format!("{comma}{key}")), action.name)
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect) {
    let view = canvas.view;
    let thought = &view.shown.thought;
    let row = |choice: Choice| BarRow {
        label: label(view, choice, canvas.theme, canvas.keymap),
        value: thought.why.score(choice),
        chosen: choice == thought.choice,
    };
    let rows: Vec<BarRow> = listed(view).into_iter().map(row).collect();
    let rest = put_all(canvas.buf, area, sentence(view, area.width));
    let score_rows = Some(score_rows(view, area.width)).filter(|&rows| rows <= rest.height).unwrap_or(0);
    let (middle, scores) = cut_bottom(rest, score_rows);
    let chain = chain(view, area.width);
    if chain.len() <= middle.height.into() {
        put_all(canvas.buf, middle, chain);
    }
    bars::draw(canvas.buf, scores, &rows, bars::scale(rows.iter().filter_map(|row| row.value)));

    let has_bars = score_rows > 0 && rows.iter().any(|row| row.value.is_some_and(|value| value != 0.0));
    let mut notes =
        Vec::from_iter(has_bars.then(|| format!("bars: {}", thought.why.scores_are.unwrap_or("score"))));
    if let Tense::Last { outcome, .. } = view.shown.tense
        && (outcome.reward != 0.0 || outcome.done)
    {
        let ending = if outcome.truncated {
            ", out of steps"
        } else if outcome.done {
            ", episode over"
        } else {
            ""
        };
        notes.insert(0, format!("reward {}{ending}", figure(outcome.reward.into())));
    }
    canvas.footer = notes.join("; ");
}
