//! Watches a run in one dialect for the first row on which the other would give another number.

use std::sync::Arc;

use super::base::{Activation, Output, RuleBase};
use super::defuzzifier::Defuzzifier;
use super::inference::Inference;
use super::rule::Step;

/// Outputs are the same if they differ by less than this, or by less than this share of their size.
const SAME: f64 = 1e-5;

#[derive(Clone, Debug)]
pub struct Difference {
    pub inputs: Vec<f64>,
    pub output: usize,
    pub ours: f64,
    pub theirs: f64,
}

pub struct Comparison {
    other: Inference,
    /// Whether only a borderline rule can part the dialects, so that no other row need be run twice.
    is_plain: bool,
    pub difference: Option<Difference>,
}

fn is_plain_output(ours: &Output, theirs: &Output) -> bool {
    let terms = &ours.variable.terms;
    let is_plain = match ours.defuzzifier {
        Defuzzifier::Centroid => {
            ours.samples == theirs.samples && ours.aggregation.is_some_and(|norm| norm.is_continuous())
        }
        weighted if weighted.is_weighted() => {
            ours.aggregation.is_none() && terms.iter().all(|it| it.is_crisp())
        }
        _ => false,
    };
    is_plain && !ours.locks_previous
}

fn is_plain(ours: &RuleBase, theirs: &RuleBase) -> bool {
    let is_continuous = |step: &Step| match step {
        Step::And(norm) => norm.is_continuous(),
        Step::Or(norm) => norm.is_continuous(),
        Step::Is(_) => true,
    };
    let blocks_are_plain = ours.blocks.iter().all(|block| {
        block.activation == Activation::General && block.implication.is_none_or(|norm| norm.is_continuous())
    });
    let rules_are_plain =
        ours.rules().all(|rule| !rule.has_negated_conclusion() && rule.premise.iter().all(is_continuous));
    let has_formula =
        ours.variables().flat_map(|it| &it.terms).any(|term| !term.is_set() && !term.is_crisp());
    let outputs_are_plain = ours.outputs.iter().zip(&theirs.outputs).all(|(a, b)| is_plain_output(a, b));
    // A warning may be of two terms with one name, of which each dialect takes another.
    blocks_are_plain && rules_are_plain && outputs_are_plain && !has_formula && ours.warnings.is_empty()
}

impl Comparison {
    /// The two are one file, read in each dialect.
    pub fn new(ours: &RuleBase, theirs: RuleBase) -> Self {
        Self { is_plain: is_plain(ours, &theirs), other: Inference::new(Arc::new(theirs)), difference: None }
    }

    /// `ours` has just run on these inputs.
    pub fn watch(&mut self, inputs: &[f64], ours: &Inference) {
        let is_safe =
            self.is_plain && !ours.has_borderline_rule() && !ours.outputs().iter().any(|it| it.is_nan());
        if is_safe || self.difference.is_some() {
            return;
        }
        self.other.run(inputs);
        let agree =
            |a: f64, b: f64| a == b || a.is_nan() && b.is_nan() || (a - b).abs() < SAME * a.abs().max(1.0);
        let mut pairs = ours.outputs().iter().zip(self.other.outputs()).enumerate();
        self.difference = pairs
            .find(|(_, (a, b))| !agree(**a, **b))
            .map(|(output, (&ours, &theirs))| Difference { inputs: inputs.to_vec(), output, ours, theirs });
    }
}
