//! Fuzzy rule bases: Mamdani and Takagi-Sugeno inference, on files in fuzzylite's language, FLL
//! (Rada-Vilela 2018). Where that tool has a convention of its own we keep it, so that results agree.

mod base;
mod defuzzifier;
mod fll;
mod inference;
pub mod mind;
mod norm;
pub mod plan;
pub mod rows;
mod rule;
mod rule_text;
mod selection;
mod sets;
pub mod steering;
mod term;
#[cfg(test)]
mod tests;
mod text;

pub use base::RuleBase;
pub use inference::Inference;
pub use text::Text;

/// Numbers that are closer than this are equal, as in fuzzylite.
const TOLERANCE: f64 = 1e-6;

/// Whether `a` is less than `b` by the tolerance or more.
#[inline]
fn is_below(a: f64, b: f64) -> bool {
    b - a >= TOLERANCE
}
