//! Charts of a mind's own: the last ticks as lanes, and the course of some work as a curve.

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::super::theme::{ACCENT, DIM, PLAIN, STRONG};
use super::super::widgets::list::ListState;
use super::super::widgets::plot::{Curve, Plot};
use super::super::widgets::{clip, cut_top, pad, paragraph, wrap};
use super::Canvas;
use crate::engine::{Course, Lane};

const BAR: usize = 6;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, lanes: &[Lane], list: &mut ListState) {
    let width = usize::from(area.width).saturating_sub(1);
    let name_width = lanes.iter().map(|lane| lane.name.width() + 1).max().unwrap_or(0).min(width / 2);
    let share_width = if lanes.iter().any(|lane| lane.share.is_some()) { BAR + 6 } else { 0 };
    canvas.list(area, list, lanes.len(), |index| {
        let lane = &lanes[index];
        let share = lane.share.map_or(" ".repeat(share_width), |share| {
            let filled = ((share * BAR as f64).round() as usize).min(BAR);
            format!("{}{} {share:4.2} ", "▓".repeat(filled), " ".repeat(BAR - filled))
        });
        let room = width.saturating_sub(name_width + share.width());
        let latest: String =
            lane.ticks.chars().skip(lane.ticks.chars().count().saturating_sub(room)).collect();
        let label =
            Span::styled(pad(&lane.name, name_width) + &share, if lane.marked { STRONG } else { PLAIN });
        let tick = |glyph: char| Span::styled(glyph.to_string(), if glyph == '·' { DIM } else { ACCENT });
        [label].into_iter().chain(clip(&latest, room).chars().map(tick)).collect()
    });
    canvas.footer = "the latest tick is rightmost".into();
}

pub fn draw_course(canvas: &mut Canvas<'_>, area: Rect, course: &Course) {
    let (top, rest) = cut_top(area, (wrap(&course.caption, area.width).len() as u16).min(area.height / 2));
    paragraph(canvas.buf, top, &course.caption, PLAIN);
    let points = (1..).map(f64::from).zip(course.values.iter().copied()).collect();
    let curves = &[Curve { name: String::new(), points }];
    Plot { curves, level: None, unit: course.unit }.draw(canvas.buf, rest, canvas.theme);
}
