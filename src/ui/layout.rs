//! Where the panes go. On a small screen most of them share one frame as tabs.

use ratatui::layout::Rect;

use super::panes::{self, Pane, Panes};
use super::widgets::{cut_bottom, cut_left, cut_top};
use crate::debug::View;

/// A table of rules needs this many columns to show a condition and a few numbers.
const TABLE_WIDTH: u16 = 52;
const LEAST_LEFT: u16 = 28;
const LEAST_RIGHT: u16 = 38;

pub struct Layout {
    /// The panes that have a frame to themselves.
    pub fixed: Vec<(Pane, Rect)>,
    /// The frame that the others share, unless one pane fills the screen.
    pub tabbed: Option<Rect>,
}

pub fn arrange(area: Rect, view: &View, state: &Panes) -> Layout {
    if state.zoomed || area.width < 60 || area.height < 14 {
        return Layout { fixed: vec![(state.focus.clone(), area)], tabbed: None };
    }
    let scene = view.sim.world().scene(view.focus);
    if scene.width == 0 {
        let (why, tabbed) = cut_top(area, 4);
        return Layout { fixed: vec![(Pane::Why, why)], tabbed: Some(tabbed) };
    }
    let kept = if view.shown.has_rules() || scene.labels.len() > 1 && scene.caption.is_none() {
        TABLE_WIDTH
    } else {
        LEAST_RIGHT
    };
    let most = area.width.saturating_sub(kept).min(area.width / 8 * 5).max(LEAST_LEFT);
    // A map that is drawn to fit takes from one column for each tile to four.
    let fits = |&columns: &i32| columns * scene.width + 2 <= most.into();
    let columns = if scene.overview { [4, 2].into_iter().find(fits).unwrap_or(1) } else { 2 };
    let map_width = (columns * scene.width + 2).clamp(0, 1000) as u16;
    let (left, right) = cut_left(area, map_width.max(area.width / 5 * 2).clamp(LEAST_LEFT, most));
    let is_roomy = area.width >= 100 && area.height >= if scene.overview { 44 } else { 30 };
    let (left, senses) = cut_bottom(
        left,
        (panes::senses::height(view, left.width.saturating_sub(2)) + 2).min(
            area.height
                / if scene.overview
                    || scene.height + 4 + 3 * i32::from(scene.caption.is_some())
                        > (area.height * 2 / 3).into()
                {
                    4
                } else {
                    3
                },
        ),
    );
    let (why, right) =
        cut_top(right, (panes::why::height(view, right.width.saturating_sub(2)) + 2).min(area.height / 2));
    let mut fixed = vec![(Pane::World, left), (Pane::Senses, senses), (Pane::Why, why)];
    let (tabbed, curves) = cut_bottom(
        right,
        if is_roomy { (right.height * 2 / if scene.overview { 7 } else { 5 }).min(18) } else { 0 },
    );
    fixed.extend(is_roomy.then_some((Pane::Curves, curves)));
    Layout { fixed, tabbed: Some(tabbed) }
}
