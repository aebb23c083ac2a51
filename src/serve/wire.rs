//! The messages between a host and its clients: a line of JSON each.
//!
//! Only a client of the very same version may attach, so these can change freely. The exceptions are [`Hello`], and the
//! messages that list and stop a host, which a newer animat must be able to send to an older one.

use std::io::{self, BufRead, Read, Write};

use crossterm::event::Event;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::debug::shared::Status;
use crate::ui::Appearance;

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most bytes in a message to a host, and in one from it.
pub const MOST_TO_A_HOST: u64 = 32 << 10;
pub const MOST_TO_A_CLIENT: u64 = 16 << 20;

/// A client's first message.
#[derive(Serialize, Deserialize)]
pub struct Hello<W> {
    /// Its version.
    pub animat: String,
    pub wants: W,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Wants {
    Status,
    Stop,
    Attach(Box<Attachment>),
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Attachment {
    /// Absent for someone who only watches.
    pub player: Option<String>,
    pub agent: Option<String>,
    /// Columns and rows.
    pub size: (u16, u16),
    pub bytes_a_second: Option<u32>,
    pub appearance: Appearance,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToHost {
    Input(Event),
    /// The last frame has reached the terminal. The host sends no other until then.
    Drawn,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ToClient {
    Refused(String),
    Status(Box<Listing>),
    Stopped,
    Welcome,
    Frame(String),
    Suspend,
    Mouse(bool),
    /// The last message of a visit, with what to tell the person.
    Goodbye(String),
}

/// One entry of `animat serve --list`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Listing {
    pub name: String,
    pub pid: u32,
    pub socket: String,
    /// The other accounts that may join.
    pub allowed: Vec<String>,
    #[serde(flatten)]
    pub status: Status,
}

pub fn send(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    to.write_all(&line)
}

/// Reads one message of at most `most` bytes. One that is longer, or is not a `T`, is `InvalidData`.
pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead, most: u64) -> io::Result<T> {
    let mut line = Vec::new();
    from.take(most).read_until(b'\n', &mut line)?;
    let invalid = |cause: String| io::Error::new(io::ErrorKind::InvalidData, cause);
    match line.last() {
        Some(b'\n') => {
            serde_json::from_slice(&line).map_err(|error| invalid(format!("a message is garbled: {error}")))
        }
        _ if line.len() as u64 == most => {
            Err(invalid(format!("a message is over the limit of {most} bytes")))
        }
        _ => Err(io::ErrorKind::UnexpectedEof.into()),
    }
}

/// Whether a frame holds only text and the sequences that move the cursor, set colours and clear the screen. A host may be
/// another account's, and other sequences can make a terminal type or overwrite its clipboard.
pub fn only_draws(frame: &str) -> bool {
    let is_text = |text: &str| !text.contains(char::is_control);
    let is_drawing = |piece: &str| {
        let after_numbers =
            piece.strip_prefix('[').map(|it| it.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';'));
        after_numbers.and_then(|rest| rest.strip_prefix(['m', 'H', 'C', 'J'])).is_some_and(is_text)
    };
    let mut pieces = frame.split('\x1b');
    pieces.next().is_some_and(is_text) && pieces.all(is_drawing)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_may_draw_and_do_nothing_else() {
        assert!(only_draws("\x1b[0m\x1b[2J\x1b[3;4Hé\x1b[2C\x1b[38;5;200m[x"));
        for frame in [
            "\x1b]52;c;aGk=\x07",
            "a\r",
            "\x1b[6n",
            "\x1b[?1049l",
            "\x1b[1",
            "\x1b",
            "\u{9b}6n",
            "\x1b[1m\x07",
        ] {
            assert!(!only_draws(frame), "{frame:?}");
        }
    }

    #[test]
    fn a_long_message_is_refused_without_being_read() {
        let mut endless = io::BufReader::new(io::repeat(b' '));
        let error = receive::<ToHost>(&mut endless, 100).err().unwrap();
        assert_eq!(error.to_string(), "a message is over the limit of 100 bytes");
    }
}
