//! A theme's file: a colour for each role of the palette.

use std::path::Path;

use ratatui::style::Color;
use serde::Deserialize;
use serde::de::value::{self, StrDeserializer};

use super::colour;
use crate::catalog::RawSettings;
use crate::engine::{Error, Excerpt, Palette, Result};
use crate::store::{Format, read_text, refuse_streams};

pub const BUILT_IN: [(&str, &str); 3] = [
    ("dark", include_str!("../../../themes/dark.ron")),
    ("light", include_str!("../../../themes/light.ron")),
    ("plain", include_str!("../../../themes/plain.ron")),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scheme {
    /// Whether surfaces are backgrounds, rather than glyphs.
    pub surfaces: bool,
    pub colours: [Color; Palette::COUNT],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ThemeFile<'a> {
    #[serde(rename = "format")]
    _format: &'a str,
    #[serde(rename = "version")]
    _version: u32,
    base: Option<&'a str>,
    surfaces: Option<bool>,
    #[serde(borrow, default)]
    colours: RawSettings<'a>,
}

fn role(name: &str) -> Result<Palette> {
    Palette::deserialize(StrDeserializer::<value::Error>::new(name)).map_err(|_| {
        let every_role = Excerpt::new(BUILT_IN[0].1).parse::<ThemeFile<'_>>().map(|file| file.colours.0);
        Error::unknown("role", name, every_role.into_iter().flatten().map(|(name, _)| name))
    })
}

impl Scheme {
    /// The terminal's default colour for everything.
    pub const COLOURLESS: Self = Self { surfaces: false, colours: [Color::Reset; Palette::COUNT] };

    /// A built-in theme by its name, or else a file.
    pub fn find(wanted: &str) -> Result<Self> {
        let path = Path::new(wanted);
        if BUILT_IN.iter().any(|(name, _)| *name == wanted) || !(wanted.contains(['.', '/']) || path.exists())
        {
            return Self::built_in(wanted);
        }
        refuse_streams(path)?;
        Self::read(&read_text(path)?).map_err(|error| error.in_file(path.display()))
    }

    pub fn built_in(wanted: &str) -> Result<Self> {
        let found = BUILT_IN.into_iter().find(|(name, _)| *name == wanted);
        let (_, text) =
            found.ok_or_else(|| Error::unknown("theme", wanted, BUILT_IN.map(|(name, _)| name)))?;
        let text = Excerpt::new(text);
        Self::COLOURLESS.patched(&text.parse()?, text)
    }

    /// Whatever a file leaves out comes from its base, which is `dark` unless it names another.
    pub fn read(text: &str) -> Result<Self> {
        Format::Theme.require(text)?;
        let text = Excerpt::new(text);
        let file: ThemeFile<'_> = text.parse()?;
        let base = file.base.unwrap_or("dark");
        Self::built_in(base).map_err(|error| text.part(base).locate(error))?.patched(&file, text)
    }

    fn patched<'a>(mut self, file: &ThemeFile<'a>, text: Excerpt<'a>) -> Result<Self> {
        self.surfaces = file.surfaces.unwrap_or(self.surfaces);
        for (name, value) in file.colours.distinct(text)? {
            let role = role(name).map_err(|error| text.part(name).locate(error))?;
            let value = value.trim().get_ron();
            self.colours[role as usize] =
                colour::parse(value.trim_matches('"')).map_err(|error| text.part(value).locate(error))?;
        }
        Ok(self)
    }
}
