//! What the three methods have in common: a rule as people read it, and the choice that scores pick.

use crate::engine::{Choice, Role, Test};

/// A rule of any method, for people to read.
#[derive(Clone, Debug)]
pub struct Told {
    pub id: u64,
    pub choice: Choice,
    /// In plain words. There are none in the rule that applies when no other does.
    pub conditions: Vec<String>,
    /// Each with the position of its sense.
    pub tests: Vec<(usize, Test)>,
    pub examples: u32,
    pub backing: Backing,
}

#[derive(Clone, Copy, Debug)]
pub enum Backing {
    /// The share of its examples on which the mentor did as it says.
    Agreement(f32),
    /// The same, where the examples are those of all the ways together.
    Shared(f32),
    Correction,
    /// A person picked it from those that fit a correction.
    Pick,
    Strength(f32),
}

pub fn in_words(tests: &[(usize, Test)], role: &Role) -> Vec<String> {
    tests.iter().map(|(sense, test)| test.plainly(&role.senses[*sense])).collect()
}

/// The first choice with the top score.
pub fn best(scores: &[f32]) -> Choice {
    Choice::new(
        scores.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(index, _)| index),
    )
}
