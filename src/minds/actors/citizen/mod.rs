//! A citizen: it picks a goal, breaks it into errands, and walks them without bumping into anyone. What the
//! director asks comes first, once it has finished what it is queueing for or using.

mod explain;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::read;
use super::avoidance::Foresight;
use super::planner::plan;
use crate::bodies::citizen::{Passage, Person, Phase, REPORTS, Status};
use crate::bodies::{Bound, Seen, bind};
use crate::engine::params::params;
use crate::engine::{
    By, Choice, Compass, Error, Kind, Mind, Payload, Point, Result, Role, Seat, Sense, Storage, Stored,
    capabilities,
};
use crate::objects::{PriorKnowledge, Things};

pub const KIND: Kind = Kind::new("citizen", 1);

/// It gives a goal up after so many errands for it have failed.
const MOST_FAILURES: u8 = 3;
/// With this much caution it waits at a red light.
const OBEYS_LIGHTS: f32 = 0.5;

params! {
    struct CitizenParams {
        /// How many ticks ahead it predicts collisions. With 0 it does not avoid people.
        foresight_ticks: f32 = 8.0, 0.0..=50.0;
        /// How far from others it wants to stay, in tiles.
        room: f32 = 0.75, 0.1..=3.0;
        /// For how many ticks it trusts an object's last seen state, before it assumes the usual state.
        trust_ticks: u32 = 1000, 1..=1_000_000;
    }
}

/// The positions of its senses and choices.
struct Wiring {
    role: Role,
    knowledge: Arc<PriorKnowledge>,
    status: Bound<Status>,
    passages: Vec<Bound<Passage>>,
    things: Vec<usize>,
    /// Each with its object.
    states: Vec<(usize, usize)>,
    errands: Vec<Choice>,
    /// To accept, and to report success and failure.
    reports: [Choice; 3],
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct State {
    /// Its own goal, and the director's.
    goal: Option<usize>,
    task: Option<usize>,
    /// The first is under way.
    errands: Vec<usize>,
    failures: u8,
    /// The state of each object as last seen, and for how much longer it trusts that.
    beliefs: Vec<u8>,
    trust: Vec<u32>,
}

/// How it came to the step of one tick.
struct Steering {
    /// The step that its route calls for.
    wanted: Point,
    /// The step that it takes, and the cost of that.
    step: Point,
    cost: f32,
    reason_to_wait: Option<&'static str>,
}

#[derive(Clone)]
struct Citizen {
    params: CitizenParams,
    wiring: Arc<Wiring>,
    state: State,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Citizen::new(role)?))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, state): (CitizenParams, State) = payload.parse()?;
    let fresh = Citizen::new(role)?;
    let objects = &fresh.wiring.knowledge.objects;
    let fits =
        state.errands.iter().chain(&state.goal).chain(&state.task).all(|&it| it < objects.affordances.len());
    Error::unless(
        fits && objects.admits(&state.beliefs) && state.trust.len() == objects.list.len(),
        "the plan does not fit these objects",
    )?;
    Ok(Box::new(Citizen { params, state, ..fresh }))
}

impl Citizen {
    fn new(role: &Role) -> Result<Self> {
        let knowledge = PriorKnowledge::of(role)?;
        let objects = &knowledge.objects;
        Person::require(role)?;
        let [accept, done, failed] = REPORTS.map(|name| role.choice(name));
        let wiring = Wiring {
            role: role.clone(),
            status: Status::bind(role, objects)?,
            passages: Compass::ALL.into_iter().map(|way| Passage::bind(role, way)).collect::<Result<_>>()?,
            things: bind(role, objects.thing_senses())?,
            states: objects
                .stateful()
                .zip(bind(role, objects.state_senses().map(Sense::or_absent))?)
                .collect(),
            errands: objects.affordances.iter().map(|it| role.choice(&it.name)).collect::<Result<_>>()?,
            reports: [accept?, done?, failed?],
            knowledge: Arc::clone(&knowledge),
        };
        let state = State {
            beliefs: vec![0; objects.list.len()],
            trust: vec![0; objects.list.len()],
            ..State::default()
        };
        Ok(Self { params: CitizenParams::default(), wiring: Arc::new(wiring), state })
    }

    fn foresight(&self) -> Foresight {
        Foresight { ticks: self.params.foresight_ticks, room: self.params.room }
    }

    /// Returns what it has, and whether it has seen something that it did not expect.
    fn update_beliefs(&mut self, seat: &Seat) -> (Things, bool) {
        let State { beliefs, trust, .. } = &mut self.state;
        let mut is_surprised = false;
        for &(object, sense) in &self.wiring.states {
            trust[object] = trust[object].saturating_sub(1);
            if let [Some(state)] = read(seat, [sense]) {
                is_surprised |= std::mem::replace(&mut beliefs[object], state as u8) != state as u8;
                trust[object] = self.params.trust_ticks;
            }
            beliefs[object] *= u8::from(trust[object] > 0);
        }
        let bits = (0..)
            .zip(&self.wiring.things)
            .map(|(bit, &sense)| u32::from(read(seat, [sense]) == [Some(1.0)]) << bit);
        (Things(bits.sum()), is_surprised)
    }

    /// Brings its goals and errands up to date, and returns what it has to tell the director.
    fn deliberate(&mut self, seat: &mut Seat) -> Option<Choice> {
        let (things, is_surprised) = self.update_beliefs(seat);
        let wiring = &*self.wiring;
        let state = &mut self.state;
        let Status { phase, request, is_asked, .. } = wiring.status.read(&seat.senses);
        let [accept, done, failed] = wiring.reports;
        let is_over = matches!(phase, Phase::Done | Phase::Failed);
        let finished = state.errands.first().copied().filter(|_| phase == Phase::Done);
        let aim = state.task.or(state.goal);
        let mut report = is_asked.then_some(accept);
        state.task = request.filter(|&it| it < wiring.errands.len());
        state.goal = state.goal.filter(|&goal| Some(goal) != finished);
        if state.task.is_some() && state.task == finished {
            state.task = None;
            report = Some(done);
        }
        let objects = &wiring.knowledge.objects;
        let mut goals = (0..objects.affordances.len())
            .filter(|&it| objects.affordances[it].is_goal && Some(it) != finished);
        state.goal = state.goal.or_else(|| goals.nth(seat.stream.below(goals.clone().count())));
        let wanted = state.task.or(state.goal);
        state.failures = if wanted == aim {
            state.failures.saturating_add((phase == Phase::Failed && !state.errands.is_empty()).into())
        } else {
            0
        };
        let is_committed = matches!(phase, Phase::Queueing | Phase::Using) && !state.errands.is_empty();
        if is_over || is_surprised || !is_committed && state.errands.last().copied() != wanted {
            let here = seat.senses.place.unwrap_or_default().tile();
            let found = wanted
                .filter(|_| state.failures < MOST_FAILURES)
                .and_then(|it| plan(objects, it, here, &state.beliefs, things));
            if found.is_none() {
                state.failures = 0;
                match state.task.take() {
                    Some(_) => report = Some(failed),
                    None => state.goal = None,
                }
            }
            state.errands = found.unwrap_or_default();
        }
        report
    }
}

impl Mind for Citizen {
    capabilities!(Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let report = self.deliberate(seat);
        let wiring = &*self.wiring;
        let role = &self.wiring.role;
        let status = wiring.status.read(&seat.senses);
        let stopper = [
            (status.has_traffic, "a vehicle is coming"),
            (status.is_red && status.caution >= OBEYS_LIGHTS, "the light is red"),
        ]
        .into_iter()
        .find(|it| it.0);
        let wanted = if stopper.is_some() || self.state.errands.is_empty() {
            Point::default()
        } else {
            Point::new(status.way_x, status.way_y)
        };
        let pace = role.controls.first().map_or(1.0, |it| it.high);
        let (step, cost) = self.foresight().choose(
            wanted,
            pace,
            std::array::from_fn(|way| wiring.passages[way].read(&seat.senses).is_free),
            &seat.senses.sightings,
            &mut seat.stream,
        );
        seat.action.steer(role, &[step.x, step.y]);
        seat.action.also.extend(
            self.state.errands.first().map(|&errand| wiring.errands[errand]).into_iter().chain(report),
        );
        if seat.why.is_some() {
            let reason_to_wait = stopper.map(|(_, reason)| reason);
            self.explain(seat, Steering { wanted, step, cost, reason_to_wait }, report);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.by != By::Mind {
            self.interrupt(0);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.errands.clear();
    }
}

impl Storage for Citizen {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.state))
    }
}
