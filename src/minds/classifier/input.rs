//! A situation as conditions test it: bits for the symbols, and the numbers as they are.

use crate::engine::{Stream, low_words};

/// Bit `i` is position `i` of a condition as it is written.
pub type Bits = ruint::aliases::U192;

/// Senses as a classifier system sees them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub bits: Bits,
    pub numbers: Vec<f32>,
}

/// The lowest `width` bits.
#[inline]
pub fn low_bits(width: u32) -> Bits {
    Bits::from_limbs(low_words(width))
}

/// Keeps each bit of `among` with the given probability.
#[inline]
pub fn thin(among: Bits, probability: f32, stream: &mut Stream) -> Bits {
    Bits::from_limbs(stream.thin_words(among.into_limbs(), probability))
}
