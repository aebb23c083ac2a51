//! How the values of a numeric sense are spread, for the minds that must cut them into classes.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Error, Result};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Scale {
    /// Any number in the range is as likely as another.
    #[default]
    Even,
    /// Whole numbers from 0, each of which is a case of its own.
    Whole,
    /// Measurements. The range is that of a sample, so a reading may lie outside it.
    Ranked(Cuts),
}

/// Thresholds that cut a sample into bins of about as many values each, in rising order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<f32>", into = "Vec<f32>")]
pub struct Cuts(Arc<[f32]>);

/// The number with the fewest digits that is about halfway between two others: above `low`, and at most `high`.
fn between(low: f32, high: f32) -> f32 {
    let middle = f64::from(low).midpoint(high.into());
    let gap = f64::from(high) - f64::from(low);
    let coarsest = libm::exp10(libm::log10(gap).ceil());
    let rounded =
        [1.0, 0.1, 0.01].map(|share| share * coarsest).into_iter().map(|step| (middle / step).round() * step);
    let mut near = rounded.filter(|cut| (cut - middle).abs() <= gap / 4.0).map(|cut| cut as f32 + 0.0);
    near.find(|&cut| low < cut && cut <= high).unwrap_or(high)
}

impl Cuts {
    pub const MOST: usize = 250;

    pub fn of(mut sample: Vec<f32>) -> Self {
        sample.sort_unstable_by(f32::total_cmp);
        let mut gaps: Vec<usize> = (1..sample.len()).filter(|&at| sample[at - 1] < sample[at]).collect();
        if gaps.len() > Self::MOST {
            gaps.dedup_by_key(|at| *at * Self::MOST / sample.len());
        }
        Self(gaps.into_iter().map(|at| between(sample[at - 1], sample[at])).collect())
    }

    pub fn bins(&self) -> usize {
        self.0.len() + 1
    }

    /// Counted from 0. A value that equals a threshold is in the bin above it.
    #[inline]
    pub fn bin(&self, value: f32) -> usize {
        self.0.partition_point(|&cut| cut <= value)
    }

    /// Where a bin starts. The first starts at minus infinity, and the one past the last at infinity.
    pub fn start(&self, bin: usize) -> f32 {
        bin.checked_sub(1).map_or(f32::NEG_INFINITY, |cut| self.0.get(cut).copied().unwrap_or(f32::INFINITY))
    }
}

impl From<Cuts> for Vec<f32> {
    fn from(cuts: Cuts) -> Self {
        cuts.0.to_vec()
    }
}

impl TryFrom<Vec<f32>> for Cuts {
    type Error = Error;

    fn try_from(cuts: Vec<f32>) -> Result<Self> {
        let is_sound = cuts.len() <= Self::MOST && cuts.is_sorted_by(|a, b| a < b);
        Error::unless(is_sound, "expected up to 250 thresholds, in rising order").map(|()| Self(cuts.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_are_short_numbers_between_the_values() {
        assert_eq!(*Cuts::of(vec![3.0, 1.9, 1.9, 3.1, 1200.0]).0, [2.4, 3.05, 600.0]);
    }

    #[test]
    fn a_skewed_sample_fills_its_bins_evenly() {
        let sample: Vec<f32> = (0..5000).map(|step| libm::expf(step as f32 / 100.0)).collect();
        let cuts = Cuts::of(sample.clone());
        let sizes = sample.chunk_by(|a, b| cuts.bin(*a) == cuts.bin(*b)).map(<[_]>::len);
        assert!(cuts.bins() <= Cuts::MOST + 1 && sizes.max() <= Some(20));
    }
}
