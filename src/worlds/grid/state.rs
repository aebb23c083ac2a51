//! All that changes within an episode, apart from its step count.

use serde::{Deserialize, Serialize};

use super::game::Game;
use super::level::Level;
use super::rule::Selection;
use super::things::Things;
use crate::engine::{Compass, Error, Result, Tile};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Actor {
    pub at: Tile,
    /// False until it has been placed, and once a rule has removed it.
    pub is_present: bool,
    pub facing: Compass,
    /// How many it has of each thing.
    pub carried: Vec<u32>,
    /// A bit for each of its `when` rules whose conditions held after the last step.
    pub held: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct State {
    pub level: usize,
    /// What lies on top of the level's fixed things, in the order of the tiles. No entry is empty.
    pub loose: Vec<(Tile, Things)>,
    pub counters: Vec<u16>,
    pub actors: Vec<Actor>,
}

impl Actor {
    pub fn count(&self, things: Things) -> u32 {
        things.iter().fold(0, |sum, thing| sum.saturating_add(self.carried[thing.0]))
    }
}

impl State {
    /// Becomes a level as its map has it, with no one placed yet. The buffers are reused.
    pub fn reset(&mut self, game: &Game, level: usize) {
        self.level = level;
        self.loose.clone_from(&game.levels[level].loose);
        self.counters.clear();
        self.counters.resize(game.legend.counters.len(), 0);
        let absent = |carried| Actor {
            at: Tile::default(),
            is_present: false,
            facing: Compass::East,
            carried,
            held: 0,
        };
        self.actors.resize_with(game.cast.len(), || absent(vec![0; game.legend.things.len()]));
        for actor in &mut self.actors {
            actor.carried.fill(0);
            *actor = absent(std::mem::take(&mut actor.carried));
        }
    }

    #[inline]
    pub fn loose_at(&self, tile: Tile) -> Things {
        self.loose
            .binary_search_by_key(&tile, |(at, _)| *at)
            .map_or(Things::NONE, |index| self.loose[index].1)
    }

    pub fn set_loose(&mut self, tile: Tile, things: Things) {
        match (self.loose.binary_search_by_key(&tile, |(at, _)| *at), things.is_empty()) {
            (Ok(index), true) => drop(self.loose.remove(index)),
            (Ok(index), false) => self.loose[index].1 = things,
            (Err(index), false) => self.loose.insert(index, (tile, things)),
            (Err(_), true) => {}
        }
    }

    /// Takes some things off a tile, and puts others on it.
    pub fn swap(&mut self, tile: Tile, old: Things, new: Things) {
        self.set_loose(tile, (self.loose_at(tile) - old) | new);
    }

    #[inline]
    pub fn actor_at(&self, tile: Tile) -> Option<usize> {
        self.actors.iter().position(|actor| actor.is_present && actor.at == tile)
    }

    /// A state can come from a file.
    pub fn check(&self, game: &Game) -> Result<()> {
        let level = game.levels.get(self.level).ok_or_else(|| Error::new("there is no such level"))?;
        let is_sound = |&(tile, things): &(Tile, Things)| {
            level.fixed.contains(tile) && !things.is_empty() && (things - game.legend.all()).is_empty()
        };
        let can_be = |actor: &Actor| {
            level.fixed.contains(actor.at)
                && Compass::STRAIGHT.contains(&actor.facing)
                && actor.carried.len() == game.legend.things.len()
        };
        let fits = self.loose.iter().all(is_sound)
            && self.loose.is_sorted_by(|a, b| a.0 < b.0)
            && self.counters.len() == game.legend.counters.len()
            && self.actors.len() == game.cast.len()
            && self.actors.iter().all(can_be);
        Error::unless(fits, "the state of the episode does not fit the map")
    }
}

/// A state together with its game, for asking what lies where.
#[derive(Clone, Copy)]
pub struct Board<'a> {
    pub game: &'a Game,
    pub state: &'a State,
}

impl<'a> Board<'a> {
    #[inline]
    pub fn level(self) -> &'a Level {
        &self.game.levels[self.state.level]
    }

    /// `None` off the map.
    #[inline]
    pub fn things(self, tile: Tile) -> Option<Things> {
        self.level().fixed.get(tile).map(|&fixed| fixed | self.state.loose_at(tile))
    }

    #[inline]
    pub fn holds(self, tile: Tile, wanted: Things) -> bool {
        self.things(tile).is_some_and(|things| things.overlaps(wanted))
    }

    pub fn is_floor(self, tile: Tile) -> bool {
        self.things(tile).is_some_and(|things| (things - self.game.legend.regions).is_empty())
    }

    /// Whether it is on the map, and holds no obstacle.
    pub fn is_open(self, tile: Tile) -> bool {
        self.things(tile).is_some_and(|things| !things.overlaps(self.game.properties.obstacles))
    }

    /// The next tile, unless the edge or a fence is in the way.
    #[inline]
    pub fn beside(self, tile: Tile, way: Compass) -> Option<Tile> {
        self.level().fixed.beside(tile, way).filter(|_| !self.game.is_fenced(tile, way))
    }

    /// The tiles that hold any of some things. One may come more than once.
    pub fn tiles_with(self, things: Things) -> impl Iterator<Item = Tile> + 'a {
        let fixed = things.iter().flat_map(move |thing| &self.level().fixed_tiles[thing.0]).copied();
        let loose = self.state.loose.iter().filter(move |(_, here)| here.overlaps(things));
        fixed.chain(loose.map(|(tile, _)| *tile))
    }

    pub fn selected(self, Selection { things, on }: Selection) -> impl Iterator<Item = Tile> + 'a {
        self.tiles_with(things).filter(move |&tile| on.is_none_or(|on| self.holds(tile, on)))
    }
}
