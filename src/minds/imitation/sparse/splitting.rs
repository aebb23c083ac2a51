//! Rules that each hold a mix of choices, for where no one choice need have a majority.
//!
//! A mentor's settings of the controls are like that, since many are nearly as good. The list starts as one rule, and
//! grows by putting an exception in front of a rule: the same conditions and one more, if that saves more bits than it
//! costs.

use super::{Draft, Source};
use crate::engine::Role;
use crate::minds::code;
use crate::minds::imitation::clause::{Clause, Row};
use crate::minds::imitation::lesson::Example;
use crate::minds::imitation::told::best;
use crate::minds::imitation::tree::best_split;

/// What it takes to state one choice's share of a new rule's votes.
const BITS_FOR_A_SHARE: f64 = 2.0;

/// A rule, and the examples that it decides.
pub struct Part<'a> {
    /// Its conditions in the list, where the rules in front have taken their examples.
    clauses: Vec<Clause>,
    /// Conditions that hold for its examples alone, wherever it stands.
    pub bounds: Vec<Clause>,
    pub examples: Vec<Example<'a>>,
    /// Its examples, by choice.
    pub counts: Vec<f32>,
    /// The bits that the best exception would save, and its added condition, unless it would save none.
    exception: Option<(f64, Clause)>,
}

impl<'a> Part<'a> {
    fn new(role: &Role, clauses: Vec<Clause>, bounds: Vec<Clause>, examples: Vec<Example<'a>>) -> Self {
        let mut counts = vec![0.0; role.actions.len()];
        examples.iter().for_each(|example| counts[example.choice.index()] += 1.0);
        let shares = counts.iter().filter(|&&count| count > 0.0).count();
        let conditions = role.senses.len() as f64 * f64::from(code::HIGHEST);
        let cost = libm::log2(conditions) + BITS_FOR_A_SHARE * shares as f64;
        let split = best_split(role, &examples, &counts).filter(|(gain, ..)| *gain > cost);
        let exception = split.map(|(gain, sense, split)| {
            let clause = Clause::within(sense, split.low, split.high);
            let taken = examples.iter().filter(|example| clause.holds(example.codes)).count();
            (gain - cost, if 2 * taken <= examples.len() { clause } else { clause.opposite(role) })
        });
        Self { clauses, bounds, examples, counts, exception }
    }
}

/// The conditions and one more, less any that it makes needless.
fn narrowed(clauses: &[Clause], added: Clause) -> Vec<Clause> {
    clauses.iter().copied().filter(|&clause| !added.implies(clause)).chain([added]).collect()
}

/// At most so many parts, in the order of a list. The split that saves most comes first.
pub fn parts<'a>(role: &Role, examples: Vec<Example<'a>>, most: usize) -> Vec<Part<'a>> {
    let mut parts = vec![Part::new(role, Vec::new(), Vec::new(), examples)];
    while parts.len() < most {
        let exceptions = parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.exception?)));
        let Some((index, (_, added))) = exceptions.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { break };
        let Part { clauses, bounds, examples, .. } = parts.remove(index);
        let (taken, rest) = examples.into_iter().partition(|example| added.holds(example.codes));
        let exception = Part::new(role, narrowed(&clauses, added), narrowed(&bounds, added), taken);
        let remainder = Part::new(role, clauses, narrowed(&bounds, added.opposite(role)), rest);
        parts.splice(index..index, [exception, remainder]);
    }
    parts
}

pub fn split(role: &Role, rows: &[Row<'_>], most: usize) -> Vec<Draft> {
    let example = |&Row { codes, choice, corrects, .. }| Example { codes, choice, corrects };
    let draft =
        |part: Part<'_>| Draft { source: Source::Split, ..Draft::new(part.clauses, best(&part.counts)) };
    parts(role, rows.iter().map(example).collect(), most).into_iter().map(draft).collect()
}
