//! The operators on degrees of truth: ways to say "and" and "or", and hedges.

use super::dialect::Dialect;
use crate::engine::params::words;

words! {
    /// For conjunction and implication.
    pub enum TNorm {
        Minimum = "Minimum",
        AlgebraicProduct = "AlgebraicProduct",
        BoundedDifference = "BoundedDifference",
        DrasticProduct = "DrasticProduct",
        EinsteinProduct = "EinsteinProduct",
        HamacherProduct = "HamacherProduct",
        NilpotentMinimum = "NilpotentMinimum",
    }
}

words! {
    /// For disjunction and aggregation.
    pub enum SNorm {
        Maximum = "Maximum",
        AlgebraicSum = "AlgebraicSum",
        BoundedSum = "BoundedSum",
        DrasticSum = "DrasticSum",
        EinsteinSum = "EinsteinSum",
        HamacherSum = "HamacherSum",
        NilpotentMaximum = "NilpotentMaximum",
        NormalizedSum = "NormalizedSum",
        UnboundedSum = "UnboundedSum",
    }
}

words! {
    pub enum Hedge {
        Not = "not",
        Very = "very",
        Somewhat = "somewhat",
        Extremely = "extremely",
        Seldom = "seldom",
    }
}

impl TNorm {
    /// Whether it has no jump, so that a tolerance cannot change its result.
    pub fn is_continuous(self) -> bool {
        !matches!(self, Self::DrasticProduct | Self::NilpotentMinimum)
    }

    #[inline(always)]
    pub fn of(self, a: f64, b: f64, dialect: Dialect) -> f64 {
        match self {
            Self::Minimum => a.min(b),
            Self::AlgebraicProduct => a * b,
            Self::BoundedDifference => (a + b - 1.0).max(0.0),
            Self::DrasticProduct if dialect.is_equal(a.max(b), 1.0) => a.min(b),
            Self::EinsteinProduct => a * b / (2.0 - (a + b - a * b)),
            Self::HamacherProduct if !dialect.is_equal(a + b, 0.0) => a * b / (a + b - a * b),
            Self::NilpotentMinimum if dialect.is_below(1.0, a + b) => a.min(b),
            Self::DrasticProduct | Self::HamacherProduct | Self::NilpotentMinimum => 0.0,
        }
    }
}

impl SNorm {
    pub fn is_continuous(self) -> bool {
        !matches!(self, Self::DrasticSum | Self::NilpotentMaximum)
    }

    #[inline(always)]
    pub fn of(self, a: f64, b: f64, dialect: Dialect) -> f64 {
        match self {
            Self::Maximum => a.max(b),
            Self::AlgebraicSum => a + b - a * b,
            Self::BoundedSum => (a + b).min(1.0),
            Self::DrasticSum if dialect.is_equal(a.min(b), 0.0) => a.max(b),
            Self::EinsteinSum => (a + b) / (1.0 + a * b),
            Self::HamacherSum if !dialect.is_equal(a * b, 1.0) => (a + b - 2.0 * a * b) / (1.0 - a * b),
            Self::NilpotentMaximum if dialect.is_below(a + b, 1.0) => a.max(b),
            Self::DrasticSum | Self::HamacherSum | Self::NilpotentMaximum => 1.0,
            Self::NormalizedSum => (a + b) / (a + b).max(1.0),
            Self::UnboundedSum => a + b,
        }
    }

    /// Adds to a sampled fuzzy set another, cut down to `degree`.
    pub fn gather(self, implication: TNorm, degree: f64, term: &[f64], set: &mut [f64], dialect: Dialect) {
        #[inline(always)]
        fn each(or: SNorm, and: TNorm, degree: f64, term: &[f64], set: &mut [f64], dialect: Dialect) {
            // With `for_each`, the copies below may share one loop that branches on the norms.
            for (held, &member) in set.iter_mut().zip(term) {
                *held = or.of(*held, and.of(member, degree, dialect), dialect);
            }
        }
        // The usual pairs each get a loop of their own, with no branch in it.
        let least = TNorm::Minimum;
        let product = TNorm::AlgebraicProduct;
        match (self, implication) {
            (Self::Maximum, TNorm::Minimum) => each(Self::Maximum, least, degree, term, set, dialect),
            (Self::Maximum, TNorm::AlgebraicProduct) => {
                each(Self::Maximum, product, degree, term, set, dialect)
            }
            (Self::AlgebraicSum, TNorm::Minimum) => {
                each(Self::AlgebraicSum, least, degree, term, set, dialect)
            }
            (Self::AlgebraicSum, TNorm::AlgebraicProduct) => {
                each(Self::AlgebraicSum, product, degree, term, set, dialect)
            }
            _ => each(self, implication, degree, term, set, dialect),
        }
    }
}

impl Hedge {
    fn of(self, degree: f64) -> f64 {
        let is_low = degree <= 0.5;
        let rest = 1.0 - degree;
        match self {
            Self::Not => rest,
            Self::Very => degree * degree,
            Self::Somewhat => degree.sqrt(),
            Self::Extremely if is_low => 2.0 * degree * degree,
            Self::Extremely => 1.0 - 2.0 * rest * rest,
            Self::Seldom if is_low => (0.5 * degree).sqrt(),
            Self::Seldom => 1.0 - (0.5 * rest).sqrt(),
        }
    }

    /// The hedge that is nearest to the term applies first.
    #[inline]
    pub fn all(hedges: &[Self], degree: f64) -> f64 {
        hedges.iter().rfold(degree, |degree, hedge| hedge.of(degree))
    }
}
