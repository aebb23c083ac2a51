//! A world that goes on in real time while people come and go.
//!
//! One thread owns the [`Room`]: the simulation, its history, the players and the files. It hands out each present as an
//! immutable value. Each person has a [`Visit`], on a thread of their own, which makes views of that and answers their
//! questions on copies. So nothing that one person asks can make the world or another person wait.

mod admission;
mod attending;
mod handle;
mod keeper;
mod mailbox;
mod opening;
mod present;
mod rights;
mod room;
mod state;
#[cfg(test)]
pub mod tests;
mod turns;
mod visit;
mod worker;

pub use attending::{Arrival, Part};
pub use handle::RoomHandle;
pub use opening::{Opened, Plan};
pub use room::{PlayerStatus, Room, Status};
pub use state::Account;
pub use visit::{Door, Visit};
pub use worker::give_way_to_the_world;
