//! Plain text as the levels of a grid world whose file has `level_text: true`.

use std::borrow::Cow;

use ron::value::RawValue;
use serde::Deserialize;

use super::{Registry, Shelf};
use crate::engine::{Error, Excerpt, Result};
use crate::worlds::grid::{self, LevelText};

#[derive(Deserialize)]
struct WorldFile<'a> {
    kind: &'a str,
    #[serde(borrow)]
    setup: &'a RawValue,
}

/// A world whose legend a text is written in.
struct Host {
    file: Cow<'static, str>,
    setup: String,
    reader: LevelText,
}

impl Host {
    fn of(file: Cow<'static, str>) -> Option<Self> {
        let world: WorldFile<'_> = Excerpt::new(&file).parse().ok()?;
        let setup = Some(world.setup.trim().get_ron()).filter(|_| world.kind == grid::KIND.name)?;
        Some(Self { reader: LevelText::of(Excerpt::new(setup))?, setup: setup.to_owned(), file })
    }
}

impl Registry {
    fn host(&self, text: &str) -> Option<Host> {
        let names = self.names(Shelf::Worlds);
        let files = names.iter().filter_map(|name| self.text(&[Shelf::Worlds], name));
        let mut hosts = files.filter(|file| file.contains("level_text")).filter_map(Host::of);
        hosts.find(|host| host.reader.recognises(text))
    }

    pub(super) fn knows_levels(&self, text: &str) -> bool {
        self.host(text).is_some()
    }

    /// That world's file, with these levels in place of its own.
    pub(super) fn with_levels(&self, text: &str) -> Result<String> {
        let host = self.host(text).ok_or_else(|| Error::new("no world has this text's legend"))?;
        Ok(host.file.replacen(&host.setup, &host.reader.read(text)?.text, 1))
    }
}
