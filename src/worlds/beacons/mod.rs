//! The two-attractor case (Buche 2012, figure 2.13): a body on a line, which can step forward or back, and
//! one beacon or two. An episode is over when it reaches one.

mod looks;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::engine::params::params;
use crate::engine::{
    ActionSpec, AgentId, Body, Compass, Drawing, Error, Kind, Look, Metric, Metrics, Outcome, Payload, Point,
    Reading, Result, Role, Scene, Seat, Sense, Senses, Sprite, Storage, Stored, Stream, Tile, Total, Window,
    World, WorldSpec, capabilities,
};

pub const KIND: Kind = Kind::new("beacons", 1);

/// From the start to either end.
const REACH: i32 = 8;
const STEP_LIMIT: u32 = 1000;

params! {
    struct BeaconParams {
        /// The share of episodes that have a beacon at each end.
        both: f32 = 0.05, 0.0..=1.0;
    }
}

const METRICS: [Metric; 1] = [Metric::new("steps_to_goal", "mean steps of the last 100 episodes")];

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Episode {
    at: i32,
    /// For each beacon that is lit, whether it is at the end ahead.
    lit: [Option<bool>; 2],
    steps: u32,
}

#[derive(Clone)]
struct Beacons {
    params: BeaconParams,
    roles: Arc<[Role; 1]>,
    episode: Episode,
    steps: Window<100>,
}

impl Episode {
    fn new(params: &BeaconParams, stream: &mut Stream) -> Self {
        let is_ahead = stream.chance(0.5);
        let has_both = stream.chance(params.both);
        let mut lit = [Some(is_ahead), has_both.then_some(!is_ahead)];
        lit.rotate_left(stream.below(2));
        Self { at: REACH, lit, steps: 0 }
    }

    fn ends(&self) -> impl Iterator<Item = i32> {
        self.lit.into_iter().flatten().map(|is_ahead| if is_ahead { 2 * REACH } else { 0 })
    }
}

fn with(params: BeaconParams, episode: Episode, steps: Vec<u32>) -> Box<dyn World> {
    let senses = ["a", "b"].map(|name| Sense { optional: true, ..Sense::among(name, ["behind", "ahead"]) });
    let actions = [("forward", Compass::East), ("back", Compass::West)];
    let role = Role::new(
        "seeker",
        senses.into(),
        actions.map(|(name, arrow)| ActionSpec::on_arrow(name, arrow)).into(),
    );
    Box::new(Beacons { params, roles: Arc::new([role]), episode, steps: steps.into() })
}

pub fn build(spec: WorldSpec<'_>, stream: &mut Stream) -> Result<Box<dyn World>> {
    let params = spec.setup::<()>().and(spec.params::<BeaconParams>())?;
    let episode = Episode::new(&params, stream);
    Ok(with(params, episode, Vec::new()))
}

pub fn restore(payload: Payload<'_>) -> Result<Box<dyn World>> {
    let (params, episode, steps): (BeaconParams, Episode, Vec<u32>) = payload.parse()?;
    Error::unless(
        (0..=2 * REACH).contains(&episode.at) && episode.steps < STEP_LIMIT,
        "the episode is out of range",
    )?;
    Ok(with(params, episode, steps))
}

impl World for Beacons {
    capabilities!(Drawing, Metrics, Params(params), Storage);

    fn roles(&self) -> &[Role] {
        self.roles.as_ref()
    }

    fn bodies(&self) -> Vec<Body> {
        vec![Body { name: "seeker".into(), role: 0 }]
    }

    fn sense(&self, _agent: AgentId, senses: &mut Senses) {
        senses
            .readings
            .extend(self.episode.lit.map(|lit| lit.map_or(Reading::Absent, |it| Reading::Symbol(it.into()))));
    }

    fn position(&self, _agent: AgentId) -> Point {
        Tile::new(self.episode.at, 0).into()
    }

    fn step(&mut self, seats: &mut [Seat], _stream: &mut Stream) -> Result<()> {
        let (Some(seat), episode) = (seats.first_mut(), &mut self.episode) else { return Ok(()) };
        episode.at = (episode.at + if seat.action.choice.index() == 0 { 1 } else { -1 }).clamp(0, 2 * REACH);
        episode.steps += 1;
        let has_arrived = episode.ends().any(|end| end == episode.at);
        if has_arrived || episode.steps == STEP_LIMIT {
            seat.outcome = if has_arrived { Outcome::ending(1000.0) } else { Outcome::CUT_SHORT };
            self.steps.push(episode.steps);
        }
        Ok(())
    }

    fn restart(&mut self, _ended: &[AgentId], stream: &mut Stream) -> Result<()> {
        self.episode = Episode::new(&self.params, stream);
        Ok(())
    }

    fn pace(&self) -> u32 {
        5
    }

    fn notes(&self) -> Vec<String> {
        vec!["It faces right, and senses only whether each beacon is ahead or behind.".into()]
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + 400
    }
}

impl Drawing for Beacons {
    fn looks(&self) -> Vec<Look> {
        looks::all()
    }

    fn scene(&self, focus: AgentId) -> Scene {
        let mut scene = Scene::new(2 * REACH + 1, 1);
        scene
            .sprites
            .push(Sprite { badge: Some('→'), ..Sprite::of(focus, self.position(focus), looks::SEEKER) });
        scene.caption = Some("The seeker faces right, and steps forward or back to reach a beacon.".into());
        scene
    }

    fn tile(&self, tile: Tile) -> Look {
        if self.episode.ends().any(|end| end == tile.x) { looks::BEACON } else { looks::FLOOR }
    }
}

impl Metrics for Beacons {
    fn metrics(&self) -> &[Metric] {
        &METRICS
    }

    fn metric(&self, name: &str) -> Option<f64> {
        self.steps.mean().filter(|_| name == METRICS[0].name)
    }

    fn running_total(&self, name: &str) -> Option<Total> {
        (name == METRICS[0].name).then(|| self.steps.total())
    }
}

impl Storage for Beacons {
    fn store(&self) -> Result<Stored> {
        KIND.store(&(&self.params, self.episode, self.steps.counts()))
    }
}
