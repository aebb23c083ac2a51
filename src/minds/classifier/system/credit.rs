//! Credit assignment: how rules make scores, and how rewards change rules.

use super::super::population::{Member, Population};
use super::super::scores::{Pooling, Scores};
use super::System;
use super::params::{Credit, Subsumption, SystemParams};
use super::subsumption::subsume_within;
use crate::engine::Outcome;

/// Which action sets a step paid, and how much.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Payments {
    pub previous: Option<f32>,
    pub current: Option<f32>,
}

impl Credit {
    #[inline]
    pub fn score(self, population: &Population, matched: &[u32], scores: &mut Scores) {
        let rules = matched.iter().map(|&slot| population.rule(slot));
        let by_copies = rules.clone().map(|rule| (rule.action, rule.prediction, rule.copies as f32));
        match self {
            Self::Accuracy => {
                scores.tally(Pooling::WeightedMean, rules.map(|r| (r.action, r.prediction, r.fitness)))
            }
            Self::BucketBrigade => scores.tally(Pooling::Sum, by_copies),
            Self::QLearning => scores.tally(Pooling::WeightedMean, by_copies),
        }
    }
}

/// The least fitness. It keeps every rule's weight positive.
pub const LEAST_FITNESS: f32 = 1e-20;

/// Numbers that decay toward zero would end up subnormal, which some processors take ages over.
#[inline]
fn flushed(number: f32) -> f32 {
    if number.abs() < 1e-30 { 0.0 } else { number }
}

/// `powi` may round differently from one platform to the next.
#[inline]
fn power(mut base: f32, mut exponent: u32) -> f32 {
    let mut result = 1.0;
    while exponent > 0 {
        result *= if exponent & 1 == 1 { base } else { 1.0 };
        base = base * base;
        exponent >>= 1;
    }
    result
}

pub fn copies_in(population: &Population, set: &[Member]) -> f32 {
    set.iter().map(|member| u64::from(population.rule(member.slot).copies)).sum::<u64>() as f32
}

/// XCS's update (Butz and Wilson 2002), with the error moved before the prediction.
fn update_accuracy(
    population: &mut Population,
    set: &[Member],
    target: f32,
    params: &SystemParams,
    scratch: &mut Vec<f32>,
) {
    let size = copies_in(population, set);
    scratch.clear();
    scratch.extend(set.iter().map(|member| {
        let rule = population.unweighed(member.slot);
        rule.experience = rule.experience.saturating_add(1);
        // A young rule takes the plain mean of what it has seen.
        let rate = params.learning_rate.max(1.0 / rule.experience as f32);
        rule.error = flushed(rule.error + rate * ((target - rule.prediction).abs() - rule.error));
        rule.prediction = flushed(rule.prediction + rate * (target - rule.prediction));
        rule.niche_size += rate * (size - rule.niche_size);
        let ratio = (params.tolerance / rule.error).min(1.0);
        let drop = if rule.error < params.tolerance { 1.0 } else { params.accuracy_drop };
        (drop * power(ratio, params.accuracy_power)).max(1e-25) * rule.copies as f32
    }));
    let scale = 1.0 / scratch.iter().sum::<f32>();
    for (member, accuracy) in set.iter().zip(scratch.iter()) {
        population.update(member.slot, |rule| {
            rule.fitness =
                (rule.fitness + params.learning_rate * (accuracy * scale - rule.fitness)).max(LEAST_FITNESS);
        });
    }
}

fn update_value(population: &mut Population, set: &[Member], target: f32, rate: f32) {
    for member in set {
        population.update(member.slot, |rule| {
            rule.experience = rule.experience.saturating_add(1);
            rule.prediction = flushed(rule.prediction + rate * (target - rule.prediction));
        });
    }
}

/// Divides an amount equally among the copies in a set.
fn share_out(population: &mut Population, set: &[Member], amount: f32) {
    let each = amount / copies_in(population, set);
    set.iter().for_each(|member| {
        population.update(member.slot, |rule| rule.prediction = flushed(rule.prediction + each))
    });
}

impl System {
    /// What the present situation is thought to be worth.
    #[inline]
    pub(super) fn onward(&self) -> f32 {
        let floor = self.advice.and_then(|advice| advice.floor(self.params.imitation));
        self.own_best.into_iter().chain(floor).reduce(f32::max).unwrap_or(0.0)
    }

    #[inline]
    pub(super) fn assign_credit(&mut self, outcome: Outcome) -> Payments {
        self.previous.members.retain(|&member| self.population.has(member));
        if self.params.credit == Credit::BucketBrigade {
            return self.pass_buckets(outcome.reward);
        }
        let payments = Payments {
            previous: (!self.previous.members.is_empty())
                .then(|| self.previous.reward + self.params.discount * self.onward()),
            current: outcome.is_final().then_some(outcome.reward),
        };
        for (set, target) in [(&mut self.previous, payments.previous), (&mut self.current, payments.current)]
        {
            let Some(target) = target else { continue };
            if self.params.credit == Credit::QLearning {
                update_value(&mut self.population, &set.members, target, self.params.learning_rate);
                continue;
            }
            set.members.retain(|&member| self.population.has(member));
            update_accuracy(&mut self.population, &set.members, target, &self.params, &mut self.accuracies);
            if self.params.subsumption == Subsumption::ActionSet {
                subsume_within(&mut self.population, &set.members, &self.params);
            }
        }
        payments
    }

    /// ZCS's implicit bucket brigade (Wilson 1994).
    fn pass_buckets(&mut self, reward: f32) -> Payments {
        let SystemParams { learning_rate, discount, tax, .. } = self.params;
        let mut bucket = 0.0;
        for &slot in &self.matched {
            self.population.update(slot, |rule| {
                let acted = rule.action == self.action;
                let paid = rule.prediction * if acted { learning_rate } else { tax };
                rule.prediction = flushed(rule.prediction - paid);
                if acted {
                    bucket += paid * rule.copies as f32;
                    rule.experience = rule.experience.saturating_add(1);
                }
            });
        }
        share_out(&mut self.population, &self.current.members, learning_rate * reward);
        share_out(&mut self.population, &self.previous.members, discount * bucket);
        Payments {
            previous: (!self.previous.members.is_empty()).then_some(discount * bucket),
            current: Some(learning_rate * reward),
        }
    }
}
