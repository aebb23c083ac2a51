//! Runs without a screen: one at a time, in sweeps, as reproductions and as benchmarks.

pub mod bench;
pub mod classify;
pub mod compare;
pub mod experiment;
pub mod figures;
pub mod learn;
pub mod maps;
pub mod recorder;
pub mod report;
pub mod runner;
pub mod search;
pub mod statistics;
pub mod sweep;

use std::ops::ControlFlow;

use crate::engine::{Error, Result};

/// Hears the share of some work that is done, from any thread, and can interrupt it.
pub type Pulse<'a> = &'a (dyn Fn(f64) -> ControlFlow<()> + Sync);

/// Does the work with `jobs` threads for rayon to use, or one for each core.
fn on_threads<T: Send>(jobs: Option<usize>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    rayon::ThreadPoolBuilder::new().num_threads(jobs.unwrap_or(0)).build().map_err(Error::new)?.install(work)
}
