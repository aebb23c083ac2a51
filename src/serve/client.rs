//! Reaching a host, and the requests that need no terminal.

use std::io::{BufReader, ErrorKind};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::accounts::{own_account, peer_uid};
use super::address::{Address, Runtime, WorldName};
use super::wire::{self, Hello, Listing, MOST_TO_A_CLIENT, ToClient, VERSION, Wants};
use crate::engine::{Error, Result, listed};
use crate::store::io_error;

/// The time for a host to answer. One that is asked to stop has to save first.
const PATIENCE: Duration = Duration::from_secs(10);
const PATIENCE_TO_STOP: Duration = Duration::from_secs(300);

pub struct Connection {
    pub stream: UnixStream,
    pub reader: BufReader<UnixStream>,
}

/// `None` if no host is listening.
fn connect(runtime: &Runtime, address: &Address) -> Result<Option<Connection>> {
    for path in runtime.sockets(address)? {
        let stream = match UnixStream::connect(&path) {
            Ok(stream) => stream,
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::ConnectionRefused) => {
                continue;
            }
            Err(error) => return Err(io_error("connect to it", &path, &error)),
        };
        Error::unless(
            peer_uid(&stream)? == address.owner.uid,
            format_args!("`{}` is not the one listening", address.owner.name),
        )
        .map_err(|error| error.in_file(path.display()))?;
        return Ok(Some(Connection {
            reader: BufReader::new(stream.try_clone().map_err(Error::new)?),
            stream,
        }));
    }
    Ok(None)
}

impl Connection {
    pub fn open(runtime: &Runtime, address: &Address) -> Result<Self> {
        let Address { owner, name } = address;
        connect(runtime, address)?.ok_or_else(|| match runtime.names() {
            _ if owner.uid != own_account().uid => Error::new(format!(
                "`{}` serves no world `{name}` to guests under {}. Check the name, that it runs with `--allow`, and that you share its ANIMAT_RUNTIME",
                owner.name,
                runtime.0.display()
            )),
            Ok(names) if names.iter().any(|other| other != name) => {
                let others: Vec<String> = names.iter().filter(|other| *other != name).map(|other| format!("`{other}`")).collect();
                Error::new(format!("`{name}` is not being served; your account has {}", listed(&others)))
            }
            _ => Error::new(format!("`{name}` is not being served by your account. `serve --list` tells if it is stopped. To join another account's, attach to OWNER/{name}")),
        })
    }

    /// Says what the client wants, and returns the host's first answer unless that is a refusal.
    pub fn ask(&mut self, name: &WorldName, wants: Wants) -> Result<ToClient> {
        let patience = if matches!(wants, Wants::Stop) { PATIENCE_TO_STOP } else { PATIENCE };
        self.stream.set_read_timeout(Some(patience)).map_err(Error::new)?;
        self.stream.set_write_timeout(Some(PATIENCE)).map_err(Error::new)?;
        // A host that refuses the account hangs up without reading, and its reason is still there to be read.
        wire::send(&self.stream, &Hello { animat: VERSION.to_owned(), wants }).ok();
        let answer = wire::receive(&mut self.reader, MOST_TO_A_CLIENT);
        self.stream.set_read_timeout(None).ok();
        match answer {
            Ok(ToClient::Refused(cause)) => Err(Error::new(format!("`{name}`: {cause}"))),
            Ok(answer) => Ok(answer),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(Error::new(format!("the host of `{name}` does not answer")))
            }
            Err(error) => Err(Error::new(format!("the host of `{name}` broke off: {error}"))),
        }
    }
}

/// This account's worlds. One whose host does not answer is left out, with a warning.
pub fn list(runtime: &Runtime) -> Result<Vec<Listing>> {
    let mut listings = Vec::new();
    for name in runtime.names()? {
        let address = Address { owner: own_account(), name };
        let Some(mut connection) = connect(runtime, &address)? else { continue };
        match connection.ask(&address.name, Wants::Status) {
            Ok(ToClient::Status(listing)) => listings.push(*listing),
            Ok(_) => log::warn!("the host of `{}` gave another answer than its status", address.name),
            Err(error) => log::warn!("{error}"),
        }
    }
    Ok(listings)
}

/// Returns once the world is on disk and its name is free.
pub fn stop(runtime: &Runtime, name: &WorldName) -> Result<()> {
    let address = Address { owner: own_account(), name: name.clone() };
    Connection::open(runtime, &address)?.ask(name, Wants::Stop).map(drop)
}
