//! How an agent moves, as histograms, and how far apart two such manners are (Tencé and Buche 2008).

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Point;

/// A longer step is no movement: the agent went through a tunnel, or was put somewhere else.
const LEAP: f32 = 3.0;
/// Straightness is judged over this many steps.
const STRETCH: usize = 8;
const BINS: usize = 8;

/// The positions of the histograms, as in [`Signature::PARTS`].
const TURNS: usize = 0;
const SPEED_CHANGES: usize = 1;
const PAUSES: usize = 2;
const STRAIGHTNESS: usize = 3;

type Histogram = [u32; BINS];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    /// In the order of [`Self::PARTS`].
    parts: [Histogram; 4],
    /// The latest positions since the last break, oldest first.
    recent: VecDeque<Point>,
    /// The last step that went anywhere.
    way: Option<Point>,
    standing: u32,
}

impl Signature {
    pub const PARTS: [&str; 4] = ["turns", "speed_changes", "pauses", "straightness"];

    /// Adds where the agent was on its next decision.
    pub fn note(&mut self, at: Point) {
        let step = self.recent.back().map(|&last| at - last).filter(|step| step.length() <= LEAP);
        match step {
            Some(step) => self.count(step),
            None => self.break_off(),
        }
        self.recent.push_back(at);
        if self.recent.len() > STRETCH {
            let steps = self.recent.iter().zip(self.recent.iter().skip(1));
            let path: f32 = steps.map(|(&from, &to)| (to - from).length()).sum();
            let first = self.recent.pop_front().unwrap_or(at);
            if path > 0.0 {
                self.add(STRAIGHTNESS, (at - first).length() / path * BINS as f32);
            }
        }
    }

    fn count(&mut self, step: Point) {
        let moves = step.length() > 1e-3;
        if let Some(way) = self.way.filter(|_| moves) {
            self.add(TURNS, (way.angle_to(step) / 45.0 + 8.5) % 8.0);
        }
        if let Some(&before) = self.recent.iter().nth_back(1) {
            let speed = (self.recent[self.recent.len() - 1] - before).length();
            self.add(SPEED_CHANGES, ((step.length() - speed).clamp(-1.0, 1.0) + 1.0) * 3.0 + 0.5);
        }
        (self.way, self.standing) =
            if moves { (Some(step), 0) } else { (self.way, self.standing.saturating_add(1)) };
        self.add(PAUSES, (u32::BITS - self.standing.leading_zeros()) as f32);
    }

    fn add(&mut self, part: usize, bin: f32) {
        let count = &mut self.parts[part][(bin as usize).min(BINS - 1)];
        *count = count.saturating_add(1);
    }

    /// The next position does not follow from the last.
    pub fn break_off(&mut self) {
        self.recent.clear();
        self.way = None;
        self.standing = 0;
    }

    pub fn steps(&self) -> u64 {
        self.parts[PAUSES].iter().copied().map(u64::from).sum()
    }

    /// Each histogram, as shares that add up to 1 unless it is empty.
    pub fn shares(&self) -> [[f64; BINS]; 4] {
        self.parts.map(|counts| {
            let total = counts.iter().copied().map(f64::from).sum::<f64>().max(1.0);
            counts.map(|count| f64::from(count) / total)
        })
    }

    /// The earth mover's distance for each histogram, where 1 is the furthest that all of it could move.
    pub fn distances(&self, other: &Self) -> [f64; 4] {
        let (own, theirs) = (self.shares(), other.shares());
        std::array::from_fn(|part| earth_movers(own[part], theirs[part], part == TURNS))
    }

    pub fn distance(&self, other: &Self) -> f64 {
        self.distances(other).iter().sum::<f64>() / 4.0
    }
}

/// On a line, what crosses each boundary is fixed. On a ring any amount may also go all the way round, and
/// the median of the crossings is the best such amount (Werman, Peleg and Rosenfeld 1985).
fn earth_movers(a: [f64; BINS], b: [f64; BINS], is_ring: bool) -> f64 {
    if (a == [0.0; BINS]) != (b == [0.0; BINS]) {
        return 1.0;
    }
    let mut carried = 0.0;
    let mut crossings: [f64; BINS] = std::array::from_fn(|bin| {
        carried += a[bin] - b[bin];
        carried
    });
    crossings.sort_by(f64::total_cmp);
    let (round, furthest) = if is_ring { (crossings[BINS / 2], BINS / 2) } else { (0.0, BINS - 1) };
    crossings.iter().map(|crossing| (crossing - round).abs()).sum::<f64>() / furthest as f64
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::testing::seeded;
    use super::*;

    fn walked(places: &[(f32, f32)]) -> Signature {
        let mut signature = Signature::default();
        places.iter().for_each(|&(x, y)| signature.note(Point::new(x, y)));
        signature
    }

    #[test]
    fn a_short_walk_worked_by_hand() {
        // East, east, a pause of two ticks, south, north, and then a leap.
        let places = [(0., 0.), (1., 0.), (2., 0.), (2., 0.), (2., 0.), (2., 1.), (2., 0.), (9., 0.)];
        let [turns, changes, pauses, _] = walked(&places).parts;
        assert_eq!(turns, [1, 0, 1, 0, 1, 0, 0, 0]);
        assert_eq!(changes, [1, 0, 0, 3, 0, 0, 1, 0]);
        assert_eq!(pauses, [4, 1, 1, 0, 0, 0, 0, 0]);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn the_distance_is_that_of_the_cheapest_matching(from: [u8; 4], to: [u8; 4], is_ring: bool) {
            let [from, to] = [from, to].map(|grains| grains.map(|grain| usize::from(grain) % BINS));
            let heap = |grains: [usize; 4]| {
                std::array::from_fn(|bin| grains.iter().filter(|&&at| at == bin).count() as f64 / 4.0)
            };
            let cost = |a: usize, b: usize| a.abs_diff(b).min(if is_ring { BINS - a.abs_diff(b) } else { BINS });
            let orders = (0..256).map(|n| [n & 3, n >> 2 & 3, n >> 4 & 3, n >> 6]);
            let orders = orders.filter(|order| (0..4).all(|grain| order.contains(&grain)));
            let least = orders.map(|order| (0..4).map(|n| cost(from[n], to[order[n]])).sum::<usize>()).min();
            let expected = least.unwrap() as f64 / 4.0 / if is_ring { 4.0 } else { 7.0 };
            prop_assert!((earth_movers(heap(from), heap(to), is_ring) - expected).abs() < 1e-9);
        }
    }
}
