//! Linear least squares by its normal equations, kept up one example at a time.

use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::strategy::TERMS;

/// A problem with fewer terms leaves the last ones at 0.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fit {
    products: [[f64; TERMS]; TERMS],
    targets: [f64; TERMS],
    pub examples: u32,
}

impl Fit {
    /// What came before counts for the share `kept`.
    pub fn add(&mut self, terms: [f32; TERMS], target: f32, kept: f64) {
        for ((products, sum), own) in
            self.products.iter_mut().zip(&mut self.targets).zip(terms.map(f64::from))
        {
            products
                .iter_mut()
                .zip(terms)
                .for_each(|(product, other)| *product = kept * *product + own * f64::from(other));
            *sum = kept * *sum + own * f64::from(target);
        }
        self.examples = self.examples.saturating_add(1);
    }

    /// The weights, each held toward a prior as by one example of size `hold`. That keeps the matrix positive
    /// definite, so it has a Cholesky factor.
    pub fn solve(&self, prior: [f32; TERMS], hold: f64) -> [f32; TERMS] {
        let products = SMatrix::from(self.products) + SMatrix::<f64, TERMS, TERMS>::identity() * hold;
        let targets = SVector::from(self.targets) + SVector::from(prior.map(f64::from)) * hold;
        let Some(factor) = products.cholesky() else { return prior };
        let weights = <[f64; TERMS]>::from(factor.solve(&targets)).map(|weight| weight as f32);
        if weights.iter().all(|weight| weight.abs() <= 1000.0) { weights } else { prior }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_the_line_of_best_fit_and_keeps_the_prior_where_it_has_no_evidence() {
        let mut fit = Fit::default();
        [(0.0, 1.0), (1.0, 2.0), (2.0, 4.0)]
            .into_iter()
            .for_each(|(x, y)| fit.add([1.0, x, 0.0, 0.0, 0.0], y, 1.0));
        let found = fit.solve([0.0, 0.0, 7.0, 0.0, 0.0], 1e-9);
        assert!(
            found.iter().zip([5.0 / 6.0, 1.5, 7.0, 0.0, 0.0]).all(|(a, b)| (a - b).abs() < 1e-5),
            "{found:?}"
        );
    }
}
