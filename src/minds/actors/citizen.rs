//! A citizen: it picks a goal, breaks it into errands, and walks them without bumping into anyone. What the
//! director asks comes first, once it has finished what it is queueing for or using.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::super::read;
use super::avoidance::Foresight;
use super::planner::plan;
use crate::bodies::citizen::{Passage, Person, Phase, REPORTS, Status};
use crate::bodies::{Bound, Seen, bind};
use crate::engine::params::params;
use crate::engine::{
    Basis, By, Choice, Compass, Depth, Error, Kind, Mind, Payload, Point, Prose, Result, Role, RuleId,
    RuleRow, Seat, Section, Sense, Shape, Standing, Storage, Stored, Why, capabilities, figure,
};
use crate::objects::{PriorKnowledge, Things};

pub const KIND: Kind = Kind::new("citizen", 1);

/// It gives a goal up after so many errands for it have failed.
const MOST_FAILURES: u8 = 3;
/// With this much caution it waits at a red light.
const OBEYS_LIGHTS: f32 = 0.5;

params! {
    struct CitizenParams {
        /// How many ticks ahead it foresees collisions. With 0 it walks straight through people.
        foresight_ticks: f32 = 8.0, 0.0..=50.0;
        /// How far from others it wants to stay, in tiles.
        room: f32 = 0.75, 0.1..=3.0;
        /// For how many ticks it trusts what it has seen of an object, before it assumes the usual again.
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

    fn explain_plan(&self, why: &mut Why, depth: Depth, report: Option<Choice>) -> String {
        let wiring = &*self.wiring;
        let state = &self.state;
        let objects = &self.wiring.knowledge.objects;
        let words: Vec<String> = state.errands.iter().map(|&errand| objects.in_words(errand)).collect();
        let whose = if state.task.is_some() && state.task == state.errands.last().copied() {
            ", as the director asked"
        } else {
            ""
        };
        let purpose = match &words[..] {
            [] => "It has no errand".to_owned(),
            [goal] => format!("It means to {goal}{whose}"),
            [first, .., goal] => format!("It means to {first}, in order to {goal}{whose}"),
        };
        let told = [
            "It accepts a request.",
            "It reports success.",
            "It reports that it knows no way to do as asked.",
        ];
        let told = wiring
            .reports
            .iter()
            .zip(told)
            .find(|(choice, _)| Some(**choice) == report)
            .map_or("", |it| it.1);
        why.stage(
            "errands",
            format!("{purpose}. The quickest way that it knows of is: {}.", words.join(", then ")),
        );
        if depth == Depth::Mind {
            let row = |(index, &errand): (usize, &usize)| {
                let list = |label: &str, facts: &[_]| {
                    let facts: Vec<String> = facts.iter().map(|&fact| objects.fact_in_words(fact)).collect();
                    if facts.is_empty() { String::new() } else { format!("; {label} {}", facts.join(", ")) }
                };
                let affordance = &objects.affordances[errand];
                let text = format!(
                    "{}{}{}",
                    words[index],
                    list("needs", &affordance.needs),
                    list("leaves", &affordance.gives)
                );
                RuleRow {
                    standing: if index == 0 { Standing::Acting } else { Standing::Idle },
                    ..RuleRow::sentence(RuleId::Rule(index as u64), text)
                }
            };
            let aims = [("The director asks it to", state.task), ("Its own goal is to", state.goal)];
            let aims =
                aims.into_iter().filter_map(|(who, aim)| Some(format!("{who} {}.", objects.in_words(aim?))));
            let odd = objects.stateful().filter(|&it| state.beliefs[it] != 0);
            let odd = odd.map(|it| {
                format!("It has seen the {} {}.", objects.list[it].name, objects.state(it, state.beliefs[it]))
            });
            let prose = Prose {
                rows: state.errands.iter().enumerate().map(row).collect(),
                notes: aims.chain(odd).collect(),
                slider: None,
            };
            why.panes.push(Section { title: "Plan", shape: Shape::Prose(prose) });
        }
        format!("{purpose}. {told}").trim_end().to_owned()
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
        let foresight = Foresight { ticks: self.params.foresight_ticks, room: self.params.room };
        let pace = role.controls.first().map_or(1.0, |it| it.high);
        let (step, cost) = foresight.choose(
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
        let Some(why) = &mut seat.why else { return };
        let soonest =
            foresight.encounters(wanted, &seat.senses.sightings).min_by(|a, b| a.ticks.total_cmp(&b.ticks));
        let way = if step == Point::default() { "stop" } else { Compass::of(step).in_words() };
        let gait = match (soonest.filter(|_| step != wanted), stopper) {
            (Some(it), _) => format!(
                "Gives way ({way}): it would come within {} of someone in {:.0} ticks.",
                figure(it.gap.into()),
                it.ticks
            ),
            (None, Some((_, reason))) => format!("Waits at the kerb: {reason}."),
            (None, None) if step == Point::default() => "Stands.".to_owned(),
            (None, None) => format!("Walks {way}."),
        };
        why.summary = format!("{gait} {}", self.explain_plan(why, seat.depth, report));
        why.chain.extend(
            self.state.errands.first().map(|&errand| role.action(wiring.errands[errand]).in_words.clone()),
        );
        why.chain.extend(stopper.map(|(_, reason)| reason.to_owned()));
        why.link(way);
        let costs = [foresight.danger(wanted, &seat.senses.sightings), cost].map(|it| figure(it.into()));
        why.stage(
            "steering",
            format!(
                "{gait} The step that its route calls for costs {}, and the one taken {}.",
                costs[0], costs[1]
            ),
        );
        why.score_by_nearness(role, &seat.action.controls);
        why.scores.retain(|(_, score)| *score > 0.0);
        why.basis = Basis::Plan;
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
