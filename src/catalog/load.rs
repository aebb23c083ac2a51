//! Loads a world or a save, and applies the options that every command shares.

use std::path::Path;

use super::{MindSource, Registry, Run, Source, cognitive_map, restore, world_file};
use crate::engine::{AgentId, Group, Result, Setting, Simulation};
use crate::store::{Brief, Format};

/// Changes to a world as its file gives it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    pub agent: Option<String>,
    /// Each is `M` or `ROLE=M`.
    pub minds: Vec<String>,
    pub settings: Vec<Setting>,
    pub seed: Option<u64>,
    pub frozen: bool,
}

/// Loads a world that needs only the built-in kinds.
pub fn load(world: &str, options: &Options) -> Result<Run> {
    Run::load(&Registry::default().find_world(world)?, options)
}

impl Run {
    pub fn load(source: &Source, options: &Options) -> Result<Self> {
        let mut later = options.settings.clone();
        let mut run = if source.format == Some(Format::Save) {
            let mut run = restore::restore_save(source)?;
            options.seed.into_iter().for_each(|seed| run.sim.reseed(seed));
            run
        } else {
            let own = later.extract_if(.., |setting| setting.key.starts_with("world."));
            let own: Vec<Setting> =
                own.map(|s| Setting { key: s.key["world.".len()..].to_owned(), ..s }).collect();
            let build = if source.is_cognitive_map() { cognitive_map::alone } else { world_file::build };
            build(source, options.seed, &own).map_err(|error| source.locate(error))?
        };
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
        for Setting { key, value, place } in &later {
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
        MindSource::find(self, wanted)?.groups(sim.role(AgentId(agents.start)), agents, &brief.tuned)
    }
}
