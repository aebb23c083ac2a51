//! The public face of a simulation. It is kept small, because it is kept for ever.

use std::path::Path;

use crate::catalog::{self, Run};
use crate::engine::{Decision, Explain, Group, Mind, Place, Result, Role, Setting};
use crate::store::{Content, Format, Output, Replace};

/// Changes to a world as its file gives it. Each matches the command-line option of its name.
#[derive(Clone, Debug, Default)]
pub struct Options(catalog::Options);

impl Options {
    /// Picks the focus agent.
    #[must_use]
    pub fn agent(mut self, name: &str) -> Self {
        self.0.agent = Some(name.to_owned());
        self
    }

    /// Picks a mind: `M` for the focus agent or `ROLE=M` for a role, where `M` is a built-in name, a
    /// mind file or a save.
    #[must_use]
    pub fn mind(mut self, mind: &str) -> Self {
        self.0.minds.push(mind.to_owned());
        self
    }

    /// Sets `world.X`, `mind.X`, `ROLE.X` or `AGENT.X`.
    #[must_use]
    pub fn set(mut self, key: &str, value: impl ToString) -> Self {
        self.0.settings.push(Setting {
            key: key.to_owned(),
            value: value.to_string(),
            place: Place::Unknown,
        });
        self
    }

    /// Seeds the random streams.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.0.seed = Some(seed);
        self
    }
}

/// A world and its minds. A clone is a complete checkpoint, and goes on exactly as the original does.
#[derive(Clone)]
pub struct Simulation(Run);

impl Simulation {
    /// Loads a built-in world by name, or a world file, a save or a maze as text by path.
    pub fn load(world: &str) -> Result<Self> {
        Self::load_with(world, &Options::default())
    }

    /// Loads a world, with changes.
    pub fn load_with(world: &str, options: &Options) -> Result<Self> {
        catalog::load(world, &options.0).map(Self)
    }

    /// Does one tick.
    pub fn step(&mut self) {
        self.0.sim.step();
    }

    /// Does one tick, and has each mind explain its decision. The run goes just as it would have.
    pub fn step_explained(&mut self) {
        self.0.sim.step_with(&[], Explain::Everybody);
    }

    /// The number of ticks done.
    pub fn tick(&self) -> u64 {
        self.0.sim.tick()
    }

    /// The number of episodes that the focus agent has finished.
    pub fn episode(&self) -> u64 {
        self.0.sim.episode(self.0.sim.focus())
    }

    /// Whether the world has nothing left to do.
    pub fn is_finished(&self) -> bool {
        self.0.sim.world().is_finished()
    }

    /// The name of the focus agent.
    pub fn focus(&self) -> &str {
        self.0.sim.name(self.0.sim.focus())
    }

    /// The name of every agent.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.0.sim.bodies().iter().map(|body| body.name.as_str())
    }

    /// The role of the named agent, which is all that a mind for it may be built from.
    pub fn role(&self, agent: &str) -> Result<&Role> {
        self.0.sim.agent(agent).map(|agent| self.0.sim.role(agent))
    }

    /// Gives an agent a mind of your own, under a name. A simulation that has one cannot be saved.
    pub fn set_mind(&mut self, agent: &str, name: &str, mind: impl Mind + 'static) -> Result<()> {
        let agent = self.0.sim.agent(agent)?.0;
        self.0.sim.install(vec![Group {
            name: name.into(),
            agents: agent..agent + 1,
            first_member: 0,
            mind: Box::new(mind),
        }]);
        Ok(())
    }

    /// The named agent's decision on the last tick, if there is such an agent and it made one.
    pub fn decision(&self, agent: &str) -> Option<Decision<'_>> {
        self.0.sim.decision(self.0.sim.agent(agent).ok()?)
    }

    /// A metric of the world or of the focus agent's mind, if it exists and has a value yet.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.0.sim.metric(name)
    }

    /// Stops all learning and exploring, or starts them again.
    pub fn freeze(&mut self, frozen: bool) {
        self.0.sim.freeze(frozen);
    }

    /// Writes a save, whole or not at all. It replaces only an empty file or an older save.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.0.save(&Output::claim(path.as_ref(), Content::Own(Format::Save), Replace::OwnKind)?)
    }

    /// Writes a save over whatever the file holds, as `--force` does.
    pub fn force_save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.0.save(&Output::claim(path.as_ref(), Content::Own(Format::Save), Replace::Anything)?)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Simulation")
            .field("world", &self.0.brief.name)
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}
