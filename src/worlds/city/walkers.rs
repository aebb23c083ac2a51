//! People on foot: their errands, their steps, and what crossing a street earns them.

use serde::{Deserialize, Serialize};

use super::ground::{Ground, Surface};
use super::track::{TILE, Track};
use super::{City, Record, Who};
use crate::engine::{Compass, Outcome, Point, Stream, Tile, route};

/// The avatar's pace. Pedestrians' are up to a third slower.
pub const WALK: u32 = TILE / 4;
const CROSSED_WELL: f32 = 100.0;
pub const ACCIDENT: f32 = -1000.0;
/// An errand is given up after this many ticks.
pub const PATIENCE: u32 = 2000;
/// How far off the next door is, in straight steps, where there is a choice.
const ERRAND: std::ops::RangeInclusive<u32> = 6..=20;

/// In the order of the role's choices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gait {
    Walk,
    Stop,
    Run,
    Roam(Compass),
}

impl Gait {
    pub fn of(choice: usize) -> Self {
        let roam = || Self::Roam(Compass::STRAIGHT[(choice - 3) % 4]);
        [Self::Walk, Self::Stop, Self::Run].get(choice).copied().unwrap_or_else(roam)
    }
}

/// How a walker left the sidewalk.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Venture {
    way: Compass,
    /// Whether it began on green, and has kept to the crossing.
    is_proper: bool,
}

#[derive(Clone, Debug)]
pub struct Walker {
    pub track: Track,
    pub goal: Tile,
    pub pace: u32,
    /// Whether it has left its route.
    pub roams: bool,
    pub venture: Option<Venture>,
    /// The ticks that this errand has taken.
    pub spent: u32,
    /// How far it went on the last tick.
    pub went: u32,
}

impl Walker {
    pub fn new(at: Tile, pace: u32, ground: &Ground, stream: &mut Stream) -> Self {
        let mut walker = Self::bound_for(at, at, pace, ground);
        walker.take_errand(ground, stream);
        walker
    }

    pub fn bound_for(goal: Tile, from: Tile, pace: u32, ground: &Ground) -> Self {
        let mut walker =
            Self { track: Track::at(from), goal, pace, roams: false, venture: None, spent: 0, went: 0 };
        walker.plan(ground);
        walker
    }

    /// Picks a door nearby, over a street if it can.
    pub fn take_errand(&mut self, ground: &Ground, stream: &mut Stream) {
        let here = self.track.on();
        let doors = &ground.doors;
        let column = |x: i32| doors.partition_point(|door| door.x < x);
        let reach = *ERRAND.end() as i32;
        let mut near = doors[column(here.x - reach)..column(here.x + reach + 1)].iter().filter(|&&door| {
            ERRAND.contains(&here.steps_to(door)) && ground.at(door).group != ground.at(here).group
        });
        let picked = near.nth(stream.below(near.clone().count()));
        self.goal = *picked.unwrap_or_else(|| &doors[stream.below(doors.len())]);
        self.spent = 0;
        self.plan(ground);
    }

    pub fn plan(&mut self, ground: &Ground) {
        self.track.drop_plans();
        let from = if self.track.gone > 0 { self.track.next() } else { self.track.from };
        self.track
            .steps
            .extend(route::cheapest(from, self.goal, 2, |at, way| ground.cost(at, way)).unwrap_or_default());
        self.roams = false;
    }

    pub fn put(&mut self, at: Tile, ground: &Ground) {
        self.track = Track::at(at);
        self.venture = None;
        self.plan(ground);
    }

    pub fn velocity(&self) -> Point {
        self.track.heading().unit() * (self.went as f32 / TILE as f32)
    }

    fn go(&mut self, gait: Gait, ground: &Ground) {
        self.went = 0;
        let track = &mut self.track;
        let speed = match gait {
            Gait::Stop => return,
            // It takes a tick to turn back to its route, so that it looks before it steps.
            Gait::Walk | Gait::Run if self.roams => return self.plan(ground),
            Gait::Walk => self.pace,
            Gait::Run => 2 * self.pace,
            Gait::Roam(way) => {
                self.roams = true;
                track.drop_plans();
                if track.gone == 0 {
                    track.came = way;
                    track.steps.extend(ground.can_step(track.from, way).then_some(way));
                } else if way == track.heading().opposite() {
                    track.from = track.next();
                    track.gone = TILE - track.gone;
                    track.steps[0] = way;
                }
                self.pace
            }
        };
        self.went =
            track.advance(if ground.at(track.on()).surface == Surface::Steps { speed / 2 } else { speed });
    }
}

impl City {
    /// The metrics are about the players if there are any, and otherwise about the avatar.
    fn is_counted(&self, walker: usize) -> bool {
        if self.players.is_empty() { walker == 0 } else { self.player_at(walker).is_some() }
    }

    /// Moves a walker, by the lights as they stood when it decided. Returns its reward.
    pub(super) fn step_on_foot(&mut self, index: usize, gait: Gait) -> f32 {
        let is_counted = self.is_counted(index);
        let before = self.walkers[index].track.on();
        let mut uncounted = Record::default();
        self.walkers[index].go(gait, &self.ground);
        let now = self.walkers[index].track.on();
        let is_red = self.ground.crossing(now).map(|crossing| self.is_red_for_walkers(crossing));
        let walker = &mut self.walkers[index];
        let ground = &*self.ground;
        let mut reward = 0.0;
        let record = if is_counted { &mut self.record } else { &mut uncounted };
        let was = ground.at(before).surface;
        let is = ground.at(now).surface;
        let way = walker.track.heading();
        record.crossed_on_red += u64::from(was != Surface::Crossing && is_red == Some(true));
        match (was.is_road(), is.is_road()) {
            (false, true) => walker.venture = Some(Venture { way, is_proper: is_red == Some(false) }),
            (true, true) => walker.venture.iter_mut().for_each(|it| it.is_proper &= is == Surface::Crossing),
            (true, false) => {
                if let Some(venture) = walker.venture.take().filter(|venture| venture.way == way) {
                    record.crossings += 1;
                    reward = if venture.is_proper { CROSSED_WELL } else { 0.0 };
                }
            }
            (false, false) => {}
        }
        reward
    }

    /// A tick of someone who runs errands.
    pub(super) fn walk(&mut self, index: usize, gait: Gait) -> Outcome {
        let mut outcome = Outcome::earning(self.step_on_foot(index, gait));
        let is_counted = self.is_counted(index);
        let walker = &mut self.walkers[index];
        walker.spent += 1;
        let has_arrived = walker.track.from == walker.goal && walker.track.gone == 0;
        if has_arrived || walker.spent >= PATIENCE {
            outcome.done = true;
            outcome.truncated = !has_arrived;
            self.record.errands += u64::from(has_arrived && is_counted);
        }
        outcome
    }

    /// Someone who has been knocked down starts afresh from a door: the one they were making for, if any.
    pub(super) fn knock_down(&mut self, who: Who, stream: &mut Stream) {
        match who {
            Who::Walker(index) => match self.player_at(index) {
                Some(player) => self.pick_up(player),
                None => {
                    let walker = &mut self.walkers[index];
                    *walker = Walker::new(walker.goal, walker.pace, &self.ground, stream);
                }
            },
            Who::Citizen(index) => {
                self.troupe.citizens[index].put(self.ground.doors[stream.below(self.ground.doors.len())])
            }
            Who::Vehicle(_) | Who::Director => {}
        }
        *(if matches!(who, Who::Walker(index) if self.is_counted(index)) {
            &mut self.record.accidents
        } else {
            &mut self.record.others_hurt
        }) += 1;
    }
}
