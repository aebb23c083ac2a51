//! While an outside agent or environment gives no answer, the simulation can obey no key. Ctrl-C then ends the wait.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{Event, KeyCode, KeyModifiers};

use crate::debug::Notice;
use crate::outside::Console;

pub struct Stall {
    is_under_way: bool,
    is_given_up: Arc<AtomicBool>,
}

impl Stall {
    /// `on_overdue` is called on the simulation's thread, for as long as it waits.
    pub fn watch(console: &Console, on_overdue: impl Fn() + Send + 'static) -> Self {
        let is_given_up = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&is_given_up);
        console.attend(move || {
            on_overdue();
            !flag.swap(false, Ordering::Relaxed)
        });
        Self { is_under_way: false, is_given_up }
    }

    pub fn begin(&mut self) -> Notice {
        self.is_under_way = true;
        Notice::plain("Waiting for the agent or the environment to answer. Ctrl-C interrupts it.")
    }

    /// Returns whether there was one.
    pub fn end(&mut self) -> bool {
        self.is_given_up.store(false, Ordering::Relaxed);
        std::mem::take(&mut self.is_under_way)
    }

    pub fn give_up(&self) {
        self.is_given_up.store(true, Ordering::Relaxed);
    }

    /// Gives up if this is Ctrl-C, and says so.
    pub fn is_ended_by(&self, event: &Event) -> bool {
        let is_interrupt = matches!(event, Event::Key(key) if key.code == KeyCode::Char('c') && key.modifiers == KeyModifiers::CONTROL);
        if self.is_under_way && is_interrupt {
            self.give_up();
        }
        self.is_under_way && is_interrupt
    }
}
