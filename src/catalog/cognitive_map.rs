//! Cognitive maps as files of their own: ours, or another tool's.

use std::collections::BTreeMap;

use super::{Run, Source};
use crate::engine::{Group, Result, Setting, Simulation};
use crate::minds::fcm::{Map, Plan, foreign};
use crate::store::{Brief, Format, Length};
use crate::worlds::sandbox;

/// The other reading of a file of rows and columns.
pub const AS_A_MAP: &str = "To be a cognitive map, it would need a row and a column for each concept";

impl Source {
    pub fn is_cognitive_map(&self) -> bool {
        let is_foreign = || {
            foreign::looks_like_one(&self.text)
                && !crate::worlds::arena::terrain::is_scenario(&self.text)
                && !self.holds_levels()
        };
        self.format.map_or_else(is_foreign, |format| format == Format::Map)
    }

    pub fn as_cognitive_map(&self) -> Result<Map> {
        match self.format {
            Some(Format::Map) => Map::read(&self.text),
            None => foreign::read(&self.text).map_err(|error| self.or_a_table(AS_A_MAP, error)),
            Some(_) => Err(self.is_not("a cognitive map")),
        }
        .map_err(|error| self.locate(error))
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
    let mind = Plan::of(&source.name, map).build(&world.roles()[0])?;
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
