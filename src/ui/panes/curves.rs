//! Learning curves, with the level to reach drawn in.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{BOLD, DIM};
use super::super::widgets::plot::{Curve, Plot};
use super::super::widgets::{clip, cut_bottom, cut_top, put};
use super::Canvas;
use crate::debug::View;
use crate::engine::{self, Line, Metric, Sample, figure};

/// What the Curves and Branches panes show.
#[derive(Clone, Copy, Debug, Default)]
pub struct CurveState {
    /// Its place among the plotted metrics.
    pub metric: usize,
    /// In ticks.
    pub smoothing: Option<u64>,
}

/// What a point of the line stands for, unless it is simply the metric at that tick.
pub fn method(line: &Line, smoothing: Option<u64>) -> Option<String> {
    let method = match smoothing.filter(|&ticks| line.stretch.is_none_or(|stretch| ticks > stretch)) {
        Some(ticks) => format!("smoothed over {ticks} ticks"),
        None => format!("means of {} ticks each", line.stretch?),
    };
    Some(match line.untotalled_until {
        Some(tick) => format!("trailing mean to tick {tick}, then {method}"),
        None => method,
    })
}

pub fn plotted(view: &View) -> Vec<Metric> {
    view.sim.metrics_of(view.focus).into_iter().filter(|metric| metric.plot != engine::Plot::No).collect()
}

/// The name and value of the level that a metric is drawn against.
pub fn level(view: &View, metric: Metric) -> Option<(&'static str, f64)> {
    let engine::Plot::Against(name) = metric.plot else { return None };
    Some((name, view.metric(name)?))
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, state: CurveState) {
    let chosen = state.metric;
    let sim = &canvas.view.sim;
    let metrics = plotted(canvas.view);
    let Some(&metric) = metrics.get(chosen % metrics.len().max(1)) else {
        return canvas.empty(area, "Neither this world nor this mind has a metric to plot.");
    };
    let is_the_minds = sim.world().metrics().iter().all(|it| it.name != metric.name);
    if let Some(shared) =
        canvas.view.shared.as_ref().filter(|it| is_the_minds && it.subject != canvas.view.focus)
    {
        let now = canvas.view.metric(metric.name).map_or("-".into(), figure);
        let subject = canvas.view.name(shared.subject);
        return canvas.empty(
            area,
            &format!("{} is {now}. A shared world keeps this curve only for {subject}.", metric.name),
        );
    }
    let now = canvas.view.metric(metric.name);
    let metrics_now = now.map(|value| (metric.name.to_owned(), value)).into_iter().collect();
    let present = Sample { tick: sim.tick(), episode: 0, metrics: metrics_now, totals: sim.totals() };
    let line = sim.curves().line(metric.name, Some(&present), state.smoothing);
    let method = method(&line, state.smoothing);
    let heading = format!("{} {}", metric.name, now.map_or("-".into(), figure));
    let about = clip(&format!("  {}", metric.about), usize::from(area.width).saturating_sub(heading.len()));
    let (top, rest) = cut_top(area, 1);
    put(canvas.buf, top, 0, vec![Span::styled(heading, BOLD), Span::styled(about, DIM)]);
    let plot = Plot {
        curves: &[Curve { name: metric.name.into(), points: line.points }],
        level: level(canvas.view, metric),
        unit: "ticks",
    };
    if plot.has_points() {
        let (rest, foot) = cut_bottom(rest, u16::from(method.is_some()));
        plot.draw(canvas.buf, rest, canvas.theme);
        let method = clip(&method.unwrap_or_default(), foot.width.into());
        put(canvas.buf, foot, 0, Span::styled(method, DIM).into_right_aligned_line());
    } else {
        canvas.empty(
            rest,
            &format!(
                "Nothing to plot yet. Let it run: {} starts, {} speeds it up.",
                canvas.keymap.how("run"),
                canvas.keymap.how("faster")
            ),
        );
    }
    if let Some(next) =
        metrics.get((chosen + 1) % metrics.len()).filter(|_| metrics.len() > 1 && canvas.focused)
    {
        canvas.footer = format!("{} shows {}", canvas.keymap.how("right"), next.name);
    }
}
