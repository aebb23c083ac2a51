//! The eight neighbours of an agent as a 3x3 picture, for roles whose senses look at them.

use ratatui::text::{Line, Span};

use super::super::theme::style;
use crate::engine::{Look, Reading, Role, Sense};

pub fn suits(role: &Role) -> bool {
    !role.senses.is_empty() && role.senses.iter().all(|sense| sense.looks.is_some())
}

pub fn look(sense: &Sense, reading: Reading) -> Option<Look> {
    if let Reading::Symbol(index) = reading { sense.symbols().get(usize::from(index))?.look } else { None }
}

/// Three lines. `cell` draws the sense at each position, in `width` columns.
pub fn lines(role: &Role, width: usize, cell: impl Fn(usize) -> Vec<Span<'static>>) -> Vec<Line<'static>> {
    let at = |offset: (i32, i32)| {
        let index =
            role.senses.iter().position(|sense| sense.looks.is_some_and(|way| way.offset() == offset));
        let Look { glyph, palette, .. } = if offset == (0, 0) { Look::AGENT } else { Look::VOID };
        index.map_or_else(|| vec![Span::styled(format!("{glyph:width$}"), style(palette))], &cell)
    };
    (-1..=1).map(|y| (-1..=1).flat_map(|x| at((x, y))).collect()).collect()
}
