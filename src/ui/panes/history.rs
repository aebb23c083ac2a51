//! Values over the last ticks: a lane for each, under a strip of which one won.

use std::iter::repeat_n;

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use super::super::theme::{BOLD, CHIP, DIM, style};
use super::super::widgets::list::ListState;
use super::super::widgets::{cut_top, pad, put, rows_of};
use super::Canvas;
use crate::engine::{Contest, History, Palette, Series, figure};

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const TALLEST_LANE: u16 = 3;
const WIDEST_TICK: usize = 4;
const VALUE_WIDTH: usize = 7;

/// The last values, one for each column, with gaps before the first. While there are few, each is drawn wider.
fn latest<T: Copy>(values: &[Option<T>], columns: usize) -> Vec<Option<T>> {
    let each = (columns / values.len().max(1)).clamp(1, WIDEST_TICK);
    let shown = &values[values.len().saturating_sub(columns)..];
    let gap = repeat_n(None, columns - each * shown.len());
    gap.chain(shown.iter().flat_map(|&value| repeat_n(value, each))).collect()
}

/// Each run of ticks in its winner's colour, with the name or else its initial.
fn strip(history: &History, columns: usize) -> Vec<Span<'static>> {
    let run = |run: &[Option<usize>]| match run[0] {
        Some(winner) => {
            let name = &history.series[winner].name;
            let name: String =
                name.chars().take(if name.width() < run.len() { run.len() } else { 1 }).collect();
            Span::styled(pad(&name, run.len()), style(Palette::of_series(winner)).patch(CHIP))
        }
        None => Span::raw(" ".repeat(run.len())),
    };
    latest(&history.winners, columns).chunk_by(PartialEq::eq).map(run).collect()
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, history: &History, list: &mut ListState) {
    if history.series.iter().all(|series| series.values.is_empty()) {
        return canvas
            .empty(area, "Nothing has happened yet. Each value is followed here over the last ticks.");
    }
    let heading =
        history.contest.map(|contest| if contest == Contest::Chosen { "chosen" } else { "highest" });
    let names = history.series.iter().map(|series| series.name.as_str()).chain(heading);
    let name_width = names.map(|name| name.width() + 1).max().unwrap_or(0).min(usize::from(area.width) / 3);
    let columns = usize::from(area.width).saturating_sub(name_width + VALUE_WIDTH);
    let (top, body) = cut_top(area, heading.is_some().into());
    let label = Span::styled(pad(heading.unwrap_or_default(), name_width), DIM);
    put(canvas.buf, top, 0, [label].into_iter().chain(strip(history, columns)).collect::<Line<'_>>());

    let range = |series: &[Series], least_high: f64| {
        let values = || series.iter().flat_map(|series| latest(&series.values, columns)).flatten();
        (values().fold(0.0, f64::min), values().fold(least_high, f64::max))
    };
    let shared = range(&history.series, 1.0);
    let pitch = (body.height / rows_of(&history.series)).clamp(1, TALLEST_LANE + 1);
    let height = if pitch > 2 { pitch - 1 } else { pitch };
    let window = list.scrolled_window(history.series.len(), body.height / pitch);
    let hidden = history.series.len() - window.len();
    for (lane, index) in (0..).zip(window) {
        let Series { name, values, .. } = &history.series[index];
        let colour = style(Palette::of_series(index));
        let now = values.last().copied().flatten().map_or("-".to_owned(), figure);
        let (low, high) =
            if history.are_unlike { range(&history.series[index..=index], 0.0) } else { shared };
        if history.are_unlike && height < pitch {
            let scale = format!("{}from {} to {}", " ".repeat(name_width), figure(low), figure(high));
            put(canvas.buf, body, lane * pitch, Span::styled(scale, DIM));
        }
        for above in 0..height {
            let block = |value: f64| {
                let eighths = ((value - low) / (high - low) * f64::from(8 * height)).round() as u16;
                // The lowest value of a lane may be the one that matters.
                let eighths = eighths.max(history.are_unlike.into());
                EIGHTHS[usize::from(eighths.saturating_sub(8 * above).min(8))]
            };
            let blocks: String =
                latest(values, columns).into_iter().map(|value| value.map_or(' ', block)).collect();
            let [name, now] = [name, &now].map(|text| if above == 0 { text.as_str() } else { "" });
            let spans = vec![
                Span::styled(pad(name, name_width), colour.patch(BOLD)),
                Span::styled(blocks, colour),
                Span::styled(format!("{now:>VALUE_WIDTH$}"), colour),
            ];
            put(canvas.buf, body, lane * pitch + pitch - 1 - above, spans);
        }
    }
    let more = if hidden > 0 { format!("; {hidden} more") } else { String::new() };
    let ticks = history.series[0].values.len().min(columns);
    canvas.footer = format!("{}, last {ticks} ticks{more}", history.quantity);
}
