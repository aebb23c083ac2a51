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
    /// A trial, and one of its metrics.
    #[serde(borrow)]
    of: (&'a str, &'a str),
    /// What to divide that by.
    #[serde(borrow, default)]
    over: Option<(&'a str, &'a str)>,
    by: Statistic,
    #[serde(default)]
    is: Option<Bound>,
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
    /// For a report, whether there is a figure.
    pub holds: bool,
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
        Error::unless(sound, "a Share is above 0 and at most 1, such as 0.9 for nine seeds of ten")
    }

    /// The trials and metrics that it is about.
    pub fn reads(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        [self.of].into_iter().chain(self.over)
    }

    /// `values` gives a trial's metric on each seed. There is no verdict if a trial was not run.
    pub fn judge(
        &self,
        experiment: &str,
        values: impl Fn(&'a str, &str) -> Vec<Option<f64>>,
    ) -> Option<Verdict> {
        let samples: Vec<_> = self.reads().map(|(trial, metric)| values(trial, metric)).collect();
        let seeds = samples.iter().map(Vec::len).min().filter(|&seeds| seeds > 0)?;
        let wants_low = self.is.is_some_and(Bound::wants_low);
        let divisor = samples.get(1).map_or(Some(1.0), |sample| self.by.of(sample, !wants_low));
        let measured = self
            .by
            .of(&samples[0], wants_low)
            .zip(divisor)
            .map(|(a, b)| a / b)
            .filter(|ratio| ratio.is_finite());
        Some(Verdict {
            experiment: experiment.to_owned(),
            claim: self.claim.clone(),
            kind: self.kind,
            source: self.source.clone(),
            expected: self.is.map(Bound::show).unwrap_or_default(),
            measured,
            seeds,
            holds: measured.is_some_and(|value| self.is.is_none_or(|bound| bound.holds(value))),
        })
    }
}
