//! Keeps a rule to the state of the body in which its choice was shown.
//!
//! A lesson may never show a rule's other conditions in some state, and the shortest rule would then reach into
//! that state on no evidence. If the mentor hardly ever made the choice there, staying out is the better guess.

use crate::engine::{Choice, Role, Sense, SenseKind};
use crate::minds::imitation::clause::{Clause, Row, Tally};

/// The largest share of a state's examples that may make the choice, since some are slips.
const RARELY: f32 = 0.2;
/// The state must have this many fewer examples of the choice than its size would lead one to expect.
const LEAST_SHORTFALL: f32 = 4.0;

/// Whether a sense is a yes or no that is always there, unlike an attribute of a thing that comes and goes.
pub fn is_state(sense: &Sense) -> bool {
    sense.kind == SenseKind::Flag && !sense.optional
}

/// The condition that shuts out the state in which the choice is most clearly missing, if there is one.
pub fn find(role: &Role, rows: &[&Row<'_>], choice: Choice) -> Option<Clause> {
    let usual_share = Tally::of(rows.iter().copied(), choice).share();
    let shortfall = |guard: Clause| {
        let outside = Tally::of(rows.iter().copied().filter(|row| !guard.holds(row.codes)), choice);
        let shortfall = usual_share * outside.total() - outside.yes;
        let is_rare = outside.share() <= RARELY.min(usual_share / 2.0);
        (is_rare && shortfall >= LEAST_SHORTFALL).then_some((guard, shortfall))
    };
    let states = role.senses.iter().enumerate().filter(|(_, sense)| is_state(sense));
    let guards = states.flat_map(|(sense, _)| [1, 2].map(|code| Clause::within(sense, code, code)));
    guards.filter_map(shortfall).rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(guard, _)| guard)
}
