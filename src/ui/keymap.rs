//! Keys, and the names of the commands that they are bound to.

use std::fmt::{self, Display};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::engine::{Error, Result};

const NAMED: [(&str, KeyCode); 14] = [
    ("space", KeyCode::Char(' ')),
    ("enter", KeyCode::Enter),
    ("tab", KeyCode::Tab),
    ("shift-tab", KeyCode::BackTab),
    ("esc", KeyCode::Esc),
    ("backspace", KeyCode::Backspace),
    ("delete", KeyCode::Delete),
    ("up", KeyCode::Up),
    ("down", KeyCode::Down),
    ("left", KeyCode::Left),
    ("right", KeyCode::Right),
    ("pageup", KeyCode::PageUp),
    ("pagedown", KeyCode::PageDown),
    ("home", KeyCode::Home),
];

/// A key, with or without Ctrl.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chord {
    pub code: KeyCode,
    pub control: bool,
}

impl Chord {
    fn names() -> impl Iterator<Item = (String, KeyCode)> {
        let functions = (1..=12).map(|number| (format!("f{number}"), KeyCode::F(number)));
        NAMED
            .into_iter()
            .chain([("end", KeyCode::End)])
            .map(|(name, code)| (name.to_owned(), code))
            .chain(functions)
    }

    pub fn parse(text: &str) -> Result<Self> {
        let (control, name) = text
            .strip_prefix("ctrl-")
            .or(text.strip_prefix("ctrl+"))
            .map_or((false, text), |name| (true, name));
        let code = match name.chars().collect::<Vec<_>>()[..] {
            [single] => Some(KeyCode::Char(single)),
            _ => Self::names().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, code)| code),
        };
        Ok(Self {
            code: code.ok_or_else(|| Error::unknown("key", text, Self::names().map(|(name, _)| name)))?,
            control,
        })
    }
}

impl From<KeyEvent> for Chord {
    fn from(event: KeyEvent) -> Self {
        Self { code: event.code, control: event.modifiers.contains(KeyModifiers::CONTROL) }
    }
}

impl Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = Self::names()
            .find(|(_, code)| *code == self.code)
            .map_or_else(|| self.code.to_string(), |(name, _)| name);
        write!(out, "{}{name}", if self.control { "ctrl-" } else { "" })
    }
}

/// Earlier bindings win where two apply.
#[derive(Clone)]
pub struct Keymap(pub(super) Vec<(Chord, &'static str)>);

impl Keymap {
    pub fn keys(&self, name: &str) -> impl Iterator<Item = Chord> {
        self.0.iter().filter(move |(_, command)| *command == name).map(|(chord, _)| *chord)
    }

    /// How to run a command, for a sentence: its first key, or else its name on the `:` line.
    pub fn how(&self, name: &str) -> String {
        self.keys(name).next().map_or_else(|| format!(":{name}"), |chord| chord.to_string())
    }
}
