//! The two sets of conventions that fuzzylite's versions have. `docs/reference/fuzzy.md` lists where they differ.

use std::fmt::{self, Display};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// fuzzylite 6
    Six,
    /// pyfuzzylite 8
    Eight,
}

impl Dialect {
    pub fn number(self) -> u8 {
        match self {
            Self::Six => 6,
            Self::Eight => 8,
        }
    }

    #[must_use]
    pub fn other(self) -> Self {
        match self {
            Self::Six => Self::Eight,
            Self::Eight => Self::Six,
        }
    }

    /// The samples of an output whose file does not say.
    pub fn resolution(self) -> usize {
        match self {
            Self::Six => 100,
            Self::Eight => 1000,
        }
    }

    /// Numbers that are closer than this are equal. The least number above 0 makes a comparison exact.
    #[inline]
    fn tolerance(self) -> f64 {
        match self {
            Self::Six => 1e-6,
            Self::Eight => f64::from_bits(1),
        }
    }

    /// Whether `a` is less than `b`, and does not count as equal to it.
    #[inline]
    pub fn is_below(self, a: f64, b: f64) -> bool {
        b - a >= self.tolerance()
    }

    #[inline]
    pub fn is_equal(self, a: f64, b: f64) -> bool {
        a == b || (a - b).abs() < self.tolerance()
    }
}

impl Display for Dialect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Six => "fuzzylite 6",
            Self::Eight => "pyfuzzylite 8",
        })
    }
}
