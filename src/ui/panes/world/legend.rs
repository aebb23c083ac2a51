//! The legend of a map, written from the looks that its world declares.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::super::super::theme::{Theme, style};
use super::super::super::widgets::pad;
use crate::debug::View;
use crate::engine::{Look, printable};

/// The glyphs and the name of each entry.
pub fn entries(looks: &[Look], theme: Theme) -> Vec<(String, &'static str)> {
    let glyphs = |entry: &[Look]| {
        entry.iter().map(|&look| theme.glyph(look).0.trim_end().to_owned()).collect::<Vec<_>>().join(" ")
    };
    Look::legend(looks).map(|entry| (glyphs(entry), entry[0].name)).collect()
}

/// A line for each entry, with its glyphs in their colour.
pub fn lines(looks: &[Look], theme: Theme) -> Vec<Line<'static>> {
    let entries = entries(looks, theme);
    let width = entries.iter().map(|(glyphs, _)| glyphs.width()).max().unwrap_or(0) + 2;
    let line = |((glyphs, name), entry): ((String, &str), &[Look])| {
        Line::from(vec![
            Span::styled(pad(&glyphs, width), style(entry[0].palette)),
            Span::raw(printable(name)),
        ])
    };
    entries.into_iter().zip(Look::legend(looks)).map(line).collect()
}

pub fn in_one_line(view: &View, theme: Theme) -> String {
    let entries = entries(&view.sim.world().looks(), theme);
    entries.iter().map(|(glyphs, name)| format!("{glyphs} {name}")).collect::<Vec<_>>().join(", ")
}
