//! The colours of a heat map, and the scale beside it.

use std::ops::Range;

use plotters::prelude::*;

use super::{Area, FONT, label};
use crate::engine::{Error, Result};

/// In pixels: the scale with its labels, and the margins above and below it.
pub const SCALE_WIDTH: u32 = 130;
pub const SCALE_TOP: u32 = 40;
pub const SCALE_FOOT: u32 = 48;
const SCALE_STEPS: u32 = 50;
/// From dark to light, so that it reads in grey too. They are points of viridis (van der Walt and Smith 2015).
const SHADES: [[f64; 3]; 5] =
    [[68.0, 1.0, 84.0], [59.0, 82.0, 139.0], [33.0, 145.0, 140.0], [94.0, 201.0, 98.0], [253.0, 231.0, 37.0]];

pub fn shade(value: f64, range: &Range<f64>) -> RGBColor {
    let along =
        ((value - range.start) / (range.end - range.start)).clamp(0.0, 1.0) * (SHADES.len() - 1) as f64;
    let below = (along as usize).min(SHADES.len() - 2);
    let mixed =
        |it: usize| SHADES[below][it] + (along - below as f64) * (SHADES[below + 1][it] - SHADES[below][it]);
    RGBColor(mixed(0) as u8, mixed(1) as u8, mixed(2) as u8)
}

/// `words` gives the label of a place on the scale.
pub fn draw_scale(
    area: &Area<'_>,
    name: &str,
    range: &Range<f64>,
    words: &dyn Fn(&f64) -> String,
) -> Result<()> {
    let mut builder = ChartBuilder::on(area);
    builder.margin_top(SCALE_TOP).margin_bottom(SCALE_FOOT).margin_right(30).right_y_label_area_size(76);
    let mut scale = builder.build_cartesian_2d(0.0..1.0, range.clone()).map_err(Error::new)?;
    let mut mesh = scale.configure_mesh();
    mesh.disable_mesh()
        .y_labels(6)
        .label_style((FONT, 17))
        .axis_desc_style((FONT, 19))
        .y_label_formatter(words);
    mesh.y_desc(label(name, 40)).draw().map_err(Error::new)?;
    let at = |step: u32| range.start + (range.end - range.start) * f64::from(step) / f64::from(SCALE_STEPS);
    let band = |step| Rectangle::new([(0.0, at(step)), (1.0, at(step + 1))], shade(at(step), range).filled());
    scale.draw_series((0..SCALE_STEPS).map(band)).map(drop).map_err(Error::new)
}
