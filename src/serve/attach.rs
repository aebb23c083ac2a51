//! The client's end of an attached terminal. It sends the keys on, and writes the frames that come back.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{io, thread};

use crossterm::event::{Event, KeyCode, KeyModifiers};

use super::address::{Address, Runtime};
use super::client::Connection;
use super::wire::{self, Attachment, MOST_TO_A_CLIENT, ToClient, ToHost, Wants};
use crate::engine::{Error, Result};
use crate::ui::{Tty, TtyNews, terminal_size};

/// The host obeys every key. If it has no answer to Ctrl-C in this time, the client leaves by itself.
const PATIENCE: Duration = Duration::from_secs(2);
/// The `:` line holds no more than this, and a longer paste would be over the limit of a message.
const MOST_PASTED: usize = 4096;

enum Wake {
    Tty(TtyNews),
    Host(io::Result<ToClient>),
}

fn resized() -> ToHost {
    let (columns, rows) = terminal_size();
    ToHost::Input(Event::Resize(columns, rows))
}

/// Returns the host's last words, unless the terminal has gone.
pub fn attach(runtime: &Runtime, address: &Address, wanted: Attachment) -> Result<Option<String>> {
    let name = &address.name;
    let mut connection = Connection::open(runtime, address)?;
    Tty::require()?;
    connection.ask(name, Wants::Attach(Box::new(wanted)))?;
    let Connection { stream, mut reader } = connection;
    // The channel is bounded, so that a host cannot fill this process's memory.
    let (wake, woken) = mpsc::sync_channel(64);
    let on_news = wake.clone();
    let mut tty = Tty::take_over(move |news| drop(on_news.send(Wake::Tty(news))))?;
    thread::spawn(move || {
        loop {
            let message = wire::receive(&mut reader, MOST_TO_A_CLIENT);
            let is_last = message.is_err();
            if wake.send(Wake::Host(message)).is_err() || is_last {
                return;
            }
        }
    });

    let mut leave_by: Option<Instant> = None;
    let mut is_writing = false;
    loop {
        let wake = match leave_by {
            Some(due) => woken.recv_timeout(due.saturating_duration_since(Instant::now())),
            None => woken.recv().map_err(RecvTimeoutError::from),
        };
        let wake =
            wake.map_err(|_| Error::new(format!("the host of `{name}` does not answer, so you have left")))?;
        leave_by.take_if(|_| matches!(wake, Wake::Host(_)));
        let message = match wake {
            Wake::Tty(TtyNews::Stop) => return Ok(None),
            Wake::Tty(TtyNews::Written) => {
                is_writing = false;
                ToHost::Drawn
            }
            Wake::Tty(TtyNews::Continued) => {
                tty.enter();
                resized()
            }
            Wake::Tty(TtyNews::Input(Event::Resize(..))) => resized(),
            Wake::Tty(TtyNews::Input(Event::Paste(text))) => {
                ToHost::Input(Event::Paste(text.chars().take(MOST_PASTED).collect()))
            }
            Wake::Tty(TtyNews::Input(event)) => {
                if matches!(event, Event::Key(key) if (key.code, key.modifiers) == (KeyCode::Char('c'), KeyModifiers::CONTROL))
                {
                    leave_by.get_or_insert(Instant::now() + PATIENCE);
                }
                ToHost::Input(event)
            }
            Wake::Host(Ok(ToClient::Frame(frame))) if !is_writing && wire::only_draws(&frame) => {
                is_writing = true;
                tty.write_frame(frame.into_bytes());
                continue;
            }
            Wake::Host(Ok(ToClient::Suspend)) => {
                tty.suspend();
                resized()
            }
            Wake::Host(Ok(ToClient::Mouse(wanted))) => {
                tty.report_mouse(wanted);
                resized()
            }
            Wake::Host(Ok(ToClient::Goodbye(words))) => return Ok(Some(words)),
            Wake::Host(Ok(ToClient::Refused(cause))) => return Err(Error::new(format!("`{name}`: {cause}"))),
            Wake::Host(Ok(_)) => {
                return Err(Error::new(format!("the host of `{name}` sent something other than a screen")));
            }
            Wake::Host(Err(_)) => {
                return Err(Error::new(format!(
                    "the link to `{name}` is lost; attach again once it is served"
                )));
            }
        };
        // If the host has gone, the reader says so, after any last words.
        if wire::send(&stream, &message).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock) {
            return Err(Error::new(format!("the host of `{name}` does not answer, so you have left")));
        }
    }
}
