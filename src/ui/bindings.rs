//! Which key runs which command: the command table's defaults, under a person's own bindings.

use std::path::PathBuf;

use crossterm::event::KeyCode;
use etcetera::BaseStrategy;
use serde::Deserialize;

use super::commands::{self, Command};
use super::keymap::{Chord, Keymap};
use crate::catalog::Pairs;
use crate::engine::{Error, Excerpt, Result};
use crate::store::{Format, read_text};

impl Default for Keymap {
    fn default() -> Self {
        let bindings = |command: &'static Command| {
            command.keys.iter().filter_map(move |key| Some((Chord::parse(key).ok()?, command.name)))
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
            defaults.retain(|(_, other)| *other != command.name);
            for key in keys {
                own.push((Self::bindable(key, command, &own).map_err(locate)?, command));
            }
        }
        Ok(Self(own.into_iter().map(|(chord, command)| (chord, command.name)).chain(defaults).collect()))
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
        self.0
            .iter()
            .filter(move |(bound, _)| *bound == chord)
            .filter_map(|(_, name)| commands::named(name).ok())
    }
}
