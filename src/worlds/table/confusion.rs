//! A confusion matrix, and the measures that follow from it.

use serde::{Deserialize, Serialize};

/// Row `i` and column `j` count the examples of class `i` that were taken for class `j`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Confusion(pub Vec<Vec<u32>>);

fn sum(counts: &[u32]) -> f64 {
    counts.iter().copied().map(f64::from).sum()
}

impl Confusion {
    pub fn new(classes: usize) -> Self {
        Self(vec![vec![0; classes]; classes])
    }

    pub fn note(&mut self, class: usize, answer: usize) {
        self.0[class][answer] = self.0[class][answer].saturating_add(1);
    }

    pub fn total(&self) -> f64 {
        self.0.iter().map(|row| sum(row)).sum()
    }

    pub fn accuracy(&self) -> Option<f64> {
        let right: f64 = self.0.iter().enumerate().map(|(class, row)| f64::from(row[class])).sum();
        (self.total() > 0.0).then(|| right / self.total())
    }

    /// The share of a class's examples that were recognised.
    pub fn recall(&self, class: usize) -> Option<f64> {
        let row = &self.0[class];
        (sum(row) > 0.0).then(|| f64::from(row[class]) / sum(row))
    }

    /// The mean recall of the classes that have examples.
    pub fn balanced_accuracy(&self) -> Option<f64> {
        let recalls: Vec<f64> = (0..self.0.len()).filter_map(|class| self.recall(class)).collect();
        (!recalls.is_empty()).then(|| recalls.iter().sum::<f64>() / recalls.len() as f64)
    }

    /// The accuracy of always answering the commonest class.
    pub fn baseline(&self) -> Option<f64> {
        (self.total() > 0.0).then(|| self.0.iter().map(|row| sum(row)).fold(0.0, f64::max) / self.total())
    }

    pub fn has_size(&self, classes: usize) -> bool {
        self.0.len() == classes && self.0.iter().all(|row| row.len() == classes)
    }
}
