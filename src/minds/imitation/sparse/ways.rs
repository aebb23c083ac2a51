//! Rules that a body's ways share, so that what is shown for one way counts for all.
//!
//! Each decision gives an example for every way: what was sensed of that way, and whether it was taken. Those are split
//! into parts. Each part then gives a rule for every way, and the rules stand in order of how often a way like theirs
//! was taken. So the first that fits picks the likeliest way.

use super::splitting::{self, Part};
use super::{Draft, Source, is_missed};
use crate::engine::{ActionSpec, Choice, Reading, Role, Symmetry};
use crate::minds::code;
use crate::minds::imitation::clause::{Clause, Row};
use crate::minds::imitation::lesson::Example;

/// The codes of a yes-or-no sense.
const NO: u8 = 1;
const YES: u8 = 2;
/// Rules that tell the ways apart fit a lesson a little better by luck. They must miss under this share as many examples.
const CLEARLY_FEWER: f32 = 0.75;

/// Where one of the senses of a way is found in the body's.
#[derive(Clone, Copy)]
enum Origin {
    Sense(usize),
    /// Whether a sense, such as a heading, has this code.
    Pointing(usize, u8),
}

/// One way: its choice, and where each of its senses comes from.
struct View {
    choice: Choice,
    origins: Vec<Origin>,
}

impl View {
    fn of(role: &Role, symmetry: &Symmetry, index: usize) -> Self {
        let way = &symmetry.ways[index];
        let pointing = |sense: usize| {
            let symbols = role.senses[sense].symbols();
            let symbol = symbols.iter().position(|symbol| symbol.name == role.action(way.choice).name);
            let reading = Reading::Symbol(symbol.unwrap_or(0) as u16);
            Origin::Pointing(sense, code::of(&role.senses[sense], reading))
        };
        let own = way.senses.iter().copied().map(Origin::Sense);
        let pointers = symmetry.sources(index).skip(way.senses.len()).map(pointing);
        let common = symmetry.common.iter().copied().map(Origin::Sense);
        Self { choice: way.choice, origins: own.chain(pointers).chain(common).collect() }
    }

    fn codes(&self, codes: &[u8]) -> impl Iterator<Item = u8> {
        self.origins.iter().map(move |origin| match *origin {
            Origin::Sense(sense) => codes[sense],
            Origin::Pointing(sense, code) if codes[sense] == code => YES,
            Origin::Pointing(..) => NO,
        })
    }

    /// A condition on the senses of a way, as one on the body's.
    fn clause(&self, role: &Role, clause: Clause) -> Clause {
        match self.origins[clause.sense] {
            Origin::Sense(sense) => clause.on(sense),
            Origin::Pointing(sense, code) if clause.takes(YES) => Clause::within(sense, code, code),
            Origin::Pointing(sense, code) => Clause::within(sense, code, code).opposite(role),
        }
    }
}

fn shared_rules(role: &Role, symmetry: &Symmetry, rows: &[Row<'_>], most: usize) -> Vec<Draft> {
    let mut senses = symmetry.senses_of_a_way(role);
    senses.extend(symmetry.common.iter().map(|&sense| role.senses[sense].clone()));
    let way = Role::new("way", senses, ["pass", "take"].map(ActionSpec::new).into());
    let views: Vec<View> = (0..symmetry.ways.len()).map(|index| View::of(role, symmetry, index)).collect();
    let cases = || rows.iter().flat_map(|row| views.iter().map(move |view| (row, view)));
    let codes: Vec<u8> = cases().flat_map(|(row, view)| view.codes(row.codes)).collect();
    let examples = cases().zip(codes.chunks(way.senses.len())).map(|((row, view), codes)| Example {
        codes,
        choice: Choice::new((row.choice == view.choice).into()),
        corrects: false,
    });
    let taken = |part: &Part<'_>| part.counts[1];
    let share = |part: &Part<'_>| taken(part) / part.examples.len() as f32;
    let mut parts = splitting::parts(&way, examples.collect(), most);
    parts.retain(|part| taken(part) > 0.0);
    parts.sort_by(|a, b| share(b).total_cmp(&share(a)));
    let rule = |part: &Part<'_>, view: &View| {
        let clauses = part.bounds.iter().map(|&clause| view.clause(role, clause)).collect();
        let source = Source::Shared { examples: part.examples.len() as u32, agreeing: taken(part) as u32 };
        Draft { source, ..Draft::new(clauses, view.choice) }
    };
    let rules = parts.iter().flat_map(|part| views.iter().map(|view| rule(part, view)));
    rules.chain([Draft::new(Vec::new(), views[0].choice)]).collect()
}

/// At most `most` rules for each way, and the examples that they miss. There are none unless every action is a way,
/// nor if the mentor treats the ways differently: if as many rules that tell them apart miss clearly fewer.
pub fn shared(role: &Role, rows: &[Row<'_>], most: usize) -> Option<(f32, Vec<Draft>)> {
    let symmetry = Symmetry::of(role).filter(|symmetry| symmetry.is_whole(role))?;
    let misses = |drafts: &[Draft]| rows.iter().filter(|row| is_missed(drafts, row)).count() as f32;
    let shared = shared_rules(role, &symmetry, rows, most);
    let missed = misses(&shared);
    let has_conditions = shared.iter().any(|draft| !draft.clauses.is_empty());
    (has_conditions && CLEARLY_FEWER * missed <= misses(&splitting::split(role, rows, most)))
        .then_some((missed, shared))
}
