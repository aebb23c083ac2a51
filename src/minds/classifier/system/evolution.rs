//! Rule discovery: the genetic algorithm, subsumption, and Lanzi's specify operator.

use super::super::condition::Condition;
use super::super::input::{Input, low_bits, thin};
use super::super::population::Population;
use super::super::rule::{Origin, Rule};
use super::credit::{LEAST_FITNESS, Payments};
use super::params::{Credit, Crossover, Evolution, Subsumption, SystemParams};
use super::subsumption::can_subsume;
use super::tracking::Guide;
use super::{ActionSet, System};
use crate::engine::Stream;

/// Specify acts on a set with this many times the population's error, and this much experience.
const SPECIFY_ERROR: f32 = 2.0;
const SPECIFY_EXPERIENCE: f32 = 20.0;
/// Offspring start with this share of their parents' fitness, until they have proved themselves.
const OFFSPRING_FITNESS: f32 = 0.1;

/// What evolution did on one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Breeding {
    pub offspring: u32,
    /// Offspring that a more general parent absorbed.
    pub subsumed: u32,
    pub specified: u32,
    pub deleted: u32,
}

/// The state that one round of breeding works on.
struct Breeder<'a> {
    population: &'a mut Population,
    params: &'a SystemParams,
    conditions: &'a mut [Condition; 2],
    stream: &'a mut Stream,
    guide: Option<Guide<'a>>,
    width: u32,
    actions: usize,
    clock: u64,
    done: Breeding,
}

impl System {
    /// Runs on explore steps, in the sets that have just been paid.
    #[inline]
    pub(super) fn evolve(&mut self, payments: Payments, stream: &mut Stream) -> Breeding {
        if self.params.tracking > 0.0 {
            self.track(payments);
        }
        let mut breeder = Breeder {
            population: &mut self.population,
            params: &self.params,
            conditions: &mut self.offspring,
            stream,
            guide: self.tracker.guide(self.params.tracking),
            width: self.encoding.width,
            actions: self.scores.actions().len(),
            clock: self.clock,
            done: Breeding::default(),
        };
        match self.params.evolution {
            Evolution::Niche => {
                for (set, paid) in
                    [(&mut self.previous, payments.previous), (&mut self.current, payments.current)]
                {
                    if paid.is_some() {
                        breeder.tend_niche(set);
                    }
                }
            }
            Evolution::Panmictic if breeder.stream.chance(self.params.ga_rate) => breeder.breed_anywhere(),
            Evolution::Panmictic | Evolution::None => {}
        }
        breeder.done
    }

    fn track(&mut self, payments: Payments) {
        for (set, paid) in [(&self.previous, payments.previous), (&self.current, payments.current)] {
            let acted = set.members.iter().find(|&&member| self.population.has(member));
            if let Some((member, payoff)) = acted.zip(paid) {
                let action = self.population.rule(member.slot).action;
                self.tracker.note(action, set.input.bits, payoff, self.encoding.width);
            }
        }
    }
}

/// Draws a parent by roulette on worth, or by a tournament that each copy enters by chance.
fn draw_parent(
    population: &Population,
    slots: impl Iterator<Item = u32> + Clone,
    share: f32,
    stream: &mut Stream,
) -> Option<u32> {
    let worth = |slot| population.valuation().worth(population.rule(slot));
    // An empty tournament is held again, but a tiny share must not make that endless.
    for _ in 0..if share > 0.0 { 16 } else { 0 } {
        let mut winner: Option<(u32, f32)> = None;
        for slot in slots.clone() {
            let copies = population.rule(slot).copies;
            let each = worth(slot) / copies as f32;
            if winner.is_none_or(|(_, best)| each > best) && (0..copies).any(|_| stream.chance(share)) {
                winner = Some((slot, each));
            }
        }
        if let Some((slot, _)) = winner {
            return Some(slot);
        }
    }
    stream.roulette(slots.map(|slot| (slot, worth(slot))))
}

impl Breeder<'_> {
    #[inline]
    fn tend_niche(&mut self, set: &mut ActionSet) {
        set.members.retain(|&member| self.population.has(member));
        let mut copies = 0.0;
        let mut age = 0.0;
        let mut error = 0.0;
        let mut experience = 0.0;
        for rule in set.members.iter().map(|member| self.population.rule(member.slot)) {
            let weight = rule.copies as f32;
            copies += weight;
            age += weight * (self.clock as i64 - rule.bred_at as i64) as f32;
            error += weight * rule.error;
            experience += weight * rule.experience as f32;
        }
        let errs = error > copies * SPECIFY_ERROR * self.population.mean_error()
            && experience >= copies * SPECIFY_EXPERIENCE;
        if errs && self.params.specify > 0.0 && !self.params.condense {
            self.specify(set);
        }
        if age > copies * self.params.ga_interval as f32 {
            set.members.iter().for_each(|member| self.population.unweighed(member.slot).bred_at = self.clock);
            let slots = set.members.iter().map(|member| member.slot);
            let parents = [(); 2]
                .map(|()| draw_parent(self.population, slots.clone(), self.params.tournament, self.stream));
            self.breed(parents, Some(&set.input));
        }
        self.done.deleted += self.population.trim(self.params.population, self.stream);
    }

    fn breed_anywhere(&mut self) {
        let parents = [(); 2].map(|()| {
            draw_parent(self.population, self.population.slots(), self.params.tournament, self.stream)
        });
        self.breed(parents, None);
        self.done.deleted += self.population.trim(self.params.population, self.stream);
    }

    /// Copies a rule, drawn by its error, with fewer wildcards.
    fn specify(&mut self, set: &ActionSet) {
        let erring = set.members.iter().map(|member| (member.slot, self.population.rule(member.slot)));
        let Some(slot) =
            self.stream.roulette(erring.map(|(slot, rule)| (slot, rule.error * rule.copies as f32)))
        else {
            return;
        };
        let child = self.child_of(slot);
        self.conditions[0].copy_from(self.population.condition(slot));
        self.conditions[0].specify(
            &set.input,
            self.width,
            self.params.specify,
            self.params.spread,
            self.stream,
        );
        self.population.add(&self.conditions[0], child);
        self.done.specified += 1;
    }

    fn child_of(&mut self, slot: u32) -> Rule {
        let parent = *self.population.rule(slot);
        let mut prediction = parent.prediction;
        if self.params.credit == Credit::BucketBrigade {
            // One copy gives half of its strength to the child.
            prediction /= 2.0;
            self.population.update(slot, |rule| rule.prediction -= prediction / rule.copies as f32);
        }
        let fitness = (OFFSPRING_FITNESS * parent.fitness / parent.copies as f32).max(LEAST_FITNESS);
        Rule {
            prediction,
            fitness,
            experience: 0,
            bred_at: self.clock,
            origin: Origin::Bred,
            pinned: false,
            ..parent
        }
    }

    /// In a niche, mutation keeps the offspring matching its input.
    fn breed(&mut self, parents: [Option<u32>; 2], niche: Option<&Input>) {
        let [Some(mother), Some(father)] = parents else { return };
        let params = self.params;
        let mut children = [self.child_of(mother), self.child_of(father)];
        self.conditions[0].copy_from(self.population.condition(mother));
        self.conditions[1].copy_from(self.population.condition(father));
        if !params.condense && self.stream.chance(params.crossover_rate) {
            self.cross();
            let [a, b] = children;
            for child in &mut children {
                child.prediction = (a.prediction + b.prediction) / 2.0;
                child.error = (a.error + b.error) / 2.0;
                child.fitness = (a.fitness + b.fitness) / 2.0;
            }
        }
        let rate = if params.condense { 0.0 } else { params.mutation_rate };
        for (condition, mut child) in self.conditions.iter_mut().zip(children) {
            match (niche, self.guide) {
                (Some(input), Some(guide)) => {
                    guide.mutate(condition, input, rate, self.stream);
                    condition.mutate_within(input, 0, rate, params.spread, self.stream);
                }
                (Some(input), None) => {
                    condition.mutate_within(input, self.width, rate, params.spread, self.stream)
                }
                (None, _) => condition.mutate_freely(self.width, rate, params.spread, self.stream),
            }
            if self.stream.chance(rate) {
                let other = usize::from(child.action) + 1 + self.stream.below(self.actions - 1);
                child.action = (other % self.actions) as u16;
            }
            let subsumes = |&slot: &u32| {
                let parent = self.population.rule(slot);
                params.subsumption != Subsumption::Off
                    && parent.action == child.action
                    && can_subsume(parent, params)
                    && self.population.condition(slot).is_more_general(condition)
            };
            if let Some(slot) = [mother, father].into_iter().find(subsumes) {
                self.population.update(slot, |parent| parent.copies += 1);
                self.done.subsumed += 1;
            } else {
                self.population.add(condition, child);
            }
            self.done.offspring += 1;
        }
    }

    /// A condition's genes are its bits, then its intervals.
    fn cross(&mut self) {
        let [first, second] = &mut *self.conditions;
        let width = self.width as usize;
        let genes = width + first.intervals.len();
        let cuts = match self.params.crossover {
            Crossover::Uniform => {
                let bits = thin(low_bits(self.width), 0.5, self.stream);
                return first.exchange(second, bits, |_| self.stream.chance(0.5));
            }
            Crossover::OnePoint => [self.stream.below(genes + 1), genes],
            Crossover::TwoPoint => [self.stream.below(genes + 1), self.stream.below(genes + 1)],
        };
        let [a, b] = cuts.map(|cut| low_bits(cut.min(width) as u32));
        first.exchange(second, a ^ b, |index| (width + index < cuts[0]) != (width + index < cuts[1]));
    }
}
