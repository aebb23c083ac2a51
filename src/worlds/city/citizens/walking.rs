//! A citizen's route, its steps, and its bumps.

use super::super::City;
use super::super::ground::{Ground, Surface};
use super::{Citizen, PACE};
use crate::engine::{Compass, Point, Tile, route};

/// Two people touch when their middles are this near, and have parted when they are half as far again.
const TOUCH: f32 = 0.4;

/// The cost of a step on a sidewalk, and the most that the street and other awkward ground add to it.
const STEP_COST: u32 = 10;
const STREET_COST: f32 = 400.0;
const AWKWARD_COST: f32 = 30.0;

/// The offsets of the tiles within `reach` of one, row by row.
fn square(reach: i32) -> impl Iterator<Item = (i32, i32)> {
    (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| (x, y)))
}

impl Citizen {
    /// After Thomas and Donikian (2000): caution raises the cost of the street and the lawn. Laziness lowers
    /// those costs again, and raises that of steps.
    fn cost(&self, ground: &Ground, from: Tile, way: Compass) -> Option<u32> {
        let care = self.caution * (1.0 - 0.5 * self.laziness);
        let extra = match ground.at(from.toward(way)).surface {
            Surface::Street => 1.0 + STREET_COST * care * care,
            Surface::Steps => AWKWARD_COST * self.laziness,
            Surface::Sidewalk | Surface::Crossing | Surface::Ramp => 0.0,
            Surface::Lawn | Surface::Wall | Surface::Building => AWKWARD_COST * care,
        };
        ground.can_step(from, way).then_some(STEP_COST + extra as u32)
    }

    /// Plans anew if the goal has changed, or the route is no longer at its feet. False if there is no way.
    pub(super) fn make_for(&mut self, goal: Tile, ground: &Ground) -> bool {
        let here = self.at.tile();
        if let Some(reached) = self.route.iter().take(4).position(|&tile| tile == here) {
            self.route.drain(..=reached);
        }
        let next = self.route.front().copied().unwrap_or(self.goal);
        let way = Compass::of(next.centre() - here.centre());
        let corners = [Tile::new(here.x, next.y), Tile::new(next.x, here.y)];
        let is_plain = |corner: &Tile| {
            [here, next].contains(corner) || ground.at(*corner).surface == ground.at(here).surface
        };
        let is_at_hand =
            here.toward(way) == next && ground.can_step(here, way) && corners.iter().all(is_plain);
        if goal == self.goal && (next == here || is_at_hand) {
            return true;
        }
        let steps = route::cheapest(here, goal, STEP_COST, |at, way| self.cost(ground, at, way));
        let tiles = steps.iter().flatten().scan(here, |at, &way| {
            *at = at.toward(way);
            Some(*at)
        });
        self.goal = if steps.is_some() { goal } else { here };
        self.route = tiles.collect();
        steps.is_some()
    }

    /// The step that its route calls for.
    pub(super) fn way(&self) -> Point {
        let gap = self.route.front().unwrap_or(&self.goal).centre() - self.at;
        if gap.length() > PACE { gap.unit() * PACE } else { Point::default() }
    }

    pub(super) fn can_go(&self, step: Point, ground: &Ground) -> bool {
        let (from, to) = (self.at.tile(), (self.at + step).tile());
        from == to || ground.can_step(from, Compass::of(to.centre() - from.centre()))
    }
}

impl City {
    /// Against a wall it slides along it.
    pub(super) fn stride(&mut self, index: usize, wanted: Point) {
        let citizen = &mut self.troupe.citizens[index];
        let ground = &*self.ground;
        let wanted = wanted.unit() * wanted.length().min(PACE);
        let steps = [wanted, Point::new(wanted.x, 0.0), Point::new(0.0, wanted.y)];
        citizen.velocity = steps.into_iter().find(|&step| citizen.can_go(step, ground)).unwrap_or_default();
        let was = ground.at(citizen.at.tile()).surface;
        citizen.at = citizen.at + citizen.velocity;
        let is = ground.at(citizen.at.tile()).surface;
        let entries = &mut self.troupe.entries[usize::from(is != Surface::Crossing)];
        *entries = entries.saturating_add((is.is_road() && !was.is_road()).into());
    }

    /// Where someone on foot is, and their last step. Citizens are counted on from the other walkers.
    pub(super) fn motion(&self, person: usize) -> (Point, Point) {
        match self.walkers.get(person) {
            Some(walker) => (walker.track.position(), walker.velocity()),
            None => Some(&self.troupe.citizens[person - self.walkers.len()])
                .map(|it| (it.at, it.velocity))
                .unwrap_or_default(),
        }
    }

    /// The others on foot on some tiles, which are given by their offsets from a citizen's.
    fn others_at(
        &self,
        index: usize,
        here: Tile,
        offsets: impl Iterator<Item = (i32, i32)>,
    ) -> impl Iterator<Item = usize> {
        let tiles = offsets.map(move |(x, y)| Tile::new(here.x + x, here.y + y));
        tiles.flat_map(|tile| self.crowd.on(tile)).filter(move |&other| other != self.walkers.len() + index)
    }

    /// The others on foot within so many tiles of a citizen's, row by row.
    pub(super) fn around(&self, index: usize, here: Tile, reach: i32) -> impl Iterator<Item = usize> {
        self.others_at(index, here, square(reach))
    }

    /// The same people, by rings of tiles from the citizen's own outwards.
    pub(super) fn around_nearest_first(
        &self,
        index: usize,
        here: Tile,
        reach: i32,
    ) -> impl Iterator<Item = usize> {
        let ring = |radius: i32| square(radius).filter(move |(x, y)| x.abs().max(y.abs()) == radius);
        self.others_at(index, here, (0..=reach).flat_map(ring))
    }

    pub(in super::super) fn count_bumps(&mut self) {
        for index in 0..self.troupe.citizens.len() {
            let Citizen { at, is_touching: was, .. } = self.troupe.citizens[index];
            let reach = if was { 1.5 * TOUCH } else { TOUCH };
            let is = self
                .around_nearest_first(index, at.tile(), 1)
                .any(|other| (self.motion(other).0 - at).length() < reach);
            self.troupe.citizens[index].is_touching = is;
            self.troupe.bumps = self.troupe.bumps.saturating_add((is && !was).into());
        }
    }
}
