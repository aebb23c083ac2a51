//! Runs a rule base. Its buffers are reused, so after the first rows nothing is allocated.

use std::borrow::Cow;
use std::sync::Arc;

use super::base::{Activation, Block, Output, RuleBase};
use super::dialect::Dialect;
use super::norm::{Hedge, SNorm, TNorm};
use super::rule::{Proposition, Rule, Step};

/// One conclusion of a rule that fired.
#[derive(Clone, Copy, Debug)]
struct Support {
    term: usize,
    degree: f64,
    implication: Option<TNorm>,
}

#[derive(Clone, Debug)]
pub struct Inference {
    base: Arc<RuleBase>,
    /// The inputs, and then the outputs.
    values: Vec<f64>,
    /// For each output, its last finite value.
    previous: Vec<Option<f64>>,
    supports: Vec<Vec<Support>>,
    fired: Vec<(usize, f64)>,
    stack: Vec<f64>,
    set: Vec<f64>,
    /// Whether a rule's degree was within the tolerance of 0, or came from a NaN, so that the dialect decided.
    has_borderline_rule: bool,
}

impl Activation {
    /// For those that can tell of each rule in its turn, given how many have fired before it.
    fn admits(self, degree: f64, fired: usize, dialect: Dialect) -> bool {
        let is_below = |a, b| dialect.is_below(a, b);
        match self {
            Self::Threshold { level, below, .. } if is_below(degree, level) => below,
            Self::Threshold { level, above, .. } if is_below(level, degree) => above,
            Self::Threshold { equal, .. } => equal,
            Self::First(most, least) | Self::Last(most, least) => fired < most && !is_below(degree, least),
            _ => true,
        }
    }
}

impl Inference {
    pub fn new(base: Arc<RuleBase>) -> Self {
        let values = vec![f64::NAN; base.variables().count()];
        let outputs = base.outputs.len();
        let previous = vec![None; outputs];
        let supports = vec![Vec::new(); outputs];
        Self {
            base,
            values,
            previous,
            supports,
            fired: Vec::new(),
            stack: Vec::new(),
            set: Vec::new(),
            has_borderline_rule: false,
        }
    }

    pub fn base(&self) -> &RuleBase {
        &self.base
    }

    /// The degree to which the rules that fired support a term of an output.
    pub fn support(&self, output: usize, term: usize) -> f64 {
        let or = self.base.outputs[output].aggregation.unwrap_or(SNorm::UnboundedSum);
        self.supports[output]
            .iter()
            .filter(|support| support.term == term)
            .fold(0.0, |sum, support| or.of(sum, support.degree, self.base.dialect))
    }

    /// Fills in an output's fuzzy set at its sampled places: the union of its clipped terms.
    pub fn gather(&self, index: usize, set: &mut Vec<f64>) {
        let output = &self.base.outputs[index];
        set.clear();
        set.resize(output.places.len(), 0.0);
        for support in &self.supports[index] {
            if let Some((or, implication)) = output.aggregation.zip(support.implication) {
                let afresh =
                    || output.variable.terms[support.term].sampled(&output.places, &self.values).into();
                let term = output.samples[support.term].as_deref().map_or_else(afresh, Cow::Borrowed);
                or.gather(implication, support.degree, &term, set, self.base.dialect);
            }
        }
    }

    /// Drops what the last run concluded, so that no rule has fired and each output has its default.
    pub fn reset_outputs(&mut self) {
        self.fired.clear();
        self.supports.iter_mut().for_each(Vec::clear);
        for (value, output) in self.values[self.base.inputs.len()..].iter_mut().zip(&self.base.outputs) {
            *value = output.default;
        }
    }

    /// The inputs as they were taken, and then the outputs.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The rules that fired, each by its place among [`RuleBase::rules`], with its degree.
    pub fn fired(&self) -> &[(usize, f64)] {
        &self.fired
    }

    /// The degree of a rule, or 0 if it did not fire.
    pub fn strength(&self, rule: usize) -> f64 {
        self.fired.iter().find(|(fired, _)| *fired == rule).map_or(0.0, |(_, degree)| *degree)
    }

    /// Whether any rule that fired spoke of this output.
    pub fn is_supported(&self, output: usize) -> bool {
        !self.supports[output].is_empty()
    }

    /// An output is as true of a term as the rules so far have made it.
    fn truth(&self, Proposition { variable, hedges, term }: &Proposition) -> f64 {
        let output = variable.checked_sub(self.base.inputs.len());
        let known =
            output.map_or_else(|| &self.base.inputs[*variable], |output| &self.base.outputs[output].variable);
        let plain = match (*term, output) {
            _ if !known.enabled => return 0.0,
            (None, _) => 1.0,
            (Some(term), None) => known.terms[term].membership(self.values[*variable], &self.values),
            (Some(term), Some(output)) => self.support(output, term),
        };
        Hedge::all(hedges, plain)
    }

    fn degree(&mut self, rule: &Rule) -> f64 {
        let dialect = self.base.dialect;
        let mut is_spoiled = false;
        for step in &rule.premise {
            let mut pop = || self.stack.pop().unwrap_or(f64::NAN);
            let truth = match step {
                Step::And(norm) => norm.of(pop(), pop(), dialect),
                Step::Or(norm) => norm.of(pop(), pop(), dialect),
                Step::Is(proposition) => self.truth(proposition),
            };
            is_spoiled |= truth.is_nan();
            self.stack.push(truth);
        }
        let degree = rule.weight * self.stack.pop().unwrap_or(f64::NAN);
        self.has_borderline_rule |= is_spoiled || degree != 0.0 && !Dialect::Six.is_below(0.0, degree);
        // The minimum of a number and a NaN is the number in fuzzylite 6, and NaN in NumPy.
        if is_spoiled && dialect == Dialect::Eight { f64::NAN } else { degree }
    }

    fn conclude(&mut self, block: &Block, rule: &Rule, mut degree: f64) {
        for conclusion in
            rule.conclusions.iter().filter(|conclusion| self.base.outputs[conclusion.output].variable.enabled)
        {
            // As in fuzzylite, a hedge also applies to the conclusions after its own.
            degree = Hedge::all(&conclusion.hedges, degree);
            if self.base.dialect == Dialect::Eight && (degree == 0.0 || degree.is_nan()) {
                continue;
            }
            self.supports[conclusion.output].push(Support {
                term: conclusion.term,
                degree,
                implication: block.implication,
            });
        }
    }

    fn activate(&mut self, block: &Block, first_rule: usize) {
        let activation = block.activation;
        let dialect = self.base.dialect;
        // In pyfuzzylite these fire a rule that does not hold at all, which `not` in its conclusion makes count.
        let fires_all = dialect == Dialect::Eight
            && matches!(activation, Activation::General | Activation::Threshold { .. });
        let first = self.fired.len();
        let count = block.rules.len();
        let compares =
            matches!(activation, Activation::Highest(_) | Activation::Lowest(_) | Activation::Proportional);
        for turn in 0..count {
            let index = if matches!(activation, Activation::Last(..)) { count - 1 - turn } else { turn };
            let rule = &block.rules[index];
            let degree = self.degree(rule);
            let counts =
                dialect.is_below(0.0, degree) || fires_all && degree == 0.0 && rule.has_negated_conclusion();
            if counts && activation.admits(degree, self.fired.len() - first, dialect) {
                self.fired.push((first_rule + index, degree));
                if !compares {
                    self.conclude(block, rule, degree);
                }
            }
        }
        match activation {
            Activation::Highest(most) | Activation::Lowest(most) => {
                let sign = if activation == Activation::Lowest(most) { 1.0 } else { -1.0 };
                self.fired[first..].sort_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)));
                self.fired.truncate(first + most);
            }
            Activation::Proportional => {
                let sum: f64 = self.fired[first..].iter().map(|(_, degree)| degree).sum();
                self.fired[first..].iter_mut().for_each(|(_, degree)| *degree /= sum);
            }
            _ => return,
        }
        (first..self.fired.len()).for_each(|index| {
            self.conclude(block, &block.rules[self.fired[index].0 - first_rule], self.fired[index].1)
        });
    }

    fn weigh(&self, index: usize, output: &Output) -> f64 {
        let supports = &self.supports[index];
        let valued = |(term, degree): (usize, f64)| {
            let term = &output.variable.terms[term];
            let value = match output.weighing.inverts(term) {
                true => term.place_of(degree, output.variable.range),
                false => term.membership(degree, &self.values),
            };
            (degree, value)
        };
        if self.base.dialect == Dialect::Six {
            return output.defuzzifier.of_values(supports.iter().map(|it| valued((it.term, it.degree))));
        }
        let terms = (0..output.variable.terms.len()).map(|term| (term, self.support(index, term)));
        output.defuzzifier.of_values(terms.filter(|(_, degree)| *degree != 0.0).map(valued))
    }

    /// `None` if the output is to fall back on its last value or its default.
    fn defuzzify(&mut self, index: usize, output: &Output) -> Option<f64> {
        if self.supports[index].is_empty() {
            return None;
        }
        let value = if output.defuzzifier.is_weighted() {
            self.weigh(index, output)
        } else {
            let mut set = std::mem::take(&mut self.set);
            self.gather(index, &mut set);
            self.set = set;
            output.defuzzifier.of_set(&output.places, &self.set, output.variable.range, self.base.dialect)
        };
        Some(value).filter(|value| !value.is_nan() || self.base.dialect == Dialect::Six)
    }

    /// Takes a value for each input, in order, and fires the rules. The outputs get no values.
    pub fn fire(&mut self, inputs: &[f64]) {
        let base = Arc::clone(&self.base);
        self.values
            .iter_mut()
            .zip(&base.inputs)
            .zip(inputs)
            .for_each(|((value, input), &given)| *value = input.admit(given));
        self.fired.clear();
        self.supports.iter_mut().for_each(Vec::clear);
        self.has_borderline_rule = false;
        let mut first_rule = 0;
        for block in &base.blocks {
            self.activate(block, first_rule);
            first_rule += block.rules.len();
        }
    }

    /// Takes a value for each input, in order.
    pub fn run(&mut self, inputs: &[f64]) {
        self.fire(inputs);
        let base = Arc::clone(&self.base);
        for (index, output) in base.outputs.iter().enumerate() {
            let fallback = self.previous[index].filter(|_| output.locks_previous).unwrap_or(output.default);
            let value = output.variable.admit(self.defuzzify(index, output).unwrap_or(fallback));
            self.values[base.inputs.len() + index] = value;
            self.previous[index] = Some(value).filter(|value| value.is_finite()).or(self.previous[index]);
        }
    }

    pub fn outputs(&self) -> &[f64] {
        &self.values[self.base.inputs.len()..]
    }

    pub fn has_borderline_rule(&self) -> bool {
        self.has_borderline_rule
    }
}
