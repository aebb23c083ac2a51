//! A simulation with all that it needs to be saved and to be given new minds.

use super::Registry;
use crate::engine::{Error, Result, Simulation};
use crate::store::{Brief, Output, Save};

/// A simulation, and what its world file says about it.
#[derive(Clone)]
pub struct Run {
    pub brief: Brief,
    pub sim: Simulation,
    /// Where any minds that it is given later are looked up.
    pub registry: Registry,
}

impl Run {
    /// A failed tick leaves a world half stepped, but a save holds nothing of an outside one.
    pub fn is_whole(&self) -> bool {
        self.sim.failure().is_none() || self.sim.world().is_recorded()
    }

    pub fn save(&self, output: &Output) -> Result<()> {
        Error::unless(self.is_whole(), "a tick has failed, and left no whole state to save")?;
        output.write(&Save::write(&self.brief, &self.sim)?)
    }
}
