//! The roles of the learner, the tutor and the crew. All see the objects, and which steps have been done.

use std::sync::Arc;

use super::help::Help;
use super::{TUTOR, Workplace};
use crate::bodies::worker::{Duty, HINT, REQUEST, step_senses};
use crate::engine::{ActionSpec, AgentId, Compass, Reading, Role, Senses};
use crate::objects::PriorKnowledge;
use crate::objects::procedure::Procedure;

/// A worker can use this many affordances of the object at hand by their number.
pub const AT_HAND: usize = 3;

/// What a worker's choice stands for.
pub enum Intent {
    Wait,
    Use(usize),
    Walk(Compass),
    /// Go to the object, and use it so.
    Ask(usize),
}

impl Intent {
    pub fn of(choice: usize) -> Self {
        match choice {
            0 => Self::Wait,
            1..=AT_HAND => Self::Use(choice - 1),
            _ => Compass::STRAIGHT
                .get(choice - 1 - AT_HAND)
                .map_or_else(|| Self::Ask(choice - 5 - AT_HAND), |&way| Self::Walk(way)),
        }
    }
}

pub fn roles(knowledge: &Arc<PriorKnowledge>, procedure: &Procedure) -> Vec<Role> {
    let objects = &knowledge.objects;
    let senses = |cue: &str| {
        (Duty::senses(cue, objects, procedure).into_iter())
            .chain(objects.state_senses())
            .chain(objects.thing_senses())
            .chain(step_senses(objects, procedure))
            .collect()
    };
    let role = |name, cue, actions| knowledge.given_to(Role::new(name, senses(cue), actions).locating());
    let deeds = || {
        let uses = (1..=AT_HAND).map(|nth| ActionSpec::new(&format!("use-{nth}")));
        [ActionSpec::new("wait")]
            .into_iter()
            .chain(uses)
            .chain(Compass::STRAIGHT.map(ActionSpec::toward))
            .chain(objects.actions())
            .collect()
    };
    let helps = Help::ALL.map(|help| ActionSpec::new(&help.to_string())).into();
    let crew = (procedure.parts.len() > 1).then(|| role("crew", HINT, deeds()));
    [role("learner", HINT, deeds()), role("tutor", REQUEST, helps)].into_iter().chain(crew).collect()
}

impl Workplace {
    /// The tutor senses what the learner does, but for the learner's last request in place of any hint.
    pub(super) fn perceive(&self, agent: AgentId, senses: &mut Senses) {
        let part = Self::part(agent);
        let objects = self.site.objects();
        let flag = |holds: bool| Reading::Number(holds.into());
        let worker = &self.run.workers[part];
        let cue =
            if agent == TUTOR { self.record.request } else { (part == 0).then(|| self.hint()).flatten() };
        Duty { part, is_busy: worker.task.is_some(), cue }.write(senses);
        senses
            .readings
            .extend(objects.stateful().map(|object| Reading::Symbol(self.run.states[object].into())));
        senses.readings.extend((0..objects.things.len()).map(|thing| flag(worker.things.has(thing))));
        senses.readings.extend(self.site.procedure.order.iter().map(|&step| flag(self.run.done.has(step))));
    }
}
