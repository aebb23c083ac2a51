//! Autosaves: a save and its replay file, under a name that is this workbench's alone.

use std::fs;
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use rustix::process::{Pid, test_kill_process};

use super::timeline::Replay;
use crate::engine::{Error, Result, Simulation};
use crate::store::{Content, Format, Home, Output, REPLAY_EXTENSION, Replace, Save, unique_stem};

const KEPT: usize = 20;
const UNTOUCHED: &str = "untouched_";

/// Every autosave, newest first.
pub fn newest_first(home: &Home) -> Vec<PathBuf> {
    Home::newest_first(&home.autosaves(), "ron").into_iter().map(|(_, path)| path).collect()
}

/// The workbench made these names up, so no one else's file has them.
fn write(path: &Path, format: Format, text: &str) -> Result<()> {
    Output::claim(path, Content::Own(format), Replace::Anything)?.write(text)
}

/// Writes files on threads of their own, so that a slow disk never holds the simulation back.
pub struct Autosaver {
    folder: PathBuf,
    name: String,
    writing: Vec<JoinHandle<Result<()>>>,
}

impl Autosaver {
    pub fn new(home: &Home, world: &str) -> Self {
        let name = format!("{}-pid{}.ron", unique_stem(world), std::process::id());
        Self { folder: home.autosaves(), name, writing: Vec::new() }
    }

    pub fn is_busy(&self) -> bool {
        !self.writing.is_empty()
    }

    pub fn path(&self, is_untouched: bool) -> PathBuf {
        self.folder.join(format!("{}{}", if is_untouched { UNTOUCHED } else { "" }, self.name))
    }

    /// A world that was only looked at can be resumed, but must not push anyone's work out of the folder.
    pub fn save(&mut self, sim: Simulation, mut replay: Replay, is_untouched: bool) {
        let folder = self.folder.clone();
        let path = self.path(is_untouched);
        self.writing.push(thread::spawn(move || {
            Home::create(&folder)?;
            write(&path, Format::Save, &Save::write(&replay.brief, &sim)?)?;
            prune(&folder);
            if !replay.can_be_stored() {
                return Ok(());
            }
            replay.state_hash = Some(sim.state_hash()?);
            write(&path.with_extension(REPLAY_EXTENSION), Format::Replay, &replay.write()?)
        }));
    }

    pub fn save_beside(&mut self, demonstration: &Path, replay: Replay) {
        if !replay.can_be_stored() {
            return;
        }
        let path = demonstration.with_extension(REPLAY_EXTENSION);
        self.writing.push(thread::spawn(move || {
            path.parent().map(Home::create).transpose()?;
            write(&path, Format::Replay, &replay.write()?)
        }));
    }

    /// Reports on the writes that have ended, after waiting for them all if asked to.
    pub fn collect(&mut self, wait: bool) -> Result<()> {
        let ended = self.writing.extract_if(.., |thread| wait || thread.is_finished());
        let results: Vec<_> = ended
            .map(|thread| thread.join().unwrap_or_else(|_| Err(Error::new("the writer failed"))))
            .collect();
        results
            .into_iter()
            .collect::<Result<()>>()
            .map_err(|error| Error::new(format!("could not autosave: {error}")))
    }
}

/// Removes old autosaves, but none whose workbench is still running, and no file of anyone else's.
fn prune(folder: &Path) {
    let owner = |path: &Path| {
        Pid::from_raw(
            path.file_stem()?.to_str()?.rsplit_once("-pid")?.1.parse::<u32>().ok()?.try_into().ok()?,
        )
    };
    let is_untouched =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(UNTOUCHED));
    let (untouched, worked_on): (Vec<_>, Vec<_>) =
        Home::newest_first(folder, "ron").into_iter().map(|(_, path)| path).partition(is_untouched);
    for path in untouched.into_iter().skip(1).chain(worked_on.into_iter().skip(KEPT)) {
        if owner(&path).is_some_and(|pid| test_kill_process(pid).is_err()) {
            fs::remove_file(path.with_extension(REPLAY_EXTENSION)).ok();
            fs::remove_file(path).ok();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pruning_spares_the_newest_the_running_and_the_foreign() {
        let folder = tempfile::tempdir().unwrap();
        let running = std::process::id();
        let dead = i32::MAX;
        let old = ["mine.ron".to_owned(), format!("live-pid{running}.ron"), format!("gone-pid{dead}.ron")];
        let names = old.iter().cloned().chain((0..KEPT).map(|n| format!("new{n}-pid{dead}.ron")));
        let names = names.chain((0..30).map(|n| format!("{UNTOUCHED}{n}-pid{dead}.ron")));
        for (seconds, name) in (1..).zip(names) {
            let file = fs::File::create(folder.path().join(name)).unwrap();
            file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds)).unwrap();
        }
        prune(folder.path());
        assert_eq!(old.map(|name| folder.path().join(name).exists()), [true, true, false]);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), KEPT + 3);
    }
}
