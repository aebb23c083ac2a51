//! Loads a world or a save, and applies the options that every command shares.

use std::path::Path;

use super::{MindSource, Registry, Run, Source, cognitive_map, restore, world_file};
use crate::engine::{AgentId, Error, Group, Result, Role, Setting, Simulation};
use crate::store::{Brief, Format};
use crate::worlds::table::Columns;

/// Changes to a world as its file gives it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub agent: Option<String>,
    /// Each is `M` or `ROLE=M`.
    pub minds: Vec<String>,
    pub settings: Vec<Setting>,
    pub seed: Option<u64>,
    pub frozen: bool,
    /// With these the file is read as a table of examples.
    pub columns: Option<Box<Columns>>,
}

impl Options {
    /// The settings whose keys have a prefix, without it, and the others.
    pub fn split_settings(&self, prefix: &str) -> (Vec<Setting>, Vec<Setting>) {
        let mut others = self.settings.clone();
        let own = others.extract_if(.., |setting| setting.key.starts_with(prefix));
        (own.map(|it| Setting { key: it.key[prefix.len()..].to_owned(), ..it }).collect(), others)
    }
}

/// Loads a world that needs only the built-in kinds.
pub fn load(world: &str, options: &Options) -> Result<Run> {
    Run::load(&Registry::default().find_world(world)?, options)
}

impl Run {
    pub fn load(source: &Source, options: &Options) -> Result<Self> {
        if let Some(connect) = source.environment() {
            Error::unless(options.columns.is_none(), "an environment is no table")
                .map_err(|it| it.in_flag("--target"))?;
            let (run, later) = source.start_environment(connect, options)?;
            return run.adjusted(options, &later);
        }
        if source.format() == Some(Format::Save) {
            if options.columns.is_some() {
                return Err(Error::new("a save has its target already").in_flag("--target"));
            }
            let mut run = restore::restore_save(source)?;
            options.seed.into_iter().for_each(|seed| run.sim.reseed(seed));
            return run.adjusted(options, &options.settings);
        }
        let (own, later) = options.split_settings("world.");
        let run = match &options.columns {
            Some(columns) => {
                source.as_table(columns).and_then(|data| source.open_table(data, options.seed, &own))
            }
            None if source.kind.is_cognitive_map() => cognitive_map::alone(source, options.seed, &own),
            None => world_file::build(source, options.seed, &own),
        };
        run.map_err(|error| source.locate(error))?.adjusted(options, &later)
    }

    /// Applies the options that concern the agents, and then some settings.
    pub fn adjusted(self, options: &Options, settings: &[Setting]) -> Result<Self> {
        let mut run = self;
        if let Some(name) = &options.agent {
            run.sim.set_subject(run.sim.agent(name).map_err(|error| error.in_flag("--agent"))?);
        }
        for wanted in &options.minds {
            let groups = run
                .registry
                .minds_for(&run.brief, &run.sim, run.sim.subject(), wanted)
                .map_err(|error| error.in_flag("--mind"))?;
            run.sim.install(groups);
        }
        for Setting { key, value, place } in settings {
            run.sim.set(run.sim.subject(), key, value).map_err(|error| error.at(place))?;
        }
        run.sim.freeze(options.frozen);
        Ok(run)
    }
}

impl Registry {
    /// The minds that `M` (for `agent`) or `ROLE=M` asks for.
    pub(crate) fn minds_for(
        &self,
        brief: &Brief,
        sim: &Simulation,
        agent: AgentId,
        wanted: &str,
    ) -> Result<Vec<Group>> {
        let (agents, wanted) = match wanted.split_once('=').filter(|_| !Path::new(wanted).exists()) {
            Some((role, mind)) => (sim.agents_in(role)?, mind),
            None => (agent.0..agent.0 + 1, wanted),
        };
        let mind = MindSource::find(self, wanted)?;
        let role = sim.role(AgentId(agents.start));
        mind.groups(role, agents, &brief.tuned).map_err(|error| {
            let mut others = sim.world().roles().iter().filter(|other| other.name != role.name);
            match others.find(|other| mind.build(other, &brief.tuned).is_ok()) {
                Some(Role { name, .. }) => {
                    Error::new(format!("{error} (it fits the role `{name}`: try `{name}={wanted}`)"))
                }
                None => error,
            }
        })
    }
}
