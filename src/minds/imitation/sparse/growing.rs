//! Grows one rule on half of the examples, and keeps only the conditions that the other half confirms.

use super::clause::{Clause, Row, Tally, covers};
use crate::engine::{Choice, Role};

pub const MOST_CLAUSES: usize = 6;
/// Neighbouring decisions are much alike, so the halves take turns by this many.
const BLOCK: usize = 4;

fn covered<'a>(clauses: &[Clause], rows: &[&'a Row<'a>]) -> Vec<&'a Row<'a>> {
    rows.iter().copied().filter(|row| covers(clauses, row.codes)).collect()
}

fn without(clauses: &[Clause], index: usize) -> Vec<Clause> {
    [&clauses[..index], &clauses[index + 1..]].concat()
}

struct Grower<'a> {
    role: &'a Role,
    choice: Choice,
}

impl Grower<'_> {
    fn net(&self, clauses: &[Clause], rows: &[&Row<'_>]) -> f32 {
        Tally::of(rows.iter().copied().filter(|row| covers(clauses, row.codes)), self.choice).net()
    }

    fn extend(&self, clauses: &mut Vec<Clause>, rows: &[&Row<'_>]) {
        let mut rows = covered(clauses, rows);
        while clauses.len() < MOST_CLAUSES {
            let whole = Tally::of(rows.iter().copied(), self.choice);
            let best =
                (whole.no > 0.0).then(|| Clause::best(self.role, &rows, self.choice, |it| it.gain(whole)));
            let Some((clause, _)) = best.flatten().filter(|(_, gain)| *gain > 0.0) else { return };
            clauses.push(clause);
            rows.retain(|row| clause.holds(row.codes));
        }
    }

    /// A condition goes if it does harm on the held-out half, or does too little on the two together.
    fn prune(&self, clauses: &mut Vec<Clause>, halves: [&[&Row<'_>]; 2]) {
        loop {
            let whole = halves.map(|rows| self.net(clauses, rows));
            let worth = |index: usize| {
                let rest = without(clauses, index);
                let [grown, held] = [0, 1].map(|half| whole[half] - self.net(&rest, halves[half]));
                let needed = clauses[index].cost(self.role) * if held > 0.0 { 1.0 } else { 2.0 };
                (index, if held < 0.0 { held } else { grown + held - needed })
            };
            let weakest = (0..clauses.len()).rev().map(worth).min_by(|a, b| a.1.total_cmp(&b.1));
            let Some((index, _)) = weakest.filter(|(_, worth)| *worth < 0.0) else { return };
            clauses.remove(index);
        }
    }

    /// Swaps each condition for the best that could stand in its place, now that the others are known.
    fn refine_conditions(&self, clauses: &mut Vec<Clause>, rows: &[&Row<'_>]) {
        for index in (0..clauses.len()).rev().chain(0..clauses.len()) {
            let Some(&clause) = clauses.get(index) else { continue };
            let rows = covered(&without(clauses, index), rows);
            let kept = self.net(&[clause], &rows) - clause.cost(self.role);
            let dropped = self.net(&[], &rows);
            let other =
                Clause::best(self.role, &rows, self.choice, Tally::net).filter(|it| it.1 > kept + 0.1);
            match other {
                Some((other, score)) if score > dropped => clauses[index] = other,
                _ if dropped >= kept => _ = clauses.remove(index),
                _ => {}
            }
        }
    }
}

/// A rule for the choice that is worth its conditions, if there is one, and how many times over.
pub fn grow(role: &Role, rows: &[&Row<'_>], choice: Choice) -> Option<(Vec<Clause>, f32)> {
    let grower = Grower { role, choice };
    let (even, odd): (Vec<_>, Vec<_>) = rows.iter().partition(|row| (row.place / BLOCK).is_multiple_of(2));
    [[&even[..], &odd], [&odd, &even]].into_iter().find_map(|[first, second]| {
        let mut clauses = Vec::new();
        grower.extend(&mut clauses, first);
        grower.prune(&mut clauses, [first, second]);
        if grower.net(&clauses, second) < 1.5 {
            return None;
        }
        grower.extend(&mut clauses, second);
        grower.prune(&mut clauses, [second, first]);
        grower.refine_conditions(&mut clauses, rows);
        let cost: f32 = clauses.iter().map(|clause| clause.cost(role)).sum();
        let net = grower.net(&clauses, rows);
        (!clauses.is_empty() && net > cost + 1.0).then_some((clauses, net / cost))
    })
}
