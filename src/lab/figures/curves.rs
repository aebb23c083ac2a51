//! Learning curves in panels. Each has a colour, a dash and a mark of its own, so that it survives printing in grey.

use std::ops::Range;

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::page::{
    Captions, INDENT, LINE_HEIGHT, PANEL_TITLE_HEIGHT, Scale, TEXT_SIZE, centred, grid, letters,
};
use super::{Area, COLOURS, FONT, axis, label, marker, number};
use crate::engine::{Error, Result};

/// In pixels: a panel by itself, and one of several.
const LONE_PANEL: (u32, u32) = (720, 400);
const PANEL: (u32, u32) = (420, 330);
const SAMPLE_LENGTH: i32 = 56;
/// The lengths of dashes and gaps. Their number shares no factor with that of the colours.
const DASHES: [&str; 5] = ["none", "9 5", "2 4", "12 4 2 4", "18 5"];
const LEVEL_DASH: &str = "4 3";
/// A curve has a mark on about this many of its points.
const MARKS: usize = 6;

#[derive(Clone, Copy, Debug)]
pub struct Band {
    pub at: f64,
    pub centre: f64,
    pub low: f64,
    pub high: f64,
}

pub struct Panel {
    pub title: String,
    /// The level to reach.
    pub level: Option<f64>,
    /// Each has the position of its key.
    pub lines: Vec<(usize, Vec<Band>)>,
}

pub struct CurveChart {
    pub captions: Captions,
    pub panels: Vec<Panel>,
    pub keys: Vec<String>,
    /// What the level is called.
    pub level: String,
    pub shares_scale: bool,
    pub scale: Option<Scale>,
}

/// A line through points of the page. plotters rounds those to whole pixels and has no true dashes, so lines are
/// added to its SVG.
struct Stroke {
    points: Vec<(f64, f64)>,
    colour: RGBColor,
    width: u32,
    dash: &'static str,
}

impl Stroke {
    fn of_key(key: usize, points: Vec<(f64, f64)>) -> Self {
        Self { points, colour: COLOURS[key % COLOURS.len()], width: 2, dash: DASHES[key % DASHES.len()] }
    }

    fn of_level(points: Vec<(f64, f64)>) -> Self {
        Self { points, colour: BLACK, width: 1, dash: LEVEL_DASH }
    }

    fn svg(&self) -> String {
        let Self { colour: RGBColor(red, green, blue), width, dash, .. } = self;
        let points: Vec<String> = self.points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
        format!(
            "<polyline fill=\"none\" stroke=\"#{red:02X}{green:02X}{blue:02X}\" stroke-width=\"{width}\" \
             stroke-dasharray=\"{dash}\" stroke-linejoin=\"round\" points=\"{}\"/>\n",
            points.join(" ")
        )
    }
}

/// A panel's vertical axis.
struct Heights {
    range: Range<f64>,
    scale: Scale,
}

impl Heights {
    /// Unless asked, it is logarithmic where curves fall far towards a level, since their ends would be lost.
    fn of(panels: &[Panel], wanted: Option<Scale>) -> Result<Self> {
        let bands = panels.iter().flat_map(|panel| &panel.lines).flat_map(|(_, bands)| bands);
        let levels = panels.iter().filter_map(|panel| panel.level);
        let values = bands.flat_map(|band| [band.low, band.centre, band.high]).chain(levels.clone());
        let low = values.clone().fold(f64::MAX, f64::min);
        let high = values.fold(f64::MIN, f64::max);
        let range = axis(low, high, 0.05)?;
        let can_be_log = low > 1e-9;
        let falls_far = can_be_log && high > 3.0 * low && levels.clone().any(|level| level < high / 3.0);
        match wanted.unwrap_or(if falls_far { Scale::Log } else { Scale::Linear }) {
            Scale::Linear => Ok(Self { range, scale: Scale::Linear }),
            Scale::Log if can_be_log => Ok(Self { range: low / 1.15..high * 1.15, scale: Scale::Log }),
            Scale::Log => Err(Error::new("a logarithmic scale needs values above 0").in_flag("--scale")),
        }
    }

    /// How far up the axis a value is, from 0 to 1.
    fn share(&self, value: f64) -> f64 {
        let Range { start, end } = self.range;
        match self.scale {
            Scale::Linear => (value - start) / (end - start),
            Scale::Log => (value / start).ln() / (end / start).ln(),
        }
    }

    fn log_ticks(&self) -> Vec<f64> {
        let ticks = |digits: &[f64]| -> Vec<f64> {
            let round = (-9..15).flat_map(|power| digits.iter().map(move |digit| digit * 10f64.powi(power)));
            round.filter(|tick| self.range.contains(tick)).collect()
        };
        let choices = [&[1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.0, 8.0][..], &[1.0, 2.0, 5.0]];
        choices.into_iter().map(ticks).find(|ticks| ticks.len() <= 8).unwrap_or_else(|| ticks(&[1.0]))
    }
}

impl CurveChart {
    pub fn svg(&self) -> Result<String> {
        let (rows, columns) = grid(self.panels.len())?;
        let (width, height) = if self.panels.len() == 1 { LONE_PANEL } else { PANEL };
        let has_level = self.panels.iter().any(|panel| panel.level.is_some());
        let key_height = (self.keys.len() as u32 + u32::from(has_level)) * LINE_HEIGHT + 4;
        let grid_height = height * rows as u32;
        let mut strokes = Vec::new();
        let text = self.captions.svg((width * columns as u32, grid_height + key_height), |body| {
            let (upper, key) = body.split_vertically(grid_height);
            for (panel, area) in self.panels.iter().zip(upper.split_evenly((rows, columns))) {
                let scaled = if self.shares_scale { &self.panels[..] } else { std::slice::from_ref(panel) };
                let heights = Heights::of(scaled, self.scale)?;
                let range = heights.range.clone();
                strokes.extend(match heights.scale {
                    Scale::Linear => self.draw_panel(&area, panel, &heights, range)?,
                    Scale::Log => self.draw_panel(
                        &area,
                        panel,
                        &heights,
                        range.log_scale().with_key_points(heights.log_ticks()),
                    )?,
                });
            }
            strokes.extend(self.draw_key(&key, has_level)?);
            Ok(())
        })?;
        let strokes: String = strokes.iter().map(Stroke::svg).collect();
        Ok(text.replacen("</svg>", &(strokes + "</svg>"), 1))
    }

    /// Draws all but the lines, which it returns.
    fn draw_panel<Y>(&self, area: &Area<'_>, panel: &Panel, heights: &Heights, up: Y) -> Result<Vec<Stroke>>
    where
        Y: AsRangedCoord<Value = f64>,
        Y::CoordDescType: ValueFormatter<f64>,
    {
        let ends = panel.lines.iter().filter_map(|(_, bands)| bands.last());
        let end = axis(0.0, ends.fold(1.0, |end, band| band.at.max(end)), 0.01)?.end;
        let mut builder = ChartBuilder::on(area);
        let top = if panel.title.is_empty() { 10 } else { PANEL_TITLE_HEIGHT };
        builder.margin(10).margin_top(top).margin_right(28).x_label_area_size(48).y_label_area_size(68);
        let mut chart = builder.build_cartesian_2d(0.0..end, up).map_err(Error::new)?;
        let (across, down) = chart.plotting_area().get_pixel_range();
        let (width, height) = area.dim_in_pixel();
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0).bold_line_style(BLACK.mix(0.08)).x_labels(width as usize / 80).y_labels(8);
        mesh.x_label_formatter(&number).y_label_formatter(&number);
        mesh.label_style((FONT, TEXT_SIZE)).axis_desc_style((FONT, 19));
        mesh.x_desc(label(&self.captions.across, letters(width - 60, 19)));
        mesh.y_desc(label(&self.captions.up, letters(height - 40, 19))).draw().map_err(Error::new)?;
        if !panel.title.is_empty() {
            centred(area, &panel.title, (width as i32 / 2 + 25, 14), width - 60, (FONT, 19).into())?;
        }
        let place = |at: f64, value: f64| {
            let x = f64::from(across.start) + at / end * f64::from(across.end - 1 - across.start);
            (x, f64::from(down.end - 1) - heights.share(value) * f64::from(down.end - 1 - down.start))
        };
        let level = panel.level.map(|level| Stroke::of_level(vec![place(0.0, level), place(end, level)]));
        let mut strokes: Vec<Stroke> = level.into_iter().collect();
        for (key, bands) in &panel.lines {
            let edges =
                bands.iter().map(|it| (it.at, it.high)).chain(bands.iter().rev().map(|it| (it.at, it.low)));
            let fill = COLOURS[key % COLOURS.len()].mix(0.2).filled();
            chart.draw_series([Polygon::new(edges.collect::<Vec<_>>(), fill)]).map_err(Error::new)?;
            // Staggered, so that curves which coincide can still be told apart.
            let step = bands.len().div_ceil(MARKS).max(1);
            let marked = bands.iter().skip((step / 4 + key * step.div_ceil(4)) % step).step_by(step);
            let marks = marked.map(|it| EmptyElement::at((it.at, it.centre)) + marker(*key, (0, 0)));
            chart.draw_series(marks).map_err(Error::new)?;
            let points = bands.iter().map(|it| place(it.at, it.centre)).collect();
            strokes.extend((bands.len() > 1).then(|| Stroke::of_key(*key, points)));
        }
        Ok(strokes)
    }

    /// It goes under the panels, where it can hide no curve. Returns the samples of the lines.
    fn draw_key(&self, area: &Area<'_>, has_level: bool) -> Result<Vec<Stroke>> {
        let left = INDENT + SAMPLE_LENGTH + 8;
        let room = letters(area.dim_in_pixel().0 - left as u32, TEXT_SIZE);
        let top = area.get_base_pixel().1;
        let mut strokes = Vec::new();
        for (row, text) in self.keys.iter().chain(has_level.then_some(&self.level)).enumerate() {
            let y = row as i32 * LINE_HEIGHT as i32 + 10;
            area.draw(&Text::new(label(text, room), (left, y - 6), (FONT, TEXT_SIZE))).map_err(Error::new)?;
            let sample =
                [INDENT, INDENT + SAMPLE_LENGTH].map(|x| (f64::from(x), f64::from(top + y))).to_vec();
            if row < self.keys.len() {
                area.draw(&marker(row, (INDENT + SAMPLE_LENGTH / 2, y))).map_err(Error::new)?;
                strokes.push(Stroke::of_key(row, sample));
            } else {
                strokes.push(Stroke::of_level(sample));
            }
        }
        Ok(strokes)
    }
}
