//! A rule base, checked and ready: nothing in it can fail at inference.

use super::defuzzifier::{Defuzzifier, Weighing};
use super::dialect::Dialect;
use super::norm::{SNorm, TNorm};
use super::rule::Rule;
use super::term::Term;
use crate::engine::{Error, Result, Seat, figure};

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub enabled: bool,
    pub range: (f64, f64),
    /// Whether its value is kept within the range.
    pub locks_range: bool,
    pub terms: Vec<Term>,
}

#[derive(Clone, Debug)]
pub struct Output {
    pub variable: Variable,
    pub aggregation: Option<SNorm>,
    pub defuzzifier: Defuzzifier,
    pub weighing: Weighing,
    /// Its value when no rule fires.
    pub default: f64,
    /// Whether it keeps its last value instead, once it has had one.
    pub locks_previous: bool,
    /// Where its set is sampled. There are no places if it weighs values.
    pub places: Vec<f64>,
    /// Each term at those places, unless it changes with the variables.
    pub samples: Vec<Option<Vec<f64>>>,
}

/// Which of a block's rules fire, among those that hold to some degree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Activation {
    General,
    /// An α-level: those whose degree lies on an accepted side of a threshold, or on it.
    Threshold {
        level: f64,
        below: bool,
        equal: bool,
        above: bool,
    },
    /// The first few of at least some degree.
    First(usize, f64),
    Last(usize, f64),
    Highest(usize),
    Lowest(usize),
    /// All, with their degrees scaled to add up to 1.
    Proportional,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub activation: Activation,
    /// Rules that conclude only crisp terms need none.
    pub implication: Option<TNorm>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Debug)]
pub struct RuleBase {
    pub dialect: Dialect,
    pub inputs: Vec<Variable>,
    pub outputs: Vec<Output>,
    /// Those that are enabled. A rule may test an output, so their order matters.
    pub blocks: Vec<Block>,
    /// What in its file is likely to be a mistake.
    pub warnings: Vec<Error>,
}

/// A name as fuzzylite keeps it, and so as its tables have it: letters, digits, `_` and `.`.
pub fn plain_name(name: &str) -> String {
    name.chars().filter(|&letter| letter.is_alphanumeric() || "_.".contains(letter)).collect()
}

impl Variable {
    /// An absent sense is read as the top of the range: what cannot be sensed is far away.
    pub fn sensed(&self, seat: &Seat, sense: usize) -> f64 {
        seat.senses.readings.get(sense).and_then(|reading| reading.ordinal()).map_or(self.range.1, f64::from)
    }

    #[inline]
    pub fn admit(&self, value: f64) -> f64 {
        if self.locks_range { value.clamp(self.range.0, self.range.1) } else { value }
    }

    pub fn is_bounded(&self) -> bool {
        (self.range.1 - self.range.0).is_finite()
    }

    /// The value that lies this share of the way along its range.
    pub fn along(&self, share: f64) -> f64 {
        self.range.0 + share * (self.range.1 - self.range.0)
    }

    /// Of two with the same name, the dialect picks one.
    pub fn term(&self, name: &str, dialect: Dialect) -> Result<usize> {
        let names = || self.terms.iter().map(|term| term.name.as_str());
        let found = match dialect {
            Dialect::Six => names().position(|known| known == name),
            Dialect::Eight => names().rposition(|known| known == name),
        };
        found.ok_or_else(|| Error::unknown(&format!("term of {}", self.name), name, names()))
    }
}

/// A name will also do as a FIS file spells it, with spaces or hyphens, or in another case as FCL allows.
fn position<'a>(what: &str, name: &str, all: impl Iterator<Item = &'a Variable> + Clone) -> Result<usize> {
    let names = || all.clone().map(|variable| variable.name.as_str());
    let found = names()
        .position(|known| known == name)
        .or_else(|| names().position(|known| known.eq_ignore_ascii_case(&plain_name(name))));
    found.ok_or_else(|| Error::unknown(what, name, names()))
}

impl RuleBase {
    pub fn input(&self, name: &str) -> Result<usize> {
        position("input", name, self.inputs.iter())
    }

    pub fn output(&self, name: &str) -> Result<usize> {
        position("output", name, self.outputs.iter().map(|output| &output.variable))
    }

    /// A value for each input, as it is typed: `gap=12 speed=30`.
    pub fn spell(&self, values: &[f64]) -> String {
        let pairs =
            self.inputs.iter().zip(values).map(|(input, &value)| format!("{}={}", input.name, figure(value)));
        pairs.collect::<Vec<_>>().join(" ")
    }

    pub fn rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.blocks.iter().flat_map(|block| &block.rules)
    }

    /// The inputs, and then the outputs.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> + Clone {
        self.inputs.iter().chain(self.outputs.iter().map(|output| &output.variable))
    }
}
