//! Compacts a population to a short list of rules, by sequential covering, after Wilson (2002).
//!
//! On the rows that no rule has taken yet, the most promising of the population's conditions are tidied: each
//! clause's bounds move to where they serve best, and a bound or a clause that does not pay its way goes. The best
//! result joins the list. Tidying adds no column, so which columns go together is the mind's own finding.

use std::collections::BTreeSet;

use super::clause::{Clause, Draft, Tally};
use crate::catalog::code;
use crate::catalog::table::Data;
use crate::engine::Role;

/// Counting the last, which has no conditions.
const MOST_RULES: usize = 30;
/// The distinct conditions to choose among, the fittest first, and those of them that are tidied for each rule.
const CANDIDATES: usize = 400;
const SHORTLIST: usize = 12;
/// A rule is valued by the m-estimate of its accuracy (Cestnik 1990). This is m, for each root of the rows left.
const CAUTION: f32 = 2.0;
/// What a bound or a set of categories costs, as a number of mistakes.
const BOUND_COST: f32 = 0.5;

/// The training rows as codes, column by column.
pub struct Sample<'a> {
    role: &'a Role,
    columns: Vec<Vec<u8>>,
    classes: Vec<usize>,
}

/// A bit for each row.
#[derive(Clone)]
struct Rows(Vec<u64>);

impl Rows {
    fn such_that(count: usize, holds: impl Fn(usize) -> bool) -> Self {
        let word = |first: usize| {
            (first..count.min(first + 64)).fold(0, |word, row| word | u64::from(holds(row)) << (row - first))
        };
        Self((0..count).step_by(64).map(word).collect())
    }

    fn and(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
        self
    }

    fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    fn shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(word, other)| (word & other).count_ones()).sum()
    }

    fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().enumerate().flat_map(|(index, &word)| {
            let rest = std::iter::successors(Some(word), |word| Some(word & word.wrapping_sub(1)));
            rest.take_while(|&word| word != 0).map(move |word| 64 * index + word.trailing_zeros() as usize)
        })
    }
}

impl<'a> Sample<'a> {
    pub fn new(data: &Data, role: &'a Role, rows: &[usize]) -> Self {
        let mut columns = vec![Vec::with_capacity(rows.len()); role.senses.len()];
        for &row in rows {
            for ((codes, sense), reading) in columns.iter_mut().zip(&role.senses).zip(data.readings(row)) {
                codes.push(code::of(sense, reading));
            }
        }
        Self { role, columns, classes: rows.iter().map(|&row| data.class(row).index()).collect() }
    }

    fn fits(&self, clauses: &[Clause], row: usize) -> bool {
        clauses.iter().all(|clause| clause.holds(self.columns[clause.column][row]))
    }

    fn rows_of(&self, clauses: &[Clause]) -> Rows {
        let count = self.classes.len();
        let of_clause =
            |clause: &Clause| Rows::such_that(count, |row| clause.holds(self.columns[clause.column][row]));
        clauses
            .iter()
            .map(of_clause)
            .reduce(|all, rows| all.and(&rows))
            .unwrap_or_else(|| Rows::such_that(count, |_| true))
    }

    /// The rows that each rule of a list decides.
    pub fn tallies(&self, drafts: &[Draft]) -> Vec<Tally> {
        let mut tallies = vec![Tally::default(); drafts.len()];
        for (row, &class) in self.classes.iter().enumerate() {
            if let Some(index) = drafts.iter().position(|draft| self.fits(&draft.clauses, row)) {
                tallies[index].note(drafts[index].class == class);
            }
        }
        tallies
    }
}

/// The rows that no rule has taken yet.
struct Remainder<'a> {
    sample: &'a Sample<'a>,
    rows: Rows,
    by_class: Vec<Rows>,
    counts: Vec<u32>,
    total: u32,
}

impl<'a> Remainder<'a> {
    fn new(sample: &'a Sample<'a>, rows: Rows) -> Self {
        let of_class =
            |class| Rows::such_that(sample.classes.len(), |row| sample.classes[row] == class).and(&rows);
        let by_class: Vec<Rows> = (0..sample.role.actions.len()).map(of_class).collect();
        let counts: Vec<u32> = by_class.iter().map(|own| own.shared(&rows)).collect();
        Self { sample, total: counts.iter().sum(), rows, by_class, counts }
    }

    fn commonest(&self) -> Option<usize> {
        (0..self.counts.len()).rev().max_by_key(|&class| self.counts[class]).filter(|_| self.total > 0)
    }

    fn value(&self, class: usize, tally: Tally, bounds: usize) -> f32 {
        let total = self.total as f32;
        let caution = CAUTION * total.sqrt();
        let prior = self.counts[class] as f32 / total;
        (tally.right as f32 - BOUND_COST * bounds as f32 + caution * prior) / (tally.rows as f32 + caution)
    }

    /// The class that a condition serves best, and its value for that.
    fn appraise(&self, covered: &Rows) -> Option<(usize, f32)> {
        let rows = covered.shared(&self.rows);
        let tallies = self.by_class.iter().map(|own| Tally { rows, right: covered.shared(own) }).enumerate();
        let telling = tallies.filter(|&(class, tally)| self.is_telling(class, tally));
        telling.map(|(class, tally)| (class, self.value(class, tally, 0))).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// Whether a class is more common in some rows than in the rest.
    fn is_telling(&self, class: usize, tally: Tally) -> bool {
        u64::from(tally.right) * u64::from(self.total) > u64::from(tally.rows) * u64::from(self.counts[class])
    }

    /// Returns the rule's value too.
    fn tidy(&self, mut draft: Draft) -> Option<(Draft, f32)> {
        let mut covers: Vec<Rows> =
            draft.clauses.chunks(1).map(|clause| self.sample.rows_of(clause)).collect();
        let mut best = (Tally::default(), f32::MIN);
        for _ in 0..2 {
            for index in (0..draft.clauses.len()).rev() {
                let column = draft.clauses.remove(index).column;
                covers.remove(index);
                let reached = covers.iter().fold(self.rows.clone(), Rows::and);
                let others: usize = draft.clauses.iter().map(|clause| self.bounds(clause)).sum();
                let value = |tally, bounds| self.value(draft.class, tally, others + bounds);
                let (clause, tally) = best_clause(self.sample, column, draft.class, &reached, value);
                best = (tally, value(tally, clause.as_ref().map_or(0, |clause| self.bounds(clause))));
                if let Some(clause) = clause {
                    covers.insert(index, self.sample.rows_of(std::slice::from_ref(&clause)));
                    draft.clauses.insert(index, clause);
                }
            }
        }
        let (tally, value) = best;
        (!draft.clauses.is_empty() && self.is_telling(draft.class, tally)).then_some((draft, value))
    }

    fn bounds(&self, clause: &Clause) -> usize {
        let ends = clause.accepts[1..].windows(2).filter(|pair| pair[0] != pair[1]).count();
        if code::is_number(&self.sample.role.senses[clause.column]) { ends.max(1) } else { 1 }
    }
}

/// The clause on one column that is worth most on some rows, unless none is better, and the rows that it leaves.
fn best_clause(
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
    let (last, tally) = sums.enumerate().max_by(|a, b| value(a.1, 1).total_cmp(&value(b.1, 1)))?;
    Some(((0..tallies.len()).map(|code| codes[..=last].contains(&code)).collect(), tally, 1))
}

/// A bound lies halfway between the rows on its two sides.
fn best_range(tallies: &[Tally], value: impl Fn(Tally, usize) -> f32) -> Option<Choice> {
    let seen: Vec<usize> = (1..tallies.len()).filter(|&code| tallies[code].rows > 0).collect();
    let mut sums = vec![Tally::default()];
    seen.iter().for_each(|&code| sums.push(sums[sums.len() - 1] + tallies[code]));
    // A best range begins and ends where the class does, so only such places are tried.
    let is_pure = |at: usize, wanted: fn(Tally) -> u32| tallies[seen[at]].right == wanted(tallies[seen[at]]);
    let is_edge = |at: &usize| {
        let is_within = |wanted| is_pure(at - 1, wanted) && is_pure(*at, wanted);
        *at == 0 || *at == seen.len() || !is_within(|tally| tally.rows) && !is_within(|_| 0)
    };
    let edges: Vec<usize> = (0..=seen.len()).filter(is_edge).collect();
    let missing = tallies[0];
    let mut best = (missing.rows > 0).then_some((value(missing, 1), 0..0, true, missing, 1));
    for (index, &from) in edges.iter().enumerate() {
        for &to in &edges[index + 1..] {
            let bounds = (usize::from(from > 0) + usize::from(to < seen.len())).max(1);
            for or_missing in [false, true].into_iter().filter(|&or_missing| !or_missing || missing.rows > 0)
            {
                let tally = sums[to] - sums[from] + if or_missing { missing } else { Tally::default() };
                let worth = value(tally, bounds);
                if best.as_ref().is_none_or(|(top, ..)| worth > *top) {
                    best = Some((worth, from..to, or_missing, tally, bounds));
                }
            }
        }
    }
    let (_, range, or_missing, tally, bounds) = best?;
    let edge = |at: usize| match at {
        0 => 1,
        _ if at == seen.len() => tallies.len(),
        _ => (seen[at - 1] + 1).midpoint(seen[at]),
    };
    let codes = edge(range.start)..edge(range.end);
    Some((
        (0..tallies.len()).map(|code| codes.contains(&code) || code == 0 && or_missing).collect(),
        tally,
        bounds,
    ))
}

/// `population` holds the clauses of each rule, the fittest first.
pub fn compact(sample: &Sample<'_>, population: impl Iterator<Item = Vec<Clause>>) -> Vec<Draft> {
    let mut known = BTreeSet::new();
    let distinct = population.filter(|clauses| !clauses.is_empty() && known.insert(clauses.clone()));
    let candidates: Vec<(Rows, Vec<Clause>)> =
        distinct.take(CANDIDATES).map(|it| (sample.rows_of(&it), it)).collect();
    let mut left = Remainder::new(sample, sample.rows_of(&[]));
    let mut drafts: Vec<Draft> = Vec::new();
    let mut usual = left.commonest().unwrap_or(0);
    while drafts.len() + 1 < MOST_RULES {
        let mut promising: Vec<_> =
            candidates.iter().filter_map(|(rows, clauses)| Some((left.appraise(rows)?, clauses))).collect();
        promising.sort_by(|a, b| b.0.1.total_cmp(&a.0.1));
        // Conditions on the same columns would mostly be tidied into the same rule.
        let mut tried = BTreeSet::new();
        promising.retain(|((class, _), clauses)| {
            tried.insert((*class, clauses.iter().map(|it| it.column).collect::<Vec<_>>()))
        });
        let shortlist = promising.into_iter().take(SHORTLIST);
        let tidied = shortlist
            .filter_map(|((class, _), clauses)| left.tidy(Draft { clauses: clauses.clone(), class }));
        let Some((draft, _)) = tidied.reduce(|best, other| if other.1 > best.1 { other } else { best })
        else {
            break;
        };
        let mut rows = left.rows;
        rows.remove(&sample.rows_of(&draft.clauses));
        left = Remainder::new(sample, rows);
        usual = left.commonest().unwrap_or(draft.class);
        drafts.push(draft);
    }
    drafts.push(Draft { clauses: Vec::new(), class: usual });
    prune(sample, drafts)
}

/// From the end, drops each rule that saves no more mistakes than it has clauses.
fn prune(sample: &Sample<'_>, mut drafts: Vec<Draft>) -> Vec<Draft> {
    let count = sample.classes.len();
    let covers: Vec<Rows> = drafts.iter().map(|draft| sample.rows_of(&draft.clauses)).collect();
    // What the rules after the one in hand say of each row.
    let mut later = vec![drafts.last().map_or(0, |last| last.class); count];
    for index in (0..drafts.len() - 1).rev() {
        let class = drafts[index].class;
        let mut decided = covers[index].clone();
        covers[..index].iter().for_each(|earlier| decided.remove(earlier));
        let is_right = |row: usize, answer: usize| i64::from(sample.classes[row] == answer);
        let saved: i64 = decided.iter().map(|row| is_right(row, class) - is_right(row, later[row])).sum();
        if saved > drafts[index].clauses.len() as i64 * i64::from(count > 50) {
            covers[index].iter().for_each(|row| later[row] = class);
        } else {
            drafts.remove(index);
        }
    }
    drafts
}
