//! The score of each action in one situation: the prediction array.
//!
//! With a memory register, a rule's action is a choice and a value to write, and each pair has a
//! score of its own.

use crate::engine::{Choice, Role, Stream, Why};

/// The score of an action that no rule proposes.
const NONE: f32 = f32::NEG_INFINITY;

/// How the rules that propose one action make its score.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pooling {
    WeightedMean,
    Sum,
}

#[derive(Clone, Debug)]
pub struct Scores {
    /// The weighted sum and the total weight for each action.
    tallies: Vec<[f32; 2]>,
    values: Vec<f32>,
    memory: u32,
    pooling: Pooling,
}

impl Scores {
    pub fn new(choices: usize, memory: u32) -> Self {
        let count = choices << memory;
        Self { tallies: vec![[0.0; 2]; count], values: vec![NONE; count], memory, pooling: Pooling::Sum }
    }

    pub fn actions(&self) -> std::ops::Range<u16> {
        0..self.values.len() as u16
    }

    pub fn choice(&self, action: u16) -> Choice {
        Choice::new(usize::from(action >> self.memory))
    }

    /// The value that an action writes to the register.
    pub fn write(&self, action: u16) -> u8 {
        (action & ((1 << self.memory) - 1)) as u8
    }

    /// The actions that make a choice.
    pub fn actions_of(&self, choice: Choice) -> std::ops::Range<u16> {
        (choice.index() << self.memory) as u16..((choice.index() + 1) << self.memory) as u16
    }

    /// Scores the actions afresh from each rule's action, prediction and positive weight.
    #[inline]
    pub fn tally(&mut self, pooling: Pooling, rules: impl Iterator<Item = (u16, f32, f32)>) {
        self.pooling = pooling;
        self.tallies.fill([0.0; 2]);
        for (action, prediction, weight) in rules {
            let tally = &mut self.tallies[usize::from(action)];
            *tally = [tally[0] + prediction * weight, tally[1] + weight];
        }
        for (value, &tally) in self.values.iter_mut().zip(&self.tallies) {
            *value = Self::pooled(pooling, tally);
        }
    }

    #[inline]
    fn pooled(pooling: Pooling, [sum, weight]: [f32; 2]) -> f32 {
        match pooling {
            _ if weight <= 0.0 => NONE,
            Pooling::WeightedMean => sum / weight,
            Pooling::Sum => sum,
        }
    }

    /// Counts in one more rule, with the weight of one fully fit copy.
    pub fn join(&mut self, choice: Choice, prediction: f32) {
        let action = usize::from(self.best_of(choice));
        self.tallies[action] = [self.tallies[action][0] + prediction, self.tallies[action][1] + 1.0];
        self.values[action] = Self::pooled(self.pooling, self.tallies[action]);
    }

    /// Lifts a choice's score to at least `value`.
    pub fn raise(&mut self, choice: Choice, value: f32) {
        let action = usize::from(self.best_of(choice));
        self.values[action] = self.values[action].max(value);
    }

    #[inline]
    pub fn get(&self, action: u16) -> Option<f32> {
        Some(self.values[usize::from(action)]).filter(|&value| value > NONE)
    }

    pub fn of_choice(&self, choice: Choice) -> Option<f32> {
        self.get(self.best_of(choice))
    }

    pub fn scored(&self) -> impl Iterator<Item = (u16, f32)> + Clone {
        self.actions().filter_map(|action| Some((action, self.get(action)?)))
    }

    #[inline]
    pub fn top(&self) -> Option<f32> {
        Some(self.values.iter().fold(NONE, |top, &value| if value > top { value } else { top }))
            .filter(|&v| v > NONE)
    }

    /// The first choice with the top score.
    pub fn favourite(&self) -> Option<Choice> {
        let top = self.top()?;
        self.values.iter().position(|&value| value == top).map(|action| self.choice(action as u16))
    }

    /// The best action that makes a choice.
    pub fn best_of(&self, choice: Choice) -> u16 {
        let actions = self.actions_of(choice);
        let value = |action: u16| self.values[usize::from(action)];
        actions
            .clone()
            .fold(actions.start, |best, action| if value(action) > value(best) { action } else { best })
    }

    /// An action with the top score. Ties are drawn, so that no direction is favoured.
    #[inline]
    pub fn best(&self, stream: &mut Stream) -> Option<u16> {
        let top = self.top()?;
        self.draw_among(|value| value == top, stream)
    }

    /// Any action that has a score.
    #[inline]
    pub fn any(&self, stream: &mut Stream) -> Option<u16> {
        self.draw_among(|value| value > NONE, stream)
    }

    #[inline]
    fn draw_among(&self, qualifies: impl Fn(f32) -> bool, stream: &mut Stream) -> Option<u16> {
        let count = self.values.iter().filter(|&&value| qualifies(value)).count();
        let pick = if count > 1 { stream.below(count) } else { 0 };
        if count == self.values.len() {
            return Some(pick as u16);
        }
        self.actions().filter(|&action| qualifies(self.values[usize::from(action)])).nth(pick)
    }

    pub fn probe(&self, role: &Role, name: &str) -> Option<f64> {
        if name == "best" { self.top() } else { self.of_choice(role.choice(name).ok()?) }.map(f64::from)
    }

    pub fn report(&self, why: &mut Why) {
        let choices = (0..self.values.len() >> self.memory).map(Choice::new);
        why.scores = choices.filter_map(|choice| Some((choice, self.of_choice(choice)?.into()))).collect();
    }
}
