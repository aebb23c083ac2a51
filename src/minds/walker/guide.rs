//! The two sources of a way for the path-planning behaviour.

use serde::{Deserialize, Serialize};

use super::belief::Belief;
use super::{Pose, is_near_a_map};
use crate::engine::{Error, Point, Result, Tile, route};

/// The walker is trapped when it has come no nearer to its goal for this many steps (the paper's π).
const PATIENCE: u32 = 10;
/// Once it has turned this many degrees one way along a wall, it has been all round it, and starts afresh.
const FULL_ROUND: f32 = 450.0;
/// What counts as nearer, in tiles.
const GAIN: f32 = 0.5;
/// How far a wall that is followed may be, and the length and half width of the lane beside it.
const WALL_RANGE: i32 = 3;
const LANE: (f32, f32) = (2.0, 0.7);
/// The planner aims at a tile of its way that is in plain view within this many.
const LOOKAHEAD: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Method {
    /// Notices a local minimum, and follows the wall out of it.
    Solver,
    /// Plans over the believed map, taking unseen tiles as free.
    Planner,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Advice {
    None,
    /// The direction to take.
    Escape(Point),
    Route(Point),
    WalledOff,
}

/// What either method remembers within an episode.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guide {
    nearest: Option<f32>,
    stalled: u32,
    /// Whether it goes round walls by turning clockwise from them.
    clockwise: Option<bool>,
    turned: f32,
    /// The next tile is the last.
    route: Vec<Tile>,
    is_walled_off: bool,
}

impl Guide {
    pub fn check(&self) -> Result<()> {
        Error::unless(self.route.iter().all(|&tile| is_near_a_map(tile.into())), "the route is out of range")
    }

    /// The planned way, from the next tile to the goal.
    pub fn route(&self) -> impl Iterator<Item = Point> {
        self.route.iter().rev().map(|tile| tile.centre())
    }

    pub fn advise(&mut self, method: Method, belief: &Belief, has_changed: bool, pose: Pose) -> Advice {
        match method {
            Method::Solver => self.escape(belief, pose),
            Method::Planner => self.follow(belief, has_changed, pose),
        }
    }

    fn escape(&mut self, belief: &Belief, Pose { at, facing, goal }: Pose) -> Advice {
        let distance = (goal - at).length();
        self.stalled = self.stalled.saturating_add(1);
        if self.nearest.is_none_or(|nearest| distance < nearest - GAIN) {
            self.nearest = Some(distance);
            self.stalled = 0;
            self.turned = 0.0;
        } else if self.turned.abs() > FULL_ROUND {
            *self = Self::default();
        }
        if self.stalled <= PATIENCE {
            return Advice::None;
        }
        let walls = belief.walls_near(at.tile(), WALL_RANGE).map(|wall| wall.centre() - at);
        let Some(wall) = walls.min_by(|a, b| a.length().total_cmp(&b.length())) else {
            return Advice::Escape((goal - at).unit());
        };
        let step = if *self.clockwise.get_or_insert(wall.angle_to(facing) > 0.0) { 15.0 } else { -15.0 };
        let mut ways = (0..24).map(|turns| wall.unit().turned(step * turns as f32));
        let way = ways.find(|&way| belief.is_clear(at, at + way * LANE.0, LANE.1)).unwrap_or(facing * -1.0);
        self.turned += facing.angle_to(way);
        Advice::Escape(way)
    }

    fn follow(&mut self, belief: &Belief, has_changed: bool, Pose { at, goal, .. }: Pose) -> Advice {
        let is_barred = |pair: &[Tile]| {
            let sides = [Tile::new(pair[0].x, pair[1].y), Tile::new(pair[1].x, pair[0].y)];
            pair.iter().chain(&sides).any(|&tile| belief.is_wall(tile))
        };
        let is_astray = self.route.first() != Some(&goal.tile())
            || self.route.last().is_none_or(|next| !belief.is_clear(at, next.centre(), 0.0));
        let is_stale = is_astray || has_changed && self.route.windows(2).any(is_barred);
        if is_stale && (has_changed || !self.is_walled_off) {
            let (low, high) = belief.bounds(at.tile(), goal.tile());
            let is_free = |tile: Tile| {
                (low.x..=high.x).contains(&tile.x)
                    && (low.y..=high.y).contains(&tile.y)
                    && !belief.is_wall(tile)
            };
            self.route = route::shortest(at.tile(), goal.tile(), is_free).unwrap_or_default();
            self.is_walled_off = self.route.is_empty();
        }
        while let [.., after, next] = self.route[..]
            && (next == at.tile()
                || (after.centre() - at).length() <= LOOKAHEAD && belief.is_clear(at, after.centre(), 0.2))
        {
            self.route.pop();
        }
        self.route.last().map_or(Advice::WalledOff, |next| Advice::Route((next.centre() - at).unit()))
    }
}
