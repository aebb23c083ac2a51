//! A number for each hidden decision. Its width is fixed, so that the processor works on several at once.

use std::ops::{Add, AddAssign, Mul};

use serde::{Deserialize, Serialize};

use crate::engine::Stream;

pub const MOST_DECISIONS: usize = 16;
const TINY: f32 = 1e-30;

/// The decisions that a model does not have are 0 throughout.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<f32>", try_from = "Vec<f32>")]
pub struct Spread(pub [f32; MOST_DECISIONS]);

impl Spread {
    pub fn of(decisions: usize, mut value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(|decision| if decision < decisions { value(decision) } else { 0.0 }))
    }

    pub fn even(decisions: usize) -> Self {
        Self::of(decisions, |_| 1.0 / decisions as f32)
    }

    pub fn only(decision: usize) -> Self {
        Self::of(MOST_DECISIONS, |it| f32::from(it == decision))
    }

    pub fn all(value: f32) -> Self {
        Self([value; MOST_DECISIONS])
    }

    #[inline]
    pub fn zip(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self(std::array::from_fn(|decision| join(self.0[decision], other.0[decision])))
    }

    #[inline]
    pub fn sum(self) -> f32 {
        let quarter = |at: usize| (self.0[at] + self.0[at + 4]) + (self.0[at + 8] + self.0[at + 12]);
        (quarter(0) + quarter(1)) + (quarter(2) + quarter(3))
    }

    /// Divides each by each. Nothing over nothing is nothing.
    #[inline]
    pub fn over(self, other: Self) -> Self {
        self.zip(other, |a, b| a / b.max(TINY))
    }

    #[inline]
    pub fn normalised(self) -> Self {
        self * (1.0 / self.sum().max(TINY))
    }

    #[inline]
    pub fn total<'a>(all: impl IntoIterator<Item = &'a Self>) -> Self {
        all.into_iter().fold(Self::default(), |sum, &it| sum + it)
    }

    pub fn draw(self, decisions: usize, stream: &mut Stream) -> usize {
        stream.roulette(self.0.into_iter().take(decisions).enumerate()).unwrap_or(0)
    }

    pub fn likeliest(self) -> usize {
        likeliest(&self.0)
    }
}

/// The position of the first of the highest.
pub fn likeliest(chances: &[f32]) -> usize {
    chances.iter().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1)).map_or(0, |(index, _)| index)
}

impl Add for Spread {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        self.zip(other, f32::add)
    }
}

impl AddAssign for Spread {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul for Spread {
    type Output = Self;

    #[inline]
    fn mul(self, other: Self) -> Self {
        self.zip(other, f32::mul)
    }
}

impl Mul<f32> for Spread {
    type Output = Self;

    #[inline]
    fn mul(self, factor: f32) -> Self {
        self * Self::all(factor)
    }
}

impl From<Spread> for Vec<f32> {
    fn from(Spread(values): Spread) -> Self {
        values[..values.iter().rposition(|&value| value != 0.0).map_or(0, |last| last + 1)].to_vec()
    }
}

impl TryFrom<Vec<f32>> for Spread {
    type Error = &'static str;

    fn try_from(values: Vec<f32>) -> Result<Self, Self::Error> {
        let is_sound = values.len() <= MOST_DECISIONS && values.iter().all(|it| (0.0..f32::MAX).contains(it));
        is_sound
            .then(|| Self::of(values.len(), |it| values[it]))
            .ok_or("expected up to 16 numbers, none below 0")
    }
}
