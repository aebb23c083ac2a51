//! The weights, the scores that follow from them, and the steps that change them.

use serde::{Deserialize, Serialize};

use super::features::{Features, Term, Terms};
use crate::engine::{Choice, Reading};

/// Each step of a weight keeps this share of its sum of squared gradients, so that it never stops learning.
const SQUARES_KEPT: f32 = 0.9999;
/// No number here grows past this, whatever the rewards, so that every sum stays finite.
pub const LARGEST: f32 = 1e15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Weight {
    /// What its feature adds to an action's score.
    pub score: f32,
    /// What it adds to the payoff that the critic expects of the action.
    pub payoff: f32,
    /// The sums of the squared gradients from each [`Signal`].
    pub squares: [f32; 2],
}

/// What a step of the scores comes from. Each is scaled by its own past, so that a long run does not make
/// the mind deaf to a short lesson.
#[derive(Clone, Copy, Debug)]
pub enum Signal {
    Lesson,
    Reward,
}

/// The weights, and their verdict on the situation that was last [considered](Self::consider).
#[derive(Clone, Debug)]
pub struct Model {
    pub weights: Vec<Weight>,
    pub terms: Terms,
    pub scores: Vec<f32>,
    /// The softmax of the scores.
    pub chances: Vec<f32>,
    /// Scratch space for a step: the gradient of each weight, which is 0 between steps.
    gradient: Vec<f32>,
}

impl Model {
    pub fn new(features: &Features) -> Self {
        Self {
            weights: vec![Weight::default(); features.count()],
            terms: Terms::default(),
            scores: Vec::new(),
            chances: Vec::new(),
            gradient: vec![0.0; features.count()],
        }
    }

    #[inline]
    pub fn score(&self, terms: &[Term]) -> f32 {
        terms.iter().map(|term| self.weights[term.weight].score * term.amount).sum()
    }

    #[inline]
    fn payoff(&self, terms: &[Term]) -> f32 {
        terms.iter().map(|term| self.weights[term.weight].payoff * term.amount).sum()
    }

    pub fn consider(&mut self, features: &Features, readings: &[Reading]) {
        features.fill(readings, &mut self.terms);
        let mut scores = std::mem::take(&mut self.scores);
        scores.clear();
        scores.extend(self.terms.each().map(|terms| self.score(terms)));
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        self.chances.clear();
        self.chances.extend(scores.iter().map(|score| libm::expf((score - top).max(-60.0))));
        let total: f32 = self.chances.iter().sum();
        self.chances.iter_mut().for_each(|chance| *chance /= total);
        self.scores = scores;
    }

    /// The payoff that the critic expects from here.
    pub fn value(&self) -> f32 {
        self.terms.each().zip(&self.chances).map(|(terms, chance)| chance * self.payoff(terms)).sum()
    }

    /// Moves the critic's payoff for a choice a share of the way to a target.
    pub fn move_payoff(&mut self, choice: Choice, target: f32, share: f32) {
        let terms = self.terms.of(choice);
        let size: f32 = terms.iter().map(|term| term.amount * term.amount).sum();
        let step = share * (target - self.payoff(terms)) / size;
        for term in terms {
            let payoff = &mut self.weights[term.weight].payoff;
            *payoff = (*payoff + step * term.amount).clamp(-LARGEST, LARGEST);
        }
    }

    /// One step of AdaGrad (Duchi, Hazan and Singer 2011). `slope` is given each choice and its chance, and
    /// says how much it would help to raise that choice's score.
    pub fn move_scores(&mut self, signal: Signal, rate: f32, slope: impl Fn(Choice, f32) -> f32) {
        for (index, (terms, &chance)) in self.terms.each().zip(&self.chances).enumerate() {
            let slope = slope(Choice::new(index), chance);
            terms.iter().for_each(|term| self.gradient[term.weight] += slope * term.amount);
        }
        for term in self.terms.each().flatten() {
            let gradient = std::mem::take(&mut self.gradient[term.weight]);
            // What is left when a shared weight's terms cancel is rounding error.
            if gradient.abs() > 1e-6 {
                let weight = &mut self.weights[term.weight];
                let squares = &mut weight.squares[signal as usize];
                *squares = *squares * SQUARES_KEPT + gradient * gradient;
                weight.score += rate * gradient / (*squares + 1.0).sqrt();
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.weights)
            + size_of_val(&*self.gradient)
            + self.terms.each().map(size_of_val).sum::<usize>()
    }
}
