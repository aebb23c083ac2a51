//! One juggler, or two who pass (JABU: Buche 2012, chapter 3), under a gravity and a wind that they are not
//! told. Lengths are in metres: x to the first juggler's right, y away from it, and z up from the hands.
//!
//! First a coach shows some throws. Then balls are thrown in, and again whenever one is dropped.

mod drawing;
mod flight;
mod looks;
mod senses;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use flight::{Ball, Flight, TICK};
use serde::{Deserialize, Serialize};

use crate::bodies::juggler::{Moves, REACH};
use crate::engine::params::{SWITCH, params};
use crate::engine::{
    AgentId, Body, Drawing, Editing, Error, Kind, Look, Metric, Metrics, Param, Params, Payload, Point,
    Query, Result, Role, Scene, Seat, Senses, Storage, Stored, Stream, Total, Window, World, WorldSpec,
    capabilities,
};
use crate::questions::{Annotations, Counter, Counters, Gravity};

pub const KIND: Kind = Kind::new("juggling", 1);

/// Between two jugglers.
const APART: f32 = 2.0;
/// A ball is caught if it comes down this near a free hand.
const GRASP: f32 = 0.08;
/// The fewest ticks for which a ball stays in a hand.
const DWELL: u32 = 3;
const MOST_BALLS: u32 = 200;

params! {
    struct JugglingParams {
        /// The number of jugglers. Two pass the balls to each other.
        jugglers: u32 = 1, 1..=2;
        /// The balls that are kept in play.
        balls: u32 = 3, 0..=MOST_BALLS;
        /// Whether the balls are replaced by clubs, which fly unevenly.
        clubs: bool = false, SWITCH;
        /// The acceleration of gravity, in metres per second squared.
        gravity: f32 = 9.81, 3.0..=30.0;
        /// The wind from left to right, as an acceleration.
        wind: f32 = 0.0, -20.0..=20.0;
        /// The wind away from the first juggler, as an acceleration.
        tailwind: f32 = 0.0, -20.0..=20.0;
        /// The top speed of a hand, in metres per second.
        hand_speed: f32 = 2.0, 0.0..=10.0;
        /// How many throws a coach demonstrates before the juggling starts.
        shown: u32 = 500, 0..=100_000;
    }
}

const METRICS: [Metric; 3] = [
    Metric::new("drop_rate", "share of the last 200 flights that ended on the floor"),
    Metric::new("catches", "balls caught").counting().unplotted(),
    Metric::new("dropped", "balls dropped").counting().unplotted(),
];

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Hand {
    /// In its juggler's own terms.
    at: Point,
    /// The ticks for which it has held a ball.
    holding: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Act {
    /// Each juggler's left and right.
    hands: Vec<[Hand; 2]>,
    flying: Vec<Ball>,
    flights: u32,
    shown: u32,
    /// The ticks until another ball may be thrown in.
    pause: u32,
    catches: u32,
    dropped: u32,
}

#[derive(Clone)]
struct Juggling {
    params: JugglingParams,
    roles: Arc<[Role; 1]>,
    act: Act,
    drops: Window<200>,
}

/// Turns a vector from the world's terms into a juggler's, or back. The second faces the first.
fn facing(juggler: usize, vector: Point) -> Point {
    if juggler == 0 { vector } else { vector * -1.0 }
}

/// The same for a place.
fn seen_by(juggler: usize, at: Point) -> Point {
    if juggler == 0 { at } else { Point::new(0.0, APART) - at }
}

pub fn build(spec: WorldSpec<'_>, _stream: &mut Stream) -> Result<Box<dyn World>> {
    let params = spec.setup::<()>().and(spec.params::<JugglingParams>())?;
    let hands = [-0.3, 0.3].map(|x| Hand { at: Point::new(x, 0.0), holding: None });
    let act = Act { hands: vec![hands; params.jugglers as usize], ..Act::default() };
    Ok(Box::new(Juggling { params, roles: Arc::new([senses::role()]), act, drops: Window::default() }))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let (params, act, drops): (JugglingParams, Act, Vec<u32>) = payload.parse()?;
    let fits = act.hands.len() == params.jugglers as usize
        && act.hands.iter().flatten().all(|hand| hand.at.length() < 2.0)
        && act.flying.iter().all(Ball::is_sound);
    Error::unless(fits, "a hand or a ball is out of range")?;
    Ok(Box::new(Juggling { params, roles: Arc::new([senses::role()]), act, drops: drops.into() }))
}

impl Juggling {
    fn move_hands(&mut self, juggler: usize, moves: Moves) {
        for (side, hand) in self.act.hands[juggler].iter_mut().enumerate() {
            let wanted = moves.hands[side].velocity;
            let at = hand.at + wanted.unit() * (wanted.length().min(self.params.hand_speed) * TICK);
            hand.at = Point::new(at.x.clamp(-REACH.x, REACH.x), at.y.clamp(-REACH.y, REACH.y));
            hand.holding = hand.holding.map(|ticks| ticks.saturating_add(1));
        }
    }

    /// Returns what each juggler has earned: 1 for a catch, and -1 for any drop.
    fn fly(&mut self, stream: &mut Stream) -> [f32; 2] {
        let mut rewards = [0.0; 2];
        let pull = self.pull();
        let Act { hands, flying, catches, dropped, .. } = &mut self.act;
        let drops = &mut self.drops;
        flying.retain_mut(|ball| {
            let landing =
                ball.advance(pull, self.params.clubs, stream).filter(|_| ball.flight != Flight::Shown);
            let mut all = hands
                .iter_mut()
                .enumerate()
                .flat_map(|(juggler, it)| it.iter_mut().map(move |hand| (juggler, hand)));
            let catcher = landing.and_then(|at| {
                all.find(|(juggler, hand)| {
                    hand.holding.is_none() && (seen_by(*juggler, at) - hand.at).length() <= GRASP
                })
            });
            if let Some((juggler, hand)) = catcher {
                hand.holding = Some(0);
                rewards[juggler] += 1.0;
                *catches = catches.saturating_add(1);
                drops.push(0);
                return false;
            }
            if ball.is_down() && ball.flight != Flight::Shown {
                rewards = rewards.map(|reward| reward - 1.0);
                *dropped = dropped.saturating_add(1);
                drops.push(1);
            }
            !ball.is_down()
        });
        rewards
    }
}

impl Juggling {
    fn counters(&self) -> Vec<Counter> {
        vec![Gravity::Notable.counter(self.act.dropped, "A ball is dropped.")]
    }
}

impl World for Juggling {
    capabilities!(Drawing, Metrics, Editing, Params, Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        ["juggler", "partner"]
            .into_iter()
            .take(self.act.hands.len())
            .map(|name| Body { name: name.into(), role: 0 })
            .collect()
    }

    fn sense(&self, agent: AgentId, senses: &mut Senses) {
        self.perceive(agent.0, senses);
    }

    fn position(&self, agent: AgentId) -> Point {
        self.head(agent.0)
    }

    fn step(&mut self, seats: &mut [Seat], stream: &mut Stream) -> Result<()> {
        let moves = |seat: &Seat| Moves::from_values(self.roles[0].controls_of(&seat.action));
        let wanted: Vec<Moves> = seats.iter().map(moves).collect();
        wanted.iter().enumerate().for_each(|(juggler, &moves)| self.move_hands(juggler, moves));
        seats.iter_mut().zip(self.fly(stream)).for_each(|(seat, reward)| seat.outcome.reward = reward);
        for (juggler, moves) in wanted.into_iter().enumerate() {
            for side in (0..2).filter(|&side| moves.hands[side].throws) {
                self.throw(juggler, side, moves.aim, stream);
            }
        }
        self.supply(stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        25
    }

    fn notes(&self) -> Vec<String> {
        vec!["The act is shown from behind the first juggler and from above, with its forecasts over the real flights.".into()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 900 + size_of_val(&*self.act.flying)
    }

    fn respond(&self, query: &mut Query<'_>) {
        query.answer(|Counters| Some(self.counters()));
        query.answer(|Annotations { agent, extensions }| {
            Some(self.draw_forecasts(agent.0, extensions.get()?))
        });
    }
}

impl Drawing for Juggling {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, _focus: AgentId) -> Scene {
        self.draw()
    }
}

impl Metrics for Juggling {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        let values = [self.drops.mean(), Some(self.act.catches.into()), Some(self.act.dropped.into())];
        METRICS.iter().zip(values).find(|(metric, _)| metric.name == name)?.1
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == "drop_rate").then(|| self.drops.total())
    }
}

impl Editing for Juggling {
    fn poking(&self) -> Option<&str> {
        Some("one more ball")
    }

    fn poke(&mut self) {
        self.params.balls = (self.params.balls + 1).min(MOST_BALLS);
        self.act.pause = 0;
    }
}

impl Params for Juggling {
    fn list(&self) -> Vec<Param> {
        self.params.list()
    }

    fn set(&mut self, name: &str, value: &str) -> Result<()> {
        Error::unless(
            name != "jugglers",
            "`jugglers` is fixed once the world is built; use --set on a world file",
        )?;
        self.params.set(name, value)
    }
}

impl Storage for Juggling {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, &self.act, self.drops.counts()))
    }
}
