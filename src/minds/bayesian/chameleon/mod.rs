//! CHAMELEON: a character that attends to one thing at a time, reacts as late as its mentor, and learns
//! both from whole lives.

mod attention;
mod deciding;
mod em;
mod explain;
mod gas;
mod learning;
mod params;
mod round;
mod tables;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use attention::Held;
use gas::Gas;
use learning::Lesson;
use params::ChameleonParams;
use round::{Findings, Layouts, Round};
use serde::{Deserialize, Serialize};
use tables::Tables;

use super::spread::Spread;
use super::stimuli::Bins;
use super::story::Story;
use super::{EXAMPLES, FORESIGHT};
use crate::engine::{
    By, Choice, Error, Kind, Metric, Metrics, Mind, Mode, Payload, Point, Probes, Query, Result, Role, Seat,
    Storage, Stored, Total, capabilities,
};
use crate::questions::Waypoints;

pub const KIND: Kind = Kind::new("chameleon", 1);

const METRICS: [Metric; 7] = [
    FORESIGHT,
    EXAMPLES,
    Metric::new("reaction", "its reaction time, in ticks").unplotted(),
    Metric::new("log_likelihood", "for each decision, at the end of the last round of EM").unplotted(),
    Metric::new("least_gain", "the least that any iteration of EM has added to that").unplotted(),
    Metric::new("yielding", "its chance of giving way to a new urge on a quiet tick").unplotted(),
    Metric::new("waypoints", "nodes of the neural gas").unplotted(),
];

/// When a driver lets go, it spends the effort of this many ticks at once.
const REVIEW_TICKS: usize = 40;

/// The running model.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Model {
    tables: Arc<Tables>,
    /// Those that it acts by.
    #[serde(skip)]
    focused: Tables,
    bins: Bins,
    /// Those of the last round, and how many decisions it had.
    findings: Findings,
    decisions: usize,
    /// The share of its urges to change on a quiet tick that the mentor had too. An older save has none.
    #[serde(default)]
    borne_out: Option<f32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Sensed {
    #[serde(with = "hex")]
    codes: Vec<u8>,
    place: Option<Point>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    model: Option<Arc<Model>>,
    round: Option<Round>,
    lesson: Lesson,
    gas: Gas,
    least_gain: Option<f64>,
    /// The chance of each decision having been the last. There is none at the start of a life.
    belief: Option<Spread>,
    /// What it has sensed and may not have reacted to yet, newest first.
    sensed: VecDeque<Sensed>,
    story: Story,
    #[serde(default)]
    held: Option<Held>,
}

/// The workings of the last decision. They are no part of the state.
#[derive(Clone, Debug, Default)]
struct Thinking {
    /// How many ticks ago it sensed what it reacts to, and that as the values of the stimuli.
    age: usize,
    values: Vec<u8>,
    before: Spread,
    /// What it drew: the decision before, a high-level stimulus, the decision, and a low-level stimulus.
    previous: usize,
    high: usize,
    decision: usize,
    low: Option<usize>,
    choice: Choice,
    /// On a quiet tick: what it held, and the chance that it gives that up if the draws say so.
    holding: Option<(Held, f32)>,
    /// What it did: the choice that was drawn, or else the one that it kept to.
    done: Choice,
}

#[derive(Clone)]
struct Chameleon {
    params: ChameleonParams,
    role: Arc<Role>,
    layouts: Arc<Layouts>,
    state: State,
    thinking: Thinking,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Chameleon::new(role, ChameleonParams::default())))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, state): (ChameleonParams, State) = payload.parse()?;
    let fresh = Chameleon::new(role, params);
    let fits = state.model.iter().all(|model| model.tables.fits(&fresh.layouts.whole))
        && state.round.iter().all(|round| round.fits(role, &fresh.layouts))
        && state.lesson.fits(role)
        && state.gas.is_sound()
        && state.model.iter().flat_map(|model| model.borne_out).all(|share| (0.0..=1.0).contains(&share))
        && state.held.is_none_or(|held| {
            held.stimulus < fresh.layouts.whole.low.list.len() && held.choice.index() < role.actions.len()
        });
    Error::unless(fits, "the model does not fit this body")?;
    let mut mind = Chameleon { state, ..fresh };
    mind.refocus();
    Ok(Box::new(mind))
}

impl Chameleon {
    fn new(role: &Role, params: ChameleonParams) -> Self {
        let layouts = Arc::new(Layouts::new(role, params.decisions, params.bins));
        Self {
            params,
            role: Arc::new(role.clone()),
            layouts,
            state: State::default(),
            thinking: Thinking::default(),
        }
    }

    fn refocus(&mut self) {
        if let Some(model) = self.state.model.as_mut().map(Arc::make_mut) {
            model.focused = model.tables.focused(&self.layouts.whole, self.params.focus);
        }
    }
}

impl Mind for Chameleon {
    capabilities!(Metrics, Probes, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.sense(seat);
        if let Some(model) = self.state.model.clone() {
            self.draw(&model, &mut seat.stream);
            self.keep_attention(&model, &mut seat.stream);
            self.state.belief = Some(Spread::only(self.thinking.decision));
            self.state.story.decided(self.thinking.decision);
        } else {
            self.thinking.choice = Choice::new(seat.stream.below(self.role.actions.len()));
            self.thinking.done = self.thinking.choice;
        }
        seat.action.choose(self.thinking.done);
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        let is_driven = seat.by != By::Mind;
        let learns = seat.mode != Mode::Frozen;
        if is_driven {
            self.follow(seat.action.choice);
            self.state.held = None;
        }
        // A recording is learned only at its end, unless something would be forgotten before then.
        if learns && seat.tick.is_none() && self.state.lesson.new >= self.params.memory as usize {
            self.begin_round();
            self.work(usize::MAX);
        }
        let growth = self.growth();
        let state = &mut self.state;
        if let Some(Sensed { codes, place }) = state.sensed.front().filter(|_| is_driven && learns) {
            state.lesson.add(codes, seat.action.choice, *place, self.params.memory as usize);
            state.lesson.is_recorded = seat.tick.is_none();
            place.iter().for_each(|&at| state.gas.take(at, growth));
        } else {
            state.lesson.is_open = false;
        }
        if learns && seat.tick.is_some() {
            let is_due = if is_driven { self.is_round_due() } else { self.state.lesson.new > 0 };
            if is_due && self.state.round.is_none() {
                self.begin_round();
            }
            self.work(self.params.effort as usize);
        }
        if seat.outcome.done {
            self.interrupt(0);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.sensed.clear();
        self.state.held = None;
        self.state.belief = None;
        self.state.lesson.is_open = false;
    }

    fn review(&mut self) {
        let is_recorded = std::mem::take(&mut self.state.lesson.is_recorded);
        if self.state.lesson.new > 0 && (is_recorded || self.state.round.is_none()) {
            self.begin_round();
        }
        self.work(if is_recorded { usize::MAX } else { REVIEW_TICKS * self.params.effort as usize });
    }

    fn bytes(&self) -> usize {
        let State { model, round, lesson, gas, .. } = &self.state;
        let tables =
            model.as_ref().map_or(0, |it| 2 * it.tables.bytes()) + round.as_ref().map_or(0, Round::bytes);
        size_of::<Self>() + 1024 + tables + lesson.bytes() + gas.bytes()
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Waypoints| Some(self.state.gas.waypoints().collect()));
    }
}

impl Metrics for Chameleon {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let state = &self.state;
        let findings = || self.state.model.as_ref().map(|model| &model.findings);
        match name {
            "foresight" => state.story.foresight(),
            "examples" => Some(state.lesson.shown as f64),
            "reaction" => Some(findings()?.reaction() as f64),
            "log_likelihood" => findings()?.course.last().copied(),
            "least_gain" => state.least_gain,
            "yielding" => state.model.as_ref()?.borne_out.map(|share| attention::yielding(share).into()),
            "waypoints" => Some(state.gas.waypoints().len() as f64),
            _ => None,
        }
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "foresight").then_some(self.state.story.all_foreseen)
    }
}

impl Probes for Chameleon {
    fn probes(&self) -> Vec<String> {
        vec!["decision".into()]
    }

    fn probe(&self, _member: usize, name: &str) -> Option<f64> {
        self.state.belief.filter(|_| name == "decision").map(|belief| belief.likeliest() as f64 + 1.0)
    }
}

impl Storage for Chameleon {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.state))
    }
}
