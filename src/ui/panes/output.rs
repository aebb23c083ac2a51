//! What an outside agent or environment has printed, each line with its tick.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::super::theme::{ACCENT, DIM, PLAIN};
use super::super::widgets::list::Nav;
use super::super::widgets::{put_all, wrap};
use super::Canvas;

const PAGE: isize = 10;

/// The pane follows the tick on screen. A person can scroll away from there until that changes.
#[derive(Default)]
pub struct OutputState {
    tick: u64,
    /// In lines, toward the later ones.
    shift: isize,
}

impl OutputState {
    pub fn navigate(&mut self, nav: Nav) {
        self.shift = self.shift.saturating_add(match nav {
            Nav::Up => -1,
            Nav::Down => 1,
            Nav::PageUp => -PAGE,
            Nav::PageDown => PAGE,
            Nav::Top => isize::MIN,
            Nav::Bottom => isize::MAX,
            Nav::Left | Nav::Right => 0,
        });
    }
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, state: &mut OutputState) {
    let view = canvas.view;
    let output = &view.output;
    let Some(last) = output.last() else {
        return canvas.empty(area, "What an outside agent or environment prints is shown here.");
    };
    let tick = view.sim.tick();
    if std::mem::replace(&mut state.tick, tick) != tick {
        state.shift = 0;
    }
    // At the end of history, the last lines may be those of a tick that failed.
    let is_past = tick < *view.span.end() || last.tick > tick;
    let present = if is_past {
        output.iter().rposition(|line| line.tick < tick).map_or(0, |at| at + 1)
    } else {
        output.len()
    };
    let end = present.saturating_add_signed(state.shift).clamp(present.min(1), output.len());
    state.shift = end as isize - present as isize;

    let margin = output.iter().map(|line| line.tick).max().unwrap_or(0).to_string().len();
    let mut rows: Vec<Line<'_>> = Vec::new();
    for printed in &output[end.saturating_sub(area.height.into())..end] {
        let style = if printed.tick + 1 == tick { ACCENT } else { DIM };
        for (row, text) in
            wrap(&printed.text, area.width.saturating_sub(margin as u16 + 1)).into_iter().enumerate()
        {
            let label = if row == 0 { printed.tick.to_string() } else { String::new() };
            rows.push(Line::from(vec![
                Span::styled(format!("{label:>margin$} "), style),
                Span::styled(text, PLAIN),
            ]));
        }
    }
    let hidden = rows.len().saturating_sub(area.height.into());
    put_all(canvas.buf, area, rows.into_iter().skip(hidden));
    if end < output.len() {
        canvas.footer = format!("▼ {} later", output.len() - end);
    }
}
