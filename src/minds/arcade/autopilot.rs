//! A player: it scores each open way by what it could eat there and by how easily it could be trapped.

use std::sync::Arc;

use super::ways;
use crate::bodies::Bound;
use crate::bodies::pacman::Survey;
use crate::engine::params::params;
use crate::engine::{
    Basis, Choice, Kind, Mind, Payload, Result, Role, Seat, Storage, Stored, capabilities, counted, figure,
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
        /// It avoids a direction with fewer safe tiles than this, while a ghost is within this many steps.
        wariness: f32 = 8.0, 0.0..=60.0;
    }
}

/// Something to go for, with the ending of the senses that tell of it.
#[derive(Clone, Copy)]
struct Prize {
    in_words: &'static str,
    sense: &'static str,
}

impl Prize {
    const PELLET: Self = Self { in_words: "a pellet", sense: "pellet" };
    const PILL: Self = Self { in_words: "a pill", sense: "pill" };
    const PREY: Self = Self { in_words: "a scared ghost", sense: "prey" };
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
    fn weigh(&self, survey: Survey) -> Option<(f32, f32)> {
        let room = survey.room?;
        let ghost = survey.ghost.unwrap_or(f32::MAX);
        let (_, _, food) = self.best_lure(&survey);
        let is_trap = self.is_chased(&survey) && survey.pill.is_none();
        let cramped = if is_trap { LACK_OF_ROOM * (self.params.wariness - room).max(0.0) } else { 0.0 };
        Some((food + ROOM * room, cramped + if ghost <= 1.0 { GHOST_AT_HAND * (2.0 - ghost) } else { 0.0 }))
    }

    fn is_chased(&self, survey: &Survey) -> bool {
        survey.ghost.is_some_and(|steps| steps < self.params.wariness)
    }

    /// What draws it most down a way, how far that is, and how strongly it draws.
    fn best_lure(&self, survey: &Survey) -> (Prize, Option<f32>, f32) {
        let lure = |thing, worth: f32, steps: Option<f32>| {
            (thing, steps, steps.map_or(0.0, |steps| worth / steps.max(1.0)))
        };
        let pill = if self.is_chased(survey) { PILL_WHEN_CHASED } else { PILL };
        let others = [lure(Prize::PILL, pill, survey.pill), lure(Prize::PREY, PREY, survey.prey)];
        others.into_iter().fold(lure(Prize::PELLET, PELLET, survey.pellet), |best, it| {
            if it.2 > best.2 { it } else { best }
        })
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
        let survey = self.ways.iter().find(|(way, _)| *way == choice).map(|(_, it)| it.read(&seat.senses));
        if slips {
            why.basis = Basis::Chance;
            why.summary = format!("Slips, and goes {way} at random.");
        } else if let Some(survey) = survey {
            let (prize, steps, _) = self.best_lure(&survey);
            let thing = prize.in_words;
            let aim = steps.map_or("where it has most room".to_owned(), |steps| {
                format!("for {thing} {} away", counted(steps as u64, "step"))
            });
            why.summary =
                format!("Goes {way}, {aim}. That way offers most, once the risk from ghosts is taken off.");
            why.chain.extend(steps.map(|steps| format!("{thing} at {steps}")));
            why.link(format!("lure {lure}, risk {risk}"));
            why.link(format!("{} scores {}", self.role.action(choice).name, figure(top.into())));
            let side = format!("{}.", self.role.action(choice).name);
            why.mattered = (0..self.role.senses.len())
                .filter(|&it| self.role.senses[it].name.starts_with(&side))
                .collect();
            let aim = if steps.is_some() { prize.sense } else { "room" };

            why.mattered.sort_by_key(|&it| !self.role.senses[it].name.ends_with(aim));
        }
        why.scores = open.map(|way| (way.0, score(way).into())).collect();
        why.stage("choice", why.summary.clone());
    }
}

impl Storage for Autopilot {
    fn store(&self) -> Result<Stored> {
        KIND.store(&self.params)
    }
}
