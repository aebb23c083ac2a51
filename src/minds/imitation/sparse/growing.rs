//! Grows one rule on half of the examples, and keeps only the conditions that the other half confirms.

use super::{Task, guard};
use crate::engine::{Choice, Role};
use crate::minds::imitation::clause::{Clause, Row, Tally, cost, covers};

pub const MOST_CLAUSES: usize = 6;
/// Neighbouring decisions are much alike, so the halves take turns by this many.
const BLOCK: usize = 4;
/// What a rule costs besides its conditions, in examples.
pub const RULE_COST: f32 = 1.0;
/// Examples that a rule was not grown on confirm it if it gets this many more right than wrong.
const LEAST_CONFIRMED: f32 = 1.5;
const FEW_EXAMPLES: usize = 1000;

pub struct Grown {
    pub clauses: Vec<Clause>,
    /// What its conditions cost, in examples.
    pub cost: f32,
    /// The weight of the examples that it gets right, less that of those that it gets wrong.
    pub net: f32,
}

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

    /// Conditions that are grown on one half, confirmed on the other, and then worth what they cost.
    fn confirmed(&self, rows: &[&Row<'_>], [first, second]: [&[&Row<'_>]; 2]) -> Option<Grown> {
        let mut clauses = Vec::new();
        self.extend(&mut clauses, first);
        self.prune(&mut clauses, [first, second]);
        if self.net(&clauses, second) < LEAST_CONFIRMED {
            return None;
        }
        self.extend(&mut clauses, second);
        self.prune(&mut clauses, [second, first]);
        self.refine_conditions(&mut clauses, rows);
        let cost = cost(&clauses, self.role);
        let net = self.net(&clauses, rows);
        (net > cost + RULE_COST).then_some(Grown { clauses, cost, net })
    }

    /// With few examples the two orders of the halves often disagree, so it takes the better.
    fn grow(&self, rows: &[&Row<'_>], task: Task) -> Option<Grown> {
        let (even, odd): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| (row.place / BLOCK).is_multiple_of(2));
        let orders = [[&even[..], &odd], [&odd, &even]];
        let mut grown = orders.into_iter().filter_map(|halves| self.confirmed(rows, halves));
        if task == Task::Table || rows.len() > FEW_EXAMPLES {
            return grown.find(|grown| !grown.clauses.is_empty());
        }
        grown.max_by(|a, b| (a.net - a.cost).total_cmp(&(b.net - b.cost)))
    }

    /// Grows a rule on the examples that a guard lets in. The guard is free, and stays unless the mentor followed
    /// the rule beyond it too.
    fn grow_guarded(&self, rows: &[&Row<'_>], task: Task) -> Option<Grown> {
        let guard = guard::find(self.role, rows, self.choice)?;
        let (inside, outside): (Vec<_>, Vec<_>) = rows.iter().partition(|row| guard.holds(row.codes));
        let mut grown = self.grow(&inside, task)?;
        let beyond = self.net(&grown.clauses, &outside);
        if beyond > LEAST_CONFIRMED {
            grown.net += beyond;
        } else {
            grown.clauses.insert(0, guard);
        }
        Some(grown)
    }
}

/// A rule for the choice that is worth its conditions, if there is one.
pub fn grow(role: &Role, rows: &[&Row<'_>], choice: Choice, task: Task) -> Option<Grown> {
    let grower = Grower { role, choice };
    let guarded = if task == Task::Table { None } else { grower.grow_guarded(rows, task) };
    guarded.or_else(|| grower.grow(rows, task)).filter(|grown| !grown.clauses.is_empty())
}
