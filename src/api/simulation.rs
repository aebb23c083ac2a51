//! A world and its minds, to load, step and read.

use std::path::Path;
use std::sync::Arc;

use super::options::Options;
use super::origin::Origin;
use crate::catalog::{self, Registry, Run, Shelf};
use crate::debug::export::{self, Style};
use crate::engine::{Action, By, Decision, Error, Explain, Group, Mind, Move, Result, Role, Senses};
use crate::store::{Content, Format, Output, Replace};
use crate::ui::portrait::{self, Image};

/// A world and its minds. A clone is a complete checkpoint, and goes on exactly as the original does.
#[derive(Clone)]
pub struct Simulation {
    pub(super) run: Run,
    pub(super) origin: Arc<Origin>,
}

impl Registry {
    /// Loads one of this registry's worlds by name, or a file that may use its kinds.
    pub fn load(&self, world: &str, options: &Options) -> Result<Simulation> {
        let source = self.find_world(world)?;
        let run = Run::load(&source, &options.0)?;
        Ok(Simulation { run, origin: Arc::new(Origin::new(source, options.0.clone())) })
    }

    /// The names of its worlds.
    pub fn worlds(&self) -> Vec<&str> {
        self.names(Shelf::Worlds)
    }

    /// Brings back what [`Simulation::snapshot`] gave.
    pub fn restore(&self, snapshot: &str) -> Result<Simulation> {
        let (origin, run) = Origin::unpack(self, snapshot)?;
        Ok(Simulation { run, origin: Arc::new(origin) })
    }
}

impl Simulation {
    /// Loads a built-in world by name, or a world file, a save or a maze as text by path.
    pub fn load(world: &str) -> Result<Self> {
        Self::load_with(world, &Options::default())
    }

    /// Loads a world, with changes.
    pub fn load_with(world: &str, options: &Options) -> Result<Self> {
        Registry::default().load(world, options)
    }

    /// Does one tick. If that fails, [`failure`](Self::failure) says why. No built-in world or mind ever does.
    pub fn step(&mut self) {
        self.run.sim.step().ok();
    }

    /// Does one tick, and has each mind explain its decision. The run goes just as it would have.
    pub fn step_explained(&mut self) {
        self.run.sim.step_with(&[], Explain::Everybody).ok();
    }

    /// Does one tick, in which each named agent takes the given action and the others are left to their minds.
    ///
    /// The minds see it as a driver's move, and learn from it unless the run is frozen. An unknown agent, or an
    /// action that its role lacks, is refused before anything changes.
    ///
    /// ```
    /// # fn main() -> Result<(), animat::Error> {
    /// let mut sim = animat::Simulation::load("maze4")?;
    /// let north = sim.role("animat")?.choice("n")?;
    /// sim.step_with(&[("animat", north.into())])?;
    /// assert_eq!(sim.decision("animat").map(|made| made.action_name()), Some("n"));
    /// # Ok(())
    /// # }
    /// ```
    pub fn step_with(&mut self, actions: &[(&str, Action)]) -> Result<()> {
        let sim = &mut self.run.sim;
        let mut moves: Vec<Move> = Vec::with_capacity(actions.len());
        for (name, action) in actions {
            let agent = sim.agent(name)?;
            Error::unless(action.is_sound_for(sim.role(agent)), format_args!("`{name}` has no such action"))?;
            Error::unless(
                moves.iter().all(|driven| driven.agent != agent),
                format_args!("`{name}` is given twice"),
            )?;
            moves.push(Move::new(agent, action.clone(), By::Driver));
        }
        sim.step_with(&moves, Explain::Nobody)
    }

    /// Why a tick failed, if one has. The simulation then goes no further, but an earlier clone can.
    pub fn failure(&self) -> Option<&Error> {
        self.run.sim.failure()
    }

    /// Starts the world again as loading it with this seed would. The minds keep what they have learned.
    ///
    /// The ticks and the world's metrics start again too, and a save starts again from its own state. The episodes
    /// count on, since minds take turns to explore by them, and one that is cut short here counts as ended.
    pub fn reset(&mut self, seed: u64) -> Result<()> {
        let Origin { source, options, .. } = &*self.origin;
        let of_world = options.settings.iter().filter(|setting| setting.key.starts_with("world."));
        let options = catalog::Options {
            settings: of_world.cloned().collect(),
            seed: Some(seed),
            ..Default::default()
        };
        let mut fresh = Run::load(source, &options)?.sim;
        let old = &self.run.sim;
        let is_alike = fresh.has_the_agents_of(old);
        Error::unless(
            is_alike,
            "with this seed the world has other agents or roles, which its minds do not fit",
        )?;
        fresh.adopt_minds(old);
        self.run.sim = fresh;
        Ok(())
    }

    /// What the named agent perceives now, which is what it will decide on next.
    ///
    /// After an episode's last tick these are the first senses of the next episode. Those that it ended on are
    /// in [`Decision::last_senses`].
    pub fn senses(&self, agent: &str) -> Result<Senses> {
        self.run.sim.agent(agent).map(|agent| self.run.sim.senses(agent))
    }

    /// The number of ticks done.
    pub fn tick(&self) -> u64 {
        self.run.sim.tick()
    }

    /// The number of episodes that the focus agent has finished.
    pub fn episode(&self) -> u64 {
        self.run.sim.episode(self.run.sim.subject())
    }

    /// Whether the world has nothing left to do, or a tick has failed.
    pub fn is_finished(&self) -> bool {
        self.run.sim.world().is_finished() || self.failure().is_some()
    }

    /// The name of the focus agent.
    pub fn focus(&self) -> &str {
        self.run.sim.name(self.run.sim.subject())
    }

    /// The name of every agent.
    pub fn agents(&self) -> impl Iterator<Item = &str> {
        self.run.sim.bodies().iter().map(|body| body.name.as_str())
    }

    /// The role of every agent, in the order of [`agents`](Self::agents).
    pub fn roles(&self) -> impl Iterator<Item = &Role> {
        self.run.sim.agents().map(|agent| self.run.sim.role(agent))
    }

    /// The role of the named agent, which is all that a mind for it may be built from.
    pub fn role(&self, agent: &str) -> Result<&Role> {
        self.run.sim.agent(agent).map(|agent| self.run.sim.role(agent))
    }

    /// Gives an agent a mind of your own, under a name. To save it, it needs [`Storage`](crate::Storage), and to
    /// open that save, a [`Registry`] with its kind.
    pub fn set_mind(&mut self, agent: &str, name: &str, mind: impl Mind + 'static) -> Result<()> {
        let agent = self.run.sim.agent(agent)?.0;
        self.run.sim.install(vec![Group {
            name: name.into(),
            source: "".into(),
            agents: agent..agent + 1,
            first_member: 0,
            mind: Box::new(mind),
        }]);
        Ok(())
    }

    /// The named agent's decision on the last tick, if there is such an agent and it made one.
    pub fn decision(&self, agent: &str) -> Option<Decision<'_>> {
        self.run.sim.decision(self.run.sim.agent(agent).ok()?)
    }

    /// A metric of the world or of the focus agent's mind, if it exists and has a value yet.
    pub fn metric(&self, name: &str) -> Option<f64> {
        self.run.sim.metric(name)
    }

    /// Every metric of the world and of the focus agent's mind, with its value if it has one yet.
    pub fn metrics(&self) -> Vec<(&'static str, Option<f64>)> {
        self.run.sim.metrics().into_iter().map(|metric| (metric.name, self.metric(metric.name))).collect()
    }

    /// The rules of the focus agent's mind as sentences, those that count for most first.
    pub fn rules(&self) -> Result<Vec<String>> {
        let text = export::rules(&self.run.sim, self.run.sim.subject(), Style::Sentences)?;
        Ok(text.lines().map(String::from).collect())
    }

    /// The map as plain text, with its legend.
    pub fn to_text(&self) -> String {
        portrait::text(&self.run.sim)
    }

    /// The map as a picture of 640 by 480 pixels.
    pub fn to_image(&self) -> Result<Image> {
        portrait::image(&self.run.sim)
    }

    /// The whole state, and the text and the options that it was loaded from. It is for sending to another
    /// process; a [save](Self::save) is for keeping.
    pub fn snapshot(&self) -> Result<String> {
        self.origin.pack(&self.run)
    }

    /// Stops all learning and exploring, or starts them again.
    pub fn freeze(&mut self, frozen: bool) {
        self.run.sim.freeze(frozen);
    }

    /// Writes a save, whole or not at all. It replaces only an empty file or an older save.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.run.save(&Output::claim(path.as_ref(), Content::Own(Format::Save), Replace::OwnKind)?)
    }

    /// Writes a save over whatever the file holds, as `--force` does.
    pub fn force_save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.run.save(&Output::claim(path.as_ref(), Content::Own(Format::Save), Replace::Anything)?)
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Simulation")
            .field("world", &self.run.brief.name)
            .field("tick", &self.tick())
            .finish_non_exhaustive()
    }
}
