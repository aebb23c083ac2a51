//! Where a shared world's socket is, and the locks that give a name to one host.
//!
//! Each account has a folder that only it can enter. A world that allows guests has its socket in a second one, which others
//! can pass through but neither list nor change. Both are checked on every use, since anyone can make a folder in `/tmp`.

use std::fmt::{self, Display};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io::ErrorKind;
use std::os::unix::fs::{DirBuilderExt, FileTypeExt, MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::thread;
use std::time::{Duration, Instant};

use rustix::fs::{FlockOperation, flock};

use super::accounts::{account_named, own_account};
use crate::debug::shared::Account;
use crate::engine::{Error, Result};
use crate::store::{io_error, open_own};

const LONGEST_NAME: usize = 32;
const SOCKET: &str = "sock";
/// A host that has just been killed may hold its lock for a moment longer.
const LOCK_PATIENCE: Duration = Duration::from_secs(1);

/// The name of a shared world. It has only characters that mean nothing in a path.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorldName(String);

/// A world, and the account that serves it.
#[derive(Clone, Debug)]
pub struct Address {
    pub owner: Account,
    pub name: WorldName,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Private,
    Guests,
}

/// The folder that holds every account's folders of sockets.
#[derive(Clone, Debug)]
pub struct Runtime(pub PathBuf);

/// A socket that has been bound. Dropping it removes the socket, and only then frees the name.
pub struct Claim {
    pub path: PathBuf,
    _lock: File,
}

impl FromStr for WorldName {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_plain =
            text.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)) && !text.starts_with('-');
        let wanted = format!("1 to {LONGEST_NAME} letters, digits, `-` or `_`");
        let fits = is_plain && (1..=LONGEST_NAME).contains(&text.len());
        if fits { Ok(Self(text.to_owned())) } else { Err(Error::expected("a world's name", wanted, text)) }
    }
}

impl Display for WorldName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl FromStr for Address {
    type Err = Error;

    /// `NAME` or `OWNER/NAME`.
    fn from_str(text: &str) -> Result<Self> {
        match text.split_once('/') {
            Some((owner, name)) => Ok(Self { name: name.parse()?, owner: account_named(owner)? }),
            None => Ok(Self { name: text.parse()?, owner: own_account() }),
        }
    }
}

impl Access {
    fn folder_mode(self) -> u32 {
        if self == Self::Private { 0o700 } else { 0o711 }
    }
}

/// Makes a folder with exactly this mode, unless it is there.
pub fn make_folder(folder: &Path, mode: u32) -> Result<()> {
    let parent = folder.parent().map_or(Ok(()), fs::create_dir_all);
    let made = parent.and_then(|()| DirBuilder::new().mode(mode).create(folder));
    match made.and_then(|()| fs::set_permissions(folder, Permissions::from_mode(mode))) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => {
            Err(io_error("create this folder", folder, &error))
        }
        _ => Ok(()),
    }
}

/// Holds a lock until the file is dropped or the process dies. `None` if someone else holds it.
pub fn lock(path: &Path) -> Result<Option<File>> {
    let file = open_own(path)?;
    let deadline = Instant::now() + LOCK_PATIENCE;
    loop {
        match flock(&file, FlockOperation::NonBlockingLockExclusive) {
            Ok(()) => return Ok(Some(file)),
            Err(rustix::io::Errno::WOULDBLOCK) if Instant::now() < deadline => {
                thread::sleep(LOCK_PATIENCE / 20)
            }
            Err(rustix::io::Errno::WOULDBLOCK) => return Ok(None),
            Err(error) => return Err(io_error("lock it", path, &error.into())),
        }
    }
}

impl Runtime {
    /// `$ANIMAT_RUNTIME` if set, else the temporary folder.
    pub fn find() -> Self {
        let chosen = std::env::var_os("ANIMAT_RUNTIME").filter(|path| !path.is_empty());
        let path = chosen.map_or_else(std::env::temp_dir, PathBuf::from);
        Self(std::path::absolute(&path).unwrap_or(path))
    }

    fn folder(&self, uid: u32, access: Access) -> PathBuf {
        self.0.join(format!("animat-{uid}{}", if access == Access::Guests { "-open" } else { "" }))
    }

    /// The folder, if it is there. It is an error if someone else could have put a socket in it.
    fn checked_folder(&self, uid: u32, access: Access) -> Result<Option<PathBuf>> {
        let folder = self.folder(uid, access);
        let Ok(found) = folder.symlink_metadata() else { return Ok(None) };
        let mode = found.mode() & 0o777;
        let fault = match () {
            () if !found.is_dir() => "it is a link or a file, not a folder".to_owned(),
            () if found.uid() != uid => format!("it belongs to another account (uid {})", found.uid()),
            () if mode & !access.folder_mode() != 0 => {
                format!("its mode is {mode:o}, not {:o}", access.folder_mode())
            }
            () => return Ok(Some(folder)),
        };
        let advice = "put it right, or set ANIMAT_RUNTIME to another folder";
        Err(Error::new(format!("this folder is not safe for sockets, since {fault}; {advice}"))
            .in_file(folder.display()))
    }

    /// The folders that hold an account's sockets, as far as this account can enter them, the private one first.
    fn folders(&self, uid: u32) -> Result<Vec<PathBuf>> {
        if uid != own_account().uid {
            return Ok(self.checked_folder(uid, Access::Guests)?.into_iter().collect());
        }
        // Anyone can take the name of the guests' folder, and that must not cut the owner off from a private world.
        let for_guests = self.checked_folder(uid, Access::Guests).inspect_err(|error| log::warn!("{error}"));
        Ok(self.checked_folder(uid, Access::Private)?.into_iter().chain(for_guests.ok().flatten()).collect())
    }

    /// Where the world's socket may be.
    pub fn sockets(&self, Address { owner, name }: &Address) -> Result<Vec<PathBuf>> {
        Ok(self
            .folders(owner.uid)?
            .into_iter()
            .map(|folder| folder.join(format!("{name}.{SOCKET}")))
            .collect())
    }

    /// The names of this account's sockets, some of which may be stale.
    pub fn names(&self) -> Result<Vec<WorldName>> {
        let folders = self.folders(own_account().uid)?;
        let entries = folders.into_iter().filter_map(|folder| fs::read_dir(folder).ok()).flatten().flatten();
        let name = |entry: fs::DirEntry| {
            entry.file_name().to_str()?.strip_suffix(SOCKET)?.strip_suffix('.')?.parse().ok()
        };
        let mut names: Vec<WorldName> = entries.filter_map(name).collect();
        names.sort();
        names.dedup();
        Ok(names)
    }

    fn own_folder(&self, access: Access) -> Result<PathBuf> {
        let uid = own_account().uid;
        make_folder(&self.folder(uid, access), access.folder_mode())?;
        // Without the sticky bit, anyone could rename the folder away and put their own in its place.
        let is_open = self.0.metadata().is_ok_and(|base| base.mode() & 0o1002 == 0o0002);
        Error::unless(!is_open, "anyone can rename what is in this folder; `chmod +t` prevents that")
            .map_err(|error| error.in_file(self.0.display()))?;
        self.checked_folder(uid, access)?.ok_or_else(|| Error::new("the folder for sockets has gone"))
    }

    /// Takes the name, and listens on it. A socket that is there while the lock is free was left by a host that died.
    pub fn claim(&self, name: &WorldName, access: Access) -> Result<(Claim, UnixListener)> {
        let lock = lock(&self.own_folder(Access::Private)?.join(format!("{name}.lock")))?;
        let lock = lock.ok_or_else(|| {
            Error::new(format!("`{name}` is being served already; `--stop {name}` stops it"))
        })?;
        let path = self.own_folder(access)?.join(format!("{name}.{SOCKET}"));
        let too_long =
            |_| Error::new("this path is too long for a socket; set ANIMAT_RUNTIME to a shorter one");
        SocketAddr::from_pathname(&path).map_err(|error| too_long(error).in_file(path.display()))?;
        for old in self.sockets(&Address { owner: own_account(), name: name.clone() })? {
            if old.symlink_metadata().is_ok_and(|found| found.file_type().is_socket()) {
                fs::remove_file(&old).map_err(|error| io_error("remove this stale socket", &old, &error))?;
            }
        }
        let listener = UnixListener::bind(&path).map_err(|error| io_error("listen on it", &path, &error))?;
        let claim = Claim { path, _lock: lock };
        let mode = Permissions::from_mode(if access == Access::Private { 0o600 } else { 0o666 });
        fs::set_permissions(&claim.path, mode)
            .map_err(|error| io_error("set its mode", &claim.path, &error))?;
        Ok((claim, listener))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        fs::remove_file(&self.path).ok();
    }
}
