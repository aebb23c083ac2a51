//! The one way to write a file: claim it before the work, then write it whole or not at all.
//!
//! A slip of the finger must not cost someone their work, so a claim fails if the file holds anything but
//! an older output of the same kind.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::text::is_stream;
use super::{Content, io_error};
use crate::engine::{Error, Result};

const DRAFT_PREFIX: &str = ".animat-";

/// What an output may replace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replace {
    /// An empty file, or an older one of its own kind that is no demonstration.
    OwnKind,
    /// The user said `--force`, or animat chose the name itself.
    Anything,
}

/// A path that may be written.
#[derive(Clone, Debug)]
pub struct Output(PathBuf);

impl Output {
    /// Fails now if a later write would destroy something or plainly fail, so that a long run is not lost.
    pub fn claim(path: &Path, content: Content, replace: Replace) -> Result<Self> {
        if is_stream(path) {
            return Ok(Self(path.to_owned()));
        }
        if replace == Replace::OwnKind && path.metadata().is_ok_and(|old| old.is_file() && old.len() > 0) {
            let old = Content::of(path);
            if !old.is_some_and(|old| content.may_replace(old)) {
                let what = old.map_or(format!("not {content}"), |old| old.to_string());
                let cause =
                    format!("this file is {what}, so it is left alone; pick another name, or add --force");
                return Err(Error::new(cause).in_file(path.display()));
            }
        }
        draft(&target(path)).map_err(|error| io_error("write it", path, &error))?;
        Ok(Self(path.to_owned()))
    }

    /// Whether a file is one that an output was being written to.
    pub fn is_draft(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(DRAFT_PREFIX))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether the two are one file, whatever links lead to it.
    pub fn is_at(&self, path: &Path) -> bool {
        target(&self.0) == target(path)
    }

    /// Writes to a temporary file beside it, which is then renamed.
    pub fn write(&self, text: &str) -> Result<()> {
        self.write_bytes(text.as_bytes())
    }

    pub fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        let write = || {
            // Devices and pipes cannot be replaced, so they are written in place.
            if is_stream(&self.0) {
                return fs::write(&self.0, bytes);
            }
            let target = target(&self.0);
            let mut draft = draft(&target)?;
            draft.as_file_mut().write_all(bytes)?;
            draft.as_file().sync_data()?;
            draft.persist(target).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| io_error("write it", &self.0, &error))
    }

    /// Empties it, for an output that grows as a run goes on.
    pub(super) fn create(&self) -> Result<File> {
        File::create(&self.0).map_err(|error| io_error("write it", &self.0, &error))
    }
}

/// A rename would replace a link, rather than the file that it points to.
fn target(path: &Path) -> PathBuf {
    let in_real_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_real_folder).unwrap_or_else(|| path.to_owned())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    let permissions = fs::metadata(path).map_or(Permissions::from_mode(0o666), |old| old.permissions());
    let mut builder = tempfile::Builder::new();
    builder.prefix(DRAFT_PREFIX).suffix(".tmp").permissions(permissions).tempfile_in(folder_of(path))
}

/// Writes a new file, and leaves alone one that is already there.
pub fn write_unless_there(path: &Path, text: &str) -> Result<()> {
    match File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => {
            Err(io_error("write this file", path, &error))
        }
        _ => Ok(()),
    }
}

/// Opens a file to add to, or makes it, for this account alone. It is for the names that animat makes up in its own folders.
pub fn open_own(path: &Path) -> Result<File> {
    let opened = OpenOptions::new().append(true).create(true).mode(0o600).open(path);
    opened.map_err(|error| io_error("write it", path, &error))
}
