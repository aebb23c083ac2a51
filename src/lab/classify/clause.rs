//! A rule while it is being worked on. It tests the [`code`]s of a row's cells.

use crate::catalog::code::{self, ABSENT};
use crate::catalog::model::{Condition, ModelRule, Values};
use crate::engine::{Reading, Role, Scale, Sense, Test};

/// The codes of one column that a rule accepts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Clause {
    pub column: usize,
    /// For each code that the column can have.
    pub accepts: Vec<bool>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub clauses: Vec<Clause>,
    pub class: usize,
}

/// Some rows, and those of them that are of a class.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub rows: u32,
    pub right: u32,
}

/// Whether a test passes the readings of each code.
fn accepted(sense: &Sense, test: &Test) -> Vec<bool> {
    let codes = 0..=code::highest(sense);
    if let (Scale::Ranked(cuts), &Test::Between { low, high }) = (&sense.scale, test) {
        let bins = cuts.bin(low) + 1..=cuts.bin(high) + 1;
        return codes.map(|code| bins.contains(&code.into())).collect();
    }
    let example = |code: u8| match &sense.scale {
        Scale::Ranked(cuts) if code != ABSENT => {
            Reading::Number(cuts.start(usize::from(code) - 1).max(f32::MIN))
        }
        _ => code::reading(sense, code),
    };
    codes.map(|code| (code != ABSENT || sense.optional) && test.passes(example(code))).collect()
}

impl Clause {
    /// From a test for each sense. Those that accept anything are left out.
    pub fn all_of(role: &Role, tests: &[Test]) -> Vec<Self> {
        let clause = |(column, (sense, test)): (usize, (&Sense, &Test))| {
            let accepts = (*test != Test::Any).then(|| accepted(sense, test))?;
            accepts[usize::from(!sense.optional)..].contains(&false).then_some(Self { column, accepts })
        };
        role.senses.iter().zip(tests).enumerate().filter_map(clause).collect()
    }

    #[inline]
    pub fn holds(&self, code: u8) -> bool {
        self.accepts[usize::from(code)]
    }

    fn in_words(&self, sense: &Sense) -> Condition {
        let accepts = &self.accepts[1..];
        let names = |wanted: bool| -> Vec<String> {
            sense
                .symbols()
                .iter()
                .zip(accepts)
                .filter(|(_, it)| **it == wanted)
                .map(|(it, _)| it.name.clone())
                .collect()
        };
        let is = match &sense.scale {
            Scale::Ranked(cuts) => {
                let bins: Vec<usize> = (0..accepts.len()).filter(|&bin| accepts[bin]).collect();
                let runs = bins.chunk_by(|a, b| a + 1 == *b);
                Values::Within(runs.map(|run| (cuts.start(run[0]), cuts.start(run[0] + run.len()))).collect())
            }
            _ if names(false).len() < names(true).len() => Values::Except(names(false)),
            _ => Values::Among(names(true)),
        };
        Condition { column: sense.name.clone(), is, or_missing: self.holds(ABSENT) }
    }
}

impl Draft {
    pub fn in_words(&self, role: &Role, tally: Tally) -> ModelRule {
        ModelRule {
            when: self.clauses.iter().map(|clause| clause.in_words(&role.senses[clause.column])).collect(),
            then: role.actions[self.class].name.clone(),
            rows: tally.rows.into(),
            right: tally.right.into(),
        }
    }
}

impl Tally {
    #[inline]
    pub fn note(&mut self, is_right: bool) {
        self.rows += 1;
        self.right += u32::from(is_right);
    }
}

impl std::ops::Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { rows: self.rows + other.rows, right: self.right + other.right }
    }
}

impl std::ops::Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { rows: self.rows - other.rows, right: self.right - other.right }
    }
}
