//! A player's name. It is only ever shown and compared, and never becomes part of a path.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthChar;

use crate::engine::{Error, Result, printable};

const MOST_CHARACTERS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct PlayerName(String);

impl PlayerName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the two would be taken for one another, since they differ only in case or in marks that take no room.
    pub fn is_like(&self, other: &Self) -> bool {
        let visible = |name: &Self| -> String {
            name.0.to_lowercase().chars().filter(|it| it.width() > Some(0)).collect()
        };
        visible(self) == visible(other)
    }
}

impl TryFrom<String> for PlayerName {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        let name: String = text.trim().nfc().collect();
        let is_visible = name.chars().any(|it| it.width() > Some(0));
        let fits = is_visible && name.chars().count() <= MOST_CHARACTERS && printable(&name) == name;
        let wanted = format!("1 to {MOST_CHARACTERS} printable characters");
        if fits { Ok(Self(name)) } else { Err(Error::expected("a player's name", wanted, text)) }
    }
}

impl From<PlayerName> for String {
    fn from(name: PlayerName) -> Self {
        name.0
    }
}

impl Display for PlayerName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
