//! Tells files apart. [`FileKind::of`] is the one place that does, and it goes by content, never by name.

use crate::engine::{Error, Result};
use crate::minds::fcm::foreign::{self, Layout};
use crate::minds::fuzzy::Language;
use crate::minds::written;
use crate::store::{Foreign, Format, xml_root};
use crate::worlds::arena::benchmark;
use crate::worlds::table::Sheet;
use crate::worlds::{maze, pacman};

/// What a text seems to be. It may still have mistakes, which its reader then names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileKind {
    Own(Format),
    /// Another tool's cognitive map.
    Weights(Layout),
    RuleBase(Language),
    WrittenRules,
    ArenaMap,
    ArenaScenario,
    Board,
    Levels,
    Maze(maze::Spelling),
    /// Examples to classify, or observations.
    Table,
    Foreign(Foreign),
    Empty,
    Unknown,
}

/// A world's rows and an adjacency table's are told from a table of examples by their shape.
fn of_rows(text: &str) -> FileKind {
    let layout = Layout::of_rows(text);
    // An adjacency table has a row for each column.
    let is_table = || {
        Sheet::outline(text).is_some_and(|(names, rows)| layout.is_none() || rows.abs_diff(names.len()) > 2)
    };
    match (maze::spelling(text), layout) {
        (Some(maze::Spelling::Digits), _) => FileKind::Maze(maze::Spelling::Digits),
        (_, Some(Layout::EdgeList)) => FileKind::Weights(Layout::EdgeList),
        (_, Some(layout)) if foreign::rows_name_columns(text) => FileKind::Weights(layout),
        (Some(spelling), None) => FileKind::Maze(spelling),
        (None, None) if foreign::rows_name_columns(text) => FileKind::Weights(Layout::Adjacency),
        _ if is_table() => FileKind::Table,
        (_, Some(layout)) => FileKind::Weights(layout),
        (None, None) => FileKind::Unknown,
    }
}

impl FileKind {
    /// Formats that name themselves come first, and those that only have a shape come last. It fails for a file
    /// of ours whose format or version cannot be read. Only a registry can say whether a text `holds_levels`.
    pub fn of(text: &str, holds_levels: impl FnOnce() -> bool) -> Result<Self> {
        let start = text.trim_start();
        let is_modelers = || {
            xml_root(start).is_some_and(|root| root == "mentalmodeler" || text.contains("<concepts"))
                || start.starts_with('{') && text.contains("\"concepts\"")
        };
        Ok(if let Some(format) = Format::of(text)? {
            Self::Own(format)
        } else if start.is_empty() {
            Self::Empty
        } else if is_modelers() {
            Self::Weights(Layout::Modeler)
        } else if let Some(language) = Language::of(text) {
            Self::RuleBase(language)
        } else if let Some(foreign) = Foreign::of_text(text) {
            Self::Foreign(foreign)
        } else if holds_levels() {
            Self::Levels
        } else if benchmark::is_map(text) {
            Self::ArenaMap
        } else if benchmark::is_scenario(text) {
            Self::ArenaScenario
        } else if written::looks_like_rules(text) {
            Self::WrittenRules
        } else if pacman::looks_like_one(text) && Layout::of_rows(text).is_none() {
            Self::Board
        } else {
            of_rows(text)
        })
    }

    pub fn format(&self) -> Option<Format> {
        if let Self::Own(format) = self { Some(*format) } else { None }
    }

    pub fn is_cognitive_map(&self) -> bool {
        matches!(self, Self::Own(Format::Map) | Self::Weights(_))
    }

    /// What it is, and what to do with it.
    fn describe(&self, text: &str) -> String {
        let world = |name: &str| format!("{name}; open it with `animat open`");
        match self {
            Self::Own(Format::Map) => "a cognitive map; run it with `animat fcm`".into(),
            Self::Own(format) => format.to_string(),
            Self::Weights(Layout::Modeler) => "a Mental Modeler map; run it with `animat fcm`".into(),
            Self::Weights(Layout::EdgeList) => "a list of links; run it with `animat fcm`".into(),
            Self::Weights(Layout::Adjacency) => "a table of weights; run it with `animat fcm`".into(),
            Self::RuleBase(language) => {
                format!(
                    "a fuzzy rule base in {}; run it with `animat fuzzy`, or name it in a mind file",
                    language.name()
                )
            }
            Self::WrittenRules => "written rules; give them to a world with --mind".into(),
            Self::ArenaMap => world("a Moving AI map"),
            Self::ArenaScenario => world("a Moving AI scenario"),
            Self::Board => world("a Pacman board"),
            Self::Levels => world("the levels of a puzzle"),
            Self::Maze(_) => world("a maze"),
            Self::Table => describe_table(text),
            Self::Foreign(foreign) => foreign.to_string(),
            Self::Empty => "an empty file".into(),
            Self::Unknown => {
                "text in no form that animat knows; `animat new` writes files to start from".into()
            }
        }
    }

    /// The error for a text of this kind, where another was wanted.
    pub fn is_not(&self, wanted: &str, text: &str) -> Error {
        Error::new(format!("expected {wanted}, found {}", self.describe(text)))
    }
}

/// What to do with rows of examples, if the text has a header.
pub fn advice_for_examples(text: &str) -> Option<(String, usize, usize)> {
    let (names, rows) = Sheet::outline(text)?;
    let last = names.iter().rfind(|name| !name.is_empty()).map_or("COLUMN", String::as_str);
    Some((format!("name the column to predict, as in `--target {last:?}`"), rows, names.len()))
}

fn describe_table(text: &str) -> String {
    let (advice, rows, columns) = advice_for_examples(text).unwrap_or_default();
    format!(
        "a table of {rows} rows and {columns} columns. To classify its rows with `open`, `run` or `classify`, {advice}. \
         To be a cognitive map, it would need a row and a column for each concept, or the columns from, to and weight. \
         To fit a map to it, give it to `fcm MAP --fit`"
    )
}
