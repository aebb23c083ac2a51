//! What the viewer's agent did while they were away, the latest first.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{ACCENT, BAD, BOLD, DIM, PERSON, PLAIN, style};
use super::super::widgets::list::ListState;
use super::super::widgets::{clip, cut_bottom, paragraph, rows_of, wrap};
use super::Canvas;
use crate::debug::{DiaryEntry, Occasion, View};
use crate::engine::Palette;

/// The moment on a row of the list.
pub fn entry(view: &View, row: usize) -> Option<&DiaryEntry> {
    view.shared.as_ref()?.diary.entries.iter().rev().nth(row)
}

/// Whether anything happened in the last absence.
pub fn has_news(view: &View) -> bool {
    let left_at = view.shared.as_ref().and_then(|shared| shared.diary.left_at);
    entry(view, 0).is_some_and(|latest| Some(latest.tick) > left_at)
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState) {
    let view = canvas.view;
    let Some((shared, latest)) = view.shared.as_ref().zip(entry(view, 0)) else {
        let has_been_away = view.shared.as_ref().is_some_and(|shared| shared.diary.left_at.is_some());
        let text = if has_been_away {
            "Nothing notable happened to your agent while you were away."
        } else {
            "When you come back, this lists where your agent went, whom it met and what surprised it."
        };
        return canvas.empty(area, text);
    };
    let count = shared.diary.entries.len();
    let digits = latest.tick.to_string().len();
    let room = usize::from(area.width).saturating_sub(digits + 4);
    // A long line is given whole under the list.
    let selected = entry(view, list.selected).map(|entry| entry.text.as_str());
    let long = selected.filter(|text| canvas.focused && clip(text, room) != **text).unwrap_or_default();
    let foot_rows = if long.is_empty() { 0 } else { rows_of(&wrap(long, area.width)).min(area.height / 2) };
    let (rows, foot) = cut_bottom(area, foot_rows);
    canvas.list(rows, list, count, |row| {
        let DiaryEntry { tick, occasion, text, .. } = &shared.diary.entries[count - 1 - row];
        let (glyph, colour) = match occasion {
            Occasion::Visit => ("□", ACCENT),
            Occasion::Meeting => ("@", PERSON),
            Occasion::Surprise => ("?", style(Palette::Warning)),
            Occasion::Accident => ("!", BAD),
            Occasion::News => ("◆", ACCENT),
        };
        let text_style = match Some(*tick) > shared.diary.left_at {
            _ if *tick == view.sim.tick() => BOLD,
            true => PLAIN,
            false => DIM,
        };
        vec![
            Span::styled(format!("{tick:>digits$} "), DIM),
            Span::styled(glyph, colour),
            Span::styled(format!(" {}", clip(text, room)), text_style),
        ]
    });
    paragraph(canvas.buf, foot, long, PLAIN);
    if canvas.focused {
        canvas.footer = format!("{} of {count}", list.selected + 1);
    }
}
