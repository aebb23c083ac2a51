//! The training rows in the form that rules are valued on.

use super::clause::{Clause, Draft, Tally};
use crate::catalog::code;
use crate::catalog::table::Data;
use crate::engine::Role;

const FEW_ROWS: usize = 50;

/// The training rows as codes, column by column.
pub struct Sample<'a> {
    pub role: &'a Role,
    pub columns: Vec<Vec<u8>>,
    pub classes: Vec<usize>,
}

/// A bit for each row.
#[derive(Clone)]
pub struct Rows(Vec<u64>);

impl Rows {
    pub fn such_that(count: usize, holds: impl Fn(usize) -> bool) -> Self {
        let word = |first: usize| {
            (first..count.min(first + 64)).fold(0, |word, row| word | u64::from(holds(row)) << (row - first))
        };
        Self((0..count).step_by(64).map(word).collect())
    }

    pub fn and(mut self, other: &Self) -> Self {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
        self
    }

    pub fn remove(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= !other);
    }

    pub fn shared(&self, other: &Self) -> u32 {
        self.0.iter().zip(&other.0).map(|(word, other)| (word & other).count_ones()).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = usize> {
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

    pub fn fits(&self, clauses: &[Clause], row: usize) -> bool {
        clauses.iter().all(|clause| clause.holds(self.columns[clause.column][row]))
    }

    /// Whether every row is too precious to be put down to luck.
    pub fn is_small(&self) -> bool {
        self.classes.len() <= FEW_ROWS
    }

    /// The thresholds or categories that a clause names.
    pub fn bounds(&self, clause: &Clause) -> usize {
        let accepts = &clause.accepts[1..];
        let ends = accepts.windows(2).filter(|pair| pair[0] != pair[1]).count();
        let taken = accepts.iter().filter(|&&is_taken| is_taken).count();
        let is_number = code::is_number(&self.role.senses[clause.column]);
        if is_number { ends } else { taken.min(accepts.len() - taken) }.max(1)
    }

    /// The mistakes that a rule must save to be kept: one for each bound.
    pub fn price(&self, draft: &Draft) -> u32 {
        if self.is_small() { 0 } else { draft.clauses.iter().map(|clause| self.bounds(clause) as u32).sum() }
    }

    pub fn rows_of(&self, clauses: &[Clause]) -> Rows {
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
