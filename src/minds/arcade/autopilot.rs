//! A player: it scores each open way by what it could eat there and by how easily it could be trapped.

use std::sync::Arc;

use super::ways;
use crate::bodies::Bound;
use crate::bodies::pacman::Survey;
use crate::engine::params::params;
use crate::engine::{
    Basis, Choice, Kind, Mind, Payload, Result, Role, Seat, Storage, Stored, capabilities, figure,
};

pub const KIND: Kind = Kind::new("autopilot", 1);

/// The lure of each thing at one step away. It falls in proportion to the distance.
const PELLET: f32 = 10.0;
const PILL: f32 = 5.0;
const PILL_WHEN_CHASED: f32 = 30.0;
const PREY: f32 = 100.0;
/// The lure of each safe tile, which only breaks ties.
const ROOM: f32 = 0.001;
/// The risk of each safe tile too few, and of a ghost one step away.
const LACK_OF_ROOM: f32 = 5.0;
const GHOST_AT_HAND: f32 = 100.0;

params! {
    struct AutopilotParams {
        /// The share of its moves that are made at random. Raise it for a poorer player.
        slips: f32 = 0.02, 0.0..=1.0;
        /// It is wary of a way with fewer safe tiles than this, while a ghost is within as many steps.
        wariness: f32 = 8.0, 0.0..=60.0;
    }
}

#[derive(Clone)]
struct Autopilot {
    params: AutopilotParams,
    role: Arc<Role>,
    ways: Arc<[(Choice, Bound<Survey>)]>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    with(role, AutopilotParams::default())
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    with(role, payload.parse()?)
}

fn with(role: &Role, params: AutopilotParams) -> Result<Box<dyn Mind>> {
    let ways = ways(role, Survey::bind)?.into();
    Ok(Box::new(Autopilot { params, role: Arc::new(role.clone()), ways }))
}

impl Autopilot {
    /// What draws it down a way and what warns it off, unless that way is a wall.
    fn weigh(&self, Survey { room, ghost, pellet, pill, prey }: Survey) -> Option<(f32, f32)> {
        let room = room?;
        let ghost = ghost.unwrap_or(f32::MAX);
        let wariness = self.params.wariness;
        let draw = |worth: f32, steps: Option<f32>| steps.map_or(0.0, |steps| worth / steps.max(1.0));
        let is_chased = ghost < wariness;
        let food = draw(PELLET, pellet)
            .max(draw(if is_chased { PILL_WHEN_CHASED } else { PILL }, pill))
            .max(draw(PREY, prey));
        let cramped =
            if is_chased && pill.is_none() { LACK_OF_ROOM * (wariness - room).max(0.0) } else { 0.0 };
        Some((food + ROOM * room, cramped + if ghost <= 1.0 { GHOST_AT_HAND * (2.0 - ghost) } else { 0.0 }))
    }
}

impl Mind for Autopilot {
    capabilities!(Params(params), Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let mut weighed = [None; 4];
        weighed.iter_mut().zip(self.ways.iter()).for_each(|(slot, (choice, survey))| {
            *slot = Some(*choice).zip(self.weigh(survey.read(&seat.senses)))
        });
        let open = weighed.iter().flatten();
        let slips = seat.stream.chance(self.params.slips);
        let score = |(_, (lure, risk)): &(Choice, (f32, f32))| lure - risk;
        let top = open.clone().map(score).fold(f32::MIN, f32::max);
        let mut among = open.clone().filter(|way| slips || score(way) == top);
        let count = among.clone().count();
        let (choice, (lure, risk)) = among.nth(seat.stream.below(count)).copied().unwrap_or_default();
        seat.action.choose(choice);
        let Some(why) = &mut seat.why else { return };
        let way = &self.role.action(choice).in_words;
        let [lure, risk] = [lure, risk].map(|amount| figure(amount.into()));
        (why.basis, why.summary) = if slips {
            (Basis::Chance, format!("Slips, and goes {way} at random."))
        } else {
            (
                Basis::Scores,
                format!("Goes {way}, where its lure of {lure} less its risk of {risk} comes to most."),
            )
        };
        why.scores = open.map(|way| (way.0, score(way).into())).collect();
        why.stage("choice", why.summary.clone());
    }
}

impl Storage for Autopilot {
    fn store(&self) -> Result<Stored> {
        KIND.store(&self.params)
    }
}
