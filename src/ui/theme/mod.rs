//! Turns looks into glyphs and colours.
//!
//! Panes draw as if for the best terminal, and name each colour by its role in the [`Palette`].
//! [`Theme::finish`] then gives the roles their colours, and brings the whole frame down to what this terminal
//! can show. No colour carries a meaning that a glyph does not, unless it is a surface.

mod ascii;
pub mod colour;
mod scheme;

use std::borrow::Cow;
use std::collections::HashMap;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier, Style};
pub use scheme::{BUILT_IN, Scheme};
use unicode_width::UnicodeWidthStr;

use super::text::pad;
use crate::engine::{Compass, Look, Palette, Result, printable};

const TILE_COLUMNS: usize = 2;

/// Stands for a role's colour until the frame is finished.
pub const fn ink(palette: Palette) -> Color {
    Color::Indexed(palette as u8)
}

pub const fn style(palette: Palette) -> Style {
    match palette {
        Palette::Bold | Palette::Highlight | Palette::Goal | Palette::Threat | Palette::Person => {
            BOLD.fg(ink(palette))
        }
        _ => PLAIN.fg(ink(palette)),
    }
}

pub const PLAIN: Style = Style::new();
pub const DIM: Style = style(Palette::Faint);
pub const FRAME: Style = style(Palette::Frame);
pub const BOLD: Style = Style::new().add_modifier(Modifier::BOLD);
/// Its colour becomes its background.
pub const CHIP: Style = Style::new().add_modifier(Modifier::REVERSED);
/// For a whole row. It leaves the colours of what is on the row alone.
pub const SELECTED: Style = BOLD.bg(ink(Palette::Selection));
pub const ACCENT: Style = style(Palette::Accent);
pub const STRONG: Style = BOLD.fg(ink(Palette::Accent));
pub const GOOD: Style = style(Palette::Good);
pub const BAD: Style = style(Palette::Bad);
/// Whatever comes from a person.
pub const PERSON: Style = PLAIN.fg(ink(Palette::Person));

/// For curves drawn together, each with a glyph of its own.
pub const SERIES: [(Style, char); 5] = [(ACCENT, '*'), (PERSON, '+'), (GOOD, 'o'), (BAD, 'x'), (PLAIN, '=')];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Theme {
    pub unicode: bool,
    pub scheme: Scheme,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Glyph {
    Space,
    /// Lines and blocks, which may well be subtle.
    Drawing,
    /// It must be readable.
    Text,
}

/// All that decides the final colours of a cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Drawn {
    fg: Color,
    bg: Color,
    modifier: Modifier,
    glyph: Glyph,
}

impl Drawn {
    fn of(cell: &Cell) -> Self {
        let glyph = match cell.symbol().chars().next() {
            Some(' ') => Glyph::Space,
            Some('─'..='▟' | '·') => Glyph::Drawing,
            _ => Glyph::Text,
        };
        Self { fg: cell.fg, bg: cell.bg, modifier: cell.modifier, glyph }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Theme {
    /// For text that is printed, and not drawn.
    pub const COLOURLESS: Self = Self { unicode: true, scheme: Scheme::COLOURLESS };

    pub fn for_printing() -> Self {
        let locale =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable).unwrap_or_default().to_lowercase();
        Self { unicode: locale.replace('-', "").contains("utf8"), ..Self::COLOURLESS }
    }

    /// A theme that is asked for wins over `NO_COLOR`, as that convention says.
    pub fn for_the_screen(wanted: Option<&str>, force_ascii: bool) -> Result<Self> {
        let promises_256 = variable("COLORTERM").is_some()
            || variable("TERM").is_some_and(|name| {
                ["256color", "direct", "kitty", "alacritty", "ghostty", "foot"]
                    .iter()
                    .any(|sign| name.contains(sign))
            });
        let scheme = match wanted {
            Some(wanted) => Scheme::find(wanted)?,
            None if variable("NO_COLOR").is_some() => Scheme::COLOURLESS,
            None => Scheme::find(
                &variable("ANIMAT_THEME")
                    .unwrap_or_else(|| if promises_256 { "dark" } else { "plain" }.into()),
            )?,
        };
        Ok(Self { unicode: !force_ascii && Self::for_printing().unicode, scheme })
    }

    pub fn has_surfaces(&self) -> bool {
        self.scheme.surfaces
    }

    /// Whether a cell can show two surfaces, one above the other.
    pub fn has_half_blocks(&self) -> bool {
        self.scheme.surfaces && self.unicode
    }

    /// Two columns for a direction.
    pub fn arrow(&self, way: Compass) -> &'static str {
        let arrows = ["↑ ", "↗ ", "→ ", "↘ ", "↓ ", "↙ ", "← ", "↖ "];
        (if self.unicode { arrows } else { ["^ ", "/'", "> ", "\\,", "v ", ",/", "< ", "'\\"] })[way as usize]
    }

    /// Two columns for a thing on the map.
    pub fn glyph(&self, look: Look) -> (Cow<'static, str>, Style) {
        let on_surface =
            look.on_surface.filter(|glyph| self.has_surfaces() && (self.unicode || glyph.is_ascii()));
        let glyph = on_surface.or(look.ascii.filter(|_| !self.unicode)).unwrap_or(look.glyph);
        let text = match glyph.width() {
            TILE_COLUMNS => glyph.into(),
            1 if look.fills_its_tile() => glyph.repeat(TILE_COLUMNS).into(),
            _ => pad(glyph, TILE_COLUMNS).into(),
        };
        // The glyph that stands for a surface takes that surface's colour, if it has one here.
        let stands_for = look.surface.filter(|&surface| {
            !self.has_surfaces()
                && look.palette == Palette::Faint
                && self.scheme.colours[surface as usize] != Color::Reset
        });
        (text, style(stands_for.unwrap_or(look.palette)))
    }

    fn resolve(&self, colour: Color, default: Palette) -> Color {
        match colour {
            Color::Indexed(role) => {
                self.scheme.colours.get(usize::from(role)).copied().unwrap_or(Color::Reset)
            }
            Color::Rgb(red, green, blue) => colour::nearest([red, green, blue]),
            _ => self.scheme.colours[default as usize],
        }
    }

    /// A colour with a share of another mixed in.
    pub fn tinted(&self, under: Color, tint: Palette, share: f32) -> Color {
        let under = if matches!(under, Color::Rgb(..)) { under } else { self.resolve(under, Palette::Paper) };
        colour::mixed(under, self.scheme.colours[tint as usize], share)
            .filter(|_| self.has_surfaces())
            .unwrap_or(ink(tint))
    }

    fn colour_in(&self, drawn: Drawn) -> (Color, Color, Modifier) {
        let Drawn { fg, bg, mut modifier, glyph } = drawn;
        let is_faint = [Palette::Faint, Palette::Frame, Palette::Meter].map(ink).contains(&fg);
        let mut fg = self.resolve(fg, Palette::Plain);
        let mut bg = if self.has_surfaces() { self.resolve(bg, Palette::Paper) } else { Color::Reset };
        if is_faint && fg == Color::Reset {
            modifier.insert(Modifier::DIM);
        }
        if self.has_surfaces()
            && modifier.contains(Modifier::REVERSED)
            && let Some(text) = colour::against(fg)
        {
            modifier.remove(Modifier::REVERSED);
            bg = std::mem::replace(&mut fg, text);
        }
        match glyph {
            Glyph::Space if !modifier.contains(Modifier::REVERSED) => (Color::Reset, bg, Modifier::empty()),
            Glyph::Text if colour::are_alike(fg, bg) => (colour::against(bg).unwrap_or(fg), bg, modifier),
            _ => (fg, bg, modifier),
        }
    }

    /// Gives each role its colour, and strips what the terminal cannot show and anything that could steer it.
    pub fn finish(&self, frame: &mut Buffer) {
        // Finding the nearest colour is slow, and a frame has few distinct styles.
        let mut known = HashMap::new();
        let mut last = None;
        for cell in &mut frame.content {
            let drawn = Drawn::of(cell);
            let same = last.filter(|(before, _)| *before == drawn).map(|(_, style)| style);
            let style = same.unwrap_or_else(|| *known.entry(drawn).or_insert_with(|| self.colour_in(drawn)));
            last = Some((drawn, style));
            (cell.fg, cell.bg, cell.modifier) = style;
            let symbol = cell.symbol();
            let is_plain = symbol.bytes().all(|byte| matches!(byte, b' '..=b'~'));
            if !is_plain && (!self.unicode || printable(symbol) != symbol) {
                cell.set_char(symbol.chars().next().map_or('?', ascii::plain));
            }
        }
    }
}
