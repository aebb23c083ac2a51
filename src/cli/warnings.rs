//! Passes on what the library logs about a user's files: to standard error, or else to the screen.

use std::collections::BTreeSet;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};

use log::{LevelFilter, Log, Metadata, Record};

use super::output;

static WARNINGS: Warnings = Warnings(Mutex::new(State { said: BTreeSet::new(), screen: None }));

struct Warnings(Mutex<State>);

struct State {
    /// A sweep reads the same file for every run, and one warning is enough.
    said: BTreeSet<String>,
    screen: Option<Sender<String>>,
}

/// A program that has a logger of its own keeps it.
pub fn install() {
    if log::set_logger(&WARNINGS).is_ok() {
        log::set_max_level(LevelFilter::Warn);
    }
}

/// Sends every warning to the receiver, for as long as that lives.
pub fn divert() -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    WARNINGS.0.lock().map(|mut state| state.screen = Some(sender)).ok();
    receiver
}

impl Log for Warnings {
    fn enabled(&self, _metadata: &Metadata<'_>) -> bool {
        true
    }

    fn log(&self, record: &Record<'_>) {
        let Ok(mut state) = self.0.lock() else { return };
        let text = record.args().to_string();
        let is_on_screen = state.screen.as_ref().is_some_and(|screen| screen.send(text.clone()).is_ok());
        if !is_on_screen && state.said.insert(text.clone()) {
            output::say("warning", &text);
        }
    }

    fn flush(&self) {}
}
