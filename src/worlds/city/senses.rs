//! What each body perceives, as Abdul Karim's (2009) fuzzy attributes: the nearest thing of each kind on
//! each side stands for them all, and every attribute runs from 0 to 1.

use super::City;
use super::ground::{Crossing, Surface};
use super::roles::Thing;
use super::sight::{self, Eye, RANGE};
use super::track::{TILE, Track};
use super::traffic::{LOOKS, TOP_SPEED, Vehicle};
use crate::engine::{Compass, Point, Reading, Sense, Senses, Side, Slot, Tile};

/// The nearest of the things in one slot, and how many they are.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub at: Point,
    facing: Option<Compass>,
    flags: [bool; 2],
    count: u32,
}

/// By kind of thing, and then by side.
type Slots = [[Option<Seen>; 3]; 5];

/// Hundredths are as fine as anyone judges, and keep traces short.
fn fuzzy(value: f32) -> Reading {
    Reading::Number(f32::from((value.clamp(0.0, 1.0) * 100.0 + 0.5) as u8) / 100.0)
}

fn flag(holds: bool) -> Reading {
    Reading::Number(holds.into())
}

impl City {
    /// The crossing that a walker is on, or is two steps or less from entering.
    fn crossing_at_hand(&self, track: &Track) -> Option<(Tile, Crossing)> {
        let way = track.heading();
        let is_leaving = self.ground.at(track.from).surface.is_road();
        let ahead = (1..=2).filter(|_| !is_leaving).map(|steps| track.from.moved(way, steps));
        let mut tiles = [track.on()].into_iter().chain(ahead);
        tiles.find_map(|tile| Some((tile, self.ground.crossing(tile).filter(|it| it.across.is_along(way))?)))
    }

    /// A crossing's light stands on its far kerb, and faces those who come to it.
    fn light(&self, tile: Tile, crossing: Crossing, way: Compass) -> (Point, Option<Compass>, [bool; 2]) {
        let kerb = tile.moved(way, 1 + i32::from(self.ground.at(tile.toward(way)).surface.is_road()));
        let flags = [self.is_red_for_walkers(crossing), self.is_red_for_vehicles(crossing)];
        (kerb.centre(), Some(way.opposite()), flags)
    }

    /// The slot in front holds only the light of the crossing at hand. Others that face the walker are
    /// to its left or right.
    pub(super) fn look(&self, track: &Track) -> Slots {
        let eye = Eye::of(track, &self.ground);
        let way = track.heading();
        let mut slots = Slots::default();
        let mut note = |thing: Thing, side: Side, (at, facing, flags)| {
            slots[thing as usize][side as usize].get_or_insert(Seen { at, facing, flags, count: 0 }).count +=
                1;
        };
        let at_hand = self.crossing_at_hand(track);
        at_hand.into_iter().for_each(|(tile, it)| note(Thing::Light, Side::Front, self.light(tile, it, way)));
        let at_hand = at_hand.map(|(tile, _)| self.ground.at(tile).group);
        // Crossings and stretches of paving count once on each side. No view holds as many as this.
        let mut counted = [(Thing::Light, Side::Front, 0); 32];
        let mut groups = 0;
        let mut latest = [None; 3];
        for line in self.cone.iter() {
            let tile = eye.end(line);
            let side = line.side;
            let cell = self.ground.at(tile);
            if cell.surface.is_road()
                && let Some(Vehicle { track, speed, .. }) = self.vehicle_at(tile)
                && track.on() == tile
                && eye.sees(line, sight::VEHICLE)
            {
                note(Thing::Vehicle, side, (track.position(), Some(track.heading()), [*speed > 0, false]));
            }
            let thing = match cell.surface {
                Surface::Wall | Surface::Building => continue,
                Surface::Crossing => Some(Thing::Crossing),
                surface => surface.is_paved().then_some(Thing::Sidewalk),
            };
            for other in self.crowd.on(tile).take_while(|_| eye.sees(line, sight::PERSON)) {
                let citizen = || &self.troupe.citizens[other - self.walkers.len()];
                let track = self.walkers.get(other).map(|walker| &walker.track);
                let (at, way) = track
                    .map_or_else(|| (citizen().at, citizen().heading()), |it| (it.position(), it.heading()));
                note(Thing::Pedestrian, side, (at, Some(way), [false; 2]));
            }
            let Some(thing) = thing.filter(|&it| latest[side as usize] != Some((it, cell.group))) else {
                continue;
            };
            if counted[..groups].contains(&(thing, side, cell.group)) {
                latest[side as usize] = Some((thing, cell.group));
                continue;
            }
            if groups < counted.len() && eye.sees(line, sight::SURFACE) {
                let is_first = !counted[..groups].iter().any(|it| (it.0, it.2) == (thing, cell.group));
                counted[groups] = (thing, side, cell.group);
                groups += 1;
                note(thing, side, (tile.centre(), None, [false; 2]));
                let faces =
                    |it: &Crossing| is_first && it.across.is_along(way) && at_hand != Some(cell.group);
                if let Some(crossing) = self.ground.crossing(tile).filter(faces) {
                    let is_left = (tile.centre() - track.on().centre()).dot(way.left().unit()) > 0.5;
                    note(
                        Thing::Light,
                        if is_left { Side::Left } else { Side::Right },
                        self.light(tile, crossing, way),
                    );
                }
            }
        }
        slots
    }

    pub(super) fn seen_in(&self, track: &Track, slot: Slot) -> Option<Tile> {
        let thing = Thing::ALL.iter().position(|thing| thing.to_string() == slot.thing)?;
        self.look(track)[thing][slot.side as usize].map(|seen| seen.at.tile())
    }

    pub(super) fn sense_on_foot(&self, track: &Track, senses: &mut Senses) {
        let on = self.ground.at(track.on()).surface;
        senses.readings.extend([on.is_paved(), on == Surface::Crossing, on == Surface::Street].map(flag));
        for (thing, sides) in Thing::ALL.into_iter().zip(self.look(track)) {
            for seen in sides {
                let attributes = seen.map_or([Reading::Absent; 5], |Seen { at, facing, flags, count }| {
                    let far = (at - track.position()).length() / RANGE as f32;
                    // What moves matters from further off.
                    let far =
                        if matches!(thing, Thing::Vehicle | Thing::Pedestrian) { far * far } else { far };
                    let angle = facing.map_or(0.0, |way| {
                        [0.0, 0.5, 1.0, 0.5][(way as usize + 8 - track.heading() as usize) / 2 % 4]
                    });
                    let count = count as f32 / (count + 1) as f32;
                    [fuzzy(1.0 - far), fuzzy(angle), fuzzy(count), flag(flags[0]), flag(flags[1])]
                });
                senses.readings.extend(&attributes[..3 + thing.flags().len()]);
            }
        }
    }

    /// For an avatar that is not in the city.
    pub(super) fn sense_nothing(&self, senses: &mut Senses) {
        let nothing = |sense: &Sense| if sense.optional { Reading::Absent } else { flag(false) };
        senses.readings.extend(self.roles[0].senses.iter().map(nothing));
    }

    /// A driver looks along the way that the vehicle will take. Closeness is 1 where it could only just
    /// stop in time, or no longer.
    pub(super) fn sense_at_the_wheel(&self, vehicle: &Vehicle, senses: &mut Senses) {
        let track = &vehicle.track;
        let closeness = |free_steps: usize| {
            let margin = (free_steps as u32 * TILE).saturating_sub(track.gone + vehicle.needs());
            fuzzy(1.0 - margin as f32 / (LOOKS as u32 * TILE) as f32)
        };
        let pair = |seen: Option<(usize, bool)>| {
            seen.map_or([Reading::Absent; 2], |it| [closeness(it.0), flag(it.1)])
        };
        let ahead = || track.ahead().map(|(tile, _)| tile).enumerate().take(LOOKS);
        let line = self.stop_line(vehicle);
        let leader = ahead().find_map(|(steps, tile)| {
            self.vehicle_at(tile)
                .filter(|&other| !std::ptr::eq(other, vehicle))
                .map(|other| (steps, other.speed > 0))
        });
        let person = [(0, track.on())]
            .into_iter()
            .chain(ahead())
            .find(|&(_, tile)| self.crowd.on(tile).next().is_some());
        senses
            .readings
            .extend(pair(line.map(|(steps, crossing)| (steps, self.is_red_for_vehicles(crossing)))));
        senses.readings.extend(pair(leader));
        senses.readings.extend([
            person.map_or(Reading::Absent, |(steps, _)| closeness(steps)),
            flag(line.is_some_and(|(steps, _)| self.is_blocked(vehicle, steps))),
            fuzzy(vehicle.speed as f32 / TOP_SPEED as f32),
        ]);
    }
}
