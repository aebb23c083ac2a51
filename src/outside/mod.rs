//! Other people's programs: starting one, talking to it, keeping what it prints, and an environment as a world.
//!
//! Only a name that the user has typed, or that a program has registered, leads here. No file does: a save of an
//! environment holds its description, and no way to reach it.

mod actions;
mod channel;
mod console;
mod frame;
mod observations;
mod program;
mod session;
mod space;
mod survey;
#[cfg(test)]
mod tests;
mod tuning;
mod world;

pub use channel::{Channel, Connect, GYM_PREFIX, command, gymnasium};
pub use console::{Console, Printed};
pub use program::{Heard, Program, shell};
pub use world::{KIND, Opening, build, open, restore};
