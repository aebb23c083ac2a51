//! Plays a part in a procedure, taking the steps that are due in any order. With `errors` it is a scripted
//! learner, who makes each kind of error on purpose. With `hint_rate` or `practice_rate` it learns not to.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::skill::Skill;
use super::{Manual, Slip, Standpoint};
use crate::engine::params::params;
use crate::engine::{
    Basis, By, Choice, Depth, Error, Kind, Mind, Mode, Payload, Probes, Result, Role, Seat, Storage, Stored,
    Stream, capabilities, counted, share,
};

pub const KIND: Kind = Kind::new("crew", 1);

/// While no step of its own is due, it errs on a tick this much more rarely.
const IDLE_ERRORS: f32 = 0.05;
const DAWDLE_TICKS: u32 = 30;
/// It waits this long after a driver's move, so that one person can turn from this part to another and back.
const HANDOVER_TICKS: u32 = 5;

params! {
    struct CrewParams {
        /// The share of its requests that are wrong, while it has no hint.
        errors: f32 = 0.0, 0.0..=1.0;
        /// The share of its steps before which it hesitates.
        hesitations: f32 = 0.0, 0.0..=1.0;
        /// How many ticks it rests after a request or a step.
        pause: u32 = 2, 0..=1000;
        /// The share of its doubt (uncertainty) about a step that a hint for that step removes.
        hint_rate: f32 = 0.0, 0.0..=1.0;
        /// The share of its doubt about a step that a correct request for that step removes.
        practice_rate: f32 = 0.0, 0.0..=1.0;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    resting: u32,
    hesitating: u32,
    #[serde(default)]
    skill: Skill,
}

/// What a decision gave it to learn from.
#[derive(Clone, Copy, Default)]
struct Lessons {
    hint: Option<usize>,
    /// A step that it asked for when it was due.
    practised: Option<usize>,
}

#[derive(Clone)]
struct Crew {
    params: CrewParams,
    manual: Arc<Manual>,
    choices: Arc<[Choice]>,
    state: State,
    /// The error that it meant to make on its last decision. It is no part of the state.
    meant: Option<Slip>,
    /// Those of its last decision. They are no part of the state either.
    lessons: Lessons,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    with(role, CrewParams::default(), State::default())
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, state): (CrewParams, State) = payload.parse()?;
    Error::unless(state.skill.is_sound(), "a doubt is out of range")?;
    with(role, params, state)
}

fn with(role: &Role, params: CrewParams, state: State) -> Result<Box<dyn Mind>> {
    let manual = Manual::new(role, crate::bodies::worker::HINT)?;
    let choices =
        manual.objects().affordances.iter().map(|it| role.choice(&it.name)).collect::<Result<_>>()?;
    Ok(Box::new(Crew {
        params,
        manual: Arc::new(manual),
        choices,
        state,
        meant: None,
        lessons: Lessons::default(),
    }))
}

fn any<T: Copy>(items: &[T], stream: &mut Stream) -> Option<T> {
    items.get(stream.below(items.len())).copied()
}

impl Crew {
    /// Every request that would be an error of one kind just now.
    fn ways_to_err(&self, slip: Slip, at: &Standpoint, due: &[usize]) -> Vec<usize> {
        let procedure = &self.manual.procedure;
        let affordances = &self.manual.objects().affordances;
        let on_course = procedure.on_course(at.done, &at.states);
        let left = || procedure.order.iter().copied().filter(|&step| !at.done.has(step));
        let own = || left().filter(|&step| procedure.doer[step] == Some(at.part));
        let strays = || (0..affordances.len()).filter(|it| !procedure.order.contains(it));
        let is_lookalike =
            |&it: &usize| due.iter().any(|&step| affordances[step].verb == affordances[it].verb);
        match slip {
            Slip::Repetition => procedure.order.iter().copied().filter(|&step| at.done.has(step)).collect(),
            Slip::WrongPart => left().filter(|&step| procedure.doer[step] != Some(at.part)).collect(),
            Slip::WrongBranch => own().filter(|&step| !on_course.has(step)).collect(),
            Slip::Omission if !due.is_empty() => {
                own().filter(|step| on_course.has(*step) && !due.contains(step)).collect()
            }
            Slip::Haste if due.is_empty() => own().filter(|&step| on_course.has(step)).collect(),
            Slip::Omission | Slip::Haste => Vec::new(),
            Slip::WrongObject => strays().filter(is_lookalike).collect(),
            Slip::Intrusion => strays().filter(|it| !is_lookalike(it)).collect(),
        }
    }

    /// The mean doubt of its steps that are due, or failing those of the ones to come, or else of the ones done.
    fn doubt(&self, at: &Standpoint) -> f32 {
        let skill = &self.state.skill;
        let of_done = || skill.doubt(self.manual.procedure.of_part(at.part, at.done));
        skill
            .doubt(self.manual.due(at))
            .or_else(|| skill.doubt(self.manual.to_come(at)))
            .or_else(of_done)
            .unwrap_or(1.0)
    }

    fn request(
        &mut self,
        at: &Standpoint,
        hint: Option<usize>,
        due: &[usize],
        stream: &mut Stream,
    ) -> Option<usize> {
        let doubt = self.doubt(at);
        let params = &self.params;
        let state = &mut self.state;
        if at.is_busy || state.resting > 0 {
            state.resting = if at.is_busy { params.pause } else { state.resting - 1 };
            return None;
        } else if hint.is_some() {
            state.hesitating = 0;
            return hint.filter(|step| due.contains(step));
        } else if state.hesitating > 0 || !due.is_empty() && stream.chance(doubt * params.hesitations) {
            state.hesitating = state.hesitating.checked_sub(1).unwrap_or(DAWDLE_TICKS);
            return None;
        } else if !stream.chance(doubt * params.errors * if due.is_empty() { IDLE_ERRORS } else { 1.0 }) {
            return any(due, stream);
        }
        state.resting = params.pause;
        let possible: Vec<Slip> =
            Slip::ALL.into_iter().filter(|&slip| !self.ways_to_err(slip, at, due).is_empty()).collect();
        self.meant = any(&possible, stream);
        any(&self.ways_to_err(self.meant?, at, due), stream)
    }
}

impl Mind for Crew {
    capabilities!(Probes, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let (at, hint) = self.manual.look(seat);
        let due: Vec<usize> = self.manual.due(&at).collect();
        self.meant = None;
        let request = self.request(&at, hint, &due, &mut seat.stream);
        self.lessons = Lessons { hint, practised: request.filter(|step| due.contains(step)) };
        seat.action.choose(request.map_or(Choice::default(), |it| self.choices[it]));
        let Some(why) = &mut seat.why else { return };
        why.summary = match (request.map(|it| self.manual.objects().in_words(it)), self.meant) {
            (Some(words), Some(slip)) => format!("Tries to {words}: a scripted error, of the kind {slip}."),
            (Some(words), None) if hint.is_some() => format!("Goes to {words}, as the tutor has hinted."),
            (Some(words), None) => format!("Goes to {words}, which is next in the procedure."),
            _ if at.is_busy => "Carries on with the step that it has begun.".to_owned(),
            _ if due.is_empty() => "Waits for the others: no step of its own is due.".to_owned(),
            _ => "Waits a moment before its next step.".to_owned(),
        };
        why.scores = [(Choice::default(), 0.0)]
            .into_iter()
            .chain(due.iter().map(|&step| (self.choices[step], 1.0)))
            .collect();
        if at.is_busy {
            why.chain.extend(["it is busy", "no new step"].map(String::from));
        } else {
            why.link(format!("{} due", counted(due.len() as u64, "step")));
            why.link(&self.manual.role.action(seat.action.choice).in_words);
        }
        why.basis = Basis::Plan;
        why.stage("procedure", why.summary.clone());
        if self.params.hint_rate > 0.0 || self.params.practice_rate > 0.0 {
            let doubt = share(self.doubt(&at));
            why.stage("skill", format!("Its doubt is {doubt}, which scales its errors and hesitations."));
        }
        why.panes.extend((seat.depth == Depth::Mind).then(|| self.manual.pane(&at)));
    }

    fn learn(&mut self, seat: &mut Seat) {
        let Lessons { hint, practised } = std::mem::take(&mut self.lessons);
        let state = &mut self.state;
        if seat.by != By::Mind {
            state.resting = HANDOVER_TICKS;
            state.hesitating = 0;
        } else if seat.mode != Mode::Frozen {
            if let Some(step) = hint {
                state.skill.take_hint(step, self.params.hint_rate);
            }
            if let Some(step) = practised {
                state.skill.reduce_doubt(step, self.params.practice_rate);
            }
        }
        if seat.outcome.done {
            state.skill.begin_run();
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.skill.begin_run();
    }
}

impl Probes for Crew {
    fn probes(&self) -> Vec<String> {
        vec!["error".into()]
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        (name == "error").then(|| self.meant.map_or(0.0, |slip| f64::from(slip as u8 + 1)))
    }
}

impl Storage for Crew {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.state))
    }
}
