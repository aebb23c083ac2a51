//! The view cone. A thing is seen if no tile on the way rises above the line from the eye to its top.

use super::ground::Ground;
use super::track::Track;
use crate::engine::{Point, Side, Tile, route};

/// In tiles.
pub const RANGE: i32 = 8;
/// Half the cone's width, and half that of its part that counts as the front, in degrees.
const SPREAD: f32 = 75.0;
const FRONT: f32 = 22.5;
/// In metres above the ground.
const EYE: f32 = 1.6;
pub const VEHICLE: f32 = 1.4;
pub const PERSON: f32 = 1.7;
/// A surface is seen if what lies on it would be, so that a kerb does not hide the street.
pub const SURFACE: f32 = 0.3;

/// So many tiles forward, and so many to the right.
#[derive(Clone, Copy, Debug)]
struct Offset(i32, i32);

#[derive(Clone, Debug)]
pub struct Line {
    end: Offset,
    pub side: Side,
    /// The tiles on the way, each with the share of the way at which it lies.
    over: Vec<(Offset, f32)>,
}

/// The lines of sight, shortest first. They are the same for everyone.
pub fn cone() -> Vec<Line> {
    let ends = (1..=RANGE).flat_map(|forward| (-RANGE..=RANGE).map(move |right| Offset(forward, right)));
    let mut ends: Vec<Offset> = ends.filter(|end| end.0 * end.0 + end.1 * end.1 <= RANGE * RANGE).collect();
    ends.sort_by_key(|end| end.0 * end.0 + end.1 * end.1);
    let line = |end: Offset| {
        let way = Point::new(end.0 as f32, end.1 as f32);
        let side = match Point::new(1.0, 0.0).angle_to(way) {
            bearing if bearing.abs() > SPREAD => return None,
            bearing if bearing.abs() <= FRONT => Side::Front,
            bearing if bearing < 0.0 => Side::Left,
            _ => Side::Right,
        };
        let entered = route::ray(Tile::default().centre(), way.unit());
        let entered: Vec<_> = entered.take_while(|&(_, away)| away < way.length()).collect();
        // A line through a corner only touches the tiles beside it.
        let crossed = entered.windows(2).filter(|pair| pair[1].1 - pair[0].1 > 1e-3);
        let over = crossed
            .map(|pair| (Offset(pair[0].0.x, pair[0].0.y), (pair[0].1 + pair[1].1) / 2.0 / way.length()));
        Some(Line { end, side, over: over.collect() })
    };
    ends.into_iter().filter_map(line).collect()
}

pub struct Eye<'a> {
    ground: &'a Ground,
    on: Tile,
    /// A step forward, across and down the map.
    step: (i32, i32),
    height: f32,
}

impl<'a> Eye<'a> {
    pub fn of(track: &Track, ground: &'a Ground) -> Self {
        Self {
            ground,
            on: track.on(),
            step: track.heading().offset(),
            height: ground.at(track.on()).height + EYE,
        }
    }

    #[inline]
    fn tile(&self, Offset(forward, right): Offset) -> Tile {
        let (across, down) = self.step;
        Tile::new(self.on.x + forward * across - right * down, self.on.y + forward * down + right * across)
    }

    #[inline]
    pub fn end(&self, line: &Line) -> Tile {
        self.tile(line.end)
    }

    /// Whether it would see something so tall at the end of the line.
    pub fn sees(&self, line: &Line, tall: f32) -> bool {
        let rise = self.ground.at(self.end(line)).height + tall - self.height;
        line.over
            .iter()
            .all(|&(over, share)| self.ground.at(self.tile(over)).height < self.height + rise * share)
    }
}
