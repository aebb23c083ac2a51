//! Balls in the air, and who puts them there.

use serde::{Deserialize, Serialize};

use super::{APART, DWELL, Juggling, facing, seen_by};
use crate::engine::{Point, Stream};

/// In seconds.
pub const TICK: f32 = 0.04;
/// A ball this far below the hands is dropped.
const KNEES: f32 = -0.5;
/// The speed of a plain throw, upward and toward the other hand, and the spread of each part of it.
const THROW: (f32, f32) = (4.4, 0.45);
const SPREAD: f32 = 0.06;
/// The spread of what a club's wobble adds to its speed on each tick.
const WOBBLE: f32 = 0.04;
/// The ticks between balls that are thrown in, and the throws that the coach shows on a tick.
const FEED: u32 = 19;
const SHOWN_A_TICK: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Flight {
    Shown,
    InPlay,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Ball {
    /// Each flight has its own.
    pub number: u32,
    pub flight: Flight,
    pub at: Point,
    pub height: f32,
    pub across: Point,
    pub rise: f32,
}

impl Ball {
    /// Returns where it came down through the level of the hands, if it did.
    pub fn advance(
        &mut self,
        (wind, gravity): (Point, f32),
        wobbles: bool,
        stream: &mut Stream,
    ) -> Option<Point> {
        let before = *self;
        self.at = self.at + (self.across + wind * (0.5 * TICK)) * TICK;
        self.height += (self.rise - 0.5 * gravity * TICK) * TICK;
        self.across = self.across + wind * TICK;
        self.rise -= gravity * TICK;
        if wobbles {
            self.across = self.across + Point::new(stream.bell(), stream.bell()) * WOBBLE;
            self.rise += stream.bell() * WOBBLE;
        }
        let share = before.height / (before.height - self.height);
        (before.height > 0.0 && self.height <= 0.0).then(|| before.at + (self.at - before.at) * share)
    }

    pub fn is_down(&self) -> bool {
        self.height < KNEES
    }

    pub fn is_sound(&self) -> bool {
        [self.at.length(), self.height, self.across.length(), self.rise].iter().all(|it| it.abs() < 1000.0)
    }
}

impl Juggling {
    pub(super) fn pull(&self) -> (Point, f32) {
        (Point::new(self.params.wind, self.params.tailwind), self.params.gravity)
    }

    /// From the level of the hands, in a juggler's terms.
    fn launch(&mut self, juggler: usize, flight: Flight, at: Point, across: Point, rise: f32) {
        let number = self.act.flights;
        self.act.flights = number.wrapping_add(1);
        self.act.flying.push(Ball {
            number,
            flight,
            at: seen_by(juggler, at),
            height: 0.0,
            across: facing(juggler, across),
            rise,
        });
    }

    pub(super) fn throw(&mut self, juggler: usize, side: usize, aim: Point, stream: &mut Stream) {
        let hand = &mut self.act.hands[juggler][side];
        if hand.holding.take_if(|ticks| *ticks >= DWELL).is_some() {
            let at = hand.at;
            let plain = Point::new(if side == 0 { THROW.1 } else { -THROW.1 }, 0.0);
            let across = plain + aim + Point::new(stream.bell(), stream.bell()) * SPREAD;
            self.launch(juggler, Flight::InPlay, at, across, THROW.0 + SPREAD * stream.bell());
        }
    }

    /// Someone who knows the conditions throws from in front, to land near a point.
    fn throw_in(&mut self, juggler: usize, flight: Flight, to: Point, stream: &mut Stream) {
        let from = Point::new(0.5 * stream.bell(), APART);
        let rise = THROW.0 + 0.2 * stream.bell();
        let (wind, gravity) = self.pull();
        let to = to + Point::new(stream.bell(), stream.bell()) * SPREAD;
        let seconds = 2.0 * rise / gravity;
        self.launch(
            juggler,
            flight,
            from,
            (to - from) * (1.0 / seconds) - facing(juggler, wind) * (0.5 * seconds),
            rise,
        );
    }

    /// Half of the coach's throws are like a juggler's own, and half like those that come in.
    fn show(&mut self, stream: &mut Stream) {
        let juggler = stream.below(self.act.hands.len());
        let mut between = |low: f32, high: f32| low + (high - low) * stream.unit();
        let across = Point::new(between(-1.5, 1.5), between(-1.0, 2.6));
        let rise = between(4.0, 4.8);
        let to = Point::new(between(-0.9, 0.9), between(-0.5, 0.5));
        match self.act.shown % 2 {
            0 => self.launch(juggler, Flight::Shown, Point::default(), across, rise),
            _ => self.throw_in(juggler, Flight::Shown, to, stream),
        }
        self.act.shown += 1;
        self.act.pause = 3 * FEED;
    }

    pub(super) fn supply(&mut self, stream: &mut Stream) {
        self.act.pause = self.act.pause.saturating_sub(1);
        (0..SHOWN_A_TICK.min(self.params.shown.saturating_sub(self.act.shown)))
            .for_each(|_| self.show(stream));
        let held = self.act.hands.iter().flatten().filter(|hand| hand.holding.is_some()).count();
        let in_play = held + self.act.flying.iter().filter(|ball| ball.flight == Flight::InPlay).count();
        if self.act.pause == 0 && in_play < self.params.balls as usize {
            let juggler = stream.below(self.act.hands.len());
            let to = Point::new([-0.3, 0.3][stream.below(2)], 0.0);
            self.throw_in(juggler, Flight::InPlay, to, stream);
            self.act.pause = FEED;
        }
    }
}
