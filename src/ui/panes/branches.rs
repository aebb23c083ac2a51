//! The branches of history, and their learning curves side by side.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{BOLD, PLAIN, SERIES};
use super::super::widgets::cut_top;
use super::super::widgets::list::ListState;
use super::super::widgets::plot::{Curve, Plot};
use super::{Canvas, curves};
use crate::debug::BranchView;
use crate::engine::figure;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState, state: curves::CurveState) {
    let view = canvas.view;
    let metrics = curves::plotted(canvas.view);
    let metric = metrics.get(state.metric % metrics.len().max(1)).copied();
    let line = |branch: &BranchView| {
        metric.map(|metric| branch.curves.line(metric.name, None, state.smoothing)).unwrap_or_default()
    };
    let last_reading = |branch: &BranchView| {
        let name = metric?.name;
        branch.curves.samples().filter_map(|sample| sample.metrics.get(name).copied()).last()
    };
    let (rows, rest) = cut_top(area, (view.branches.len().min(100) as u16).min((area.height / 3).max(1)));
    canvas.list(rows, list, view.branches.len(), |index| {
        let branch = &view.branches[index];
        let (parent, start) = branch
            .fork
            .map_or((String::new(), *view.span.start()), |(parent, tick)| (format!(", from {parent}"), tick));
        let last = last_reading(branch).map_or(String::new(), |value| format!(", ends at {}", figure(value)));
        let text = format!(
            "{} ticks {start} to {}{parent}{last}{}",
            branch.number,
            branch.end,
            if branch.is_current { " (here)" } else { "" }
        );
        vec![Span::styled(text, if branch.is_current { BOLD } else { PLAIN })]
    });
    let history = format!("history takes {} MiB", view.history_bytes.div_ceil(1 << 20));
    let smoothed = state.smoothing.map_or(String::new(), |ticks| format!(", smoothed over {ticks} ticks"));
    canvas.footer = metric.map_or(history.clone(), |metric| format!("{}{smoothed}; {history}", metric.name));
    if view.branches.len() == 1 {
        return canvas.empty(
            rest,
            "Drive or edit in the past to start another branch. Their curves are then compared here.",
        );
    }
    // With more branches than glyphs, those nearest the selection are drawn.
    let first = (list.selected + 1).saturating_sub(SERIES.len());
    let curve = |branch: &BranchView| Curve {
        name: format!("branch {}", branch.number),
        points: line(branch).points,
    };
    let curves: Vec<Curve> = view.branches.iter().skip(first).take(SERIES.len()).map(curve).collect();
    let plot =
        Plot { curves: &curves, level: metric.and_then(|metric| curves::level(view, metric)), unit: "ticks" };
    if plot.has_points() {
        plot.draw(canvas.buf, rest, canvas.theme)
    } else {
        canvas.empty(rest, "No branch has run long enough to have a curve.")
    }
}
