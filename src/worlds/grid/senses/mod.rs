//! What the agents of a role perceive.

mod choosing;
mod view;

use hashbrown::HashSet;

pub use choosing::MOST_THING_SENSES;
pub use view::View;

use super::looks::Looks;
use super::state::{Actor, Board};
use super::things::{Thing, Things};
use crate::engine::{Compass, Reading, Tile};

/// `way to` and `distance to` look at no more tiles than this.
const MOST_SEARCHED: usize = 2000;

#[derive(Clone, Copy, Debug)]
enum Axis {
    X,
    Y,
}

#[derive(Clone, Copy, Debug)]
enum Quarry {
    Things(Things),
    Role(usize),
}

/// A shortest way to a quarry.
#[derive(Clone, Copy)]
struct Way {
    first_step: Compass,
    length: usize,
}

/// The source of one reading, or of all those of a view.
#[derive(Clone, Copy, Debug)]
enum Sensor {
    /// Of another agent, if one is given.
    Position(Option<usize>, Axis),
    Facing(Option<usize>),
    Level,
    /// With the most that it can report.
    Carried(Thing, u32),
    Counter(usize),
    /// Whether a thing is still on its tile.
    Presence(Tile, Thing),
    /// Which of its forms a thing on a tile has now, if any.
    Form(Tile, Things),
    /// Where one of a kind lies. They are counted in the order of their tiles.
    Whereabouts(Thing, usize, Axis),
    Neighbour(Compass),
    Blocked(Compass),
    Way(Quarry),
    Distance(Quarry),
    View(View),
}

#[derive(Clone, Debug)]
pub struct Sensors {
    list: Vec<Sensor>,
    /// False if there are too many things for `things` to tell of them all.
    pub is_complete: bool,
}

/// One agent, or how it would be on another tile.
#[derive(Clone, Copy)]
pub struct Viewer<'a> {
    pub board: Board<'a>,
    pub looks: &'a Looks,
    pub agent: usize,
    pub at: Tile,
}

impl Axis {
    fn of(self, tile: Tile) -> Reading {
        Reading::Number(match self {
            Self::X => tile.x,
            Self::Y => tile.y,
        } as f32)
    }
}

fn direction(way: Compass) -> Reading {
    Reading::Symbol(way as u16 / 2)
}

fn flag(holds: bool) -> Reading {
    Reading::Number(holds.into())
}

impl Sensors {
    #[inline]
    pub fn read(&self, viewer: Viewer<'_>, readings: &mut Vec<Reading>) {
        for &sensor in &self.list {
            match sensor {
                Sensor::View(view) => view.read(viewer, readings),
                _ => readings.push(viewer.read(sensor).unwrap_or(Reading::Absent)),
            }
        }
    }

    /// Whether the way that the agent faces shows in its senses.
    pub fn face_ahead(&self) -> bool {
        self.list.iter().any(|sensor| matches!(sensor, Sensor::View(_) | Sensor::Facing(None)))
    }

    /// Whether any of them reports on the tiles round the agent.
    pub fn look_around(&self) -> bool {
        self.list.iter().any(|sensor| matches!(sensor, Sensor::View(_) | Sensor::Neighbour(_)))
    }

    pub fn tiles_in_sight(&self, viewer: Viewer<'_>) -> Vec<Tile> {
        let tiles = |sensor: &Sensor| match *sensor {
            Sensor::Neighbour(way) => vec![viewer.at.toward(way)],
            Sensor::View(view) => view.tiles_in_sight(viewer),
            _ => Vec::new(),
        };
        self.list.iter().flat_map(tiles).filter(|&tile| viewer.board.things(tile).is_some()).collect()
    }
}

impl<'a> Viewer<'a> {
    fn actor(self) -> &'a Actor {
        &self.board.state.actors[self.agent]
    }

    #[inline]
    fn read(self, sensor: Sensor) -> Option<Reading> {
        let state = self.board.state;
        let present = |other: usize| Some(&state.actors[other]).filter(|actor| actor.is_present);
        Some(match sensor {
            Sensor::Position(None, axis) => axis.of(self.at),
            Sensor::Position(Some(other), axis) => axis.of(present(other)?.at),
            Sensor::Facing(None) => direction(self.actor().facing),
            Sensor::Facing(Some(other)) => direction(present(other)?.facing),
            Sensor::Level => Reading::Number(state.level as f32 + 1.0),
            Sensor::Carried(thing, most) => Reading::Number(self.actor().carried[thing.0].min(most) as f32),
            Sensor::Counter(counter) => Reading::Number(state.counters[counter].into()),
            Sensor::Presence(tile, thing) => flag(state.loose_at(tile).has(thing)),
            Sensor::Form(tile, forms) => {
                let here = state.loose_at(tile);
                Reading::Symbol(
                    forms.iter().position(|form| here.has(form)).map_or(0, |index| index as u16 + 1),
                )
            }
            Sensor::Whereabouts(thing, rank, axis) => {
                axis.of(state.loose.iter().filter(|(_, things)| things.has(thing)).nth(rank)?.0)
            }
            Sensor::Neighbour(way) => {
                let seen = |tile| self.looks.of_tile(self.board, tile, self.agent);
                Reading::Symbol(self.board.beside(self.at, way).map_or(Looks::EDGE, seen) as u16)
            }
            Sensor::Blocked(way) => {
                flag(!self.board.beside(self.at, way).is_some_and(|it| self.is_passable(it)))
            }
            Sensor::Way(quarry) => direction(self.way_to(quarry)?.first_step),
            Sensor::Distance(quarry) => Reading::Number(self.way_to(quarry)?.length as f32),
            Sensor::View(_) => return None,
        })
    }

    /// A player does not count as in the way, since running into one is how a guard catches it.
    fn is_passable(self, tile: Tile) -> bool {
        let is_player = |agent| self.board.game.conduct(agent).is_player;
        self.board.is_open(tile) && self.board.state.actor_at(tile).is_none_or(is_player)
    }

    /// By a breadth-first search.
    fn way_to(self, quarry: Quarry) -> Option<Way> {
        let board = self.board;
        let is_found = |tile: Tile| match quarry {
            Quarry::Things(things) => board.holds(tile, things),
            Quarry::Role(role) => {
                board.state.actor_at(tile).is_some_and(|it| it != self.agent && board.game.cast[it] == role)
            }
        };
        let mut reached: HashSet<Tile> = HashSet::from_iter([self.at]);
        let mut queue: Vec<(Tile, Option<Way>)> = vec![(self.at, None)];
        for index in 0..MOST_SEARCHED {
            let (tile, so_far) = *queue.get(index)?;
            for step in Compass::STRAIGHT {
                let way = match so_far {
                    Some(so_far) => Way { length: so_far.length + 1, ..so_far },
                    None => Way { first_step: step, length: 1 },
                };
                match board.beside(tile, step).filter(|&next| reached.insert(next)) {
                    Some(next) if is_found(next) => return Some(way),
                    Some(next) if self.is_passable(next) => queue.push((next, Some(way))),
                    _ => {}
                }
            }
        }
        None
    }
}
