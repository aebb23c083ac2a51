//! The named choices of a role, as minds and worlds refer to them.

use serde::{Deserialize, Serialize};

/// One of a role's named choices.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Choice(u16);

impl Choice {
    pub(crate) const fn new(index: usize) -> Self {
        Self(index as u16)
    }

    /// Its position in [`Role::actions`](super::Role::actions).
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}
