//! What a file on disk holds, as far as an output that would replace it needs to know.
//!
//! A file counts as one of ours only if it starts as we write it. A script that mentions a format does not.

use std::fmt::{self, Display};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

use super::{Format, REPLAY_EXTENSION, read_head};
use crate::engine::By;

/// The first line of a world file that the workbench wrote.
pub const EXPORT_HEADING: &str =
    "// Exported from the workbench. Remove this line, and `:export` will not replace the file.";

/// The first line of the file of a model.
pub const MODEL_HEADING: &str =
    "// Made by `animat classify`. Remove this line, and `--save` will not replace the file.";

/// The first line of the mind file that a search wrote.
pub const SEARCH_HEADING: &str =
    "// Found by `animat search`. Remove this line, and `--save` will not replace the file.";

/// What a figure in PDF or PNG names as its maker, near its start.
pub const FIGURE_MAKER: &str = "Drawn by animat";

/// The first line of a map file that was exported.
pub const MAP_HEADING: &str = "// Exported by animat. Remove this line, and no export will replace the file.";

/// The same for Mental Modeler's XML, where it is the third line.
pub const MODELER_REMARK: &str =
    "<!-- Exported by animat. Remove this line, and no export will replace the file. -->";

/// The same for an adjacency table, where it is the first cell, since other tools allow no remark.
pub const TABLE_CORNER: &str = "cause \\ effect (animat)";

/// A kind of output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// A trace counts here only if minds made all of its decisions.
    Own(Format),
    /// A trace that `animat run` wrote while a program drove.
    DrivenTrace,
    /// Moves made at the keyboard, or recorded by the workbench.
    Demonstration,
    Figure,
    /// A mind's rules, as CSV or as sentences.
    ExportedRules,
    /// A world file that the workbench wrote.
    ExportedWorld,
    /// A cognitive map, in any of the forms that we write.
    ExportedMap,
    /// A list of rules that was learned from a table.
    Model,
    /// A mind file with the parameters that a search found.
    FoundMind,
    /// A commented file to start from. It replaces nothing.
    Template,
}

impl Content {
    /// `None` for a file that is none of these, or cannot be read.
    pub fn of(path: &Path) -> Option<Self> {
        let head = read_head(path).ok()?;
        let first_line = head.lines().next()?.trim();
        match Format::declared_by(&head) {
            Some(Format::Trace) => Self::of_trace(path),
            Some(Format::World) if first_line == EXPORT_HEADING => Some(Self::ExportedWorld),
            Some(Format::Mind) if first_line == MODEL_HEADING => Some(Self::Model),
            Some(Format::Mind) if first_line == SEARCH_HEADING => Some(Self::FoundMind),
            Some(Format::Map) if first_line == MAP_HEADING => Some(Self::ExportedMap),
            Some(format) => Some(Self::Own(format)),
            None if is_our_figure(first_line) || is_our_converted_figure(first_line, &head) => {
                Some(Self::Figure)
            }
            None if first_line.starts_with(TABLE_CORNER) || head.lines().nth(2) == Some(MODELER_REMARK) => {
                Some(Self::ExportedMap)
            }
            None => is_exported_rule(first_line).then_some(Self::ExportedRules),
        }
    }

    /// A driver's move may be on any line, so they are all read.
    fn of_trace(path: &Path) -> Option<Self> {
        #[derive(Deserialize)]
        struct Decision {
            by: By,
        }
        if path.with_extension(REPLAY_EXTENSION).exists() {
            return Some(Self::Demonstration);
        }
        let mut content = Self::Own(Format::Trace);
        for line in BufReader::new(File::open(path).ok()?).lines() {
            match serde_json::from_str(&line.ok()?) {
                Ok(Decision { by: By::Human }) => return Some(Self::Demonstration),
                Ok(Decision { by: By::Driver }) => content = Self::DrivenTrace,
                _ => {}
            }
        }
        Some(content)
    }

    /// A program's moves give way only to another run with a driver.
    pub(super) fn may_replace(self, old: Self) -> bool {
        match old {
            Self::Demonstration => false,
            Self::Own(Format::Trace) => self == old || self == Self::DrivenTrace,
            _ => self == old,
        }
    }
}

/// Someone's own drawing is an SVG too, so it takes the very opening tag that our figures have.
fn is_our_figure(line: &str) -> bool {
    let without_sizes: String = line.chars().filter(|it| !it.is_ascii_digit()).collect();
    without_sizes == r#"<svg width="" height="" viewBox="   " xmlns="http://www.w.org//svg">"#
}

fn is_our_converted_figure(first_line: &str, head: &str) -> bool {
    (first_line.starts_with("%PDF-") || first_line == "\u{fffd}PNG") && head.contains(FIGURE_MAKER)
}

fn is_exported_rule(line: &str) -> bool {
    let is_header = line.starts_with("condition,action,") && line.ends_with(",origin,rule");
    let is_sentence = ["; learned)", "; taught)"].iter().any(|ending| line.ends_with(ending));
    is_header || is_sentence
}

impl Display for Content {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Own(format) => format.fmt(out),
            Self::DrivenTrace => out.write_str("a trace of a driver's moves"),
            Self::Demonstration => out.write_str("a demonstration"),
            Self::Figure => out.write_str("a figure that animat drew"),
            Self::ExportedRules => out.write_str("a list of exported rules"),
            Self::ExportedWorld => out.write_str("an exported world"),
            Self::ExportedMap => out.write_str("an exported map"),
            Self::Model => out.write_str("a model of a table"),
            Self::FoundMind => out.write_str("a mind that a search found"),
            Self::Template => out.write_str("empty"),
        }
    }
}
