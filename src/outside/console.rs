//! What outside programs print. It goes to standard error, or to a pane while the workbench has the screen.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

const MOST_LINES: usize = 2000;
const LONGEST_LINE: usize = 1000;

/// Takes what an outside agent or environment prints. [`Registry::console`](crate::Registry::console) gives it.
#[derive(Clone, Default)]
pub struct Console(Arc<Shared>);

/// Whoever has the keyboard. It is told that an answer is overdue, and says whether to go on waiting.
type Attendant = Box<dyn Fn() -> bool + Send>;

#[derive(Default)]
struct Shared {
    attendant: Mutex<Option<Attendant>>,
    is_on_screen: AtomicBool,
    tick: AtomicU64,
    log: Mutex<Log>,
}

#[derive(Debug, Default)]
struct Log {
    lines: VecDeque<Printed>,
    /// The start of the last line, if its end has not come yet.
    unfinished: String,
    written: u64,
}

/// One line.
#[derive(Clone, Debug)]
pub struct Printed {
    /// The tick that was being made.
    pub tick: u64,
    /// Counts the calls of [`Console::write`].
    pub serial: u64,
    pub text: Arc<str>,
}

impl std::fmt::Debug for Console {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Console").finish_non_exhaustive()
    }
}

impl Console {
    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Adds text, which may start and end in the middle of a line.
    pub fn write(&self, text: &str) {
        if !self.is_on_screen() {
            std::io::stderr().write_all(text.as_bytes()).ok();
            return;
        }
        let tick = self.0.tick.load(Ordering::Relaxed);
        let mut log = self.log();
        log.written += 1;
        for piece in text.split_inclusive('\n') {
            log.add(tick, piece);
        }
    }

    /// Call it a few times a second while an answer is overdue. The workbench then says that it is waiting. Returns
    /// false once the user has pressed Ctrl-C.
    pub fn keep_waiting(&self) -> bool {
        self.0.attendant.lock().is_ok_and(|attendant| attendant.as_ref().is_none_or(|ask| ask()))
    }

    pub(crate) fn attend(&self, ask: impl Fn() -> bool + Send + 'static) {
        self.0.attendant.lock().map(|mut attendant| *attendant = Some(Box::new(ask))).ok();
    }

    pub(crate) fn show_on_screen(&self) {
        self.0.is_on_screen.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_on_screen(&self) -> bool {
        self.0.is_on_screen.load(Ordering::Relaxed)
    }

    #[inline]
    pub(crate) fn set_tick(&self, tick: u64) {
        self.0.tick.store(tick, Ordering::Relaxed);
    }

    /// The serial number of the latest text.
    pub(crate) fn written(&self) -> u64 {
        self.log().written
    }

    pub(crate) fn lines(&self) -> Vec<Printed> {
        self.log().lines.iter().cloned().collect()
    }

    pub(crate) fn last_line(&self) -> String {
        self.log().lines.back().map(|line| line.text.trim().to_owned()).unwrap_or_default()
    }

    pub(crate) fn clear(&self) {
        *self.log() = Log::default();
    }
}

impl Log {
    fn add(&mut self, tick: u64, piece: &str) {
        let begun = std::mem::take(&mut self.unfinished);
        if !begun.trim().is_empty() {
            self.lines.pop_back();
        }
        let whole = begun + piece;
        // A progress bar draws over its own line.
        let latest = whole.trim_end_matches(['\r', '\n']).rsplit('\r').next().unwrap_or_default();
        let text: String = latest.replace('\t', "    ").chars().take(LONGEST_LINE).collect();
        if !text.trim().is_empty() {
            self.lines.drain(..(self.lines.len() + 1).saturating_sub(MOST_LINES));
            self.lines.push_back(Printed { tick, serial: self.written, text: text.as_str().into() });
        }
        if !piece.ends_with('\n') {
            self.unfinished = text + if piece.ends_with('\r') { "\r" } else { "" };
        }
    }
}
