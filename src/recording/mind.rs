//! A mind of one agent that lives outside the simulation.

use super::tape::{Place, Shared, Tape};
use crate::engine::{Action, By, Depth, Mind, Mode, Outcome, Result, Seat, Senses, Stream, Why};

/// A mind that cannot be cloned. Put it in a [`RecordedMind`].
pub trait OutsideMind: Send {
    /// Sets `seat.action`, and fills `seat.why`, which is always present. It is asked once for each decision.
    fn decide(&mut self, seat: &mut Seat) -> Result<()>;

    /// Learns from what was done and what came of it, as [`Mind::learn`] does.
    fn learn(&mut self, _seat: &Seat) -> Result<()> {
        Ok(())
    }

    /// What it is told next does not follow from what it was told last, as after a branch, a reset or a failure.
    fn interrupt(&mut self) {}
}

#[derive(PartialEq)]
enum Call {
    Decide { senses: Senses, mode: Mode },
    Learn { action: Action, by: By, outcome: Outcome },
}

/// What a decision left in the seat.
struct Decided {
    action: Action,
    why: Option<Box<Why>>,
    stream: Stream,
}

type MindTape = Tape<Box<dyn OutsideMind>, Call, Option<Decided>>;

/// A [`Mind`] for an [`OutsideMind`], for one agent.
///
/// Its decisions and explanations are recorded, so stepping back shows what it thought then. Its learning does
/// not rewind, it cannot be asked what it would do, and it cannot be saved. The recording grows with every tick.
#[derive(Clone)]
pub struct RecordedMind {
    tape: Shared<MindTape>,
    place: Place,
    /// Whether the outside mind is to be told of a gap, should its next call be a new one.
    is_interrupted: bool,
}

impl RecordedMind {
    /// Puts a mind behind a recording.
    pub fn new(mind: impl OutsideMind + 'static) -> Self {
        Self { tape: Shared::new(Tape::new(Box::new(mind))), place: Place::default(), is_interrupted: false }
    }

    /// Makes a call that is not on the tape yet.
    fn record(
        &self,
        tape: &mut MindTape,
        call: Call,
        make: impl FnOnce(&mut dyn OutsideMind) -> Result<Option<Decided>>,
    ) -> Result<Place> {
        if !tape.prepare(self.place, &call)? || self.is_interrupted {
            tape.outside.interrupt();
        }
        let answer = make(tape.outside.as_mut())?;
        Ok(tape.record(self.place, call, answer))
    }
}

impl Mind for RecordedMind {
    fn decide(&mut self, seat: &mut Seat) {
        let call = || Call::Decide { senses: seat.senses.clone(), mode: seat.mode };
        let mut tape = self.tape.lock();
        if tape.find(self.place, &call()).is_none() && !seat.is_hypothetical {
            let recorded = self.record(&mut tape, call(), |mind| {
                let mut asked = Seat { why: Some(Box::default()), depth: Depth::Mind, ..seat.clone() };
                mind.decide(&mut asked)?;
                asked.failure.map_or(Ok(()), |failure| Err(*failure))?;
                Ok(Some(Decided { action: asked.action, why: asked.why, stream: asked.stream }))
            });
            if let Err(error) = recorded {
                return seat.fail(error);
            }
        }
        if let Some((next, Some(decided))) = tape.find(self.place, &call()) {
            self.place = next;
            self.is_interrupted = false;
            seat.action.clone_from(&decided.action);
            seat.stream.clone_from(&decided.stream);
            seat.why = seat.why.take().and_then(|_| decided.why.clone());
        } else if let Some(why) = &mut seat.why {
            why.summary = "Has not decided yet: a recorded mind is asked only when the run steps.".into();
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        let call = Call::Learn { action: seat.action.clone(), by: seat.by, outcome: seat.outcome };
        let mut tape = self.tape.lock();
        let next = match tape.find(self.place, &call) {
            Some((next, _)) => Ok(next),
            None => self.record(&mut tape, call, |mind| mind.learn(seat).map(|()| None)),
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
}
