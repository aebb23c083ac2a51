//! Tiles, points and directions. x grows rightwards and y downwards.

use std::fmt::{self, Display};
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

/// A square of the grid. Tile (x, y) spans x to x + 1 and y to y + 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Tile {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

impl Tile {
    /// The tile in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub(crate) fn centre(self) -> Point {
        Point::from(self) + Point::new(0.5, 0.5)
    }

    /// The neighbouring tile, which may lie off the map.
    #[must_use]
    pub const fn toward(self, way: Compass) -> Self {
        self.moved(way, 1)
    }

    #[must_use]
    pub(crate) const fn moved(self, way: Compass, steps: i32) -> Self {
        let (dx, dy) = way.offset();
        Self::new(self.x + dx * steps, self.y + dy * steps)
    }

    /// The straight steps that it takes to reach another tile.
    pub const fn steps_to(self, other: Self) -> u32 {
        self.x.abs_diff(other.x).saturating_add(self.y.abs_diff(other.y))
    }
}

impl Display for Tile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.x, self.y)
    }
}

/// A position in tiles. It is whole for bodies that move from tile to tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Point {
    /// The distance from the left edge.
    pub x: f32,
    /// The distance from the top edge.
    pub y: f32,
}

impl Point {
    /// The tile that holds this point.
    pub fn tile(self) -> Tile {
        // `floor` is a call on many processors, and crowds ask this for every body.
        let down = |along: f32| (along as i32).saturating_sub((along < along as i32 as f32).into());
        Tile::new(down(self.x), down(self.y))
    }
}

// A point also serves as a vector.
impl Point {
    /// The point so far from the left edge and from the top edge.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(crate) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub(crate) fn length(self) -> f32 {
        self.dot(self).sqrt()
    }

    /// The same direction with a length of 1, or zero if there is no direction to speak of.
    #[inline]
    pub(crate) fn unit(self) -> Self {
        let length = self.length();
        if length > 1e-6 { self * (1.0 / length) } else { Self::default() }
    }

    /// Turned by some degrees clockwise, as the screen shows it.
    pub(crate) fn turned(self, degrees: f32) -> Self {
        let (sine, cosine) = libm::sincosf(degrees.to_radians());
        self * cosine + self.across() * sine
    }

    /// The degrees clockwise from this direction to another, from -180 to 180.
    pub(crate) fn angle_to(self, other: Self) -> f32 {
        libm::atan2f(self.across().dot(other), self.dot(other)).to_degrees().clamp(-180.0, 180.0)
    }

    /// Turned a quarter clockwise, as the screen shows it.
    pub(crate) fn across(self) -> Self {
        Self::new(-self.y, self.x)
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl From<Tile> for Point {
    fn from(tile: Tile) -> Self {
        Self { x: tile.x as f32, y: tile.y as f32 }
    }
}

/// One of the eight directions. North is up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Compass {
    /// North.
    North,
    /// North-east.
    NorthEast,
    /// East.
    East,
    /// South-east.
    SouthEast,
    /// South.
    South,
    /// South-west.
    SouthWest,
    /// West.
    West,
    /// North-west.
    NorthWest,
}

impl Compass {
    /// Clockwise from north.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::NorthEast,
        Self::East,
        Self::SouthEast,
        Self::South,
        Self::SouthWest,
        Self::West,
        Self::NorthWest,
    ];

    /// The four that are no diagonals.
    pub const STRAIGHT: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub(crate) const fn right(self) -> Self {
        Self::ALL[(self as usize + 2) % 8]
    }

    pub(crate) const fn opposite(self) -> Self {
        self.right().right()
    }

    pub(crate) const fn left(self) -> Self {
        self.opposite().right()
    }

    /// Whether the two are the same or opposite.
    pub(crate) const fn is_along(self, other: Self) -> bool {
        self as usize % 4 == other as usize % 4
    }

    pub(crate) const fn offset(self) -> (i32, i32) {
        [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)][self as usize]
    }

    #[inline]
    pub(crate) fn unit(self) -> Point {
        let (x, y) = self.offset();
        Point::new(x as f32, y as f32)
            * if self as u8 % 2 == 1 { std::f32::consts::FRAC_1_SQRT_2 } else { 1.0 }
    }

    /// The direction that a vector is nearest to, and north for none.
    #[inline]
    pub(crate) fn of(Point { x, y }: Point) -> Self {
        // The tangent of 22.5 degrees.
        const HALF_WAY: f32 = std::f32::consts::SQRT_2 - 1.0;
        let side = |along: f32, across: f32| {
            let margin = HALF_WAY * across.abs();
            1 + usize::from(along > margin) - usize::from(along < -margin)
        };
        Self::ALL[[[7, 0, 1], [6, 0, 2], [5, 4, 3]][side(y, x)][side(x, y)]]
    }

    pub(crate) const fn arrow(self) -> char {
        ['↑', '↗', '→', '↘', '↓', '↙', '←', '↖'][self as usize]
    }

    pub(crate) const fn name(self) -> &'static str {
        ["n", "ne", "e", "se", "s", "sw", "w", "nw"][self as usize]
    }

    pub(crate) const fn in_words(self) -> &'static str {
        ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"]
            [self as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_direction_is_the_one_with_the_greatest_dot_product() {
        for vector in (0..360).map(|degrees| Point::new(3.0, 0.0).turned(degrees as f32)) {
            let best = Compass::of(vector).unit().dot(vector);
            assert!(Compass::ALL.iter().all(|way| way.unit().dot(vector) <= best), "{vector:?}");
        }
    }
}
