//! What the mind takes from each tick: the player's steps, choices and stays.

use std::sync::Arc;

use super::balance::Debts;
use super::taste::{Goal, Outing};
use super::{Current, Habits, Motive};
use crate::bodies::player::Stage;
use crate::engine::{By, Choice, Mode, Seat};

fn choices(seat: &Seat) -> impl Iterator<Item = Choice> {
    [seat.action.choice].into_iter().chain(seat.action.also.iter().copied())
}

impl Habits {
    /// Standing at a place says nothing about how to cross a street, so the pupil of walking does not see it.
    pub(super) fn learn_to_walk(&mut self, seat: &mut Seat) {
        if !self.has_walked {
            return self.walker.interrupt(seat.member);
        }
        let gait = choices(seat).find(|choice| choice.index() < self.body.on_foot.actions.len());
        let action = std::mem::replace(&mut seat.action, gait.unwrap_or(self.body.walk).into());
        // For a person, the pupil would make its rules afresh on most ticks. A class that drives at once cannot afford
        // that, so it gets the smaller allowance of a program, and catches up when the player lets go.
        let by = seat.by;
        seat.by = if by == By::Human { By::Driver } else { by };
        self.walker.learn(seat);
        seat.action = action;
        seat.by = by;
    }

    /// The goal that the action named, if there is such a place or player.
    fn chosen_goal(&self, seat: &Seat) -> Option<Goal> {
        let place = choices(seat).find_map(|choice| self.body.go.iter().position(|&go| go == choice));
        let joins = choices(seat).any(|choice| choice == self.body.join);
        let fellow =
            seat.action.target.filter(|&id| joins && seat.senses.sightings.iter().any(|it| it.id == id));
        place.map(Goal::Place).or(fellow.map(|id| Goal::Fellow(id.0)))
    }

    pub(super) fn follow_the_outing(&mut self, seat: &Seat) {
        let stage = self.body.outing.read(&seat.senses).stage;
        let is_shown = seat.by != By::Mind && seat.mode != Mode::Frozen;
        let chosen = self.chosen_goal(seat);
        match chosen.filter(|&goal| Some(goal) != self.body.sensed_goal(&seat.senses)) {
            Some(goal) => self.set_out(goal, stage, is_shown, seat),
            None => self.go_on(stage, is_shown, chosen.is_some()),
        }
    }

    /// A player who names the goal that it is bound for anyway has chosen it all the same.
    fn go_on(&mut self, stage: Stage, is_shown: bool, is_named: bool) {
        let Some(mut current) = self.current else { return };
        if is_shown && is_named && current.motive != Motive::Shown {
            current.motive = Motive::Shown;
            self.remember(Outing { after: current.after, goal: current.goal, stay: None });
        }
        if stage == Stage::There {
            current.stayed = current.stayed.saturating_add(1);
            current.is_watched &= is_shown;
        }
        self.current = Some(current);
    }

    fn set_out(&mut self, goal: Goal, stage: Stage, is_shown: bool, seat: &Seat) {
        let after = self.context(stage);
        let motive = match self.proposed {
            Some(proposed) if seat.by == By::Mind => proposed.motive,
            _ if is_shown => Motive::Shown,
            _ => Motive::Found,
        };
        match (motive, goal) {
            (Motive::Shown, _) => {
                self.note_the_end(stage);
                self.remember(Outing { after, goal, stay: None });
            }
            (Motive::Habit { .. }, _) => {
                let goals = self.goals(&seat.senses, None);
                self.debts.note(goal, &goals, &self.taste);
            }
            (Motive::Curiosity, Goal::Place(place)) => {
                let tries = self.tried.entry(place).or_default();
                *tries = tries.saturating_add(1);
            }
            _ => {}
        }
        self.current = Some(Current::new(goal, after, motive));
    }

    fn remember(&mut self, outing: Outing) {
        let outings = &mut Arc::make_mut(&mut self.taste).0;
        outings.push_back(outing);
        outings.drain(..outings.len().saturating_sub(self.params.outings as usize));
        self.debts = Debts::default();
    }

    /// Completes the player's last outing with its stay. One that the player turned back from is forgotten.
    fn note_the_end(&mut self, stage: Stage) {
        let Some(current) = self.current.filter(|current| current.motive == Motive::Shown) else { return };
        let outings = &mut Arc::make_mut(&mut self.taste).0;
        match outings.back_mut() {
            Some(last) if stage == Stage::There && current.is_watched => last.stay = Some(current.stayed),
            Some(_) if current.stays_for.is_none() => drop(outings.pop_back()),
            _ => {}
        }
    }
}
