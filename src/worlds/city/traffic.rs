//! Vehicles: they keep to their lanes, choose their turns, and need room to brake. Their minds only say
//! whether to go or to stop.

use super::City;
use super::ground::{Crossing, Ground};
use super::track::{TILE, Track};
use crate::engine::{Compass, Point, Stream, Tile};

pub const TOP_SPEED: u32 = 14;
/// What a tick of going adds to the speed, and a tick of braking takes off.
const PULL: u32 = 2;
/// Slower than this, a vehicle hurts no one.
const HARMFUL_SPEED: u32 = 6;
/// The tiles that a vehicle looks along, for what is in front.
pub const LOOKS: usize = 5;
/// From a stop line, this many tiles go through the junction and four beyond its far crossing.
const THROUGH: usize = 10;
/// With this many vehicles on those tiles, another might have to stand in the junction.
const FULL: usize = 3;

#[derive(Clone, Debug)]
pub struct Vehicle {
    pub track: Track,
    pub speed: u32,
    /// The ticks for which it has not moved.
    pub stood: u32,
}

impl Vehicle {
    /// The tiles that no other vehicle may enter.
    pub fn claims(&self) -> [Tile; 2] {
        [self.track.on(), if self.track.gone > 0 { self.track.next() } else { self.track.from }]
    }

    /// How far it would go if it went on for one more tick and then braked.
    pub fn needs(&self) -> u32 {
        let notches = (self.speed + PULL).min(TOP_SPEED) / PULL;
        PULL * notches * (notches + 1) / 2
    }

    /// It turns left only where no traffic comes the other way, so paths that share a green never cross.
    pub fn plan(&mut self, ground: &Ground, stream: &mut Stream) {
        while self.track.steps.len() < LOOKS + THROUGH {
            let end = self.track.ahead().last().map_or(self.track.from, |(tile, _)| tile);
            let Some(way) = ground.at(end).flows.lane() else { return };
            let left = way.left();
            let right = way.right();
            let next = ground.at(end.toward(way)).flows;
            if !next.is_junction() {
                self.track.steps.push_back(if next.has(way) { way } else { left });
                continue;
            }
            let is_open = |steps: &&[Compass]| {
                let exit = steps.iter().fold(end, |at, &way| at.toward(way));
                ground.at(exit).flows.lane() == steps.last().copied()
            };
            let straight = [way; 3];
            let to_the_left = [way, way, left, left];
            let turns = [if is_open(&&straight[..]) { &straight[..] } else { &to_the_left }, &[way, right]];
            let mut open = turns.into_iter().filter(is_open);
            let Some(steps) = open.nth(stream.below(open.clone().count())) else { return };
            self.track.steps.extend(steps);
        }
    }
}

impl City {
    pub(super) fn vehicle_at(&self, tile: Tile) -> Option<&Vehicle> {
        self.claims.get(&tile).map(|&index| &self.vehicles[index])
    }

    /// The next stop line that it has not passed, as the number of steps before it and its crossing.
    pub(super) fn stop_line(&self, vehicle: &Vehicle) -> Option<(usize, Crossing)> {
        let mut ahead = vehicle.track.ahead().enumerate().take(LOOKS).skip((vehicle.track.gone > 0).into());
        ahead.find_map(|(steps, (tile, way))| {
            let crossing = self.ground.crossing(tile)?;
            crossing.inward.is_none_or(|inward| inward == way).then_some((steps, crossing))
        })
    }

    pub(super) fn is_blocked(&self, vehicle: &Vehicle, line: usize) -> bool {
        let through = vehicle.track.ahead().skip(line).take(THROUGH);
        let others =
            through.filter_map(|(tile, _)| self.vehicle_at(tile).filter(|other| other.track.on() == tile));
        let stands_inside =
            |other: &Vehicle| other.speed == 0 && self.ground.at(other.track.on()).flows.is_junction();
        others.map(|other| if stands_inside(other) { FULL } else { 1 }).sum::<usize>() >= FULL
    }

    pub(super) fn drive(&mut self, index: usize, goes: bool, stream: &mut Stream) {
        let vehicle = &self.vehicles[index];
        let line = (vehicle.speed == 0).then(|| self.stop_line(vehicle)).flatten();
        let rethinks = line.map(|(line, _)| line).filter(|&line| self.is_blocked(vehicle, line));
        let vehicle = &mut self.vehicles[index];
        // A line that lies past a turn is left alone, since only a lane says where a way goes on.
        if let Some(line) = rethinks.filter(|&line| line <= 1) {
            vehicle.track.steps.truncate(line);
        }
        vehicle.plan(&self.ground, stream);
        vehicle.speed =
            if goes { (vehicle.speed + PULL).min(TOP_SPEED) } else { vehicle.speed.saturating_sub(PULL) };
        let held = vehicle.claims();
        let mut left = vehicle.speed;
        while left > 0 {
            let is_taken = self.claims.get(&vehicle.track.next()).is_some_and(|&other| other != index);
            let went = if is_taken { 0 } else { vehicle.track.advance(left.min(TILE)) };
            (left, vehicle.speed) = if went == 0 { (0, 0) } else { (left - went, vehicle.speed) };
        }
        if vehicle.claims() != held {
            held.iter().for_each(|tile| _ = self.claims.remove(tile));
            self.claims.extend(vehicle.claims().map(|tile| (tile, index)));
        }
        vehicle.stood = if vehicle.speed == 0 { vehicle.stood.saturating_add(1) } else { 0 };
        self.record.longest_wait = self.record.longest_wait.max(vehicle.stood);
    }

    /// The vehicle that has just run into a walker, if one has.
    pub(super) fn collision(&self, at: Point) -> Option<usize> {
        let index = *self.claims.get(&at.tile())?;
        let vehicle = &self.vehicles[index];
        (vehicle.speed >= HARMFUL_SPEED && (vehicle.track.position() - at).length() < 0.75).then_some(index)
    }
}
