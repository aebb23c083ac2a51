//! What every step of a trial needs: a way to run on, and somewhere to put what it measures.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use super::super::runner::{Runner, Stopped};
use crate::engine::{Error, Result, Simulation};
use crate::store::Length;

/// The metrics of a trial on one seed.
pub type Results = BTreeMap<String, f64>;

/// Is called many times a second, and can interrupt.
pub type Beat<'a> = &'a dyn Fn() -> ControlFlow<()>;

pub fn run_for(sim: &mut Simulation, length: Length, beat: Beat<'_>) -> Result<()> {
    finish(Runner { limits: length.into(), ..Runner::default() }, sim, beat)
}

pub fn finish(mut runner: Runner, sim: &mut Simulation, beat: Beat<'_>) -> Result<()> {
    match runner.run(sim, |_| beat())? {
        Stopped::Interrupted => Err(Error::new("interrupted")),
        _ => Ok(()),
    }
}

pub fn frozen_copy(sim: &Simulation) -> Simulation {
    let mut copy = sim.clone();
    copy.freeze(true);
    copy
}
