//! The parts and numbers that make a classifier system. The defaults make XCS.

use super::super::condition::Generality;
use super::super::encoding::{MOST_BITS, MOST_MEMORY, USUAL_BITS};
use super::super::mentor::Imitation;
use super::super::population::Valuation;
use crate::engine::MAX_RULES;
use crate::engine::params::{SWITCH, params, words};

words! {
    /// How an action is picked while exploring.
    pub enum Selection {
        Random = "random",
        /// In proportion to its score.
        Roulette = "roulette",
    }
}

words! {
    /// How rules are paid and valued.
    pub enum Credit {
        Accuracy = "accuracy",
        BucketBrigade = "bucket-brigade",
        QLearning = "q-learning",
    }
}

words! {
    /// Where the genetic algorithm finds parents.
    pub enum Evolution {
        /// In the action set.
        Niche = "niche",
        /// In the whole population.
        Panmictic = "panmictic",
        None = "none",
    }
}

words! {
    /// When rules are made for the situation at hand.
    pub enum Covering {
        /// Until every action has one.
        EveryAction = "every-action",
        /// When the match set is empty or weak.
        WhenWeak = "when-weak",
    }
}

words! {
    pub enum Crossover {
        OnePoint = "one-point",
        TwoPoint = "two-point",
        Uniform = "uniform",
    }
}

words! {
    /// Where accurate, general rules absorb more specific ones.
    pub enum Subsumption {
        Off = "off",
        /// Parents absorb their offspring.
        Offspring = "offspring",
        /// That, and the most general rule of an action set absorbs others in it.
        ActionSet = "action-set",
    }
}

params! {
    pub struct SystemParams {
        /// The maximum number of rules, counting copies (N).
        population: u32 = 3000, 1..=MAX_RULES;
        /// How an exploring move is picked: uniformly, or in proportion to its score.
        selection: Selection = Selection::Random, Selection::ALL;
        /// The method of credit assignment: as in XCS, as in ZCS, or plain Q-learning.
        credit: Credit = Credit::Accuracy, Credit::ALL;
        /// Where the genetic algorithm selects parents: the action set, the whole population, or nowhere.
        evolution: Evolution = Evolution::Niche, Evolution::ALL;
        /// When new rules are made for the current situation.
        covering: Covering = Covering::EveryAction, Covering::ALL;
        /// How demonstrations are used.
        imitation: Imitation = Imitation::Follow, Imitation::ALL;
        /// Whether actions that are alike share their rules, if it has no memory. Set it before the first rule.
        symmetry: bool = false, SWITCH;
        /// Bits in the memory register. It can be set only before the first rule is made.
        memory: u32 = 0, 0..=MOST_MEMORY;
        /// The most bits for symbols and flags. The rest are matched as numbers. Set it before the first
        /// rule.
        most_bits: u32 = USUAL_BITS, 1..=MOST_BITS;
        /// Whether what is written to memory is always the best-scoring value, even while exploring.
        hierarchical: bool = false, SWITCH;
        /// The share of moves that explore, in an explore episode.
        explore_rate: f32 = 1.0, 0.0..=1.0;
        /// How far each update moves a rule's estimates (β).
        learning_rate: f32 = 0.2, 0.001..=1.0;
        /// The factor by which a reward counts less for each step that it lies in the future (γ).
        discount: f32 = 0.71, 0.0..=1.0;
        /// The chance of `#` at each position of a covering rule (P#).
        wildcards: f32 = 0.3, 0.0..=1.0;
        /// How far a new interval reaches on each side, as a share of the sense's range (s0).
        spread: f32 = 0.3, 0.001..=1.0;
        /// If above 0, covering divides each number's range into this many equal intervals, ignoring
        /// `spread`.
        bins: u32 = 0, 0..=1000;
        /// The prediction or strength of the first rules (p_I, S0).
        initial_prediction: f32 = 10.0, 0.0..=1e6;
        /// Whether the population starts full of random rules, rather than empty.
        random_start: bool = false, SWITCH;
        /// Accuracy credit: an error below this counts as none (ε0). Keep it under the smallest payoff.
        tolerance: f32 = 5.0, 0.000_001..=1e6;
        /// Accuracy credit: the accuracy of a rule just past the tolerance (α).
        accuracy_drop: f32 = 0.1, 0.001..=1.0;
        /// Accuracy credit: how steeply accuracy falls with error (ν).
        accuracy_power: u32 = 5, 1..=50;
        /// Accuracy credit: the experience after which low fitness makes deletion more likely (θdel).
        deletion_age: u32 = 20, 0..=1_000_000;
        /// Accuracy credit: fitness under this share of the mean counts as low (δ).
        weak_fitness: f32 = 0.1, 0.0..=1.0;
        /// Accuracy credit: where accurate, general rules subsume more specific ones.
        subsumption: Subsumption = Subsumption::Offspring, Subsumption::ALL;
        /// Accuracy credit: the experience that a rule needs to subsume others (θsub).
        subsumption_age: u32 = 20, 0..=1_000_000;
        /// Accuracy credit: the chance that Lanzi's specify fills each `#` of an inaccurate rule. 0 is off.
        specify: f32 = 0.5, 0.0..=1.0;
        /// Bucket brigade: the share of strength lost by matching rules that were not chosen (τ).
        tax: f32 = 0.1, 0.0..=1.0;
        /// When-weak covering: a match set is weak under this share of the population's mean (φ).
        cover_threshold: f32 = 0.5, 0.0..=10.0;
        /// Niche evolution: the explore steps between two runs of the genetic algorithm in a niche (θGA).
        ga_interval: u32 = 100, 0..=1_000_000_000;
        /// Panmictic evolution: the chance that the genetic algorithm runs on each explore step (ρ).
        ga_rate: f32 = 0.25, 0.0..=1.0;
        /// The share of the candidates in the tournament for each parent. 0 uses roulette-wheel selection.
        tournament: f32 = 0.0, 0.0..=1.0;
        /// How crossover combines two conditions.
        crossover: Crossover = Crossover::TwoPoint, Crossover::ALL;
        /// The chance that two offspring are crossed (χ).
        crossover_rate: f32 = 0.8, 0.0..=1.0;
        /// The chance of a mutation at each position of an offspring (μ).
        mutation_rate: f32 = 0.01, 0.0..=1.0;
        /// Attribute tracking: the share of covering and niche mutation that goes to the bits which payoff depends on.
        tracking: f32 = 0.0, 0.0..=1.0;
        /// Whether offspring are exact copies, so that the best rules take over (Wilson's condensation).
        condense: bool = false, SWITCH;
    }
}

impl SystemParams {
    pub fn generality(&self) -> Generality {
        Generality { wildcards: self.wildcards, spread: self.spread, bins: self.bins }
    }

    pub fn valuation(&self) -> Valuation {
        match self.credit {
            Credit::Accuracy => {
                Valuation::Fitness { deletion_age: self.deletion_age, weak: self.weak_fitness }
            }
            Credit::BucketBrigade | Credit::QLearning => Valuation::Strength,
        }
    }
}
