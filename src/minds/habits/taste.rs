//! What a player's outings say about the next one: where it goes, and for how long.
//!
//! The chance of a goal is its share of all outings, refined by its share of those that followed the same goal, and then
//! the same two. Each step trusts the longer context as far as its counts deserve (Witten and Bell 1991).

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::engine::Stream;

/// The most earlier goals that a choice depends on.
pub const LONGEST_CONTEXT: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Goal {
    /// By its position among the role's places.
    Place(usize),
    /// By the number that it is seen with.
    Fellow(u32),
}

/// The goals that were last reached, the latest first.
pub type Context = [Option<Goal>; LONGEST_CONTEXT];

/// One choice that the player made.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Outing {
    pub after: Context,
    pub goal: Goal,
    /// In ticks. It is unknown unless the player both arrived and left.
    pub stay: Option<u32>,
}

/// How often a goal was chosen, out of how many outings with the same context of this length.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    pub context_length: usize,
    pub chosen: u32,
    pub out_of: u32,
}

/// The player's outings, oldest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Taste(pub VecDeque<Outing>);

impl Taste {
    pub fn visits(&self, goal: Goal) -> usize {
        self.0.iter().filter(|outing| outing.goal == goal).count()
    }

    /// How often each option followed the same last `length` goals.
    fn counts(&self, options: &[Goal], after: Context, length: usize) -> Vec<u32> {
        let mut counts = vec![0; options.len()];
        let is_known = after[..length].iter().all(Option::is_some);
        for outing in self.0.iter().filter(|outing| is_known && outing.after[..length] == after[..length]) {
            options
                .iter()
                .position(|&goal| goal == outing.goal)
                .into_iter()
                .for_each(|option| counts[option] += 1);
        }
        counts
    }

    /// The chance of each option. They are all 0 if the player never chose any of them.
    pub fn chances(&self, options: &[Goal], after: Context, longest: usize) -> Vec<f32> {
        let mut chances = vec![0.0; options.len()];
        for length in 0..=longest {
            let counts = self.counts(options, after, length);
            let total = counts.iter().sum::<u32>() as f32;
            let distinct =
                if length == 0 { 0.0 } else { counts.iter().filter(|&&count| count > 0).count() as f32 };
            for (chance, count) in chances.iter_mut().zip(counts).filter(|_| total > 0.0) {
                *chance = (count as f32 + distinct * *chance) / (total + distinct);
            }
        }
        chances
    }

    /// The counts from the longest context in which the player chose this option.
    pub fn evidence(
        &self,
        options: &[Goal],
        option: usize,
        after: Context,
        longest: usize,
    ) -> Option<Evidence> {
        (0..=longest).rev().find_map(|context_length| {
            let counts = self.counts(options, after, context_length);
            let evidence = Evidence { context_length, chosen: counts[option], out_of: counts.iter().sum() };
            (evidence.chosen > 0).then_some(evidence)
        })
    }

    /// The player's stays at a goal, or at all goals if there is none there.
    pub fn stays(&self, goal: Goal) -> Vec<u32> {
        let stays = |only: Option<Goal>| -> Vec<u32> {
            let outings = self.0.iter().filter(|outing| only.is_none_or(|goal| goal == outing.goal));
            outings.filter_map(|outing| outing.stay).collect()
        };
        Some(stays(Some(goal))).filter(|own| !own.is_empty()).unwrap_or_else(|| stays(None))
    }

    /// One of those stays, at random.
    pub fn draw_stay(&self, goal: Goal, stream: &mut Stream) -> Option<u32> {
        let stays = self.stays(goal);
        stays.get(stream.below(stays.len())).copied()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOME: Goal = Goal::Place(0);
    const BANK: Goal = Goal::Place(1);
    const SHOP: Goal = Goal::Place(2);

    fn taste(goals: &[Goal]) -> Taste {
        let mut after = Context::default();
        let outing = |&goal: &Goal| {
            let outing = Outing { after, goal, stay: None };
            after = [Some(goal), after[0]];
            outing
        };
        Taste(goals.iter().map(outing).collect())
    }

    #[test]
    fn a_round_that_passes_home_twice_needs_two_goals_of_context() {
        let taste = taste(&[HOME, BANK, HOME, SHOP].repeat(3));
        let after = [Some(HOME), Some(BANK)];
        // Half of all the outings that left home went to the shop. All 3 after the bank did: (3 + 1/2) / (3 + 1).
        assert_eq!(taste.chances(&[BANK, SHOP], after, 1), [0.5, 0.5]);
        assert_eq!(taste.chances(&[BANK, SHOP], after, 2), [0.125, 0.875]);
        let evidence = taste.evidence(&[BANK, SHOP], 1, after, 2);
        assert_eq!(evidence, Some(Evidence { context_length: 2, chosen: 3, out_of: 3 }));
    }

    #[test]
    fn an_unknown_context_falls_back_on_the_shares_of_all_outings() {
        let taste = taste(&[HOME, BANK, HOME, SHOP, HOME]);
        assert_eq!(taste.chances(&[HOME, BANK], [Some(Goal::Fellow(4)), None], 2), [0.75, 0.25]);
        assert_eq!(taste.chances(&[Goal::Place(3)], [None; 2], 2), [0.0]);
    }
}
