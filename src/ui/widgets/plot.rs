//! Line plots in text. One curve is drawn in braille; several get a glyph each, to tell them apart.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::symbols::Marker;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use ratatui::widgets::canvas::{self, Canvas};

use super::super::Theme;
use super::super::theme::{DIM, GOOD, SERIES};
use super::{clip, cut_bottom, cut_left, put};
use crate::engine::figure;

pub struct Curve {
    pub name: String,
    pub points: Vec<(f64, f64)>,
}

pub struct Plot<'a> {
    pub curves: &'a [Curve],
    /// A level to draw in, and its name.
    pub level: Option<(&'a str, f64)>,
    /// What the horizontal axis counts.
    pub unit: &'a str,
}

fn bounds(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| (value.min(low), value.max(high)))
}

impl Plot<'_> {
    pub fn has_points(&self) -> bool {
        self.curves.iter().any(|curve| !curve.points.is_empty())
    }

    pub fn draw(&self, buf: &mut Buffer, area: Rect, theme: &Theme) {
        let points = || {
            self.curves.iter().flat_map(|curve| &curve.points).filter(|(x, y)| x.is_finite() && y.is_finite())
        };
        let (left, right) =
            bounds(self.curves.iter().flat_map(|it| &it.points).map(|it| it.0).filter(|x| x.is_finite()));
        let (low, high) = bounds(points().map(|point| point.1).chain(self.level.map(|(_, level)| level)));
        let (area, legend) = cut_bottom(area, u16::from(self.curves.len() > 1));
        let (body, foot) = cut_bottom(area, 1);
        let (axis, canvas) = cut_left(
            body,
            [low, high].map(|end| figure(end).len()).into_iter().max().unwrap_or(0).max(4) as u16 + 1,
        );
        if canvas.is_empty() || points().next().is_none() {
            return;
        }
        // A curve that falls from 50 steps to 3.5 would otherwise hide its last, most telling part.
        let is_log = self.level.is_some() && low > 0.0 && high > 3.0 * low;
        let height = |value: f64| match is_log {
            _ if high <= low => 0.5,
            true => (value / low).ln() / (high / low).ln(),
            false => (value - low) / (high - low),
        };
        let braille = theme.unicode && self.curves.len() == 1;
        // A level must be on the row that a curve of the same height is drawn on.
        let dots_a_row = if braille { 4 } else { 1 };
        let lowest_dot = f64::from(canvas.height) * f64::from(dots_a_row) - 1.0;
        let row_of = |value: f64| (((1.0 - height(value)) * lowest_dot).round() as u32 / dots_a_row) as u16;
        let label = |value: f64, style| Line::styled(format!("{} ", figure(value)), style).right_aligned();
        let middle = if is_log { (low * high).sqrt() } else { low.midpoint(high) };
        for value in
            [high, low].into_iter().chain((canvas.height >= 7 && canvas.height % 2 == 1).then_some(middle))
        {
            put(buf, axis, row_of(value), label(value, DIM));
        }
        if let Some((_, level)) = self.level {
            put(buf, axis, row_of(level), Line::raw(" ".repeat(axis.width.into())));
            put(buf, axis, row_of(level), label(level, GOOD));
            put(buf, canvas, row_of(level), Span::styled("╌".repeat(canvas.width.into()), GOOD));
        }
        for (curve, (style, glyph)) in self.curves.iter().zip(SERIES.iter().cycle()) {
            let at = |&(x, y): &(f64, f64)| {
                ((x - left) / (right - left).max(f64::MIN_POSITIVE), height(y).clamp(0.0, 1.0))
            };
            let mut layer = Buffer::empty(canvas);
            let painter = Canvas::default().marker(if braille { Marker::Braille } else { Marker::Dot });
            let painter = painter.x_bounds([0.0, 1.0]).y_bounds([0.0, 1.0]).paint(|context| {
                // A point that is no number leaves a gap.
                for stretch in curve.points.split(|(x, y)| !x.is_finite() || !y.is_finite()) {
                    let points = || stretch.iter().map(at);
                    for ((x1, y1), (x2, y2)) in points().zip(points().take(1).chain(points())) {
                        context.draw(&canvas::Line { x1, y1, x2, y2, color: ratatui::style::Color::Cyan });
                    }
                }
            });
            painter.render(canvas, &mut layer);
            for position in
                canvas.positions().filter(|&position| !matches!(layer[position].symbol(), " " | "\u{2800}"))
            {
                let cell = &mut buf[position];
                cell.reset();
                cell.set_style(*style);
                if braille {
                    cell.set_symbol(layer[position].symbol())
                } else {
                    cell.set_char(*glyph)
                };
            }
        }
        let foot = cut_left(foot, axis.width).1;
        let notes = self
            .level
            .map(|(name, _)| format!("╌ {name}"))
            .into_iter()
            .chain(is_log.then(|| "log scale".to_owned()));
        let notes = notes.collect::<Vec<_>>().join(", ");
        let is_count = right - left >= 100.0 || left.fract() == 0.0 && right.fract() == 0.0;
        let place = |x: f64| if is_count { format!("{x:.0}") } else { figure(x) };
        let end = format!("{} {}", place(right), self.unit);
        if usize::from(foot.width) >= notes.chars().count() + 2 * end.len() + 2 {
            put(buf, foot, 0, Line::styled(notes, DIM).centered());
        }
        if left < right {
            put(buf, foot, 0, Span::styled(place(left), DIM));
        }
        put(buf, foot, 0, Line::styled(end, DIM).right_aligned());
        let key = |(curve, (style, glyph)): (&Curve, &(_, char))| {
            Span::styled(format!(" {} {}", glyph, clip(&curve.name, 40)), *style)
        };
        put(buf, legend, 0, self.curves.iter().zip(SERIES.iter().cycle()).map(key).collect::<Line<'_>>());
    }
}

/// A plot for ordinary output, where there is no colour.
pub fn plot_as_text(curves: &[Curve], level: Option<(&str, f64)>, unit: &str, theme: &Theme) -> String {
    let area = Rect::new(0, 0, 78, 17);
    let mut buf = Buffer::empty(area);
    Plot { curves, level, unit }.draw(&mut buf, area, theme);
    theme.finish(&mut buf);
    // A legend of long names would not fit on one row.
    let rows = area.rows().take(usize::from(area.height) - usize::from(curves.len() > 1));
    let rows = rows.map(|row| {
        row.positions().map(|at| buf[at].symbol()).collect::<String>().trim_end().to_owned() + "\n"
    });
    let keys = curves
        .iter()
        .zip(SERIES.iter().cycle())
        .map(|(curve, (_, glyph))| format!("  {glyph} {}\n", clip(&curve.name, 200)));
    rows.chain(keys.filter(|_| curves.len() > 1)).collect()
}
