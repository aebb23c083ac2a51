//! A figure with a row for each named thing: bars from 0, an interval, or marks.

use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::{Area, COLOURS, FONT, axis, label, marker, number, svg};
use crate::engine::{Error, Result};

/// More rows would not be read.
const MOST_ROWS: usize = 40;
const LONGEST_LABEL: usize = 56;
/// In pixels.
const ROW_HEIGHT: u32 = 22;
const LETTER_WIDTH: u32 = 8;
const CHART_WIDTH: u32 = 560;
const MARK_SPREAD: i32 = 7;
const TITLE_HEIGHT: u32 = 40;
const AXIS_HEIGHT: u32 = 48;

#[derive(Default)]
pub struct Row {
    pub name: String,
    /// Each starts where the one before it ends.
    pub bars: Vec<f64>,
    pub interval: Option<(f64, f64)>,
    /// Each is the number of its series, and a value.
    pub marks: Vec<(usize, f64)>,
}

#[derive(Default)]
pub struct RowChart {
    pub title: String,
    pub axis: String,
    pub rows: Vec<Row>,
    /// The names of the bars of a row, and of the series of marks. Without names there is no key.
    pub bars: Vec<String>,
    pub marks: Vec<String>,
    pub notes: Vec<String>,
}

/// The second bar is paler, so that the two differ in grey too.
fn fill(bar: usize) -> ShapeStyle {
    if bar == 0 { COLOURS[0].mix(0.75).filled() } else { COLOURS[4].mix(0.55).filled() }
}

impl Row {
    fn ends(&self) -> impl Iterator<Item = (f64, f64)> {
        self.bars.iter().scan(0.0, |sum, length| {
            let start = *sum;
            *sum += length;
            Some((start, *sum))
        })
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        let ends = self.ends().chain(self.interval).flat_map(<[f64; 2]>::from);
        ends.chain(self.marks.iter().map(|(_, value)| *value))
    }

    fn draw(&self, area: &Area<'_>, across: impl Fn(f64) -> i32, y: i32) -> Result<()> {
        if self.bars.is_empty() && self.interval.is_none() {
            // With only marks, the eye needs a line to tell whose they are.
            let guide = [(across(0.0), y), (across(self.values().fold(0.0, f64::max)), y)];
            area.draw(&PathElement::new(guide, BLACK.mix(0.25))).map_err(Error::new)?;
        }
        for (bar, (start, end)) in self.ends().enumerate() {
            area.draw(&Rectangle::new([(across(start), y - 7), (across(end), y + 7)], fill(bar)))
                .map_err(Error::new)?;
        }
        if let Some([low, high]) = self.interval.map(|ends| <[f64; 2]>::from(ends).map(&across)) {
            let whiskers = [(low, y - 4), (low, y + 4), (low, y), (high, y), (high, y - 4), (high, y + 4)];
            area.draw(&PathElement::new(whiskers, BLACK)).map_err(Error::new)?;
        }
        // Each mark has a height of its own, so that equal ones do not hide each other.
        let height =
            |index: usize| y - MARK_SPREAD + MARK_SPREAD * (2 * index + 1) as i32 / self.marks.len() as i32;
        let mut marks = self.marks.iter().enumerate();
        marks
            .try_for_each(|(index, &(series, at))| area.draw(&marker(series, (across(at), height(index)))))
            .map_err(Error::new)
    }
}

impl RowChart {
    /// The letters of a note that fit under the chart.
    pub const NOTE_WIDTH: usize = 78;

    fn notes(&self) -> Vec<String> {
        let cut = format!("The first {MOST_ROWS} of {} are shown.", self.rows.len());
        self.notes.iter().cloned().chain((self.rows.len() > MOST_ROWS).then_some(cut)).collect()
    }

    fn draw_key(&self, area: &Area<'_>, left: i32) -> Result<()> {
        let mut heights = (0..).map(|row| row * ROW_HEIGHT as i32 + 16);
        let words =
            |text: &str, x: i32, y: i32| area.draw(&Text::new(label(text, 90), (x, y - 6), (FONT, 16)));
        for ((bar, name), y) in self.bars.iter().enumerate().zip(&mut heights) {
            area.draw(&Rectangle::new([(left, y - 6), (left + 14, y + 6)], fill(bar))).map_err(Error::new)?;
            words(name, left + 22, y).map_err(Error::new)?;
        }
        for ((series, name), y) in self.marks.iter().enumerate().zip(&mut heights) {
            area.draw(&marker(series, (left + 7, y)))
                .and_then(|()| words(name, left + 22, y))
                .map_err(Error::new)?;
        }
        self.notes().iter().zip(heights).try_for_each(|(note, y)| words(note, left, y).map_err(Error::new))
    }

    pub fn svg(&self) -> Result<String> {
        let rows = &self.rows[..self.rows.len().min(MOST_ROWS)];
        Error::unless(!rows.is_empty(), "there is nothing to draw")?;
        let values = || rows.iter().flat_map(Row::values);
        let range = axis(values().fold(0.0, f64::min), values().fold(0.0, f64::max), 0.04)?;
        let names: Vec<String> = rows.iter().map(|row| label(&row.name, LONGEST_LABEL)).collect();
        let left =
            24 + LETTER_WIDTH * names.iter().map(|name| name.chars().count()).max().unwrap_or(0) as u32;
        let height = TITLE_HEIGHT + ROW_HEIGHT * rows.len() as u32 + AXIS_HEIGHT;
        let keys = (self.bars.len() + self.marks.len() + self.notes().len()) as u32;
        svg((left + CHART_WIDTH, height + keys * ROW_HEIGHT + 8), |root| {
            let (upper, key) = root.split_vertically(height);
            upper
                .draw(&Text::new(label(&self.title, 64), (left as i32, 10), (FONT, 20)))
                .map_err(Error::new)?;
            let mut builder = ChartBuilder::on(&upper);
            builder
                .margin_top(TITLE_HEIGHT)
                .margin_left(left)
                .margin_right(24)
                .x_label_area_size(AXIS_HEIGHT);
            let mut chart = builder.build_cartesian_2d(range, rows.len() as f64..0.0).map_err(Error::new)?;
            let mut mesh = chart.configure_mesh();
            mesh.disable_y_mesh().max_light_lines(0).bold_line_style(BLACK.mix(0.08)).x_labels(7);
            mesh.label_style((FONT, 16)).axis_desc_style((FONT, 17)).x_label_formatter(&number);
            mesh.x_desc(label(&self.axis, 70)).draw().map_err(Error::new)?;
            chart
                .draw_series(LineSeries::new([(0.0, 0.0), (0.0, rows.len() as f64)], BLACK))
                .map_err(Error::new)?;
            let style = TextStyle::from((FONT, 16)).pos(Pos::new(HPos::Right, VPos::Center));
            for (index, (row, name)) in rows.iter().zip(&names).enumerate() {
                let (_, y) = chart.backend_coord(&(0.0, index as f64 + 0.5));
                upper.draw_text(name, &style, (left as i32 - 8, y)).map_err(Error::new)?;
                row.draw(&upper, |value| chart.backend_coord(&(value, 0.0)).0, y)?;
            }
            self.draw_key(&key, left as i32)
        })
    }
}
