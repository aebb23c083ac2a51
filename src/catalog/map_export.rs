//! Writes a cognitive map to a file, in the form that the file's name asks for.

use std::path::Path;

use crate::engine::{Error, Result};
use crate::minds::fcm::{Map, Onset};
use crate::store::{MAP_HEADING, MODELER_REMARK, TABLE_CORNER, csv_text};

/// Each takes a hundred bytes there.
const MOST_MODELER_LINKS: usize = 250_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapForm {
    Own,
    Table,
    Modeler,
}

impl MapForm {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
            "ron" => Ok(Self::Own),
            "csv" => Ok(Self::Table),
            "mmp" => Ok(Self::Modeler),
            _ => {
                Err(Error::new("the name of a map's file must end in .ron, .csv or .mmp")
                    .in_file(path.display()))
            }
        }
    }

    pub fn text(self, map: &Map, name: &str) -> Result<String> {
        match self {
            Self::Own => Ok(format!("{MAP_HEADING}\n{}\n", map.file.text()?)),
            Self::Table => csv_text(map.table(TABLE_CORNER)),
            Self::Modeler if map.links().len() > MOST_MODELER_LINKS => Err(Error::new(format!(
                "the limit for .mmp is {MOST_MODELER_LINKS} links; write .ron or .csv"
            ))),
            Self::Modeler => Ok(map.modeler_xml(name, MODELER_REMARK)),
        }
    }

    /// What this form cannot hold of a map, as a sentence without its capital and its stop.
    pub fn loss(self, map: &Map) -> Option<String> {
        let scenarios = || map.file.scenarios.iter().filter(|scenario| !scenario.clamps.is_empty());
        let has_settings = scenarios().any(|it| {
            it.rule.is_some() || it.squash.is_some() || it.steepness.is_some() || it.threshold > 0.0
        });
        let modeler = self == Self::Modeler;
        let of_scenarios = [
            (self == Self::Table && scenarios().next().is_some(), "its scenarios"),
            (modeler && has_settings, "its scenarios' settings"),
            (
                modeler && scenarios().any(|it| it.onset == Onset::Start),
                "its scenarios' timing, with clamps in the starting state",
            ),
            (modeler && scenarios().any(|it| it.clamps.values().any(|&value| value == 0.0)), "clamps at 0"),
        ];
        let mut lost = map.beyond_weights();
        lost.extend(of_scenarios.into_iter().filter(|(is_lost, _)| *is_lost).map(|(_, what)| what));
        (self != Self::Own && !lost.is_empty()).then(|| format!("only a .ron file keeps {}", lost.join("; ")))
    }
}
