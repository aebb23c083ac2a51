//! How the room tells one person its news without ever waiting for them: each letter replaces the last of its kind.

use std::sync::{Mutex, PoisonError};

use super::super::Notice;
use super::present::Present;

#[derive(Default)]
pub struct Mail {
    pub present: Option<Present>,
    pub notice: Option<Notice>,
    /// Why the visit is over, if the room has ended it.
    pub farewell: Option<String>,
}

pub struct Mailbox {
    mail: Mutex<Mail>,
    /// It must not block.
    wake: Box<dyn Fn() + Send + Sync>,
}

impl Mailbox {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self { mail: Mutex::default(), wake: Box::new(wake) }
    }

    pub fn post(&self, write: impl FnOnce(&mut Mail)) {
        write(&mut self.mail.lock().unwrap_or_else(PoisonError::into_inner));
        (self.wake)();
    }

    pub fn take(&self) -> Mail {
        std::mem::take(&mut self.mail.lock().unwrap_or_else(PoisonError::into_inner))
    }
}
