//! Learning classifier systems, after GEMEAU (Buche 2012): one cycle with exchangeable parts.
//!
//! [`system`] is that cycle. ZCS (Wilson 1994), XCS (Wilson 1995, as Butz and Wilson 2002 describe
//! it), their forms with memory, and Q-learning are settings of its parameters, kept as mind files.
//! [`acs2`] learns in another way, and shares only the scores, the mentor model and the wording.

pub mod acs2;
mod bands;
mod cells;
mod condition;
mod encoding;
mod index;
mod input;
mod memo;
mod mentor;
mod population;
mod rule;
mod scores;
mod slots;
pub mod system;
#[cfg(test)]
mod tests;
mod wording;

use crate::engine::Metric;

const RULES: Metric = Metric::new("rules", "distinct rules in the population");
