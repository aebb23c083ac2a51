//! Turns the difference between two frames into bytes.
//!
//! Ratatui's own backend writes even the basic colours as 256-colour codes, which some terminals
//! lack and which take twice the bytes, and it writes something for a frame that has not changed.

use std::fmt::Write;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier};
use unicode_width::UnicodeWidthStr;

use super::super::theme::colour::basic_code;

pub struct Painter {
    shown: Buffer,
    is_fresh: bool,
}

/// How the terminal is set to draw the next character.
#[derive(Clone, Copy, Default, PartialEq)]
struct Pen {
    text: Color,
    background: Color,
    modifier: Modifier,
}

/// The parameter that sets a colour. `base` is 30 for text and 40 for a background.
fn colour_code(colour: Color, base: u8) -> String {
    match (colour, basic_code(colour)) {
        (Color::Indexed(index), _) => format!("{};5;{index}", base + 8),
        (_, Some(code @ 0..8)) => (base + code).to_string(),
        (_, Some(bright)) => (base + 52 + bright).to_string(),
        (_, None) => (base + 9).to_string(),
    }
}

impl Pen {
    /// A space shows only its background, so it can be drawn with whatever else is set.
    fn needed_for(self, cell: &Cell) -> Self {
        if cell.symbol() == " " && !(self.modifier | cell.modifier).contains(Modifier::REVERSED) {
            Self { background: cell.bg, ..self }
        } else {
            Self { text: cell.fg, background: cell.bg, modifier: cell.modifier }
        }
    }

    /// Sends only what differs.
    fn change_to(&mut self, wanted: Self, out: &mut String) {
        let mut codes = Vec::new();
        let lost = self.modifier - wanted.modifier;
        if lost == Modifier::BOLD
            && wanted.background != Color::Reset
            && !wanted.modifier.contains(Modifier::DIM)
        {
            codes.push("22".to_owned());
        } else if !lost.is_empty() {
            codes.push("0".to_owned());
            *self = Self::default();
        }
        let modifiers = [(Modifier::BOLD, "1"), (Modifier::DIM, "2"), (Modifier::REVERSED, "7")];
        let gained = wanted.modifier - self.modifier;
        codes.extend(
            modifiers
                .into_iter()
                .filter(|(modifier, _)| gained.contains(*modifier))
                .map(|(_, code)| code.into()),
        );
        codes.extend((wanted.text != self.text).then(|| colour_code(wanted.text, 30)));
        codes.extend((wanted.background != self.background).then(|| colour_code(wanted.background, 40)));
        if !codes.is_empty() {
            write!(out, "\x1b[{}m", codes.join(";")).ok();
        }
        *self = wanted;
    }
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
        let mut pen = Pen::default();
        for (x, y, cell) in self.shown.diff(&frame) {
            match cursor {
                Some(at) if at == (x, y) => Ok(()),
                Some((from, row)) if row == y && from < x => write!(out, "\x1b[{}C", x - from),
                _ => write!(out, "\x1b[{};{}H", y + 1, x + 1),
            }
            .ok();
            pen.change_to(pen.needed_for(cell), &mut out);
            out += cell.symbol();
            // Terminals disagree on the width of unusual characters, so after one the cursor is placed anew.
            cursor = (cell.symbol().width() == 1 && cell.symbol().chars().count() == 1).then_some((x + 1, y));
        }
        if pen != Pen::default() {
            out += "\x1b[0m";
        }
        self.shown = frame;
        out.into_bytes()
    }
}
