//! PEGASE (Buche 2012, chapter 6): a tutor that follows a learner through a procedure, ranks kinds of help by
//! three levels of rules, and learns the ranking from whoever drives it.

mod explain;
mod pedagogy;
mod situation;

use std::collections::VecDeque;
use std::sync::Arc;

pub use pedagogy::Teaching;
use pedagogy::{Pedagogy, STRENGTHS};
use serde::{Deserialize, Serialize};
use situation::{Learner, Situation};

use super::{Manual, Standpoint};
use crate::engine::params::{SWITCH, params};
use crate::engine::{
    By, Choice, Error, Kind, Metric, Metrics, Mind, Mode, Payload, Probes, Query, Result, Role, Seat, Senses,
    Storage, Stored, Stream, Total, Window, capabilities,
};
use crate::questions::{HelpWanted, MayWantHelp};

pub const KIND: Kind = Kind::new("tutor", 1);

/// A situation waits this many ticks for a choice.
const PATIENCE: u32 = 50;
/// Random help is drawn from what it ranked first in this many situations.
const POOL: usize = 12;

params! {
    struct TutorParams {
        /// Whether it gives the help that it ranks first. Otherwise it only suggests.
        alone: bool = true, SWITCH;
        /// Whether it pauses the workbench in each situation, and hands the choice to you.
        ask: bool = false, SWITCH;
        /// The share of its strength that a rule bids, if all the activation (flow) passes through it.
        learning_rate: f32 = 0.9, 0.0..=1.0;
        /// A learner who leaves a due step for this many ticks is hesitating.
        hesitation_ticks: u32 = 15, 1..=10_000;
        /// Whether it picks help at random from its recent choices, as an experimental control.
        random_help: bool = false, SWITCH;
        /// With `random_help`, the chance that it gives the help that it picked. Otherwise it waits.
        random_share: f32 = 1.0, 0.0..=1.0;
        /// Whether it accepts parallel steps in any order, or only as listed.
        any_order: bool = true, SWITCH;
    }
}

const METRICS: [Metric; 2] = [
    Metric::new("agreement", "share of the instructor's last 30 choices that it had ranked first"),
    Metric::new("choices", "choices that an instructor has made").counting().unplotted(),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    strengths: Vec<f32>,
    learner: Learner,
    /// How things stood a tick ago, which is when any request that it senses was made.
    before: Option<Standpoint>,
    idle: u32,
    /// The latest, and how many ticks it has lasted.
    situation: Option<(Situation, u32)>,
    is_open: bool,
    choices: u32,
    /// With `random_help`, the positions of the choices that it lately ranked first.
    #[serde(default)]
    pool: VecDeque<usize>,
}

impl State {
    /// Draws help that was ranked first in some earlier situation, and adds `ranked` for later draws. So the
    /// kinds of help come as often as ever, but do not depend on the situation.
    fn draw_help(&mut self, ranked: Choice, stream: &mut Stream) -> Choice {
        let drawn = self.pool.get(stream.below(self.pool.len())).copied();
        self.pool.push_back(ranked.index());
        self.pool.drain(..self.pool.len().saturating_sub(POOL));
        drawn.map_or(ranked, Choice::new)
    }
}

struct Knowledge {
    teaching: Teaching,
    manual: Manual,
    pedagogy: Pedagogy,
}

#[derive(Clone)]
struct Tutor {
    params: TutorParams,
    knowledge: Arc<Knowledge>,
    state: State,
    agreed: Window<30>,
    /// What it ranked first on the last decision, if a situation was open. It is no part of the state.
    suggested: Option<Choice>,
    /// The random help that it gave instead. It is no part of the state either.
    drawn: Option<Choice>,
}

impl Teaching {
    pub fn build(&self, role: &Role) -> Result<Box<dyn Mind>> {
        Ok(Box::new(self.tutor(role)?))
    }

    fn tutor(&self, role: &Role) -> Result<Tutor> {
        let knowledge = Knowledge {
            teaching: self.clone(),
            manual: Manual::new(role, crate::bodies::worker::REQUEST)?,
            pedagogy: Pedagogy::new(self, role)?,
        };
        let state = State { strengths: vec![1.0; knowledge.pedagogy.rules.len()], ..State::default() };
        Ok(Tutor {
            params: TutorParams::default(),
            knowledge: Arc::new(knowledge),
            state,
            agreed: Window::default(),
            suggested: None,
            drawn: None,
        })
    }
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, teaching, state, agreed): (TutorParams, Teaching, State, Vec<u32>) = payload.parse()?;
    let fresh = teaching.tutor(role)?;
    let objects = fresh.knowledge.manual.objects();
    let fits = state.strengths.len() == fresh.state.strengths.len()
        && state.strengths.iter().all(|strength| STRENGTHS.contains(strength))
        && state.pool.iter().all(|&help| help < role.actions.len())
        && state.before.iter().all(|before| objects.admits(&before.states))
        && state
            .situation
            .iter()
            .flat_map(|(it, _)| [it.requested, it.correct])
            .flatten()
            .all(|it| it < objects.affordances.len());
    Error::unless(fits, "what it has learned does not fit its rules")?;
    Ok(Box::new(Tutor { params, state, agreed: agreed.into(), ..fresh }))
}

impl Tutor {
    /// Returns whether a new situation has come about.
    fn watch(&mut self, seat: &Seat) -> bool {
        let manual = &self.knowledge.manual;
        let state = &mut self.state;
        let (now, request) = manual.look(seat);
        let is_idle = request.is_none() && !now.is_busy && manual.due(&now).next().is_some();
        state.idle = if is_idle { state.idle.saturating_add(1) } else { 0 };
        let before = state.before.replace(now.clone()).filter(|_| request.is_some()).unwrap_or(now);
        let is_new = request.is_some() || state.idle == self.params.hesitation_ticks;
        let place = seat.senses.place.unwrap_or_default().tile();
        state.situation = match is_new {
            true => Some((state.learner.observe(manual, &before, place, request, self.params.any_order), 0)),
            false => state.situation.map(|(situation, age)| (situation, age.saturating_add(1))),
        };
        state.is_open = is_new || state.is_open && state.situation.is_some_and(|(_, age)| age < PATIENCE);
        is_new
    }
}

impl Mind for Tutor {
    capabilities!(Metrics, Probes, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.watch(seat);
        let pedagogy = &self.knowledge.pedagogy;
        let state = &mut self.state;
        let flow = state
            .situation
            .filter(|_| state.is_open)
            .map(|(it, _)| pedagogy.flow(&state.strengths, &it.readings(), None));
        self.suggested = flow.and_then(|flow| Some(pedagogy.ranking(&flow).first()?.0));
        let ranked = self.suggested.filter(|_| self.params.alone);
        let replaced = ranked.filter(|_| self.params.random_help);
        self.drawn = replaced.map(|ranked| {
            let drawn = state.draw_help(ranked, &mut seat.stream);
            if seat.stream.chance(self.params.random_share) { drawn } else { Choice::default() }
        });
        seat.action.choose(self.drawn.or(ranked).unwrap_or_default());
        state.is_open &= !self.params.alone;
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth);
        }
    }

    /// An instructor who waits has not chosen yet.
    fn learn(&mut self, seat: &mut Seat) {
        let state = &mut self.state;
        let chosen = seat.action.choice;
        let Some(((situation, _), suggested)) =
            state.situation.zip(self.suggested).filter(|_| seat.by != By::Mind)
        else {
            return;
        };
        state.is_open = chosen == Choice::default();
        if !state.is_open {
            self.agreed.push((chosen == suggested).into());
            state.choices = state.choices.saturating_add(1);
        }
        if !state.is_open && seat.mode != Mode::Frozen {
            self.knowledge.pedagogy.reward(
                &mut state.strengths,
                &situation.readings(),
                chosen,
                self.params.learning_rate,
            );
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.before = None;
        self.state.idle = 0;
        self.state.is_open = false;
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&*self.state.strengths) + 256
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|MayWantHelp| Some(self.params.ask));
        query.answer(|HelpWanted(senses)| self.question(senses));
    }
}

impl Metrics for Tutor {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        match name {
            "agreement" => self.agreed.mean(),
            "choices" => Some(self.state.choices.into()),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "agreement").then(|| self.agreed.total())
    }
}

impl Probes for Tutor {
    fn probes(&self) -> Vec<String> {
        vec!["error".into()]
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        let error =
            self.state.situation.filter(|(_, age)| *age == 0).and_then(|(situation, _)| situation.error);
        (name == "error").then(|| error.map_or(0.0, |(slip, ..)| f64::from(slip as u8 + 1)))
    }
}

impl Storage for Tutor {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.knowledge.teaching, &self.state, self.agreed.counts()))
    }
}

impl Tutor {
    fn question(&self, senses: &Senses) -> Option<String> {
        let mut copy = self.clone();
        copy.watch(&Seat { senses: senses.clone(), ..Seat::new(Stream::new(0, 0)) }).then_some(())?;
        Some(format!("{} Which help?", copy.diagnosis(&copy.state.situation?.0)))
    }
}
