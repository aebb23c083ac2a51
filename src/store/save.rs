//! The envelope of a save. Each world and mind inside is `(kind, version, payload)`, and only the
//! catalog knows how to read a payload.

use std::collections::BTreeMap;
use std::ops::Range;

use ron::value::RawValue;
use serde::{Deserialize, Serialize};

use super::Format;
use crate::engine::params::Values;
use crate::engine::{Error, Excerpt, Group, Kind, Payload, Result, Simulation, State, Stored, printable};

/// How long a run lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Length {
    Ticks(u64),
    /// Of the focus agent.
    Episodes(u64),
}

impl Length {
    /// Of a world whose file gives none.
    pub const USUAL: Self = Self::Ticks(10_000);
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Breakpoint {
    pub expression: String,
    pub enabled: bool,
}

/// What a world file says besides the simulation itself. A save keeps it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Brief {
    pub name: String,
    pub about: String,
    pub length: Length,
    /// Parameters that suit this world, by the name of the mind.
    pub tuned: BTreeMap<String, Values>,
    pub breakpoints: Vec<Breakpoint>,
    pub watches: Vec<String>,
}

/// A save as it is read.
#[derive(Deserialize)]
pub struct Save<'a> {
    pub brief: Brief,
    #[serde(borrow)]
    pub simulation: SavedSimulation<'a>,
    /// The players of a shared world.
    #[serde(borrow, default)]
    pub served: Option<&'a RawValue>,
}

#[derive(Deserialize)]
pub struct SavedSimulation<'a> {
    pub state: State,
    #[serde(borrow)]
    pub world: Part<'a>,
    #[serde(borrow)]
    pub minds: Vec<SavedMind<'a>>,
}

#[derive(Deserialize)]
pub struct SavedMind<'a> {
    pub name: String,
    /// What it was made from, if that is not just its name.
    #[serde(default)]
    pub source: Option<String>,
    /// The first of its agents, and the one after the last.
    pub agents: (usize, usize),
    pub first_member: usize,
    #[serde(borrow)]
    pub mind: Part<'a>,
}

#[derive(Deserialize)]
pub struct Part<'a> {
    pub kind: &'a str,
    version: u32,
    #[serde(borrow)]
    payload: &'a RawValue,
}

impl<'a> Part<'a> {
    /// The payload within the file's text, unless its layout is newer than `newest`.
    pub fn payload(&self, file: Excerpt<'a>, newest: u32) -> Result<Payload<'a>> {
        super::format::check_version(self.kind, self.version, newest)
            .map_err(|error| file.part(self.kind).locate(error))?;
        Ok(Payload { text: file.part(self.payload.trim().get_ron()), version: self.version })
    }
}

fn ron(value: &impl Serialize) -> Result<String> {
    ron::to_string(value).map_err(Error::new)
}

/// Puts text round a payload where it lies, since a copy of a large one would double the memory.
fn enclose(before: &str, mut text: String, after: &str) -> String {
    text.insert_str(0, before);
    text + after
}

// The payloads are RON text already. Passing them through a serializer would parse them again.
impl Part<'_> {
    fn write(Stored { kind: Kind { name, version }, payload }: Stored) -> String {
        enclose(&format!("(kind: {name:?}, version: {version}, payload: "), payload, ")")
    }
}

impl SavedMind<'_> {
    pub fn write(group: &Group) -> Result<String> {
        let name = ron(&group.name)?;
        let source = if group.source == group.name {
            String::new()
        } else {
            format!("source: {}, ", ron(&group.source)?)
        };
        let Range { start, end } = group.agents;
        let member = group.first_member;
        let head = format!("(name: {name}, {source}agents: ({start}, {end}), first_member: {member}, mind: ");
        Ok(enclose(&head, Part::write(group.mind.store()?), ")"))
    }
}

impl SavedSimulation<'_> {
    pub fn write(sim: &Simulation) -> Result<String> {
        let mut text = enclose("(\nworld: ", Part::write(sim.world().store()?), ",\nminds: [\n");
        for group in sim.groups() {
            let mind = SavedMind::write(group)? + ",\n";
            text = if mind.len() > text.len() { enclose(&text, mind, "") } else { text + &mind };
        }
        Ok(text + &format!("],\nstate: {},\n)", ron(&sim.state())?))
    }
}

impl Save<'_> {
    /// The text of a save. Its first line is a comment that lists can show without reading on.
    pub fn write(brief: &Brief, sim: &Simulation) -> Result<String> {
        Self::with_fields(brief, sim, "")
    }

    /// The same for a shared world.
    pub fn write_served(brief: &Brief, sim: &Simulation, served: &impl Serialize) -> Result<String> {
        Self::with_fields(brief, sim, &format!("served: Some({}),\n", ron(served)?))
    }

    fn with_fields(brief: &Brief, sim: &Simulation, more: &str) -> Result<String> {
        sim.check_storage()?;
        let title = printable(&format!(
            "{} with {} at tick {}",
            brief.name,
            sim.group(sim.subject()).name,
            sim.tick()
        ));
        let format = Format::Save.name();
        let version = Format::Save.version();
        let brief = ron(brief)?;
        let head = format!(
            "// {title}\n(\nformat: \"{format}\",\nversion: {version},\nbrief: {brief},\nsimulation: "
        );
        Ok(enclose(&head, SavedSimulation::write(sim)?, &format!(",\n{more})\n")))
    }
}
