//! A growing neural gas (Fritzke 1995) that lays waypoints where mentors walk. The plain one adds a node at
//! fixed intervals for ever. The stable one (Tencé and Buche) adds one only where error has piled up, and
//! since error also drains away, it stops once the way is covered.

use serde::{Deserialize, Serialize};

use crate::engine::params::words;
use crate::engine::{Compass, Point};

/// The shares of the way to an input by which the nearest node, and each of its neighbours, move.
const PULL: f32 = 0.1;
const NEIGHBOUR_PULL: f32 = 0.0006;
const OLDEST_EDGE: u32 = 40;
/// The plain gas adds a node after this many inputs, and keeps this share of each error on each input.
const INTERVAL: u32 = 100;
const KEPT: f32 = 0.995;
const MOST_NODES: usize = 1000;
/// An agent this near a waypoint has reached it, and senses the others.
const REACHED: f32 = 0.75;
pub const SENSED: usize = 2;

words! {
    pub enum Kind {
        Stable = "stable",
        Plain = "plain",
        Off = "off",
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Growth {
    pub kind: Kind,
    pub tolerance: f32,
    pub drain: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Node {
    at: Point,
    error: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Edge {
    ends: [usize; 2],
    age: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Gas {
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    last: Option<Point>,
    since_insertion: u32,
}

impl Edge {
    fn across(&self, node: usize) -> Option<usize> {
        self.ends.iter().position(|&end| end == node).map(|side| self.ends[1 - side])
    }

    fn joins(&self, a: usize, b: usize) -> bool {
        self.across(a) == Some(b)
    }
}

impl Gas {
    pub fn waypoints(&self) -> impl ExactSizeIterator<Item = Point> {
        self.nodes.iter().map(|node| node.at)
    }

    /// The two nearest nodes that are at least so far away.
    fn nearest(&self, to: Point, least: f32) -> [Option<usize>; SENSED] {
        let mut best = [(f32::INFINITY, None); SENSED];
        for (index, node) in self.nodes.iter().enumerate() {
            let far = (node.at - to).dot(node.at - to);
            if far < best[1].0 && far >= least * least {
                best = if far < best[0].0 {
                    [(far, Some(index)), best[0]]
                } else {
                    [best[0], (far, Some(index))]
                };
            }
        }
        best.map(|(_, index)| index)
    }

    pub fn sensed(&self, from: Option<Point>) -> [Option<Point>; SENSED] {
        let nearest = from.map_or([None; SENSED], |from| self.nearest(from, REACHED));
        nearest.map(|node| Some(self.nodes[node?].at))
    }

    pub fn bearings(&self, from: Option<Point>) -> [Option<Compass>; SENSED] {
        self.sensed(from).map(|to| Some(Compass::of(to? - from?)))
    }

    /// A mentor who stands still says nothing of the way, and would only wear out the edges there.
    pub fn take(&mut self, at: Point, growth: Growth) {
        if growth.kind == Kind::Off || self.last.replace(at) == Some(at) {
            return;
        }
        let [Some(first), Some(second)] = self.nearest(at, 0.0) else {
            return self.nodes.push(Node { at, error: 0.0 });
        };
        let gap = at - self.nodes[first].at;
        let Node { at: nearest, error } = &mut self.nodes[first];
        *nearest = *nearest + gap * PULL;
        *error += gap.length();
        self.edges.retain(|edge| !edge.joins(first, second));
        self.edges.push(Edge { ends: [first, second], age: 0 });
        for edge in &mut self.edges {
            if let Some(neighbour) = edge.across(first).map(|other| &mut self.nodes[other].at) {
                *neighbour = *neighbour + (at - *neighbour) * NEIGHBOUR_PULL;
                edge.age = edge.age.saturating_add(1);
            }
        }
        self.grow(first, growth);
        self.prune();
    }

    fn grow(&mut self, winner: usize, growth: Growth) {
        if growth.kind == Kind::Stable {
            self.nodes.iter_mut().for_each(|node| node.error = (node.error - growth.drain).max(0.0));
            if self.nodes[winner].error > growth.tolerance {
                self.split(winner);
            }
            return;
        }
        self.nodes.iter_mut().for_each(|node| node.error *= KEPT);
        self.since_insertion = self.since_insertion.wrapping_add(1) % INTERVAL;
        if let Some(worst) = self.worst(0..self.nodes.len()).filter(|_| self.since_insertion == 0) {
            self.split(worst);
        }
    }

    fn worst(&self, among: impl Iterator<Item = usize>) -> Option<usize> {
        among.max_by(|&a, &b| self.nodes[a].error.total_cmp(&self.nodes[b].error))
    }

    /// Puts a node halfway to the neighbour with the most error, which takes half of the error of each.
    fn split(&mut self, node: usize) {
        let other = self.worst(self.edges.iter().filter_map(|edge| edge.across(node)));
        let Some(other) = other.filter(|_| self.nodes.len() < MOST_NODES) else { return };
        [node, other].into_iter().for_each(|end| self.nodes[end].error /= 2.0);
        let a = self.nodes[node];
        let b = self.nodes[other];
        let new = self.nodes.len();
        self.nodes.push(Node { at: (a.at + b.at) * 0.5, error: a.error + b.error });
        self.edges.retain(|edge| !edge.joins(node, other));
        self.edges.extend([node, other].map(|end| Edge { ends: [end, new], age: 0 }));
    }

    /// Drops the old edges, and the nodes that are left with none.
    fn prune(&mut self) {
        let edges = self.edges.len();
        self.edges.retain(|edge| edge.age <= OLDEST_EDGE);
        if self.edges.len() == edges {
            return;
        }
        for node in (0..self.nodes.len()).rev() {
            if self.edges.iter().all(|edge| edge.across(node).is_none()) {
                self.nodes.swap_remove(node);
                let moved = self.nodes.len();
                let ends = self.edges.iter_mut().flat_map(|edge| &mut edge.ends);
                ends.filter(|end| **end == moved).for_each(|end| *end = node);
            }
        }
    }

    pub fn is_sound(&self) -> bool {
        self.edges.iter().flat_map(|edge| edge.ends).all(|end| end < self.nodes.len())
            && self.nodes.iter().all(|node| node.at.length() < 1e9 && node.error.is_finite())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.edges)
    }
}
