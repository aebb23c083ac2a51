//! Rules that are cells of a table: they have no wildcards, and each interval is one bin.
//!
//! An input lies in one cell alone, so such rules can be looked up, however many there are.

use super::condition::{Condition, Interval};
use super::input::{Input, low_bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cells {
    /// The bits of a condition.
    pub width: u32,
    pub bins: u32,
    pub actions: u16,
}

impl Cells {
    /// The bin that holds a number. The bins leave no gap and do not overlap, whatever the rounding.
    fn bin(self, number: f32) -> Interval {
        let bins = self.bins.max(1);
        if number < 0.0 {
            return Interval::ABSENT;
        }
        let nth = |index: u32| Interval::bin((index as f32 + 0.5) / bins as f32, bins);
        let guess = ((number * bins as f32) as u32).min(bins - 1);
        let near = guess.saturating_sub(1)..(guess + 2).min(bins);
        near.map(nth).find(|bin| bin.holds(number)).unwrap_or_else(|| nth(guess))
    }

    pub fn has(self, condition: &Condition) -> bool {
        condition.care == low_bits(self.width)
            && condition.intervals.iter().all(|&interval| interval == self.bin(interval.low))
    }

    pub fn around(self, input: &Input) -> Condition {
        let intervals = input.numbers.iter().map(|&number| self.bin(number)).collect();
        Condition { care: low_bits(self.width), value: input.bits, intervals }
    }
}
