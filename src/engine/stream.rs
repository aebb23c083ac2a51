//! Random streams that give the same numbers on every machine.
//!
//! Only the raw generator comes from `rand`. Its distributions may change between versions, so
//! the few that we need are derived here and pinned by tests.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// A stream of random numbers. Each agent has its own, and so has the world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Stream(Xoshiro256PlusPlus);

impl Stream {
    /// Stream number `index` of a run. Streams of different seeds or indices are independent.
    pub(crate) fn new(seed: u64, index: u64) -> Self {
        let base = Xoshiro256PlusPlus::seed_from_u64(seed).next_u64();
        Self(Xoshiro256PlusPlus::seed_from_u64(base ^ index))
    }

    /// A whole number from 0 to `count - 1`, or 0 if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.below_u64(count as u64) as usize
    }

    #[inline]
    pub(crate) fn below_u64(&mut self, count: u64) -> u64 {
        ((u128::from(self.0.next_u64()) * u128::from(count)) >> 64) as u64
    }

    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f32 {
        (self.0.next_u64() >> 40) as u32 as f32 / (1 << 24) as f32
    }

    /// A number from a bell-shaped distribution with a mean of 0 and a variance of 1: a sum of three even ones.
    pub(crate) fn bell(&mut self) -> f32 {
        2.0 * (self.unit() + self.unit() + self.unit()) - 3.0
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f32) -> bool {
        self.unit() < probability
    }

    /// Keeps each bit of a word with the given probability.
    ///
    /// It compares 64 random fractions with the probability at once, a binary digit a round. Each
    /// round settles half of the bits, so a word takes about eight draws instead of 64.
    #[inline]
    pub(crate) fn thin(&mut self, mut unsettled: u64, probability: f32) -> u64 {
        if probability >= 1.0 {
            return unsettled;
        }
        let mut kept = 0;
        let mut digits = (probability * 4_294_967_296.0) as u32;
        while unsettled != 0 && digits != 0 {
            let zeros = !self.0.next_u64();
            if digits >> 31 == 1 {
                kept |= unsettled & zeros;
                unsettled &= !zeros;
            } else {
                unsettled &= zeros;
            }
            digits <<= 1;
        }
        kept
    }

    /// The same for three words, lowest first. Most often only that one has any bits.
    #[inline(always)]
    pub(crate) fn thin_words(&mut self, [low, middle, high]: [u64; 3], probability: f32) -> [u64; 3] {
        let low = self.thin(low, probability);
        if middle | high == 0 {
            return [low, 0, 0];
        }
        [low, self.thin(middle, probability), self.thin(high, probability)]
    }

    /// Picks an item with probability proportional to its weight, or the last if all weigh nothing.
    pub(crate) fn roulette<T>(&mut self, items: impl Iterator<Item = (T, f32)> + Clone) -> Option<T> {
        let mut point = self.unit() * items.clone().map(|(_, weight)| weight.max(0.0)).sum::<f32>();
        let mut last = None;
        for (item, weight) in items {
            point -= weight.max(0.0);
            last = Some(item);
            if point < 0.0 {
                break;
            }
        }
        last
    }
}

/// The lowest `width` bits of three words, lowest first, as [`Stream::thin_words`] takes them.
#[inline]
pub(crate) fn low_words(width: u32) -> [u64; 3] {
    let word = |index: u32| u64::MAX.checked_shr(64 - width.saturating_sub(64 * index).min(64));
    [word(0).unwrap_or(0), word(1).unwrap_or(0), word(2).unwrap_or(0)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_generator_is_the_reference_xoshiro() {
        // The first output from the state 1, 2, 3, 4 is rotl(1 + 4, 23) + 1.
        let mut stream: Stream = ron::from_str("(s: (1, 2, 3, 4))").unwrap();
        assert_eq!(stream.0.next_u64(), 41_943_041);
    }

    #[test]
    fn derived_numbers_are_pinned() {
        let mut stream = Stream::new(7, 1);
        let drawn = (stream.below(1000), stream.unit(), stream.thin(0xffff_ffff, 0.3));
        assert_eq!(drawn, (416, 0.530_390_74, 430_088_295));
    }

    #[test]
    fn thinning_keeps_the_stated_share() {
        let mut stream = Stream::new(1, 0);
        for probability in [0.0, 0.002, 0.33, 0.85, 1.0] {
            let kept: u32 = (0..8000).map(|_| stream.thin(u64::MAX, probability).count_ones()).sum();
            assert!((kept as f32 / 512_000.0 - probability).abs() <= 0.003, "{probability}: {kept}");
        }
    }

    #[test]
    fn roulette_follows_the_weights() {
        let mut stream = Stream::new(2, 0);
        let mut hits = [0u32; 3];
        for _ in 0..8000 {
            hits[stream.roulette([1.0, 0.0, 3.0].into_iter().enumerate()).unwrap()] += 1;
        }
        assert!(hits[0].abs_diff(2000) < 150 && hits[1] == 0, "{hits:?}");
    }
}
