//! Learning curves as an SVG figure that survives printing in grey.

use plotters::coord::ranged1d::{AsRangedCoord, ValueFormatter};
use plotters::prelude::*;

use super::super::figures::{Area, COLOURS, FONT, marker, number, svg};
use super::Figure;
use crate::engine::{Error, Result, printable};

const WIDTH: u32 = 720;
const CHART_HEIGHT: u32 = 420;
const KEY_HEIGHT: u32 = 22;

impl Figure {
    pub fn svg(&self, title: &str) -> Result<String> {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let values = || {
            points()
                .flat_map(|point| [point.low, point.high])
                .chain(self.level.iter().map(|(_, level)| *level))
        };
        let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
        if !(low.abs() < 1e15 && high.abs() < 1e15) {
            return Err(Error::new("the values are too large to draw"));
        }
        let keys = self.series.len() as u32 + u32::from(self.level.is_some()) + 1;
        svg((WIDTH, CHART_HEIGHT + keys * KEY_HEIGHT + 6), |root| {
            let (chart, legend) = root.split_vertically(CHART_HEIGHT);
            if self.level.is_some() && low > 0.0 && high > 3.0 * low {
                let range = low / 1.15..high * 1.15;
                let round = (-9..15).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power)));
                let ticks = round.filter(|tick| range.contains(tick)).collect();
                self.draw_chart(&chart, title, range.log_scale().with_key_points(ticks))?;
            } else {
                let margin = if high > low { (high - low) * 0.05 } else { 1.0 };
                self.draw_chart(&chart, title, low - margin..high + margin)?;
            }
            self.draw_legend(&legend).map_err(Error::new)
        })
    }

    fn draw_chart<Y>(&self, area: &Area<'_>, title: &str, heights: Y) -> Result<()>
    where
        Y: AsRangedCoord<Value = f64>,
        Y::CoordDescType: ValueFormatter<f64>,
    {
        let end = self
            .series
            .iter()
            .filter_map(|series| series.points.last())
            .fold(1.0, |end, point| point.at.max(end));
        let mut builder = ChartBuilder::on(area);
        builder
            .caption(printable(title), (FONT, 21))
            .margin(10)
            .margin_right(32)
            .x_label_area_size(48)
            .y_label_area_size(68);
        let mut chart = builder.build_cartesian_2d(0.0..end, heights).map_err(Error::new)?;
        let mut mesh = chart.configure_mesh();
        mesh.max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .x_labels(8)
            .y_labels(8)
            .label_style((FONT, 17));
        mesh.x_label_formatter(&number).y_label_formatter(&number).axis_desc_style((FONT, 19));
        mesh.x_desc(self.axis.name())
            .y_desc(printable(&self.metric.replace('_', " ")))
            .draw()
            .map_err(Error::new)?;
        if let Some((_, level)) = self.level {
            chart
                .draw_series(DashedLineSeries::new([(0.0, level), (end, level)], 6, 4, BLACK.into()))
                .map_err(Error::new)?;
        }
        for (index, (series, colour)) in self.series.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let points = || series.points.iter();
            let outline: Vec<_> =
                points().map(|p| (p.at, p.high)).chain(points().rev().map(|p| (p.at, p.low))).collect();
            chart.draw_series([Polygon::new(outline, colour.mix(0.2).filled())]).map_err(Error::new)?;
            chart
                .draw_series(LineSeries::new(points().map(|p| (p.at, p.mean)), colour.stroke_width(2)))
                .map_err(Error::new)?;
            // Staggered, so that curves which coincide can still be told apart.
            let marked = points().skip(4 + index * 4 % 15).step_by(15);
            chart
                .draw_series(marked.map(|p| EmptyElement::at((p.at, p.mean)) + marker(index, (0, 0))))
                .map_err(Error::new)?;
        }
        Ok(())
    }

    /// It goes under the chart, where it can hide no curve.
    fn draw_legend(&self, area: &Area<'_>) -> Result<(), DrawingAreaErrorKind<std::io::Error>> {
        let mut rows = (0..).map(|row| row * KEY_HEIGHT as i32 + 10);
        let words =
            |text: &str, x: i32, y: i32| area.draw(&Text::new(printable(text), (x, y - 6), (FONT, 17)));
        for ((index, series), y) in self.series.iter().enumerate().zip(&mut rows) {
            area.draw(&PathElement::new(
                [(78, y), (110, y)],
                COLOURS[index % COLOURS.len()].stroke_width(2),
            ))?;
            area.draw(&marker(index, (94, y)))?;
            words(&format!("{} (n = {})", series.label, series.runs), 118, y)?;
        }
        for ((name, level), y) in self.level.iter().zip(&mut rows) {
            [78, 90, 102]
                .into_iter()
                .try_for_each(|x| area.draw(&PathElement::new([(x, y), (x + 8, y)], BLACK)))?;
            words(&format!("{name} ({})", crate::engine::figure(*level)), 118, y)?;
        }
        rows.take(1)
            .try_for_each(|y| words("Lines are means over seeds; bands are 95% bootstrap intervals.", 78, y))
    }
}
