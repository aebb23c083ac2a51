//! What a registry's files are for, and how lists show them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::engine::Excerpt;

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shelf {
    Worlds,
    Minds,
    Experiments,
    Maps,
    RuleBases,
}

/// A file that a registry holds.
#[derive(Clone)]
pub(super) struct File {
    pub shelf: Shelf,
    pub name: Cow<'static, str>,
    pub text: Cow<'static, str>,
    pub is_built_in: bool,
}

/// A file, as lists show it.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub about: String,
    #[serde(skip)]
    pub is_built_in: bool,
}

impl Shelf {
    pub const ALL: [Self; 5] = [Self::Worlds, Self::Minds, Self::Experiments, Self::Maps, Self::RuleBases];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Worlds => "world",
            Self::Minds => "mind",
            Self::Experiments => "experiment",
            Self::Maps => "cognitive map",
            Self::RuleBases => "rule base",
        }
    }
}

impl Entry {
    pub(super) fn of(file: &File) -> Self {
        #[derive(Default, Deserialize)]
        struct Described {
            about: String,
        }
        let in_rule_base = file.text.lines().find_map(|line| line.strip_prefix("description: "));
        let in_ron = || Excerpt::new(&file.text).parse::<Described>().unwrap_or_default().about;
        Self {
            name: file.name.to_string(),
            about: in_rule_base.map_or_else(in_ron, String::from),
            is_built_in: file.is_built_in,
        }
    }
}
