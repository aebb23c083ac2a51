//! Compacts a population to a short list of rules, by sequential covering, after Wilson (2002).
//!
//! On the rows that no rule has taken yet, the most promising of the population's conditions are tidied: each
//! clause's bounds move to where they serve best, and a bound or a clause that does not pay its way goes. The best
//! result joins the list. Tidying adds no column, so which columns go together is the mind's own finding.

use std::collections::BTreeSet;

use super::bounds::best_clause;
use super::clause::{Clause, Draft, Tally};
use super::sample::{Rows, Sample};

/// The distinct conditions to choose among for each class, the fittest first.
const CANDIDATES: usize = 200;
/// Those that are tidied for each rule.
const SHORTLIST: usize = 12;
/// A rule is valued by the m-estimate of its accuracy (Cestnik 1990). This is m, for each root of the rows left.
const CAUTION: f32 = 1.5;
/// What a bound, or the naming of a category, costs, as a number of mistakes.
const BOUND_COST: f32 = 0.75;
/// The standard deviations by which a rule must beat those after it, in a sign test.
const DOUBT: f32 = 1.0;

/// The rows that no rule has taken yet.
struct Remainder<'a> {
    sample: &'a Sample<'a>,
    rows: Rows,
    by_class: Vec<Rows>,
    counts: Vec<u32>,
    total: u32,
    /// The m of the m-estimate, and each class's share of it.
    caution: f32,
    priors: Vec<f32>,
}

impl<'a> Remainder<'a> {
    fn new(sample: &'a Sample<'a>, rows: Rows) -> Self {
        let of_class =
            |class| Rows::such_that(sample.classes.len(), |row| sample.classes[row] == class).and(&rows);
        let by_class: Vec<Rows> = (0..sample.role.actions.len()).map(of_class).collect();
        let counts: Vec<u32> = by_class.iter().map(|own| own.shared(&rows)).collect();
        let total: u32 = counts.iter().sum();
        let caution = CAUTION * (total as f32).sqrt();
        let priors = counts.iter().map(|&count| caution * count as f32 / total as f32).collect();
        Self { sample, rows, by_class, counts, total, caution, priors }
    }

    fn commonest(&self) -> Option<usize> {
        (0..self.counts.len()).rev().max_by_key(|&class| self.counts[class]).filter(|_| self.total > 0)
    }

    /// Those of answering the commonest class.
    fn mistakes(&self) -> u32 {
        self.total - self.counts.iter().max().unwrap_or(&0)
    }

    fn value(&self, class: usize, tally: Tally, bounds: usize) -> f32 {
        (tally.right as f32 - BOUND_COST * bounds as f32 + self.priors[class])
            / (tally.rows as f32 + self.caution)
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
        // A lone clause is settled in one round.
        for _ in 0..draft.clauses.len().min(2) {
            for index in (0..draft.clauses.len()).rev() {
                let column = draft.clauses.remove(index).column;
                covers.remove(index);
                let reached = covers.iter().fold(self.rows.clone(), Rows::and);
                let others: usize = draft.clauses.iter().map(|clause| self.sample.bounds(clause)).sum();
                let value = |tally, bounds| self.value(draft.class, tally, others + bounds);
                let (clause, tally) = best_clause(self.sample, column, draft.class, &reached, value);
                best = (tally, value(tally, clause.as_ref().map_or(0, |clause| self.sample.bounds(clause))));
                if let Some(clause) = clause {
                    covers.insert(index, self.sample.rows_of(std::slice::from_ref(&clause)));
                    draft.clauses.insert(index, clause);
                }
            }
        }
        let (tally, value) = best;
        (!draft.clauses.is_empty() && self.is_telling(draft.class, tally)).then_some((draft, value))
    }
}

/// A place where the list could stop.
struct Ending {
    rules: usize,
    /// The answer for the other rows.
    usual: usize,
    /// The mistakes, and the prices of the rules.
    cost: u32,
}

/// `population` holds the clauses of each rule, the fittest first.
pub fn compact(
    sample: &Sample<'_>,
    population: impl Iterator<Item = Vec<Clause>>,
    most_rules: usize,
) -> Vec<Draft> {
    let mut known = BTreeSet::new();
    let distinct = population.filter(|clauses| !clauses.is_empty() && known.insert(clauses.clone()));
    let candidates: Vec<(Rows, Vec<Clause>)> =
        distinct.take(CANDIDATES * sample.role.actions.len()).map(|it| (sample.rows_of(&it), it)).collect();
    let mut left = Remainder::new(sample, sample.rows_of(&[]));
    let mut drafts: Vec<Draft> = Vec::new();
    let mut best = Ending { rules: 0, usual: left.commonest().unwrap_or(0), cost: left.mistakes() };
    let mut spent = 0;
    while drafts.len() + 1 < most_rules && spent < best.cost {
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
        let covered = sample.rows_of(&draft.clauses);
        spent +=
            covered.shared(&left.rows) - covered.shared(&left.by_class[draft.class]) + sample.price(&draft);
        left.rows.remove(&covered);
        left = Remainder::new(sample, left.rows);
        drafts.push(draft);
        let cost = spent + left.mistakes();
        if cost < best.cost {
            best = Ending { rules: drafts.len(), usual: left.commonest().unwrap_or(best.usual), cost };
        }
    }
    drafts.truncate(best.rules);
    drafts.push(Draft { clauses: Vec::new(), class: best.usual });
    prune(sample, drafts)
}

/// From the end, drops each rule that saves no more mistakes than its price and luck would explain.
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
        let disputed =
            decided.iter().filter(|&row| is_right(row, class) != is_right(row, later[row])).count();
        let luck = if sample.is_small() { 0.0 } else { DOUBT * (disputed as f32).sqrt() };
        if saved as f32 > sample.price(&drafts[index]) as f32 + luck {
            covers[index].iter().for_each(|row| later[row] = class);
        } else {
            drafts.remove(index);
        }
    }
    drafts
}
