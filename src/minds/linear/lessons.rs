//! Learning from a mentor: each shown move is made likelier, as in multinomial logistic regression.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Linear;
use super::model::Signal;
use crate::engine::{Choice, Reading, Stream};

/// The shown moves that it keeps, to go over again.
pub const KEPT: usize = 2000;
/// With each new move it goes over this many old ones.
const REHEARSED: usize = 2;
/// When a lesson ends, it goes over the new moves for about this many steps, and each at most so many times.
const REVIEW_STEPS: usize = 2000;
const MOST_PASSES: usize = 50;

#[derive(Clone, Debug)]
pub struct Example {
    pub readings: Arc<[Reading]>,
    pub choice: Choice,
}

#[derive(Clone, Debug, Default)]
pub struct Lessons {
    /// Oldest first.
    pub kept: VecDeque<Example>,
    /// How many of the last of them have not been reviewed.
    pub new: usize,
    /// How many there have ever been.
    pub shown: u64,
}

impl Linear {
    pub(super) fn take_example(&mut self, example: Example, stream: &mut Stream) {
        let lessons = &mut self.lessons;
        if lessons.kept.len() == KEPT {
            lessons.kept.pop_front();
        }
        lessons.kept.push_back(example);
        lessons.new = (lessons.new + 1).min(KEPT);
        lessons.shown += 1;
        let count = lessons.kept.len();
        (0..REHEARSED).for_each(|_| self.study(stream.below(count)));
        self.study(count - 1);
    }

    /// Goes over the new moves until a short lesson has taken hold. An old move comes between each two, so that
    /// they are not forgotten for it.
    pub(super) fn review_lessons(&mut self) {
        let new = std::mem::take(&mut self.lessons.new);
        let old = self.lessons.kept.len() - new;
        let passes = REVIEW_STEPS.checked_div(new).unwrap_or(0).min(MOST_PASSES);
        let steps = passes * new;
        for step in 0..steps {
            if old > 0 {
                self.study(step * old / steps);
            }
            self.study(old + step % new);
        }
    }

    fn study(&mut self, index: usize) {
        let Example { readings, choice: shown } = &self.lessons.kept[index];
        self.model.consider(&self.features, readings);
        let slope = |choice, chance| f32::from(choice == *shown) - chance;
        self.model.move_scores(Signal::Lesson, self.params.lesson_rate, slope);
    }
}
