//! An outside environment as a run.

use super::{MindSource, Options, Run, Shelf, Source, restore};
use crate::engine::{Result, Setting, Simulation};
use crate::outside::{self, Connect, Opening};
use crate::questions::Tuning;
use crate::store::{Brief, Format, Length};

const USUAL_MIND: &str = "q-learning";
/// An environment's episodes may never end, so a run is not measured in those.
const USUAL_LENGTH: Length = Length::Ticks(100_000);
const PREFIX: &str = "env.";

impl Source {
    /// Returns the run, and the settings that are not the environment's own.
    pub(super) fn start_environment(
        &self,
        connect: &Connect,
        options: &Options,
    ) -> Result<(Run, Vec<Setting>)> {
        let (own, others) = options.split_settings(PREFIX);
        let seed = options.seed.unwrap_or(0);
        let mut stream = Simulation::world_stream(seed);
        let trained = self.saved_mind(options);
        let trained_in = trained.as_ref().map(|run| run.sim.world());
        let Opening { world, name, about } =
            outside::open(connect, self.registry.console(), &own, trained_in, &mut stream)?;
        let tuned = world.ask(&Tuning).unwrap_or_default();
        let groups = MindSource::find(&self.registry, USUAL_MIND)?.groups(&world.roles()[0], 0..1, &tuned)?;
        let brief = Brief {
            name: name.unwrap_or_else(|| "env".to_owned()),
            about,
            length: USUAL_LENGTH,
            tuned,
            breakpoints: Vec::new(),
            watches: Vec::new(),
        };
        let sim = Simulation::new(world, groups, stream, seed)?;
        Ok((Run { brief, sim, registry: self.registry.clone() }, others))
    }

    /// The save that `--mind` names, if it names one. Any fault in it is told when its mind is installed.
    fn saved_mind(&self, options: &Options) -> Option<Run> {
        let wanted = options.minds.last()?;
        let source =
            self.registry.find(wanted.strip_prefix("agent=").unwrap_or(wanted), &[Shelf::Minds]).ok()?;
        (source.format() == Some(Format::Save)).then(|| restore::restore_save(&source).ok())?
    }
}
