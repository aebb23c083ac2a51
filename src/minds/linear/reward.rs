//! Learning from reward, by an actor and a critic (Barto, Sutton and Anderson 1983).
//!
//! The critic learns what payoff to expect. A move that is followed by more than that is made likelier. Moves are
//! judged a few at a time, by their λ-returns (Sutton 1988).

use super::Linear;
use super::model::{LARGEST, Signal};
use crate::engine::{Choice, Reading};

/// Moves are judged once there are this many, or the episode ends.
pub const BATCH: usize = 32;
/// The usual size of a surprise is a mean over about this many moves.
const SURPRISES_KEPT: f32 = 5000.0;
/// A surprise counts for at most this many times the usual size.
const GREATEST_SURPRISE: f32 = 10.0;

/// A move that has not been judged yet.
#[derive(Clone, Debug)]
pub struct Move {
    pub readings: Vec<Reading>,
    pub choice: Choice,
    pub reward: f32,
    /// How much the actor is to learn from it: 1 for a move that was drawn by its chance, that chance for one
    /// that was taken as the best, and 0 for a mentor's.
    pub importance: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Experience {
    pub pending: Vec<Move>,
    /// The mean square of the advantages. Dividing by its root makes the size of the rewards immaterial.
    pub surprise: f32,
    pub judged: u64,
}

impl Experience {
    /// An advantage, in units of the usual one.
    fn standardise(&mut self, advantage: f32) -> f32 {
        self.judged += 1;
        let square = advantage.abs().min(LARGEST) * advantage.abs().min(LARGEST);
        self.surprise += (square - self.surprise) / (self.judged as f32).min(SURPRISES_KEPT);
        (advantage / self.surprise.sqrt().max(1e-12)).clamp(-GREATEST_SURPRISE, GREATEST_SURPRISE)
    }
}

impl Linear {
    pub(super) fn value_of(&mut self, readings: &[Reading]) -> f32 {
        self.model.consider(&self.features, readings);
        self.model.value()
    }

    /// Judges all the pending moves but the last, whose sequel is not known. Returns that one.
    pub(super) fn judge_all_but_last(&mut self) -> Option<Move> {
        let last = self.experience.pending.pop()?;
        let onward = self.value_of(&last.readings);
        self.judge(onward);
        Some(last)
    }

    /// Learns from the pending moves, last first, given the value of where they led.
    pub(super) fn judge(&mut self, onward: f32) {
        let params = &self.params;
        let mut sequel = onward;
        while let Some(made) = self.experience.pending.pop() {
            self.model.consider(&self.features, &made.readings);
            let expected = self.model.value();
            let payoff = made.reward + params.discount * sequel;
            sequel = expected + params.trace * (payoff - expected);
            let advantage = self.experience.standardise(payoff - expected);
            self.model.move_payoff(made.choice, payoff, params.critic_rate);
            if made.importance > 0.0 {
                let entropy: f32 = self.model.chances.iter().map(|&it| -it * libm::logf(it)).sum();
                let slope = |choice, chance: f32| {
                    let reinforcing = advantage * (f32::from(choice == made.choice) - chance);
                    let evening_out = -chance * (libm::logf(chance) + entropy);
                    made.importance * (reinforcing + params.variety * evening_out)
                };
                self.model.move_scores(Signal::Reward, params.reward_rate, slope);
            }
        }
    }
}
