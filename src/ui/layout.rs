//! Where the panes go. On a small screen most of them share one frame as tabs.

use ratatui::layout::{Rect, Size};

use super::panes::{self, Pane, Panes};
use super::widgets::{cut_bottom, cut_left, cut_top};
use crate::debug::View;
use crate::engine::Scene;

/// A frame takes a column or a row on each side.
const FRAME: u16 = 2;
/// On a smaller screen than this, one pane fills it.
const SMALLEST: Size = Size::new(60, 14);
/// From these sizes on the curves get a frame of their own. A map that is drawn to fit needs more rows.
const ROOMY: Size = Size::new(100, 30);
const ROOMY_FOR_AN_OVERVIEW: Size = Size::new(100, 44);
/// A table of rules needs this many columns to show a condition and a few numbers.
const TABLE_WIDTH: u16 = 52;
const LEAST_LEFT: u16 = 28;
const LEAST_RIGHT: u16 = 38;
/// The columns of one tile. A map that is drawn to fit takes the first of the others that it has room for.
const TILE_WIDTH: i32 = 2;
const OVERVIEW_TILE_WIDTHS: [i32; 3] = [4, 2, 1];
/// The rows round a map: its frame and two metrics, and a caption if it has one.
const MAP_MARGIN: i32 = 4;
const CAPTION_HEIGHT: i32 = 3;
const WHY_HEIGHT_WITHOUT_SCORES: u16 = 4;
const TALLEST_CURVES: u16 = 18;

pub struct Layout {
    /// The panes that have a frame to themselves.
    pub fixed: Vec<(Pane, Rect)>,
    /// The frame that the others share, unless one pane fills the screen.
    pub tabbed: Option<Rect>,
}

fn holds(area: Rect, size: Size) -> bool {
    area.width >= size.width && area.height >= size.height
}

pub fn arrange(area: Rect, view: &View, state: &Panes) -> Layout {
    if state.zoomed || !holds(area, SMALLEST) {
        return Layout { fixed: vec![(state.focus.clone(), area)], tabbed: None };
    }
    let scene = view.sim.world().scene(view.focus);
    if scene.width == 0 {
        let has_a_choice = view.sim.role(view.focus).actions.len() > 1;
        let with_scores = panes::why::height(view, area.width - FRAME) + FRAME;
        let (why, tabbed) = cut_top(
            area,
            if has_a_choice { with_scores.min(area.height / 2) } else { WHY_HEIGHT_WITHOUT_SCORES },
        );
        return Layout { fixed: vec![(Pane::Why, why)], tabbed: Some(tabbed) };
    }
    let (left, right) = cut_left(area, left_width(area, view, &scene));
    let (map, senses) = cut_bottom(left, senses_height(left, view, &scene));
    let why_height = panes::why::height(view, right.width.saturating_sub(FRAME)) + FRAME;
    let (why, rest) = cut_top(right, why_height.min(area.height / 2));
    let mut fixed = vec![(Pane::World, map), (Pane::Senses, senses), (Pane::Why, why)];
    if !holds(area, if scene.overview { ROOMY_FOR_AN_OVERVIEW } else { ROOMY }) {
        return Layout { fixed, tabbed: Some(rest) };
    }
    let curves_height = if scene.overview { rest.height * 2 / 7 } else { rest.height * 2 / 5 };
    let (tabbed, curves) = cut_bottom(rest, curves_height.min(TALLEST_CURVES));
    fixed.push((Pane::Curves, curves));
    Layout { fixed, tabbed: Some(tabbed) }
}

/// The map's own width, kept between two fifths and five eighths of the screen.
fn left_width(area: Rect, view: &View, scene: &Scene) -> u16 {
    let is_mostly_text = scene.labels.len() > 1 && scene.caption.is_none();
    let right = if view.shown.has_rules() || is_mostly_text { TABLE_WIDTH } else { LEAST_RIGHT };
    let two_fifths = area.width / 5 * 2;
    let five_eighths = area.width / 8 * 5;
    let most = area.width.saturating_sub(right).min(five_eighths).max(LEAST_LEFT);
    let framed = |tile_width: i32| tile_width * scene.width + i32::from(FRAME);
    let fitting = || OVERVIEW_TILE_WIDTHS.into_iter().find(|&width| framed(width) <= most.into());
    let wanted = framed(if scene.overview { fitting().unwrap_or(1) } else { TILE_WIDTH });
    u16::try_from(wanted).unwrap_or(most).max(two_fifths).clamp(LEAST_LEFT, most)
}

/// What the senses need, up to a third of the column, or a quarter where the map is short of rows.
fn senses_height(left: Rect, view: &View, scene: &Scene) -> u16 {
    let map_height = scene.height + MAP_MARGIN + if scene.caption.is_some() { CAPTION_HEIGHT } else { 0 };
    let is_map_cramped = scene.overview || map_height > (left.height * 2 / 3).into();
    let most = if is_map_cramped { left.height / 4 } else { left.height / 3 };
    (panes::senses::height(view, left.width.saturating_sub(FRAME)) + FRAME).min(most)
}
