//! Turns the difference between two frames into bytes.
//!
//! Ratatui's own backend writes even the basic colours as 256-colour codes, which some terminals
//! lack and which take twice the bytes, and it writes something for a frame that has not changed.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

pub struct Painter {
    shown: Buffer,
    is_fresh: bool,
}

/// The parameters of the escape sequence that sets a cell's look, after the 0 that resets it.
fn look(cell: &Cell) -> String {
    let modifiers = [(Modifier::BOLD, ";1"), (Modifier::DIM, ";2"), (Modifier::REVERSED, ";7")];
    let colours = [(Color::Red, ";31"), (Color::Green, ";32"), (Color::Magenta, ";35"), (Color::Cyan, ";36")];
    let modifiers =
        modifiers.into_iter().filter(|(modifier, _)| cell.modifier.contains(*modifier)).map(|(_, code)| code);
    modifiers
        .chain(colours.into_iter().filter(|(colour, _)| cell.fg == *colour).map(|(_, code)| code))
        .collect()
}

impl Painter {
    /// A painter that starts by clearing the screen.
    pub fn new((columns, rows): (u16, u16)) -> Self {
        Self { shown: Buffer::empty(Rect::new(0, 0, columns.min(1000), rows.min(500))), is_fresh: true }
    }

    /// Nothing at all if the frame is the one on screen.
    pub fn paint(&mut self, draw: impl FnOnce(&mut Buffer)) -> Vec<u8> {
        let mut frame = Buffer::empty(self.shown.area);
        draw(&mut frame);
        let mut out = String::from(if std::mem::take(&mut self.is_fresh) { "\x1b[0m\x1b[2J" } else { "" });
        let mut cursor = None;
        let mut current = String::new();
        for (x, y, cell) in self.shown.diff(&frame) {
            match cursor {
                Some(at) if at == (x, y) => Ok(()),
                Some((from, row)) if row == y && from < x => write!(out, "\x1b[{}C", x - from),
                _ => write!(out, "\x1b[{};{}H", y + 1, x + 1),
            }
            .ok();
            if look(cell) != current {
                current = look(cell);
                write!(out, "\x1b[0{current}m").ok();
            }
            out += cell.symbol();
            // Terminals disagree on the width of unusual characters, so after one the cursor is placed anew.
            cursor = (cell.symbol().width() == 1 && cell.symbol().chars().count() == 1).then_some((x + 1, y));
        }
        if !current.is_empty() {
            out += "\x1b[0m";
        }
        self.shown = frame;
        out.into_bytes()
    }
}
