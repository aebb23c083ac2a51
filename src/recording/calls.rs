//! What a recording holds of a mind: each call, and what the mind left in the seat.

use std::sync::Arc;

use super::outside_mind::OutsideMind;
use crate::engine::{Action, By, Choice, Depth, Mode, Outcome, Reasons, Result, Seat, Senses, Stream, Why};

#[derive(PartialEq)]
pub enum Call {
    Decide { senses: Senses, mode: Mode },
    Learn { action: Action, by: By, outcome: Outcome, after: Option<Senses> },
}

/// What a decision left in the seat, and what else it takes to make it again.
pub struct Decided {
    action: Action,
    explanation: Explanation,
    stream: Stream,
    stream_before: Stream,
    was_interrupted: bool,
}

enum Explanation {
    /// These take a fraction of the memory of the [`Why`] that they fill.
    Reasons(Arc<Reasons>),
    Why(Option<Box<Why>>),
}

impl Call {
    pub fn to_decide(seat: &Seat) -> Self {
        Self::Decide { senses: seat.senses.clone(), mode: seat.mode }
    }

    pub fn to_learn(seat: &Seat) -> Self {
        let after = seat.next_senses().cloned();
        Self::Learn { action: seat.action.clone(), by: seat.by, outcome: seat.outcome, after }
    }
}

impl Decided {
    pub fn by(mind: &mut dyn OutsideMind, seat: &Seat, is_interrupted: bool) -> Result<Self> {
        if is_interrupted {
            mind.interrupt();
        }
        let mut asked = Seat { why: Some(Box::default()), depth: Depth::Mind, reasons: None, ..seat.clone() };
        mind.decide(&mut asked)?;
        asked.failure.map_or(Ok(()), |failure| Err(*failure))?;
        Ok(Self {
            action: asked.action,
            explanation: asked.reasons.map_or(Explanation::Why(asked.why), Explanation::Reasons),
            stream: asked.stream,
            stream_before: seat.stream.clone(),
            was_interrupted: is_interrupted,
        })
    }

    pub fn put_in(&self, seat: &mut Seat) {
        seat.action.clone_from(&self.action);
        seat.stream.clone_from(&self.stream);
        match &self.explanation {
            Explanation::Reasons(reasons) => seat.take_reasons(Arc::clone(reasons)),
            Explanation::Why(why) => seat.why = seat.why.take().and_then(|_| why.clone()),
        }
    }

    fn scores(&self) -> &[(Choice, f64)] {
        match &self.explanation {
            Explanation::Reasons(reasons) => &reasons.scores,
            Explanation::Why(why) => why.as_ref().map_or(&[], |why| &why.scores),
        }
    }
}

/// Makes some calls again, from a decision on. Returns false at the first decision that comes out otherwise.
pub fn repeat(mind: &mut dyn OutsideMind, history: &[(&Call, &Option<Decided>)]) -> Result<bool> {
    let mut seat = Seat { is_hypothetical: true, ..Seat::new(Stream::new(0, 0)) };
    for (call, answer) in history {
        match (call, answer) {
            (Call::Decide { senses, mode }, Some(recorded)) => {
                seat.senses.clone_from(senses);
                seat.mode = *mode;
                seat.stream.clone_from(&recorded.stream_before);
                let again = Decided::by(mind, &seat, recorded.was_interrupted)?;
                if again.action != recorded.action || again.scores() != recorded.scores() {
                    return Ok(false);
                }
                again.put_in(&mut seat);
            }
            (Call::Learn { action, by, outcome, after }, _) => {
                seat.action.clone_from(action);
                seat.by = *by;
                seat.outcome = *outcome;
                seat.ended_on = after.clone().filter(|_| outcome.done).map(Box::new);
                seat.sensed_next = after.clone().map(Box::new);
                mind.learn(&seat)?;
            }
            (Call::Decide { .. }, None) => {}
        }
    }
    Ok(true)
}
