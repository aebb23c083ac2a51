//! The colours of a terminal: their names, what they look like, and mixtures of them.

use anstyle::{Ansi256Color, RgbColor};
use ratatui::style::Color;

use crate::engine::{Error, Result};

/// The terminal's own colours, in the order of their codes.
pub const NAMED: [(&str, Color); 16] = [
    ("black", Color::Black),
    ("red", Color::Red),
    ("green", Color::Green),
    ("yellow", Color::Yellow),
    ("blue", Color::Blue),
    ("magenta", Color::Magenta),
    ("cyan", Color::Cyan),
    ("white", Color::Gray),
    ("bright-black", Color::DarkGray),
    ("bright-red", Color::LightRed),
    ("bright-green", Color::LightGreen),
    ("bright-yellow", Color::LightYellow),
    ("bright-blue", Color::LightBlue),
    ("bright-magenta", Color::LightMagenta),
    ("bright-cyan", Color::LightCyan),
    ("bright-white", Color::White),
];
const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);

/// Reads a name, `default`, a number up to 255, or `#rrggbb`, which becomes the nearest of the 256.
pub fn parse(text: &str) -> Result<Color> {
    let wrong = || Error::expected("a colour", "a number up to 255, \"#rrggbb\" or a name", text);
    if let Some(digits) = text.strip_prefix('#') {
        let mut channels = [0; 3];
        return hex::decode_to_slice(digits, &mut channels).map(|()| nearest(channels)).map_err(|_| wrong());
    } else if !text.starts_with(char::is_alphabetic) {
        return text.parse().map(Color::Indexed).map_err(|_| wrong());
    }
    let names = || NAMED.into_iter().chain([("default", Color::Reset)]);
    let found = names().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found
        .map(|(_, colour)| colour)
        .ok_or_else(|| Error::unknown("colour", text, names().map(|(name, _)| name)))
}

/// Its place among the terminal's own sixteen.
pub fn basic_code(colour: Color) -> Option<u8> {
    (0..).zip(NAMED).find(|(_, (_, named))| *named == colour).map(|(code, _)| code)
}

/// Red, green and blue. The terminal's default colour is unknown.
pub fn channels(colour: Color) -> Option<[u8; 3]> {
    let index = match colour {
        Color::Rgb(red, green, blue) => return Some([red, green, blue]),
        Color::Indexed(index) => index,
        named => basic_code(named)?,
    };
    let RgbColor(red, green, blue) =
        anstyle_lossy::xterm_to_rgb(Ansi256Color(index), anstyle_lossy::palette::VGA);
    Some([red, green, blue])
}

pub fn nearest([red, green, blue]: [u8; 3]) -> Color {
    Color::Indexed(anstyle_lossy::rgb_to_xterm(RgbColor(red, green, blue)).0)
}

/// `share` is that of the second colour.
pub fn mixed(first: Color, second: Color, share: f32) -> Option<Color> {
    let [first, second] = [channels(first)?, channels(second)?];
    let mix = |channel: usize| {
        (f32::from(first[channel]) * (1.0 - share) + f32::from(second[channel]) * share) as u8
    };
    Some(Color::Rgb(mix(0), mix(1), mix(2)))
}

fn brightness(channels: [u8; 3]) -> f32 {
    let [red, green, blue] = channels.map(f32::from);
    0.299 * red + 0.587 * green + 0.114 * blue
}

/// Black or white, whichever reads better on a background.
pub fn against(background: Color) -> Option<Color> {
    Some(if brightness(channels(background)?) > 125.0 { BLACK } else { WHITE })
}

/// Whether text in the one colour would be lost on the other. At a like brightness, it takes more hue to stand out.
pub fn are_alike(first: Color, second: Color) -> bool {
    let Some((first, second)) = channels(first).zip(channels(second)) else { return false };
    let gap: u32 = first.into_iter().zip(second).map(|(a, b)| u32::from(a.abs_diff(b))).sum();
    gap < if (brightness(first) - brightness(second)).abs() < 60.0 { 200 } else { 130 }
}
