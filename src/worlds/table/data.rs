//! A table of examples, once it has been read.

use serde::{Deserialize, Serialize};

use super::cell::Decimal;
use crate::engine::{ActionSpec, Choice, Cuts, Reading, Role, Scale, Sense, Stream};
use crate::questions::Examples;

/// A column's thresholds come from at most so many of the training rows.
const MOST_SAMPLED: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub name: String,
    /// `None` for a column of numbers.
    pub categories: Option<Vec<String>>,
}

#[derive(Clone, Debug, Default)]
pub struct Data {
    pub target: String,
    pub classes: Vec<String>,
    /// Those besides the target.
    pub columns: Vec<Column>,
    /// Row by row: a number, the position of a category, or NaN for a missing value.
    pub cells: Vec<f32>,
    /// The class of each row. There are none in a table of rows to predict.
    pub labels: Vec<u16>,
    /// Where each row is in its file.
    pub lines: Vec<usize>,
    /// How the file writes its numbers.
    pub decimal: Decimal,
}

/// The rows to learn from, and those to be judged on.
#[derive(Clone, Debug, Default)]
pub struct Split {
    pub training: Vec<usize>,
    pub held_out: Vec<usize>,
}

pub fn shuffle(rows: &mut [usize], stream: &mut Stream) {
    for last in (1..rows.len()).rev() {
        rows.swap(last, stream.below(last + 1));
    }
}

impl Data {
    pub fn rows(&self) -> usize {
        self.lines.len()
    }

    pub fn row(&self, row: usize) -> &[f32] {
        &self.cells[row * self.columns.len()..][..self.columns.len()]
    }

    #[inline]
    pub fn readings(&self, row: usize) -> impl Iterator<Item = Reading> {
        self.columns.iter().zip(self.row(row)).map(|(column, &cell)| match column.categories {
            _ if cell.is_nan() => Reading::Absent,
            Some(_) => Reading::Symbol(cell as u16),
            None => Reading::Number(cell),
        })
    }

    pub fn class(&self, row: usize) -> Choice {
        Choice::new(self.labels[row].into())
    }

    /// The first of the classes that most of these rows have.
    pub fn commonest_class(&self, rows: &[usize]) -> Choice {
        let mut counts = vec![0; self.classes.len()];
        rows.iter().for_each(|&row| counts[self.class(row).index()] += 1);
        Choice::new((0..counts.len()).rev().max_by_key(|&class| counts[class]).unwrap_or(0))
    }

    pub fn everything(&self) -> Split {
        Split { training: (0..self.rows()).collect(), held_out: Vec::new() }
    }

    /// Stratified folds: each class is shuffled and dealt out in turn. This holds out one of them, counted from 0.
    pub fn split(&self, folds: usize, fold: usize, stream: &mut Stream) -> Split {
        let mut order = self.everything().training;
        shuffle(&mut order, stream);
        order.sort_by_key(|&row| self.labels[row]);
        let mut fold_of = vec![0; order.len()];
        order.into_iter().enumerate().for_each(|(dealt, row)| fold_of[row] = dealt % folds);
        let (held_out, training) = (0..fold_of.len()).partition(|&row| fold_of[row] == fold);
        Split { training, held_out }
    }

    /// The body that senses a row. Each number's range and thresholds come from the training rows alone.
    pub fn role(&self, training: &[usize]) -> Role {
        let sense = |(index, column): (usize, &Column)| {
            let sense = match &column.categories {
                Some(categories) => Sense::among(&column.name, categories),
                None => {
                    let values =
                        training.iter().map(|&row| self.row(row)[index]).filter(|cell| !cell.is_nan());
                    measure(&column.name, values.collect())
                }
            };
            Sense { optional: (0..self.rows()).any(|row| self.row(row)[index].is_nan()), ..sense }
        };
        let answer = |class: &String| ActionSpec::new(class);
        let senses = self.columns.iter().enumerate().map(sense).collect();
        let mut role = Role::new("classifier", senses, self.classes.iter().map(answer).collect());
        role.extensions.insert(Examples { usual: self.commonest_class(training) });
        role
    }
}

fn measure(name: &str, values: Vec<f32>) -> Sense {
    let low = values.iter().copied().reduce(f32::min).unwrap_or(0.0);
    let high = values.iter().copied().fold(low.next_up(), f32::max);
    let stride = values.len().div_ceil(MOST_SAMPLED).max(1);
    let cuts = Cuts::of(values.into_iter().step_by(stride).collect());
    Sense { scale: Scale::Ranked(cuts), ..Sense::number(name, low, high) }
}
