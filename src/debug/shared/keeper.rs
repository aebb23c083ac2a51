//! Keeps a shared world on disk: an ordinary save, and a journal of every change since.
//!
//! Saving a class's lessons on every tick would take more than the disk can give. A line of the journal is small, and is
//! written before anyone sees its tick, so a host that is killed loses at most that tick. Each save starts a new journal, and
//! the older ones go once the save is whole. A host that stops in order leaves only the save and its history.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::state::{Change, State};
use super::worker::give_way_to_the_world;
use crate::engine::{Error, Result};
use crate::store::{Brief, Content, Format, Output, REPLAY_EXTENSION, Replace, Save, io_error, open_own};

const SAVE: &str = "world.ron";
const JOURNAL: &str = "journal-";
const DAMAGED: &str = "journal-damaged";
/// A save is due after this long, or once the ticks in the journal have taken `MOST_TO_REDO`.
const SAVE_EVERY: Duration = Duration::from_secs(600);
const MOST_TO_REDO: Duration = Duration::from_secs(3);
/// The least time between two saves. It doubles with each that fails, up to `MOST_BETWEEN_TRIES`.
const LEAST_BETWEEN_SAVES: Duration = Duration::from_secs(1);
const MOST_BETWEEN_TRIES: Duration = Duration::from_secs(120);

#[derive(Serialize, Deserialize)]
enum Line<C> {
    Change(C),
    /// The last line. The journal with the next number goes on from here.
    Continued,
}

pub struct Keeper {
    folder: PathBuf,
    /// Absent after a change that it could not hold, until the next save.
    journal: Option<File>,
    saving: Option<JoinHandle<Result<()>>>,
    saved_at: Instant,
    rest: Duration,
    to_redo: Duration,
    /// Why the disk is behind, while it is.
    pub trouble: Option<Error>,
}

pub fn save_path(folder: &Path) -> PathBuf {
    folder.join(SAVE)
}

fn journal_path(folder: &Path, number: u64) -> PathBuf {
    folder.join(format!("{JOURNAL}{number}"))
}

/// The number and the path of each journal in the folder.
fn journals(folder: &Path) -> impl Iterator<Item = (u64, PathBuf)> {
    let numbered = |entry: fs::DirEntry| {
        Some((entry.file_name().to_str()?.strip_prefix(JOURNAL)?.parse().ok()?, entry.path()))
    };
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(numbered)
}

/// Makes the changes that followed the save, as far as the journals are whole.
pub fn redo(folder: &Path, state: &mut State) {
    for number in state.ledger.journal..u64::MAX {
        let path = journal_path(folder, number);
        let Ok(file) = File::open(&path) else { return };
        let mut is_continued = false;
        for (count, line) in (1..).zip(BufReader::new(file).lines()) {
            let done = match serde_json::from_str::<Line<Change>>(&line.unwrap_or_default()) {
                Ok(Line::Change(change)) => state.apply(&change),
                Ok(Line::Continued) => {
                    is_continued = true;
                    break;
                }
                Err(_) => Err(Error::new("it is cut short or damaged")),
            };
            if let Err(error) = done {
                // The next save removes the journals, and the rest of this one may be worth mending.
                fs::remove_file(folder.join(DAMAGED)).ok();
                fs::hard_link(&path, folder.join(DAMAGED)).ok();
                return log::warn!(
                    "{}:{count}: {error}, so the world goes on from tick {}",
                    path.display(),
                    state.tick()
                );
            }
        }
        if !is_continued {
            return;
        }
    }
}

/// Removes what a killed host was in the middle of writing.
pub fn remove_drafts(folder: &Path) {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| Output::is_draft(path)).for_each(|path| drop(fs::remove_file(path)));
}

impl Keeper {
    pub fn new(folder: PathBuf) -> Self {
        Self {
            folder,
            journal: None,
            saving: None,
            saved_at: Instant::now(),
            rest: LEAST_BETWEEN_SAVES,
            to_redo: Duration::ZERO,
            trouble: None,
        }
    }

    fn write_line(&mut self, line: &Line<&Change>) {
        let Some(journal) = &mut self.journal else { return };
        let text = serde_json::to_string(line).map_err(std::io::Error::other);
        if let Err(error) = text.and_then(|text| journal.write_all((text + "\n").as_bytes())) {
            self.trouble = Some(io_error("write the journal in", &self.folder, &error));
            self.journal = None;
        }
    }

    pub fn record(&mut self, change: &Change) {
        self.write_line(&Line::Change(change));
    }

    /// Counts the time that ticks have taken, which a restart would take again.
    pub fn spend(&mut self, time: Duration) {
        self.to_redo += time;
    }

    /// Ends the journal at a change that it cannot hold, so that a save follows soon.
    pub fn break_off(&mut self) {
        self.journal = None;
    }

    pub fn next_due(&self) -> Instant {
        let is_pressing = self.journal.is_none() || self.trouble.is_some() || self.to_redo >= MOST_TO_REDO;
        match self.saving {
            Some(_) => Instant::now() + LEAST_BETWEEN_SAVES / 10,
            None => self.saved_at + if is_pressing { self.rest } else { SAVE_EVERY },
        }
    }

    /// Hears from a save that has ended, and starts one that is due.
    pub fn tend(&mut self, brief: &Brief, state: &mut State) {
        if self.saving.as_ref().is_some_and(JoinHandle::is_finished) {
            self.finish_saving().ok();
        }
        if self.saving.is_none() && self.next_due() <= Instant::now() {
            self.start_saving(brief, state);
        }
    }

    fn start_saving(&mut self, brief: &Brief, state: &mut State) {
        // A journal that a killed host left unread must not be taken for a continuation.
        let highest = journals(&self.folder).map(|(number, _)| number).max().unwrap_or(0);
        let number = highest.max(state.ledger.journal).saturating_add(1);
        if number == state.ledger.journal.saturating_add(1) {
            self.write_line(&Line::Continued);
        }
        self.journal = open_own(&journal_path(&self.folder, number)).ok();
        self.to_redo = Duration::ZERO;
        state.ledger.journal = number;
        state.ledger.is_frozen = state.timeline.now().is_frozen();

        let folder = self.folder.clone();
        let brief = brief.clone();
        let sim = state.timeline.now().sim.clone();
        let ledger = state.ledger.clone();
        self.saving = Some(thread::spawn(move || {
            give_way_to_the_world();
            let output = Output::claim(&save_path(&folder), Content::Own(Format::Save), Replace::Anything)?;
            output.write(&Save::write_served(&brief, &sim, &ledger)?)?;
            journals(&folder)
                .filter(|(old, _)| *old < number)
                .for_each(|(_, path)| drop(fs::remove_file(path)));
            Ok(())
        }));
    }

    fn finish_saving(&mut self) -> Result<()> {
        let Some(saving) = self.saving.take() else { return Ok(()) };
        let saved = saving.join().unwrap_or_else(|_| Err(Error::new("the writer failed")));
        self.saved_at = Instant::now();
        self.rest = if saved.is_ok() { LEAST_BETWEEN_SAVES } else { (2 * self.rest).min(MOST_BETWEEN_TRIES) };
        self.trouble = saved.clone().err();
        saved
    }

    /// Saves, and waits until that is done.
    pub fn save(&mut self, brief: &Brief, state: &mut State) -> Result<()> {
        self.finish_saving().ok();
        self.start_saving(brief, state);
        self.finish_saving()
    }

    /// The same for a host that stops. It adds the history, so that the players can still go back to what they missed.
    pub fn close(&mut self, brief: &Brief, state: &mut State) -> Result<()> {
        self.save(brief, state)?;
        self.journal = None;
        fs::remove_file(journal_path(&self.folder, state.ledger.journal)).ok();
        let mut replay = state.timeline.replay(brief.clone());
        let path = save_path(&self.folder).with_extension(REPLAY_EXTENSION);
        let mut write = || {
            replay.state_hash = Some(state.timeline.now().state_hash()?);
            Output::claim(&path, Content::Own(Format::Replay), Replace::Anything)?.write(&replay.write()?)
        };
        write().unwrap_or_else(|error| log::warn!("the world is saved without its history: {error}"));
        Ok(())
    }
}
