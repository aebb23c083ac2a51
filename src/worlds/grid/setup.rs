//! A grid world as its author writes it.

use serde::{Deserialize, Serialize};

use crate::engine::{Entries, Error, Excerpt};

/// The rows of one map.
pub type Rows = Vec<String>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Setup {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub map: Rows,
    /// Several levels, in place of `map`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub maps: Vec<Rows>,
    pub legend: Entries<char, String>,
    /// The things of the legend that only mark places. No one sees them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<String>,
    /// Walls between tiles, each a tile and one of its sides.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fences: Vec<String>,
    /// The largest value of each.
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub counters: Entries<String, u64>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub agents: Entries<String, OtherRole>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub senses: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opaque: Option<Vec<String>>,
    pub rules: Vec<String>,
    #[serde(skip_serializing_if = "Entries::is_empty")]
    pub looks: Entries<String, String>,
    /// Whether plain text in this legend opens as levels of this world.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub level_text: bool,
}

/// A role besides `agent`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OtherRole {
    /// Whether it plays by the agent's rules.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub player: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub senses: Vec<String>,
}

impl Setup {
    pub fn levels(&self) -> &[Rows] {
        if self.maps.is_empty() { std::slice::from_ref(&self.map) } else { &self.maps }
    }

    #[must_use]
    pub fn with_levels(&self, mut levels: Vec<Rows>) -> Self {
        let map = if levels.len() == 1 { levels.remove(0) } else { Rows::new() };
        Self { map, maps: levels, ..self.clone() }
    }
}

/// The text that a setup was read from, for placing errors.
#[derive(Clone, Copy)]
pub struct Origin<'a>(pub Excerpt<'a>);

impl<'a> Origin<'a> {
    /// Places an error at its subject, within the first string of the file that is `text`.
    pub fn locate(self, text: &str, error: Error) -> Error {
        self.string(text).locate_subject(error)
    }

    /// Where the file has this string outside a comment, or else the whole setup.
    pub fn string(self, text: &str) -> Excerpt<'a> {
        let file = self.0.text;
        let is_live = |&at: &usize| {
            let line_start = file[..at].rfind('\n').map_or(0, |end| end + 1);
            !file[line_start..at].trim_start().starts_with("//")
        };
        let quoted = format!("\"{text}\"");
        let found = file.match_indices(&quoted).map(|(at, _)| at).find(is_live);
        found.map_or(self.0, |at| self.0.part(&file[at + 1..at + 1 + text.len()]))
    }
}
