//! The kinds of thing that can lie on a tile, and sets of them.

use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use serde::{Deserialize, Serialize};

pub const MOST_THINGS: usize = 64;

/// A position in the legend's list of things. Each state of a thing, such as `door.open`, has its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thing(pub usize);

/// A set of things, such as those on one tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Things(u64);

impl Things {
    pub const NONE: Self = Self(0);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn has(self, thing: Thing) -> bool {
        self.overlaps(thing.into())
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub fn first(self) -> Option<Thing> {
        (!self.is_empty()).then(|| Thing(self.0.trailing_zeros() as usize))
    }

    pub fn iter(mut self) -> impl Iterator<Item = Thing> + Clone {
        std::iter::from_fn(move || self.first().inspect(|&first| self = self - first.into()))
    }
}

impl From<Thing> for Things {
    fn from(thing: Thing) -> Self {
        Self(1 << thing.0)
    }
}

impl FromIterator<Thing> for Things {
    fn from_iter<I: IntoIterator<Item = Thing>>(things: I) -> Self {
        things.into_iter().fold(Self::NONE, |set, thing| set | thing.into())
    }
}

impl BitOr for Things {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Things {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Things {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Things {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
