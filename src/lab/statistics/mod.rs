//! Summaries of a sample of runs.

mod paired;

pub use paired::{Difference, Method, holm, seeds_needed};
use serde::Serialize;

const RESAMPLES: usize = 2000;

/// What stands for a sample of runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Centre {
    #[default]
    Mean,
    /// The interquartile mean: that of the middle half (Agarwal and others 2021).
    Iqm,
}

impl Centre {
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Iqm => "interquartile mean",
        }
    }

    /// How many of so many values it leaves out at each end.
    pub fn trimmed(self, count: usize) -> usize {
        match self {
            Self::Mean => 0,
            Self::Iqm => count / 4,
        }
    }

    pub fn of(self, values: &[f64]) -> Option<f64> {
        match self.trimmed(values.len()) {
            0 => mean(values),
            trimmed => mean(&sorted(values)[trimmed..values.len() - trimmed]),
        }
    }
}

pub fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

pub fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

pub fn median(values: &[f64]) -> Option<f64> {
    let values = sorted(values);
    Some(values.get(values.len().checked_sub(1)? / 2)?.midpoint(values[values.len() / 2]))
}

/// The 95% percentile bootstrap interval of a centre (Efron 1979). One value gives none.
///
/// The resampling is seeded, so that a report always prints the same.
pub fn interval(values: &[f64], centre: Centre) -> Option<(f64, f64)> {
    if values.len() < 2 {
        return None;
    }
    let mut random = fastrand::Rng::with_seed(0);
    let mut resample = values.to_vec();
    let resampled = |_| {
        resample.fill_with(|| values[random.u32(..values.len() as u32) as usize]);
        centre.of(&resample)
    };
    let means = sorted(&(0..RESAMPLES).map(resampled).collect::<Option<Vec<_>>>()?);
    Some((means[RESAMPLES / 40], means[RESAMPLES - 1 - RESAMPLES / 40]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_is_the_middle_or_between_the_two() {
        assert_eq!(
            [&[][..], &[5.0, 1.0, 2.0], &[9.0, 1.0, 2.0, 4.0]].map(median),
            [None, Some(2.0), Some(3.0)]
        );
    }

    #[test]
    fn the_interval_agrees_with_the_normal_one_on_a_large_sample() {
        // 0 to 99 have a mean of 49.5 and a standard deviation of 28.87, so 1.96 standard errors are 5.66.
        let (low, high) = interval(&(0..100).map(f64::from).collect::<Vec<_>>(), Centre::Mean).unwrap();
        assert!((low - 43.84).abs() < 0.4 && (high - 55.16).abs() < 0.4, "{low} to {high}");
        assert_eq!(interval(&[3.0], Centre::Mean), None);
    }

    #[test]
    fn the_interquartile_mean_and_its_interval_ignore_a_wild_run() {
        let values = [900.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 9.0, 8.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0];
        assert_eq!(Centre::Iqm.of(&values), Some(8.5));
        assert!(interval(&values, Centre::Iqm).unwrap().1 < 15.0);
        assert!(interval(&values, Centre::Mean).unwrap().1 > 100.0);
    }
}
