//! Jaafar's action selection (2009, 3.4): α-level weights, and Hurwicz's criterion.

use crate::engine::TableRow;

/// The α-levels are this many equal steps up to a set's height, and the level 0.
const STEPS: u8 = 4;

/// How far along its range a sampled fuzzy set lies, from 0 to 1 (ω). An empty set has the weight 0.
pub fn weight(places: &[f64], set: &[f64], (low, high): (f64, f64)) -> f64 {
    let height = set.iter().copied().fold(0.0, f64::max);
    let (mut right, mut left) = (0.0, 0.0);
    for step in 0..=STEPS {
        let level = height * f64::from(step) / f64::from(STEPS);
        let cut = places.iter().zip(set).filter(|&(_, &degree)| degree > 0.0 && degree >= level);
        let mut cut = cut.map(|(&place, _)| place);
        let Some(first) = cut.next() else { return 0.0 };
        right += cut.next_back().unwrap_or(first) - low;
        left += first - high;
    }
    right / (right - left)
}

/// An option, as Hurwicz's criterion sees it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Standing {
    pub best: f64,
    pub worst: f64,
    pub score: f64,
}

impl Standing {
    pub const COLUMNS: [&str; 3] = ["best", "worst", "score"];

    pub fn of(weights: impl Iterator<Item = f64>, optimism: f32) -> Self {
        let ends = weights.map(|weight| (weight, weight)).reduce(|a, b| (a.0.max(b.0), a.1.min(b.1)));
        let (best, worst) = ends.unwrap_or_default();
        let optimism = f64::from(optimism);
        Self { best, worst, score: optimism * best + (1.0 - optimism) * worst }
    }

    /// The first option with the top score, unless none scores at all.
    pub fn winner(standings: &[Self]) -> Option<usize> {
        let scored = standings.iter().enumerate().filter(|(_, standing)| standing.score > 0.0);
        scored.rev().max_by(|a, b| a.1.score.total_cmp(&b.1.score)).map(|(index, _)| index)
    }

    pub fn row(&self, label: String, marked: bool) -> TableRow {
        TableRow { label, numbers: vec![self.best, self.worst, self.score], marked }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its five cuts end at 2.25 and start at 1.25 in sum, so ω is 2.25 / (2.25 + 5 - 1.25).
    #[test]
    fn the_weight_of_a_triangle_is_as_worked_by_hand_whatever_its_height() {
        let places: Vec<f64> = (0..=1000).map(|step| f64::from(step) / 1000.0).collect();
        for (height, wanted) in [(1.0, 0.375), (0.2, 0.375), (0.0, 0.0)] {
            let degree = |x: &f64| height * ((x - 0.2) / 0.1).min((0.6 - x) / 0.3).max(0.0);
            let set: Vec<f64> = places.iter().map(degree).collect();
            assert!((weight(&places, &set, (0.0, 1.0)) - wanted).abs() < 1e-3);
        }
    }
}
