//! Figures. Each is drawn as SVG, and [`FigureFile`] writes it in the format that its name asks for.

mod curves;
mod file;
mod heat;
mod page;
mod rows;
mod shades;
mod surface;

pub use curves::{Band, CurveChart, Panel};
pub use file::FigureFile;
pub use heat::{Cell, HeatChart, HeatPanel};
pub use page::{Captions, Scale};
use plotters::coord::Shift;
use plotters::prelude::*;
pub use rows::{Row, RowChart};
pub use surface::surface_svg;

use crate::engine::{Error, Result, printable};

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
pub const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];
/// Each series of marks needs a colour of its own.
pub const MOST_MARKS: usize = COLOURS.len();
pub const FONT: &str = "sans-serif";
/// The ticks of an axis cannot be worked out for numbers that are larger, or for a span that is a smaller share of them.
const LARGEST: f64 = 1e15;
const NARROWEST: f64 = 1e-9;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Each series has a shape as well as a colour.
pub fn marker(index: usize, (x, y): (i32, i32)) -> Polygon<(i32, i32)> {
    let corners: &[(i32, i32)] = match index % 4 {
        0 => &[(-3, -3), (3, -3), (3, 3), (-3, 3)],
        1 => &[(0, -5), (5, 4), (-5, 4)],
        2 => &[(0, -5), (5, 0), (0, 5), (-5, 0)],
        _ => &[(0, 5), (5, -4), (-5, -4)],
    };
    Polygon::new(
        corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>(),
        COLOURS[index % COLOURS.len()].filled(),
    )
}

/// An axis label, without the noise of floating point.
pub fn number(value: &f64) -> String {
    match format!("{value:.6}").trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".to_owned(),
        text => text.to_owned(),
    }
}

/// An axis that holds two values, with a margin of this share of their span on each side.
fn axis(low: f64, high: f64, margin: f64) -> Result<std::ops::Range<f64>> {
    Error::unless(low.abs() < LARGEST && high.abs() < LARGEST, "the values are too large to draw")?;
    let size = high.abs().max(1.0);
    let margin = if high - low > NARROWEST * size { (high - low) * margin } else { 0.1 * size };
    Ok(low - margin..high + margin)
}

/// A name that is safe to draw, and at most this long.
fn label(text: &str, most: usize) -> String {
    let text = printable(text).replace(['\u{fffe}', '\u{ffff}'], " ");
    if text.chars().count() <= most { text } else { text.chars().take(most - 1).chain(['…']).collect() }
}

/// A figure of this size in pixels, on white.
pub fn svg(size: (u32, u32), draw: impl FnOnce(&Area<'_>) -> Result<()>) -> Result<String> {
    let mut text = String::new();
    let root = SVGBackend::with_string(&mut text, size).into_drawing_area();
    root.fill(&WHITE).map_err(Error::new)?;
    draw(&root)?;
    root.present().map_err(Error::new)?;
    drop(root);
    Ok(text)
}

/// Smoothing would leave seams between the cells of a heat map.
fn with_crisp_cells(svg: &str) -> String {
    svg.replacen('\n', "\n<style>rect { shape-rendering: crispEdges }</style>\n", 1)
}
