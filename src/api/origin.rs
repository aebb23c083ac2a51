//! What a simulation was loaded from, so that it can start again, here or in another process.

use std::path::PathBuf;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::options::Options;
use crate::catalog::{self, Registry, Run, Source};
use crate::engine::{Error, Result, Simulation};
use crate::questions::Rebuilt;
use crate::store::{Format, Save};

pub struct Origin {
    pub source: Source,
    pub options: catalog::Options,
    /// The run as it was loaded, if its world can be built again without its file being read.
    template: OnceLock<Option<Run>>,
}

/// Users pickle these, so a new field needs a default.
#[derive(Serialize, Deserialize)]
struct Snapshot {
    name: String,
    path: Option<PathBuf>,
    text: String,
    agent: Option<String>,
    minds: Vec<String>,
    settings: Vec<(String, String)>,
    target: Option<String>,
    is_frozen: bool,
    save: String,
}

impl Origin {
    pub fn new(source: Source, options: catalog::Options) -> Self {
        Self { source, options, template: OnceLock::new() }
    }

    /// The run as it would be loaded with another seed. Runs from a template share their rules and maps, which
    /// keeps hundreds of them in the processor's cache.
    pub fn load(&self, seed: u64) -> Result<Run> {
        let load = || Run::load(&self.source, &catalog::Options { seed: Some(seed), ..self.options.clone() });
        let rebuilt = |run: &Run| run.sim.world().ask(&Rebuilt(Simulation::world_stream(seed)));
        let is_save = self.source.format() == Some(Format::Save);
        let template =
            self.template.get_or_init(|| load().ok().filter(|run| !is_save && rebuilt(run).is_some()));
        let Some((template, rebuilt)) = template.as_ref().and_then(|run| Some((run, rebuilt(run)?))) else {
            return load();
        };
        let (world, stream) = rebuilt?;
        let Run { brief, sim, registry } = template;
        Ok(Run { brief: brief.clone(), sim: sim.in_another(world, stream, seed), registry: registry.clone() })
    }

    pub fn pack(&self, run: &Run) -> Result<String> {
        Error::unless(
            !run.sim.world().is_recorded(),
            "an outside environment cannot be copied; save the mind instead",
        )?;
        run.sim.failure().cloned().map_or(Ok(()), Err)?;
        let Self { source, options, .. } = self;
        let snapshot = Snapshot {
            name: source.name.clone(),
            path: source.path.clone(),
            text: source.text.to_string(),
            agent: options.agent.clone(),
            minds: options.minds.clone(),
            settings: options.settings.iter().map(|it| (it.key.clone(), it.value.clone())).collect(),
            target: options.columns.as_ref().map(|columns| columns.target.clone()),
            is_frozen: run.sim.is_frozen(),
            save: Save::write(&run.brief, &run.sim)?,
        };
        serde_json::to_string(&snapshot).map_err(Error::new)
    }

    pub fn unpack(registry: &Registry, text: &str) -> Result<(Self, Run)> {
        let snapshot: Snapshot = serde_json::from_str(text)
            .map_err(|error| Error::new(format!("this is no snapshot: {error}")))?;
        let source = Source { path: snapshot.path, ..registry.source(&snapshot.name, snapshot.text.into())? };
        let options = snapshot
            .settings
            .iter()
            .fold(Options::default(), |options, (key, value)| options.set(key, value));
        let options = snapshot.target.iter().fold(options, |options, column| options.target(column));
        let options = catalog::Options { agent: snapshot.agent, minds: snapshot.minds, ..options.0 };
        let as_saved = catalog::Options { frozen: snapshot.is_frozen, ..Default::default() };
        let run = Run::load(&registry.source("the snapshot", snapshot.save.into())?, &as_saved)?;
        Ok((Self::new(source, options), run))
    }
}
