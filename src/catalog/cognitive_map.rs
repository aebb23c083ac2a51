//! Cognitive maps and rule bases as files of their own: ours, or another tool's.

use std::collections::BTreeMap;

use super::identify::advice_for_examples;
use super::{FileKind, Run, Source};
use crate::engine::{Error, Group, Result, Setting, Simulation};
use crate::minds::fcm::foreign::{self, Layout};
use crate::minds::fcm::{Map, Plan};
use crate::minds::fuzzy::{Dialect, RuleBase};
use crate::store::{Brief, Format, Length};
use crate::worlds::maze::Spelling;
use crate::worlds::sandbox;

impl Source {
    pub fn as_cognitive_map(&self) -> Result<Map> {
        let as_matrix = || {
            Layout::Adjacency.read(&self.text, &mut Vec::new()).map_err(|_| self.is_not("a cognitive map"))
        };
        match self.kind {
            FileKind::Own(Format::Map) => Map::read(&self.text).map_err(|error| self.locate(error)),
            FileKind::Weights(Layout::Modeler) => {
                self.read_with(|text, said| Layout::Modeler.read(text, said))
            }
            FileKind::Weights(layout) => {
                self.read_with(|text, said| layout.read(text, said)).map_err(|error| {
                    let is_rows = layout == Layout::EdgeList || !foreign::rows_name_columns(&self.text);
                    match advice_for_examples(&self.text).filter(|_| is_rows) {
                        Some((advice, ..)) => {
                            error.followed_by(&format!(". If this is a table of examples instead, {advice}"))
                        }
                        None => error,
                    }
                })
            }
            FileKind::Maze(Spelling::Digits) => as_matrix().inspect(|_| {
                log::warn!(
                    "{}",
                    self.locate(Error::new("this is read as weights, though it looks like a maze of digits"))
                );
            }),
            // A table whose weights are all 0 shows no sign of being one.
            FileKind::Table | FileKind::Unknown | FileKind::Maze(_) | FileKind::WrittenRules => as_matrix(),
            _ => Err(self.is_not("a cognitive map")),
        }
    }

    /// Without a dialect, the file's own is taken.
    pub fn as_rule_base(&self, dialect: Option<Dialect>) -> Result<RuleBase> {
        self.require_rule_base()?;
        self.read_with(|text, said| {
            RuleBase::read(text, dialect).inspect(|base| said.clone_from(&base.warnings))
        })
    }

    pub fn require_rule_base(&self) -> Result<()> {
        // A file that is cut short after its first line has no variables to be known by.
        let is_one =
            matches!(self.kind, FileKind::RuleBase(_)) || self.text.trim_start().starts_with("Engine:");
        if is_one { Ok(()) } else { Err(self.is_not("a fuzzy rule base in FLL, FIS or FCL")) }
    }
}

/// The map as the mind of an agent that has just the body that it needs, and nothing round it.
pub fn alone(source: &Source, seed: Option<u64>, settings: &[Setting]) -> Result<Run> {
    let map = source.as_cognitive_map()?;
    let seed = seed.unwrap_or(0);
    let (senses, controls) = map.body();
    let about = map.file.about.clone();
    let senses = senses.into_iter().map(|(name, low, high)| (name, low, high, low.midpoint(high))).collect();
    let mut world = sandbox::new(sandbox::Setup { senses, controls })?;
    Setting::apply_all(settings, |name, value| world.set(name, value))?;
    let mind = Plan::of(&source.name, map).measured().build(&world.roles()[0])?;
    let group =
        Group { name: "fcm".into(), source: source.reference().into(), agents: 0..1, first_member: 0, mind };
    let name = source.name.clone();
    let length = Length::Ticks(100);
    Ok(Run {
        brief: Brief {
            name,
            about,
            length,
            tuned: BTreeMap::new(),
            breakpoints: Vec::new(),
            watches: Vec::new(),
        },
        registry: source.registry.clone(),
        sim: Simulation::new(world, vec![group], Simulation::world_stream(seed), seed)?,
    })
}
