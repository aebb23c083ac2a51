//! Which key runs which command: the command table's defaults, under a person's own bindings.

use std::fmt::{self, Display};
use std::path::PathBuf;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use etcetera::BaseStrategy;
use serde::Deserialize;

use super::commands::{self, Command};
use crate::catalog::Pairs;
use crate::engine::{Error, Excerpt, Result};
use crate::store::{Format, read_text};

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
pub struct Keymap(Vec<(Chord, &'static Command)>);

impl Default for Keymap {
    fn default() -> Self {
        let bindings = |command: &'static Command| {
            command.keys.iter().filter_map(move |key| Some((Chord::parse(key).ok()?, command)))
        };
        Self(commands::all().flat_map(bindings).collect())
    }
}

#[derive(Deserialize)]
struct KeyFile<'a> {
    #[serde(borrow)]
    keys: Pairs<'a, Vec<String>>,
}

impl Keymap {
    /// The defaults, under `$ANIMAT_KEYS` or else `animat/keys.ron` in the configuration folder.
    pub fn from_environment() -> Result<Self> {
        let usual = || {
            Some(etcetera::choose_base_strategy().ok()?.config_dir().join("animat/keys.ron"))
                .filter(|path| path.exists())
        };
        let chosen = std::env::var_os("ANIMAT_KEYS").filter(|path| !path.is_empty()).map(PathBuf::from);
        match chosen.or_else(usual) {
            Some(path) => Self::patched(&read_text(&path)?).map_err(|error| error.in_file(path.display())),
            None => Ok(Self::default()),
        }
    }

    /// Each command that the file names gets those keys instead of its own.
    pub fn patched(text: &str) -> Result<Self> {
        Format::Keys.require(text)?;
        let file = Excerpt::new(text);
        let mut defaults = Self::default().0;
        let mut own = Vec::new();
        for (name, keys) in file.parse::<KeyFile<'_>>()?.keys.distinct(file)? {
            let locate = |error| file.part(name).locate(error);
            let command = commands::named(name).map_err(locate)?;
            defaults.retain(|(_, other)| other.name != command.name);
            for key in keys {
                own.push((Self::bindable(key, command, &own).map_err(locate)?, command));
            }
        }
        own.extend(defaults);
        Ok(Self(own))
    }

    fn bindable(key: &str, command: &Command, taken: &[(Chord, &Command)]) -> Result<Chord> {
        let chord = Chord::parse(key)?;
        let rival = taken.iter().find(|(other, rival)| *other == chord && rival.scope == command.scope);
        let objection = match (chord, rival) {
            (Chord { code: KeyCode::Char('[' | 'A'..='D' | 'O'), control: false }, _) => {
                "on a slow link an arrow key can arrive as it".to_owned()
            }
            (Chord { code: KeyCode::Esc, .. }, _) if command.name != "dismiss" => {
                "on a slow link any arrow key can arrive as it".to_owned()
            }
            (Chord { code: KeyCode::Char('1'..='9'), control: false }, _) => {
                "the digits take a role's actions".to_owned()
            }
            (_, Some((_, rival))) => format!("it is already bound to `{}`", rival.name),
            _ => return Ok(chord),
        };
        Err(Error::new(format!("`{key}` cannot be bound: {objection}")))
    }

    /// The commands that a key might run, in the order to try them.
    pub fn commands(&self, chord: Chord) -> impl Iterator<Item = &'static Command> {
        self.0.iter().filter(move |(bound, _)| *bound == chord).map(|(_, command)| *command)
    }

    pub fn keys(&self, name: &str) -> impl Iterator<Item = Chord> {
        self.0.iter().filter(move |(_, command)| command.name == name).map(|(chord, _)| *chord)
    }

    /// How to run a command, for a sentence: its first key, or else its name on the `:` line.
    pub fn how(&self, name: &str) -> String {
        self.keys(name).next().map_or_else(|| format!(":{name}"), |chord| chord.to_string())
    }
}
