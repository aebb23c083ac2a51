//! JABU (Buche 2012, chapter 3): a juggler who foresees where balls will land, with three small networks
//! learned from watching throws. Unlike the chapter's, it can go on learning as it juggles.

mod explain;
mod forecast;
mod hands;
mod network;
mod watching;

use std::sync::Arc;

use forecast::{Learner, Task};
use hands::Hand;
use network::Triple;
use serde::{Deserialize, Serialize};
use watching::Track;

use super::{read, senses};
use crate::engine::params::{SWITCH, Values, params, words};
use crate::engine::{
    Error, Excerpt, Metric, Mind, Mode, Param, Params, Plot, Point, Result, Role, Seat, SenseKind, Stored,
    Stream,
};

pub const KIND: &str = "juggler";
pub const VERSION: u32 = 1;

words! {
    enum Predictor {
        Networks = "networks",
        Equations = "equations",
    }
}

params! {
    struct JugglerParams {
        /// What it forecasts by.
        predictor: Predictor = Predictor::Networks, Predictor::ALL;
        /// The gravity that the equations assume. They assume no wind.
        gravity: f32 = 9.81, 3.0..=30.0;
        /// Whether it learns from its own juggling, as well as from a coach.
        online: bool = true, SWITCH;
        /// The examples that each network goes through on a tick. While coached, it does eight times as many.
        effort: u32 = 40, 0..=10_000;
        /// The step of learning, which is doubled while coached.
        learning_rate: f32 = 0.001, 0.0..=0.1;
        /// The most by which each number in T1's examples is distorted, as a share of it.
        distortion: f32 = 0.0, 0.0..=5.0;
    }
}

const METRICS: [Metric; 1] =
    [Metric { name: "guess_error", about: "how far off T1 has lately been, in metres", plot: Plot::Alone }];

#[derive(Clone, Debug, Serialize, Deserialize)]
struct State {
    /// By [`Task`].
    learners: [Learner; 3],
    tracks: Vec<Track>,
    /// The ticks for which each hand has held its ball.
    held: [u32; 2],
}

#[derive(Clone)]
struct Juggler {
    params: JugglerParams,
    role: Arc<Role>,
    senses: [usize; 7],
    reach: Point,
    state: State,
    /// The examples that the last decision's senses gave. They are no part of the state.
    seen: Vec<(Task, Triple, Triple)>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    let mut stream = Stream::new(0, 0);
    let learners = [(); 3].map(|()| Learner::new(&mut stream));
    with(role, JugglerParams::default(), State { learners, tracks: Vec::new(), held: [0; 2] })
}

pub fn restore(role: &Role, payload: Excerpt<'_>) -> Result<Box<dyn Mind>> {
    let (params, state): (Values, State) = payload.parse()?;
    Error::unless(state.learners.iter().all(Learner::is_sound), "a network is out of shape")?;
    with(role, JugglerParams::from_values(&params)?, state)
}

fn with(role: &Role, params: JugglerParams, state: State) -> Result<Box<dyn Mind>> {
    let senses =
        senses(role, ["left.x", "left.y", "left.holds", "right.x", "right.y", "right.holds", "partner"])?;
    let [x, y] = [0, 1].map(|axis| {
        if let SenseKind::Number { high, .. } = role.senses[senses[axis]].kind { high } else { 0.0 }
    });
    Ok(Box::new(Juggler {
        params,
        role: Arc::new(role.clone()),
        senses,
        reach: Point::new(x, y),
        state,
        seen: Vec::new(),
    }))
}

impl Mind for Juggler {
    fn decide(&mut self, seat: &mut Seat) {
        self.watch(seat);
        let sensed = read(seat, self.senses);
        let hands = [0, 3].map(|first| {
            let [x, y, holds] = [0, 1, 2].map(|it| sensed[first + it].unwrap_or(0.0));
            Hand { at: Point::new(x, y), holds: holds > 0.0, ..Hand::default() }
        });
        let hands @ [left, right] = self.plan_hands(hands, sensed[6]);
        let (aim, throws) = (
            left.throws.or(right.throws).unwrap_or_default(),
            hands.map(|it| f32::from(it.throws.is_some())),
        );
        seat.action.steer(
            &self.role,
            &[left.goes.x, left.goes.y, throws[0], right.goes.x, right.goes.y, throws[1], aim.x, aim.y],
        );
        if let Some(why) = &mut seat.why {
            self.explain(why, seat.depth, &hands, &seat.action.controls);
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        let has_cause = self.params.online || self.state.tracks.iter().any(|track| track.is_shown);
        if seat.mode != Mode::Frozen && self.params.predictor == Predictor::Networks && has_cause {
            self.study(&mut seat.stream);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.state.tracks.clear();
    }

    fn metrics(&self) -> &'static [Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        Some(&self.state.learners[0])
            .filter(|it| name == METRICS[0].name && it.examples() > 0)
            .map(|it| it.error.into())
    }

    fn params(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        self.params.set(name, value)
    }

    fn store(&self) -> Result<Stored> {
        Stored::new(KIND, VERSION, &(self.params.values(), &self.state))
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 60_000 + size_of_val(&*self.state.tracks)
    }
}
