//! The body of someone who takes part in a procedure, or who tutors one of them.

use super::typed::senses;
use crate::engine::Sense;
use crate::objects::Objects;
use crate::objects::procedure::Procedure;

/// What the learner and the crew call their cue, and what the tutor does.
pub const HINT: &str = "hint";
pub const REQUEST: &str = "request";

senses! {
    pub struct Duty(cue: &str, objects: &Objects, procedure: &Procedure) {
        part: usize = Sense::among("part", &procedure.parts);
        is_busy: bool = Sense::flag("busy");
        /// The affordance that was hinted at or requested.
        cue: Option<usize> = objects.affordance_sense(cue);
    }
}

/// `done.STEP`, for each step in the procedure's order.
pub fn step_senses(objects: &Objects, procedure: &Procedure) -> impl Iterator<Item = Sense> {
    procedure.order.iter().map(|&step| Sense::flag(format!("done.{}", objects.affordances[step].name)))
}
