//! Which weights bear on each action.
//!
//! Actions that are alike share one set of weights over their own senses. Besides, each action has weights of
//! its own over the other senses, and a constant.

use std::ops::Range;

use super::coding::Coding;
use crate::engine::{Choice, Error, Reading, Result, Role, Sense, Symmetry};

/// More would take too long on each tick.
pub const MOST_WEIGHTS: usize = 2_000_000;

/// A sense as the weights see it.
#[derive(Clone, Debug)]
pub struct Input {
    pub sense: Sense,
    pub coding: Coding,
    /// Where its features start: among the shared weights, or among those of one action.
    first: usize,
}

/// What a term of an action's score comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    /// One of the senses of a way, by its position among them.
    Way(usize),
    /// A sense of the role, by its position.
    Sense(usize),
    /// The action's constant.
    Habit,
}

/// One term of an action's score: a weight, times an amount.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub weight: usize,
    pub amount: f32,
    pub cause: Cause,
}

/// The terms of each action in one situation.
#[derive(Clone, Debug, Default)]
pub struct Terms {
    all: Vec<Term>,
    spans: Vec<Range<usize>>,
}

impl Terms {
    #[inline]
    pub fn of(&self, choice: Choice) -> &[Term] {
        &self.all[self.spans[choice.index()].clone()]
    }

    pub fn each(&self) -> impl Iterator<Item = &[Term]> {
        self.spans.iter().map(|span| &self.all[span.clone()])
    }
}

#[derive(Clone, Debug)]
pub struct Features {
    pub role: Role,
    pub symmetry: Option<Symmetry>,
    pub way_inputs: Vec<Input>,
    pub inputs: Vec<Input>,
    /// For each choice, its position among the ways.
    ways: Vec<Option<usize>>,
    /// The number of shared weights, which come first.
    shared: usize,
    /// The number of weights of each action, of which the constant is the last.
    each: usize,
}

/// The inputs, and the number of their features.
fn lay_out(senses: Vec<Sense>) -> (Vec<Input>, usize) {
    let mut next = 0;
    let input = |sense| {
        let coding = Coding::of(&sense);
        let first = next;
        next += coding.features();
        Input { sense, coding, first }
    };
    (senses.into_iter().map(input).collect(), next)
}

impl Features {
    pub fn new(role: &Role, symmetry: Option<Symmetry>) -> Result<Self> {
        let (way_inputs, shared) = lay_out(symmetry.iter().flat_map(|it| it.senses_of_a_way(role)).collect());
        let (inputs, own) = lay_out(role.senses.clone());
        let mut ways = vec![None; role.actions.len()];
        for (position, way) in symmetry.iter().flat_map(|it| &it.ways).enumerate() {
            ways[way.choice.index()] = Some(position);
        }
        let features = Self { role: role.clone(), symmetry, way_inputs, inputs, ways, shared, each: own + 1 };
        let count = features.count();
        Error::unless(
            count <= MOST_WEIGHTS,
            format_args!("its senses and actions would need {count} weights; the limit is {MOST_WEIGHTS}"),
        )?;
        Ok(features)
    }

    pub fn count(&self) -> usize {
        self.shared + self.each * self.role.actions.len()
    }

    /// The symmetry, and the choice's position in it, if the choice is one of the ways.
    #[inline]
    pub fn way(&self, choice: Choice) -> Option<(&Symmetry, usize)> {
        self.symmetry.as_ref().zip(self.ways[choice.index()])
    }

    pub fn fill(&self, readings: &[Reading], terms: &mut Terms) {
        terms.all.clear();
        terms.spans.clear();
        for choice in self.role.choices() {
            let start = terms.all.len();
            let own = self.shared + self.each * choice.index();
            let mut add = |base: usize, input: &Input, reading: Reading, cause: Cause| {
                let term = |(feature, amount)| Term { weight: base + input.first + feature, amount, cause };
                terms.all.extend(input.coding.active(reading).map(term));
            };
            if let Some((symmetry, way)) = self.way(choice) {
                for (position, reading) in symmetry.read_way(way, readings).enumerate() {
                    add(0, &self.way_inputs[position], reading, Cause::Way(position));
                }
                for &sense in &symmetry.common {
                    add(own, &self.inputs[sense], readings[sense], Cause::Sense(sense));
                }
            } else {
                for (sense, (input, &reading)) in self.inputs.iter().zip(readings).enumerate() {
                    add(own, input, reading, Cause::Sense(sense));
                }
            }
            terms.all.push(Term { weight: own + self.each - 1, amount: 1.0, cause: Cause::Habit });
            terms.spans.push(start..terms.all.len());
        }
    }

    /// When a weight counts, in words, and the choice that it is for. A shared weight is for no one choice.
    pub fn describe(&self, weight: usize) -> (String, Option<Choice>) {
        let (inputs, feature, choice) = match weight.checked_sub(self.shared) {
            None => (&self.way_inputs, weight, None),
            Some(own) => (&self.inputs, own % self.each, Some(Choice::new(own / self.each))),
        };
        let input = inputs[..inputs.partition_point(|input| input.first <= feature)].last();
        let input = input.filter(|input| feature < input.first + input.coding.features());
        let words = input.map(|input| input.coding.in_words(&input.sense, feature - input.first));
        (words.unwrap_or_else(|| "anything (habit)".to_owned()), choice)
    }
}
