//! The list of breakpoints.

use ratatui::layout::Rect;
use ratatui::text::Span;

use super::super::theme::{BAD, DIM, PLAIN};
use super::super::widgets::list::ListState;
use super::super::widgets::{clip, cut_bottom, paragraph};
use super::Canvas;

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, list: &mut ListState) {
    let breakpoints = &canvas.view.brief.breakpoints;
    let faults = &canvas.view.breakpoint_faults;
    let next = canvas.keymap.how("next-hit");
    let last = canvas.keymap.how("previous-hit");
    if breakpoints.is_empty() {
        let text = format!(
            "No breakpoints. Try `:break reward > 0`, and then {next} and {last} go to where it next and last holds."
        );
        return canvas.empty(area, &text);
    }
    let fault = faults.get(list.selected).cloned().flatten();
    let (rows, foot) = cut_bottom(area, if fault.is_some() { 2 } else { 0 });
    canvas.list(rows, list, breakpoints.len(), |index| {
        let (state, style) = match (&faults[index], breakpoints[index].enabled) {
            (Some(_), _) => ("bad", BAD),
            (None, true) => ("on ", PLAIN),
            (None, false) => ("off", DIM),
        };
        let text = format!("{} {state} {}", index + 1, breakpoints[index].expression);
        vec![Span::styled(clip(&text, usize::from(area.width) - 1), style)]
    });
    paragraph(canvas.buf, foot, &fault.unwrap_or_default(), BAD);
}
