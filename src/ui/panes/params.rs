//! The parameters of the world and of the focus agent's mind.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{ACCENT, DIM};
use super::super::widgets::list::ListState;
use super::super::widgets::{cut_bottom, pad, paragraph};
use super::Canvas;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState) {
    let params = canvas.view.sim.keyed_params(canvas.view.focus);
    if params.is_empty() {
        return canvas.empty(area, "Neither this world nor this mind has parameters.");
    }
    let (rows, foot) = cut_bottom(area, if area.height >= 6 { 3 } else { 0 });
    let width = params.iter().map(|(key, _)| key.len() + 2).max().unwrap_or(0);
    canvas.list(rows, list, params.len(), |index| {
        vec![Span::raw(pad(&params[index].0, width)), Span::styled(params[index].1.value.clone(), ACCENT)]
    });
    let (_, param) = &params[list.selected];
    paragraph(canvas.buf, foot, &param.about, DIM);
    canvas.footer.clone_from(&param.accepts);
}
