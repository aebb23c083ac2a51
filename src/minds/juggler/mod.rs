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

use crate::bodies::juggler::{BallSeen, HandMove, HandSenses, Moves, Partner, SIDES};
use crate::bodies::{Bound, Seen, require_controls};
use crate::engine::params::{SWITCH, params, words};
use crate::engine::{
    Error, Kind, Metric, Metrics, Mind, Mode, Payload, Point, Result, Role, Seat, Storage, Stored, Stream,
    capabilities,
};

pub const KIND: Kind = Kind::new("juggler", 1);

words! {
    enum Predictor {
        Networks = "networks",
        Equations = "equations",
    }
}

params! {
    struct JugglerParams {
        /// The method by which it predicts a ball's flight.
        predictor: Predictor = Predictor::Networks, Predictor::ALL;
        /// The gravity that the equations assume. They assume no wind.
        gravity: f32 = 9.81, 3.0..=30.0;
        /// Whether it learns from its own juggling, as well as from a coach.
        online: bool = true, SWITCH;
        /// How many examples each network trains on per tick. While coached, it uses eight times as many.
        effort: u32 = 40, 0..=10_000;
        /// The learning rate of the networks. It is doubled while coached.
        learning_rate: f32 = 0.001, 0.0..=0.1;
        /// The largest relative error that is added at random to each number in network T1's examples.
        distortion: f32 = 0.0, 0.0..=5.0;
    }
}

const METRICS: [Metric; 1] = [Metric::new("guess_error", "how far off T1 has lately been, in metres")];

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
    hands: [Bound<HandSenses>; 2],
    partner: Bound<Partner>,
    state: State,
    /// The examples that the last decision's senses gave. They are no part of the state.
    seen: Vec<(Task, Triple, Triple)>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    let mut stream = Stream::new(0, 0);
    let learners = [(); 3].map(|()| Learner::new(&mut stream));
    with(role, JugglerParams::default(), State { learners, tracks: Vec::new(), held: [0; 2] })
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let (params, state): (JugglerParams, State) = payload.parse()?;
    Error::unless(state.learners.iter().all(Learner::is_sound), "a network is out of shape")?;
    with(role, params, state)
}

fn with(role: &Role, params: JugglerParams, state: State) -> Result<Box<dyn Mind>> {
    let [left, right] = SIDES.map(|side| HandSenses::bind(role, side));
    let hands = [left?, right?];
    BallSeen::require(role)?;
    require_controls(role, &Moves::CONTROLS)?;
    Ok(Box::new(Juggler {
        params,
        role: Arc::new(role.clone()),
        hands,
        partner: Partner::bind(role)?,
        state,
        seen: Vec::new(),
    }))
}

impl Mind for Juggler {
    capabilities!(Metrics, Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.watch(seat);
        let hands = self.hands.each_ref().map(|hand| {
            let HandSenses { x, y, holds } = hand.read(&seat.senses);
            Hand { at: Point::new(x, y), holds, ..Hand::default() }
        });
        let hands @ [left, right] = self.plan_hands(hands, self.partner.read(&seat.senses).distance);
        let moves = Moves {
            hands: hands.map(|hand| HandMove { velocity: hand.goes, throws: hand.throws.is_some() }),
            aim: left.throws.or(right.throws).unwrap_or_default(),
        };
        seat.action.steer(&self.role, &moves.values());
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

    fn bytes(&self) -> usize {
        size_of::<Self>() + 60_000 + size_of_val(&*self.state.tracks)
    }
}

impl Metrics for Juggler {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        Some(&self.state.learners[0])
            .filter(|it| name == METRICS[0].name && it.examples() > 0)
            .map(|it| it.error.into())
    }
}

impl Storage for Juggler {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.state))
    }
}
