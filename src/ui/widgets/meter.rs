//! Text on a bar: its background fills from the left.

use ratatui::style::Style;
use ratatui::text::Span;

use super::super::theme::{CHIP, PLAIN, ink};
use crate::engine::Palette;

pub fn spans(text: &str, share: f64, fill: Style) -> [Span<'static>; 2] {
    let filled = (share.clamp(0.0, 1.0) * text.chars().count() as f64).round() as usize;
    let (full, empty) = text.split_at(text.char_indices().nth(filled).map_or(text.len(), |(at, _)| at));
    [
        Span::styled(full.to_owned(), fill.patch(CHIP)),
        Span::styled(empty.to_owned(), PLAIN.bg(ink(Palette::Meter))),
    ]
}
