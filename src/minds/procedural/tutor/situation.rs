//! Follows the learner, finds and classifies errors, and builds the pedagogical situation: all that the rules
//! may ask about, in terms that belong to no one procedure.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::super::{Manual, Slip, Standpoint};
use crate::engine::params::words;
use crate::engine::{Reading, Role, Sense, SenseKind, Tile};
use crate::objects::procedure::Steps;

/// The learner's level goes by this many requests.
const RECENT: usize = 12;
/// In straight steps.
const FAR: u32 = 8;

words! {
    #[derive(Serialize, Deserialize)]
    pub enum Event {
        Correct = "correct",
        Error = "error",
        Hesitation = "hesitation",
    }
}

words! {
    /// Why an error was made: its genotype.
    #[derive(Serialize, Deserialize)]
    pub enum Cause {
        Inattention = "inattention",
        Memory = "memory",
        Knowledge = "knowledge",
        Coordination = "coordination",
        Perception = "perception",
    }
}

words! {
    #[derive(Serialize, Deserialize)]
    pub enum Level {
        Novice = "novice",
        Able = "able",
        Expert = "expert",
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Situation {
    pub event: Event,
    /// With its likeliest cause, and the belief in that.
    pub error: Option<(Slip, Cause, f32)>,
    pub level: Level,
    /// In the order of [`FLAGS`].
    flags: [bool; 5],
    pub requested: Option<usize>,
    pub correct: Option<usize>,
}

/// The last request was wrong too; the correct object is far off; no step of the learner's is due; a need of
/// what was asked for is unmet; a later step needs what the correct one gives.
const FLAGS: [&str; 5] = ["repeated", "far", "waiting", "unmet", "causal"];

/// The learner model.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Learner {
    /// The latest requests, each with its error.
    recent: VecDeque<Option<Slip>>,
    /// The steps that the learner has got right at some time.
    known: Steps,
}

/// The situation as senses, so that rules can be written as for any mind.
pub fn vocabulary() -> Role {
    let optional = |sense| Sense { optional: true, ..sense };
    let kinds = [
        Sense::among("event", Event::ALL),
        optional(Sense::among("error", Slip::ALL)),
        optional(Sense::among("cause", Cause::ALL)),
        Sense::among("level", Level::ALL),
    ];
    Role::new(
        "situation",
        kinds.into_iter().chain(FLAGS.map(|name| Sense::new(name, SenseKind::Flag))).collect(),
        Vec::new(),
    )
}

impl Situation {
    pub fn readings(&self) -> Vec<Reading> {
        let kinds = [
            Some(self.event as u16),
            self.error.map(|it| it.0 as u16),
            self.error.map(|it| it.1 as u16),
            Some(self.level as u16),
        ];
        let kinds = kinds.map(|kind| kind.map_or(Reading::Absent, Reading::Symbol));
        kinds.into_iter().chain(self.flags.map(|flag| Reading::Number(flag.into()))).collect()
    }
}

/// Without `any_order`, only the first of the steps that are due counts as due.
fn classify(manual: &Manual, at: &Standpoint, requested: usize, any_order: bool) -> Option<Slip> {
    let procedure = &manual.procedure;
    let affordances = &manual.objects().affordances;
    let mut due = manual.due(at).take(if any_order { usize::MAX } else { 1 });
    Some(match procedure.doer[requested] {
        _ if due.clone().any(|step| step == requested) => return None,
        None if due.any(|step| affordances[step].verb == affordances[requested].verb) => Slip::WrongObject,
        None => Slip::Intrusion,
        Some(_) if at.done.has(requested) => Slip::Repetition,
        Some(part) if part != at.part => Slip::WrongPart,
        Some(_) if !procedure.on_course(at.done, &at.states).has(requested) => Slip::WrongBranch,
        Some(_) if due.next().is_some() => Slip::Omission,
        Some(_) => Slip::Haste,
    })
}

/// Dempster's rule, for evidence that puts some mass on single causes and the rest on "any of them".
fn combine(evidence: &[&[(Cause, f32)]]) -> (Cause, f32) {
    let mut masses = [0.0f32; Cause::ALL.len()];
    let mut any = 1.0;
    for witness in evidence {
        let rest = 1.0 - witness.iter().map(|(_, mass)| mass).sum::<f32>();
        for (cause, mass) in Cause::ALL.into_iter().zip(&mut masses) {
            let more: f32 = witness.iter().filter(|it| it.0 == cause).map(|it| it.1).sum();
            *mass = *mass * (more + rest) + any * more;
        }
        any *= rest;
    }
    let total = masses.iter().sum::<f32>() + any;
    let likeliest = Cause::ALL.into_iter().zip(masses).rev().max_by(|a, b| a.1.total_cmp(&b.1));
    likeliest.map_or((Cause::Knowledge, 0.0), |(cause, mass)| (cause, mass / total))
}

impl Learner {
    fn level(&self) -> Level {
        match 100 * self.recent.iter().filter(|it| it.is_none()).count() / RECENT {
            0..60 => Level::Novice,
            60..85 => Level::Able,
            _ => Level::Expert,
        }
    }

    /// The masses are our own judgement: the chapter names the method, and gives none.
    fn cause(&self, slip: Slip, correct: Option<usize>) -> (Cause, f32) {
        use Cause::{Coordination, Inattention, Knowledge, Memory, Perception};
        let of_its_kind: &[_] = match slip {
            Slip::Repetition | Slip::Omission => &[(Memory, 0.5), (Inattention, 0.2)],
            Slip::WrongPart => &[(Coordination, 0.5), (Knowledge, 0.2)],
            Slip::Haste => &[(Coordination, 0.6), (Inattention, 0.2)],
            Slip::WrongBranch => &[(Perception, 0.5), (Knowledge, 0.2)],
            Slip::WrongObject => &[(Perception, 0.5), (Inattention, 0.2)],
            Slip::Intrusion => &[(Knowledge, 0.5), (Inattention, 0.2)],
        };
        let is_known = correct.is_some_and(|step| self.known.has(step));
        let of_the_step: &[_] =
            if is_known { &[(Inattention, 0.25), (Memory, 0.1)] } else { &[(Knowledge, 0.3)] };
        let is_habit = self.recent.iter().filter(|&&it| it == Some(slip)).count() >= 2;
        combine(&[of_its_kind, of_the_step, if is_habit { &[(Knowledge, 0.4)] } else { &[] }])
    }

    /// The situation after a request that was made from a standpoint, or after a hesitation.
    pub fn observe(
        &mut self,
        manual: &Manual,
        at: &Standpoint,
        place: Tile,
        requested: Option<usize>,
        any_order: bool,
    ) -> Situation {
        let procedure = &manual.procedure;
        let objects = manual.objects();
        let slip = requested.and_then(|requested| classify(manual, at, requested, any_order));
        let to_come = || manual.to_come(at).next();
        let correct = requested.filter(|_| slip.is_none()).or_else(|| manual.due(at).next()).or_else(to_come);
        let right = correct.map(|step| &objects.affordances[step]);
        let is_needed = |fact| {
            procedure
                .order
                .iter()
                .any(|&later| !at.done.has(later) && objects.affordances[later].needs.contains(fact))
        };
        let flags = [
            self.recent.back().is_some_and(Option::is_some),
            right.is_some_and(|it| objects.list[it.object].stand().steps_to(place) > FAR),
            manual.due(at).next().is_none(),
            requested.is_some_and(|it| objects.affordances[it].unmet(&at.states, at.things).is_some()),
            right.is_some_and(|it| it.gives.iter().any(is_needed)),
        ];
        let error = slip
            .map(|slip| (slip, self.cause(slip, correct)))
            .map(|(slip, (cause, belief))| (slip, cause, belief));
        if let Some(requested) = requested {
            self.known = if slip.is_none() { self.known.with(requested) } else { self.known };
            self.recent.push_back(slip);
            self.recent.drain(..self.recent.len().saturating_sub(RECENT));
        }
        let event = requested
            .map_or(Event::Hesitation, |_| if slip.is_some() { Event::Error } else { Event::Correct });
        Situation { event, error, level: self.level(), flags, requested, correct }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dempsters_rule_worked_by_hand() {
        // Memory gets 0.5 x 0.7, knowledge 0.5 x 0.3, "any" 0.5 x 0.7, and 0.15 is in conflict.
        let (cause, belief) = combine(&[&[(Cause::Memory, 0.5)], &[(Cause::Knowledge, 0.3)]]);
        assert!(cause == Cause::Memory && (belief - 0.35 / 0.85).abs() < 1e-6);
    }
}
