//! A probabilistic roadmap (Kavraki and others 1996). Since the terrain is unknown, it is drawn over the
//! believed map, and afresh whenever the way along it turns out to be barred.

use serde::{Deserialize, Serialize};

use super::belief::Belief;
use super::{Legs, Pose, is_near_a_map};
use crate::engine::{
    Error, Kind, Mind, Payload, Point, Result, Role, Seat, Storage, Stored, Stream, capabilities,
};

pub const KIND: Kind = Kind::new("roadmap", 1);

const SAMPLES: usize = 80;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Memory {
    belief: Belief,
    /// The next point is the last.
    way: Vec<Point>,
}

#[derive(Clone)]
struct Roadmap {
    legs: Legs,
    memory: Memory,
}

pub fn build(role: &Role) -> Result<Box<dyn Mind>> {
    Ok(Box::new(Roadmap { legs: Legs::new(role)?, memory: Memory::default() }))
}

pub fn restore(role: &Role, payload: Payload<'_>) -> Result<Box<dyn Mind>> {
    let memory: Memory = payload.parse()?;
    Error::unless(memory.way.iter().copied().all(is_near_a_map), "the way is out of range")?;
    Ok(Box::new(Roadmap { legs: Legs::new(role)?, memory }))
}

/// Dijkstra's algorithm, over the points that can see each other. It is empty if they make no way.
fn plan(belief: &Belief, pose: Pose, stream: &mut Stream) -> Vec<Point> {
    let (low, high) = belief.bounds(pose.at.tile(), pose.goal.tile());
    let corner = Point::from(low);
    let size = Point::from(high) - low.into();
    let drawn = (0..SAMPLES).map(|_| corner + Point::new(size.x * stream.unit(), size.y * stream.unit()));
    let drawn = drawn.map(|point| point.tile()).filter(|&tile| !belief.is_wall(tile));
    let points: Vec<Point> =
        [pose.at, pose.goal].into_iter().chain(drawn.map(|tile| tile.centre())).collect();
    let mut best = vec![(f32::INFINITY, 0); points.len()];
    let mut open = (0..points.len()).collect::<Vec<_>>();
    best[0].0 = 0.0;
    while let Some(from) = open.iter().copied().min_by(|&a, &b| best[a].0.total_cmp(&best[b].0))
        && from != 1
    {
        open.retain(|&point| point != from);
        for &to in &open {
            let cost = best[from].0 + (points[to] - points[from]).length();
            if cost < best[to].0 && belief.is_clear(points[from], points[to], 0.3) {
                best[to] = (cost, from);
            }
        }
    }
    let before = |&point: &usize| Some(best[point].1).filter(|&before| before != 0);
    std::iter::successors(best[1].0.is_finite().then_some(1), before).map(|point| points[point]).collect()
}

impl Mind for Roadmap {
    capabilities!(Storage);

    fn decide(&mut self, seat: &mut Seat) {
        let pose = self.legs.pose(seat);
        let Memory { belief, way } = &mut self.memory;
        belief.absorb(&seat.senses.tiles);
        way.pop_if(|next| (*next - pose.at).length() <= 0.5);
        let is_barred = way.windows(2).any(|leg| !belief.is_clear(leg[0], leg[1], 0.0));
        if is_barred || way.last().is_none_or(|&next| !belief.is_clear(pose.at, next, 0.2)) {
            *way = plan(belief, pose, &mut seat.stream);
        }
        let turn = way.last().map_or(90.0, |&next| pose.facing.angle_to(next - pose.at));
        if let Some((step, why)) = self.legs.stride(seat, belief, pose, turn).zip(seat.why.as_mut()) {
            why.summary = match way.len() {
                0 => format!("{step}, to its right, since this roadmap has no way to the goal."),
                left => format!("{step}, to the next point of its roadmap; points left: {left}."),
            };
            why.overlay.line(way.iter().copied().chain([pose.at]), super::looks::PLAN);
            why.stage("choice", why.summary.clone());
        }
    }

    fn learn(&mut self, seat: &mut Seat) {
        if seat.outcome.done {
            self.interrupt(seat.member);
        }
    }

    fn interrupt(&mut self, _member: usize) {
        self.memory = Memory::default();
    }

    fn bytes(&self) -> usize {
        size_of::<Self>() + self.memory.belief.bytes()
    }
}

impl Storage for Roadmap {
    fn store(&self) -> Result<Stored> {
        KIND.store(&self.memory)
    }
}
