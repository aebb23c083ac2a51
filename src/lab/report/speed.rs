//! Measures of how fast a run learned, for minds that all end at the same level.
//!
//! Each is worked out from the unsmoothed curve of one run, over the span that every run of the report covers, and
//! is then a metric like any other.

use super::super::sweep::{Measured, TEST_PREFIX};
use super::Report;
use super::curves::{Reader, Sampling, common, span};
use crate::engine::{Error, Result, Stretches, TimeCourse, counted};

/// With fewer, holding a level takes much of the span.
const FEWEST_STRETCHES: usize = 10;

pub const AREA_PREFIX: &str = "area.";
const REACHED_PREFIX: &str = "reached.";
const PREFIXES: [&str; 5] = [TEST_PREFIX, AREA_PREFIX, REACHED_PREFIX, "episodes_to.", "ticks_to."];

/// The metric that a measure of speed or a test's result is made from. Any other name is its own.
pub fn base_metric(name: &str) -> &str {
    PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Level {
    AtMost(f64),
    AtLeast(f64),
}

impl Level {
    fn is_met_by(self, value: f64) -> bool {
        // The mean of a stretch comes from a difference of sums, which may be off in the last digits.
        let slack = |level: f64| level.abs() * 1e-9;
        match self {
            Self::AtMost(level) => value <= level + slack(level),
            Self::AtLeast(level) => value >= level - slack(level),
        }
    }
}

/// A level, and for how many stretches in a row a run must keep to it. One may be luck.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reach {
    pub level: Level,
    pub hold: usize,
}

/// The start, the end and the mean of each stretch that has one.
fn means(course: &TimeCourse, stretches: Stretches) -> Vec<(f64, f64, f64)> {
    let first = course.span().map_or(f64::INFINITY, |(first, _)| first as f64);
    let covered = stretches.bounds().filter(|&(_, end)| end > first);
    covered.filter_map(|(start, end)| Some((start, end, course.mean(start, end)?))).collect()
}

/// The area under the curve, over its span. A stretch with no case takes the next value, since that is the episode
/// under way; at the end it takes the last.
fn area(course: &TimeCourse, stretches: Stretches) -> Option<f64> {
    let means = means(course, stretches);
    let &(.., last) = means.last()?;
    let mut covered = stretches.from as f64;
    let mut area = 0.0;
    for (end, mean) in means.iter().map(|&(_, end, mean)| (end, mean)).chain([(stretches.to as f64, last)]) {
        area += mean * (end - covered);
        covered = end;
    }
    Some(area / (stretches.to - stretches.from) as f64)
}

/// The time from the start to the end of the first stretch from which the level is held.
fn time_to(course: &TimeCourse, stretches: Stretches, reach: Reach) -> Option<f64> {
    let means = means(course, stretches);
    let held = means
        .windows(reach.hold.max(1))
        .find(|run| run.iter().all(|&(.., mean)| reach.level.is_met_by(mean)))?;
    Some(held[0].1 - stretches.from as f64)
}

impl Report {
    fn shared_stretches(&self, reader: &Reader) -> Result<Stretches> {
        self.metric(&reader.metric)?;
        let runs = self.runs().filter(|run| run.find(&reader.metric).is_some());
        let has_curve = runs.clone().flat_map(|run| &run.curve).any(|sample| {
            sample.metrics.contains_key(&reader.metric) || sample.totals.contains_key(&reader.metric)
        });
        Error::unless(has_curve, format_args!("`{}` has no curve", reader.metric))?;
        let spans = runs.filter_map(|run| span(run, reader.unit));
        let longest = spans.clone().map(|(_, to)| to).max().unwrap_or(0);
        let unit = reader.unit.name();
        let (from, to) =
            common(spans).ok_or_else(|| Error::new(format!("the runs cover no {unit} in common")))?;
        if to < longest {
            log::warn!(
                "some runs went on to {longest} {unit}, but speed is measured up to {to}, which all of them reached"
            );
        }
        if reader.may_lag {
            let about = &self.metric(&reader.metric)?.about;
            log::warn!(
                "old runs kept only the metric as it stood, so the speed of every run is measured on that: {about}"
            );
        }
        Ok(Stretches { from, to, width: reader.width, smoothing: None })
    }

    fn add_measures<const N: usize>(
        &mut self,
        reader: &Reader,
        measure: impl Fn(&TimeCourse) -> [Measured; N],
    ) {
        let runs = self.groups.iter_mut().flat_map(|group| group.runs.values_mut());
        for run in runs.filter(|run| run.find(&reader.metric).is_some()) {
            let course = reader.course(run);
            run.metrics.extend(measure(&course));
        }
    }

    /// Gives each run the mean height of its curve, and returns the name of that.
    pub fn add_area(&mut self, metric: &str, sampling: Sampling) -> Result<String> {
        let reader = self.reader(metric, sampling)?;
        let stretches = self.shared_stretches(&reader)?;
        let name = format!("{AREA_PREFIX}{metric}");
        let Stretches { from, to, .. } = stretches;
        let about = format!("mean height of the curve from {from} to {to} {}", reader.unit.name());
        self.add_measures(&reader, |course| [Measured::new(&name, area(course, stretches), &about)]);
        Ok(name)
    }

    /// Gives each run its time to reach a level, and returns the name of that. A run that never does counts as the
    /// whole span, so that the mean is the restricted mean of Irwin (1949).
    pub fn add_time_to(&mut self, metric: &str, sampling: Sampling, reach: Reach) -> Result<String> {
        let reader = self.reader(metric, sampling)?;
        let stretches = self.shared_stretches(&reader)?;
        let unit = reader.unit.name();
        let count = stretches.bounds().count();
        let stretches_in_all =
            format!("the span that the runs share has only {count} of {} {unit}", reader.width);
        Error::unless(
            reach.hold <= count,
            format_args!("the level must be held for {} stretches, but {stretches_in_all}", reach.hold),
        )
        .map_err(|error| error.in_flag("--hold"))?;
        if count < FEWEST_STRETCHES {
            log::warn!("times to the level are coarse, for lack of stretches: {stretches_in_all}");
        }
        let name = format!("{unit}_to.{metric}");
        let flag = format!("{REACHED_PREFIX}{metric}");
        let level = match reach.level {
            Level::AtMost(level) => format!("at most {level}"),
            Level::AtLeast(level) => format!("at least {level}"),
        };
        let whole = stretches.to - stretches.from;
        let hold = if reach.hold == 1 { counted(1, "stretch") } else { format!("{} stretches", reach.hold) };
        let about = format!(
            "{unit} until it is {level} for {hold} of {} {unit}; a run that never is counts as {whole}",
            reader.width
        );
        self.add_measures(&reader, |course| {
            let time = time_to(course, stretches, reach);
            [
                Measured::new(&name, Some(time.unwrap_or(whole as f64)), &about),
                Measured::new(
                    &flag,
                    Some(time.is_some().into()),
                    format!("1 if it came to be {level}, 0 if it never did"),
                ),
            ]
        });
        if self.runs().filter_map(|run| run.metric(&name)).all(|time| time <= reader.width as f64) {
            log::warn!(
                "`{metric}` is {level} from the start in every run; --metric names another to measure"
            );
        }
        self.censored.insert(name.clone(), flag);
        Ok(name)
    }
}
