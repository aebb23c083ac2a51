//! The numbers by which worlds and minds are judged.

use std::collections::VecDeque;

/// A named measure. Its value is absent until there is something to measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metric {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    pub(crate) plot: Plot,
}

impl Metric {
    /// A measure that is drawn as a learning curve. For a name from a file, see [`intern`](crate::intern).
    pub const fn new(name: &'static str, about: &'static str) -> Self {
        Self { name, about, plot: Plot::Alone }
    }

    /// The same with no curve, as suits a count.
    #[must_use]
    pub const fn unplotted(self) -> Self {
        Self { plot: Plot::No, ..self }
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
}

impl<const N: usize> Window<N> {
    pub fn push(&mut self, count: u32) {
        if self.counts.len() == N {
            self.sum -= u64::from(self.counts.pop_front().unwrap_or(0));
        }
        self.counts.push_back(count);
        self.sum += u64::from(count);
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
