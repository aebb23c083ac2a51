//! Where the panes go. A large screen stacks them, and on a small one most share a frame as tabs.

use ratatui::layout::{Rect, Size};

use super::Theme;
use super::panes::{self, Pane, Panes};
use super::widgets::{cut_bottom, cut_left, cut_top, rows_of};
use crate::debug::View;
use crate::engine::{Framing, Rendering, Scene, Shape};

/// A frame takes a column or a row on each side.
const FRAME: u16 = 2;
/// On a smaller screen than this, one pane fills it.
const SMALLEST: Size = Size::new(60, 14);
/// From this size on, the senses always have a frame of their own.
const ROOMY: Size = Size::new(100, 30);
const LEAST_LEFT: u16 = 28;
const LEAST_RIGHT: u16 = 38;
/// A chart cannot be drawn smaller, so the other panes give way.
const LEAST_BESIDE_A_CHART: u16 = 32;
/// A table of rules needs this many columns to show a condition and a few numbers.
const TABLE_WIDTH: u16 = 52;
const WIDE_TABLE_WIDTH: u16 = 66;
/// A cognitive map needs about this many to be drawn whole.
const GRAPH_WIDTH: u16 = 80;
/// The fewest rows in which a pane is worth a frame: one of text, and one with a plot.
const LEAST_TEXT: u16 = 5;
const LEAST_PLOT: u16 = 9;
const TALLEST_SENSES: u16 = 10;

#[derive(Default)]
pub struct Layout {
    /// The panes that have a frame to themselves.
    pub fixed: Vec<(Pane, Rect)>,
    /// The frame that the others share, unless one pane fills the screen.
    pub tabbed: Option<Rect>,
}

fn holds(area: Rect, size: Size) -> bool {
    area.width >= size.width && area.height >= size.height
}

pub fn arrange(area: Rect, view: &View, state: &mut Panes, theme: &Theme) -> Layout {
    if state.zoomed || !holds(area, SMALLEST) {
        return Layout { fixed: vec![(state.focus.clone(), area)], tabbed: None };
    }
    let mut layout = Layout::default();
    let scene = view.sim.world().scene(view.focus);
    let right = if scene.width == 0 { area } else { layout.place_the_map(area, view, &scene, theme) };
    let (why, rest) = cut_top(right, why_height(right, view, state));
    layout.fixed.push((Pane::Why, why));
    layout.stack(rest, view);
    layout
}

/// The sentence is never cut. What follows it may take up to half of the column.
fn why_height(column: Rect, view: &View, state: &mut Panes) -> u16 {
    let width = column.width.saturating_sub(FRAME);
    let (sentence, all) = panes::why::heights(view, width);
    let kept = state.why_rows.keep(all, width, view.sim.tick());
    kept.min(column.height / 2).max(sentence) + FRAME
}

/// The two panes that get a frame first, where there is room to spare. The first is the taller.
fn extras(view: &View) -> [Pane; 2] {
    match &view.shared {
        Some(shared) if shared.own.is_some() => [Pane::Away, Pane::Players],
        Some(_) => [Pane::Events, Pane::Players],
        None => [Pane::Curves, Pane::Events],
    }
}

/// The columns that the panes of the mind need.
fn right_width(area: Rect, view: &View) -> u16 {
    let is_roomy = holds(area, ROOMY);
    let panes = &view.shown.thought.why.panes;
    match panes.iter().find(|pane| matches!(pane.shape, Shape::Graph(_) | Shape::Machines(_))) {
        Some(_) if is_roomy => GRAPH_WIDTH.min(area.width / 5 * 3),
        _ if view.shown.has_rules() && is_roomy => WIDE_TABLE_WIDTH.min(area.width / 5 * 3),
        _ if view.shown.has_rules() => TABLE_WIDTH,
        _ => LEAST_RIGHT.max(area.width / 5 * 2),
    }
}

/// The rows, with its frame, in which a pane reads well. They must not change from tick to tick.
fn stacked_height(shape: &Shape) -> u16 {
    match shape {
        Shape::Graph(_) | Shape::Machines(_) => 24,
        Shape::Rules(_) => 17,
        Shape::Empty(_) => LEAST_TEXT,
        Shape::Lanes(lanes) => (rows_of(lanes) + FRAME).clamp(LEAST_TEXT, 11),
        Shape::Table(table) if table.rows.len() <= 4 => 7,
        Shape::History(history) => (2 * rows_of(&history.series) + 1 + FRAME).clamp(LEAST_TEXT, 13),
        _ => 11,
    }
}

impl Layout {
    /// Fills the left column, and returns the right one.
    fn place_the_map(&mut self, area: Rect, view: &View, scene: &Scene, theme: &Theme) -> Rect {
        let mut widest = area.width.saturating_sub(right_width(area, view)).max(LEAST_LEFT);
        if scene.framing == Framing::Chart {
            let whole = u16::try_from(scene.width).unwrap_or(u16::MAX).saturating_add(FRAME);
            widest = widest.max(whole.min(area.width - LEAST_BESIDE_A_CHART).min(area.width / 5 * 3));
        }
        if matches!(scene.rendering, Some(Rendering::Pixels(_))) {
            widest = widest.max(area.width / 2);
        }
        let narrowest = (area.width / 5 * 2).clamp(LEAST_LEFT, widest);
        let senses_at = |width: u16| (panes::senses::height(view, width - FRAME) + FRAME).min(TALLEST_SENSES);
        let reserved = if holds(area, ROOMY) { senses_at(widest).min(area.height / 6) } else { 0 };
        let room = Size::new(widest - FRAME, area.height - reserved - FRAME);
        let wanted = panes::world::wanted_size(scene, room, narrowest - FRAME, theme);
        let (left, right) = cut_left(area, wanted.width + FRAME);

        let senses = senses_at(left.width);
        let mut spare = left.height - wanted.height - FRAME;
        let mut below: Vec<(Pane, u16)> = Vec::new();
        let [tall, short] = extras(view);
        if spare >= LEAST_TEXT.min(senses) {
            below.push((Pane::Senses, senses.min(spare)));
            spare -= senses.min(spare);
        }
        if spare >= LEAST_PLOT + LEAST_TEXT {
            below.extend([
                (tall, (spare / 5 * 3).max(LEAST_PLOT)),
                (short, spare - (spare / 5 * 3).max(LEAST_PLOT)),
            ]);
        } else if spare >= LEAST_PLOT {
            below.push((tall, spare));
        } else if spare >= LEAST_TEXT {
            below.push((short, spare));
        }
        let (map, mut rest) = cut_bottom(left, below.iter().map(|(_, rows)| rows).sum());
        self.fixed.push((Pane::World, map));
        for (pane, rows) in below {
            let (place, after) = cut_top(rest, rows);
            self.fixed.push((pane, place));
            rest = after;
        }
        right
    }

    /// Gives the mind's panes, and then some others, a frame each for as long as the tabs keep enough room. The first gets what is over.
    fn stack(&mut self, column: Rect, view: &View) {
        let mut stacked: Vec<(Pane, u16)> = Vec::new();
        let mut left = column.height;
        for section in &view.shown.thought.why.panes {
            let rows = stacked_height(&section.shape);
            if left < rows + LEAST_PLOT {
                break;
            }
            left -= rows;
            stacked.push((Pane::Mind(section.title), rows));
        }
        let output = (!view.output.is_empty()).then_some(Pane::Output);
        for pane in output.into_iter().chain(extras(view)).chain([Pane::Params]) {
            let is_placed = self.fixed.iter().any(|(placed, _)| *placed == pane);
            if !is_placed && left >= 2 * LEAST_PLOT + 2 && stacked.len() >= view.shown.thought.why.panes.len()
            {
                left -= LEAST_PLOT + 2;
                stacked.push((pane, LEAST_PLOT + 2));
            }
        }
        if let Some((_, rows)) = stacked.first_mut() {
            *rows += (left - LEAST_PLOT) / 2;
        }
        let mut rest = column;
        for (pane, rows) in stacked {
            let (place, after) = cut_top(rest, rows);
            self.fixed.push((pane, place));
            rest = after;
        }
        self.tabbed = Some(rest);
    }
}
