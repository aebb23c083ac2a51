//! A person's theme and keys, as plain data. Their own process reads their files, and a host draws with the result.

use serde::{Deserialize, Serialize};

use super::super::app::App;
use super::super::keymap::Chord;
use super::super::theme::Scheme;
use super::super::{Keymap, Theme, commands};
use crate::catalog::Registry;
use crate::engine::{Error, Result};
use crate::store::Home;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Appearance {
    unicode: bool,
    surfaces: bool,
    colours: Vec<String>,
    /// Each key with its command.
    keys: Vec<(String, String)>,
}

impl Appearance {
    pub fn of(theme: &Theme, keymap: &Keymap) -> Self {
        Self {
            unicode: theme.unicode,
            surfaces: theme.scheme.surfaces,
            colours: theme.scheme.colours.iter().map(ToString::to_string).collect(),
            keys: keymap
                .0
                .iter()
                .map(|(chord, command)| (chord.to_string(), (*command).to_owned()))
                .collect(),
        }
    }

    /// The interface of someone who looks so. Without a `home` it touches no file.
    pub fn app(&self, home: Option<Home>, registry: Registry) -> Result<App> {
        let colours: Option<Vec<_>> = self.colours.iter().map(|colour| colour.parse().ok()).collect();
        let colours = colours.and_then(|colours| colours.try_into().ok());
        let colours = colours.ok_or_else(|| Error::new("the theme does not fit the palette"))?;
        let binding =
            |(key, command): &(String, String)| Ok((Chord::parse(key)?, commands::named(command)?.name));
        let keymap = Keymap(self.keys.iter().map(binding).collect::<Result<_>>()?);
        let theme = Theme { unicode: self.unicode, scheme: Scheme { surfaces: self.surfaces, colours } };
        Ok(App::new(theme, keymap, home, registry))
    }
}
