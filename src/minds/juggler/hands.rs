//! Which hand goes for which ball, and when and where each throws.

use super::Juggler;
use super::forecast::{Landing, TICK, Task};
use crate::bodies::juggler::REACH;
use crate::engine::Point;

/// What it knows of its body: where each hand throws from and would like to catch, on the right, and the
/// velocity of a plain throw from there.
const RELEASE: f32 = 0.12;
const HOME: f32 = 0.32;
const THROW: (f32, f32) = (-0.45, 4.4);
/// It reckons on this speed, and on these seconds from a catch until the hand is free.
const PACE: f32 = 1.5;
const TURNAROUND: f32 = 0.2;
/// It throws once the hand is needed within these seconds, or has held the ball for these ticks.
const LEAD: f32 = 0.3;
const LONGEST_HOLD: u32 = 8;
/// It would rather not have two balls come down on one side within these seconds of each other.
const CROWDED: f32 = 0.3;

#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    pub at: Point,
    pub holds: bool,
    /// A position among the tracks.
    pub target: Option<(usize, Landing)>,
    /// In metres a second.
    pub goes: Point,
    /// What it adds to a plain throw, if it throws.
    pub throws: Option<Point>,
}

fn sign(side: usize) -> f32 {
    if side == 0 { -1.0 } else { 1.0 }
}

impl Juggler {
    /// Gives each ball, soonest first, to the hand that would be least late for it. Each hand attends to its first.
    fn share_out(&self, hands: &mut [Hand; 2], reach: Point) {
        let balls = self.state.tracks.iter().enumerate().filter(|(_, track)| track.now.at[2] >= 0.0);
        let mut balls: Vec<(usize, Landing)> =
            balls.filter_map(|(index, track)| Some((index, track.landing?))).collect();
        balls.retain(|(_, it)| it.at.x.abs() < reach.x + 0.2 && it.at.y.abs() < reach.y + 0.3);
        balls.sort_by(|a, b| a.1.seconds.total_cmp(&b.1.seconds));
        let mut free = hands.map(|hand| (hand.at, if hand.holds { TICK } else { 0.0 }));
        for (index, landing) in balls {
            let cost = |side: usize| {
                let lateness = free[side].1 + ((landing.at - free[side].0).length() - 0.05).max(0.0) / PACE
                    - landing.seconds;
                10.0 * lateness.max(0.0) + (landing.at.x - sign(side) * HOME).abs()
            };
            let side = usize::from(cost(1) < cost(0));
            free[side] = (landing.at, landing.seconds + TURNAROUND);
            hands[side].target.get_or_insert((index, landing));
        }
    }

    /// Tries throws in imagination with T1, and corrects each by how far off it would land.
    fn aim(&self, side: usize, from: Point, partner: Option<f32>) -> (Point, Landing) {
        let wanted = partner
            .filter(|_| side == 1)
            .map_or(Point::new(-sign(side) * HOME, 0.0), |far| Point::new(HOME, far));
        let mut aim = Point::default();
        let mut seconds = 1.0;
        for _ in 0..4 {
            let [x, y, flight] = self.forecast(Task::T1, [sign(side) * THROW.0 + aim.x, aim.y, THROW.1]);
            seconds = flight.max(0.3);
            aim = aim + (wanted - from - Point::new(x, y)) * (1.0 / seconds);
            aim = aim.unit() * aim.length().min(8.0);
        }
        (aim, Landing { at: wanted, seconds })
    }

    pub(super) fn plan_hands(&mut self, mut hands: [Hand; 2], partner: Option<f32>) -> [Hand; 2] {
        self.share_out(&mut hands, REACH);
        let mut has_thrown = false;
        for (side, hand) in hands.iter_mut().enumerate() {
            self.state.held[side] = if hand.holds { self.state.held[side].saturating_add(1) } else { 0 };
            let is_needed = |within: f32| {
                hand.target.is_some_and(|(_, it)| it.seconds < within + (it.at - hand.at).length() / PACE)
            };
            let is_urgent = is_needed(0.15);
            let is_due = is_needed(LEAD) || self.state.held[side] >= LONGEST_HOLD;
            let rest = Point::new(sign(side) * if hand.holds { RELEASE } else { HOME }, 0.0);
            let goal = hand
                .target
                .filter(|_| !hand.holds || is_due && is_needed(LEAD))
                .map_or(rest, |(_, it)| it.at);
            hand.goes = (goal - hand.at) * (1.0 / TICK);
            hand.goes = hand.goes.unit() * hand.goes.length().min(10.0);
            if hand.holds && is_due && !has_thrown && self.state.held[side] >= 3 {
                let (aim, own) = self.aim(side, hand.at, partner);
                let mut others = self.state.tracks.iter().filter_map(|track| track.landing);
                let is_crowded = others
                    .any(|it| (it.at - own.at).length() < HOME && (it.seconds - own.seconds).abs() < CROWDED);
                has_thrown = is_urgent || !is_crowded;
                (hand.throws, hand.goes) =
                    if has_thrown { (Some(aim), Point::default()) } else { (None, hand.goes) };
            }
        }
        hands
    }
}
