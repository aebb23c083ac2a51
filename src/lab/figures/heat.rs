//! A measure over the values of two keys, as shaded cells that also hold their numbers.

use std::ops::Range;

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::page::{Captions, Scale, TEXT_SIZE, centred, grid, letters};
use super::shades::{SCALE_FOOT, SCALE_TOP, SCALE_WIDTH, draw_scale, shade};
use super::{Area, FONT, axis, label, with_crisp_cells};
use crate::engine::{Error, Result, figure};

/// Along either side.
const MOST_VALUES: usize = 40;
/// In pixels.
const SMALLEST_CELL: (u32, u32) = (58, 30);
const SMALLEST_MAP: (u32, u32) = (380, 260);
const LEFT: u32 = 130;
const FOOT: u32 = 62;
const GAP: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub value: f64,
    pub is_lower_bound: bool,
}

impl Cell {
    pub fn text(self) -> String {
        format!("{}{}", if self.is_lower_bound { ">" } else { "" }, figure(self.value))
    }
}

pub struct HeatPanel {
    pub title: String,
    /// By row, from the bottom, and then by column.
    pub cells: Vec<Vec<Option<Cell>>>,
}

pub struct HeatChart {
    pub captions: Captions,
    /// What the shades stand for.
    pub measure: String,
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    pub panels: Vec<HeatPanel>,
    pub scale: Scale,
}

impl HeatChart {
    pub fn check_size(columns: usize, rows: usize) -> Result<()> {
        Error::unless(
            columns.max(rows) <= MOST_VALUES,
            format_args!("a heat map has at most {MOST_VALUES} values of each key"),
        )
    }

    /// A value's place on the scale.
    fn place(&self, value: f64) -> f64 {
        if self.scale == Scale::Log { value.log10() } else { value }
    }

    fn cell_size(&self) -> (u32, u32) {
        let side = |least: u32, whole: u32, count: usize| least.max(whole / count.max(1) as u32);
        (
            side(SMALLEST_CELL.0, SMALLEST_MAP.0, self.columns.len()),
            side(SMALLEST_CELL.1, SMALLEST_MAP.1, self.rows.len()),
        )
    }

    pub fn svg(&self) -> Result<String> {
        let values = self
            .panels
            .iter()
            .flat_map(|panel| panel.cells.iter().flatten().flatten())
            .map(|cell| cell.value);
        let low =
            values.clone().reduce(f64::min).ok_or_else(|| Error::new("no group has a value to draw"))?;
        let high = values.fold(low, f64::max);
        Error::unless(self.scale == Scale::Linear || low > 0.0, "a logarithmic scale needs values above 0")
            .map_err(|error| error.in_flag("--scale"))?;
        let range = axis(self.place(low), self.place(high), 0.0)?;
        let (rows, columns) = grid(self.panels.len())?;
        let (cell_width, cell_height) = self.cell_size();
        let width = LEFT + cell_width * self.columns.len() as u32 + GAP;
        let height = SCALE_TOP + cell_height * self.rows.len() as u32 + FOOT;
        let text =
            self.captions.svg((width * columns as u32 + SCALE_WIDTH, height * rows as u32), |body| {
                let (maps, side) = body.split_horizontally(width * columns as u32);
                for (panel, area) in self.panels.iter().zip(maps.split_evenly((rows, columns))) {
                    self.draw_panel(&area, panel, &range)?;
                }
                let words = |place: &f64| match self.scale {
                    Scale::Linear => super::number(place),
                    Scale::Log => figure(10f64.powf(*place)),
                };
                draw_scale(
                    &side.split_vertically(height - FOOT + SCALE_FOOT).0,
                    &self.measure,
                    &range,
                    &words,
                )
            })?;
        Ok(with_crisp_cells(&text))
    }

    fn draw_panel(&self, area: &Area<'_>, panel: &HeatPanel, range: &Range<f64>) -> Result<()> {
        let (cell_width, cell_height) = self.cell_size();
        let width = cell_width * self.columns.len() as u32;
        let height = cell_height * self.rows.len() as u32;
        // These take columns and rows in halves, so that they give middles as well as edges.
        let x = |halves: usize| (LEFT + cell_width * halves as u32 / 2) as i32;
        let y = |halves: usize| (SCALE_TOP + height - cell_height * halves as u32 / 2) as i32;
        let small = || TextStyle::from((FONT, TEXT_SIZE));
        let large = || TextStyle::from((FONT, 19));
        for (row, cells) in panel.cells.iter().enumerate() {
            for (column, cell) in
                cells.iter().enumerate().filter_map(|(column, cell)| Some((column, (*cell)?)))
            {
                let place = self.place(cell.value);
                let corners = [(x(2 * column), y(2 * row + 2)), (x(2 * column + 2), y(2 * row))];
                area.draw(&Rectangle::new(corners, shade(place, range).filled())).map_err(Error::new)?;
                let ink = if place < range.start.midpoint(range.end) { &WHITE } else { &BLACK };
                centred(
                    area,
                    &cell.text(),
                    (x(2 * column + 1), y(2 * row + 1)),
                    2 * cell_width,
                    small().color(ink),
                )?;
            }
            let name = label(&self.rows[row], letters(LEFT - 40, TEXT_SIZE));
            let style = small().pos(Pos::new(HPos::Right, VPos::Center));
            area.draw_text(&name, &style, (x(0) - 6, y(2 * row + 1))).map_err(Error::new)?;
        }
        for (column, name) in self.columns.iter().enumerate() {
            centred(area, name, (x(2 * column + 1), y(0) + 14), cell_width, small())?;
        }
        let middle = x(self.columns.len());
        centred(area, &panel.title, (middle, SCALE_TOP as i32 - 16), width, large())?;
        centred(area, &self.captions.across, (middle, y(0) + 40), width, large())?;
        let upright = large().transform(FontTransform::Rotate270);
        centred(area, &self.captions.up, (20, y(self.rows.len())), height + FOOT, upright)
    }
}
