//! The protocol, which is ours: Buche (2012, 5.5) only names its messages and its variables.
//!
//! A class *requests* a lesson of its teacher. The teacher books a slot and a room that are free for both,
//! and *offers* them, or else *refuses*. Refusals add to the stress of both, by their personal sensitivity.
//! Past the query threshold the teacher takes the slot with the fewest lessons in the way, and *cancels*
//! those, which adds to the stress of their parties by their collective sensitivity. Past the crisis threshold
//! a party cancels some of its own lessons, and is calm again. A message takes a tick to arrive.

use serde::{Deserialize, Serialize};

use super::problem::{Booking, Lesson, Problem};
use crate::engine::Stream;

/// The share of its stress that a party keeps on each tick, and the same for its count of recent crises.
const KEPT: f32 = 0.98;
/// The share of its lessons that a party in crisis cancels.
const UNDONE: f32 = 0.25;

/// Each is a level from 0 to 7: the crisis and query thresholds, and the personal and collective sensitivities.
pub type Temper = [u8; 4];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Party {
    pub temper: Temper,
    /// From 0 to 1.
    pub stress: f32,
    pub earlier: f32,
    pub crises: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Message {
    Request,
    Offer,
    Refusal,
    Cancellation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Negotiation {
    pub parties: Vec<Party>,
    /// For each lesson. Everyone can see who has which room.
    pub bookings: Vec<Option<Booking>>,
    /// Each with its lesson.
    pub post: Vec<(Message, usize)>,
    /// For each constraint, how often it has stood in the way of a lesson that was refused or forced in.
    pub contests: Vec<u32>,
    pub ticks: u32,
}

/// A slot for a lesson, with the best room in it.
struct Opening {
    booking: Booking,
    /// The lessons that would have to go, and the constraints by which they would.
    blocks: Vec<usize>,
    causes: [Option<usize>; 3],
}

impl Party {
    fn threshold(&self, which: usize) -> f32 {
        f32::from(self.temper[which] + 1) / 8.0
    }

    fn add_stress(&mut self, sensitivity: usize) {
        self.stress = (self.stress + 0.03 * f32::from(self.temper[sensitivity] + 1)).min(1.0);
    }

    pub fn insists(&self) -> bool {
        self.stress >= self.threshold(1)
    }
}

impl Negotiation {
    pub fn new(problem: &Problem, temper: Temper) -> Self {
        let parties = vec![Party { temper, ..Party::default() }; problem.parties()];
        Self {
            parties,
            bookings: vec![None; problem.lessons.len()],
            post: Vec::new(),
            contests: vec![0; problem.constraints().count()],
            ticks: 0,
        }
    }

    pub fn is_solved(&self) -> bool {
        self.post.is_empty() && self.bookings.iter().all(Option::is_some)
    }

    /// One for each slot in which the teacher is there.
    fn options(&self, problem: &Problem, wanted: Lesson, stream: &mut Stream) -> Vec<Opening> {
        let mut by_slot = vec![Vec::new(); problem.slots.into()];
        self.bookings.iter().enumerate().for_each(|(lesson, it)| {
            it.iter().for_each(|it| by_slot[usize::from(it.slot)].push((lesson, it.room)))
        });
        let rooms = problem.demands.rooms[wanted.kind].1;
        let there = |slot: &u8| problem.away[wanted.teacher] >> slot & 1 == 0;
        let option = |slot: u8| {
            let booked = || {
                by_slot[usize::from(slot)]
                    .iter()
                    .map(|&(lesson, room)| (lesson, problem.lessons[lesson], room))
            };
            let clashes = |it: Lesson| it.teacher == wanted.teacher || it.class == wanted.class;
            let holder = |room: u8| booked().find(|&(_, it, held)| (it.kind, held) == (wanted.kind, room));
            // A lesson that must go anyway leaves its room free.
            let stayer = |room: u8| holder(room).filter(|&(_, it, _)| !clashes(it));
            let room = (0..rooms)
                .find(|&room| stayer(room).is_none())
                .unwrap_or_else(|| stream.below(rooms.into()) as u8);
            let blocks = booked().filter(|&(_, it, _)| clashes(it)).chain(stayer(room));
            let causes = [
                booked().any(|(_, it, _)| it.teacher == wanted.teacher).then_some(wanted.teacher),
                booked().any(|(_, it, _)| it.class == wanted.class).then_some(wanted.class),
                (0..rooms).all(|room| holder(room).is_some()).then_some(problem.parties() + wanted.kind),
            ];
            Opening { booking: Booking { slot, room }, blocks: blocks.map(|it| it.0).collect(), causes }
        };
        (0..problem.slots).filter(|_| rooms > 0).filter(there).map(option).collect()
    }

    fn cancel(&mut self, lesson: usize) {
        self.bookings[lesson] = None;
        self.post.push((Message::Cancellation, lesson));
    }

    fn answer(&mut self, problem: &Problem, lesson: usize, stream: &mut Stream) {
        let wanted = problem.lessons[lesson];
        let mut options = self.options(problem, wanted, stream);
        if options.is_empty() {
            let cause = if problem.demands.rooms[wanted.kind].1 == 0 {
                problem.parties() + wanted.kind
            } else {
                wanted.teacher
            };
            self.contests[cause] = self.contests[cause].saturating_add(1);
        }
        let fewest = options.iter().map(|it| it.blocks.len()).min();
        let insists = [wanted.teacher, wanted.class].iter().any(|&it| self.parties[it].insists());
        options.retain(|it| Some(it.blocks.len()) == fewest);
        let best = options.get(stream.below(options.len()));
        for constraint in best.iter().flat_map(|it| it.causes).flatten() {
            self.contests[constraint] = self.contests[constraint].saturating_add(1);
        }
        let Some(Opening { booking, blocks, .. }) = best.filter(|it| it.blocks.is_empty() || insists) else {
            return self.post.push((Message::Refusal, lesson));
        };
        blocks.iter().for_each(|&other| self.cancel(other));
        self.bookings[lesson] = Some(*booking);
        self.post.push((Message::Offer, lesson));
    }

    pub fn advance(&mut self, problem: &Problem, has_stress: bool, stream: &mut Stream) {
        for party in &mut self.parties {
            party.earlier = party.stress;
            party.stress *= KEPT;
            party.crises *= KEPT;
        }
        let mut waiting = vec![false; self.parties.len()];
        for (message, lesson) in std::mem::take(&mut self.post) {
            let Lesson { teacher, class, .. } = problem.lessons[lesson];
            match message {
                Message::Request => {
                    self.answer(problem, lesson, stream);
                    waiting[class] = true;
                }
                Message::Offer => {}
                Message::Refusal | Message::Cancellation if !has_stress => {}
                Message::Refusal => {
                    [teacher, class].into_iter().for_each(|it| self.parties[it].add_stress(2))
                }
                Message::Cancellation => {
                    [teacher, class].into_iter().for_each(|it| self.parties[it].add_stress(3))
                }
            }
        }
        for (party, is_waiting) in waiting.into_iter().enumerate() {
            let own = || {
                (0..problem.lessons.len())
                    .filter(|&it| [problem.lessons[it].teacher, problem.lessons[it].class].contains(&party))
            };
            if self.parties[party].stress >= self.parties[party].threshold(0) {
                let undone: Vec<usize> =
                    own().filter(|&it| self.bookings[it].is_some() && stream.chance(UNDONE)).collect();
                undone.into_iter().for_each(|lesson| self.cancel(lesson));
                (self.parties[party].stress, self.parties[party].crises) =
                    (0.0, self.parties[party].crises + 1.0);
            }
            if !is_waiting && party >= problem.demands.teachers.len() {
                let without_place: Vec<usize> = own().filter(|&it| self.bookings[it].is_none()).collect();
                self.post.extend(
                    without_place
                        .get(stream.below(without_place.len()))
                        .map(|&lesson| (Message::Request, lesson)),
                );
            }
        }
        self.ticks = self.ticks.saturating_add(1);
    }

    pub fn fits(&self, problem: &Problem) -> bool {
        let is_sound = |it: &Party| {
            it.temper.iter().all(|&level| level < 8)
                && [it.stress, it.earlier, it.crises / 100.0].iter().all(|it| (0.0..=1.0).contains(it))
        };
        (self.parties.len(), self.bookings.len(), self.contests.len())
            == (problem.parties(), problem.lessons.len(), problem.constraints().count())
            && self.parties.iter().all(is_sound)
            && self.bookings.iter().flatten().all(|it| it.slot < problem.slots)
            && self.post.iter().all(|(_, lesson)| *lesson < problem.lessons.len())
    }
}
