//! Rules or demonstrations as sentences, with a mind's notes on them below.

use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::super::theme::{DIM, PERSON, PLAIN, SELECTED, STRONG};
use super::super::widgets::list::ListState;
use super::super::widgets::{cut_bottom, cut_top, paragraph, put, wrap};
use super::{Canvas, Target};
use crate::engine::{Prose, Slider, Standing};

/// The marks of the selection and of the standing, and a space.
const MARGIN: u16 = 3;

fn slider(Slider { value, ends: [low, high], .. }: &Slider) -> Line<'static> {
    let knob = (value * 10.0).round() as usize;
    let bar = format!("{}●{}", "─".repeat(knob), "─".repeat(10 - knob.min(10)));
    Line::from(vec![
        Span::raw(format!("{low} ")),
        Span::styled(bar, PERSON),
        Span::raw(format!(" {high} {value:.1}")),
        Span::styled("  ← →", DIM),
    ])
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, prose: &Prose, list: &mut ListState) {
    let (top, area) = cut_top(area, prose.slider.is_some().into());
    prose.slider.iter().for_each(|it| put(canvas.buf, top, 0, slider(it)));
    list.set_length(prose.rows.len());
    let sentences: Vec<_> =
        prose.rows.iter().map(|row| wrap(&row.condition, area.width.saturating_sub(MARGIN))).collect();
    let notes = prose.notes.join(" ");
    let spare = usize::from(area.height).saturating_sub(sentences.iter().map(Vec::len).sum());
    let wanted = if notes.is_empty() { 0 } else { wrap(&notes, area.width).len() };
    let (body, foot) = cut_bottom(area, wanted.min(spare.max(usize::from(area.height / 4))) as u16);
    paragraph(canvas.buf, foot, &notes, DIM);

    // Unless someone is moving through the list, the rule that acts stays in view.
    let acting =
        prose.rows.iter().position(|row| row.standing == Standing::Acting).filter(|_| !canvas.focused);
    let kept = acting.unwrap_or(list.selected);
    let fits =
        |&first: &usize| sentences[first..=kept].iter().map(Vec::len).sum::<usize>() <= body.height.into();
    let first = (0..kept).rev().take_while(fits).last().unwrap_or(kept);
    let lines = sentences.iter().enumerate().skip(first);
    let lines = lines
        .flat_map(|(index, lines)| lines.iter().enumerate().map(move |(number, line)| (index, number, line)));
    for (row, (index, number, text)) in (0..body.height).zip(lines) {
        let (mark, style) = [(' ', PLAIN), ('M', PLAIN), ('A', STRONG)][prose.rows[index].standing as usize];
        let marks = if number > 0 {
            "   ".into()
        } else {
            format!("{}{mark} ", if index == list.selected { '▶' } else { ' ' })
        };
        let style = if index == list.selected && canvas.focused { style.patch(SELECTED) } else { style };
        put(canvas.buf, body, row, Span::styled(marks + text, style));
        canvas
            .targets
            .push((Rect { y: body.y + row, height: 1, ..body }, Target::Row(canvas.pane.clone(), index)));
    }
    canvas.footer =
        match prose.rows.first().filter(|row| !row.action.is_empty() && (row.taught || row.choice.is_some()))
        {
            Some(_) => format!("A acts; {} of {}", list.selected + 1, prose.rows.len()),
            None if canvas.focused => format!("{} of {}", list.selected + 1, prose.rows.len()),
            None => String::new(),
        };
}
