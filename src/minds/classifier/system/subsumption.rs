//! Subsumption: an accurate and experienced rule takes over the copies of those that it is more general than.

use super::super::population::{Member, Population};
use super::super::rule::Rule;
use super::params::{Credit, SystemParams};

pub fn can_subsume(rule: &Rule, params: &SystemParams) -> bool {
    params.credit == Credit::Accuracy
        && rule.experience > params.subsumption_age
        && rule.error < params.tolerance
}

/// Action-set subsumption: the most general accurate rule absorbs those that it contains.
pub fn subsume_within(population: &mut Population, set: &[Member], params: &SystemParams) {
    let able =
        set.iter().map(|member| member.slot).filter(|&slot| can_subsume(population.rule(slot), params));
    let more_general = |best: u32, slot: u32| {
        let (old, new) = (population.condition(best), population.condition(slot));
        if new.care.count_ones() < old.care.count_ones() || new.is_more_general(old) { slot } else { best }
    };
    let Some(general) = able.reduce(more_general) else { return };
    for &Member { slot, .. } in set {
        let Rule { copies, pinned, .. } = *population.rule(slot);
        if !pinned && population.condition(general).is_more_general(population.condition(slot)) {
            population.update(slot, |rule| rule.copies = 0);
            population.update(general, |rule| rule.copies += copies);
        }
    }
}
