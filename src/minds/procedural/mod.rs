//! Minds that know a procedure: those who carry it out, and the tutor who watches one of them.

pub mod crew;
mod skill;
pub mod tutor;

use serde::{Deserialize, Serialize};

use super::read;
use crate::bodies::worker::{Duty, step_senses};
use crate::bodies::{Bound, bind};
use crate::engine::params::words;
use crate::engine::{Error, Prose, Result, Role, RuleId, RuleRow, Seat, Section, Shape, Standing};
use crate::objects::procedure::{Procedure, Steps};
use crate::objects::{Objects, PriorKnowledge, Things};

words! {
    /// What can be seen of an error: its phenotype, in Hollnagel's (1998) terms.
    #[derive(Serialize, Deserialize)]
    enum Slip {
        /// A step that is done already.
        Repetition = "repetition",
        /// Someone else's step.
        WrongPart = "wrong-part",
        /// A step for other conditions than these.
        WrongBranch = "wrong-branch",
        /// A later step, while one of its own is due.
        Omission = "omission",
        /// A later step, while it should wait for the others.
        Haste = "haste",
        /// The right thing, done to another object.
        WrongObject = "wrong-object",
        /// Anything else that is not in the procedure.
        Intrusion = "intrusion",
    }
}

/// The procedure, and the senses that say how far it has come.
struct Manual {
    role: Role,
    knowledge: std::sync::Arc<PriorKnowledge>,
    procedure: Procedure,
    duty: Bound<Duty>,
    /// Each with its object, thing or step.
    states: Vec<(usize, usize)>,
    things: Vec<(usize, usize)>,
    steps: Vec<(usize, usize)>,
}

/// How things stand, for one part.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Standpoint {
    part: usize,
    is_busy: bool,
    done: Steps,
    states: Vec<u8>,
    things: Things,
}

impl Manual {
    fn new(role: &Role, cue: &str) -> Result<Self> {
        let knowledge = PriorKnowledge::of(role)?;
        let objects = &knowledge.objects;
        let procedure = knowledge.procedure.clone().ok_or_else(|| Error::new("it knows no procedure"))?;
        Ok(Self {
            duty: Duty::bind(role, cue, objects, &procedure)?,
            states: objects.stateful().zip(bind(role, objects.state_senses())?).collect(),
            things: (0..).zip(bind(role, objects.thing_senses())?).collect(),
            steps: procedure
                .order
                .iter()
                .copied()
                .zip(bind(role, step_senses(objects, &procedure))?)
                .collect(),
            role: role.clone(),
            knowledge,
            procedure,
        })
    }

    fn objects(&self) -> &Objects {
        &self.knowledge.objects
    }

    /// Also returns the affordance that was hinted at or requested.
    fn look(&self, seat: &Seat) -> (Standpoint, Option<usize>) {
        let Duty { part, is_busy, cue } = self.duty.read(&seat.senses);
        let value = |sense: usize| read(seat, [sense])[0].unwrap_or(0.0);
        let mut states = vec![0; self.objects().list.len()];
        self.states.iter().for_each(|&(object, sense)| states[object] = value(sense) as u8);
        let things =
            Things(self.things.iter().map(|&(thing, sense)| u32::from(value(sense) > 0.0) << thing).sum());
        let done = self
            .steps
            .iter()
            .filter(|(_, sense)| value(*sense) > 0.0)
            .fold(Steps::default(), |done, (step, _)| done.with(*step));
        let standpoint = Standpoint { part, is_busy, done, states, things };
        (standpoint, cue.filter(|&it| it < self.objects().affordances.len()))
    }

    fn due(&self, at: &Standpoint) -> impl Iterator<Item = usize> + Clone {
        self.procedure.of_part(at.part, self.procedure.due(at.done, &at.states))
    }

    /// Its own steps that are still to be done, in the written order.
    fn to_come(&self, at: &Standpoint) -> impl Iterator<Item = usize> + Clone {
        let on_course = self.procedure.on_course(at.done, &at.states);
        self.procedure.of_part(at.part, on_course).filter(|&step| !at.done.has(step))
    }

    /// The steps that are due, and then the others to come.
    fn pane(&self, at: &Standpoint) -> Section {
        let procedure = &self.procedure;
        let due = procedure.due(at.done, &at.states);
        let on_course = procedure.on_course(at.done, &at.states);
        let left = procedure.order.iter().filter(|&&step| on_course.has(step) && !at.done.has(step));
        let row = |&step: &usize| {
            let part = procedure.doer[step].unwrap_or(0);
            let standing = [Standing::Idle, Standing::Matched, Standing::Acting]
                [usize::from(due.has(step)) << usize::from(part == at.part)];
            RuleRow {
                standing,
                ..RuleRow::sentence(
                    RuleId::Rule(step as u64),
                    format!("{}: {}", procedure.parts[part], self.objects().in_words(step)),
                )
            }
        };
        let mut rows: Vec<RuleRow> = left.map(row).collect();
        rows.sort_by_key(|row| row.standing == Standing::Idle);
        let notes = vec![format!(
            "It is the {}. {} of {} steps are done. A: due from it. M: due from others.",
            procedure.parts[at.part],
            at.done.count(),
            on_course.count()
        )];
        Section { title: "Procedure", shape: Shape::Prose(Prose { rows, notes, slider: None }) }
    }
}
