//! The accounts of this machine, and which of them is at the other end of a socket.

use std::os::unix::net::UnixStream;

use nix::unistd::{Uid, User};

use crate::debug::shared::Account;
use crate::engine::{Error, Result};

/// An account that has no name, as in a container, goes by its number.
fn account_of(uid: u32) -> Account {
    let name = User::from_uid(Uid::from_raw(uid)).ok().flatten().map(|user| user.name);
    Account { uid, name: name.unwrap_or_else(|| uid.to_string()) }
}

pub fn own_account() -> Account {
    account_of(Uid::effective().as_raw())
}

/// By its name, or else by its number.
pub fn account_named(name: &str) -> Result<Account> {
    match User::from_name(name) {
        Ok(Some(user)) => Ok(Account { uid: user.uid.as_raw(), name: user.name }),
        _ => name
            .parse()
            .map(account_of)
            .map_err(|_| Error::new(format!("this machine has no account `{name}`"))),
    }
}

/// The kernel's word on who holds the other end.
pub fn peer_uid(stream: &UnixStream) -> Result<u32> {
    #[cfg(any(target_os = "linux", target_os = "android"))]
    let uid = nix::sys::socket::getsockopt(stream, nix::sys::socket::sockopt::PeerCredentials)
        .map(|peer| peer.uid());
    #[cfg(not(any(target_os = "linux", target_os = "android")))]
    let uid = nix::unistd::getpeereid(stream).map(|(uid, _)| uid.as_raw());
    uid.map_err(|error| Error::new(format!("cannot tell who is at the other end of the socket: {error}")))
}
