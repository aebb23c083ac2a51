//! What a mind believes of another, each number above the truth.

use ratatui::layout::Rect;

use super::super::theme::PLAIN;
use super::super::widgets::bars::{self, BarRow};
use super::super::widgets::paragraph;
use super::Canvas;
use crate::engine::{Belief, Beliefs};

pub fn draw(canvas: &mut Canvas<'_>, area: Rect, beliefs: &Beliefs) {
    let rest = paragraph(canvas.buf, area, &beliefs.caption, PLAIN);
    let pair = |row: &Belief| {
        [
            BarRow { label: row.name.clone(), value: Some(row.believed), chosen: true },
            BarRow { label: "  in truth".into(), value: row.truth, chosen: false },
        ]
    };
    let rows: Vec<BarRow> = beliefs.rows.iter().flat_map(pair).take(rest.height.into()).collect();
    bars::draw(canvas.buf, rest, &rows, bars::scale(rows.iter().filter_map(|row| row.value).chain([1.0])));
    canvas.footer = "believed, against true".into();
}
