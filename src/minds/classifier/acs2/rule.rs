//! An anticipatory classifier, and what it makes of being right or wrong (Butz and Stolzmann 2002).

use super::perception::Pattern;
use crate::engine::{Choice, Stream};

/// The quality of a rule that nothing is known about.
pub const UNTRIED: f32 = 0.5;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rule {
    pub id: u64,
    pub condition: Pattern,
    pub choice: Choice,
    /// What it expects to change, and to what. All else is expected to stay as it is.
    pub effect: Pattern,
    /// For each attribute, a bit for each value that it had when the rule was wrong. Empty until it is.
    pub mark: Vec<u64>,
    /// How often the effect comes true (q).
    pub quality: f32,
    /// The discounted reward that it expects (r).
    pub payoff: f32,
    pub experience: u32,
    pub pinned: bool,
}

impl Rule {
    /// A rule that expects no change has no say in the choice, or the agent could stand still for ever.
    #[inline]
    pub fn score(&self) -> Option<f32> {
        (!self.effect.0.is_empty()).then_some(self.quality * self.payoff)
    }

    /// A first rule for a change that none foresaw.
    pub fn covering(before: &[u8], choice: Choice, after: &[u8]) -> Self {
        let condition = Pattern::changes(after, before);
        let effect = Pattern::changes(before, after);
        Self { condition, choice, effect, quality: UNTRIED, ..Self::default() }
    }

    fn child(&self) -> Self {
        Self {
            mark: Vec::new(),
            quality: self.quality.max(UNTRIED),
            experience: 1,
            pinned: false,
            ..self.clone()
        }
    }

    pub fn gain(&mut self, rate: f32) {
        self.quality += rate * (1.0 - self.quality);
    }

    /// It was right. If it has been wrong elsewhere, a child is told apart from those situations.
    pub fn expected(&mut self, before: &[u8], rate: f32, stream: &mut Stream) -> Option<Self> {
        let marked = || self.mark.iter().enumerate().filter(|(_, values)| **values != 0);
        let unlike = || marked().filter(|&(at, values)| values >> before[at] & 1 == 0).map(|(at, _)| at);
        let telling: Vec<usize> = match unlike().count() {
            0 => marked().filter(|(_, values)| values.count_ones() > 1).map(|(at, _)| at).collect(),
            count => unlike().nth(stream.below(count)).into_iter().collect(),
        };
        if telling.is_empty() {
            self.gain(rate);
            return None;
        }
        let mut child = self.child();
        telling.into_iter().for_each(|at| child.condition.set(at, before[at]));
        Some(child)
    }

    /// It was wrong. If it only overlooked some changes, a child expects those too.
    pub fn unexpected(&mut self, before: &[u8], changes: &Pattern, rate: f32) -> Option<Self> {
        self.quality -= rate * self.quality;
        self.mark.resize(before.len(), 0);
        for (at, values) in
            self.mark.iter_mut().enumerate().filter(|(at, _)| self.condition.get(*at).is_none())
        {
            *values |= 1 << before[at];
        }
        self.effect.is_more_general(changes).then(|| {
            let mut child = Self { effect: changes.clone(), ..self.child() };
            changes.0.iter().for_each(|&(at, _)| child.condition.set(at.into(), before[usize::from(at)]));
            child
        })
    }
}
