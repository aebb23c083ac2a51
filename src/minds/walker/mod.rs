//! What every mind for the arena's walker shares: its senses, its map, and the care of its steps.
//! The baselines are here too, a file each.

pub mod belief;
pub mod field;
pub mod guide;
pub mod looks;
pub mod roadmap;

use std::sync::Arc;

use belief::Belief;

use crate::bodies::locomotion::CONTROLS;
use crate::bodies::walker::Bearings;
use crate::bodies::{Bound, require_controls};
use crate::engine::{Choice, Compass, Depth, MAX_SIDE, Point, Result, Role, Seat, Tile, route};

/// A step stops this short of a tile that is not known to be empty.
const CARE: f32 = 0.05;

/// Whether a point from a file is small enough to reckon with.
fn is_near_a_map(point: Point) -> bool {
    point.length() < 4.0 * MAX_SIDE as f32
}

/// Where the walker and its goal are on this tick.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub at: Point,
    pub facing: Point,
    pub goal: Point,
}

impl Pose {
    /// The tiles within a distance of the walker.
    pub fn surroundings(self, range: i32) -> impl Iterator<Item = Tile> {
        let here = self.at.tile();
        let square = (-range..=range)
            .flat_map(move |y| (-range..=range).map(move |x| Tile::new(here.x + x, here.y + y)));
        square.filter(move |tile| (tile.centre() - self.at).length() <= range as f32)
    }
}

#[derive(Clone)]
pub struct Legs {
    pub role: Arc<Role>,
    bearings: Bound<Bearings>,
    /// The reflex that shortens a step. Without it, every step is a whole tile, whatever lies that way.
    pub stops_short: bool,
}

impl Legs {
    pub fn new(role: &Role) -> Result<Self> {
        let bearings = Bearings::bind(role)?;
        require_controls(role, &CONTROLS)?;
        Ok(Self { role: Arc::new(role.clone()), bearings, stops_short: true })
    }

    pub fn pose(&self, seat: &Seat) -> Pose {
        let Bearings { x, y, facing_x, facing_y, goal_angle, goal_distance } =
            self.bearings.read(&seat.senses);
        let at = Point::new(x, y);
        let facing = Point::new(facing_x, facing_y).unit();
        let pose = Pose { at, facing, goal: at + facing.turned(goal_angle) * goal_distance };
        // A trace can hold any numbers.
        let is_sound = is_near_a_map(at) && is_near_a_map(pose.goal);
        if is_sound { pose } else { Pose { at: Point::default(), facing, goal: Point::default() } }
    }

    /// The controls for a turn, and a step as far as the tiles that way are known to be empty.
    fn controls(&self, belief: &Belief, pose: Pose, turn: f32) -> [f32; 3] {
        let way = pose.facing.turned(turn);
        if !self.stops_short {
            return [1.0, way.x, way.y];
        }
        // The lines to either side keep it from shaving a corner.
        let reach = |skew| route::reach(pose.at, way.turned(skew), 1.0 + CARE, |tile| belief.is_empty(tile));
        [(reach(-1.0).min(reach(0.0)).min(reach(1.0)) - CARE).clamp(0.0, 1.0), way.x, way.y]
    }

    /// The named move that a turn and its step come nearest to.
    pub fn choice(&self, belief: &Belief, pose: Pose, turn: f32) -> Choice {
        self.role.nearest(&self.controls(belief, pose, turn))
    }

    /// Turns and steps. Returns the words for that, if an explanation is wanted.
    pub fn stride(&self, seat: &mut Seat, belief: &Belief, pose: Pose, turn: f32) -> Option<String> {
        let [speed, x, y] = self.controls(belief, pose, turn);
        self.go(seat, belief, Point::new(x, y), speed)
    }

    /// Turns on the spot.
    pub fn look(&self, seat: &mut Seat, belief: &Belief, pose: Pose, turn: f32) -> Option<String> {
        self.go(seat, belief, pose.facing.turned(turn), 0.0)
    }

    fn go(&self, seat: &mut Seat, belief: &Belief, way: Point, speed: f32) -> Option<String> {
        seat.action.steer(&self.role, &[speed, way.x, way.y]);
        let why = seat.why.as_mut()?;
        why.score_by_nearness(&self.role, &seat.action.controls);
        if seat.depth == Depth::Mind {
            why.overlay.mark(belief.free_tiles(), looks::SEEN_BEFORE);
            why.overlay.mark(belief.walls(), looks::BELIEVED_WALL);
        }
        let verb = if speed > 0.0 { "Walks" } else { "Turns to look" };
        let way = Compass::of(way).in_words();
        Some(format!("{verb} {way}"))
    }
}
