//! Keeps the avatar's visits in the proportions of its player's.
//!
//! A chain of choices that is fitted to a short lesson can fall into a loop that the player made only once or twice. So each goal
//! has a debt: its share of the outings so far, less those that went there. A goal that is owed visits gets a better chance.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::taste::{Goal, Taste};

/// In visits, either way. A debt that cannot be paid must not grow until it overrides the order.
const MOST_DEBT: f32 = 8.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Debts(BTreeMap<Goal, f32>);

impl Debts {
    /// Notes an outing by habit, when these goals were in the world.
    pub fn note(&mut self, chosen: Goal, goals: &[Goal], taste: &Taste) {
        let visits: Vec<usize> = goals.iter().map(|&goal| taste.visits(goal)).collect();
        let all = visits.iter().sum::<usize>() as f32;
        for (&goal, visits) in goals.iter().zip(visits).filter(|(_, visits)| *visits > 0) {
            let debt = self.0.entry(goal).or_default();
            *debt = (*debt + visits as f32 / all - f32::from(goal == chosen)).clamp(-MOST_DEBT, MOST_DEBT);
        }
    }

    /// Multiplies each chance by `factor` for each visit that its option is owed, and makes them add up to 1 again.
    pub fn weigh(&self, options: &[Goal], chances: &mut [f32], factor: f32) {
        for (goal, chance) in options.iter().zip(&mut *chances) {
            *chance *= libm::powf(factor, self.0.get(goal).copied().unwrap_or(0.0));
        }
        let total = chances.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        chances.iter_mut().for_each(|chance| *chance /= total);
    }

    pub fn are_sound(&self) -> bool {
        self.0.values().all(|debt| debt.abs() <= MOST_DEBT)
    }
}

#[cfg(test)]
mod tests {
    use super::super::taste::Outing;
    use super::*;

    #[test]
    fn a_goal_that_has_been_passed_over_gains_on_the_other() {
        let goals = [Goal::Place(0), Goal::Place(1)];
        let taste = Taste(goals.map(|goal| Outing { after: [None; 2], goal, stay: None }).into());
        let mut debts = Debts::default();
        (0..2).for_each(|_| debts.note(goals[0], &goals, &taste));
        // The first has had one visit too many, and the second is owed one: 1/2 against 2.
        let mut chances = [0.5, 0.5];
        debts.weigh(&goals, &mut chances, 2.0);
        assert_eq!(chances, [0.2, 0.8]);
    }
}
