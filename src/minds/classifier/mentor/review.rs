//! Replays an episode backwards, to put a value on each lesson that it touched.
//!
//! Every value is a discounted sum of rewards along moves that were really made, with loops cut
//! out. In a deterministic world it therefore never promises too much.

use super::{Author, Imitation, Lesson, Mentor, Situation, Step};
use crate::engine::Choice;

/// An episode that never ends is reviewed in pieces of this many steps.
pub const LONGEST_TRAIL: usize = 1024;

/// The share of its value that an implicit lesson loses each time the agent fails to repeat it.
const DECAY: f32 = 0.005;

impl Mentor {
    /// Reviews and forgets the trail. `ended` says that nothing was left to earn after it. Each move
    /// that the mentor made is passed to `shown` with its value, if that is known.
    pub fn review(
        &mut self,
        scheme: Imitation,
        discount: f32,
        ended: bool,
        mut shown: impl FnMut(&Situation, Choice, f32),
    ) {
        let mut trail = std::mem::take(&mut self.trail);
        let mut onward = 0.0;
        let mut next = None;
        if !ended {
            // What came of the last step is unknown, so it serves only as the end of the one before.
            next = trail.pop().map(|last| last.situation);
            onward = next.as_ref().and_then(|situation| self.known_worth(situation)).unwrap_or(0.0);
        }
        for step in trail.drain(..).rev() {
            let earned = step.reward + discount * onward;
            match scheme {
                Imitation::Implicit => self.review_path(&step, next.take(), earned),
                _ => self.review_choice(scheme, &step, earned),
            }
            if scheme == Imitation::Follow && step.author == Author::Mentor && (ended || earned != 0.0) {
                shown(&step.situation, step.choice, earned);
            }
            let known = self.known_worth(&step.situation).map_or(earned, |worth| worth.max(earned));
            let best = self.best_seen.entry(step.situation.clone()).or_insert(known);
            *best = best.max(known);
            onward = *best;
            next = Some(step.situation);
        }
        self.best_seen.clear();
        self.trail = trail;
    }

    fn known_worth(&self, situation: &Situation) -> Option<f32> {
        self.lessons.get(situation)?.last().map(|lesson| lesson.value)
    }

    fn review_choice(&mut self, scheme: Imitation, step: &Step, earned: f32) {
        // Métivier's mentor model changes only while the mentor drives.
        if scheme != Imitation::Follow && step.author != Author::Mentor {
            return;
        }
        for lesson in self.lessons.get_mut(&step.situation).into_iter().flatten() {
            match (lesson.choice == Some(step.choice), step.author) {
                // The latest outcome replaces the old one, since the world may have changed.
                (true, Author::Mentor | Author::Pupil) => lesson.value = earned,
                (true, _) => lesson.value = lesson.value.max(earned),
                (false, Author::Agent) => {
                    lesson.found = Some(lesson.found.map_or(earned, |old| old.max(earned)))
                }
                (false, _) => {}
            }
        }
    }

    /// The mentor's steps are known by where they led. The agent's own tell it which move does that,
    /// and whether that is still worth what it was.
    fn review_path(&mut self, step: &Step, leads_to: Option<Situation>, earned: f32) {
        let is_new = |lessons: &Vec<Lesson>| lessons.iter().all(|lesson| lesson.leads_to != leads_to);
        if step.author == Author::Mentor && self.lessons.get(&step.situation).is_none_or(is_new) {
            self.teach(&step.situation, None, leads_to.clone());
        }
        for lesson in self.lessons.get_mut(&step.situation).into_iter().flatten() {
            let goes_there = lesson.leads_to == leads_to;
            match (step.author, lesson.choice) {
                (Author::Mentor, _) if goes_there => lesson.value = earned,
                (Author::Mentor, _) => {}
                // Many moves can end an episode, so there it takes one that pays as well.
                _ if goes_there && (leads_to.is_some() || earned >= lesson.value) => {
                    lesson.choice = Some(step.choice);
                    lesson.value = earned;
                }
                (_, Some(choice)) if choice == step.choice => lesson.value = earned,
                (_, Some(_)) => {}
                (_, None) => lesson.value *= 1.0 - DECAY,
            }
        }
    }
}
