//! Two input-output hidden Markov models of a player: Le Hy's (2007), and CHAMELEON (Tencé and Buche, in
//! Buche 2012), which improves on it. In both a hidden *decision* follows from the last one and the
//! senses, and an action follows from the decision and the senses.

pub mod chameleon;
pub mod le_hy;
mod lives;
mod spread;
mod stimuli;
mod story;
#[cfg(test)]
mod tests;

use crate::engine::Metric;

const FORESIGHT: Metric = Metric::new("foresight", "share of the mentor's last 100 moves that it foresaw");
const EXAMPLES: Metric = Metric::new("examples", "decisions that it has been shown").unplotted();
