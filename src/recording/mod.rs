//! Worlds and minds that cannot be cloned, such as another process or a device.
//!
//! The debugger rewinds by cloning and replaying, and makes each decision again to explain it. So such a thing
//! sits behind a recording that all its clones share. A clone is a place in the recording. Whatever has been
//! asked there before is answered from it, and only something new reaches the real thing.

mod calls;
mod checkpoints;
mod mind;
mod outside_mind;
mod tape;
mod world;

pub use mind::RecordedMind;
pub use outside_mind::OutsideMind;
pub use world::{OutsideWorld, RecordedWorld};
