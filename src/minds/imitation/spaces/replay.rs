//! The replay stage: the rules act as a ZCS with no genetic algorithm.
//!
//! A rule ignores the objects that it does not mention. The paper does not say what keeps a general rule
//! from drowning its exceptions. Here only the matching rules with the most objects bid, and of those, none
//! that is over twice as wide as one for another choice.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{FORCE, Family, Rule, Spaces, objects};
use crate::engine::{Choice, Outcome, Stream};
use crate::minds::imitation::objects::{Layout, Observation};

/// The share of a guess's attributes that become the paper's #, as in Wilson's (1994) ZCS.
const WILDCARDS: f32 = 0.33;

#[derive(Clone, Copy, Debug)]
pub struct Rates {
    pub learning: f32,
    pub discount: f32,
}

/// The last action set, which the next one pays.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Brigade(Vec<u64>);

impl Rule {
    fn width(&self) -> u32 {
        self.low.iter().zip(&self.high).map(|(low, high)| u32::from(low.abs_diff(*high))).sum()
    }

    /// Its objects of each kind must be found among those seen, in order from left to right.
    fn matches(&self, id: &[u8], layout: &Layout, seen: &Observation) -> bool {
        let fits = |own: usize, theirs: usize, width: usize| {
            (0..width)
                .all(|at| (self.low[own + at]..=self.high[own + at]).contains(&seen.values[theirs + at]))
        };
        let (mut own, mut theirs) = (layout.own.len(), layout.own.len());
        fits(0, 0, own)
            && layout.kinds.iter().zip(id).zip(&seen.id).all(|((kind, &wanted), &there)| {
                let end = own + kind.width() * usize::from(wanted);
                for _ in 0..there {
                    own += if own < end && fits(own, theirs, kind.width()) { kind.width() } else { 0 };
                    theirs += kind.width();
                }
                own == end
            })
    }
}

impl Spaces {
    /// Adds the strength of each bidding rule to its choice, and lists the rules, strongest first.
    pub fn bid(
        &self,
        layout: &Layout,
        seen: &Observation,
        bids: &mut [f32],
        bidders: &mut Vec<(u64, Choice, f32)>,
    ) {
        let mut matching = Vec::new();
        let mut least = 0;
        for family in &self.families {
            if !family.id.iter().zip(&seen.id).all(|(wanted, there)| wanted <= there) {
                continue;
            } else if objects(&family.id) < least {
                break;
            }
            for rule in family.rules().filter(|rule| rule.matches(&family.id, layout, seen)) {
                matching.push((rule, rule.width()));
                least = objects(&family.id);
            }
        }
        bidders.clear();
        for &(rule, width) in &matching {
            if !matching.iter().any(|&(other, narrow)| other.choice != rule.choice && 2 * narrow < width) {
                bids[rule.choice.index()] += self.strength(rule).max(0.0);
                bidders.push((rule.id, rule.choice, self.strength(rule)));
            }
        }
        bidders.sort_by(|a, b| b.2.total_cmp(&a.2));
    }

    /// Makes up a rule for a situation that none matched, of the mean strength. Returns its id.
    pub fn cover(&mut self, seen: &Observation, choice: Choice, most: usize, stream: &mut Stream) -> u64 {
        let mut rule = Rule { earned: FORCE / self.len().max(1) as f32, ..self.fresh(seen, choice) };
        for (low, high) in rule.low.iter_mut().zip(&mut rule.high).filter(|_| stream.chance(WILDCARDS)) {
            *low = 0;
            *high = u8::MAX;
        }
        let guesses = &mut self.family(&seen.id).guesses;
        guesses.push(rule);
        guesses.drain(..guesses.len().saturating_sub(most));
        self.made
    }

    /// The action set pays a share of its strength to the one before, and shares in the reward. A rule
    /// whose strength is gone is deleted.
    pub fn pay(&mut self, brigade: &mut Brigade, acting: &[(u64, f32)], outcome: Outcome, rates: Rates) {
        let bucket = rates.learning * acting.iter().map(|(_, strength)| strength).sum::<f32>();
        let reward = rates.learning * outcome.reward / acting.len().max(1) as f32;
        let passed = rates.discount * bucket / brigade.0.len().max(1) as f32;
        let own = acting.iter().map(|&(id, strength)| (id, reward - rates.learning * strength));
        let changes: Vec<(u64, f32)> = own.chain(brigade.0.iter().map(|&id| (id, passed))).collect();
        let mut families = std::mem::take(&mut self.families);
        let is_changed = |rule: &Rule| changes.iter().any(|it| it.0 == rule.id);
        for family in families.iter_mut().filter(|family| family.rules().any(is_changed)) {
            let family: &mut Family = Arc::make_mut(family);
            for rule in family.rules_mut() {
                rule.earned += changes.iter().filter(|it| it.0 == rule.id).map(|it| it.1).sum::<f32>();
            }
            family.retain(|rule| !is_changed(rule) || self.strength(rule) > 0.0);
        }
        self.families = families;
        brigade.0.clear();
        brigade.0.extend(acting.iter().filter(|_| !outcome.done).map(|(id, _)| id));
    }
}
