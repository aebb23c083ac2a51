//! Turns looks into glyphs and colours.
//!
//! Only four of the terminal's own colours are used, chosen to read on dark and light backgrounds
//! alike, and no colour carries a meaning that a glyph does not. Panes draw as if for the best
//! terminal; [`Theme::finish`] then brings the whole frame down to what this one can show.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};
use unicode_width::UnicodeWidthStr;

use super::text::pad;
use crate::engine::{Compass, Look, Palette, printable};

const TILE_COLUMNS: usize = 2;

pub const PLAIN: Style = Style::new();
pub const DIM: Style = Style::new().add_modifier(Modifier::DIM);
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
pub const SELECTED: Style = Style::new().add_modifier(Modifier::REVERSED);
pub const ACCENT: Style = Style::new().fg(Color::Cyan);
pub const STRONG: Style = BOLD.fg(Color::Cyan);
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const BAD: Style = Style::new().fg(Color::Red);
/// Whatever comes from a person.
pub const PERSON: Style = Style::new().fg(Color::Magenta);

/// For curves drawn together, each with a glyph of its own.
pub const SERIES: [(Style, char); 5] = [(ACCENT, '*'), (PERSON, '+'), (GOOD, 'o'), (BAD, 'x'), (PLAIN, '=')];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub unicode: bool,
    pub colour: bool,
}

impl Theme {
    pub fn from_environment(force_ascii: bool) -> Self {
        let set = |name: &str| std::env::var(name).ok().filter(|value| !value.is_empty());
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(set).unwrap_or_default().to_lowercase();
        Self {
            unicode: !force_ascii && locale.replace('-', "").contains("utf8"),
            colour: set("NO_COLOR").is_none(),
        }
    }

    /// Two columns for a direction.
    pub fn arrow(self, way: Compass) -> &'static str {
        let arrows = ["↑ ", "↗ ", "→ ", "↘ ", "↓ ", "↙ ", "← ", "↖ "];
        (if self.unicode { arrows } else { ["^ ", "/'", "> ", "\\,", "v ", ",/", "< ", "'\\"] })[way as usize]
    }

    /// Two columns for a thing on the map.
    pub fn glyph(self, look: Look) -> (Cow<'static, str>, Style) {
        let glyph = look.ascii.filter(|_| !self.unicode).unwrap_or(look.glyph);
        let text = match glyph.width() {
            TILE_COLUMNS => glyph.into(),
            1 if look.fills_its_tile() => glyph.repeat(TILE_COLUMNS).into(),
            _ => pad(glyph, TILE_COLUMNS).into(),
        };
        (text, style(look.palette))
    }

    /// Strips what the terminal cannot show, and anything that could steer it.
    pub fn finish(self, frame: &mut Buffer) {
        for cell in &mut frame.content {
            if !self.colour {
                cell.fg = Color::Reset;
            }
            let symbol = cell.symbol();
            if symbol.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
                continue;
            }
            if !self.unicode || printable(symbol) != symbol {
                cell.set_char(symbol.chars().next().map_or('?', plain));
            }
        }
    }
}

pub fn style(palette: Palette) -> Style {
    match palette {
        Palette::Plain => PLAIN,
        Palette::Faint => DIM,
        Palette::Bold => BOLD,
        Palette::Accent => ACCENT,
        Palette::Highlight => STRONG,
        Palette::Good => GOOD,
        Palette::Goal => GOOD.patch(BOLD),
        Palette::Bad => BAD,
        Palette::Threat => BAD.patch(BOLD),
        Palette::Person => PERSON.patch(BOLD),
        Palette::Plant => GOOD.patch(DIM),
        Palette::Water => ACCENT.patch(DIM),
    }
}

fn plain(glyph: char) -> char {
    match glyph {
        '─' | '━' | '╌' => '-',
        '│' | '┃' => '|',
        '┌' | '┐' | '└' | '┘' | '┏' | '┓' | '┗' | '┛' => '+',
        '█' => '#',
        '▒' => '%',
        '▓' => '=',
        '■' => 'V',
        '□' => '&',
        '·' | '░' | '…' => '.',
        '∘' => ':',
        '•' => 'o',
        '●' | '◆' => '*',
        '▶' | '›' | '→' => '>',
        '‹' | '◀' | '←' => '<',
        '▲' | '↑' => '^',
        '▼' | '↓' => 'v',
        '▁' | '▂' => '_',
        '▃' | '▄' | '▅' => '-',
        '▆' | '▇' => '^',
        _ => '?',
    }
}
