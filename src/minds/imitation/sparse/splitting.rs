//! The rules for a mentor who sets controls.
//!
//! Many settings are nearly as good, so none may have a majority anywhere, and no rule for one setting would earn
//! its place. Here a rule holds the mentor's whole mix of settings. The list starts as one rule, and grows by putting
//! an exception in front of a rule: the same conditions and one more, if that saves more bits than it costs.

use super::clause::{Clause, Row};
use super::{Draft, Source};
use crate::engine::Role;
use crate::minds::code;
use crate::minds::imitation::lesson::Example;
use crate::minds::imitation::told::best;
use crate::minds::imitation::tree::best_split;

/// What it takes to state one choice's share of a new rule's votes.
const BITS_FOR_A_SHARE: f64 = 2.0;

/// A rule, and the examples that it decides.
struct Part<'a> {
    draft: Draft,
    examples: Vec<Example<'a>>,
    /// The bits that the best exception would save, and its added condition, unless it would save none.
    exception: Option<(f64, Clause)>,
}

impl<'a> Part<'a> {
    fn new(role: &Role, clauses: Vec<Clause>, examples: Vec<Example<'a>>) -> Self {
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
        let draft = Draft { source: Source::Split, ..Draft::new(clauses, best(&counts)) };
        Self { draft, examples, exception }
    }
}

pub fn split(role: &Role, rows: &[Row<'_>], most: usize) -> Vec<Draft> {
    let example = |&Row { codes, choice, corrects, .. }| Example { codes, choice, corrects };
    let mut parts = vec![Part::new(role, Vec::new(), rows.iter().map(example).collect())];
    while parts.len() < most {
        let exceptions = parts.iter().enumerate().filter_map(|(index, part)| Some((index, part.exception?)));
        let Some((index, (_, added))) = exceptions.max_by(|a, b| a.1.0.total_cmp(&b.1.0)) else { break };
        let Part { draft, examples, .. } = parts.remove(index);
        let (taken, rest) = examples.into_iter().partition(|example| added.holds(example.codes));
        let kept = draft.clauses.iter().copied().filter(|&clause| !added.implies(clause));
        let exception = Part::new(role, kept.chain([added]).collect(), taken);
        parts.splice(index..index, [exception, Part::new(role, draft.clauses, rest)]);
    }
    parts.into_iter().map(|part| part.draft).collect()
}
