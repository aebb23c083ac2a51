//! One condition on one sense, and the search for the best one to add to a rule.

use serde::{Deserialize, Serialize};

use crate::engine::{Choice, Role, Test};
use crate::minds::code::{self, ABSENT};

const PLAIN_COST: f32 = 1.0;
const THRESHOLD_COST: f32 = 2.5;
const DENIAL_COST: f32 = 0.25;

/// A rule that a person has said is the one that a correction meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pick {
    pub clauses: Vec<Clause>,
    pub choice: Choice,
}

/// An example as the learner weighs it.
#[derive(Clone, Copy, Debug)]
pub struct Row<'a> {
    pub codes: &'a [u8],
    pub choice: Choice,
    pub weight: f32,
    /// Its place in the lesson, and that of the unbroken run of one choice that it is part of.
    pub place: usize,
    pub run: usize,
    pub corrects: bool,
}

/// The sense's code lies in a range, or outside it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clause {
    pub sense: usize,
    low: u8,
    high: u8,
    outside: bool,
}

/// The weight of the examples that make a choice, and of those that make another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub yes: f32,
    pub no: f32,
}

impl Tally {
    pub fn of<'a>(rows: impl IntoIterator<Item = &'a Row<'a>>, choice: Choice) -> Self {
        let mut tally = Self::default();
        rows.into_iter().for_each(|row| tally.add(row, choice));
        tally
    }

    #[inline]
    fn add(&mut self, row: &Row<'_>, choice: Choice) {
        *(if row.choice == choice { &mut self.yes } else { &mut self.no }) += row.weight;
    }

    fn plus(self, other: Self, times: f32) -> Self {
        Self { yes: self.yes + times * other.yes, no: self.no + times * other.no }
    }

    pub fn net(self) -> f32 {
        self.yes - self.no
    }

    pub fn total(self) -> f32 {
        self.yes + self.no
    }

    /// The share that make the choice. It is 0 of no examples.
    pub fn share(self) -> f32 {
        self.yes / self.total().max(f32::MIN_POSITIVE)
    }

    /// The information gain of Quinlan's (1990) FOIL, from narrowing `whole` down to this.
    pub fn gain(self, whole: Self) -> f32 {
        let purity = |it: Self| it.yes / (it.yes + it.no.max(0.0));
        if self.yes > 0.25 { self.yes * libm::log2f(purity(self) / purity(whole)) } else { f32::MIN }
    }
}

pub fn covers(clauses: &[Clause], codes: &[u8]) -> bool {
    clauses.iter().all(|clause| clause.holds(codes))
}

/// Each with the position of its sense.
pub fn tests(clauses: &[Clause], role: &Role) -> Vec<(usize, Test)> {
    clauses.iter().map(|clause| (clause.sense, clause.test(role))).collect()
}

pub fn cost(clauses: &[Clause], role: &Role) -> f32 {
    clauses.iter().map(|clause| clause.cost(role)).sum()
}

impl Clause {
    pub fn within(sense: usize, low: u8, high: u8) -> Self {
        Self { sense, low, high, outside: false }
    }

    /// The same condition, on another sense.
    pub fn on(self, sense: usize) -> Self {
        Self { sense, ..self }
    }

    /// The clause that holds wherever this does not.
    pub fn opposite(self, role: &Role) -> Self {
        let sense = &role.senses[self.sense];
        match (self.low, self.high, self.outside) {
            (1, high, false) if high < u8::MAX && code::is_number(sense) && !sense.optional => {
                Self::within(self.sense, high + 1, u8::MAX)
            }
            (low @ 2.., u8::MAX, false) if code::is_number(sense) && !sense.optional => {
                Self::within(self.sense, 1, low - 1)
            }
            _ => Self { outside: !self.outside, ..self },
        }
    }

    /// Whether `other` holds wherever this does.
    pub fn implies(self, other: Self) -> bool {
        self.sense == other.sense && (0..=u8::MAX).all(|code| !self.takes(code) || other.takes(code))
    }

    /// Whether it asks only if the sense is there.
    pub fn is_presence(self) -> bool {
        self.high == ABSENT
    }

    pub fn is_threshold(self, role: &Role) -> bool {
        code::is_number(&role.senses[self.sense]) && self.high != ABSENT
    }

    #[inline]
    pub fn takes(self, code: u8) -> bool {
        (self.low..=self.high).contains(&code) != self.outside
    }

    #[inline]
    pub fn holds(self, codes: &[u8]) -> bool {
        self.takes(codes[self.sense])
    }

    /// What it must be worth, in examples. A threshold has more ways of fitting by luck than a yes or no
    /// has, and a denial is harder to read.
    pub fn cost(self, role: &Role) -> f32 {
        let denial = if self.outside && self.high != ABSENT { DENIAL_COST } else { 0.0 };
        denial + if self.is_threshold(role) { THRESHOLD_COST } else { PLAIN_COST }
    }

    pub fn test(self, role: &Role) -> Test {
        let sense = &role.senses[self.sense];
        let inside = code::test(sense, self.low, self.high);
        match self.outside {
            false => inside,
            true if code::is_number(sense) || sense.optional || sense.symbols().len() > 3 => {
                Test::Not(Box::new(inside))
            }
            true => Test::of(sense, |reading| !inside.passes(reading)),
        }
    }

    /// The clause with the top score, of those that leave some of the rows in and some out. `score` is
    /// given the tally of those left in, and has the clause's cost taken off it.
    pub fn best(
        role: &Role,
        rows: &[&Row<'_>],
        choice: Choice,
        score: impl Fn(Tally) -> f32,
    ) -> Option<(Self, f32)> {
        let mut tallies = vec![[Tally::default(); 256]; role.senses.len()];
        for row in rows {
            tallies
                .iter_mut()
                .zip(row.codes)
                .for_each(|(tallies, &code)| tallies[usize::from(code)].add(row, choice));
        }
        let whole = Tally::of(rows.iter().copied(), choice);
        let mut best = None::<(Self, f32)>;
        for (sense, tallies) in tallies.iter().enumerate() {
            let seen: Vec<(u8, Tally)> =
                (0..=u8::MAX).zip(*tallies).filter(|it| it.1 != Tally::default()).collect();
            let mut offer = |low: u8, high: u8, inside: Tally| {
                for (outside, tally) in [(false, inside), (true, whole.plus(inside, -1.0))] {
                    let clause = Self { sense, low, high, outside };
                    let score = score(tally) - clause.cost(role);
                    // Sums in another order differ in their last digits, which must not settle a tie.
                    if best.is_none_or(|(_, top)| score > top + 0.05 + 1e-4 * top.abs()) {
                        best = Some((clause, score));
                    }
                }
            };
            let is_number = code::is_number(&role.senses[sense]);
            let values = seen.iter().filter(|(code, _)| seen.len() > 1 && (!is_number || *code == ABSENT));
            values.for_each(|&(code, tally)| offer(code, code, tally));
            let numbers = if is_number { &seen[seen.partition_point(|it| it.0 == ABSENT)..] } else { &[] };
            let present = whole.plus(tallies[0], -1.0);
            let mut below = Tally::default();
            for pair in numbers.windows(2) {
                let middle = pair[0].0 + (pair[1].0 - pair[0].0) / 2;
                below = below.plus(pair[0].1, 1.0);
                offer(1, middle, below);
                offer(middle + 1, u8::MAX, present.plus(below, -1.0));
            }
        }
        best
    }
}
