//! A population of rules as a plot of generality against accuracy.

use std::collections::BTreeMap;

use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::super::theme::{ACCENT, BAD, BOLD, DIM, FRAME, GOOD, style};
use super::super::widgets::{cut_bottom, cut_left, cut_top, put};
use super::Canvas;
use crate::engine::{Fate, Merit, Palette, RuleRow, RuleTable, Standing, Test, figure};

const AXIS_WIDTH: u16 = 6;
/// A cell with this many rules is drawn as a crowd.
const CROWD: usize = 4;

/// The share of a condition that asks for nothing.
fn generality(rule: &RuleRow) -> f64 {
    let share = |some: usize, all: usize| some as f64 / all.max(1) as f64;
    match rule.condition.matches('#').count() {
        0 => share(rule.tests.iter().filter(|test| **test == Test::Any).count(), rule.tests.len()),
        wild => share(wild, rule.condition.chars().filter(|sign| *sign != ' ').count()),
    }
}

/// The name of the vertical axis, and each rule's value on it.
fn merits(table: &RuleTable) -> Option<(&'static str, Vec<f64>)> {
    let column = |column: usize| table.rows.iter().map(move |rule| rule.numbers[column]);
    Some(match table.merit? {
        Merit::Column(own) => (table.columns[own], column(own).collect()),
        Merit::Accuracy { payoff, error } => {
            let largest = column(payoff).chain(column(error)).map(f64::abs).fold(f64::MIN_POSITIVE, f64::max);
            ("accuracy", column(error).map(|error| 1.0 - error / largest).collect())
        }
    })
}

fn look(table: &RuleTable, rules: &[&RuleRow]) -> (char, Style) {
    let has = |fate: Fate| rules.iter().any(|rule| table.fate(rule.id) == Some(fate));
    match rules.len() {
        _ if has(Fate::Born) => ('+', GOOD.patch(BOLD)),
        _ if has(Fate::Deleted) => ('x', BAD.patch(BOLD)),
        _ if rules.iter().any(|rule| rule.standing == Standing::Acting) => ('A', style(Palette::Highlight)),
        CROWD.. => ('●', ACCENT),
        _ => ('•', ACCENT.dim()),
    }
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, table: &RuleTable) {
    let Some((name, merits)) = merits(table).filter(|_| !table.rows.is_empty()) else {
        return canvas.empty(area, "No rules yet. Each will be a dot here.");
    };
    let (top, rest) = cut_top(area, 1);
    let (body, foot) = cut_bottom(rest, 1);
    let (axis, field) = cut_left(body, AXIS_WIDTH);
    if field.is_empty() {
        return;
    }
    let low = (merits.iter().copied().fold(0.9, f64::min) * 10.0).floor() / 10.0;
    let high = merits.iter().copied().fold(1.0, f64::max);
    let mut cells: BTreeMap<Position, Vec<&RuleRow>> = BTreeMap::new();
    for (rule, merit) in table.rows.iter().zip(merits) {
        let along = |share: f64, cells: u16| ((share * f64::from(cells - 1)).round() as u16).min(cells - 1);
        let down = along((high - merit) / (high - low), field.height);
        cells
            .entry(Position::new(field.x + along(generality(rule), field.width), field.y + down))
            .or_default()
            .push(rule);
    }
    for (at, rules) in cells {
        let (glyph, style) = look(table, &rules);
        canvas.buf[at].set_char(glyph).set_style(style);
    }
    for row in 0..axis.height {
        let end = [(0, high), (axis.height - 1, low)].into_iter().find(|(at, _)| *at == row);
        let label = Span::styled(end.map_or(String::new(), |(_, value)| figure(value)), DIM);
        put(canvas.buf, axis, row, Line::from(vec![label, Span::styled("│", FRAME)]).right_aligned());
    }
    put(canvas.buf, top, 0, Span::styled(format!("{name} of {} rules; ● is a crowd", table.rows.len()), DIM));
    let foot = cut_left(foot, AXIS_WIDTH).1;
    put(canvas.buf, foot, 0, Span::styled("specific", DIM));
    put(canvas.buf, foot, 0, Line::styled("general", DIM).right_aligned());
    canvas.footer = "A acts, + born, x deleted".into();
}
