//! A claim about a trial, and whether the measurements support it.

use serde::{Deserialize, Serialize};

use super::super::statistics::{mean, median, sorted};
use crate::engine::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all(serialize = "lowercase"))]
pub enum Kind {
    /// A published claim. It is a result either way, so it fails nothing.
    Paper,
    /// One of our own.
    Target,
    /// A figure that is given for comparison, with nothing expected of it.
    Report,
    /// A target's trial without the method that it credits. It holds if it misses the target.
    #[serde(skip_deserializing)]
    Control,
}

impl Kind {
    /// Whether `reproduce` fails if a row of this kind does not hold.
    pub fn must_hold(self) -> bool {
        matches!(self, Self::Target | Self::Control)
    }
}

/// A trial, and one of its metrics.
pub type Measure<'a> = (&'a str, &'a str);

/// Which seeds a trial is run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Seeds {
    Usual,
    /// As many again, which follow those.
    Next,
}

/// What was found of one measure.
pub struct Sample {
    /// A value for each seed.
    pub values: Vec<Option<f64>>,
    pub is_tuned: bool,
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Statistic {
    Median,
    Mean,
    /// The value that this share of the seeds reach or better.
    Share(f64),
}

#[derive(Clone, Copy, Debug, Deserialize)]
enum Bound {
    AtMost(f64),
    Below(f64),
    AtLeast(f64),
    Above(f64),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Claim<'a> {
    pub claim: String,
    kind: Kind,
    #[serde(default)]
    source: Option<String>,
    #[serde(borrow)]
    of: Measure<'a>,
    /// What to divide that by.
    #[serde(borrow, default)]
    over: Option<Measure<'a>>,
    by: Statistic,
    #[serde(default)]
    is: Option<Bound>,
    #[serde(borrow, default)]
    controls: Vec<Control<'a>>,
    /// Why a target needs no control: it credits no method.
    #[serde(default)]
    no_control: Option<String>,
}

/// What is measured in place of a claim's `of` or `over`, to see that it can fail.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Control<'a> {
    label: String,
    /// Whether it misses by giving no value, as when no walk arrives to have a length. Otherwise that is a fault.
    #[serde(default)]
    may_give_nothing: bool,
    #[serde(borrow, default)]
    of: Option<Measure<'a>>,
    #[serde(borrow, default)]
    over: Option<Measure<'a>>,
}

/// One row of the results: a claim, or one of its controls.
struct Row<'a> {
    text: String,
    may_give_nothing: bool,
    kind: Kind,
    of: (Measure<'a>, Seeds),
    over: Option<Measure<'a>>,
}

impl<'a> Row<'a> {
    fn reads(&self) -> impl Iterator<Item = (Measure<'a>, Seeds)> + use<'a> {
        [self.of].into_iter().chain(self.over.map(|over| (over, Seeds::Usual)))
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    pub experiment: String,
    pub claim: String,
    pub kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    pub expected: String,
    /// Absent if too many seeds gave no value.
    pub measured: Option<f64>,
    pub seeds: usize,
    /// For a report, whether there is a figure. For a control, whether it misses the target.
    pub holds: bool,
    /// Whether a mind in it has settings that were chosen for its world.
    pub tuned: bool,
}

impl Bound {
    fn wants_low(self) -> bool {
        matches!(self, Self::AtMost(_) | Self::Below(_))
    }

    fn holds(self, value: f64) -> bool {
        match self {
            Self::AtMost(bound) => value <= bound,
            Self::Below(bound) => value < bound,
            Self::AtLeast(bound) => value >= bound,
            Self::Above(bound) => value > bound,
        }
    }

    /// The values that miss it.
    fn opposite(self) -> Self {
        match self {
            Self::AtMost(bound) => Self::Above(bound),
            Self::Below(bound) => Self::AtLeast(bound),
            Self::AtLeast(bound) => Self::Below(bound),
            Self::Above(bound) => Self::AtMost(bound),
        }
    }

    fn show(self) -> String {
        match self {
            Self::AtMost(bound) => format!("≤ {bound}"),
            Self::Below(bound) => format!("< {bound}"),
            Self::AtLeast(bound) => format!("≥ {bound}"),
            Self::Above(bound) => format!("> {bound}"),
        }
    }
}

impl Statistic {
    /// A seed that gave no value counts as the worst possible, so that it can never help a claim.
    fn of(self, values: &[Option<f64>], wants_low: bool) -> Option<f64> {
        let worst = if wants_low { f64::INFINITY } else { f64::NEG_INFINITY };
        let values: Vec<f64> = values.iter().map(|value| value.unwrap_or(worst)).collect();
        let found = match self {
            Self::Median => median(&values),
            Self::Mean => mean(&values),
            Self::Share(share) => {
                // The small margin keeps 0.9 of 10 from rounding up to all ten.
                let needed = ((share * values.len() as f64 - 1e-9).ceil() as usize).max(1).min(values.len());
                sorted(&values)
                    .get(if wants_low { needed.checked_sub(1)? } else { values.len() - needed })
                    .copied()
            }
        };
        found.filter(|value| value.is_finite())
    }
}

impl<'a> Claim<'a> {
    pub fn check(&self) -> Result<()> {
        let sound = !matches!(self.by, Statistic::Share(share) if !(share > 0.0 && share <= 1.0));
        Error::unless(
            self.is.is_none() == (self.kind == Kind::Report),
            "every claim but a Report says what it `is`",
        )?;
        Error::unless(sound, "a Share is above 0 and at most 1, such as 0.9 for nine seeds of ten")?;
        Error::unless(self.controls.is_empty() || self.kind == Kind::Target, "only a Target has controls")?;
        Error::unless(
            self.controls.is_empty() || self.no_control.is_none(),
            "a Target has `controls` or says why it has `no_control`, not both",
        )?;
        let differs = |control: &Control<'_>| {
            control.of.is_some_and(|of| of != self.of) || control.over.is_some_and(|it| Some(it) != self.over)
        };
        Error::unless(self.controls.iter().all(differs), "a control needs an `of` or an `over` of its own")
    }

    /// Whether it is a target that neither has a control nor says why it needs none.
    #[cfg(test)]
    pub fn lacks_a_control(&self) -> bool {
        self.kind == Kind::Target && self.controls.is_empty() && self.no_control.is_none()
    }

    fn rows(&self) -> Vec<Row<'a>> {
        let own = Row {
            text: self.claim.clone(),
            may_give_nothing: false,
            kind: self.kind,
            of: (self.of, Seeds::Usual),
            over: self.over,
        };
        let control = |control: &Control<'a>| {
            let of = control.of.unwrap_or(self.of);
            let over = control.over.or(self.over);
            // A trial divided by itself would give exactly 1. On other seeds it shows what chance alone gives.
            let seeds = if Some(of) == over { Seeds::Next } else { Seeds::Usual };
            Row {
                text: format!("{}: {}", control.label, self.claim),
                kind: Kind::Control,
                of: (of, seeds),
                may_give_nothing: control.may_give_nothing,
                over,
            }
        };
        [own].into_iter().chain(self.controls.iter().map(control)).collect()
    }

    /// The number of rows that it gives: its own, and one for each control.
    pub fn row_count(&self) -> usize {
        1 + self.controls.len()
    }

    /// The trials and metrics that it and its controls are about.
    pub fn reads(&self) -> Vec<(Measure<'a>, Seeds)> {
        self.rows().iter().flat_map(Row::reads).collect()
    }

    /// A verdict on the claim, and one on each control. There is none where a trial was not run.
    pub fn judge(&self, experiment: &str, sample: impl Fn(Measure<'a>, Seeds) -> Sample) -> Vec<Verdict> {
        let verdict = |row: Row<'a>| {
            let samples: Vec<Sample> = row.reads().map(|(measure, seeds)| sample(measure, seeds)).collect();
            let seeds = samples.iter().map(|it| it.values.len()).min().filter(|&seeds| seeds > 0)?;
            let measured = self.measure(&samples);
            let is_met = measured.is_some_and(|value| self.is.is_none_or(|bound| bound.holds(value)));
            let is_control = row.kind == Kind::Control;
            let is_measured = measured.is_some_and(f64::is_finite);
            let expected = self.is.map(|bound| if is_control { bound.opposite() } else { bound });
            Some(Verdict {
                experiment: experiment.to_owned(),
                claim: row.text,
                kind: row.kind,
                source: self.source.clone().filter(|_| !is_control),
                expected: expected.map(Bound::show).unwrap_or_default(),
                measured: measured.filter(|value| value.is_finite()),
                seeds,
                holds: (is_measured || row.may_give_nothing) && is_met != is_control,
                tuned: samples.iter().any(|it| it.is_tuned),
            })
        };
        self.rows().into_iter().filter_map(verdict).collect()
    }

    /// The statistic of the first sample, divided by that of the second if there is one.
    fn measure(&self, samples: &[Sample]) -> Option<f64> {
        let wants_low = self.is.is_some_and(Bound::wants_low);
        let divisor = samples.get(1).map_or(Some(1.0), |sample| self.by.of(&sample.values, !wants_low))?;
        Some(self.by.of(&samples.first()?.values, wants_low)? / divisor)
    }
}
