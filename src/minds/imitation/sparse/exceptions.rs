//! Rules for examples that must be followed, however few they are: corrections, every move of a
//! lesson that is too short to tell a slip from a habit, and every move of a mentor who never slips.

use std::collections::BTreeMap;

use super::growing::MOST_CLAUSES;
use super::{Draft, Source, is_missed};
use crate::engine::Role;
use crate::minds::imitation::clause::{Clause, Row, Tally, covers};

/// Up to this many decisions, every one is followed.
const SHORT_LESSON: usize = 100;
/// Of the runs that corrections make, only so many of the latest get rules of their own.
const MOST_CORRECTIONS: usize = 12;
/// A faultless mentor is followed in every situation only if there are no more than this.
const MOST_SITUATIONS: usize = 2048;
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
fn make(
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

/// Puts rules on top for the corrections that the list misses, and for all that it misses of a short lesson.
pub fn add_binding(role: &Role, rows: &[Row<'_>], drafts: &mut Vec<Draft>) {
    let binding = rows.iter().filter(|row| row.corrects || rows.len() <= SHORT_LESSON);
    let is_overruled = |row: &Row<'_>| {
        drafts
            .iter()
            .any(|it| it.source == Source::Pick && it.since > row.place && covers(&it.clauses, row.codes))
    };
    let mut missed: Vec<&Row<'_>> =
        binding.filter(|row| is_missed(drafts, row) && !is_overruled(row)).collect();
    if rows.len() > SHORT_LESSON {
        let kept: usize =
            missed.chunk_by(|a, b| a.run == b.run).rev().take(MOST_CORRECTIONS).map(<[_]>::len).sum();
        missed.drain(..missed.len() - kept);
    }
    while let Some(&oldest) = missed.first() {
        match make(role, rows, oldest, &missed) {
            Some((clauses, since)) => {
                missed.retain(|row| row.choice != oldest.choice || !covers(&clauses, row.codes));
                let source = if oldest.corrects { Source::Correction } else { Source::Habit };
                drafts.insert(0, Draft { since, source, ..Draft::new(clauses, oldest.choice) });
            }
            None => missed.retain(|row| row.run != oldest.run),
        }
    }
}

/// One example of each situation, if the mentor is faultless: at least half of its decisions repeat a situation,
/// and it always chose as it had before. Corrections are left out, since they are meant to differ.
fn faultless_situations<'a>(rows: &[Row<'a>]) -> Option<Vec<Row<'a>>> {
    let most = MOST_SITUATIONS.min(rows.len() / 2);
    let mut situations = BTreeMap::new();
    for row in rows.iter().filter(|row| !row.corrects) {
        let first = situations.entry(row.codes).or_insert(Row { weight: 1.0, ..*row });
        if first.choice != row.choice || situations.len() > most {
            return None;
        }
    }
    Some(situations.into_values().collect())
}

/// For a faultless mentor, puts a rule on top for each situation that the list misses. None of them covers a
/// situation in which the mentor chose otherwise.
pub fn add_faultless(role: &Role, rows: &[Row<'_>], drafts: &mut Vec<Draft>) {
    let Some(situations) = faultless_situations(rows) else { return };
    let mut missed: Vec<&Row<'_>> = situations.iter().filter(|row| is_missed(drafts, row)).collect();
    while let Some(&first) = missed.first() {
        let contrary: Vec<&Row<'_>> = situations.iter().filter(|row| row.choice != first.choice).collect();
        let alike: Vec<&Row<'_>> = missed.iter().copied().filter(|row| row.choice == first.choice).collect();
        let clauses = match enclose(role, &alike, &contrary, FEW_CLAUSES) {
            (shared, 0.0) => shared,
            _ => enclose(role, &[first], &contrary, usize::MAX).0,
        };
        missed.retain(|row| row.place != first.place && !covers(&clauses, row.codes));
        drafts.insert(0, Draft::new(clauses, first.choice));
    }
}
