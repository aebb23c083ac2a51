//! Rules for examples that must be followed, however few they are: corrections, and every move of a
//! lesson that is too short to tell a slip from a habit.

use super::clause::{Clause, Row, Tally, covers};
use super::growing::MOST_CLAUSES;
use crate::engine::Role;

/// A rule from a correction is kept this short, so that it reaches beyond the place where it was given.
const FEW_CLAUSES: usize = 3;
/// The share of the contrary examples that one rule for several corrections may overrule.
const OVERRULED: f32 = 0.25;

/// Conditions that hold for all the seeds, and for as few as can be of the contrary rows. Returns the
/// share of those that it still covers.
fn enclose(role: &Role, seeds: &[&Row<'_>], contrary: &[&Row<'_>], most: usize) -> (Vec<Clause>, f32) {
    let seeds: Vec<Row<'_>> = seeds.iter().map(|&&seed| Row { weight: 1.0, ..seed }).collect();
    let choice = seeds[0].choice;
    let mut clauses = Vec::new();
    let mut rows: Vec<&Row<'_>> = seeds.iter().chain(contrary.iter().copied()).collect();
    while clauses.len() < most && rows.len() > seeds.len() {
        let whole = Tally::of(rows.iter().copied(), choice);
        // A condition is judged by the share that it rules out, so that a plain one beats a fine threshold
        // that does little more.
        let ruled_out = |it: Tally| {
            if it.yes > whole.yes - 0.5 && it.no < whole.no - 0.25 {
                10.0 * (2.0 - it.no / whole.no)
            } else {
                0.0
            }
        };
        let Some((clause, _)) = Clause::best(role, &rows, choice, ruled_out).filter(|it| it.1 > 0.0) else {
            break;
        };
        clauses.push(clause);
        rows.retain(|row| clause.holds(row.codes));
    }
    (clauses, (rows.len() - seeds.len()) as f32 / contrary.len().max(1) as f32)
}

/// A rule for `missed` that takes in as many of the others that were missed as it can. There is none if
/// the mentor has since done otherwise more often.
pub fn make(
    role: &Role,
    rows: &[Row<'_>],
    missed: &Row<'_>,
    all_missed: &[&Row<'_>],
) -> Option<(Vec<Clause>, usize)> {
    let contrary: Vec<&Row<'_>> = rows.iter().filter(|row| row.choice != missed.choice).collect();
    let alike: Vec<_> = all_missed.iter().copied().filter(|row| row.choice == missed.choice).collect();
    let run: Vec<_> = alike.iter().copied().filter(|row| row.run == missed.run).collect();
    let attempts = if missed.corrects {
        [(&alike[..], FEW_CLAUSES, OVERRULED), (&run, FEW_CLAUSES, OVERRULED), (&[missed], FEW_CLAUSES, 1.0)]
    } else {
        [(&alike[..], FEW_CLAUSES, 0.0), (&run, FEW_CLAUSES, 0.0), (&[missed], MOST_CLAUSES, 1.0)]
    };
    attempts.into_iter().find_map(|(seeds, most, overruled)| {
        let (clauses, share) = enclose(role, seeds, &contrary, most);
        let since = rows[seeds[0].place..].iter().filter(|row| covers(&clauses, row.codes));
        (share <= overruled && Tally::of(since, missed.choice).net() > 0.0)
            .then_some((clauses, seeds[0].place))
    })
}
