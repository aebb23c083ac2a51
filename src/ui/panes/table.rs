//! Labelled rows of numbers, with the one that decided marked, and the selected label in full if it is long.

use ratatui::layout::Rect;
use ratatui::text::Span;
use unicode_width::UnicodeWidthStr;

use super::super::theme::{BOLD, DIM, PLAIN, STRONG};
use super::super::widgets::list::ListState;
use super::super::widgets::{clip, cut_bottom, cut_top, paragraph, put};
use super::Canvas;
use crate::engine::{Table, figure};

const NARROWEST_COLUMN: usize = 6;

fn shown(number: f64) -> String {
    if number.abs() < 100.0 { format!("{number:.2}") } else { figure(number) }
}

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, table: &Table, list: &mut ListState) {
    if table.rows.is_empty() {
        return canvas.empty(area, "Nothing just now.");
    }
    let numbers = table.rows.iter().flat_map(|row| &row.numbers).map(|&number| shown(number).len());
    let widest = numbers.chain(table.columns.iter().map(|name| name.width())).max().unwrap_or(0);
    let width = (widest + 1).max(NARROWEST_COLUMN);
    let room = usize::from(area.width).saturating_sub(width * table.columns.len() + 3);
    let is_cut = table.rows.iter().any(|row| row.label.width() > room);
    let (top, rest) = cut_top(area, 1);
    let (rows, foot) = cut_bottom(rest, if is_cut && area.height >= 7 { 3 } else { 0 });
    put(
        canvas.buf,
        top,
        0,
        Span::styled(
            table.columns.iter().fold(" ".to_owned(), |text, name| format!("{text}{name:>width$}")),
            BOLD,
        ),
    );
    canvas.list(rows, list, table.rows.len(), |index| {
        let row = &table.rows[index];
        let style = if row.marked {
            STRONG
        } else if row.numbers.iter().all(|&number| number == 0.0) {
            DIM
        } else {
            PLAIN
        };
        let numbers: String =
            row.numbers.iter().map(|&number| format!("{:>width$}", shown(number))).collect();
        vec![Span::styled(
            format!("{numbers}{} {}", if row.marked { '*' } else { ' ' }, clip(&row.label, room)),
            style,
        )]
    });
    paragraph(canvas.buf, foot, table.rows.get(list.selected).map_or("", |row| &row.label), PLAIN);
    if table.rows.iter().any(|row| row.marked) {
        canvas.footer = "* decided".into();
    }
}
