//! How the mind decides: when to leave, where to go, and who walks there.

use super::taste::{Context, Goal};
use super::{Current, Habits, Motive};
use crate::bodies::Seen;
use crate::bodies::player::{Fellow, Outing, Stage};
use crate::engine::{Mode, Seat, Senses, SightingId, Stream};

impl Habits {
    pub(super) fn choose(&mut self, seat: &mut Seat) {
        let Outing { stage, has_way, .. } = self.body.outing.read(&seat.senses);
        self.catch_up_with_the_body(stage, seat);
        let is_due = match stage {
            Stage::Free => true,
            Stage::There => self.current.is_some_and(|it| Some(it.stayed) >= it.stays_for),
            Stage::Going | Stage::Absent => false,
        };
        self.draw.clear();
        self.proposed = if is_due { self.next_outing(stage, seat) } else { None };
        self.has_walked = has_way;
        if has_way {
            self.walker.decide(seat);
        } else {
            seat.action.choose(self.body.walk);
        }
        let Some(Current { goal, .. }) = self.proposed else { return };
        // The new way may start over a crossing that it has not looked at, so it stands for this tick.
        seat.action.choose(self.body.choice_for(goal));
        seat.action.target = if let Goal::Fellow(id) = goal { Some(SightingId(id)) } else { None };
        seat.action.also.push(self.body.stop);
    }

    /// Takes up an outing that it did not see begin, and settles how long to stay once it is there.
    fn catch_up_with_the_body(&mut self, stage: Stage, seat: &mut Seat) {
        let Some(goal) = self.body.sensed_goal(&seat.senses) else { return };
        let mut current = match self.current {
            Some(current) if current.goal == goal => current,
            _ => Current::new(goal, Context::default(), Motive::Found),
        };
        if stage == Stage::There && current.stays_for.is_none() {
            current.stays_for =
                Some(self.taste.draw_stay(goal, &mut seat.stream).unwrap_or(self.params.stay));
        }
        self.current = Some(current);
    }

    /// Every place, and every other player in the city, but for one goal.
    pub(super) fn goals(&self, senses: &Senses, except: Option<Goal>) -> Vec<Goal> {
        let places = (0..self.body.places.len()).map(Goal::Place);
        let fellows =
            senses.sightings.iter().filter(|it| Fellow::of(it).is_some()).map(|it| Goal::Fellow(it.id.0));
        places.chain(fellows).filter(|&goal| Some(goal) != except).collect()
    }

    /// What habit can choose from. After a try at a new place, it goes on as from the place before that, unless
    /// its player never went anywhere else.
    pub(super) fn options(&self, senses: &Senses, after: Context, here: Option<Goal>) -> Vec<Goal> {
        let mut options = self.goals(senses, here);
        if options.iter().any(|&goal| Some(goal) != after[0] && self.taste.visits(goal) > 0) {
            options.retain(|&goal| Some(goal) != after[0]);
        }
        options
    }

    /// Nothing, if it is at the only goal that its player ever chose. It then stays as long again.
    fn next_outing(&mut self, stage: Stage, seat: &mut Seat) -> Option<Current> {
        let after = self.context(stage);
        let here = self.body.sensed_goal(&seat.senses);
        let options = self.options(&seat.senses, after, here);
        let longest = self.params.context as usize;
        let chances = self.chances(&options, after);

        let may_explore = seat.mode != Mode::Frozen && !self.taste.0.is_empty();
        if may_explore
            && seat.stream.chance(self.params.curiosity)
            && let Some(goal) = self.new_place(&options, &mut seat.stream)
        {
            return Some(Current::new(goal, after, Motive::Curiosity));
        }
        let likely = chances.iter().copied().enumerate().filter(|(_, chance)| *chance > 0.0);
        if let Some(option) = seat.stream.roulette(likely) {
            let evidence = self.taste.evidence(&options, option, after, longest)?;
            self.note_the_draw(&options, &chances);
            return Some(Current::new(options[option], after, Motive::Habit { evidence }));
        }
        let places: Vec<Goal> = options.into_iter().filter(|goal| matches!(goal, Goal::Place(_))).collect();
        let is_content = here.is_some_and(|goal| self.taste.visits(goal) > 0);
        let any = places.get(seat.stream.below(places.len())).filter(|_| !is_content);
        if let (None, Some(current)) = (any, &mut self.current) {
            let longer = self.taste.draw_stay(current.goal, &mut seat.stream).unwrap_or(self.params.stay);
            current.stays_for = Some(current.stayed.saturating_add(longer.max(1)));
            current.lingers = true;
        }
        any.map(|&goal| Current::new(goal, after, Motive::Untaught))
    }

    fn note_the_draw(&mut self, options: &[Goal], chances: &[f32]) {
        for (&goal, &chance) in options.iter().zip(chances).filter(|(_, chance)| **chance > 0.0) {
            let choice = self.body.choice_for(goal);
            match self.draw.iter_mut().find(|(known, _)| *known == choice) {
                Some((_, total)) => *total += f64::from(chance),
                None => self.draw.push((choice, chance.into())),
            }
        }
    }

    /// Of the places where its player has never been, one that it has tried least.
    fn new_place(&self, options: &[Goal], stream: &mut Stream) -> Option<Goal> {
        let tries = |&goal: &Goal| match goal {
            Goal::Place(place) if self.taste.visits(goal) == 0 => {
                Some((goal, self.tried.get(&place).copied()))
            }
            _ => None,
        };
        let mut new: Vec<_> = options.iter().filter_map(tries).collect();
        let fewest = new.iter().map(|(_, tries)| *tries).min()?;
        new.retain(|(_, tries)| *tries == fewest);
        Some(new[stream.below(new.len())].0)
    }
}
