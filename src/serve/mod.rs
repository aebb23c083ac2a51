//! Carries a shared world over a Unix socket. The host draws every screen, and a client only passes keys and bytes.
//!
//! Nothing that a client says is trusted. Its account comes from the kernel, and its messages are bounded in size and rate.

mod accounts;
mod address;
mod attach;
mod client;
mod link;
pub mod load;
mod server;
mod wire;

pub use accounts::{account_named, own_account};
pub use address::{Address, Runtime, WorldName};
pub use attach::attach;
pub use client::{list, stop};
pub use server::{Hosting, Server};
pub use wire::{Attachment, Listing};
