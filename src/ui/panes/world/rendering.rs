//! An outside world, as it draws itself in text or in pixels, or else by its senses.

use ansi_to_tui::IntoText;
use anstyle::{AnsiColor, RgbColor};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::{Line, Span, Text};
use unicode_width::UnicodeWidthStr;

use super::super::super::theme::{ACCENT, CHIP, DIM, PLAIN, Theme, colour, ink};
use super::super::super::widgets::{meter, pad, put_all, rows_of};
use crate::engine::{AgentId, Palette, Reading, Rendering, Scene, Sense, SenseKind, Simulation, figure};

/// From the least ink to the most, for a terminal that cannot show pixels.
const SHADES: [char; 7] = [' ', '.', ':', '+', '*', '#', '@'];
/// The columns for a bound of a sense's range.
const BOUND: usize = 7;
const NARROWEST_BAR: usize = 12;
const CONTRAST_FOR_A_VOTE: u32 = 40;
const SENSES_WIDTH: u16 = 44;

type Rgb = [u8; 3];

pub fn size(rendering: &Rendering, scene: &Scene, room: Size) -> Size {
    let wanted = match rendering {
        Rendering::Text(text) => {
            let text = styled(text);
            // Text may grow by a line from one tick to the next, and the panes must not jump with it.
            Size::new(
                text.width().min(room.width.into()) as u16,
                (rows_of(&text.lines) + 1).next_multiple_of(6),
            )
        }
        Rendering::Pixels(_) => fitted(scene, room),
        Rendering::Senses => Size::new(SENSES_WIDTH, scene.height.max(3) as u16),
    };
    Size::new(wanted.width.min(room.width), wanted.height.min(room.height))
}

/// `focus` is the agent whose senses are drawn.
pub fn draw(
    buf: &mut Buffer,
    area: Rect,
    rendering: &Rendering,
    scene: &Scene,
    sim: &Simulation,
    focus: AgentId,
    theme: &Theme,
) {
    let middle = |size: Size| area.centered(Constraint::Length(size.width), Constraint::Length(size.height));
    match rendering {
        Rendering::Text(text) => {
            let text = styled(text);
            // The first line is taken to be part of the picture, and the others may be captions that come and go.
            let width = text.lines.first().map_or(0, Line::width).min(area.width.into()) as u16;
            let room = area.width - text.width().min(area.width.into()) as u16;
            let margin = ((area.width - width) / 2).min(room);
            put_all(buf, Rect { x: area.x + margin, width: area.width - margin, ..area }, text.lines);
        }
        Rendering::Pixels(rgb) => draw_pixels(buf, middle(fitted(scene, area.as_size())), rgb, scene, theme),
        Rendering::Senses => {
            let role = sim.role(focus);
            let readings = sim.senses(focus).readings;
            let names = role.senses.iter().map(|sense| sense.name.width()).max().unwrap_or(0);
            let names = names.min(usize::from(area.width) / 3);
            let rows = role.senses.iter().zip(readings).take(area.height.into());
            put_all(buf, area, rows.map(|(sense, reading)| gauge(sense, reading, names, area.width.into())));
        }
    }
}

/// A sense's name, and its value on a bar that runs over its range.
fn gauge(sense: &Sense, reading: Reading, names: usize, width: usize) -> Line<'static> {
    let name = Span::styled(pad(&sense.name, names) + " ", PLAIN);
    let value = sense.show(reading);
    let (&SenseKind::Number { low, high }, Reading::Number(number)) = (&sense.kind, reading) else {
        return Line::from(vec![name, Span::styled(value, ACCENT)]);
    };
    let room = width.saturating_sub(names + 1);
    let has_bounds = room >= NARROWEST_BAR + 2 * BOUND;
    let bar = if has_bounds { room - 2 * BOUND } else { room };
    let [full, empty] =
        meter::spans(&format!("{value:^bar$}"), ((number - low) / (high - low)).into(), ACCENT);
    if !has_bounds {
        return Line::from(vec![name, full, empty]);
    }
    let low = Span::styled(format!("{:>1$} ", figure(low.into()), BOUND - 1), DIM);
    let high = Span::styled(format!(" {}", figure(high.into())), DIM);
    Line::from(vec![name, low, full, empty, high])
}

/// The text with each colour replaced by the theme's nearest role. Other escape sequences are dropped.
fn styled(text: &str) -> Text<'static> {
    let mut text = text.replace('\t', "    ").into_text().unwrap_or_default();
    for span in text.lines.iter_mut().flat_map(|line| &mut line.spans) {
        let kept = PLAIN.add_modifier(span.style.add_modifier & (Modifier::BOLD | Modifier::REVERSED));
        // A theme may have no backgrounds, and a chip shows in all.
        let behind = span.style.bg.and_then(role).map(|style| style.patch(CHIP));
        span.style = kept.patch(behind.or_else(|| span.style.fg.and_then(role)).unwrap_or(PLAIN));
    }
    text
}

fn role(colour: Color) -> Option<Style> {
    let [red, green, blue] = colour::channels(colour)?;
    let basic = anstyle_lossy::rgb_to_ansi(RgbColor(red, green, blue), anstyle_lossy::palette::VGA);
    Some(PLAIN.fg(ink(match basic.bright(false) {
        AnsiColor::Red => Palette::Bad,
        AnsiColor::Green => Palette::Good,
        AnsiColor::Yellow => Palette::Highlight,
        AnsiColor::Blue => Palette::Water,
        AnsiColor::Magenta => Palette::Person,
        AnsiColor::Cyan => Palette::Accent,
        AnsiColor::Black => return None,
        _ => Palette::Plain,
    })))
}

/// The most cells in which a picture keeps its shape. A cell is two pixels tall.
fn fitted(scene: &Scene, room: Size) -> Size {
    let [width, height] = [scene.width, scene.height].map(|side| side.max(1) as f32);
    let scale = (f32::from(room.width) / width).min(2.0 * f32::from(room.height) / height);
    Size::new(((width * scale) as u16).max(1), ((height * scale / 2.0) as u16).max(1))
}

/// It is taken from the top left corner.
fn background(rgb: &[u8]) -> Rgb {
    rgb.first_chunk().copied().unwrap_or_default()
}

fn contrast(first: Rgb, second: Rgb) -> u32 {
    first.into_iter().zip(second).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

/// The mean of the picture over one of `across` by `down` parts. What stands out from the background counts for
/// more, so that a thin thing does not fade away.
fn mean(rgb: &[u8], scene: &Scene, [x, y]: [usize; 2], [across, down]: [usize; 2]) -> Rgb {
    let width = scene.width as usize;
    let part = |at: usize, parts: usize, side: usize| {
        at * side / parts..((at + 1) * side / parts).max(at * side / parts + 1)
    };
    let background = background(rgb);
    let mut sums = [0; 3];
    let mut count = 0;
    for row in part(y, down, scene.height as usize) {
        for pixel in
            part(x, across, width).filter_map(|column| rgb.get(3 * (row * width + column)..)?.first_chunk())
        {
            let weight = 1 + contrast(*pixel, background) / CONTRAST_FOR_A_VOTE;
            sums.iter_mut().zip(pixel).for_each(|(sum, &channel)| *sum += weight * u32::from(channel));
            count += weight;
        }
    }
    sums.map(|sum| (sum / count.max(1)) as u8)
}

fn draw_pixels(buf: &mut Buffer, area: Rect, rgb: &[u8], scene: &Scene, theme: &Theme) {
    let parts = [usize::from(area.width), 2 * usize::from(area.height)];
    let background = background(rgb);
    for at in area.positions() {
        let x = usize::from(at.x - area.x);
        let y = 2 * usize::from(at.y - area.y);
        let halves = [y, y + 1].map(|y| mean(rgb, scene, [x, y], parts));
        let [upper, lower] = halves.map(|[red, green, blue]| Color::Rgb(red, green, blue));
        if !theme.has_half_blocks() {
            let share =
                halves.map(|half| contrast(half, background)).iter().sum::<u32>() as f32 / (6.0 * 255.0);
            buf[at].set_char(SHADES[(share.sqrt() * (SHADES.len() - 1) as f32).round() as usize]);
        } else if upper == lower {
            buf[at].set_bg(lower);
        } else {
            buf[at].set_char('▀').set_fg(upper).set_bg(lower);
        }
    }
}
