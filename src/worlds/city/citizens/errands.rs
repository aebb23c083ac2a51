//! What comes of a citizen's action: its errand, its place in a queue, and its reports to the director.

use super::super::City;
use super::senses::{CITIZEN, DIRECTIONS, FIRST_ERRAND};
use super::{Phase, Report};
use crate::engine::{Action, Outcome, Point, Tile};

/// An errand is given up after this many ticks of walking and queueing.
const PATIENCE: u16 = 2000;
/// A citizen joins a queue this many tiles from its tail.
const JOINING: usize = 3;
/// An object can be used from this far from where to stand.
const REACH: f32 = 1.2;
const ERRAND_DONE: f32 = 100.0;

impl City {
    /// The places in an object's queue, from its head. Those for whom there is no room crowd at the last.
    fn spots(&self, object: usize) -> impl Iterator<Item = Tile> {
        let object = &self.knowledge.objects.list[object];
        let behind = move |&at: &Tile| {
            let has_room = |way: &_| {
                self.ground.can_step(at, *way) && !self.ground.at(at.toward(*way)).surface.is_road()
            };
            object.queue.filter(has_room).map(|way| at.toward(way))
        };
        std::iter::successors(Some(object.stand()), behind)
    }

    /// Whether it is in a queue goes by its phase, since a queue can be thousands long.
    fn leave_queues(&mut self, index: usize, phase: Phase) {
        if matches!(phase, Phase::Queueing | Phase::Using) {
            self.troupe.queues.iter_mut().for_each(|queue| queue.retain(|&other| other != index));
        }
    }

    /// Naming the errand that it is already on changes nothing.
    fn apply_choice(&mut self, index: usize, choice: usize) {
        let citizen = &mut self.troupe.citizens[index];
        let affordances = self.knowledge.objects.affordances.len();
        match choice.checked_sub(FIRST_ERRAND) {
            Some(errand) if errand < affordances => {
                let is_over = matches!(citizen.phase, Phase::Done | Phase::Failed);
                if citizen.errand != Some(errand) || is_over {
                    let old_phase = std::mem::replace(&mut citizen.phase, Phase::Walking);
                    citizen.errand = Some(errand);
                    citizen.spent = (0, 0);
                    self.leave_queues(index, old_phase);
                }
            }
            Some(report) if matches!(citizen.report, Report::Asked | Report::Working) => {
                citizen.report =
                    [Report::Working, Report::Done, Report::Failed][(report - affordances).min(2)];
            }
            _ => {}
        }
    }

    /// Returns how the errand has ended, if it has.
    fn pursue(&mut self, index: usize, errand: usize) -> Option<Phase> {
        let knowledge = std::sync::Arc::clone(&self.knowledge);
        let affordance = &knowledge.objects.affordances[errand];
        let object = &knowledge.objects.list[affordance.object];
        let queue = &self.troupe.queues[affordance.object];
        let length = queue.len();
        let is_queued = matches!(self.troupe.citizens[index].phase, Phase::Queueing | Phase::Using);
        let ahead = queue.iter().take_while(|&&other| is_queued && other != index);
        let goal =
            self.spots(affordance.object).skip(1).zip(ahead).last().map_or(object.stand(), |(spot, _)| spot);
        let citizen = &mut self.troupe.citizens[index];
        citizen.spent.0 = citizen.spent.0.saturating_add((citizen.phase != Phase::Using).into());
        if !citizen.make_for(goal, &self.ground) || citizen.spent.0 >= PATIENCE {
            return Some(Phase::Failed);
        }
        let is_at_hand = citizen.route.len() <= 2 && (object.stand().centre() - citizen.at).length() <= REACH;
        let is_its_turn = object.queue.is_none() || queue.first() == Some(&index);
        if is_its_turn && is_at_hand {
            citizen.phase = Phase::Using;
            citizen.spent.1 = citizen.spent.1.saturating_add(1);
        } else if !is_its_turn && !is_queued && citizen.route.len() <= length.min(6) + JOINING {
            citizen.phase = Phase::Queueing;
            self.troupe.queues[affordance.object].push(index);
        }
        if citizen.phase == Phase::Using && affordance.unmet(&self.troupe.states, citizen.things).is_some() {
            return Some(Phase::Failed);
        }
        (citizen.spent.1 >= affordance.ticks).then(|| {
            affordance.give(&mut self.troupe.states, &mut citizen.things);
            Phase::Done
        })
    }

    /// An action that sets no controls, as `walk` and the errands do not, follows the route.
    pub(in super::super) fn live(&mut self, index: usize, action: &Action) -> Outcome {
        [action.choice]
            .iter()
            .chain(&action.also)
            .for_each(|choice| self.apply_choice(index, choice.index()));
        let step = match *self.roles[CITIZEN].controls_of(action) {
            [x, y] if (x + y).is_finite() => Point::new(x, y),
            _ => self.troupe.citizens[index].way(),
        };
        self.stride(index, step);
        let citizen = &self.troupe.citizens[index];
        let errand = citizen.errand.filter(|_| !matches!(citizen.phase, Phase::Done | Phase::Failed));
        let Some(end) = errand.and_then(|errand| self.pursue(index, errand)) else { return Outcome::ONGOING };
        self.leave_queues(index, self.troupe.citizens[index].phase);
        let citizen = &mut self.troupe.citizens[index];
        citizen.phase = end;
        citizen.goal = citizen.at.tile();
        citizen.route.clear();
        self.troupe.errands = self.troupe.errands.saturating_add((end == Phase::Done).into());
        Outcome::ending(if end == Phase::Done { ERRAND_DONE } else { 0.0 })
    }

    /// Without a target, a request goes to the citizen that the director is following.
    pub(in super::super) fn direct(&mut self, action: &Action) {
        let troupe = &mut self.troupe;
        let citizen = action.target.map_or(troupe.followed, |target| target.0 as usize);
        match action.choice.index() {
            0 => {}
            1 => troupe.followed = troupe.followed.wrapping_add(1) % troupe.citizens.len().max(1),
            choice => troupe.ask(citizen, choice.checked_sub(DIRECTIONS.len())),
        }
    }
}
