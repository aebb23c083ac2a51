//! Learning from one step: its action set is formed, paid and bred, and what a driver showed becomes rules.

use super::super::rule::{Origin, Rule};
use super::System;
use crate::engine::{Mode, Seat};

impl System {
    pub(super) fn learn_by_itself(&mut self, seat: &mut Seat) {
        self.clock += u64::from(seat.mode == Mode::Explore);
        self.form_action_set(seat);
        let before = seat.why.is_some().then(|| self.population.clone());
        let payments = self.assign_credit(seat.outcome);
        if let (Some(why), Some(before)) = (&mut seat.why, before) {
            self.explain_credit(why, &before, payments);
        }
        let first_new = self.population.next_id + 1;
        let breeding = (seat.mode == Mode::Explore).then(|| self.evolve(payments, &mut seat.stream));
        if let Some(why) = &mut seat.why {
            self.explain_evolution(why, breeding, first_new);
        }
        std::mem::swap(&mut self.previous, &mut self.current);
    }

    /// The action set is that of the action that was really taken.
    fn form_action_set(&mut self, seat: &mut Seat) {
        self.gather();
        if self.current.members.is_empty() {
            self.cover_action(self.action, &mut seat.stream);
            self.covered += 1;
            if let Some(stage) =
                seat.why.iter_mut().flat_map(|why| &mut why.stages).find(|stage| stage.name == "covering")
            {
                stage.summary += " Later it makes one for the move that was taken, which none proposed.";
            }
            self.population.trim(self.params.population, &mut seat.stream);
            self.population.find_matching(&self.input, &mut self.matched);
            self.gather();
        }
        self.current.input.bits = self.input.bits;
        self.current.input.numbers.clone_from(&self.input.numbers);
        self.current.reward = seat.outcome.reward;
    }

    /// Gathers the matching rules that propose the action.
    #[inline]
    fn gather(&mut self) {
        let Self { population, matched, proposing, current, action, .. } = self;
        proposing.resize(proposing.len().max(matched.len()), 0);
        // A branch could not foresee which they are, so each is written, and only those are kept.
        let mut count = 0;
        for &slot in &*matched {
            proposing[count] = slot;
            count += usize::from(population.rule(slot).action == *action);
        }
        current.members.clear();
        current.members.extend(proposing[..count].iter().map(|&slot| population.member(slot)));
    }

    /// Values the lessons, and copies each shown move into a rule for that situation alone.
    pub(super) fn review_lessons(&mut self, ended: bool) {
        if self.ways.is_some() {
            // A rule is about one way, so it could not stand for a whole situation.
            return self.mentor.review(self.params.imitation, self.params.discount, ended, |_, _, _| ());
        }
        let Self { mentor, population, params, encoding, scores, clock, .. } = self;
        mentor.review(params.imitation, params.discount, ended, |situation, choice, value| {
            let condition = situation.condition(encoding);
            let action = scores.actions_of(choice).start;
            let fresh = Rule { action, niche_size: 1.0, bred_at: *clock, ..Rule::default() };
            let slot =
                population.find_twin(&condition, action).unwrap_or_else(|| population.add(&condition, fresh));
            population.update(slot, |rule| {
                rule.prediction = value;
                rule.error = 0.0;
                rule.fitness = 1.0;
                rule.origin = Origin::Taught;
                // Enough that its next update adjusts the lesson's value rather than replaces it.
                rule.experience = rule.experience.max((1.0 / params.learning_rate) as u32);
            });
        });
    }
}
