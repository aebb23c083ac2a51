//! Reads a rule: `if A is very high and (B is low or C is any) then D is low and E is high with 0.5`.

use super::norm::{Hedge, SNorm, TNorm};

#[derive(Clone, Debug)]
pub struct Proposition {
    /// A position among the inputs and then the outputs.
    pub variable: usize,
    pub hedges: Vec<Hedge>,
    /// Absent for `any`.
    pub term: Option<usize>,
}

/// A step of a premise, in postfix order.
#[derive(Clone, Debug)]
pub enum Step {
    Is(Proposition),
    And(TNorm),
    Or(SNorm),
}

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub output: usize,
    pub hedges: Vec<Hedge>,
    pub term: usize,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub text: String,
    pub premise: Vec<Step>,
    pub conclusions: Vec<Conclusion>,
    pub weight: f64,
}

impl Rule {
    pub fn has_negated_conclusion(&self) -> bool {
        self.conclusions.iter().any(|conclusion| conclusion.hedges.contains(&Hedge::Not))
    }

    /// The variables that its premise tests.
    pub fn variables(&self) -> impl Iterator<Item = usize> {
        self.premise.iter().filter_map(|step| if let Step::Is(it) = step { Some(it.variable) } else { None })
    }
}

/// The operators that a rule's block has.
#[derive(Clone, Copy, Default)]
pub struct Operators {
    pub and: Option<TNorm>,
    pub or: Option<SNorm>,
    pub implication: Option<TNorm>,
}
