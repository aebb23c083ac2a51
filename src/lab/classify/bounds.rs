//! Finds the best bounds, or the best set of categories, for one clause of a rule.

use super::clause::{Clause, Tally};
use super::sample::{Rows, Sample};
use crate::catalog::code;

/// The clause on one column that is worth most on some rows, unless none is better, and the rows that it leaves.
pub fn best_clause(
    sample: &Sample<'_>,
    column: usize,
    class: usize,
    rows: &Rows,
    value: impl Fn(Tally, usize) -> f32,
) -> (Option<Clause>, Tally) {
    let sense = &sample.role.senses[column];
    let mut tallies = vec![Tally::default(); usize::from(code::highest(sense)) + 1];
    rows.iter()
        .for_each(|row| tallies[usize::from(sample.columns[column][row])].note(sample.classes[row] == class));
    let whole = tallies.iter().fold(Tally::default(), |sum, &tally| sum + tally);
    let found =
        if code::is_number(sense) { best_range(&tallies, &value) } else { best_set(&tallies, &value) };
    match found.filter(|(_, tally, bounds)| value(*tally, *bounds) > value(whole, 0)) {
        Some((accepts, tally, _)) => (Some(Clause { column, accepts }), tally),
        None => (None, whole),
    }
}

/// The codes to accept, the rows that have them, and the bounds that it takes to say so.
type Choice = (Vec<bool>, Tally, usize);

/// Takes the categories in order of their accuracy, for as long as that pays.
fn best_set(tallies: &[Tally], value: impl Fn(Tally, usize) -> f32) -> Option<Choice> {
    let mut codes: Vec<usize> = (0..tallies.len()).filter(|&code| tallies[code].rows > 0).collect();
    let accuracy = |code: usize| tallies[code].right as f32 / tallies[code].rows as f32;
    codes.sort_by(|&a, &b| accuracy(b).total_cmp(&accuracy(a)));
    let sums = codes.iter().scan(Tally::default(), |sum, &code| {
        *sum = *sum + tallies[code];
        Some(*sum)
    });
    // Each category that the rule must name is a bound, whether it is taken or left.
    let bounds = |last: usize| (last + 1).min(codes.len() - last - 1).max(1);
    let worth = |&(last, tally): &(usize, Tally)| value(tally, bounds(last));
    let (last, tally) = sums.enumerate().max_by(|a, b| worth(a).total_cmp(&worth(b)))?;
    // A category that these rows lack goes with those that need not be named.
    let is_usual = 2 * (last + 1) > codes.len();
    let mut accepts: Vec<bool> = (0..tallies.len()).map(|code| code > 0 && is_usual).collect();
    codes.iter().enumerate().for_each(|(rank, &code)| accepts[code] = rank <= last);
    Some((accepts, tally, bounds(last)))
}

/// A bound lies halfway between the rows on its two sides.
fn best_range(tallies: &[Tally], value: impl Fn(Tally, usize) -> f32) -> Option<Choice> {
    let mut seen = Vec::with_capacity(tallies.len());
    let mut sums = Vec::with_capacity(tallies.len());
    let mut sum = Tally::default();
    sums.push(sum);
    for (code, &tally) in tallies.iter().enumerate().skip(1).filter(|(_, tally)| tally.rows > 0) {
        sum = sum + tally;
        seen.push(code);
        sums.push(sum);
    }
    // A best range begins and ends where the class does, so only such places are tried.
    let is_pure = |at: usize, wanted: fn(Tally) -> u32| tallies[seen[at]].right == wanted(tallies[seen[at]]);
    let is_edge = |at: &usize| {
        let is_within = |wanted| is_pure(at - 1, wanted) && is_pure(*at, wanted);
        *at == 0 || *at == seen.len() || !is_within(|tally| tally.rows) && !is_within(|_| 0)
    };
    let edges: Vec<usize> = (0..=seen.len()).filter(is_edge).collect();
    let missing = tallies[0];
    let mut best = (if missing.rows > 0 { value(missing, 1) } else { f32::MIN }, 0..0, true, missing, 1);
    // It starts on a row of the class, and ends on one.
    let is_start = |at: usize| at == 0 || seen.get(at).is_some_and(|&code| tallies[code].right > 0);
    let is_end = |at: usize| at == seen.len() || at > 0 && tallies[seen[at - 1]].right > 0;
    let ends: Vec<usize> = edges.iter().copied().filter(|&at| is_end(at)).collect();
    for from in edges.into_iter().filter(|&at| is_start(at)) {
        for &to in &ends[ends.partition_point(|&end| end <= from)..] {
            let bounds = (usize::from(from > 0) + usize::from(to < seen.len())).max(1);
            let mut consider = |tally, or_missing| {
                let worth = value(tally, bounds);
                if worth > best.0 {
                    best = (worth, from..to, or_missing, tally, bounds);
                }
            };
            consider(sums[to] - sums[from], false);
            if missing.rows > 0 {
                consider(sums[to] - sums[from] + missing, true);
            }
        }
    }
    let (_, range, or_missing, tally, bounds) = Some(best).filter(|best| best.3.rows > 0)?;
    let edge = |at: usize| match at {
        0 => 1,
        _ if at == seen.len() => tallies.len(),
        _ => (seen[at - 1] + 1).midpoint(seen[at]),
    };
    let codes = edge(range.start)..edge(range.end);
    let mut accepts = vec![false; tallies.len()];
    accepts[0] = or_missing;
    accepts[codes].fill(true);
    Some((accepts, tally, bounds))
}
