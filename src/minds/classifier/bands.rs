//! Finds the rules whose intervals hold an input's numbers, 256 at a time.
//!
//! Each number's range is cut into bands. For each band there is a bitset of the rules that hold none of it, and one
//! of those that hold only a part. Only the latter need a closer look.

use super::condition::{Condition, Interval};
use super::index::{BLOCK, Bitset};

/// The first is for an absent number, and the last for exactly 1.
const BANDS: usize = 18;

#[derive(Clone, Copy, Debug, Default)]
struct Band {
    outside: Bitset,
    unsure: Bitset,
}

#[derive(Clone, Debug, Default)]
pub struct BandIndex {
    /// For each block of rules, and each number.
    blocks: Vec<Vec<[Band; BANDS]>>,
}

#[inline]
fn band_of(number: f32) -> usize {
    if number < 0.0 { 0 } else { (1 + (number * (BANDS - 2) as f32) as usize).min(BANDS - 1) }
}

impl BandIndex {
    pub fn insert(&mut self, slot: usize, condition: &Condition) {
        self.write(slot, condition, |word, bit| *word |= bit);
    }

    pub fn remove(&mut self, slot: usize, condition: &Condition) {
        self.write(slot, condition, |word, bit| *word &= !bit);
    }

    /// Calls `mark` with each word that tells of a rule, and the rule's bit for it.
    fn write(&mut self, slot: usize, condition: &Condition, mark: impl Fn(&mut u64, u64)) {
        if condition.intervals.is_empty() {
            return;
        }
        while self.blocks.len() <= slot / BLOCK {
            self.blocks.push(vec![Default::default(); condition.intervals.len()]);
        }
        let word = slot % BLOCK / 64;
        let numbers = self.blocks[slot / BLOCK].iter_mut().zip(&condition.intervals);
        for (bands, interval) in numbers.filter(|(_, interval)| **interval != Interval::ANY) {
            let first = band_of(interval.low);
            let last = band_of(interval.high);
            for (index, band) in bands.iter_mut().enumerate() {
                let is_unsure =
                    index == first && interval.low != 0.0 || index == last && interval.high != 1.0;
                mark(&mut band.outside[word], u64::from(index < first || index > last) << (slot % 64));
                mark(&mut band.unsure[word], u64::from(is_unsure) << (slot % 64));
            }
        }
    }

    /// Keeps those of a block's rules that hold the numbers. `conditions` are those of all the slots.
    #[inline]
    pub fn narrow(&self, block: usize, numbers: &[f32], conditions: &[Condition], matching: &mut Bitset) {
        let mut unsure = Bitset::default();
        for (bands, &number) in self.blocks.get(block).into_iter().flatten().zip(numbers) {
            let band = &bands[band_of(number)];
            *matching = std::array::from_fn(|word| matching[word] & !band.outside[word]);
            unsure = std::array::from_fn(|word| unsure[word] | band.unsure[word]);
        }
        for (word, (matching, unsure)) in matching.iter_mut().zip(unsure).enumerate() {
            let mut left = *matching & unsure;
            while left != 0 {
                let bit = left.trailing_zeros() as usize;
                let holds = conditions[block * BLOCK + word * 64 + bit].holds_numbers(numbers);
                *matching ^= u64::from(!holds) << bit;
                left &= left - 1;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.blocks.iter().map(|block| size_of_val(&**block)).sum()
    }
}
