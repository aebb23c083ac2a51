//! The output of a rule base: a curve over one input, or a heat map over two.

use std::ops::Range;

use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;

use super::shades::{SCALE_WIDTH, draw_scale, shade};
use super::{Area, COLOURS, FONT, axis, label, number, svg, with_crisp_cells};
use crate::catalog::fuzzy::surface::{Axis, Surface};
use crate::engine::{Error, Result};

const SIZE: (u32, u32) = (720, 520);
const NOTE_HEIGHT: u32 = 50;

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

fn span(input: &Axis) -> Result<Range<f64>> {
    axis(input.places[0], input.places[input.places.len() - 1], 0.0)
}

/// The stretch of an axis that one of its places stands for.
fn cell(input: &Axis, index: usize) -> (f64, f64) {
    let towards =
        |other: usize| input.places[index].midpoint(input.places[other.min(input.places.len() - 1)]);
    (towards(index.saturating_sub(1)), towards(index + 1))
}

fn chart<'a, 'b>(area: &'a Area<'b>, x: &Axis, up: &str, heights: Range<f64>) -> Result<Chart<'a, 'b>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin_top(40).margin_left(10).margin_right(24).x_label_area_size(48).y_label_area_size(72);
    let mut chart = builder.build_cartesian_2d(span(x)?, heights).map_err(Error::new)?;
    let mut mesh = chart.configure_mesh();
    mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.08)).x_labels(8).y_labels(8).label_style((FONT, 17));
    mesh.x_label_formatter(&number).y_label_formatter(&number).axis_desc_style((FONT, 19));
    mesh.x_desc(label(&x.input, 60)).y_desc(label(up, 40)).draw().map_err(Error::new)?;
    Ok(chart)
}

fn draw_curve(area: &Area<'_>, surface: &Surface, (low, high): (f64, f64)) -> Result<()> {
    let heights = axis(low, high, 0.05)?;
    let mut chart = chart(area, &surface.x, &surface.output, heights.clone())?;
    let points: Vec<(usize, Option<f64>)> = surface.values.concat().into_iter().enumerate().collect();
    for run in points.chunk_by(|a, b| a.1.is_some() == b.1.is_some()) {
        let drawn = if run[0].1.is_some() {
            let line = run.iter().filter_map(|&(index, value)| Some((surface.x.places[index], value?)));
            chart.draw_series(LineSeries::new(line, COLOURS[0].stroke_width(2)))
        } else {
            let from = cell(&surface.x, run[0].0).0;
            let to = cell(&surface.x, run[run.len() - 1].0).1;
            chart.draw_series([Rectangle::new(
                [(from, heights.start), (to, heights.end)],
                BLACK.mix(0.15).filled(),
            )])
        };
        drawn.map_err(Error::new)?;
    }
    Ok(())
}

fn draw_heat(area: &Area<'_>, surface: &Surface, y: &Axis, (low, high): (f64, f64)) -> Result<()> {
    let range = axis(low, high, 0.0)?;
    let (left, right) = area.split_horizontally(SIZE.0 - SCALE_WIDTH);
    let mut chart = chart(&left, &surface.x, &y.input, span(y)?)?;
    for (row, values) in surface.values.iter().enumerate() {
        let (bottom, top) = cell(y, row);
        let patch = |(column, value): (usize, &Option<f64>)| {
            let (from, to) = cell(&surface.x, column);
            Some(Rectangle::new([(from, bottom), (to, top)], shade((*value)?, &range).filled()))
        };
        chart.draw_series(values.iter().enumerate().filter_map(patch)).map_err(Error::new)?;
    }
    draw_scale(&right, &surface.output, &range, &number)
}

/// `held` tells of the inputs that are not on an axis.
pub fn surface_svg(surface: &Surface, title: &str, held: &str) -> Result<String> {
    let extent = surface.extent().ok_or_else(|| Error::new("no rule gives it a value anywhere"))?;
    let text = svg(SIZE, |root| {
        let (upper, foot) = root.split_vertically(SIZE.1 - NOTE_HEIGHT);
        upper.draw(&Text::new(label(title, 70), (82, 10), (FONT, 20))).map_err(Error::new)?;
        let gaps = match &surface.y {
            Some(y) => draw_heat(&upper, surface, y, extent).map(|()| "No rule fires where it is blank."),
            None => draw_curve(&upper, surface, extent).map(|()| "No rule fires in the grey stretches."),
        }?;
        let notes =
            [held].into_iter().chain((surface.uncovered() > 0.0).then_some(gaps)).filter(|it| !it.is_empty());
        let write = |(note, y): (&str, i32)| foot.draw(&Text::new(label(note, 90), (82, y), (FONT, 16)));
        notes.zip([4, 26]).try_for_each(write).map_err(Error::new)
    })?;
    Ok(with_crisp_cells(&text))
}
