//! Straight lines and shortest ways among tiles, for whoever can say which tiles are free.

use std::ops::Add;

use pathfinding::num_traits::Zero;
use pathfinding::prelude::astar;

use super::{Compass, Point, Tile};

/// The costs of a straight and of a diagonal step. They are whole, so that equal ways tie exactly.
const STRAIGHT: u64 = 985;
const DIAGONAL: u64 = 1393;

/// The cost of a way, and the tile that it ends on. The tile settles ties, so that which of several equal ways
/// is found does not depend on the order of a heap.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cost(u64, Tile);

impl Add for Cost {
    type Output = Self;

    fn add(self, step: Self) -> Self {
        Self(self.0 + step.0, step.1)
    }
}

impl Zero for Cost {
    fn zero() -> Self {
        Self::default()
    }

    fn is_zero(&self) -> bool {
        self.0 == 0
    }
}

/// The tiles of a cheapest way, by A*, both ends included. `least_left` must never overestimate.
fn search<Steps: IntoIterator<Item = (Tile, u64)>>(
    from: Tile,
    to: Tile,
    steps_from: impl Fn(Tile) -> Steps,
    least_left: impl Fn(Tile) -> u64,
) -> Option<Vec<Tile>> {
    let successors = |&tile: &Tile| steps_from(tile).into_iter().map(|(next, cost)| (next, Cost(cost, next)));
    let estimate = |&tile: &Tile| Cost(least_left(tile), Tile::default());
    astar(&from, successors, estimate, |&tile| tile == to).map(|(tiles, _)| tiles)
}

/// Each tile that a ray enters, without end, with the distance at which it does. `way` is a unit vector.
pub fn ray(from: Point, way: Point) -> impl Iterator<Item = (Tile, f32)> {
    let mut tile = from.tile();
    let to_edge = |at: f32, tile: i32, way: f32| match way {
        _ if way > 0.0 => ((tile + 1) as f32 - at) / way,
        _ if way < 0.0 => (tile as f32 - at) / way,
        _ => f32::INFINITY,
    };
    std::iter::repeat_with(move || {
        let (across, down) = (to_edge(from.x, tile.x, way.x), to_edge(from.y, tile.y, way.y));
        if across < down {
            tile.x += way.x.signum() as i32;
        } else {
            tile.y += way.y.signum() as i32;
        }
        (tile, across.min(down))
    })
}

/// How far a ray goes over free tiles, up to `most`.
pub fn reach(from: Point, way: Point, most: f32, is_free: impl Fn(Tile) -> bool) -> f32 {
    let mut entered = ray(from, way).take_while(|&(_, away)| away < most);
    entered.find(|&(tile, _)| !is_free(tile)).map_or(most, |(_, away)| away)
}

/// A shortest way in eight directions that cuts no corner, by A*. It runs from `to` back to `from`.
/// There must be only so many free tiles.
pub fn shortest(from: Tile, to: Tile, is_free: impl Fn(Tile) -> bool) -> Option<Vec<Tile>> {
    let left = |tile: Tile| {
        let (x, y) = (u64::from(tile.x.abs_diff(to.x)), u64::from(tile.y.abs_diff(to.y)));
        x.min(y) * DIAGONAL + x.abs_diff(y) * STRAIGHT
    };
    let steps_from = |tile: Tile| {
        let free = Compass::ALL.map(|way| is_free(tile.toward(way)));
        Compass::ALL.into_iter().enumerate().filter_map(move |(index, way)| {
            let is_diagonal = index % 2 == 1;
            let is_open = free[index] && (!is_diagonal || free[index - 1] && free[(index + 1) % 8]);
            is_open.then_some((tile.toward(way), if is_diagonal { DIAGONAL } else { STRAIGHT }))
        })
    };
    let mut tiles = search(from, to, steps_from, left)?;
    tiles.reverse();
    Some(tiles)
}

/// The steps of a cheapest way in four directions, by A*. `cost` gives that of a step from a tile, at
/// least `least`, or nothing where it is barred. There must be only so many tiles to reach.
pub fn cheapest(
    from: Tile,
    to: Tile,
    least: u32,
    cost: impl Fn(Tile, Compass) -> Option<u32>,
) -> Option<Vec<Compass>> {
    let left = |tile: Tile| u64::from(tile.steps_to(to)) * u64::from(least);
    let cost = &cost;
    let steps_from = |tile: Tile| {
        Compass::STRAIGHT.into_iter().filter_map(move |way| Some((tile.toward(way), cost(tile, way)?.into())))
    };
    let tiles = search(from, to, steps_from, left)?;
    Some(tiles.windows(2).map(|pair| Compass::of(Point::from(pair[1]) - Point::from(pair[0]))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_enters_tiles_where_geometry_says() {
        let entered: Vec<_> = ray(Point::new(0.5, 0.5), Point::new(0.8, -0.6)).take(3).collect();
        for (found, wanted) in entered.iter().zip([(1, 0, 0.625), (1, -1, 0.8333), (2, -1, 1.875)]) {
            assert!(found.0 == Tile::new(wanted.0, wanted.1) && (found.1 - wanted.2).abs() < 1e-3);
        }
    }

    #[test]
    fn the_shortest_way_cuts_no_corner() {
        let steps = |walls: &[Tile]| {
            let is_free = |at: Tile| (0..3).contains(&at.x) && (0..3).contains(&at.y) && !walls.contains(&at);
            shortest(Tile::new(0, 0), Tile::new(2, 2), is_free).map(|way| way.len() - 1)
        };
        assert_eq!(steps(&[]), Some(2));
        assert_eq!(steps(&[Tile::new(1, 1)]), Some(4));
        assert_eq!(steps(&[Tile::new(1, 0), Tile::new(0, 1)]), None);
    }
}
