//! The pupil of a player's avatar (Abdul Karim 2009, section 3.6). It learns where its player goes, in what order, for how
//! long and with whom, and now and then tries a new place. An imitating pupil inside it learns how to walk there.

mod balance;
mod choosing;
mod explain;
mod learning;
mod stored;
mod taste;

use std::collections::BTreeMap;
use std::sync::Arc;

use balance::Debts;
use serde::{Deserialize, Serialize};
pub use stored::{KIND, restore};
use taste::{Context, Evidence, Goal, LONGEST_CONTEXT, Taste};

use super::imitation;
use crate::bodies::player::{DESTINATION, Fellow, GO, JOIN, OUTING_CHANNEL, Outing, Stage};
use crate::bodies::{Bound, Seen};
use crate::engine::params::params;
use crate::engine::{
    Choice, Error, Metric, Metrics, Mind, Param, Params, Probes, Query, Result, Role, Rules, Seat, Senses,
    Storage, Stored, capabilities,
};
use crate::questions::{IsCurious, Surprise};

params! {
    struct HabitParams {
        /// The share of its outings that go to a place where its player has never been.
        curiosity: f32 = 0.05, 0.0..=1.0;
        /// How many of the last destinations the next one depends on.
        context: u32 = 2, 0..=LONGEST_CONTEXT as u32;
        /// Multiplies a destination's chance, once for each visit that it lacks of its share. 1 is off.
        balance: f32 = 1.5, 1.0..=10.0;
        /// The most outings of its player that it stores. The oldest are dropped first.
        outings: u32 = 200, 0..=10_000;
        /// How many ticks it stays at a destination, until it has seen how long its player stays.
        stay: u32 = 25, 0..=100_000;
    }
}

const OUTINGS: Metric =
    Metric::new("outings", "destinations that its player has chosen").counting().unplotted();

/// Why it is bound where it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Motive {
    /// The player chose.
    Shown,
    Habit {
        evidence: Evidence,
    },
    Curiosity,
    /// The player has chosen nothing that it could go to.
    Untaught,
    /// It was on its way already when the mind came to it.
    Found,
}

/// The outing under way.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Current {
    goal: Goal,
    after: Context,
    motive: Motive,
    /// The ticks since it arrived.
    stayed: u32,
    /// The ticks that it means to stay, once it has arrived.
    stays_for: Option<u32>,
    /// Whether it has stayed past the time that it drew, since it knows nowhere else to go.
    lingers: bool,
    /// Whether the player has driven on every tick since it arrived.
    is_watched: bool,
}

/// What the mind knows of its body.
struct Body {
    outing: Bound<Outing>,
    places: Vec<String>,
    /// The choice that sets out for each place.
    go: Vec<Choice>,
    join: Choice,
    walk: Choice,
    stop: Choice,
    /// The same body without its outings, for the pupil of walking.
    on_foot: Role,
}

#[derive(Clone)]
struct Habits {
    params: HabitParams,
    body: Arc<Body>,
    walker: Box<dyn Mind>,
    metrics: Arc<[Metric]>,
    taste: Arc<Taste>,
    debts: Debts,
    current: Option<Current>,
    /// How often curiosity has led it to each place.
    tried: BTreeMap<usize, u32>,
    /// The outing that the last decision would begin. Like the next two fields, it is no part of the state.
    proposed: Option<Current>,
    /// The chance that each choice had, if habit drew that outing. The players share one choice.
    draw: Vec<(Choice, f64)>,
    /// Whether the pupil of walking had a part in the last decision.
    has_walked: bool,
}

impl Body {
    fn of(role: &Role) -> Result<Self> {
        let places = role.senses[role.sense(DESTINATION)?].symbols();
        let places: Vec<&str> = places.iter().map(|symbol| symbol.name.as_str()).collect();
        Error::unless(!places.is_empty(), "it needs a body that has places to go to")?;
        Fellow::require(role)?;
        let mut on_foot = role.clone();
        on_foot.senses.truncate(role.senses.len().saturating_sub(Outing::senses(&places).len()));
        on_foot.actions.truncate(role.actions.iter().take_while(|it| it.channel != OUTING_CHANNEL).count());
        Ok(Self {
            outing: Outing::bind(role, &places)?,
            go: places.iter().map(|place| role.choice(&format!("{GO}{place}"))).collect::<Result<_>>()?,
            join: role.choice(JOIN)?,
            walk: on_foot.choice("walk")?,
            stop: on_foot.choice("stop")?,
            places: places.into_iter().map(String::from).collect(),
            on_foot,
        })
    }

    fn choice_for(&self, goal: Goal) -> Choice {
        match goal {
            Goal::Place(place) => self.go[place],
            Goal::Fellow(_) => self.join,
        }
    }

    /// The goal that the body is bound for, or has reached.
    fn sensed_goal(&self, senses: &Senses) -> Option<Goal> {
        let is_sought = |sighting: &&_| Fellow::of(sighting).is_some_and(|fellow| fellow.is_sought);
        let fellow = || senses.sightings.iter().find(is_sought).map(|sighting| Goal::Fellow(sighting.id.0));
        self.outing
            .read(senses)
            .place
            .filter(|&place| place < self.places.len())
            .map(Goal::Place)
            .or_else(fellow)
    }
}

impl Current {
    fn new(goal: Goal, after: Context, motive: Motive) -> Self {
        Self { goal, after, motive, stayed: 0, stays_for: None, lingers: false, is_watched: true }
    }
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    let body = Body::of(role)?;
    let walker = imitation::build(&body.on_foot)?;
    Ok(Box::new(Habits::new(body, walker)))
}

impl Habits {
    fn new(body: Body, walker: Box<dyn Mind>) -> Self {
        Self {
            params: HabitParams::default(),
            body: Arc::new(body),
            metrics: walker.metrics().iter().copied().chain([OUTINGS]).collect(),
            walker,
            taste: Arc::default(),
            debts: Debts::default(),
            current: None,
            tried: BTreeMap::new(),
            proposed: None,
            draw: Vec::new(),
            has_walked: false,
        }
    }

    /// The chance of each option by habit. They are all 0 if the player never chose any of them.
    fn chances(&self, options: &[Goal], after: Context) -> Vec<f32> {
        let mut chances = self.taste.chances(options, after, self.params.context as usize);
        self.debts.weigh(options, &mut chances, self.params.balance);
        chances
    }

    /// The goals that the next one follows. One that was given up, or was only a try, does not count.
    fn context(&self, stage: Stage) -> Context {
        match self.current {
            Some(current) if stage == Stage::There && current.motive != Motive::Curiosity => {
                [Some(current.goal), current.after[0]]
            }
            current => current.map(|current| current.after).unwrap_or_default(),
        }
    }
}

impl Mind for Habits {
    capabilities!(Metrics, Probes, Params, Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.choose(seat);
        if seat.why.is_some() {
            self.explain(seat);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        self.learn_to_walk(seat);
        self.follow_the_outing(seat);
    }

    fn interrupt(&mut self, member: usize) {
        self.walker.interrupt(member);
        self.current = None;
    }

    fn review(&mut self) {
        self.walker.review();
    }

    fn prefers(&self, member: usize, senses: &Senses) -> Option<Choice> {
        self.walker.prefers(member, senses)
    }

    /// Clones share the outings.
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.walker.bytes()
    }

    fn as_rules(&self) -> Option<&dyn Rules> {
        self.walker.as_rules()
    }

    fn as_rules_mut(&mut self) -> Option<&mut dyn Rules> {
        self.walker.as_rules_mut()
    }

    fn respond(&self, query: &mut Query<'_>) {
        self.walker.respond(query);
        query.answer(|Surprise| self.walker.ask(&Surprise).filter(|_| self.has_walked));
        query.answer(|IsCurious| Some(self.current?.motive == Motive::Curiosity));
    }
}

impl Metrics for Habits {
    fn metrics(&self) -> &[Metric] {
        &self.metrics
    }

    fn metric(&self, name: &str) -> Option<f64> {
        if name == OUTINGS.name { Some(self.taste.0.len() as f64) } else { self.walker.metric(name) }
    }
}

impl Probes for Habits {
    fn probes(&self) -> Vec<String> {
        self.walker.probes().into_iter().chain(["leaves", "curious"].map(String::from)).collect()
    }

    fn probe(&self, member: usize, name: &str) -> Option<f64> {
        match name {
            "leaves" => Some(self.proposed.is_some().into()),
            "curious" => Some(self.current.is_some_and(|it| it.motive == Motive::Curiosity).into()),
            _ => self.walker.probe(member, name).filter(|_| self.has_walked),
        }
    }
}

impl Params for Habits {
    fn list(&self) -> Vec<Param> {
        self.params.list().into_iter().chain(self.walker.params()).collect()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let is_among = |params: Vec<Param>| params.iter().any(|param| param.name == name);
        if is_among(self.params.list()) {
            self.params.set(name, value)
        } else if is_among(self.walker.params()) {
            self.walker.set(name, value)
        } else {
            Err(Error::unknown("parameter", name, self.list().into_iter().map(|param| param.name)))
        }
    }
}

impl Storage for Habits {
    fn store(&self) -> Result<Stored> {
        stored::store(self)
    }
}
