//! Learning curves, with a confidence band, for each group of a report.

use serde::Serialize;

use super::super::recorder::{Unit, spacing};
use super::super::statistics::{Centre, interval, mean};
use super::super::sweep::{Measured, RunResult};
use super::{Group, Report};
use crate::engine::{Error, Result, Stretches, TimeCourse};

/// Unless asked otherwise, a curve has at most this many stretches.
const USUAL_STRETCHES: u64 = 100;

/// How curves are cut into stretches. What is left out is chosen to suit the runs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    pub unit: Option<Unit>,
    pub stretch: Option<u64>,
    pub smoothing: Option<u64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Figure {
    pub metric: String,
    pub axis: Unit,
    /// The level to reach, by name, if it is the same for every run.
    pub level: Option<(String, f64)>,
    pub series: Vec<Series>,
    /// The groups that have runs, and yet no curve.
    pub left_out: Vec<String>,
    /// The width of the stretch that each point is the mean of. Without it, a point is the metric as it stood.
    pub stretch: Option<u64>,
    pub smoothing: Option<u64>,
    /// What the bands are the intervals of.
    pub centre: Centre,
    /// What the points are, in sentences.
    pub method: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct Series {
    pub label: String,
    pub values: serde_json::Map<String, serde_json::Value>,
    pub runs: usize,
    pub points: Vec<Point>,
    /// Its position in the report.
    #[serde(skip)]
    pub group: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Point {
    pub at: f64,
    pub mean: f64,
    pub iqm: f64,
    pub low: f64,
    pub high: f64,
    /// The runs that have a value here.
    pub runs: usize,
}

impl Point {
    pub fn centre(&self, centre: Centre) -> f64 {
        match centre {
            Centre::Mean => self.mean,
            Centre::Iqm => self.iqm,
        }
    }
}

/// How one metric is read from every run of a report, so that they can be compared.
pub(super) struct Reader {
    pub metric: String,
    pub unit: Unit,
    pub width: u64,
    /// Whether every run has running totals of it.
    pub has_totals: bool,
    /// Whether some run has none because it is too old.
    pub may_lag: bool,
}

fn has_totals(run: &RunResult, metric: &str) -> bool {
    run.curve.iter().any(|sample| sample.totals.contains_key(metric))
}

/// What all of some spans cover. A mean over only the runs that went on longest would be biased.
pub(super) fn common(spans: impl Iterator<Item = (u64, u64)>) -> Option<(u64, u64)> {
    spans.reduce(|one, other| (one.0.max(other.0), one.1.min(other.1))).filter(|(from, to)| from < to)
}

pub(super) fn span(run: &RunResult, unit: Unit) -> Option<(u64, u64)> {
    Some((unit.of(run.curve.first()?), unit.of(run.curve.last()?)))
}

/// Of the samples that were taken in one episode, the first is nearest to where it began.
fn firsts<T>(samples: impl Iterator<Item = (f64, T)>) -> Vec<(f64, T)> {
    let mut samples: Vec<_> = samples.collect();
    samples.dedup_by_key(|sample| sample.0);
    samples
}

impl Reader {
    pub fn course(&self, run: &RunResult) -> TimeCourse {
        let samples = run.curve.iter().map(|sample| (self.unit.of(sample) as f64, sample));
        match self.has_totals {
            true => TimeCourse::of_totals(firsts(
                samples.filter_map(|(at, it)| Some((at, *it.totals.get(&self.metric)?))),
            )),
            false => TimeCourse::Readings(firsts(
                samples.filter_map(|(at, it)| Some((at, *it.metrics.get(&self.metric)?))),
            )),
        }
    }
}

impl Report {
    /// The first metric that makes a curve, and that every run has if there is one such.
    pub fn usual_metric(&self) -> Option<&Measured> {
        let plotted: Vec<&Measured> = self.metrics().into_iter().filter(|metric| metric.plotted).collect();
        let shared = plotted.iter().find(|metric| self.runs().all(|run| run.find(&metric.name).is_some()));
        shared.or(plotted.first()).copied()
    }

    pub(super) fn reader(&self, metric: &str, sampling: Sampling) -> Result<Reader> {
        let unit = sampling.unit.unwrap_or(self.unit);
        let runs = || self.runs().filter(|run| run.find(metric).is_some());
        let length = |(from, to): (u64, u64)| to.saturating_sub(from);
        let spacing = spacing(runs().filter_map(|run| span(run, unit)).map(length).max().unwrap_or(0));
        let shared = |group: &Group| common(group.runs.values().filter_map(|run| span(run, unit)));
        let longest = self.groups.iter().filter_map(shared).map(length).max().unwrap_or(0);
        // Runs of a few long episodes have few samples, and more stretches than that would be made up.
        let most = runs().map(|run| run.curve.len() as u64).max().unwrap_or(0).clamp(1, USUAL_STRETCHES);
        let mut round = (0..19).flat_map(|power| [1, 2, 4, 5].map(|digit| digit * 10_u64.pow(power)));
        let usual = round.find(|width| width.is_multiple_of(spacing) && longest.div_ceil(*width) <= most);
        let width = sampling.stretch.or(usual).unwrap_or(spacing);
        if !width.is_multiple_of(spacing) {
            let cause = format!(
                "runs this long are sampled every {spacing} {}; give a multiple of that",
                unit.name()
            );
            return Err(Error::new(cause).in_flag("--stretch"));
        }
        let has_totals = runs().all(|run| has_totals(run, metric));
        // Version 0.1 took its first sample after the start, and kept no totals.
        let is_old =
            |run: &RunResult| run.curve.first().is_some_and(|it| it.totals.is_empty() && it.tick > 0);
        Ok(Reader {
            metric: metric.to_owned(),
            unit,
            width,
            has_totals,
            may_lag: !has_totals && runs().any(is_old),
        })
    }

    fn series(&self, number: usize, reader: &Reader, smoothing: Option<u64>) -> Series {
        let group = &self.groups[number];
        let courses = group.runs.values().map(|run| reader.course(run));
        let courses: Vec<TimeCourse> = courses.filter(|course| course.span().is_some()).collect();
        let spans = group.runs.values().filter_map(|run| span(run, reader.unit));
        let spans = spans.chain(courses.iter().filter_map(TimeCourse::span));
        let lines: Vec<Vec<(f64, Option<f64>)>> = match common(spans) {
            None => Vec::new(),
            Some((from, to)) => courses
                .iter()
                .map(|course| course.points(Stretches { from, to, width: reader.width, smoothing }))
                .collect(),
        };
        let point = |(index, &(at, _)): (usize, &(f64, _))| {
            let values: Vec<f64> = lines.iter().filter_map(|line| line[index].1).collect();
            let centre = self.centre.of(&values)?;
            let (low, high) = interval(&values, self.centre).unwrap_or((centre, centre));
            Some(Point {
                at,
                mean: mean(&values)?,
                iqm: Centre::Iqm.of(&values)?,
                low,
                high,
                runs: values.len(),
            })
        };
        let points = lines.first().into_iter().flatten().enumerate().filter_map(point).collect();
        Series {
            label: self.label(group),
            values: self.settings(group),
            runs: courses.len(),
            points,
            group: number,
        }
    }

    fn method(
        &self,
        metric: &Measured,
        reader: &Reader,
        smoothing: Option<u64>,
        series: &[Series],
    ) -> String {
        let unit = reader.unit.name();
        let mut method = match reader.has_totals {
            true if smoothing.is_some() => String::new(),
            true => {
                format!("Each point is the mean of a stretch of {} {unit}, with no smoothing. ", reader.width)
            }
            false => format!("Each point is the metric as it stood: {}. ", metric.about),
        };
        if let Some(window) = smoothing {
            method += &format!("The curves are smoothed by a centred moving mean of {window} {unit}. ");
        }
        if reader.may_lag {
            method += "Old runs kept no more than that, and a trailing mean lags behind what happened. ";
        }
        if series.iter().any(|series| series.points.iter().any(|point| point.runs < series.runs)) {
            method += "A run with nothing to measure in a stretch is left out of that point. ";
        }
        method.trim_end().to_owned()
    }

    /// `None` if no group has a curve of the metric.
    pub fn figure(&self, metric: &str, sampling: Sampling) -> Result<Option<Figure>> {
        let metric = self.metric(metric)?;
        let reader = self.reader(&metric.name, sampling)?;
        let smoothing = sampling.smoothing;
        if smoothing.is_some_and(|window| window <= reader.width) && reader.has_totals {
            let cause = format!(
                "each point is the mean of {} {} already; give more",
                reader.width,
                reader.unit.name()
            );
            return Err(Error::new(cause).in_flag("--smooth"));
        }
        let all = (0..self.groups.len()).map(|group| self.series(group, &reader, smoothing));
        let (series, empty): (Vec<Series>, Vec<Series>) = all.partition(|series| !series.points.is_empty());
        let left_out = empty.into_iter().filter(|series| !self.groups[series.group].runs.is_empty());
        Ok((!series.is_empty()).then(|| Figure {
            metric: metric.name.clone(),
            axis: reader.unit,
            level: metric.against.clone().and_then(|name| self.constant(&name).map(|level| (name, level))),
            left_out: left_out.map(|series| series.label).collect(),
            stretch: reader.has_totals.then_some(reader.width),
            smoothing,
            centre: self.centre,
            method: self.method(metric, &reader, smoothing, &series),
            series,
        }))
    }
}
