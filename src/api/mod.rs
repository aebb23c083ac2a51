//! The public face of a run. It is kept small, because it is kept for ever.

mod environment;
mod options;
mod origin;
mod running;
mod simulation;
mod trace;

pub use environment::Environment;
pub use options::Options;
pub use running::Plan;
pub use simulation::Simulation;
pub use trace::{Trace, read_trace};

pub use crate::ui::portrait::Image;
