//! The numbers by which worlds and minds are judged.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

/// A named measure. Its value is absent until there is something to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) plot: Plot,
    pub(crate) is_count: bool,
}

impl Metric {
    /// A measure that is drawn as a learning curve. For a name from a file, see [`intern`](crate::intern).
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about, plot: Plot::Alone, is_count: false }
    }

    /// The same with no curve, as suits a count.
    #[must_use]
    pub(crate) const fn unplotted(self) -> Self {
        Self { plot: Plot::No, ..self }
    }

    /// The same for a count of events since the run began. A frozen test then reports only its own.
    #[must_use]
    pub const fn counting(self) -> Self {
        Self { is_count: true, ..self }
    }

    pub(crate) const fn against(self, level: &'static str) -> Self {
        Self { plot: Plot::Against(level), ..self }
    }
}

/// What a mean is made of: the sum of its cases so far, and their number.
///
/// Two totals give the mean of just the cases between them. See [`Metrics::running_total`](crate::Metrics::running_total).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Total {
    pub(crate) sum: f64,
    pub(crate) count: f64,
}

impl Total {
    /// The total of `count` cases, or the two sides of any other ratio.
    pub const fn new(sum: f64, count: f64) -> Self {
        Self { sum, count }
    }

    /// Adds a case.
    pub fn note(&mut self, value: f64) {
        *self = self.plus(Self::new(value, 1.0));
    }

    pub(crate) fn plus(self, more: Self) -> Self {
        Self::new(self.sum + more.sum, self.count + more.count)
    }

    pub(crate) fn since(self, earlier: Self) -> Self {
        Self::new(self.sum - earlier.sum, self.count - earlier.count)
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self::new(self.sum * factor, self.count)
    }

    pub(crate) fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count).filter(|mean| mean.is_finite())
    }
}

/// Whether a metric makes a learning curve.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plot {
    No,
    Alone,
    /// With the named metric drawn in as the level to reach.
    Against(&'static str),
}

/// The last `N` counts, with their sum kept ready so that breakpoints can read it every tick.
#[derive(Clone, Debug, Default)]
pub struct Window<const N: usize> {
    counts: VecDeque<u32>,
    sum: u64,
    /// Of every count since it was made or restored.
    total: Total,
}

impl<const N: usize> Window<N> {
    pub fn push(&mut self, count: u32) {
        if self.counts.len() == N {
            self.sum -= u64::from(self.counts.pop_front().unwrap_or(0));
        }
        self.counts.push_back(count);
        self.sum += u64::from(count);
        self.total.note(count.into());
    }

    pub fn total(&self) -> Total {
        self.total
    }

    pub fn sum(&self) -> u64 {
        self.sum
    }

    pub fn mean(&self) -> Option<f64> {
        (!self.counts.is_empty()).then(|| self.sum as f64 / self.counts.len() as f64)
    }

    /// Oldest first.
    pub fn counts(&self) -> Vec<u32> {
        self.counts.iter().copied().collect()
    }
}

impl<const N: usize> From<Vec<u32>> for Window<N> {
    fn from(counts: Vec<u32>) -> Self {
        let mut window = Self::default();
        counts.into_iter().for_each(|count| window.push(count));
        window
    }
}
