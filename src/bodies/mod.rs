//! The senses that a world and a mind written for it must agree on, each declared once, with its type.
//!
//! The world builds its role from the declaration and writes values of it. The mind binds it to a role when
//! it is built, which fails by name if the role differs, and then reads values of it. Minds that fit any body
//! need none of this.

pub mod citizen;
mod imagination;
pub mod juggler;
pub mod locomotion;
pub mod pacman;
pub mod pasture;
pub mod player;
mod typed;
pub mod walker;
pub mod worker;

pub use imagination::{Imagination, Scratch};
pub use typed::{Bound, Seen, bind, require_controls};

use crate::engine::Sense;

/// The grain of what a sense tells (Buche 2012).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    /// How things stand in general, which is what to decide by.
    High,
    /// Where some thing is, which is what to steer by.
    Low,
}

impl Level {
    pub fn of(sense: &Sense) -> Self {
        sense.extensions.get().copied().unwrap_or(Self::Low)
    }
}

/// Marks a sense as [`Level::High`].
pub fn high_level(mut sense: Sense) -> Sense {
    sense.extensions.insert(Level::High);
    sense
}
