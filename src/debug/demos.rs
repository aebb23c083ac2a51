//! Demonstration files: one for each takeover, kept in step with the present branch.
//!
//! Files are only ever appended to. Moves that are undone are withdrawn by a retraction line, and
//! written again if their branch is returned to.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

use super::timeline::{Record, Rewrite};
use crate::engine::{By, Error, Result};
use crate::store::trace::retraction_line;
use crate::store::{Home, io_error};

/// While the disk refuses them, lines are held up to this size.
const MOST_PENDING: usize = 32 << 20;

pub struct Demos {
    home: Home,
    header: String,
    /// What has not reached the disk yet.
    pending: BTreeMap<Arc<Path>, Vec<u8>>,
}

impl Demos {
    pub fn new(home: Home, header: String) -> Self {
        Self { home, header, pending: BTreeMap::new() }
    }

    pub fn begin(&self, stem: &str, by: By) -> Arc<Path> {
        let path = match by {
            By::Driver => self.home.driven().join(format!("driver-{stem}.jsonl")),
            _ => self.home.demos().join(format!("{stem}.jsonl")),
        };
        std::path::absolute(&path).unwrap_or(path).into()
    }

    /// A whole trace of these moves, for when their own files cannot be written.
    pub fn whole<'a>(&self, records: impl Iterator<Item = &'a Record>) -> String {
        records.fold(self.header.clone(), |text, record| text + &record.line)
    }

    pub fn append(&mut self, file: &Arc<Path>, line: &str) {
        self.pending.entry(Arc::clone(file)).or_default().extend(line.as_bytes());
    }

    /// Returns the files that it changed.
    pub fn rewrite(&mut self, rewrite: &Rewrite) -> BTreeSet<Arc<Path>> {
        let mut changed = BTreeSet::new();
        if rewrite.undone.is_empty() && rewrite.redone.is_empty() {
            return changed;
        }
        let mut first_undone = BTreeMap::new();
        for entry in rewrite.undone.iter().rev() {
            first_undone.extend(entry.record().map(|record| (&record.file, entry.tick)));
        }
        let retractions = first_undone.into_iter().map(|(file, tick)| (file, retraction_line(tick)));
        let redone = rewrite
            .redone
            .iter()
            .filter_map(|entry| entry.record())
            .map(|record| (&record.file, record.line.clone()));
        // A path can come from a replay file, which must not lead us to write elsewhere. And a
        // demonstration that its owner has removed stays removed.
        let folders = [self.home.demos(), self.home.driven()].map(|folder| folder.canonicalize().ok());
        for (file, line) in retractions.chain(redone) {
            let is_ours = || {
                file.canonicalize()
                    .is_ok_and(|real| folders.iter().flatten().any(|folder| real.parent() == Some(folder)))
            };
            if self.pending.contains_key(file) || is_ours() {
                self.append(file, &line);
                changed.insert(Arc::clone(file));
            }
        }
        changed
    }

    pub fn is_behind(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Whether so much is waiting for the disk that no more should be recorded.
    pub fn is_full(&self) -> bool {
        self.pending.values().map(Vec::len).sum::<usize>() > MOST_PENDING
    }

    /// Writes what is pending. What cannot be written is kept for the next try.
    pub fn flush(&mut self) -> Result<()> {
        let mut failure = None;
        self.pending.retain(|file, bytes| {
            let append =
                |()| append_to(file, &self.header, bytes).map_err(|error| io_error("write it", file, &error));
            file.parent()
                .map_or(Ok(()), Home::create)
                .and_then(append)
                .map_err(|error| failure = Some(error))
                .is_err()
        });
        failure
            .map_or(Ok(()), |error| Err(Error::new(format!("the demonstration is not on disk yet: {error}"))))
    }
}

/// Takes from `bytes` exactly what was written, so that a retry never repeats half a line.
fn append_to(path: &Path, header: &str, bytes: &mut Vec<u8>) -> io::Result<()> {
    let mut file = OpenOptions::new().append(true).create(true).open(path)?;
    // It is empty when new, and also if its owner has moved it away in the middle of a takeover.
    if file.metadata()?.len() == 0 && !bytes.starts_with(header.as_bytes()) {
        bytes.splice(..0, header.bytes());
    }
    while !bytes.is_empty() {
        match file.write(bytes)? {
            0 => return Err(io::ErrorKind::WriteZero.into()),
            written => drop(bytes.drain(..written)),
        }
    }
    Ok(())
}
