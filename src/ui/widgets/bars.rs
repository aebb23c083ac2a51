//! Named quantities as bars, in as many columns as they need.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::super::theme::{ACCENT, BAD, DIM, FRAME, PLAIN, STRONG};
use super::{pad, put, shortened};
use crate::engine::figure;

pub struct BarRow {
    pub label: String,
    pub value: Option<f64>,
    pub chosen: bool,
}

/// The size that a full bar stands for.
pub fn scale(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

fn widest(rows: &[BarRow]) -> usize {
    rows.iter().map(|row| row.label.width()).max().unwrap_or(0)
}

/// How many of the rows an area has room for, with their labels whole.
pub fn room(area: Rect, rows: &[BarRow]) -> usize {
    usize::from(area.height) * (usize::from(area.width) / (widest(rows) + 9)).max(1)
}

/// A bar is as long as the size of its value. That of a negative value is hatched.
pub fn draw(buf: &mut Buffer, area: Rect, rows: &[BarRow], full: f64) {
    if area.is_empty() || rows.is_empty() {
        return;
    }
    let columns = rows.len().div_ceil(area.height.into());
    let (height, width) = (rows.len().div_ceil(columns), (usize::from(area.width) / columns).max(12));
    let text = |row: &BarRow| row.value.map_or(String::new(), figure);
    let value_width = rows.iter().map(|row| text(row).len()).max().unwrap_or(0).max(4);
    let label_width = widest(rows).min(width.saturating_sub(value_width + 4));
    let length = width.saturating_sub(label_width + value_width + 4).min(40);
    for (index, row) in rows.iter().enumerate() {
        let share = row.value.filter(|_| full > 0.0).map_or(0.0, |value| value.abs() / full);
        let (glyph, colour) = match row.value {
            Some(value) if value < 0.0 => ("▒", BAD),
            _ if row.chosen => ("▆", ACCENT),
            _ => ("▆", DIM),
        };
        let length = if row.value.is_some() && full > 0.0 { length } else { 0 };
        let filled = ((share * length as f64).round() as usize).min(length);
        let style = if row.chosen { STRONG } else { PLAIN };
        let line = Line::from(vec![
            Span::styled(
                format!(
                    "{}{} ",
                    if row.chosen { '▶' } else { ' ' },
                    pad(&shortened(&row.label, label_width), label_width)
                ),
                style,
            ),
            Span::styled(glyph.repeat(filled), colour),
            Span::styled("·".repeat(length - filled), FRAME),
            Span::styled(format!(" {:>value_width$}", text(row)), style),
        ]);
        let column = super::cut_left(area, (index / height * width).min(u16::MAX.into()) as u16).1;
        put(buf, super::cut_left(column, width as u16).0, (index % height) as u16, line);
    }
}
