//! Ghosts in the manner of the arcade game. Each takes the turn that is nearest to a target as the crow
//! flies, never turns back, and keeps time between chasing and making for its own corner.

use std::sync::Arc;

use super::{WAYS, ways};
use crate::bodies::Bound;
use crate::bodies::pacman::{Chase, Exit};
use crate::engine::{
    Basis, Choice, Kind, Mind, Payload, Point, Result, Role, Seat, Storage, Stored, capabilities,
};

pub const KIND: Kind = Kind::new("crisp-ghosts", 1);

/// The ticks of one round, and those at its start that are spent scattering.
const ROUND: u32 = 135;
const SCATTER: u32 = 35;
/// The fourth ghost makes for its corner when it is this near to Pacman.
const SHY: f32 = 5.0;

#[derive(Clone)]
struct Crisp {
    role: Arc<Role>,
    ways: Arc<[(Choice, Bound<Exit>)]>,
    chase: Bound<Chase>,
    /// How far through the round each member is.
    clocks: Vec<u32>,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    with(role, Vec::new())
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    with(role, payload.parse()?)
}

fn with(role: &Role, clocks: Vec<u32>) -> Result<Box<dyn Mind>> {
    let chase = Chase::bind(role)?;
    Ok(Box::new(Crisp { role: Arc::new(role.clone()), ways: ways(role, Exit::bind)?.into(), chase, clocks }))
}

impl Mind for Crisp {
    capabilities!(Storage);

    fn decide(&mut self, seat: &mut Seat) {
        self.clocks.resize(self.clocks.len().max(seat.member + 1), 0);
        let clock = self.clocks[seat.member] % ROUND;
        self.clocks[seat.member] = clock + 1;
        let chase = self.chase.read(&seat.senses);
        let pacman = Point::new(chase.pacman_x, chase.pacman_y);
        let corner = Point::new(chase.corner_x, chase.corner_y);
        let ahead = WAYS[chase.pacman_heading % WAYS.len()].unit();
        let (target, aim) = match seat.member % 4 {
            _ if clock < SCATTER => (corner, "its corner"),
            3 if pacman.length() < SHY => (corner, "its corner, being shy"),
            1 => (pacman + ahead * 4.0, "four tiles ahead of Pacman"),
            2 => (pacman - ahead * 2.0, "two tiles behind Pacman"),
            _ => (pacman, "Pacman"),
        };
        let is_open = |way: usize| self.ways[way].1.read(&seat.senses).is_open;
        let back = (chase.heading + 2) % 4;
        let is_cornered = (0..4).all(|way| way == back || !is_open(way));
        let allowed = [0, 1, 2, 3].map(|way| is_open(way) && (way != back || is_cornered));
        let mut allowed = (0..4).filter(|&way| allowed[way]);
        let miss = |way: usize| (target - WAYS[way].unit()).length();
        let scores = allowed.clone().map(|way| (self.ways[way].0, (-miss(way)).into()));
        let count = allowed.clone().count();
        let way = if chase.is_scared {
            allowed.nth(seat.stream.below(count))
        } else {
            allowed.min_by(|a, b| miss(*a).total_cmp(&miss(*b)))
        };
        seat.action.choose(self.ways[way.unwrap_or(0)].0);
        let Some(why) = &mut seat.why else { return };
        let way = &self.role.action(seat.action.choice).in_words;
        if chase.is_scared {
            why.basis = Basis::Chance;
            why.summary = format!("Turns {way} at random, being scared.");
        } else {
            why.scores = scores.collect();
            why.scores_are = Some("minus the distance left");
            why.link(format!("Pacman at {:+}, {:+}", pacman.x, pacman.y));
            why.link(format!("target at {:+}, {:+}", target.x, target.y));
            why.link(way);
            why.summary = format!("Turns {way}, the way on that leads nearest to {aim}.");
        }
        why.stage("choice", why.summary.clone());
    }
}

impl Storage for Crisp {
    fn store(&self) -> Result<Stored> {
        KIND.store(&self.clocks)
    }
}
