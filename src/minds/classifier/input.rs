//! A situation as conditions test it: bits for the symbols, and the numbers as they are.

/// Senses as a classifier system sees them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    /// Bit `i` is position `i` of a condition as it is written.
    pub bits: u128,
    pub numbers: Vec<f32>,
}

/// The lowest `width` bits.
pub fn low_bits(width: u32) -> u128 {
    u128::MAX.checked_shr(128 - width).unwrap_or(0)
}
