//! Turns meanings into glyphs and colours.
//!
//! Only four of the terminal's own colours are used, chosen to read on dark and light backgrounds
//! alike, and no colour carries a meaning that a glyph does not. Panes draw as if for the best
//! terminal; [`Theme::finish`] then brings the whole frame down to what this one can show.

use ratatui::buffer::Buffer;
use ratatui::style::{Color, Modifier, Style};

use crate::engine::{Compass, Meaning, printable};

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

/// Two columns for a thing on the map.
pub fn glyph(meaning: Meaning) -> (&'static str, Style) {
    match meaning {
        Meaning::Void => ("  ", PLAIN),
        Meaning::Floor => ("· ", DIM),
        Meaning::Wall => ("██", DIM),
        Meaning::OtherWall => ("▒▒", DIM),
        Meaning::Food => ("F ", GOOD.patch(BOLD)),
        Meaning::OtherFood => ("G ", GOOD.patch(BOLD)),
        Meaning::Agent => ("@ ", STRONG),
        Meaning::Sensed => ("∘ ", ACCENT),
        Meaning::Notable => ("! ", STRONG),
        Meaning::Good => ("+ ", GOOD),
        Meaning::Danger => ("x ", BAD),
        Meaning::Grass => (", ", GOOD.patch(DIM)),
        Meaning::ShortGrass => (". ", GOOD.patch(DIM)),
        Meaning::Fence => ("++", DIM),
        Meaning::Zone => ("░░", DIM),
        Meaning::Post => ("X ", ACCENT),
        Meaning::Animal => ("o ", BOLD),
        Meaning::RunningAnimal => ("O ", BAD.patch(BOLD)),
        Meaning::Hunter => ("D ", STRONG),
        Meaning::Person => ("S ", STRONG),
        Meaning::Pellet => ("· ", PLAIN),
        Meaning::Pill => ("● ", GOOD.patch(BOLD)),
        Meaning::Ghost => ("M ", BAD.patch(BOLD)),
        Meaning::ScaredGhost => ("w ", GOOD.patch(BOLD)),
        Meaning::Solid(height) => (["▂▂", "▄▄", "▆▆", "▒▒", "██"][usize::from(height.min(4))], DIM),
        Meaning::Raised(steps) => {
            (["0 ", "1 ", "2 ", "3 ", "4 ", "5 ", "6 ", "7 ", "8 ", "9 "][usize::from(steps.min(9))], DIM)
        }
        Meaning::Crossing => ("==", PLAIN),
        Meaning::RedLight => ("R ", BAD.patch(BOLD)),
        Meaning::GreenLight => ("G ", GOOD.patch(BOLD)),
        Meaning::Vehicle => ("■ ", BOLD),
        Meaning::Pedestrian => ("p ", BOLD),
        Meaning::Citizen => ("c ", PERSON.patch(BOLD)),
        Meaning::Fixture => ("□ ", PLAIN),
        Meaning::Ball => ("● ", GOOD.patch(BOLD)),
        Meaning::Club(eighths) => (["| ", "/ ", "- ", "\\ "][usize::from(eighths % 4)], GOOD.patch(BOLD)),
        Meaning::Hand => ("U ", STRONG),
        Meaning::Water => ("~~", ACCENT.patch(DIM)),
        Meaning::Wind => ("› ", GOOD),
        Meaning::Hull => ("█ ", PLAIN),
        Meaning::Sail => ("▒ ", ACCENT),
        Meaning::Spar => ("│ ", BOLD),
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
