//! The host of a shared world: it takes the name, admits the accounts that it was told to, and stops in order.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use serde::Deserialize;

use super::accounts::{own_account, peer_uid};
use super::address::{Access, Claim, Runtime, WorldName, lock, make_folder};
use super::link::{self, Context};
use super::wire::{self, Hello, Listing, MOST_TO_A_HOST, ToClient, VERSION, Wants};
use crate::catalog::{Options, Registry};
use crate::debug::Speed;
use crate::debug::shared::{Account, Opened, Plan, Room, RoomHandle};
use crate::engine::{Error, Result};
use crate::store::Home;

/// The most terminals at once, and the most of them from one guest's account.
const MOST_CLIENTS: usize = 128;
const MOST_OF_A_GUEST: usize = 8;
/// The owner has this many more connections, so that a full host can still be listed and stopped.
const OWNERS_SPARE: usize = 16;
/// The time for a client to say what it wants, and for one that has stopped reading to take a message.
const PATIENCE: Duration = Duration::from_secs(10);
/// A guest's connection counts for this long after it ends, which bounds how often they can come and go.
const COOLING: Duration = Duration::from_millis(250);
/// The time for the last words to reach the terminals.
const LAST_CALL: Duration = Duration::from_secs(2);

/// What to serve, and to whom.
pub struct Hosting {
    pub name: WorldName,
    pub runtime: Runtime,
    pub registry: Registry,
    pub home: Home,
    pub world: Option<String>,
    pub options: Options,
    pub speed: Option<Speed>,
    pub starts_paused: bool,
    /// The memory for history, in bytes.
    pub budget: usize,
    pub guests: Vec<Account>,
}

enum Ending {
    /// By the owner's `--stop`, which waits for an answer.
    Asked(UnixStream),
    Signalled,
    /// The world's thread has panicked.
    Broken(Error),
}

pub struct Server {
    gate: Arc<Gate>,
    endings: Receiver<Ending>,
    claim: Claim,
    folder_lock: File,
    pub opened: Opened,
    pub folder: PathBuf,
}

/// Who may connect, and who is connected.
struct Gate {
    context: Context,
    socket: PathBuf,
    owner: Account,
    guests: Vec<Account>,
    /// The number of connections of each account.
    connections: Mutex<BTreeMap<u32, usize>>,
    endings: Sender<Ending>,
}

/// One connection's place in the count.
struct Slot {
    gate: Arc<Gate>,
    account: Account,
}

impl Server {
    /// Returns once the world can be joined.
    pub fn start(hosting: Hosting) -> Result<Self> {
        let Hosting { name, runtime, registry, home, world, options, speed, starts_paused, budget, guests } =
            hosting;
        let owner = own_account();
        let (claim, listener) =
            runtime.claim(&name, if guests.is_empty() { Access::Private } else { Access::Guests })?;
        // A host with another runtime folder, or on another machine, could still share this one.
        let folder = home.served().join(name.to_string());
        make_folder(&folder, 0o700)?;
        let taken = || {
            Error::new(format!("another host is serving `{name}` from this folder")).in_file(folder.display())
        };
        let folder_lock = lock(&folder.join("lock"))?.ok_or_else(taken)?;

        let name = name.to_string();
        let plan = Plan {
            name: name.clone(),
            registry: registry.clone(),
            home: home.clone(),
            folder: folder.clone(),
            world,
            options,
            speed,
            starts_paused,
            budget,
            owner: owner.uid,
        };
        let (room, opened) = plan.open()?;
        let (ending, endings) = mpsc::channel();
        let on_end = ending.clone();
        let room = RoomHandle::spawn(room, move |ended| {
            drop(ended.map_err(|panic| on_end.send(Ending::Broken(panic))))
        })?;
        let context = Context { name, room, registry, home };
        let socket = claim.path.clone();
        let gate =
            Arc::new(Gate { context, socket, owner, guests, connections: Mutex::default(), endings: ending });
        let accepting = Arc::clone(&gate);
        thread::Builder::new().spawn(move || accepting.accept(&listener)).map_err(Error::new)?;
        Ok(Self { gate, endings, claim, folder_lock, opened, folder })
    }

    pub fn listing(&self) -> Result<Listing> {
        self.gate.listing()
    }

    /// What asks it to stop, from any thread.
    pub fn stopper(&self) -> impl Fn() + Send + 'static {
        let endings = self.gate.endings.clone();
        move || drop(endings.send(Ending::Signalled))
    }

    /// Serves until it is stopped. If `--stop` finds that the world cannot be saved, it is told so, and the world goes on.
    pub fn run(self) -> Result<()> {
        let close = || self.gate.context.room.call(Room::close);
        let asker = loop {
            match self.endings.recv().map_err(Error::new)? {
                Ending::Broken(panic) => return Err(Error::new(format!("the world cannot go on: {panic}"))),
                Ending::Signalled => break close().map(|()| None)?,
                Ending::Asked(asker) => match close() {
                    Ok(()) => break Some(asker),
                    Err(error) => refuse(&asker, &format!("it cannot be saved, so it goes on: {error}")),
                },
            }
        };
        let deadline = Instant::now() + LAST_CALL;
        while !self.gate.connections().is_empty() && Instant::now() < deadline {
            thread::sleep(LAST_CALL / 100);
        }
        // The name is free before the answer, so that it can be served again at once.
        drop(self.claim);
        drop(self.folder_lock);
        asker.iter().for_each(|asker| drop(wire::send(asker, &ToClient::Stopped)));
        Ok(())
    }
}

fn refuse(stream: &UnixStream, cause: &impl ToString) {
    wire::send(stream, &ToClient::Refused(cause.to_string())).ok();
}

/// Reads until a deadline, however slowly the bytes come.
struct Timed<'a> {
    stream: &'a UnixStream,
    deadline: Instant,
}

impl Read for Timed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.stream.set_read_timeout(Some(left.ok_or(io::ErrorKind::TimedOut)?))?;
        self.stream.read(buffer)
    }
}

impl Gate {
    fn connections(&self) -> MutexGuard<'_, BTreeMap<u32, usize>> {
        self.connections.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn listing(&self) -> Result<Listing> {
        Ok(Listing {
            name: self.context.name.clone(),
            pid: std::process::id(),
            socket: self.socket.display().to_string(),
            allowed: self.guests.iter().map(|guest| guest.name.clone()).collect(),
            status: self.context.room.call(|room| Ok(room.status()))?,
        })
    }

    fn accept(self: Arc<Self>, listener: &UnixListener) {
        for stream in listener.incoming() {
            // This fails while the process is out of files, and would fail again at once.
            let Ok(stream) = stream else {
                thread::sleep(COOLING);
                continue;
            };
            match peer_uid(&stream).and_then(|uid| self.admit(uid)) {
                Ok(slot) => drop(thread::Builder::new().spawn(move || slot.serve(stream))),
                Err(refusal) => drop(stream.set_nonblocking(true).map(|()| refuse(&stream, &refusal))),
            }
        }
    }

    fn admit(self: &Arc<Self>, uid: u32) -> Result<Slot> {
        let account = [&self.owner].into_iter().chain(&self.guests).find(|account| account.uid == uid);
        let closed = || {
            Error::new("it is closed to your account; its owner can serve it with `--allow` and your name")
        };
        let account = account.ok_or_else(closed)?.clone();
        let mut connections = self.connections();
        let is_owner = uid == self.owner.uid;
        let all: usize = connections.values().sum();
        let own = connections.get(&uid).copied().unwrap_or(0);
        Error::unless(all < MOST_CLIENTS + if is_owner { OWNERS_SPARE } else { 0 }, full())?;
        Error::unless(
            is_owner || own < MOST_OF_A_GUEST,
            format_args!("an account can attach {MOST_OF_A_GUEST} terminals"),
        )?;
        connections.insert(uid, own + 1);
        Ok(Slot { gate: Arc::clone(self), account })
    }
}

fn full() -> String {
    format!("it is full, with {MOST_CLIENTS} terminals")
}

impl Slot {
    fn serve(self, stream: UnixStream) {
        if let Err(error) = self.answer(&stream) {
            refuse(&stream, &error);
        }
        drop(stream);
        if self.account != self.gate.owner {
            thread::sleep(COOLING);
        }
    }

    fn answer(&self, stream: &UnixStream) -> Result<()> {
        let gate = &self.gate;
        stream.set_write_timeout(Some(PATIENCE)).map_err(Error::new)?;
        // A client says nothing more until it is welcomed, so nothing is lost with this reader.
        let mut first = BufReader::new(Timed { stream, deadline: Instant::now() + PATIENCE });
        let Hello::<serde_json::Value> { animat, wants } =
            wire::receive(&mut first, MOST_TO_A_HOST).map_err(Error::new)?;
        stream.set_read_timeout(None).map_err(Error::new)?;
        match Wants::deserialize(wants) {
            Ok(Wants::Status | Wants::Stop) if self.account != gate.owner => {
                Err(Error::new("only its owner can list or stop it"))
            }
            Ok(Wants::Status) => {
                wire::send(stream, &ToClient::Status(Box::new(gate.listing()?))).map_err(Error::new)
            }
            Ok(Wants::Stop) => {
                let asker = stream.try_clone().map_err(Error::new)?;
                gate.endings.send(Ending::Asked(asker)).map_err(Error::new)
            }
            _ if animat != VERSION => Err(Error::new(format!(
                "the host is animat {VERSION}, and this client is animat {}; both must be the same version",
                animat.chars().take(40).collect::<String>()
            ))),
            Ok(Wants::Attach(wanted)) => {
                Error::unless(gate.connections().values().sum::<usize>() <= MOST_CLIENTS, full())?;
                link::serve(&gate.context, BufReader::new(stream), self.account.clone(), *wanted)
            }
            Err(error) => Err(Error::new(format!("a message is garbled: {error}"))),
        }
    }
}

impl Drop for Slot {
    fn drop(&mut self) {
        let mut connections = self.gate.connections();
        connections.entry(self.account.uid).and_modify(|count| *count -= 1);
        connections.retain(|_, count| *count > 0);
    }
}
