//! Fuzzy rule bases: Mamdani, Takagi-Sugeno and Tsukamoto inference. Where fuzzylite (Rada-Vilela 2018) has a
//! convention of its own we keep it, so that results agree; [`Dialect`] says which version's.

mod base;
pub mod comparison;
pub mod coverage;
mod defuzzifier;
mod dialect;
mod formula;
mod inference;
mod languages;
pub mod mind;
mod norm;
pub mod plan;
pub mod rows;
mod rule;
mod rule_text;
mod selection;
mod sets;
pub mod steering;
pub mod surface;
mod term;
#[cfg(test)]
mod tests;
mod text;
mod tokens;

pub use base::RuleBase;
pub use dialect::Dialect;
pub use inference::Inference;
pub use languages::Language;
pub use text::Text;
