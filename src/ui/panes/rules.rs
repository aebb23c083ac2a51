//! A mind's rules: the table, and under it the selected rule in words and as a picture.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{DIM, PLAIN, style};
use super::super::widgets::{cut_bottom, cut_left, paragraph, picture, put};
use super::rule_table::Filter;
use super::{Canvas, TableState};
use crate::engine::{Fate, Role, RuleRow, RuleTable, Test, figure};

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, table: &RuleTable, state: &mut TableState) {
    if table.rows.is_empty() {
        return canvas.empty(area, "No rules yet. The mind makes them as it runs, unless it is frozen.");
    }
    let is_tall = area.height >= 13;
    let (rows, detail) = cut_bottom(
        area,
        if is_tall {
            4
        } else if area.height >= 7 {
            3
        } else {
            0
        },
    );
    let (selected, count) = state.draw(canvas, rows, table);
    let any = |has: fn(&RuleRow) -> bool, legend| if table.rows.iter().any(has) { legend } else { "" };
    let legend = format!(
        "A acts, M matches{}{}",
        any(|row| row.taught, ", T taught"),
        any(|row| row.pinned, ", P pinned")
    );
    canvas.footer = match state.filter {
        Filter::All if !table.fates.is_empty() => {
            let born = table.fates.iter().filter(|(_, fate)| *fate == Fate::Born).count();
            let deleted = table.fates.len() - born;
            format!("+ {born} born, x {deleted} deleted; {} in all", count.saturating_sub(deleted))
        }
        Filter::All => format!("{legend}; {count} in all"),
        Filter::MatchSet => format!("match set: {count} of {}", table.rows.len()),
        Filter::ActionSet => format!("action set: {count} of {}", table.rows.len()),
        Filter::Taught => format!("taught: {count} of {}", table.rows.len()),
    };
    let Some(rule) = selected else {
        return canvas
            .empty(cut_bottom(rows, rows.height.saturating_sub(1)).1, "No rule passes this filter.");
    };
    if is_tall {
        put(canvas.buf, detail, 0, Span::styled("─".repeat(detail.width.into()), DIM));
    }
    let role = canvas.view.sim.role(canvas.view.focus);
    let mut words = cut_bottom(detail, 3).1;
    if picture::suits(role) && !rule.is_only_words() {
        draw_picture(canvas, words, role, rule);
        words = cut_left(words, 9).1;
    }
    let rest = paragraph(canvas.buf, words, &rule.in_words(role), PLAIN);
    let numbers: Vec<String> = table
        .columns
        .iter()
        .zip(&rule.numbers)
        .map(|(name, number)| format!("{name} {}", figure(*number)))
        .collect();
    paragraph(canvas.buf, rest, &numbers.join(", "), DIM);
}

/// Each neighbour is what the rule needs there, two things if either will do, or `?` for anything.
fn draw_picture(canvas: &mut Canvas<'_>, area: Rect, role: &Role, rule: &RuleRow) {
    let lines = picture::lines(role, 3, |index| {
        let Test::Among(readings) = &rule.tests[index] else { return vec![Span::styled("?  ", DIM)] };
        let glyphs: Vec<_> = readings
            .iter()
            .filter_map(|&reading| picture::look(&role.senses[index], reading))
            .map(|look| (look.glyph, style(look.palette)))
            .collect();
        let mut spans = match glyphs[..] {
            [] => vec![Span::raw("! ")],
            [(text, style)] => vec![Span::styled(text, style)],
            [first, .., last] => [first, last]
                .map(|(text, style)| Span::styled(text.chars().take(1).collect::<String>(), style))
                .into(),
        };
        spans.push(Span::raw(" "));
        spans
    });
    (0..).zip(lines).for_each(|(row, line)| put(canvas.buf, area, row, line));
}
