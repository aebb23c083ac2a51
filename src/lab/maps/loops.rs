//! Feedback loops. A map of thirty concepts can have millions, so the search goes from short loops to long ones,
//! and stops at the last length that it can count in full.

use std::collections::VecDeque;

use serde::Serialize;

use crate::catalog::fcm::Map;

/// The links that the search may look at, over all lengths.
const MOST_STEPS: u64 = 200_000_000;
/// The loops that are listed, besides being counted.
const MOST_LISTED: usize = 1000;
const UNREACHED: u16 = u16::MAX;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loop {
    /// Each causes the next, and the last causes the first.
    pub concepts: Vec<String>,
    /// The product of its weights. A loop reinforces a change if that is positive, and else balances it.
    pub gain: f64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Loops {
    pub reinforcing: u64,
    pub balancing: u64,
    /// If there may be longer loops, the most links in those that were counted.
    pub counted_up_to: Option<usize>,
    /// By the size of their gains.
    pub strongest: Vec<Loop>,
}

/// What one search, for loops of up to some length, has found.
#[derive(Default)]
struct Round {
    reinforcing: u64,
    balancing: u64,
    kept: Vec<(f64, Vec<usize>)>,
    /// A loop must be stronger than this to be kept.
    weakest: f64,
    /// The least length that a path which was given up could have closed at.
    next_length: Option<usize>,
}

impl Round {
    fn trim(&mut self) {
        self.kept.sort_by(|a, b| b.0.abs().total_cmp(&a.0.abs()).then(a.1.len().cmp(&b.1.len())));
        self.kept.truncate(MOST_LISTED);
        self.weakest = self.kept.get(MOST_LISTED - 1).map_or(0.0, |(gain, _)| gain.abs());
    }

    fn add(&mut self, gain: f64, concepts: impl Iterator<Item = usize>) {
        // A product that is too small for a number still has its sign.
        if gain.is_sign_positive() {
            self.reinforcing += 1;
        } else {
            self.balancing += 1;
        }
        if self.kept.len() < MOST_LISTED || gain.abs() > self.weakest {
            self.kept.push((gain, concepts.collect()));
        }
        if self.kept.len() == 2 * MOST_LISTED {
            self.trim();
        }
    }
}

struct Search<'a> {
    map: &'a Map,
    weights: Vec<f32>,
    /// For each concept, the fewest links from it to each later one, by way of later ones only.
    distances: Vec<Vec<u16>>,
    steps: u64,
}

impl<'a> Search<'a> {
    fn new(map: &'a Map) -> Self {
        let weights = map.weights_at(0.5);
        let mut effects = vec![Vec::new(); map.len()];
        for (link, _) in map.links().iter().zip(&weights).filter(|(_, weight)| **weight != 0.0) {
            effects[link.from()].push(link.to() as u16);
        }
        let from = |first: usize| {
            let mut distances = vec![UNREACHED; map.len()];
            let mut left = map.len() - first - 1;
            let mut frontier = VecDeque::from([first]);
            distances[first] = 0;
            while let Some(concept) = frontier.pop_front().filter(|_| left > 0) {
                for next in effects[concept].iter().map(|&next| usize::from(next)) {
                    if next > first && distances[next] == UNREACHED {
                        distances[next] = distances[concept] + 1;
                        left -= 1;
                        frontier.push_back(next);
                    }
                }
            }
            distances
        };
        Self { map, distances: (0..map.len()).map(from).collect(), weights, steps: 0 }
    }

    /// Each loop is found once, from its first concept, by going back from effects to causes.
    fn round(&mut self, length: usize) -> Option<Round> {
        let map = self.map;
        let mut round = Round::default();
        let mut is_on_path = vec![false; map.len()];
        for first in 0..map.len() {
            // Each entry is a concept, its causes that are still to be tried, and the gain from it to `first`.
            let mut path = vec![(first, map.causes[first].clone(), 1.0)];
            while let Some((concept, untried, gain)) = path.last_mut() {
                let Some(link) = untried.next() else {
                    is_on_path[*concept] = false;
                    path.pop();
                    continue;
                };
                self.steps += 1;
                let cause = map.links()[link].from();
                let gain = *gain * f64::from(self.weights[link]);
                let distance = self.distances[first][cause];
                let shortest = path.len() + usize::from(distance);
                if self.steps > MOST_STEPS {
                    return None;
                } else if distance == UNREACHED || is_on_path[cause] || self.weights[link] == 0.0 {
                    continue;
                } else if cause == first {
                    round.add(gain, [first].into_iter().chain(path[1..].iter().rev().map(|step| step.0)));
                } else if shortest > length {
                    round.next_length = Some(round.next_length.map_or(shortest, |least| least.min(shortest)));
                } else {
                    is_on_path[cause] = true;
                    path.push((cause, map.causes[cause].clone(), gain));
                }
            }
        }
        round.trim();
        Some(round)
    }
}

impl Loops {
    pub fn of(map: &Map) -> Self {
        let mut search = Search::new(map);
        let mut done = Round { next_length: Some(1), ..Round::default() };
        while let Some(round) = done.next_length.and_then(|length| search.round(length)) {
            done = round;
        }
        let named = |(gain, concepts): (f64, Vec<usize>)| Loop {
            concepts: concepts.into_iter().map(|concept| map.name(concept).to_owned()).collect(),
            gain,
        };
        Self {
            reinforcing: done.reinforcing,
            balancing: done.balancing,
            counted_up_to: done.next_length.map(|length| length - 1),
            strongest: done.kept.into_iter().map(named).collect(),
        }
    }
}
