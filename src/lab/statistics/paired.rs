//! Whether two sets of runs on the same seeds differ. Every test is two-sided.

use serde::Serialize;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, Normal, StudentsT};

use super::{Centre, mean, sorted};

/// The chance of a false finding that is accepted.
const ALPHA: f64 = 0.05;
/// The chance of finding a true difference that [`seeds_needed`] aims for.
const POWER: f64 = 0.8;
/// A spread that is a smaller share of the values than this is only rounding.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Student's (1908), on the differences.
    PairedT,
    /// Yuen's (1974), for trimmed means, in the paired form of Wilcox (2012).
    Yuen,
    /// For differences with no spread, where t is not defined.
    Sign,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::PairedT => "paired t-test",
            Self::Yuen => "Yuen's paired test",
            Self::Sign => "sign test",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Difference {
    /// The first sample's centre less the second's.
    pub size: f64,
    /// At 95%. There is none where only the runs that were trimmed have any spread.
    pub interval: Option<(f64, f64)>,
    /// Whether the two are the same in every pair, but for rounding.
    pub is_nil: bool,
    /// Cohen's (1988) d for pairs: the mean of the differences over their standard deviation.
    pub effect_size: Option<f64>,
    pub p: f64,
    pub method: Method,
}

fn differences(first: &[f64], second: &[f64]) -> Vec<f64> {
    first.iter().zip(second).map(|(first, second)| first - second).collect()
}

/// The sum of the squared distances from the mean.
fn squares(values: &[f64]) -> Option<f64> {
    let mean = mean(values)?;
    Some(values.iter().map(|value| (value - mean).powi(2)).sum())
}

/// The values, with so many at each end moved in to the nearest of the rest.
fn winsorised(values: &[f64], trimmed: usize) -> Vec<f64> {
    let order = sorted(values);
    values.iter().map(|value| value.max(order[trimmed]).min(order[order.len() - 1 - trimmed])).collect()
}

fn sign_test(differences: &[f64], tie: f64) -> Option<f64> {
    let above = differences.iter().filter(|&&difference| difference > tie).count() as u64;
    let below = differences.iter().filter(|&&difference| difference < -tie).count() as u64;
    Some((2.0 * Binomial::new(0.5, above + below).ok()?.cdf(above.min(below))).min(1.0))
}

impl Difference {
    /// The samples must be in step. Fewer than two pairs give nothing, and so do values too large to square.
    pub fn between(first: &[f64], second: &[f64], centre: Centre) -> Option<Self> {
        let pairs = first.len();
        if pairs < 2 {
            return None;
        }
        let rounding =
            ROUNDING * first.iter().chain(second).fold(0.0, |largest, value| value.abs().max(largest));
        let size = centre.of(first)? - centre.of(second)?;
        let size = if size.abs() <= rounding { 0.0 } else { size };
        let raw = differences(first, second);
        let is_nil = raw.iter().all(|difference| difference.abs() <= rounding);
        let deviation = (squares(&raw)? / (pairs - 1) as f64).sqrt();
        let effect_size = Some(mean(&raw)? / deviation).filter(|_| deviation > rounding);
        // With nothing trimmed, Yuen's test is Student's.
        let trimmed = centre.trimmed(pairs);
        let kept = (pairs - 2 * trimmed) as f64;
        let spread = squares(&differences(&winsorised(first, trimmed), &winsorised(second, trimmed)))?;
        let standard_error = (spread / (kept * (kept - 1.0))).sqrt();
        if !(size.is_finite() && standard_error.is_finite()) {
            return None;
        } else if standard_error <= rounding {
            let p = sign_test(&raw, rounding)?;
            let interval = effect_size.is_none().then_some((size, size));
            return Some(Self { size, interval, is_nil, effect_size, p, method: Method::Sign });
        }
        let t = StudentsT::new(0.0, 1.0, kept - 1.0).ok()?;
        let margin = standard_error * t.inverse_cdf(1.0 - ALPHA / 2.0);
        Some(Self {
            size,
            interval: Some((size - margin, size + margin)),
            is_nil,
            effect_size,
            p: 2.0 * t.sf(size.abs() / standard_error),
            method: if trimmed == 0 { Method::PairedT } else { Method::Yuen },
        })
    }

    pub fn is_significant(corrected_p: f64) -> bool {
        corrected_p < ALPHA
    }
}

/// Holm's (1979) correction of each p-value for their number.
pub fn holm(ps: &[f64]) -> Vec<f64> {
    let mut order: Vec<usize> = (0..ps.len()).collect();
    order.sort_by(|&a, &b| ps[a].total_cmp(&ps[b]));
    let mut corrected = vec![1.0; ps.len()];
    let mut floor = 0.0;
    for (rank, index) in order.into_iter().enumerate() {
        floor = (ps[index] * (ps.len() - rank) as f64).clamp(floor, 1.0);
        corrected[index] = floor;
    }
    corrected
}

/// About how many pairs would show an effect of this size, as one of so many comparisons (Guenther 1981).
pub fn seeds_needed(effect_size: f64, comparisons: usize) -> f64 {
    let normal = Normal::standard();
    let critical = normal.inverse_cdf(1.0 - ALPHA / 2.0 / comparisons.max(1) as f64);
    (((critical + normal.inverse_cdf(POWER)) / effect_size).powi(2) + critical.powi(2) / 2.0).ceil()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Cushny and Peebles's hours of extra sleep under two drugs, as Student (1908) gives them.
    const FIRST: [f64; 10] = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
    const SECOND: [f64; 10] = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];

    fn assert_near(found: Difference, wanted: [f64; 4]) {
        let (low, high) = found.interval.unwrap();
        let numbers = [found.size, low, high, found.p];
        assert!(numbers.iter().zip(wanted).all(|(found, wanted)| (found - wanted).abs() < 1e-7), "{found:?}");
    }

    #[test]
    fn the_t_test_agrees_with_scipy() {
        let found = Difference::between(&FIRST, &SECOND, Centre::Mean).unwrap();
        assert_near(found, [1.58000000, 0.70011424, 2.45988576, 0.00283289]);
        assert!((found.effect_size.unwrap() - 1.2845576).abs() < 1e-6);
    }

    /// From Wilcox's formula with its covariance term, with SciPy's `winsorize`, `trim_mean` and `t`.
    #[test]
    fn the_trimmed_test_agrees_with_the_formula() {
        assert_near(
            Difference::between(&FIRST, &SECOND, Centre::Iqm).unwrap(),
            [1.66666667, 0.09629572, 3.23703761, 0.04136830],
        );
    }

    #[test]
    fn differences_with_no_spread_get_the_sign_test() {
        let shifted = FIRST.map(|value| value + 0.1);
        let found = Difference::between(&shifted, &FIRST, Centre::Mean).unwrap();
        assert_near(found, [0.1, 0.1, 0.1, 2.0 / 1024.0]);
        assert_eq!((found.method, found.effect_size), (Method::Sign, None));
        assert_eq!(Difference::between(&FIRST, &FIRST, Centre::Mean).unwrap().p, 1.0);
        assert_eq!(Difference::between(&[1.0], &[2.0], Centre::Mean), None);
    }

    #[test]
    fn holm_multiplies_by_rank_and_keeps_the_order() {
        assert_eq!(holm(&[0.04, 0.01, 0.03, 0.5]), [0.09, 0.04, 0.09, 0.5]);
        assert_eq!(holm(&[0.7, 0.8]), [1.0, 1.0]);
    }

    /// The exact numbers, from the noncentral t distribution, are 199, 34 and 15.
    #[test]
    fn the_seeds_needed_are_those_of_the_power_tables() {
        assert_eq!([0.2, 0.5, 0.8].map(|effect| seeds_needed(effect, 1)), [199.0, 34.0, 15.0]);
    }
}
