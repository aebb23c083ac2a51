//! A mind of one agent that lives outside the simulation.

use super::calls::{Call, Decided, repeat};
use super::checkpoints::Checkpoints;
use super::outside_mind::OutsideMind;
use super::tape::{Place, Shared, Tape};
use crate::engine::{Error, Mind, Query, Result, Seat};
use crate::questions::{CanBeCopied, Detached, Settle};

const UNDECIDED: &str = "Has not decided yet. With no copy to ask, it decides only when the run steps.";
const UNFAITHFUL: &str = "a copy of the agent decided otherwise than the agent did, so its learning no longer rewinds, \
    and `:whatif` is off. It may keep what it learns, or draw random numbers, outside itself";

/// A [`Mind`] for an [`OutsideMind`], for one agent.
///
/// Its decisions and explanations are recorded, so stepping back shows what it thought then. Unless it can be
/// [copied](OutsideMind::copy), its learning does not rewind, and it cannot be asked what it would do. It cannot be
/// saved. The recording grows with every tick.
#[derive(Clone)]
pub struct RecordedMind {
    recorder: Shared<Recorder>,
    place: Place,
    /// Whether the outside mind is to be told of a gap, should its next call be a new one.
    is_interrupted: bool,
    /// Whether it plays a future that is not the run's.
    is_detached: bool,
}

struct Recorder {
    tape: Tape<Box<dyn OutsideMind>, Call, Option<Decided>>,
    /// There are none if the mind cannot be copied.
    checkpoints: Checkpoints,
    /// The mind as it was at the place that was last asked about.
    consulted: Option<(Place, Box<dyn OutsideMind>)>,
    /// The last question that was put to a copy. Each frame that is drawn may put it again.
    guess: Option<(Place, Call, Result<Decided>)>,
}

impl Recorder {
    /// A copy of the mind as it was at a place, if it can be copied.
    fn copy_at(&mut self, place: Place) -> Option<Box<dyn OutsideMind>> {
        if self.checkpoints.is_empty() {
            return None;
        } else if self.tape.is_live_at(place) {
            return self.tape.outside.copy();
        }
        if self.consulted.as_ref().is_none_or(|(at, _)| *at != place) {
            self.consulted = Some((place, self.rebuild(place)?));
        }
        self.consulted.as_mut()?.1.copy()
    }

    /// Brings a copy of the nearest checkpoint to a place. If it goes astray, no copy is trusted again.
    fn rebuild(&mut self, place: Place) -> Option<Box<dyn OutsideMind>> {
        let consulted = self.consulted.take();
        let is_start = |at| self.checkpoints.has(at) || consulted.as_ref().is_some_and(|it| it.0 == at);
        let (start, history) = self.tape.since(place, is_start);
        let mut mind = match consulted {
            Some((at, mind)) if at == start => mind,
            _ => self.checkpoints.copy_at(start)?,
        };
        if repeat(mind.as_mut(), &history).unwrap_or(false) {
            return Some(mind);
        }
        log::warn!("{UNFAITHFUL}");
        self.checkpoints = Checkpoints::default();
        None
    }

    /// Asks the mind itself, and returns where that leads.
    fn decide(&mut self, place: Place, seat: &Seat, is_interrupted: bool) -> Result<Place> {
        let call = Call::to_decide(seat);
        let is_there = self.bring_to(place);
        self.tape.prepare(place, &call)?;
        let is_due = !self.checkpoints.is_empty() && self.tape.outside.is_copy_due();
        if is_there
            && is_due
            && !self.checkpoints.has(place)
            && let Some(copy) = self.tape.outside.copy()
        {
            self.checkpoints.add(place, copy);
        }
        let decided = Decided::by(self.tape.outside.as_mut(), seat, is_interrupted || !is_there)?;
        Ok(self.tape.record(place, call, Some(decided)))
    }

    fn learn(&mut self, place: Place, call: Call, seat: &Seat) -> Result<Place> {
        let is_there = self.bring_to(place);
        self.tape.prepare(place, &call)?;
        if !is_there {
            self.tape.outside.interrupt();
        }
        self.tape.outside.learn(seat)?;
        Ok(self.tape.record(place, call, None))
    }

    /// Puts a copy in the mind's stead, unless the mind is at that place. Returns whether it is there now.
    fn bring_to(&mut self, place: Place) -> bool {
        if self.tape.is_live_at(place) {
            return true;
        }
        let Some(copy) = self.copy_at(place) else { return false };
        self.tape.put_in_place(copy, place);
        self.tape.outside.take_over();
        true
    }

    /// Asks a copy, which leaves the mind and the recording as they are.
    fn guess(&mut self, place: Place, seat: &Seat, is_interrupted: bool) -> Option<&Result<Decided>> {
        let call = Call::to_decide(seat);
        if self.guess.as_ref().is_none_or(|(at, asked, _)| *at != place || *asked != call) {
            let decided = Decided::by(self.copy_at(place)?.as_mut(), seat, is_interrupted);
            self.guess = Some((place, call, decided));
        }
        self.guess.as_ref().map(|(.., decided)| decided)
    }
}

impl RecordedMind {
    /// Puts a mind behind a recording.
    pub fn new(mut mind: impl OutsideMind + 'static) -> Self {
        let mut checkpoints = Checkpoints::default();
        mind.copy().into_iter().for_each(|copy| checkpoints.add(Place::default(), copy));
        Self::of(Box::new(mind), checkpoints)
    }

    fn of(mind: Box<dyn OutsideMind>, checkpoints: Checkpoints) -> Self {
        Self {
            recorder: Shared::new(Recorder {
                tape: Tape::new(mind),
                checkpoints,
                consulted: None,
                guess: None,
            }),
            place: Place::default(),
            is_interrupted: false,
            is_detached: false,
        }
    }

    fn detached(&self) -> Result<Box<dyn Mind>> {
        let copy = self
            .recorder
            .lock()
            .copy_at(self.place)
            .ok_or_else(|| Error::new("the agent cannot be copied"))?;
        let fresh = Self::of(copy, Checkpoints::default());
        Ok(Box::new(Self { is_interrupted: self.is_interrupted, is_detached: true, ..fresh }))
    }
}

impl Mind for RecordedMind {
    fn decide(&mut self, seat: &mut Seat) {
        let call = Call::to_decide(seat);
        let mut recorder = self.recorder.lock();
        if recorder.tape.find(self.place, &call).is_none() {
            if seat.is_hypothetical {
                let summary = match recorder.guess(self.place, seat, self.is_interrupted) {
                    Some(Ok(decided)) => return decided.put_in(seat),
                    Some(Err(error)) => format!("Would fail: {error}"),
                    None => UNDECIDED.to_owned(),
                };
                return seat.why.iter_mut().for_each(|why| why.summary.clone_from(&summary));
            }
            let asked = Seat { is_hypothetical: self.is_detached, ..seat.clone() };
            if let Err(error) = recorder.decide(self.place, &asked, self.is_interrupted) {
                return seat.fail(error);
            }
        }
        if let Some((next, Some(decided))) = recorder.tape.find(self.place, &call) {
            self.place = next;
            self.is_interrupted = false;
            decided.put_in(seat);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        let call = Call::to_learn(seat);
        let mut recorder = self.recorder.lock();
        let next = match recorder.tape.find(self.place, &call) {
            Some((next, _)) => Ok(next),
            None => {
                recorder.learn(self.place, call, &Seat { is_hypothetical: self.is_detached, ..seat.clone() })
            }
        };
        match next {
            Ok(next) => self.place = next,
            Err(error) => seat.fail(error),
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.is_interrupted = true;
    }

    fn is_recorded(&self) -> bool {
        true
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|CanBeCopied| Some(!self.recorder.lock().checkpoints.is_empty()));
        query.answer(|Settle| Some(self.recorder.lock().bring_to(self.place)));
        query.answer(|Detached| Some(self.detached()));
    }
}
