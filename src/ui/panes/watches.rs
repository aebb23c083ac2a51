//! Watched values over the last ticks: a strip for each, and a plot of the selected one.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{ACCENT, BAD};
use super::super::widgets::list::ListState;
use super::super::widgets::plot::{Curve, Plot};
use super::super::widgets::{cut_top, pad, paragraph};
use super::Canvas;
use crate::debug::WatchView;
use crate::engine::figure;

const LEVELS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

fn strip(values: &[Option<f64>], width: usize) -> String {
    let values = &values[values.len().saturating_sub(width)..];
    let (low, high) = values
        .iter()
        .flatten()
        .fold((f64::MAX, f64::MIN), |(low, high), &value| (value.min(low), value.max(high)));
    let level = |value: f64| LEVELS[(((value - low) / (high - low) * 7.0).round() as usize).min(7)];
    values.iter().map(|value| value.map_or(' ', level)).collect()
}

fn latest(watch: &WatchView) -> String {
    match watch.values.as_ref().map(|values| values.last().copied().flatten()) {
        Ok(Some(value)) => watch.symbols.get(value as usize).cloned().unwrap_or_else(|| figure(value)),
        Ok(None) => "-".to_owned(),
        Err(_) => "bad".to_owned(),
    }
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState) {
    let watches = &canvas.view.watches;
    if watches.is_empty() {
        return canvas.empty(
            area,
            "No watches. Try `:watch why.best` or `:watch reward` to plot a value over the last ticks.",
        );
    }
    let width = usize::from(area.width);
    let name_width = watches.iter().map(|watch| watch.expression.len() + 3).max().unwrap_or(0).min(width / 2);
    let (rows, rest) = cut_top(area, (watches.len().min(100) as u16).min((area.height / 2).max(1)));
    canvas.list(rows, list, watches.len(), |index| {
        let watch = &watches[index];
        let room = width.saturating_sub(name_width + 9);
        let label = pad(&format!("{} {}", index + 1, watch.expression), name_width) + &pad(&latest(watch), 8);
        vec![Span::raw(label), Span::styled(strip(watch.values.as_deref().unwrap_or_default(), room), ACCENT)]
    });
    let watch = &watches[list.selected];
    match &watch.values {
        Err(fault) => drop(paragraph(canvas.buf, rest, fault, BAD)),
        Ok(values) => {
            plot(canvas, rest, &watch.expression, values);
            canvas.footer = (0..)
                .zip(&watch.symbols)
                .take(16)
                .map(|(index, symbol)| format!("{index} {symbol}"))
                .collect::<Vec<_>>()
                .join(", ");
        }
    }
}

fn plot(canvas: &mut Canvas<'_>, area: Rect, name: &str, values: &[Option<f64>]) {
    let ticks = canvas.view.sim.tick() - values.len() as u64..;
    let points = ticks.zip(values).filter_map(|(tick, value)| Some((tick as f64, (*value)?))).collect();
    Plot { curves: &[Curve { name: name.into(), points }], level: None, unit: "ticks" }.draw(
        canvas.buf,
        area,
        canvas.theme,
    );
}
