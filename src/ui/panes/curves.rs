//! Learning curves, with the level to reach drawn in.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{BOLD, DIM};
use super::super::widgets::plot::{Curve, Plot};
use super::super::widgets::{clip, cut_top, put};
use super::Canvas;
use crate::debug::View;
use crate::engine::{self, Metric, figure};

pub fn plotted(view: &View) -> Vec<Metric> {
    view.sim.metrics_of(view.focus).into_iter().filter(|metric| metric.plot != engine::Plot::No).collect()
}

/// The name and value of the level that a metric is drawn against.
pub fn level(view: &View, metric: Metric) -> Option<(&'static str, f64)> {
    let engine::Plot::Against(name) = metric.plot else { return None };
    Some((name, view.metric(name)?))
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, chosen: usize) {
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
    let mut points = sim.curves().points(metric.name);
    points.extend(now.map(|value| (sim.tick() as f64, value)));
    let heading = format!("{} {}", metric.name, now.map_or("-".into(), figure));
    let about = clip(&format!("  {}", metric.about), usize::from(area.width).saturating_sub(heading.len()));
    let (top, rest) = cut_top(area, 1);
    put(canvas.buf, top, 0, vec![Span::styled(heading, BOLD), Span::styled(about, DIM)]);
    let plot = Plot {
        curves: &[Curve { name: metric.name.into(), points }],
        level: level(canvas.view, metric),
        unit: "ticks",
    };
    if plot.has_points() {
        plot.draw(canvas.buf, rest, canvas.theme);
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
